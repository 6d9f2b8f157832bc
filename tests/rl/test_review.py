import json

import numpy as np
import pytest

import croprl_league as crl
from croprl_league.rl.review.compiled.records import REASONS
from croprl_league.rl.review.decisions import decisions
from croprl_league.rl.review.styles import Style
from croprl_league.sim import names
from tests.commands import invoke

# A year with no luck and one crop worth growing, so that what is best can be worked out by hand.
CALM = dict.fromkeys(("yieldSigma", "marketPriceSigma", "weatherSigma", "weatherSigmaRealisation"), 0)
CALM |= {"demandShockProbability": 0, "hypeProbability": 0, "maxMonths": 4}
CALM |= {"weatherSeasonalBaselines": {"WINTER": 1, "SPRING": 1, "SUMMER": 1}, "marketSeasonalMultipliers": [1] * 12}
CALM |= {"cropParams": {name: {"seedCost": 10**6} for name in ("CORN", "WHEAT", "MATCHA", "QUINOA", "TURMERIC")}}
CALM |= {"marketParams": {"CHICKPEA": {"base": 2000, "below_target": 0}}}
GOOD = {0: ["PLANT_CHICKPEA"], 3: ["HARVEST_SELL"]}  # by month: three tons at 2,000


def scripted(moves):
    return lambda obs: (*moves.get(obs.months_elapsed, ()), *["WAIT"] * 4)[4 - obs.slots_left]


def played(moves, seed=1, settings=CALM, neighbours=()):
    env = crl.make("croprl", settings | {"seed": seed})
    env.run([scripted(one) for one in (moves, *neighbours)])
    return crl.Replay.from_json(env.toJSON())


def found(moves, **options):
    return [(one.month, one.played, one.cost) for one in crl.review(played(moves, **options), 0).mistakes]


def test_perfect_play_has_no_mistake_whatever_harmless_moves_come_first():
    assert found(GOOD) == found(GOOD | {3: ["POST_MESSAGE", "HARVEST_SELL"]}) == []


def test_a_mistake_costs_what_the_rules_say():
    assert found(GOOD | {3: ["WAIT"]}) == [(3, "WAIT", 3000)]  # half of it rots
    assert found(GOOD | {1: ["FERTILIZE"]}) == [(1, "FERTILIZE", 400)]  # the soil was full
    assert found(GOOD | {2: ["HARVEST_SELL"], 3: []})[0] == (2, "HARVEST_SELL", round(6000 * (1 - (2 / 3) ** 2)))


def test_each_month_of_rot_is_a_mistake_of_its_own():
    months = [month for month, _, _ in found({0: GOOD[0]}, settings=CALM | {"maxMonths": 5})]
    assert sorted(months) == [3, 4]


def test_one_move_repeated_to_the_end_of_a_month_is_one_mistake():
    assert found(GOOD | {1: ["FERTILIZE"] * 4}) == [(1, "FERTILIZE", 4 * 400)]


def test_waiting_is_charged_to_the_step_from_which_there_was_time_to_put_it_right():
    (mistake,) = crl.review(played(GOOD | {3: []}, neighbours=[{3: ["POST_MESSAGE", "FERTILIZE"]}]), 0).mistakes
    assert (mistake.month, mistake.step, mistake.cost) == (3, 4, 3000)


def test_a_bad_planting_is_told_once_and_not_for_each_month_that_it_stands():
    wheat = {"cropParams": CALM["cropParams"] | {"WHEAT": {"seedCost": 0, "baseYieldTons": 0.01, "growthMonths": 9}}}
    mistakes = crl.review(played({0: ["PLANT_WHEAT"]}, settings=CALM | wheat | {"maxMonths": 6}), 0).mistakes
    assert [(one.played, one.better) for one in mistakes] == [("PLANT_WHEAT", "PLANT_CHICKPEA")]


@pytest.mark.parametrize(("booked", "believed"), [(5, True), (4, False)])
def test_a_neighbours_booking_is_believed_if_it_kept_the_last(booked, believed):
    def post(month):
        return {"action_id": names.POST_MESSAGE, "forum_message": f"SELL CHICKPEA 3.0 MONTH {month}"}

    neighbour = {0: ["PLANT_CHICKPEA", post(booked)], 3: ["HARVEST_STORE", "PLANT_CHICKPEA"]}
    neighbour |= {5: ["SELL_INVENTORY"], 6: ["HARVEST_STORE", post(9)]}
    replay = played({}, settings=CALM | {"maxMonths": 12}, neighbours=[neighbour])
    beliefs = next(one.beliefs for one in decisions(replay, 0) if one.seen.months_elapsed == 7)
    games, habits = beliefs.futures(400, np.random.default_rng(0))
    assert (np.mean(habits["booked"][:, 1, names.CHICKPEA] == 9) > 0.75) == believed
    assert games["farms"]["stored_tons"][:, 1] == pytest.approx(3 * 0.4, rel=0.1)  # out of season, and not sold


def test_a_style_is_learnt_from_choices():
    rng, style = np.random.default_rng(0), Style()
    weights, reasons = rng.normal(0, 2, REASONS), rng.normal(size=(240, names.CROP_ROWS, REASONS))
    choices = (reasons @ weights).argmax(axis=1)
    for month in range(40):
        style = style.after(reasons[month], choices[month], month)
    assert np.mean((reasons @ style.weights).argmax(axis=1)[40:] == choices[40:]) > 0.8


def test_an_illegal_move_counts_by_its_penalty():
    assert found(GOOD | {1: ["dig"]}) == []
    assert found(GOOD | {1: ["dig"]}, settings=CALM | {"invalidActionPenalty": -900}) == [(1, "UNREADABLE", 900)]


def test_luck_that_the_seat_could_not_know_changes_nothing():
    lucky = [played(GOOD | {3: ["WAIT"]}, seed, CALM | {"yieldSigma": 0.3}) for seed in (1, 2)]
    assert lucky[0].scores != lucky[1].scores
    assert crl.review(lucky[0], 0).mistakes == crl.review(lucky[1], 0).mistakes != []


def test_the_command_and_its_refusals(tmp_path):
    played(GOOD | {3: ["WAIT"]}).save(path := tmp_path / "game.json")
    (mistake,) = json.loads(invoke("review", path, "--seat", 0, "--json").stdout)["mistakes"]
    assert (mistake["step"], mistake["played"], mistake["better"]) == (4, "WAIT", "HARVEST_SELL")
    assert "3,000" in invoke("review", path, "--seat", 0).stdout
    assert "from 0 to 0" in invoke("review", path, "--seat", 1, status=2).stderr
    episode = json.loads(path.read_bytes())
    episode["steps"][2][0]["observation"]["active_crop_type"] = 10**6
    with pytest.raises(crl.InputError, match="doesn't follow"):
        crl.review(crl.Replay.from_json(episode), 0)


@pytest.mark.parametrize(
    "settings",
    [{"initialCash": 0, "loanChunk": 0}, {"actionSlots": 1, "fertilizeNitrogenBoost": 0}, {"episodeSteps": 2}],
    ids=["bankrupt", "one slot", "one step"],
)
def test_odd_games_are_reviewed(settings):
    env = crl.make("croprl", {"maxMonths": 5, "seed": 1} | settings)
    env.run(["random", lambda obs: 1 / (3 - obs.step) and 0])
    replay = crl.Replay.from_json(env.toJSON())
    for seat in 0, 1:
        assert all(replay.was_asked(one.step, seat) and one.cost > 0 for one in crl.review(replay, seat).mistakes)
