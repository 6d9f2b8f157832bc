"""The pages that anyone may read."""

import platform
from functools import partial
from pathlib import Path

from flask import Blueprint, Response, current_app, g, render_template, send_file

from croprl_league import viewer
from croprl_league.games import load_game
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import entries, quota
from croprl_league.hosting.records import game_records, leaderboard, profiles
from croprl_league.hosting.records.team_standings import team_standings, winners
from croprl_league.web.site import charts
from croprl_league.web.site.context import download, number_asked, season_asked
from croprl_league.web.site.guide import facts, installer, rulebook
from croprl_league.web.site.routes.api import PREFIX, games_asked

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
    return render_template(
        "standings.html",
        season=leaderboard.season_json(g.league, season),
        rows=shown,
        scale=partial(charts.place, charts.rating_axis(shown)),
        bot_count=len(rows),
        team_count=len({row["team_id"] for row in rows} - {None}),
        winners=winners(rows),
        page=page,
        pages=pages,
        retired=retired,
        games=game_records.recent_games(g.league, _LATEST_GAMES, season=season),
    )


@blueprint.get("/teams")
def teams() -> str:
    season = season_asked()
    rows = team_standings(g.league, season)
    return render_template("teams.html", season=leaderboard.season_json(g.league, season), rows=rows)


@blueprint.get("/bots/<id:bot>")
def bot(bot: int) -> str:
    season = season_asked()
    profile = profiles.bot_profile(g.league, bot, season, g.holder)
    games = game_records.recent_games(g.league, _GAMES // 2, bot=bot, season=season)
    chart = charts.history_chart(profile["history"])
    owned = profiles.owns(g.holder, profile["team_id"])
    return render_template("bot.html", bot=profile, season=season, games=games, chart=chart, owned=owned)


@blueprint.get("/teams/<id:team>")
def team(team: int) -> str:
    season = season_asked()
    return render_template("team.html", team=profiles.team_profile(g.league, team, season, g.holder), season=season)


@blueprint.get("/games")
def games() -> str:
    found, bot = games_asked(_GAMES + 1), number_asked("bot")
    whose = bot and entries.get_entry(g.league, bot)
    return render_template("games.html", games=found[:_GAMES], more=len(found) > _GAMES, bot=whose)


@blueprint.get("/games/<id:game>")
def game(game: int) -> str:
    profile = game_records.game_profile(g.league, game, g.holder)
    counts_illegal = load_game(g.league.game).counts_illegal_actions
    season = profile["season"] and season_asked(profile["season"])
    return render_template("game.html", game=profile, season=season, counts_illegal=counts_illegal)


@blueprint.get("/rules")
def rules() -> str:
    season = seasons.get_season(g.league)
    return render_template(
        "rules.html",
        book=rulebook.rulebook(g.league.game),
        season=leaderboard.season_json(g.league, season),
        house=facts.house_players(g.league),
        limits=facts.bot_limits(g.league.game, season.settings),
        libraries=facts.libraries(),
        python=platform.python_version(),
        wheel=installer.FILE_NAME,
        quota_resets_at=quota.resets_at(),
    )


@blueprint.get(f"/{installer.FILE_NAME}")
def wheel() -> Response:
    return download(installer.wheel(), installer.FILE_NAME, "application/zip")


@blueprint.app_template_global()
def all_seasons() -> list[seasons.Season]:
    if "seasons" not in g:
        g.seasons = seasons.all_seasons(g.league)
    return list(g.seasons)


@blueprint.get("/api")
def api_guide() -> str:
    routes = [
        {
            "methods": sorted(set(rule.methods or ()) - {"HEAD", "OPTIONS"}, reverse=True),
            "path": rule.rule.replace("<id:", "{").replace(">", "}"),
            "meaning": current_app.view_functions[rule.endpoint].__doc__,
            "organiser": rule.endpoint.startswith("management."),
        }
        for rule in current_app.url_map.iter_rules()
        if rule.rule.startswith(PREFIX)
    ]
    return render_template("api.html", routes=sorted(routes, key=lambda route: str(route["path"])))


@blueprint.get("/colours.css")
def colours() -> Response:
    """The viewer's, so that a replay looks at home."""
    return send_file(Path(viewer.__file__).with_name("styles") / "colours.css")
