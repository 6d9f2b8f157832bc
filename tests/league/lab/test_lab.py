"""A lab's policy, on made-up games between bots of known strength."""

import json
import math
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

import croprl_league as crl
from croprl_league.league.store import MAIN_SERIES
from tests.commands import invoke
from tests.made_up import KnownStrengths, bot_of_strength


@pytest.fixture
def executor(monkeypatch):
    made_up = KnownStrengths()
    monkeypatch.setattr("croprl_league.league.options.LocalExecutor", lambda *_, **__: made_up)
    return made_up


@pytest.fixture
def lab(tmp_path, executor):
    lab = crl.Lab(tmp_path / "lab")
    lab.add([bot_of_strength(f"b{n}", 50 * n) for n in range(8)], seed=1)
    return lab


def ratings(lab):
    return dict(zip(lab.standings.bot, lab.standings.rating, strict=True))


def test_a_run_places_everyone_and_then_a_newcomer_plays_every_game(lab):
    standings = lab.run().standings
    assert standings.games.min() >= 60 and standings.rating.mean() == pytest.approx(1500, abs=0.1)
    before = len(lab.games)
    lab.add(bot_of_strength("new", 201))
    assert ["new" in bots for bots in lab.run().games.bots[before:]] == [True] * 60


def test_intervals_are_as_wide_as_the_errors_of_the_ratings(tmp_path, executor):
    """A lab's eight errors go together, so it takes many labs. Each bound is about three standard errors out."""
    errors = []  # as shares of their margins
    for seed in range(40):
        lab = crl.Lab(tmp_path / str(seed))
        lab.add([bot_of_strength(f"b{n}", 50 * n) for n in range(8)], seed=seed)
        for row in lab.run().findings.ranking.standings:
            truth = 1500 + 50 * (int(row.bot[1]) - 3.5)
            errors.append((row.rating - truth) / (row.rating_interval[1] - row.rating))
    assert fmean(abs(error) <= 1 for error in errors) >= 0.9
    assert 1.96 * math.sqrt(fmean(error**2 for error in errors)) == pytest.approx(1, abs=0.2)  # nor too wide


def test_the_scale_stays_as_strong_bots_come_and_weak_ones_go(lab):
    before = ratings(lab.run(600))
    lab.add([bot_of_strength(f"s{n}", 500 + 10 * n) for n in range(8)])
    lab.retire("b0", "B1")
    games = Counter(bot for bots in lab.games.bots for bot in bots)
    after = ratings(lab.run(400))
    assert max(abs(after[name] - before[name]) for name in before) < 40
    assert after["s0"] == pytest.approx(1500 + 500 - 175, abs=120)
    assert lab.standings.set_index("bot").games["b0"] == games["b0"]


def test_a_family_shares_no_table_unless_asked(lab):
    lab.add([bot_of_strength(f"v{n}", 400 + n) for n in range(3)], family="Mine")
    lab.add(bot_of_strength("v3", 403), family="mine")

    def most_siblings(games):
        return max(sum(bot.startswith("v") for bot in bots) for bots in games.bots)

    assert most_siblings(lab.run(150).games) == 1 < most_siblings(lab.run(50, mix_families=True).games)
    assert [member.name for member, _ in lab.overview().versions()["Mine"]] == ["v0", "v1", "v2", "v3"]


def test_no_game_is_played_twice_and_a_number_is_exact(lab, executor):
    for games in 7, 1, 42:
        lab.run(games)
    assert len(executor.matches) == len({match.seed for match in executor.matches}) == 50


def test_a_bot_added_during_a_run_plays_in_it(lab, executor):
    executor.during = {20: lambda: crl.Lab(lab.folder).add(bot_of_strength("late", 1))}
    assert lab.run().standings.set_index("bot").games["late"] >= 60


