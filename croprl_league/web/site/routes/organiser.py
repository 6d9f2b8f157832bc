"""The organiser's pages. Their forms call the routes of `management`."""

from flask import Blueprint, g, render_template

from croprl_league.games import load_game
from croprl_league.hosting.competition.seasons import get_season
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.integrity.flags import integrity_list
from croprl_league.hosting.records.leaderboard import season_json
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.settings import DETAILS
from croprl_league.web.site.context import only_the_organiser, season_asked

blueprint = Blueprint("organiser", __name__)
blueprint.before_request(only_the_organiser)


@blueprint.get("/organiser")
def page() -> str:
    return render_template(
        "organiser.html",
        teams=teams.all_teams(g.league),
        disabled_bots=entries.disabled_bots(g.league),
        season=season_json(g.league, get_season(g.league)),
        variants=load_game(g.league.game).variants(),
        settings=DETAILS,
        kept_bytes=disk.kept_bytes(g.league),
        free_bytes=disk.free_bytes(g.league),
    )


@blueprint.get("/organiser/integrity")
def integrity() -> str:
    season = season_asked()
    return render_template("integrity.html", season=season_json(g.league, season), **integrity_list(g.league, season))
