"""In each installed game, a recorded seat repeats its game, and an unchanged bot gives its recorded answers."""

import pytest

from croprl_league.games import load_game
from croprl_league.games.kaggle.library import installed_games
from croprl_league.replays.replay import Replay
from croprl_league.runner.bots.bot import load_bot
from croprl_league.runner.bots.recorded import recorded_bot
from croprl_league.runner.trials.debugger import in_debugger
from croprl_league.runner.trials.history import feed
from tests.skips import does_not_apply

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # from the games' own code
STEPS = {"pyxis": 3, "lux_ai_s3": 3, "open_spiel_repeated_poker": 4, "lux_ai_s2": 6, "werewolf": 40}


@pytest.mark.parametrize("name", sorted({"croprl", *installed_games()}))
def test_a_game_can_be_learnt_from(arena, name):
    game = load_game(name)
    bundled = game.bundled_bots()
    if not bundled:
        does_not_apply("It has no bot to record.")
    bot = load_bot(min(bundled, key=lambda one: (one in game.unrepeatable_bots, one != "random")), game)
    seats, options = range(game.variants()["standard"].players), {"game": name, "episodeSteps": STEPS.get(name, 8)}
    first = Replay(arena.play(*[bot for _ in seats], **options).replay)
    seat = max(seat for seat in seats for step in range(len(first)) if first.was_asked(step, seat))

    if bot.repeatable and name != "pyxis":  # whose bot, run in this process, would read the live engine
        with in_debugger(bot, None, first, seat, stop=-1) as answer:
            assert feed(first, seat, None, answer).first_difference is None
    if not game.why_unrepeatable:
        again = Replay(arena.play(*[recorded_bot(first, seat) for seat in seats], **options).replay)
        assert (len(again), again.scores, again.statuses) == (len(first), first.scores, first.statuses)
        assert all(again.action(step, seat) == first.action(step, seat) for step in range(len(first)))
