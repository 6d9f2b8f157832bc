"""When each action is legal, and what it does."""

from croprl_league.sim import events, field, ledger, money, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.events import Journal
from croprl_league.sim.state import Farm, Game

# Sets of actions are bits, by id. Farms differ at random, so arithmetic on these costs less than branches would.
ANY = (1 << names.ACTION_COUNT) - 1
PLANTING = sum(1 << action for action in names.PLANT_ACTIONS[1:])
HARVESTING = 1 << names.HARVEST_STORE | 1 << names.HARVEST_SELL
PAID = PLANTING | 1 << names.IRRIGATE | 1 << names.FERTILIZE | 1 << names.REPAY_LOAN


@rule
def crop_planted_by(action: int) -> int:
    """The crop id for a planting action, and FALLOW (0) for any other. Ids 1 to 3 and 12 to 14 plant crops 1 to 6."""
    return (action & 7) * (PLANTING >> action & 1)


@rule
def cost(game: Game, farm: Farm, action: int) -> float:
    # All are read first, so that the compiler may choose among them without branching.
    price, debt = game.crops[crop_planted_by(action)].seed_cost, farm.debt
    irrigating, fertilizing = game.rules.cost_irrigate, game.rules.cost_fertilize
    price = irrigating if action == names.IRRIGATE else fertilizing if action == names.FERTILIZE else price
    return debt if action == names.REPAY_LOAN else price * game.inflation


@rule
def obstacles(farm: Farm) -> tuple[tuple[int, int], ...]:
    """Each refusal but for cash, and the actions that it bars now. Of two that bar one action, the first is given."""
    return (
        (names.FIELD_IN_USE, PLANTING * int(farm.crop != names.FALLOW)),
        (names.NO_CROP, (HARVESTING | 1 << names.IRRIGATE) * int(farm.crop == names.FALLOW)),
        (names.CROP_TOO_YOUNG, HARVESTING * int(farm.age < 1)),
        (names.EMPTY_STORE, int(farm.stored_crop == names.FALLOW) << names.SELL_INVENTORY),
        (names.IN_DEBT, int(farm.debt != 0) << names.TAKE_LOAN),
        (names.NO_DEBT, int(farm.debt == 0) << names.REPAY_LOAN),
        (names.POST_LIMIT, int(farm.posts >= names.POSTS_PER_MONTH) << names.POST_MESSAGE),
    )


@rule
def barred(farm: Farm) -> int:
    bits = 0
    for _, actions in obstacles(farm):
        bits |= actions
    return bits


@rule
def too_dear(game: Game, farm: Farm, action: int) -> int:
    """The action's bit, if it has a price that the farm's cash doesn't cover."""
    return int(farm.cash < cost(game, farm, action)) << action & PAID


@rule
def refusal(game: Game, farm: Farm, action: int) -> int:
    """Why the action can't be taken, or LEGAL."""
    if not 0 <= action < names.ACTION_COUNT:
        return names.UNREADABLE
    if barred(farm) >> action & 1:
        for reason, actions in obstacles(farm):
            if actions >> action & 1:
                return reason
    return names.NO_CASH if too_dear(game, farm, action) else names.LEGAL


@rule
def legal_actions(game: Game, farm: Farm) -> int:
    """A bit for each legal action id. None is legal once the farm or the game has stopped."""
    bits = barred(farm)
    for action in range(names.ACTION_COUNT):
        bits |= too_dear(game, farm, action)
    return (ANY ^ bits) * int((farm.standing == names.PLAYING) & (game.ending == names.RUNNING))


@rule
def act(game: Game, farm: Farm, action: int, journal: Journal = None) -> None:
    farm.refusal = refusal(game, farm, action)
    if farm.refusal != names.LEGAL:
        money.penalise(farm, game.rules.invalid_action_penalty)
        ledger.add(journal, ledger.REFUSED + farm.refusal, 1)
        events.note(journal, events.REFUSED, farm.refusal)
        return
    price = cost(game, farm, action)
    farm.cash -= price
    if action == names.IRRIGATE:
        field.irrigate(game, farm)
        ledger.add(journal, ledger.IRRIGATION, price)
    elif action == names.FERTILIZE:
        farm.nitrogen = min(1.0, farm.nitrogen + game.rules.fertilize_nitrogen_boost)
        ledger.add(journal, ledger.FERTILIZER, price)
    elif action == names.HARVEST_STORE:
        field.harvest_to_store(game, farm, journal)
    elif action == names.HARVEST_SELL:
        field.harvest_to_market(game, farm, journal)
    elif action == names.SELL_INVENTORY:
        field.sell_store(farm, journal)
    elif action == names.TAKE_LOAN:
        money.take_loan(game, farm, journal)
    elif action == names.REPAY_LOAN:
        farm.debt = farm.loan_rate = 0.0
        ledger.add(journal, ledger.REPAID, price)
    elif action == names.POST_MESSAGE:
        farm.posts += 1
    elif action != names.WAIT:
        field.plant(game, farm, crop_planted_by(action))
        ledger.add(journal, ledger.SEEDS, price)
        events.note(journal, events.PLANTED, farm.crop)
