"""Plays one seat's options out, each on the same futures."""

from croprl_league.rl.review.compiled.farmer import choose, choose_trade
from croprl_league.rl.review.compiled.forecasts import best_sale, longest_hold, usual_tons
from croprl_league.rl.review.compiled.planting import worth_from
from croprl_league.rl.review.compiled.records import CropTable
from croprl_league.sim import actions, flow, money, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import Array, Farm, Game

FARMERS_CHOICE = -99  # as a move: whatever the farmer would do
_NEIGHBOURS_CASH = 1e12


@kernel
def play_options(
    games: Array,
    seat: int,
    options: Array,
    sowings: Array,
    tables: Array,
    habits: Array,
    dice: Array,
    scratch: Array,
    farms: Array,
    scores: Array,
) -> None:
    """Fill `scores` (options, n). An option is the seat's moves in each of the coming slots, (options, slots).

    `sowings` (options,) is what the farmer then plants in the first month.
    `habits` is (n, players), and `dice` is (n, months to play, players, crops). `tables` and `scratch` are batches of
    one, and `farms` (options,) is scratch too.
    """
    for index in range(len(games)):
        first_month, slots = games[index].month, games[index].rules.action_slots - games[index].slot
        for option in range(len(options)):
            scratch[0] = games[index]
            habits[index, seat].sows = sowings[option]
            game, used, twin = scratch[0], 0, option
            while game.ending == names.RUNNING and game.farms[seat].standing == names.PLAYING:
                month = game.month - first_month
                if month == dice.shape[1]:
                    break
                _play_month(game, seat, month, options[option, used:], tables[0], habits[index], dice[index, month])
                if month == 0:
                    farms[option] = game.farms[seat]
                    twin = _first_twin(farms, options, option, slots)
                    if twin != option:
                        break
                used += game.rules.action_slots - game.slot
                flow.end_month(game, names.TERMINATED if game.month + 1 >= game.rules.max_months else names.RUNNING)
            if twin == option:
                scores[option, index] = _prospects(game, seat, tables[0], habits[index])
            else:
                scores[option, index] = scores[twin, index]


@kernel
def farmers_choice(games: Array, seat: int, tables: Array, habits: Array, dice: Array) -> int:
    return choose(games[0], seat, tables[0], habits[0], dice[0, 0, seat])


@rule
def _play_month(game: Game, seat: int, month: int, moves: Array, table: CropTable, habits: Array, dice: Array) -> None:
    """Farms take their whole month in turn, so that when a month ends never depends on the option.

    In the first month, neighbours with an empty field go first: they would plant before they saw what the seat did.
    """
    went = 1 << seat  # a bit for each farm
    for turn in range(2 * game.players):
        mover = (seat + month + turn) % game.players
        farm = game.farms[mover]
        if turn == (game.players if month == 0 else -month % game.players):
            _play_own(game, seat, month, moves, table, habits, dice[seat])
        elif not went >> mover & 1 and (month > 0 or turn > game.players or farm.crop == names.FALLOW):
            went |= 1 << mover
            _play_neighbour(game, mover, table, habits, dice[mover])


@rule
def _play_own(game: Game, seat: int, month: int, moves: Array, table: CropTable, habits: Array, dice: Array) -> None:
    farm = game.farms[seat]
    for slot in range(game.rules.action_slots - game.slot):
        action = moves[slot] if slot < len(moves) else FARMERS_CHOICE
        # In a later month, a move may be refused because this future has gone another way than the real game.
        if action == FARMERS_CHOICE or (month > 0 and actions.refusal(game, farm, action) != names.LEGAL):
            action = choose(game, seat, table, habits, dice)
            if action == names.WAIT:
                break
        actions.act(game, farm, action)


@rule
def _play_neighbour(game: Game, seat: int, table: CropTable, habits: Array, dice: Array) -> None:
    """Only its trade matters, so it tends nothing and never lacks cash, and its crops do as well as they used to."""
    farm = game.farms[seat]
    if farm.standing == names.PLAYING:
        crop, farm.cash, farm.nitrogen = game.crops[farm.crop], _NEIGHBOURS_CASH, 1.0
        share = habits[seat].yield_share * usual_tons(game, farm, table) / max(crop.base_yield_tons, 1e-9)
        farm.health = share * min(farm.age, crop.growth_months)
        for _ in range(game.rules.action_slots - game.slot):
            action = choose_trade(game, seat, table, habits, dice)
            if action == names.WAIT:
                break
            actions.act(game, farm, action)


@rule
def _first_twin(farms: Array, options: Array, option: int, slots: int) -> int:
    """Many options are the same moves in another order. Of those that end the month alike, only one is played on."""
    for other in range(option):
        open_ended = options[option, slots] == FARMERS_CHOICE and options[other, slots] == FARMERS_CHOICE
        if open_ended and _distance(farms[other], farms[option]) < 1e-6:
            return other
    return option


@rule
def _distance(one: Farm, other: Farm) -> float:
    total = abs(one.cash - other.cash) + abs(one.debt - other.debt) + abs(one.loan_rate - other.loan_rate)
    total += abs(one.water - other.water) + abs(one.nitrogen - other.nitrogen) + abs(one.penalties - other.penalties)
    total += abs(one.crop - other.crop) + abs(one.age - other.age) + abs(one.stored_tons - other.stored_tons)
    for crop in range(1, names.CROP_ROWS):
        total += abs(one.queued[crop] - other.queued[crop])
    return total


@rule
def _prospects(game: Game, seat: int, table: CropTable, habits: Array) -> float:
    """The score, and if the game goes on, what the store and the field will add to it by the end of the plan."""
    farm, rules = game.farms[seat], game.rules
    if farm.standing == names.PLAYING:
        money.revalue(game, farm)
    if game.ending != names.RUNNING or farm.standing != names.PLAYING:
        return money.score(game, farm)
    land, stores = rules.base_land_price * game.inflation, habits[seat].stores
    refill = min(land, rules.cost_fertilize * game.inflation / max(rules.fertilize_nitrogen_boost, 1e-9))
    bills = rules.monthly_fixed_cost * game.inflation * (table.end - game.month)
    worth, free = farm.cash - farm.debt + land - refill * (1.0 - farm.nitrogen) - bills, game.month
    if farm.stored_tons > 0:
        hold = longest_hold(game, stores, farm.stored_age)
        worth += best_sale(game, seat, farm.stored_crop, farm.stored_tons, 0, hold, table, habits)[0]
    if farm.crop != names.FALLOW:
        crop = game.crops[farm.crop]
        left = max(0, crop.growth_months - farm.age)
        tons = (farm.health * crop.base_yield_tons + left * usual_tons(game, farm, table)) / crop.growth_months
        upkeep = (table.costs[farm.crop, (game.month - farm.age) % 12] - crop.seed_cost) * game.inflation
        worth += best_sale(game, seat, farm.crop, tons, left, longest_hold(game, stores, 0), table, habits)[0]
        worth, free = worth - upkeep * left / crop.growth_months, free + left
    return money.score(game, farm) - farm.net_worth + worth + worth_from(table, free)
