"""The organiser's part of the JSON API."""

import tempfile
import time
from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, Response, g, request, send_file

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting.competition import sanctions, seasons
from croprl_league.hosting.entrants import class_lists, entries, teams
from croprl_league.hosting.entrants.invitations import invitation
from croprl_league.hosting.integrity.flags import integrity_list
from croprl_league.hosting.records import leaderboard
from croprl_league.hosting.storage import backup
from croprl_league.hosting.storage.creation import change_settings
from croprl_league.league.store import FILE_NAME
from croprl_league.web.site.context import only_the_organiser, season_asked, site_address
from croprl_league.web.site.routes.api import PREFIX
from croprl_league.web.site.serving.staleness import check_page_is_current

blueprint = Blueprint("management", __name__, url_prefix=PREFIX)
blueprint.before_request(only_the_organiser)
blueprint.before_request(check_page_is_current)


class _ClassList(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    column: str | None = None
    header: bool | None = None


class _Name(msgspec.Struct, forbid_unknown_fields=True):
    name: str | None


class _Invitations(msgspec.Struct, forbid_unknown_fields=True):
    names: list[str]


class _Deadline(msgspec.Struct, forbid_unknown_fields=True):
    deadline: str | None


class _NewSeason(msgspec.Struct, forbid_unknown_fields=True):
    name: str | None = None
    variant: str | None = None
    deadline: str | None = None


@blueprint.post("/teams/preview")
def preview() -> Json:
    """The names in a class list, {"text": "..."}, and which are new. Takes "column" and "header". Changes nothing."""
    asked = _body(_ClassList)
    return dict(msgspec.to_builtins(class_lists.preview(g.league, asked.text, asked.column, asked.header)))


@blueprint.post("/teams")
def invite() -> tuple[Json, int]:
    """Add the teams in {"names": [...]}, all or none. The reply is the only place where their tokens appear."""
    names = _body(_Invitations).names
    if not names:
        raise InputError("Name at least one team.")
    with g.league.transaction():
        return {"invitations": [invitation(g.league, teams.add_team(g.league, n), site_address()) for n in names]}, 201


@blueprint.route("/teams/<id:team>", methods=["PATCH", "DELETE"])
def change_team(team: int) -> Json:
    """Rename a team, with {"name": "..."}, or delete it. Its past games stay."""
    if request.method == "PATCH":
        teams.rename_team(g.league, team, _body(_Name).name or "")
    else:
        teams.delete_team(g.league, team)
    return teams.get_team(g.league, team)


@blueprint.route("/teams/<id:team>/token", methods=["POST", "DELETE"])
def token(team: int) -> Json:
    """Give a team a new token in place of its old one, or just revoke the old one."""
    teams.revoke_token(g.league, team)
    return {"invitations": [invitation(g.league, team, site_address())] if request.method == "POST" else []}


@blueprint.route("/teams/<id:team>/disabled", methods=["PUT", "DELETE"])
def disable_team(team: int) -> Json:
    """Disable a team, or enable it again. Between seasons, this also disqualifies it from the last."""
    sanctions.disable_team(g.league, team, request.method == "PUT")
    return teams.get_team(g.league, team)


@blueprint.route("/bots/<id:bot>/disabled", methods=["PUT", "DELETE"])
def disable_bot(bot: int) -> Json:
    """Disable a bot, or enable it again."""
    sanctions.disable_bot(g.league, bot, request.method == "PUT")
    return entries.get_entry(g.league, bot)


@blueprint.route("/seasons/<id:season>/disqualified/<id:team>", methods=["PUT", "DELETE"])
def disqualify(season: int, team: int) -> Json:
    """Disqualify a team from a closed season, which corrects its standings, or undo that."""
    chosen = seasons.get_season(g.league, season)
    sanctions.disqualify_team(g.league, chosen, team, request.method == "PUT")
    return leaderboard.standings_json(g.league, chosen, False, None)


@blueprint.get("/integrity")
def integrity() -> Json:
    """Bots that look copied, or seem to lose on purpose. Takes ?season=N."""
    return integrity_list(g.league, season_asked())


@blueprint.patch("/settings")
def settings() -> Json:
    """Change some settings, such as {"daily_quota": 10}."""
    change_settings(g.league, _body(Json))
    return msgspec.structs.asdict(g.league.settings)


@blueprint.post("/seasons")
def open_season() -> tuple[Json, int]:
    """Open the next season, with any of {"name", "variant", "deadline"}."""
    asked = _body(_NewSeason)
    seasons.open_season(g.league, seasons.Proposal(asked.name, asked.variant, seasons.parse_deadline(asked.deadline)))
    return _latest_season(), 201


@blueprint.put("/season/deadline")
def deadline() -> Json:
    """Move the deadline, with {"deadline": "2030-06-01T17:00Z"}, or lift it with null."""
    seasons.set_deadline(g.league, seasons.parse_deadline(_body(_Deadline).deadline))
    return _latest_season()


@blueprint.post("/season/close")
def close_season() -> Json:
    """End submissions now, and start the final round."""
    seasons.begin_closing(g.league)
    return _latest_season()


@blueprint.get("/backup")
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


def _latest_season() -> Json:
    return leaderboard.season_json(g.league, seasons.get_season(g.league))
