"""When each action is legal, and what it does."""

from croprl_league.sim import events, field, money, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.events import Journal
from croprl_league.sim.state import Farm, Game


@rule
def crop_planted_by(action: int) -> int:
    """The crop id for a planting action, and FALLOW for any other."""
    if 1 <= action <= 3:
        return action
    return action - 8 if 12 <= action <= 14 else names.FALLOW


@rule
def cost(game: Game, farm: Farm, action: int) -> float:
    if action == names.IRRIGATE:
        return game.rules.cost_irrigate * game.inflation
    if action == names.FERTILIZE:
        return game.rules.cost_fertilize * game.inflation
    if action == names.REPAY_LOAN:
        return farm.debt
    return game.crops[crop_planted_by(action)].seed_cost * game.inflation


@rule
def refusal(game: Game, farm: Farm, action: int) -> int:
    """Why the action can't be taken, or LEGAL."""
    if not 0 <= action < names.ACTION_COUNT:
        return names.UNREADABLE
    # Read first, so that the compiler may choose among the answers without branching.
    fallow, grown, storing = farm.crop == names.FALLOW, farm.age >= 1, farm.stored_crop != names.FALLOW
    debt_free, may_post = farm.debt == 0, farm.posts < names.POSTS_PER_MONTH
    if_affordable = names.LEGAL if farm.cash >= cost(game, farm, action) else names.NO_CASH
    if action == names.WAIT:
        return names.LEGAL
    if names.HARVEST_STORE <= action <= names.HARVEST_SELL:
        return names.NO_CROP if fallow else names.LEGAL if grown else names.CROP_TOO_YOUNG
    if action == names.SELL_INVENTORY:
        return names.LEGAL if storing else names.EMPTY_STORE
    if action == names.TAKE_LOAN:
        return names.LEGAL if debt_free else names.IN_DEBT
    if action == names.POST_MESSAGE:
        return names.LEGAL if may_post else names.POST_LIMIT
    if action == names.IRRIGATE:
        return names.NO_CROP if fallow else if_affordable
    if action == names.REPAY_LOAN:
        return names.NO_DEBT if debt_free else if_affordable
    if action == names.FERTILIZE:
        return if_affordable
    return if_affordable if fallow else names.FIELD_IN_USE


@rule
def legal_actions(game: Game, farm: Farm) -> int:
    """A bit for each legal action id. None is legal once the farm or the game has stopped."""
    bits = 0
    if farm.standing == names.PLAYING and game.ending == names.RUNNING:
        for action in range(names.ACTION_COUNT):
            bits |= int(refusal(game, farm, action) == names.LEGAL) << action
    return bits


@rule
def act(game: Game, farm: Farm, action: int, journal: Journal = None) -> None:
    farm.refusal = refusal(game, farm, action)
    if farm.refusal != names.LEGAL:
        money.penalise(farm, game.rules.invalid_action_penalty)
        farm.ledger.refusals[farm.refusal] += 1
        events.note(journal, events.REFUSED, farm.refusal)
        return
    price = cost(game, farm, action)
    farm.cash -= price
    if action == names.IRRIGATE:
        field.irrigate(game, farm)
        farm.ledger.irrigation += price
    elif action == names.FERTILIZE:
        farm.nitrogen = min(1.0, farm.nitrogen + game.rules.fertilize_nitrogen_boost)
        farm.ledger.fertilizer += price
    elif action == names.HARVEST_STORE:
        field.harvest_to_store(game, farm, journal)
    elif action == names.HARVEST_SELL:
        field.harvest_to_market(game, farm, journal)
    elif action == names.SELL_INVENTORY:
        field.sell_store(farm, journal)
    elif action == names.TAKE_LOAN:
        money.take_loan(game, farm)
    elif action == names.REPAY_LOAN:
        farm.debt = farm.loan_rate = 0.0
        farm.ledger.repaid += price
    elif action == names.POST_MESSAGE:
        farm.posts += 1
    elif action != names.WAIT:
        field.plant(game, farm, crop_planted_by(action))
        farm.ledger.seeds += price
        events.note(journal, events.PLANTED, farm.crop)
