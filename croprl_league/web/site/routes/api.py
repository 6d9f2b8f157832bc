"""The JSON API, but for the organiser's part. The site lists each route with its docstring."""

import io

import msgspec
from flask import Blueprint, Response, g

from croprl_league import __version__
from croprl_league.games.interface import Json
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.errors import NotAllowed
from croprl_league.hosting.records import exports, game_records, leaderboard, profiles
from croprl_league.hosting.records.team_standings import team_standings
from croprl_league.league.results.export import write_csv
from croprl_league.web.site.context import download, number_asked, season_asked, signed_in, take_upload

PREFIX = "/api/v1"
_GAMES, _MOST_GAMES = 50, 200

blueprint = Blueprint("api", __name__, url_prefix=PREFIX)


@blueprint.get("/league")
def league() -> Json:
    """The game, the settings, every season, and why play is paused if it is."""
    return {
        "version": __version__,
        "game": g.league.game,
        "settings": msgspec.structs.asdict(g.settings),
        "seasons": [leaderboard.season_json(g.league, season) for season in seasons.all_seasons(g.league)],
        "notice": g.notice or None,
    }


@blueprint.get("/standings")
def standings() -> Json:
    """The leaderboard. Takes ?season=N, and ?retired=1 to add replaced bots."""
    return leaderboard.standings_json(g.league, season_asked(), bool(number_asked("retired")), g.notice or None)


@blueprint.get("/standings/teams")
def standings_by_team() -> Json:
    """Each team's rank by its best bot, and which house players that beats. Takes ?season=N."""
    season = season_asked()
    return {"season": leaderboard.season_json(g.league, season), "teams": team_standings(g.league, season)}


@blueprint.get("/standings/teams.csv")
def standings_for_grading() -> Response:
    """The same, for a spreadsheet."""
    season = season_asked()
    write_csv(exports.team_rows(g.league, season), text := io.StringIO())
    content = text.getvalue().encode("utf-8-sig")  # Excel needs a BOM
    return download(content, f"teams-season-{season.id}.csv", "text/csv")


@blueprint.get("/bots/<id:bot>")
def bot(bot: int) -> Json:
    """A bot's state, standing, rating history and opponents; for its team, its validation too. Takes ?season=N."""
    return profiles.bot_profile(g.league, bot, season_asked(), g.holder)


@blueprint.get("/bots/<id:bot>/source")
def source(bot: int) -> Response:
    """The file as it was submitted, for its team. A house player's is public."""
    team = entries.get_entry(g.league, bot)["team_id"]
    if team is not None and not signed_in().owns(team):
        raise NotAllowed("A bot's source is for its team and the organiser only.")
    filename, content = entries.upload_of(g.league, bot)
    return download(content, filename, "application/octet-stream")


@blueprint.get("/teams")
def all_teams() -> Json:
    """Every team."""
    return {"teams": [{key: team[key] for key in ("id", "name", "disabled")} for team in teams.all_teams(g.league)]}


@blueprint.get("/teams/<id:team>")
def team(team: int) -> Json:
    """A team and its latest bots."""
    return profiles.team_profile(g.league, team, season_asked(), g.holder)


@blueprint.get("/me")
def me() -> Json:
    """Your own team, with the submissions that it has left today."""
    holder = signed_in()
    return {"organiser": holder.is_organiser, "team": None if holder.team is None else team(holder.team)}


@blueprint.post("/submissions")
def submit() -> tuple[Json, int]:
    """Submit the form field `file`, once for each file. Then ask for the bot until it is no longer `validating`."""
    receipt = take_upload()
    return receipt, 201 if receipt["changed"] else 200


@blueprint.get("/games")
def games() -> Json:
    """Ranked games, newest first. Takes ?season=N, ?bot=ID with ?lost=1, ?limit=N (up to 200), and ?before=ID."""
    count = min(number_asked("limit") or _GAMES, _MOST_GAMES)
    return {"games": games_asked(count)}


def games_asked(count: int) -> list[Json]:
    season = season_asked() if number_asked("season") else None
    before, bot, lost = map(number_asked, ("before", "bot", "lost"))
    return game_records.recent_games(g.league, count, before, bot, season, bool(lost))


@blueprint.get("/games/<id:game>")
def game(game: int) -> Json:
    """A game's seed, seats and scores."""
    return game_records.game_profile(g.league, game, g.holder)


@blueprint.get("/games/<id:game>/logs/<id:seat>")
def log(game: int, seat: int) -> Response:
    """What a bot printed, as text, for its team. Seats count from 0."""
    return Response(game_records.log_for(g.league, game, seat, signed_in()), mimetype="text/plain")
