"""Refusals, luck, and the games that need more than the common treatment."""

import random

import numpy as np
import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.kaggle.catalogue import kaggle_game
from croprl_league.games.kaggle.library import kaggle_environments
from croprl_league.league.conditions import choose_conditions
from croprl_league.replays.replay import Replay

TIC_TAC_TOE = "open_spiel_tic_tac_toe"


def marks(*cells):
    return f"moves = iter([-1, *{cells}])\ndef agent(obs):\n    return {{'submission': next(moves)}}\n"


@pytest.mark.parametrize(("name", "reason"), [("llm_20_questions", "only its visualizer"), ("football", "gfootball")])
def test_a_game_that_kaggle_could_not_load_is_refused_by_name(name, reason):
    with pytest.raises(InputError, match=f"{name} can't be played here: .*{reason}"):
        choose_conditions(name)


def test_a_game_that_needs_a_missing_program_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"lux_ai_2021 can't be played here: .*Node\.js"):
        kaggle_game("lux_ai_2021", ()).variants()


def test_an_unknown_game_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'werewolf'"):
        load_game("werewolves")


@pytest.mark.parametrize("name", ["halite", "kore_fleets", "crawl", "hungry_geese", "word_association"])
def test_the_seed_decides_the_board_and_the_callers_luck_is_untouched(name):
    game = load_game(name)
    players = game.variants()["standard"].players
    game.start({}, 0, players)
    luck = random.getstate(), np.random.get_state()[1].tolist()
    first, again, other = (game.start({}, seed, players).state() for seed in (2**40, 2**40, 2**40 + 1))
    assert first == again != other and players > 1
    assert luck == (random.getstate(), np.random.get_state()[1].tolist())


@pytest.mark.parametrize("name", ["open_spiel_gin_rummy", "word_association", "word_art", "crawl", "kargo"])
def test_bots_are_not_shown_a_seed_that_would_give_secrets_away(name):
    game = load_game(name)
    episode = game.start({}, 987654321, game.seat_counts[0])
    assert "987654321" not in str([episode.configuration, episode.observation(0)])


def test_mab_equals_env_run_given_the_same_luck(monkeypatch):
    rules = kaggle_environments.envs.mab.mab
    game = load_game("mab")
    game.variants()
    monkeypatch.setattr(rules, "random", random.Random(1))
    episode = game.start({"episodeSteps": 30}, 0, 2)
    ours = [episode.state()]
    monkeypatch.setattr(rules, "random", random.Random(1))
    env = kaggle_environments.make("mab", {"episodeSteps": 30})
    rules.random.seed(2)
    for step in range(29):
        env.step([step, 3])
    rules.random.seed(2)
    for step in range(29):
        episode.step([step, 3], {})
        ours.append(episode.state())
    assert ours == env.steps and "thresholds" not in episode.observation(0)


def test_open_spiel_is_won_and_lost(arena):
    top_row, middle_row = arena.write(marks(0, 1, 2), "top.py"), arena.write(marks(3, 4, 5), "middle.py")
    assert [seat.score for seat in arena.play(top_row, middle_row, game=TIC_TAC_TOE).seats] == [1, -1]


@pytest.mark.parametrize("name", ["open_spiel_quoridor", "open_spiel_hanabi_arena"])  # one loads late, one hides state
def test_open_spiels_random_bot_plays_legal_moves(arena, name):
    result = arena.play(*["random"] * load_game(name).seat_counts[0], game=name, episodeSteps=5)
    assert result.steps == 4 and not any(seat.failure or seat.illegal for seat in result.seats)


@pytest.mark.parametrize(
    ("answer", "scores", "illegal"),
    [("{'submission': 0}", [1, -1], 1), ("{'submission': -2}", [0, None], 0), ("1 / 0", [0, None], 0)],
)
def test_in_open_spiel_a_bad_move_costs_only_its_own_bot(arena, answer, scores, illegal):
    bad = arena.write(f"def agent(obs):\n    return {answer} if obs.step else {{}}\n", "bad.py")
    result = arena.play(marks(0, 1, 2), bad, game=TIC_TAC_TOE)
    assert [seat.score for seat in result.seats] == scores
    assert [sum(seat.illegal.values()) for seat in result.seats] == [0, illegal]
    assert Replay(result.replay).verify() is None


def test_a_move_that_the_interpreter_itself_refuses_verifies(arena):
    result = arena.play("def agent(obs):\n    return 7 if obs.step == 2 else 0\n", "paper", game="rps")
    assert [seat.status for seat in result.seats] == ["INVALID", "DONE"]
    assert Replay(result.replay).verify() is None


def test_a_crash_is_undone_even_in_what_the_interpreter_keeps_to_itself(monkeypatch):
    game = load_game("rps")
    game.variants()

    def counting(state, env):
        env.calls = getattr(env, "calls", 0) + 1
        for agent in state:
            agent.reward = env.calls // (agent.action != 2)
        return state

    monkeypatch.setitem(kaggle_environments.environments["rps"], "interpreter", counting)
    episode = game.start({}, 0, 2)
    for actions in [0, 1], [1, 0], [0, 2]:
        episode.step(actions, {})
    assert episode.statuses == ["ACTIVE", "INVALID"] and "ZeroDivisionError" in episode.rejection(1)
    assert episode.state()[0]["reward"] == 4  # the reset, and three steps
