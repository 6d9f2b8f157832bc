"""Bots are sent each tile only as it changes, and must not be able to tell."""

import json

from croprl_league.replays.replay import Replay

SOWER = """
    import json
    def agent(obs):
        print(json.dumps(obs))
        tiles = [tile for farm in obs.farms for row in farm.tiles for tile in row if isinstance(tile, dict)]
        assert len(set(map(id, tiles))) == len(tiles)
        if obs.step >= %d:
            for tile in tiles:
                tile["kind"] = "SCRIBBLED"
        farmer = [["PLANT", "WHEAT"], ["WATER"], ["NORTH" if obs.hour < 12 else "WEST"]][obs.step %% 3]
        return {"farmer": farmer, "market": [["BUY_SEED", "WHEAT", 1]]}
    """


def test_equal_tiles_are_apart_and_a_bots_changes_do_not_last(arena):
    bots = [arena.write(SOWER % 99, "tidy.py"), arena.write(SOWER % 5, "scribbler.py")]
    result = arena.play(*bots, game="kaggriculture", episodeSteps=12, turnsPerDay=5, boardSize=6, weedSpawnChance=0.3)
    replay = Replay(result.replay)
    for index, seat in enumerate(result.seats):
        seen = [json.loads(line) for line in seat.log.splitlines() if line.startswith("{")]
        assert seen == [replay.observation(step, index) for step in range(11)]
    assert str(seen[-1]).count("WEED") > 2 and "PLANT" in str(seen[-1])
