"""Readers for the games that send observations in a form of their own. Bots' processes import this."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from croprl_league.games.croprl.views import ViewReader


class Reader(Protocol):
    def __init__(self, configuration: dict[str, Any], wrap: Callable[[dict[str, Any]], Any]) -> None:
        """Each nested dict of an observation goes through `wrap`."""

    @classmethod
    def samples(cls) -> tuple[dict[str, Any], list[Any]]:
        """A made-up configuration and parcels, which together run all of its code."""

    def read(self, parcel: Sequence[Any]) -> dict[str, Any]:
        """The observation. Its dicts may be those of earlier ones, but it and its lists are new."""

    def forget(self) -> None:
        """Share nothing more with earlier observations."""


READERS: dict[str, type[Reader]] = {ViewReader.NAME: ViewReader}  # by a parcel's first value