def test_adding_a_bot_again_with_a_run_bit_gives_its_copy_that_bit(lab, executor):
    lab.add(bot := bot_of_strength("compiled", 1))
    lab.add(replace(bot, executables=frozenset(["main.py"])))
    lab.run()
    played = {one.executables for match in executor.matches for one in match.bots if one.digest == bot.digest}
    assert played == {frozenset(["main.py"])}


def test_only_one_process_runs_a_lab(lab, executor):
    executor.during = {1: lab.run}
    with pytest.raises(crl.InputError, match="already"):
        lab.run()


def test_leaders_meet_their_copies(lab):
    copies, leaders = lab.run().copies, lab.standings.bot[:3]
    for leader in leaders:
        assert {1, 3, 4} <= set(copies[copies.bot == leader].copies)
    assert set(copies.bot) == set(leaders)


def test_a_cycle_is_pointed_out_and_a_plain_order_is_not(lab, tmp_path, executor):
    assert lab.run(500).warnings == []
    cycle = crl.Lab(tmp_path / "cycle")
    signs = [bot_of_strength(name, index) for index, name in enumerate(["rock", "paper", "scissors"])]
    cycle.add(signs, players=2, seed=1)
    beats = {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}
    executor.bonus = lambda bot, table: 500 * any((bot, other) in beats for other in table)
    warning = cycle.run(150).warnings[0]
    assert "It is a cycle" in warning and all(name in warning for name in ("rock", "paper", "scissors"))
    assert warning in invoke("lab", "show", cycle.folder).stdout
    assert warning in (cycle.folder / "report.html").read_text("utf-8")


def test_solo_bots_meet_by_playing_one_seed(tmp_path, executor):
    lab = crl.Lab(tmp_path)
    lab.add([bot_of_strength(f"b{n}", 300 * n) for n in range(5)], variant="solo", climate="glut,standard", seed=1)
    assert lab.run(301).standings.bot.tolist() == ["b4", "b3", "b2", "b1", "b0"]
    assert len(lab.games) == 301 and lab.games.groupby("seed").climate.nunique().max() == 1


def test_names_copies_and_refusals(lab, tmp_path):
    (again,) = lab.add(bot_of_strength("renamed", 0))
    (second,) = lab.add(bot_of_strength("b0", 1))
    assert (again.name, second.name, len(lab.bots)) == ("b0", "b0-2", 9)
    assert lab.export("b0-2", tmp_path / "out.py").read_bytes() == bot_of_strength("", 1).files["main.py"]
    for call, message in [
        (lambda: lab.export("b1", tmp_path / "out.py"), "exists"),
        (lambda: lab.add(bot_of_strength("x", 2), name="B3"), "another bot called"),
        (lambda: lab.add(bot_of_strength("x", 2), climate="glut"), "other settings"),
        (lambda: lab.retire("b2", "b0-22"), "Did you mean 'b0-2'"),
        (lambda: crl.Lab(tmp_path / "none").run(), "holds no lab"),
    ]:
        with pytest.raises(crl.InputError, match=message):
            call()
    assert not lab.bots.retired.any() and len(lab.bots) == 9


def test_show_works_before_any_game_and_keeps_names_as_text(lab):
    name = "<img src=x>\x1b[2J"
    lab.add(bot_of_strength("x", math.pi), name=name, family=name)
    lab.add(bot_of_strength("y", math.e), family=name)
    assert "Not played yet: b0" in invoke("lab", "show", lab.folder).stdout
    assert json.loads(invoke("lab", "show", lab.folder, "--json").stdout)["standings"] == []
    shown = invoke("lab", "run", lab.folder, "--games", 30).stdout + (lab.folder / "report.html").read_text("utf-8")
    assert "Versions of" in shown and "<img" not in shown and "\x1b" not in shown


def test_games_that_end_together_are_taken_in_order_so_a_seed_repeats(lab):
    with lab.run(30).open_store() as store:
        numbers = [
            row[0] for row in store.db.execute("SELECT number FROM games WHERE series = ? ORDER BY id", (MAIN_SERIES,))
        ]
    assert numbers == sorted(numbers) and len(numbers) >= 24
