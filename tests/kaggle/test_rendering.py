import html
import json
import re

import pytest

import croprl_league
from croprl_league import viewer
from tests.farming import CALM, plain

MARKUP = "</script><!--<img src=x>&quot;\x1b[2J"


@pytest.fixture(scope="module")
def env():
    """A game in which markup is posted, returned as an action, printed and raised."""

    def rude(obs):
        print(MARKUP)
        if obs.step == 3:
            raise ValueError(MARKUP)
        return [{"action_id": 11, "forum_message": MARKUP}, MARKUP, {MARKUP: [MARKUP]}][obs.step]

    env = croprl_league.make(configuration=CALM | {"maxMonths": 2, "customClimate": {"description": MARKUP}})
    env.run([lambda obs: 0 if obs.step else 1, rude])
    return env


def test_ansi_shows_each_farm_the_market_and_the_forum_as_plain_text(env):
    text = env.render(mode="ansi")
    for fact in "Month 2 of 2", "PLAYER 0 (DONE), score 1,200", "PLAYER 1 (ERROR)", "CORN: spot 1,200", "＜/script＞":
        assert fact in text
    assert "\x1b" not in text


def test_html_is_the_viewer_with_the_episode_and_no_markup_from_bots(env):
    page = env.render(mode="html")
    script = re.search("<script>window.kaggle = (.*?);</script>", page)
    assert page.replace(script[0], "") == viewer.document()
    assert not set("<>&") & set(script[1])
    assert json.loads(script[1])["environment"] == plain(env.toJSON())


def test_the_notebook_frame_holds_the_same_page(env, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    env.render(mode="ipython")
    framed = re.fullmatch(r'<iframe srcdoc="([^"]*)".*', shown[0].data)[1]
    # As in an attribute, where a browser decodes only entities that end in a semicolon.
    decoded = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), framed)
    assert decoded.replace('"mode": "ipython"', '"mode": "html"') == env.render(mode="html")


@pytest.mark.parametrize(("game", "words"), [("croprl", "PLAYER 0"), ("kaggriculture", "Player 0")])
def test_plain_render_prints_the_text(game, words, capsys):
    env = croprl_league.make(game)
    assert env.render() is None
    assert words in (printed := capsys.readouterr().out) and printed == env.render(mode="ansi") + "\n"
