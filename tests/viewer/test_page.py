import html
import json
import re

import pytest

from croprl_league import viewer
from croprl_league.config.tables import MARKET_PARAMS
from tests.viewer.replays import MARKUP


def test_the_document_is_small_plain_and_self_contained():
    document = viewer.document()
    assert len(document) < 200_000
    assert document.isascii()
    assert set(re.findall(r"https?://[^\s\"']+", document)) == {"http://www.w3.org/2000/svg"}


def test_the_document_survives_a_notebook_frame_which_does_not_escape_ampersands():
    assert html.unescape(viewer.document()) == viewer.document()


def test_kaggle_has_one_place_to_paste_the_episode_and_it_is_inside_plaintext():
    before, _ = viewer.document().lower().split("</head>")
    assert before.endswith('<plaintext id="episode" hidden>')


def test_no_script_turns_a_string_into_markup():
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(", viewer.document())


def test_the_default_market_comes_from_the_configuration():
    assert json.dumps(MARKET_PARAMS) in viewer.document()


@pytest.mark.parametrize("value", [MARKUP, "</head>", "/* scripts */ \\1", "\ud800 \u2028 ₹"])
def test_an_episode_is_embedded_whole_and_holds_no_markup(value):
    page = viewer.replay_page({"info": {value: value}})
    payload = page.partition("hidden>")[2].removesuffix("</head>\n")
    assert json.loads(payload)["environment"] == {"info": {value: value}}
    assert payload.isascii()
    assert not set("<&") & set(payload)


def test_numbers_that_json_lacks_become_null():
    assert '"rewards":[null,null,1.5]' in viewer.replay_page({"rewards": [float("nan"), float("-inf"), 1.5]})
