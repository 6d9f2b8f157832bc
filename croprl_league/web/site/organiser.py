"""The organiser's page, and the part of the API that it calls."""

import tempfile
import time
from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, Response, g, render_template, request, send_file, url_for

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.errors import NotAllowed
from croprl_league.hosting.records import leaderboard
from croprl_league.hosting.storage import backup, disk
from croprl_league.hosting.storage.creation import change_settings
from croprl_league.hosting.storage.settings import MEANINGS
from croprl_league.league.store import FILE_NAME
from croprl_league.web.site.api import PREFIX
from croprl_league.web.site.context import signed_in

blueprint = Blueprint("organiser", __name__)


class _Invitations(msgspec.Struct, forbid_unknown_fields=True):
    names: list[str]


class _Deadline(msgspec.Struct, forbid_unknown_fields=True):
    deadline: str | None


class _NewSeason(msgspec.Struct, forbid_unknown_fields=True):
    name: str | None = None
    variant: str | None = None
    deadline: str | None = None


@blueprint.before_request
def only_the_organiser() -> None:
    if not signed_in().is_organiser:
        raise NotAllowed("This is for the organiser only.")


@blueprint.get("/organiser")
def page() -> str:
    return render_template(
        "organiser.html",
        teams=teams.all_teams(g.league),
        season=_latest_season(),
        variants=load_game(g.league.game).variants(),
        meanings=MEANINGS,
        kept_bytes=disk.kept_bytes(g.league),
        free_bytes=disk.free_bytes(g.league),
    )


@blueprint.post(f"{PREFIX}/teams")
def invite() -> tuple[Json, int]:
    """Add the teams in {"names": [...]}, all or none. The reply is the only place where their tokens appear."""
    names = _body(_Invitations).names
    if not names:
        raise InputError("Name at least one team.")
    with g.league.transaction():
        return {"invitations": [_invitation(teams.add_team(g.league, name)) for name in names]}, 201


@blueprint.route(f"{PREFIX}/teams/<id:team>/token", methods=["POST", "DELETE"])
def token(team: int) -> Json:
    """Give a team a new token in place of its old one, or just revoke the old one."""
    teams.revoke_token(g.league, team)
    return {"invitations": [_invitation(team)] if request.method == "POST" else []}


@blueprint.route(f"{PREFIX}/teams/<id:team>/disabled", methods=["PUT", "DELETE"])
def disable_team(team: int) -> Json:
    """Disable a team, or enable it again."""
    teams.set_team_disabled(g.league, team, request.method == "PUT")
    return teams.get_team(g.league, team)


@blueprint.route(f"{PREFIX}/bots/<id:bot>/disabled", methods=["PUT", "DELETE"])
def disable_bot(bot: int) -> Json:
    """Disable a bot, or enable it again."""
    entries.set_bot_disabled(g.league, bot, request.method == "PUT")
    return entries.get_entry(g.league, bot)


@blueprint.patch(f"{PREFIX}/settings")
def settings() -> Json:
    """Change some settings, such as {"daily_quota": 10}."""
    change_settings(g.league, _body(Json))
    return msgspec.structs.asdict(g.league.settings)


@blueprint.post(f"{PREFIX}/seasons")
def open_season() -> tuple[Json, int]:
    """Open the next season, with any of {"name", "variant", "deadline"}."""
    asked = _body(_NewSeason)
    seasons.open_season(g.league, seasons.Proposal(asked.name, asked.variant, seasons.parse_deadline(asked.deadline)))
    return _latest_season(), 201


@blueprint.put(f"{PREFIX}/season/deadline")
def deadline() -> Json:
    """Move the deadline, with {"deadline": "2030-06-01T17:00Z"}, or lift it with null."""
    seasons.set_deadline(g.league, seasons.parse_deadline(_body(_Deadline).deadline))
    return _latest_season()


@blueprint.post(f"{PREFIX}/season/close")
def close_season() -> Json:
    """End submissions now, and start the final round."""
    seasons.begin_closing(g.league)
    return _latest_season()


@blueprint.get(f"{PREFIX}/backup")
def download_backup() -> Response:
    """The database at this moment: everything but replays and games' logs."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        backup.copy_database(g.league, path := Path(scratch, FILE_NAME))
        name = f"{time.strftime('%Y-%m-%d')}-{FILE_NAME}"
        return send_file(path, "application/vnd.sqlite3", as_attachment=True, download_name=name)  # opens it now


def _body(kind: Any) -> Any:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"The request's body is not the JSON that this takes: {error}.") from None


def _invitation(team: int) -> Json:
    token = teams.issue_token(g.league, team)
    link = url_for("account.join", _anchor=token, _external=True)
    return {"id": team, "team": teams.get_team(g.league, team)["name"], "token": token, "link": link}


def _latest_season() -> Json:
    return leaderboard.season_json(g.league, seasons.get_season(g.league))
