"""The flow of a game: its opening, a step, and the month end."""

from croprl_league.sim import actions, events, field, luck, market, money, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.events import Journal
from croprl_league.sim.state import Array, Game


@rule
def open_game(game: Game, seed: int) -> None:
    """Open a game whose rules, tables and `players` are set, and whose other fields are all zero."""
    game.inflation = 1.0
    luck.seed_luck(game, seed)
    luck.draw_month(game, 0)
    for crop in range(1, names.CROP_ROWS):
        market.set_spot(game, crop, market.target_price(game, crop) * (1.0 + market.price_noise(game, crop)))
    forecast_rain(game)
    for seat in range(game.players):
        farm = game.farms[seat]
        farm.cash, farm.nitrogen, farm.water = game.rules.initial_cash, game.rules.initial_soil_nitrogen, 0.2
        money.revalue(game, farm)
        farm.reward = 0.0


@rule
def step(game: Game, chosen: Array, journal: Journal = None) -> None:
    """Take one action id from each seat, `chosen` (players,). Seats that are out are ignored."""
    everyone_waited = True
    for seat in range(game.players):
        farm = game.farms[seat]
        farm.reward, farm.refusal = 0.0, names.LEGAL
        if game.ending == names.RUNNING and farm.standing == names.PLAYING:
            events.turn_to(journal, seat)
            actions.act(game, farm, chosen[seat], journal)
            everyone_waited &= chosen[seat] == names.WAIT
    if game.ending != names.RUNNING:
        return
    game.step += 1
    game.slot += 1
    out_of_steps = game.step >= game.rules.episode_steps - 1
    month_is_over = everyone_waited or game.slot >= game.rules.action_slots
    if not anyone_playing(game):
        game.ending = names.TERMINATED
    elif month_is_over and game.month + 1 >= game.rules.max_months:
        end_month(game, names.TERMINATED, journal)
    elif month_is_over or out_of_steps:
        end_month(game, names.TRUNCATED if out_of_steps else names.RUNNING, journal)
    for seat in range(game.players):
        if game.farms[seat].standing == names.PLAYING:
            money.revalue(game, game.farms[seat])


@rule
def forfeit(game: Game, seat: int) -> None:
    game.farms[seat].standing = names.FORFEITED
    game.farms[seat].queued[:] = 0.0


@rule
def anyone_playing(game: Game) -> bool:
    playing = False
    for seat in range(game.players):
        playing |= game.farms[seat].standing == names.PLAYING
    return playing


@rule
def end_month(game: Game, ending: int, journal: Journal = None) -> None:
    luck.draw_month(game, game.month + 1)
    tend_farms(game, journal)
    if ending != names.RUNNING:
        sell_everything(game, journal)
    for crop in range(1, names.CROP_ROWS):
        market.clear_market(game, crop, journal)
    for seat in range(game.players):
        if game.farms[seat].standing == names.PLAYING:
            events.turn_to(journal, seat)
            money.pay_bills(game, game.farms[seat], journal)
    game.ending = ending if anyone_playing(game) else names.TERMINATED
    if game.ending == names.RUNNING:
        begin_month(game, journal)


@rule
def tend_farms(game: Game, journal: Journal = None) -> None:
    rain = luck.clip(game.forecast + luck.noise(game, luck.RAIN_NOISE, game.rules.weather_sigma_realisation), 0.0, 1.0)
    events.note(journal, events.MONTH_ENDED, names.FALLOW, rain)
    for seat in range(game.players):
        farm = game.farms[seat]
        if farm.standing == names.PLAYING:
            events.turn_to(journal, seat)
            field.water_field(game, farm, rain)
            field.grow_crop(game, farm, journal)
            field.age_store(game, farm, journal)


@rule
def sell_everything(game: Game, journal: Journal = None) -> None:
    for seat in range(game.players):
        farm = game.farms[seat]
        if farm.standing == names.PLAYING:
            events.turn_to(journal, seat)
            field.sell_store(farm, journal)
            if farm.crop != names.FALLOW:
                field.harvest_to_market(game, farm, journal)


@rule
def begin_month(game: Game, journal: Journal = None) -> None:
    game.month += 1
    game.slot = 0
    if game.month % 12 == 0:
        game.inflation *= 1.0 + game.rules.inflation_rate
    for seat in range(game.players):
        game.farms[seat].posts = 0
    for crop in range(names.FIRST_HYPE_CROP, names.CROP_ROWS):
        market.move_hype(game, crop, journal)
    for crop in range(1, names.CROP_ROWS):
        market.move_spot(game, crop, journal)
    forecast_rain(game)


@rule
def forecast_rain(game: Game) -> None:
    baseline = game.rules.weather_seasonal_baselines[field.season(game)]
    game.forecast = luck.clip(baseline + luck.noise(game, luck.FORECAST_NOISE, game.rules.weather_sigma), 0.0, 1.0)
