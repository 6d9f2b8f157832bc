import json
import random

import pytest

import croprl_league
from croprl_league.cli.accounts import command
from croprl_league.games import load_game
from croprl_league.league.results import statement
from croprl_league.replays.replay import Replay
from tests.commands import invoke

GAME = load_game("kaggriculture")
ITEMS = ["WHEAT", "FERTILIZER", "CARROT", "MELON", "GOOSE", "COW", "nonsense"]


def trader(luck):
    orders = [
        luck.choice([["HIRE"], ["BUY_LAND"], *[[kind, luck.choice(ITEMS), luck.randint(1, 40)]] * 9])
        for kind in luck.choices(["SELL", "SELL", "BUY_PRODUCT", "BUY_SEED", "BUY_ANIMAL"], k=luck.randint(0, 4))
    ]
    return {"market": orders}


def test_each_payment_goes_to_its_line():
    flat = {"WHEAT": {"base": 40, "below_target": 0, "above_target": 0}}
    episode = GAME.start(GAME.check_settings({"marketParams": flat}), 1, 2)
    orders = [["BUY_PRODUCT", "WHEAT", 5], ["SELL", "WHEAT", 9], ["BUY_SEED", "MELON", 2], ["BUY_ANIMAL", "COW", 1]]
    episode.step([{"market": [*orders, ["HIRE"], ["HIRE"], ["HIRE"], ["BUY_LAND"], ["BUY_LAND"]]}, {}], {})
    own, idle = episode.accounts(0), episode.accounts(1)
    assert {line: amount for line, amount in own["cash"].items() if amount} == {
        "starting_money": 3000,
        "sold_wheat": 5 * 40,  # it had only five
        "bought_wheat": -5 * 40,
        "melon_seeds": -2 * 80,
        "bought_cow": -400,
        "labour": -(1 + 1 + 2),
        "land": -1000,  # it can't afford the second
    }
    assert (own["units_sold"]["wheat"], own["against_base"]["wheat"]) == (5, 0)
    assert sum(idle["cash"].values()) == 3000


def test_the_price_got_is_set_against_the_base_price():
    episode = GAME.start({"startingMoney": 10**5}, 1, 2)
    episode.step([{"market": [["BUY_PRODUCT", "FERTILIZER", 100], ["SELL", "FERTILIZER", 100]]}, {}], {})
    # The price is 100, and 0.2 more for each unit that the market lacks: from 100 short down to 1.
    got = sum(round(100 + 0.2 * short) for short in range(1, 101))
    assert episode.accounts(0)["against_base"]["fertilizer"] == got - 100 * 100
    shown = statement.side_by_side(GAME.bookkeeping, [episode.accounts(0), episode.accounts(1)])
    assert shown["Price got, % of base"] == [("Fertilizer", [110, None], False)]


@pytest.mark.parametrize("seed", range(4))
def test_accounts_add_up_to_kaggles_final_money_even_after_a_crash(seed):
    luck, settings = random.Random(seed), {"episodeSteps": 40, "startingMoney": 20000, "marketClimate": "random"}
    env, episode = croprl_league.make(GAME.name, settings | {"seed": seed}), GAME.start(settings, seed, 2)
    for step in range(39):
        actions = [trader(luck), trader(luck) if step < 20 else None]
        env.step([actions[0], ValueError()] if step == 20 else actions)
        episode.step([actions[0], {"market": [["HIRE"], ["BUY_SEED", [], 1]]}] if step == 20 else actions, {})
    assert "crashed the game" in episode.rejection(1)
    assert [sum(episode.accounts(seat)["cash"].values()) for seat in range(2)] == [one.reward for one in env.state]


def test_the_accounts_of_kaggles_own_replay(tmp_path):
    env = croprl_league.make(GAME.name, {"episodeSteps": 100, "seed": 1})
    env.run(["starter", "pass"])
    Replay.from_json(env.toJSON()).save(path := tmp_path / "episode.json")
    books = json.loads(invoke(path, "--json", command=command).stdout)["accounts"]
    assert [sum(book["cash"].values()) for book in books] == [seat.reward for seat in env.state]
    total = next(line for line in invoke(path, command=command).stdout.splitlines() if "Final money" in line)
    assert total.split()[2:] == [f"{env.state[0].reward:,.0f}", "3,000"]


def test_a_diagnosis_counts_only_the_balance_of_a_trade():
    episode = GAME.start({}, 1, 2)
    episode.step([{}, {"market": [["BUY_PRODUCT", "WHEAT", 50], ["SELL", "WHEAT", 50], ["BUY_LAND"]]}], {})
    idle, busy = episode.accounts(0), episode.accounts(1)
    gaps = {"cash": {line: amount - idle["cash"][line] for line, amount in busy["cash"].items()}}
    assert {name: cost for name, cost in GAME.bookkeeping.costs(busy, gaps).items() if cost} == {
        "spending on land": 1000
    }
