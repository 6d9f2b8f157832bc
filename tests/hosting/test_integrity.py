import base64
import heapq
import inspect
import queue
import random
import re
import sched
import shlex
from itertools import combinations

import pytest

from benchmarks import integrity as simulated
from croprl_league.hosting.competition.seasons import get_season
from croprl_league.hosting.integrity import copies
from croprl_league.hosting.integrity.flags import integrity_list
from croprl_league.paths import BOTS
from croprl_league.runner.bots.bot import bot_from_bytes
from tests.commands import ROOT
from tests.leagues import enter, play, zipped

STARTER, CHAMPION = ((BOTS / f"{name}.py").read_text("utf-8") for name in ("starter", "champion"))
# Python by other authors, to stand for each team's own work.
OWN = [inspect.getsource(module) for module in (heapq, shlex, sched, queue)]


def disguised(source):
    """With other names, comments and spacing."""
    source = re.sub(r"\b(self|obs|crop|config|legal|heap|item)\b", r"my_\1", source)
    return "# All my own work\r\n" + source.replace("\n", "\n\n").replace(" = ", "  =  ")


def flags(league, **sources):
    for team, source in sources.items():
        enter(league, team, *((source.encode(),) if isinstance(source, str) else (zipped(source), "bot.zip")))
    play(league, 0)
    found = integrity_list(league, get_season(league))["flags"]
    return [(flag["kind"], *(bot["team"] if bot["team_id"] else bot["name"] for bot in flag["bots"])) for flag in found]


def test_a_disguised_copy_is_found_even_if_padded_or_moved(league):
    moved = {"main.py": "from util import *", "util.py": disguised(OWN[0]), "padding.py": OWN[2]}
    assert flags(league, Ants=OWN[0], Bees=moved, Cats=OWN[1]) == [("copy", "Ants", "Bees")]


def test_a_copy_of_a_house_player_is_found(league):
    found = flags(league, Ants=disguised(CHAMPION) + OWN[0], Bees=disguised(STARTER))
    assert found == [("house_copy", "Ants", "champion"), ("house_copy", "Bees", "starter")]


def test_teams_that_build_on_the_starter_or_a_handout_are_not_flagged(league):
    own = [*OWN, "", "LIMIT = 3"]
    handout = (ROOT / "croprl_league" / "league" / "store.py").read_text("utf-8")
    sources = {
        f"Team {n}": {"main.py": STARTER.replace("0.6", f"0.{n}1") + own[n], "kit.py": handout} for n in range(6)
    }
    assert flags(league, **sources) == []
    assert flags(league, Tuners=STARTER.replace("0.6", "0.75")) == []


def test_a_teams_own_versions_are_no_copies(league):
    enter(league, "Ants", OWN[0].encode())
    assert flags(league, Ants=OWN[0] + "# again") == []


def test_one_program_with_other_weights_is_no_copy(league):
    first, second = (f"W = {base64.b85encode(random.Random(n).randbytes(5000))!r}\n{OWN[0]}" for n in (1, 2))
    assert flags(league, Ants=first, Bees=second, Cats=disguised(first)) == [("copy", "Ants", "Cats")]


def test_no_two_of_the_projects_own_modules_look_copied():
    paths = sorted((ROOT / "croprl_league" / "hosting").rglob("[a-z]*.py"))
    prints = {at: copies.prints_of(bot_from_bytes("bot.py", path.read_bytes())) for at, path in enumerate(paths)}
    assert len(list(combinations(prints, 2))) > 300
    assert copies.copies_across(prints, {at: at for at in prints}, {}) == []


@pytest.mark.parametrize("cheat", [None, "shadows its rivals in every game", "does nothing when its friend is there"])
def test_in_real_games_a_planted_cheat_is_flagged_and_nobody_else(cheat):
    assert simulated.flagged("a test", 120, cheat) == ({simulated.CHEAT} if cheat else set())
