from types import SimpleNamespace

import pytest

from croprl_league.hosting.entrants import teams
from croprl_league.web.site.app import create_app
from tests.leagues import league

__all__ = ["league"]


@pytest.fixture
def tokens(league):
    issued = {name: teams.issue_token(league, teams.add_team(league, name.title())) for name in ("ants", "bees")}
    return issued | {"organiser": teams.issue_token(league, None)}


@pytest.fixture
def site(league, tokens):
    """A client for each token, and one with none."""
    app = create_app(league.folder)
    clients = {name: app.test_client() for name in (*tokens, "visitor")}
    for name, token in tokens.items():
        clients[name].environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return SimpleNamespace(app=app, **clients)
