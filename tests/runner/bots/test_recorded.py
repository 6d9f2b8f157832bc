"""REPLAY@seat=1."""

import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.replays.replay import Replay
from croprl_league.runner.bots.bot import load_bot

GAME = load_game("croprl")
CHATTY = "def agent(obs):\n    return 11 if 11 in obs.legal_actions else 5 if obs.months_elapsed % 2 else 0\n"
IDLE = "def agent(obs):\n    return 0\n"
LATE = "def agent(obs):\n    return 5 if obs.slots_left == 3 else 0\n"
GAMES = [
    ("croprl", ["champion", "cartel", "random"], {"maxMonths": 14}),
    ("croprl", [LATE, CHATTY], {"actionSlots": 4}),
    ("croprl", ["starter", "def agent(obs):\n    return 'nonsense' * (1 // (obs.step < 4))\n"], {}),
    ("kaggriculture", ["starter", "random"], {"episodeSteps": 30}),
    ("connectx", ["random", "random"], {}),
    ("open_spiel_tic_tac_toe", ["random", "random"], {}),
]


def play(arena, *bots, **options):
    paths = [arena.write(bot, f"bot{index}.py") if "\n" in bot else bot for index, bot in enumerate(bots)]
    return Replay(arena.play(*paths, **options).replay)


def saved(arena, replay):
    replay.save(path := arena.folder / "game.json.gz")
    return path


def moves(replay, seat):
    return [replay.action(step, seat) for step in range(len(replay))]


def work_by_month(replay, seat):
    return [(replay.observation(step, seat).months_elapsed, one) for step, one in enumerate(moves(replay, seat)) if one]


@pytest.mark.parametrize(("game", "bots", "settings"), GAMES)
def test_on_its_own_seed_it_repeats_the_game(arena, game, bots, settings):
    first = play(arena, *bots, game=game, **settings)
    path = saved(arena, first)
    again = play(arena, *(f"{path}@seat={seat}" for seat in range(len(bots))), game=game, **settings)
    assert (again.scores, again.statuses) == (first.scores, first.statuses)
    assert [moves(again, seat) for seat in range(len(bots))] == [moves(first, seat) for seat in range(len(bots))]


@pytest.mark.parametrize(("bot", "before", "after"), [("baseline", IDLE, CHATTY), (LATE, CHATTY, IDLE)])
def test_in_another_game_of_croprl_it_follows_the_months(arena, bot, before, after):
    settings = {"maxMonths": 12, "actionSlots": 4}
    first = play(arena, bot, before, **settings)
    again = play(arena, f"{saved(arena, first)}@seat=0", after, seed=2, **settings)
    assert len(again) != len(first)
    assert work_by_month(again, 0) == work_by_month(first, 0) != []


def test_a_move_that_the_month_end_cut_off_is_played_in_the_next(arena):
    first = play(arena, LATE, CHATTY, actionSlots=4)
    again = play(arena, f"{saved(arena, first)}@seat=0", IDLE, actionSlots=4)
    assert work_by_month(again, 0) == [(1, 5), (1, 5), (2, 5)]


def test_another_bot_takes_over_and_has_seen_the_steps_before(arena):
    first = play(arena, CHATTY, "starter")
    source = "A, B, seen = 0, 0, []\ndef agent(obs):\n    seen.append(obs.step)\n    return f'{len(seen)} {A + B}'\n"
    again = play(arena, f"{saved(arena, first)}@seat=0,step=3,bot={arena.write(source)}@A=1,B=2", "starter")
    assert moves(again, 0)[:5] == [*moves(first, 0)[:3], "4 3", "5 3"]


def test_its_name_and_its_note(arena):
    bot = load_bot(f"{saved(arena, play(arena, 'starter', seed=7))}@seat=0", GAME)
    assert bot.name == "game@seat=0"
    assert bot.notes == (
        "It plays the recorded moves of starter, and does not react to the game. Its own game had --seed 7.",
    )


@pytest.mark.parametrize(
    ("values", "game", "message"),
    [
        ("", "croprl", "is a replay. To play one of its seats, add @seat=0"),
        ("@seat=one", "croprl", "is a replay"),
        ("@seat=0,step=2", "croprl", "To have a bot take over"),
        ("@sear=0", "croprl", "Did you mean 'seat'"),
        ("@seat=4", "croprl", "has no seat 4. Its seats are 0 to 0"),
        ("@seat=0,step=999,bot=starter", "croprl", "has no step 999"),
        ("@seat=0", "connectx", "Add --game croprl"),
    ],
)
def test_refusals(arena, values, game, message):
    with pytest.raises(InputError, match=message):
        load_bot(f"{saved(arena, play(arena, 'starter'))}{values}", load_game(game))
