"""What the organiser can change while a league runs."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from croprl_league.errors import InputError, choose
from croprl_league.runner.limits import BOT_BYTES, MEGABYTE
from croprl_league.text import printable

_MOST = 10**9
_LONGEST_NAME = 40


class Settings(msgspec.Struct, frozen=True):
    name: Annotated[str, Meta(description="The league's name, shown on every page")] = "CropRL League"
    daily_quota: Annotated[int, Meta(ge=1, le=_MOST, description="Submissions a team may make each day (UTC)")] = 5
    active_bots: Annotated[int, Meta(ge=1, le=100, description="How many of a team's newest bots play")] = 2
    upload_mb: Annotated[int, Meta(ge=1, le=BOT_BYTES // MEGABYTE, description="The largest upload, in MB")] = 100
    settle_games: Annotated[int, Meta(ge=1, le=_MOST, description="Games a new bot plays at full speed")] = 100
    games_per_hour: Annotated[int, Meta(ge=0, le=_MOST, description="Games an hour once no bot is new")] = 360
    final_games: Annotated[int, Meta(ge=1, le=10_000, description="Games for each bot in a final round")] = 200
    replay_mb: Annotated[int, Meta(ge=0, le=_MOST, description="Replays and logs to keep, in MB")] = 2000
    reserve_mb: Annotated[int, Meta(ge=0, le=_MOST, description="Free disk below which play pauses, in MB")] = 200
    requests_per_minute: Annotated[int, Meta(ge=60, le=_MOST, description="Requests a minute for each visitor")] = 1200


MEANINGS = {field.name: field.type.__metadata__[0].description for field in msgspec.structs.fields(Settings)}


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Numbers may come as text, as they do from a form or a command line."""
    given = {choose("setting", key.replace("-", "_"), MEANINGS): value for key, value in changes.items()}
    try:
        result = msgspec.convert(msgspec.structs.asdict(settings) | given, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        raise InputError(f"Can't set {place.rstrip('`')}: {problem.replace('`', '')}.") from None
    return msgspec.structs.replace(result, name=checked_name("league", result.name))


def checked_name(kind: str, name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= _LONGEST_NAME or not name.isprintable():
        shown = printable(name[: 2 * _LONGEST_NAME])
        raise InputError(f"A {kind}'s name has 1 to {_LONGEST_NAME} printable characters, unlike '{shown}'.")
    return name
