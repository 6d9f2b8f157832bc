"""Signing in and out, and a team's own page, where it uploads."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for
from werkzeug import Response

from croprl_league.errors import InputError
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.entrants.invitations import token_in
from croprl_league.hosting.entrants.submissions import is_fresh
from croprl_league.hosting.records import profiles
from croprl_league.web.site.context import site_address, status_of, take_upload
from croprl_league.web.site.serving.access import cookie_name

_STAY_SECONDS = 90 * 24 * 3600

blueprint = Blueprint("account", __name__)


@blueprint.get("/join")
def join() -> str:
    return render_template("join.html")


@blueprint.post("/join")
def sign_in() -> Any:
    token = token_in(request.form.get("token", ""))
    holder = teams.holder_of(g.league, token)
    if not holder:
        error = "That link or token is not valid: it may have been replaced. Ask the organiser for a new one."
        return render_template("join.html", error=error), 401
    if g.holder and g.holder.is_organiser and not holder.is_organiser and not request.form.get("leave_organiser"):
        return render_template("switch.html", team=holder.name, token=token)
    response = redirect(url_for(".home"), 303)
    secure = request.is_secure or site_address().startswith("https:")
    response.set_cookie(cookie_name(), token, _STAY_SECONDS, secure=secure, httponly=True, samesite="Lax")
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
    again = not receipt["changed"] and not is_fresh(g.league, receipt["id"])  # a form that was sent twice is sent once
    return redirect(url_for("pages.bot", bot=receipt["id"], again=1 if again else None), 303)
