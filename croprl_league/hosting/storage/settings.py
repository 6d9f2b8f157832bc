"""What the organiser can change while a league runs."""

import unicodedata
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


DETAILS: dict[str, Meta] = {field.name: field.type.__metadata__[0] for field in msgspec.structs.fields(Settings)}
MEANINGS = {name: details.description for name, details in DETAILS.items()}


def changed(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Numbers may come as text, as they do from a form or a command line."""
    for key, value in changes.items():
        name = choose("setting", key.replace("-", "_"), DETAILS)
        try:
            settings = msgspec.convert(msgspec.structs.asdict(settings) | {name: value}, Settings, strict=False)
        except msgspec.ValidationError:
            raise InputError(f"“{MEANINGS[name]}” ({name}) must be {_allowed(DETAILS[name])}.") from None
    return msgspec.structs.replace(settings, name=checked_name("league", settings.name))


def _allowed(details: Meta) -> str:
    if details.ge is None:
        return "some text"
    return f"a whole number from {details.ge:,} to {details.le:,}"


def checked_name(kind: str, name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    shown = printable(name[: 2 * _LONGEST_NAME])
    if not name:
        raise InputError(f"A {kind} needs a name.")
    if len(name) > _LONGEST_NAME:
        raise InputError(f"'{shown}' is too long for a {kind}'s name. Shorten it to {_LONGEST_NAME} characters.")
    if not name.isprintable():
        raise InputError(f"'{shown}' has an invisible character in it. Type the {kind}'s name again.")
    return name
