"""Signing in and out, and a team's own page, where it uploads."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for
from werkzeug import Response

from croprl_league.errors import InputError
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.records import profiles
from croprl_league.web.site.access import cookie_name
from croprl_league.web.site.context import status_of, take_upload

_STAY_SECONDS = 90 * 24 * 3600

blueprint = Blueprint("account", __name__)


@blueprint.get("/join")
def join() -> str:
    return render_template("join.html")


@blueprint.post("/join")
def sign_in() -> Any:
    token = request.form.get("token", "").strip()
    if not teams.holder_of(g.league, token):
        return render_template("join.html", error="That token is not valid. Ask the organiser for a new one."), 401
    response = redirect(url_for(".home"), 303)
    response.set_cookie(cookie_name(), token, _STAY_SECONDS, secure=request.is_secure, httponly=True, samesite="Lax")
    return response


@blueprint.post("/leave")
def sign_out() -> Response:
    response = redirect(url_for("pages.standings"), 303)
    response.delete_cookie(cookie_name())
    return response


@blueprint.get("/submit")
def home(error: str | None = None) -> Response | str:
    if not g.holder or g.holder.is_organiser:
        return redirect(url_for("organiser.page" if g.holder else ".join"), 303)
    season = seasons.get_season(g.league)
    team = profiles.team_profile(g.league, g.holder.team, season, g.holder)
    return render_template("submit.html", team=team, season=season, error=error)


@blueprint.post("/submit")
def upload() -> Any:
    try:
        receipt = take_upload()
    except InputError as error:
        return home(str(error)), status_of(error)
    return redirect(url_for("pages.bot", bot=receipt["id"], again=None if receipt["changed"] else 1), 303)
