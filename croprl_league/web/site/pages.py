"""The pages that anyone may read."""

from functools import partial
from pathlib import Path

from flask import Blueprint, Response, current_app, g, render_template, send_file

from croprl_league import viewer
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.records import game_records, leaderboard, profiles
from croprl_league.web.site import charts, rulebook
from croprl_league.web.site.api import PREFIX
from croprl_league.web.site.context import number_asked, season_asked

_ROWS, _GAMES, _LATEST_GAMES = 50, 20, 5

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def standings() -> str:
    season, retired = season_asked(), bool(number_asked("retired"))
    rows = leaderboard.leaderboard(g.league, season, retired)
    pages = max(1, -(-len(rows) // _ROWS))
    page = min(number_asked("page") or 1, pages)
    own_team = g.holder and g.holder.team
    shown = [row for at, row in enumerate(rows) if at // _ROWS + 1 == page or (own_team and row["team_id"] == own_team)]
    entrants = [row for row in rows if row["team_id"]]  # a house player may top the table, but can't win
    return render_template(
        "standings.html",
        season=leaderboard.season_json(g.league, season),
        seasons=seasons.all_seasons(g.league),
        rows=shown,
        scale=partial(charts.place, charts.rating_axis(shown)),
        bot_count=len(rows),
        team_count=len({row["team_id"] for row in entrants}),
        winners=sorted({row["team"] for row in entrants if row["rank"] == entrants[0]["rank"]}),
        page=page,
        pages=pages,
        retired=retired,
        games=game_records.recent_games(g.league, _LATEST_GAMES),
    )


@blueprint.get("/bots/<id:bot>")
def bot(bot: int) -> str:
    season = season_asked()
    profile = profiles.bot_profile(g.league, bot, season, g.holder)
    games = game_records.recent_games(g.league, _GAMES // 2, bot=bot)
    chart = charts.history_chart(profile["history"])
    owned = profiles.owns(g.holder, profile["team_id"])
    return render_template("bot.html", bot=profile, season=season, games=games, chart=chart, owned=owned)


@blueprint.get("/teams/<id:team>")
def team(team: int) -> str:
    return render_template("team.html", team=profiles.team_profile(g.league, team, season_asked(), g.holder))


@blueprint.get("/games")
def games() -> str:
    bot = number_asked("bot")
    found = game_records.recent_games(g.league, _GAMES + 1, number_asked("before"), bot)
    return render_template("games.html", games=found[:_GAMES], more=len(found) > _GAMES, bot=bot)


@blueprint.get("/games/<id:game>")
def game(game: int) -> str:
    return render_template("game.html", game=game_records.game_profile(g.league, game, g.holder))


@blueprint.get("/rules")
def rules() -> str:
    season = seasons.get_season(g.league)
    house = [row for row in leaderboard.leaderboard(g.league, season) if row["team_id"] is None]
    return render_template("rules.html", book=rulebook.rulebook(g.league.game), season=season, house=house)


@blueprint.get("/api")
def api_guide() -> str:
    routes = [
        {
            "methods": sorted(set(rule.methods or ()) - {"HEAD", "OPTIONS"}, reverse=True),
            "path": rule.rule.replace("<id:", "{").replace(">", "}"),
            "meaning": current_app.view_functions[rule.endpoint].__doc__,
            "organiser": rule.endpoint.startswith("organiser."),
        }
        for rule in current_app.url_map.iter_rules()
        if rule.rule.startswith(PREFIX)
    ]
    return render_template("api.html", routes=sorted(routes, key=lambda route: str(route["path"])))


@blueprint.get("/colours.css")
def colours() -> Response:
    """The viewer's, so that a replay looks at home."""
    return send_file(Path(viewer.__file__).with_name("styles") / "colours.css")
