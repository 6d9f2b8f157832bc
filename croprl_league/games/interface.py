"""All that the runner and the league know of a game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import msgspec

from croprl_league.config.variants import Variant
from croprl_league.games.bookkeeping import Accounts, Bookkeeping
from croprl_league.games.pages import plain_page

ACTIVE, INACTIVE, DONE = "ACTIVE", "INACTIVE", "DONE"
ERROR, TIMEOUT, INVALID = FAILED = ("ERROR", "TIMEOUT", "INVALID")

Json = dict[str, Any]


def lasting(value: Any, place: int | None = None) -> msgspec.msgpack.Ext:
    """Encoded once, and decoded once by each bot. Equal values in one observation each need a `place`."""
    prefix = b"" if place is None else place.to_bytes(4)
    return msgspec.msgpack.Ext(len(prefix), prefix + msgspec.msgpack.encode(value))


class Episode(Protocol):
    """One game in progress. It goes on while any seat's status is ACTIVE."""

    configuration: Json  # as bots see it: no seed
    statuses: list[str]  # Kaggle's, by seat
    overage: list[float]  # each seat's bank of seconds; the caller draws on it before `step`
    complaints: dict[int, str]  # by seat: why its last action was refused, where the game plays on and says why

    def observation(self, seat: int) -> Json:
        """What this seat's bot sees now. Its nested values are the episode's own: copy them before any change."""

    def parcel(self, seat: int) -> Any:
        """The observation, in the form that is cheapest to send as msgpack: itself, or a tuple for one of parcels.py.

        A value that stays the same for several steps may be given as `lasting(value)`.
        """
        return self.observation(seat)

    def step(self, actions: Sequence[Any], failures: Mapping[int, str]) -> None:
        """Play one untrusted action for each seat.

        `failures` holds ERROR or TIMEOUT for bots that just failed, and INVALID where the action was not JSON.
        """

    def state(self) -> list[Json]:
        """This step, as an entry of a Kaggle replay's `steps`. Later steps don't change it."""

    def rejection(self, seat: int) -> str | None:
        """Why the game disqualified this seat for its action, if it has."""
        return None

    def illegal_actions(self, seat: int) -> dict[str, int]:
        """How many of this seat's actions were refused, by reason. Empty if the game doesn't count them."""
        return {}

    def accounts(self, seat: int) -> Accounts:
        """Where the seat's score came from, as named amounts in sections. Empty if the game keeps no account."""
        return {}


class Game(Protocol):
    """A game's class inherits from this one, and so takes these defaults."""

    name: str
    seats_differ: bool = True  # whether a seed must be played from each seat to be fair
    climates: Sequence[str] = ()
    counts_illegal_actions: bool = False
    bookkeeping: Bookkeeping = Bookkeeping()
    why_unrepeatable: str | None = None  # a sentence, if one seed and the same actions may give another game
    unrepeatable_bots: Sequence[str] = ()  # bundled bots that draw their own entropy
    showcase: Sequence[str] = ()  # the bundled bots to seat first when the user names none
    starter: str | None = None  # the bundled bot that a new bot is first tried against
    incidental_keys: frozenset[str] = frozenset()  # keys in a replay, at any depth, that differ when it is played again

    @property
    def version(self) -> str:
        """Of its rules."""

    @property
    def seat_counts(self) -> Sequence[int]: ...

    def variants(self) -> dict[str, Variant]: ...

    def bundled_bots(self) -> dict[str, bytes]:
        """Each bundled bot's source, by name."""

    def released_bots(self) -> dict[str, bytes]:
        """The bundled bots of release 0.1.0, whose runs name their bots and keep no copy of them."""
        return self.bundled_bots()

    def settings_schema(self) -> dict[str, Json]: ...

    def check_settings(self, settings: Mapping[str, Any] | None) -> Json:
        """A checked copy that is plain JSON and needs no file. Raises InputError."""

    def start(self, settings: Json, seed: int, players: int) -> Episode: ...

    def origin(self, replay: Json) -> tuple[Json, int | None]:
        """The unchecked settings and seed of a replay from Kaggle's own runner. No seed if its luck is lost."""
        return replay["configuration"], replay.get("info", {}).get("seed")

    def recorded_move(self, recorded: Json, failure: str | None) -> tuple[Any, str | None]:
        """The action and failure for `Episode.step` that gave this seat's entry in a replay, and its noted failure."""
        return recorded.get("action"), failure

    def recorded_player(self, turns: Iterable[tuple[Json, Any]]) -> tuple[list[Any], str] | None:
        """If a seat's (observation, action)s can't simply be played in order: MOVES, and source for `recorded(obs)`."""
        return None

    def replay_header(self) -> Json:
        """The keys of Kaggle's `env.toJSON()` that every episode shares."""

    def replay_info(self, episode: Episode) -> Json:
        """What the game itself adds to the `info` of this finished episode's replay. Its page may need that."""
        return {}

    def page(self, replay: Json | None) -> str:
        """An HTML document that plays this untrusted replay. With None, one that waits in a frame to be handed one."""
        return plain_page(replay)

    def rulebook(self) -> str:
        """The rules, in Markdown."""

    def kaggle_caveat(self, action_type: str) -> str | None:
        """How plain `env.run` would treat an action of this Python type differently, if it would."""
        return None


def repeatable_bots(game: Game) -> list[str]:
    """The bundled bots that play a seed the same way each time."""
    return [name for name in game.bundled_bots() if name not in game.unrepeatable_bots]
