"""Champion: forecast every crop's price and everyone's sales, then plan the year that leaves it furthest ahead.

It sees neighbours' harvests coming in their fields, and works out from `last_clearing` who sold, what each has earned
and what each one's bookings are worth. Prices follow from `market.params`, the seasons and hype. On that forecast it
plans a rotation, and holds each harvest while waiting is worth more than selling.

Only the order of the scores counts, so a sale is worth what it earns plus what it costs the rivals who matter. Whoever
gets ahead by pushing in becomes that rival, and is no longer listened to. Among equals it takes turns, in an order of
seats that changes every month, but it does not wait for a neighbour who lets its turn go by.

Months are counted as in `months_elapsed`. A list over months starts with the current one.
"""

import itertools
import math
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

WAIT, IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY, TAKE_LOAN, REPAY_LOAN, POST = 0, *range(4, 12)
PLANT = {"CORN": 1, "WHEAT": 2, "CHICKPEA": 3, "MATCHA": 12, "QUINOA": 13, "TURMERIC": 14}
NAMES = ["", *PLANT]  # by crop id
SEASONS = ["WINTER"] + ["SPRING"] * 2 + ["SUMMER"] * 2 + ["MONSOON"] * 4 + ["WINTER"] * 3
SHAPES: dict[str, Callable[[float], float]] = {
    "linear": abs,
    "sq": lambda x: x * x,
    "sqrt": math.sqrt,
    "log": math.log1p,
}
BOOKING = re.compile("SELL (" + "|".join(PLANT) + r") [0-9]{1,7}(?:\.[0-9]+)? MONTH ([0-9]+)")

PLAN_MONTHS = 15
LONGEST_HOLD = 6
OPTION = 0.75  # how much of a month's price noise is gained by being free to wait
HOLD_COST = 0.012  # a month, for tying up the only store while others may get in first
CROWDING = (0.01, 0.11)  # the share of a later planting's takings lost to each of up to three rivals: drawn each game
ECHO = 0.8  # the share of a neighbour's plantings in earlier years that it expects again
SPITE = 1.0  # the most that a rupee lost by its rivals is worth to it
GOODWILL = 2.5  # how far it holds that back among equals, where a feud only helps the bystanders
CLOSE = 0.5  # the lead, in best harvests, that makes a rival e times the threat
FEUD = 0.6  # the spite above which it ignores a rival's bookings, as giving way would be a gift
LASTING_HARM = 0.3  # the share of a backlog's harm that rivals can't dodge by waiting
LOYALTY = 0.08  # the gain that it passes up to keep a booking, while a neighbour has booked the same crop
FIRMNESS = 0.8  # how far it ignores a neighbour who would push into a month that it has booked
WHIM = 0.02  # how far its valuations stray, so that it can't be predicted exactly, even by a copy
LEARNING = 0.7  # how far one surprise moves the log odds of a neighbour's selling
FULL_BAG = (0.88, 0.96)  # the share of a bag of fertilizer that the soil must have room for: drawn each month

# What each sign adds to the log odds that a neighbour sells a lot this month, before we have seen them play.
SIGNS = {
    "just ripe": 0.1,
    "in store": 0.0,
    "store needed": 0.7,
    "silent": -0.6,
    "booked later": -2.5,
    "booked": 2.0,
    "still booked": 3.5,  # after the month's first step, when its prices are known
    "outranked": 0.0,
    "price": 0.35,  # for each 10% by which it beats the price two months on
}


class Lot(NamedTuple):
    """One harvest, in the field or in store."""

    seat: int
    crop: str
    tons: float
    ripe: int


class Booking(NamedTuple):
    month: int
    late: bool  # made in that month itself


class Planting(NamedTuple):
    lot: Lot
    rest: float  # the profit of the rotation that it begins, apart from the sale of this lot


def stopping_worth(takings: float, waiting: float, spread: float) -> float:
    """E[max(takings + Gaussian noise, waiting)]."""
    lead = (takings - waiting) / spread
    return waiting + spread * (lead * (0.5 + 0.5 * math.erf(lead * 0.70711)) + 0.39894 * math.exp(-lead * lead / 2))


def best_stop(takings: list[float], spread: float, first_is_known: bool) -> tuple[float, int]:
    """The worth of being free to sell in any one of these months, and the index of the likeliest."""
    worth = takings[-1]
    for index in reversed(range(len(takings) - 1)):
        if index == 0 and first_is_known:
            return (takings[0], 0) if takings[0] >= worth else (worth, takings.index(max(takings[1:]), 1))
        worth = stopping_worth(takings[index], worth, spread)
    return worth, takings.index(max(takings))


class Almanac:
    """What follows from the rules and this month's observation: harvests, costs and prices."""

    def __init__(self, obs: Any, config: Any) -> None:
        self.config, self.crops = config, config.cropParams
        self.hold = min(config.maxStorageAge, LONGEST_HOLD)
        self.factors = {name: self.clearing_factor(obs.market.params[name]) for name in PLANT}
        self.bases = {name: obs.market.params[name].base for name in PLANT}
        self.best_harvest = max(self.bases[name] * self.crops[name].baseYieldTons for name in PLANT) + 1e-9
        self.usual_seed = sorted(crop.seedCost for crop in self.crops.values())[3]
        self.usual: dict[tuple[str, int, int], tuple[float, float]] = {}
        self.turn_page(obs)

    def turn_page(self, obs: Any) -> None:
        self.obs, self.now, self.left = obs, obs.months_elapsed, self.config.maxMonths - obs.months_elapsed
        self.forecasts: dict[str, tuple[list[float], list[float]]] = {}

    def clearing_factor(self, curve: Any) -> Callable[[float], float]:
        """From supply to the clearing price as a share of spot."""
        below, above, floor = SHAPES[curve.below_func], SHAPES[curve.above_func], self.config.clearingFloor
        rise, fall, balance = curve.below_target / below(curve["T"]), curve.above_target / above(curve["T"]), curve.I0

        def factor(supply: float) -> float:
            if supply < balance:
                return 1 + rise * below(balance - supply)
            share = 1 - fall * above(supply - balance)
            return share if share > floor else floor

        return factor

    def forecast(self, name: str, months: int) -> tuple[list[float], list[float]]:
        """The spot price for at least this many months, and by how many tenths each month beats that two on."""
        if name in self.forecasts and len(self.forecasts[name][1]) >= months:
            return self.forecasts[name]
        obs, config, hype = self.obs, self.config, self.obs.market.hype.get(name)
        levels = []
        if hype and hype.phase == "BUILDING":
            levels = [hype.level + step / 8 for step in range(1, round(8 * (1 - hype.level)) + 1)] + [1.0]
        if hype and hype.phase != "DORMANT":
            top = hype.level if hype.phase == "COLLAPSING" else 1.3  # a peak may well last another month
            levels += [max(0, top - step / 4) for step in range(1, 5)]
        price, base = getattr(obs, f"market_price_crop_{NAMES.index(name)}"), self.bases[name] * obs.inflation_factor
        spot, premium, seasonal = [price], self.crops[name].hypePremium - 1, config.marketSeasonalMultipliers
        for month, level in zip(range(self.now + 1, self.now + months + 2), levels + [0] * (months + 1), strict=False):
            if month % 12 == 0:
                base *= 1 + config.inflationRate
            price *= 1 + config.priceReversionSpeed * (
                1 - price / (base * seasonal[month % 12] * (1 + level * premium))
            )
            if not 0.5 * base <= price <= 2.5 * base:
                price = min(2.5 * base, max(0.5 * base, price))
            spot.append(price)
        appeal = [10 * (now - later) / now for now, later in zip(spot, spot[2:], strict=False)]
        factor, backlog, tons = self.factors[name], obs.market.backlog[name], self.crops[name].baseYieldTons
        appeal[0] += 10 * (factor(backlog + tons) - factor(backlog * config.supplyCarryOver**2 + tons))
        self.forecasts[name] = spot, appeal
        return spot, appeal

    def tend(
        self, name: str, months: range, water: float, price: float, rain: float | None = None, most: int = 2
    ) -> tuple[float, float]:
        """The tons added in these months, and the cost of watering when it pays. The first has its own `rain`."""
        crop, config, fee = self.crops[name], self.config, self.obs.cost_irrigate
        optimum, tons, cost = crop.optimalWaterLevel, 0.0, 0.0
        for month in months:
            season = SEASONS[month % 12]
            drying = crop.waterUtilised - (config.weatherSeasonalBaselines[season] if rain is None else rain)
            full = crop.baseYieldTons / crop.growthMonths
            full *= 1 if season in crop.optimalSeasons else config.offSeasonMultiplier
            options = []
            for times in range(most + 1):
                left = min(optimum, max(0, water - drying))
                grown = full * max(0.1, math.sqrt(left / optimum))
                options.append((grown * price - times * fee, grown, times * fee, left))
                if left == optimum or water >= optimum:
                    break
                water = min(optimum, water + crop.irrigateAmount)
            _, grown, paid, water = max(options)
            tons, cost, most, rain = tons + grown, cost + paid, 2, None
        return tons, cost

    def harvest(self, name: str, planted: int) -> tuple[float, float]:
        """The tons from rich soil in usual weather, and the cost of their seed and water."""
        crop, obs = self.crops[name], self.obs
        months = min(crop.growthMonths, self.config.maxMonths - planted)
        key = name, planted % 12, months
        if key not in self.usual:
            water = min(crop.optimalWaterLevel, self.config.weatherSeasonalBaselines[SEASONS[(planted - 1) % 12]])
            ripeness = months / crop.growthMonths
            price = self.bases[name] * obs.inflation_factor * ripeness
            tons, cost = self.tend(name, range(planted, planted + months), water, price)
            self.usual[key] = tons * ripeness, crop.seedCost + cost / obs.inflation_factor
        tons, cost = self.usual[key]
        return tons, cost * obs.inflation_factor

    def nitrogen_worth(self, nitrogen: float) -> float:
        """Of a unit, on soil this rich: what it adds to the land's value, and roughly to 18 months of harvests."""
        harvests = self.best_harvest / 6 * min(18, max(0, self.left - 2))
        return (self.config.baseLandPrice + 2.2 * max(0, 1 - nitrogen) * harvests) * self.obs.inflation_factor

    def nitrogen_price(self, nitrogen: float) -> float:
        """It is never worth more than it costs to buy."""
        bought = self.obs.cost_fertilize / max(self.config.fertilizeNitrogenBoost, 1e-9)
        return min(bought, self.nitrogen_worth(nitrogen))

    def fertility(self, name: str, nitrogen: float) -> float:
        least = self.crops[name].minimumNitrogen
        if nitrogen < least:
            return 0.3 * max(0, nitrogen) / least
        return 1 - 0.7 * (max(0, 1 - nitrogen) / max(1e-9, 1 - least)) ** 2


class Neighbours:
    """What the other farms grow, hold, say and have earned, and how each one decides to sell."""

    def __init__(self, obs: Any, almanac: Almanac) -> None:
        self.almanac, self.obs, self.first_month = almanac, obs, obs.months_elapsed
        seats = range(len(obs.farms))
        self.rivals = [seat for seat in seats if seat != obs.player and obs.farms[seat].active]
        self.stored: list[Lot] = []
        self.growing: dict[int, Lot] = {}  # by seat
        self.sown: dict[tuple[int, str], dict[int, float]] = defaultdict(dict)  # seat, crop -> month planted -> tons
        self.cleared = dict.fromkeys(seats, obs.months_elapsed)  # seat -> its latest harvest's month
        self.routine = dict.fromkeys(seats, 0.4)  # how often each has lately planted just as it did a year before
        self.prompt = dict.fromkeys(seats, 1.0)  # how often each has lately planted at once, when its turn let it
        self.delays: dict[int, str] = {}  # seat -> why its field is still empty this month
        self.earned = dict.fromkeys(seats, 0.0)  # ours too
        self.spite: dict[int, float] = {}  # seat -> what a rupee that it loses is worth to us
        self.habits = {seat: dict(SIGNS) for seat in seats}
        self.bookings: dict[str, dict[int, Booking]] = defaultdict(dict)  # by crop and seat
        self.claims: dict[tuple[int, str], set[str]] = defaultdict(set)  # all that have stood in this month
        self.weigh_rivals()

    def turn(self, seat: int, month: int) -> int:
        """Who gives way to whom in this month: the lower number goes first."""
        return (seat + month) % len(self.obs.farms)

    def empty_before(self, seat: int) -> list[int]:
        """In order, the farms with an empty field whose turn comes before this seat's."""
        order = sorted([*self.rivals, self.obs.player], key=lambda other: self.turn(other, self.obs.months_elapsed))
        return [other for other in order[: order.index(seat)] if not self.obs.farms[other].active_crop_type]

    def watch(self, obs: Any, own_sales: dict[str, float]) -> set[str]:
        """Learn from the step that led to `obs`. Returns the crops of which there is news."""
        if obs.step > self.obs.step:
            self.read_turns(obs)
        news = self.read_fields(obs) | self.read_forum(obs)
        month_ended = obs.months_elapsed > self.obs.months_elapsed
        if month_ended:
            self.close_month(obs, own_sales)
        self.obs = obs
        if month_ended:
            self.almanac.turn_page(obs)
            self.weigh_rivals()
        for name, bookings in self.bookings.items():
            for seat in bookings:
                self.claims[seat, name].add(self.claim(seat, name, obs.months_elapsed))
        return news

    def read_turns(self, obs: Any) -> None:
        """Learn who plants in its turn, and who hangs back to look. With two picks to come, looking is in order."""
        for seat in self.rivals:
            if self.obs.farms[seat].active_crop_type or self.delays.get(seat) == "in order":
                continue
            if obs.farms[seat].active_crop_type:
                self.prompt[seat] += 0.35 * ((seat not in self.delays) - self.prompt[seat])
            else:
                self.delays[seat] = "in order" if len(self.empty_before(seat)) > 1 else "hanging back"

    def read_fields(self, obs: Any) -> set[str]:
        news = set()
        for seat, (was, now) in enumerate(zip(self.obs.farms, obs.farms, strict=True)):
            if was.active_crop_type and not now.active_crop_type:
                news.add(name := NAMES[was.active_crop_type])
                self.reap(seat, name, was.crop_age_months)
            elif now.active_crop_type and seat not in self.growing:
                news.add(name := NAMES[now.active_crop_type])
                self.sow(seat, name, obs.months_elapsed - now.crop_age_months)
        return news

    def read_forum(self, obs: Any) -> set[str]:
        news, known = set(), sum(post.months_elapsed >= obs.months_elapsed - 1 for post in self.obs.forum)
        for post in obs.forum[known:]:
            for name, due in BOOKING.findall(post.text):
                if self.spite.get(post.player, 0) > FEUD:
                    if self.bookings[name].pop(post.player, None):
                        news.add(name)
                elif self.bookings[name].get(post.player, [None])[0] != int(due):
                    self.bookings[name][post.player] = Booking(int(due), int(due) == post.months_elapsed)
                    news.add(name)
        return news

    def close_month(self, obs: Any, own_sales: dict[str, float]) -> None:
        for name, clearing in obs.market.last_clearing.items():
            if own := min(clearing.tons, own_sales.get(name, 0.0)):
                self.earned[obs.player] += own * clearing.price
            self.settle(name, clearing.tons - own, clearing.price)
            if own:
                self.bookings[name].pop(obs.player, None)
        self.claims.clear()
        self.delays.clear()
        self.rivals = [seat for seat in self.rivals if obs.farms[seat].active]
        for lot in self.stored[:]:
            if obs.months_elapsed - lot.ripe > self.almanac.hold or lot.seat not in self.rivals:
                self.stored.remove(lot)  # we probably missed its sale
                self.earned[lot.seat] += self.worth(lot)

    def sow(self, seat: int, name: str, planted: int) -> None:
        almanac, sown = self.almanac, self.sown[seat, name]
        crop, (tons, cost) = almanac.crops[name], almanac.harvest(name, planted)
        tons *= almanac.fertility(name, self.obs.soil_nitrogen + 0.1)  # their soil is probably much like ours
        self.growing[seat], sown[planted] = Lot(seat, name, tons, planted + crop.growthMonths), tons
        self.earned[seat] += crop.nitrogenImpact * crop.growthMonths * almanac.nitrogen_price(1) - cost
        if planted >= self.first_month + 12:
            self.routine[seat] += 0.2 * ((planted - 12 in sown) - self.routine[seat])

    def reap(self, seat: int, name: str, age: int) -> None:
        lot, growth = self.growing.pop(seat, None), self.almanac.crops[name].growthMonths
        self.cleared[seat] = self.obs.months_elapsed
        if lot and seat != self.obs.player:
            maturity = (age / growth) ** 2 if age <= growth else max(0, 1 - (age - growth) / 2)
            self.stored.append(Lot(seat, name, lot.tons * maturity, self.obs.months_elapsed))

    def settle(self, name: str, tons: float, price: float) -> None:
        """Find the likeliest sellers of last month's tons, and update their earnings and habits."""
        lots, month = [lot for lot in self.stored if lot.crop == name][-8:], self.obs.months_elapsed
        if not lots:
            return
        full, appeal = self.almanac.crops[name].baseYieldTons + 1e-9, self.almanac.forecast(name, 1)[1][0]
        chances = [
            min(0.98, max(0.02, self.chance(lot, month, self.claim(lot.seat, name, month), appeal))) for lot in lots
        ]

        def likelihood(sales: tuple[bool, ...]) -> float:
            expected = sum(lot.tons for lot in itertools.compress(lots, sales))
            spread = 0.2 * expected + 0.05 * full
            prior = math.prod(chance if sold else 1 - chance for chance, sold in zip(chances, sales, strict=True))
            return math.log(prior / spread) - ((tons - expected) / spread) ** 2 / 2

        sales = (False,) * len(lots)
        if tons > 1e-6:
            sales = max(itertools.islice(itertools.product((False, True), repeat=len(lots)), 1, None), key=likelihood)
        total = sum(lot.tons for lot in itertools.compress(lots, sales)) + 1e-9
        for lot, sold in zip(lots, sales, strict=True):
            # Every claim that stood at one of our steps is judged, whatever became of it. A token lot proves little.
            claims, habit = sorted(self.claims[lot.seat, name]) or ["silent"], self.habits[lot.seat]
            for claim in claims:
                surprise = LEARNING * min(1.0, 1.5 * lot.tons / full) * (sold - self.chance(lot, month, claim, appeal))
                habit[claim] += surprise * (claim != "silent")
                habit[self.stage(lot, month)] += surprise / len(claims) * (1 if claim == "silent" else 0.3)
                habit["price"] += 0.1 * surprise * max(-2, min(2, appeal)) / len(claims)
            if sold:
                self.stored.remove(lot)
                self.earned[lot.seat] += price * tons * lot.tons / total
                booking = self.bookings[name].get(lot.seat)
                if booking and booking.month <= month:
                    del self.bookings[name][lot.seat]

    def worth(self, lot: Lot) -> float:
        """Roughly, and less while it is still growing."""
        spot = getattr(self.obs, f"market_price_crop_{NAMES.index(lot.crop)}")
        grown = 1 - 0.7 * max(0, lot.ripe - self.obs.months_elapsed) / self.almanac.crops[lot.crop].growthMonths
        return 0.85 * grown * lot.tons * (spot + self.almanac.bases[lot.crop] * self.obs.inflation_factor) / 2

    def weigh_rivals(self) -> None:
        """Share our spite among the rivals, by how likely each is to be the one to beat."""
        obs, almanac, scores = self.obs, self.almanac, dict(self.earned)
        own = [Lot(obs.player, NAMES[obs.stored_crop_type], obs.stored_amount, 0)] if obs.stored_crop_type else []
        for lot in (*self.stored, *self.growing.values(), *own):
            scores[lot.seat] += self.worth(lot)
        close = CLOSE * almanac.best_harvest
        threats = {seat: math.exp(min(20, (scores[seat] - scores[obs.player]) / close)) for seat in self.rivals}
        goodwill = GOODWILL * (len(threats) - 1) + 0.01  # in a duel there are no bystanders
        self.spite = {seat: SPITE * threat / (goodwill + sum(threats.values())) for seat, threat in threats.items()}

    def rank(self, seat: int, booking: Booking) -> tuple[bool, int]:
        """Of two bookings for one month, the lower keeps it. Booking sooner than the month before gains nothing."""
        return booking.late, self.turn(seat, booking.month)

    def claim(self, seat: int, name: str, month: int) -> str:
        """What this seat's booking says about a month."""
        bookings = self.bookings[name]
        booking = bookings.get(seat)
        if not booking or not month <= booking.month <= month + self.almanac.hold:
            return "silent"
        if booking.month > month:
            return "booked later"
        for other, rival in bookings.items():
            if rival.month == month and other != seat and self.rank(other, rival) < self.rank(seat, booking):
                return "outranked"
        underway = month == self.obs.months_elapsed and self.obs.slots_left < self.almanac.config.actionSlots
        return "still booked" if underway else "booked"

    def stage(self, lot: Lot, month: int) -> str:
        if month == lot.ripe:
            return "just ripe"
        following = self.growing.get(lot.seat)
        return (
            "store needed" if month == self.cleared[lot.seat] or (following and following.ripe == month) else "in store"
        )

    def chance(self, lot: Lot, month: int, claim: str, appeal: float) -> float:
        """That a lot is sold in this month, if it has not been yet."""
        habit = self.habits[lot.seat]
        appeal = -3 if appeal < -3 else 3 if appeal > 3 else appeal
        return 0.5 + 0.5 * math.tanh((habit[self.stage(lot, month)] + habit[claim] + habit["price"] * appeal) / 2)

    def set_in_ways(self, seat: int) -> bool:
        return self.routine[seat] > 0.7

    def lots(self, name: str) -> Iterator[Lot]:
        """Those in store and those in the fields."""
        yield from (lot for lot in self.stored if lot.crop == name)
        yield from (lot for lot in self.growing.values() if lot.crop == name and lot.seat in self.rivals)

    def echoes(self, name: str, end: int) -> Iterator[Lot]:
        """The lots that earlier years suggest will follow, and be ripe before this month."""
        now, growth = self.obs.months_elapsed, self.almanac.crops[name].growthMonths
        for seat in self.rivals:
            free = self.growing[seat].ripe if seat in self.growing else now + (not self.set_in_ways(seat))
            echoes: dict[int, float] = defaultdict(float)
            for month, tons in self.sown[seat, name].items():
                planted = now + (month - now) % 12
                if free <= planted < end - growth and month >= planted - 60:
                    echoes[planted + growth] += ECHO * tons / min(5, max(1, (planted - self.first_month) // 12))
            yield from (Lot(seat, name, tons, ripe) for ripe, tons in echoes.items())


class Market:
    """One crop's expected price and supply month by month, and what the rivals have at stake in it."""

    def __init__(self, name: str, months: int, neighbours: Neighbours) -> None:
        obs, almanac = neighbours.obs, neighbours.almanac
        self.name, self.neighbours, self.config, self.now = name, neighbours, almanac.config, almanac.now
        self.months = months = min(months, almanac.left)
        self.factor, self.hold, self.full = (
            almanac.factors[name],
            almanac.hold,
            almanac.crops[name].baseYieldTons + 1e-9,
        )
        self.spot, self.appeal = almanac.forecast(name, months)
        self.sales, self.stakes = [0.0] * months, [0.0] * months  # tons, and tons weighted by our spite
        self.sales[0] = obs.market.backlog[name] + obs.queued_tons.get(name, 0.0)
        self.ours = neighbours.bookings[name].get(obs.player)
        self.intruding = 0.0  # the tons that would push into the month that we have booked
        booked = set()
        for lot in neighbours.lots(name):
            self.expect(lot, lot.seat not in booked)  # a booking is for the older of two lots
            booked.add(lot.seat)
        for lot in neighbours.echoes(name, self.now + months):
            self.expect(lot, False)
        self.add_up()

    def expect(self, lot: Lot, may_be_booked: bool) -> None:
        """Spread a neighbour's lot over the months in which it may be sold. Talk can move it, but can't add a ton."""
        neighbours, left, last = self.neighbours, lot.tons, self.config.maxMonths - 1
        spite, listens = neighbours.spite[lot.seat], may_be_booked and lot.seat in neighbours.bookings[self.name]
        first = min(last, max(self.now, lot.ripe))
        for index in range(first - self.now, min(self.months, first + self.hold + 1 - self.now)):
            month = self.now + index
            claim = neighbours.claim(lot.seat, self.name, month) if listens else "silent"
            sold = left
            if month < last and month < lot.ripe + self.hold:
                sold *= neighbours.chance(lot, month, claim, self.appeal[index])
                if self.ours and self.ours.month == month and claim not in ("booked", "still booked"):
                    self.intruding += sold * max(0, 1 - spite)  # the rest, spite answers for
            self.sales[index] += sold
            self.stakes[index] += spite * sold
            left -= sold
            if left < 0.05 * lot.tons:
                break

    def add_sale(self, month: int, tons: float, spite: float) -> None:
        self.sales[month - self.now] += tons
        self.stakes[month - self.now] += spite * tons
        self.add_up()

    def add_up(self) -> None:
        """Work out each month's supply, and the harm that one more ton in it does to rivals, then and later."""
        carry, factor, full = self.config.supplyCarryOver, self.factor, self.full
        self.supply = list(itertools.accumulate(self.sales, lambda old, new: old * carry + new))
        self.harm, later = [0.0] * self.months, 0.0
        for index in reversed(range(self.months)):
            harm = 0.0
            if stake := self.stakes[index]:
                supply = self.supply[index] + 0.6 * max(0, 0.8 * full - self.sales[index])  # they sell whole lots
                harm = stake * self.spot[index] * (factor(supply) - factor(supply + full)) / full
            self.harm[index] = harm + LASTING_HARM * later
            later = (harm + later) * carry

    def value(self, index: int, tons: float) -> float:
        """What a ton is worth to us, if we sell this many."""
        return self.spot[index] * self.factor(self.supply[index] + tons) + self.harm[index]

    def window(self, lot: Lot) -> range:
        """The months in which a lot can be sold."""
        last = self.now + self.months - 1
        return range(min(max(self.now, lot.ripe), last), max(self.now, min(lot.ripe + self.hold, last)) + 1)

    def takings(self, lot: Lot) -> list[float]:
        keep, takings, tons = max(0, 1 - self.config.storageLoss - HOLD_COST), [], lot.tons
        ours = self.ours.month if self.ours else -1
        for month in self.window(lot):
            value = self.value(month - self.now, tons - FIRMNESS * self.intruding if month == ours else tons)
            takings.append(tons * value)
            tons *= keep
        return takings

    def best_sale(self, lot: Lot, takings: list[float]) -> tuple[float, int]:
        """A lot's worth, and the month in which it will probably be sold."""
        first = self.window(lot).start
        spread = OPTION * self.config.marketPriceSigma * lot.tons * abs(self.value(first - self.now, lot.tons)) + 1e-9
        worth, index = best_stop(takings, spread, first == self.now)
        return worth, first + index

    def dented(self, lot: Lot, takings: list[float], other: Lot, sold: int) -> list[float]:
        """These takings, less what this lot and another of ours would take off each other's price."""
        dented = []
        for month, taken in zip(self.window(lot), takings, strict=False):
            index, overlap = month - self.now, other.tons * self.config.supplyCarryOver ** abs(month - sold)
            dent = lot.tons * (self.value(index, lot.tons) - self.value(index, lot.tons + overlap))
            dented.append(taken - dent * (2 if month == sold else 1))
        return dented

    def outlook(self, tons: float, first: int) -> list[float]:
        """What a ton is worth if it is ripe in each month from this index on, and then sold at the best time."""
        keep = (1 - self.config.storageLoss) * (self.hold > 0)
        noise, worths, worth = OPTION * self.config.marketPriceSigma, [0.0] * self.months, 0.0
        for index in reversed(range(min(first, self.months - 1), self.months)):
            value = self.value(index, tons)
            worths[index] = worth = stopping_worth(value, worth * keep, noise * abs(value) + 1e-9)
        return worths


class Farmer:
    """One seat's decisions through one game."""

    def __init__(self, obs: Any, config: Any) -> None:
        self.obs, self.config, self.now = obs, config, obs.months_elapsed
        self.almanac = Almanac(obs, config)
        self.neighbours = Neighbours(obs, self.almanac)
        self.selling: dict[str, float] = {}  # this month, so as not to take our own sales for a neighbour's
        self.markets: dict[str, Market] = {}  # until there is news of the crop
        self.dice = random.Random(f"{obs.player} {obs.market_price_crop_1}")
        self.crowding = self.dice.uniform(*CROWDING)  # copies that differ in patience want different crops
        self.roll_dice()
        self.looked = -1  # the month in which we last let neighbours plant first
        self.thirst: dict[float, bool] = {}  # this month's water level -> whether watering pays
        self.idle = False  # with nothing more to do this month, unless there is news

    def roll_dice(self) -> None:
        """For the month."""
        self.whim = 1 + WHIM * self.dice.uniform(-1, 1)  # the factor on selling at the first chance
        self.fancy = {name: WHIM * self.almanac.best_harvest * self.dice.random() for name in NAMES}  # for planting it
        self.full_bag = self.dice.uniform(*FULL_BAG)

    def market(self, lot: Lot) -> Market:
        months = min(self.almanac.left, max(0, lot.ripe - self.now) + self.almanac.hold + 1)
        if lot.crop not in self.markets or self.markets[lot.crop].months < months:
            self.markets[lot.crop] = Market(lot.crop, months, self.neighbours)
        return self.markets[lot.crop]

    def rotation(self, markets: dict[str, Market], fertility: dict[str, float], nitrogen: float) -> dict[str, float]:
        """By dynamic programming, the profit to the end of the plan that can follow each crop planted now, or none."""
        almanac, months = self.almanac, min(PLAN_MONTHS, self.almanac.left)
        crops, kept = [], 1 - self.crowding * min(3, len(self.neighbours.rivals))
        for name, market in markets.items():
            crop, full = almanac.crops[name], almanac.crops[name].baseYieldTons * fertility[name]
            growth, left_over = crop.growthMonths, full * self.config.supplyCarryOver**crop.growthMonths
            repeat = 1 - market.factor(full + left_over) / (market.factor(full) + 1e-9)  # after its own kind's backlog
            crops.append((name, growth, market.outlook(0.9 * full, growth + 1), repeat, crop.nitrogenImpact * nitrogen))
        best = [0.0] * (months + 1)  # from each month on
        after = [dict.fromkeys(markets, 0.0)] * (months + 1)  # the same, for each crop that has just been harvested
        for index in reversed(range(1, months)):
            profits, repeats = {}, {}
            for name, growth, worths, repeat, soil in crops:
                tons, cost = almanac.harvest(name, self.now + index)
                growing = min(growth, almanac.left - index)
                takings = kept * tons * fertility[name] * worths[min(index + growth, len(worths) - 1)]
                share = min(1.0, (months - index) / growing)  # only what grows inside the plan counts
                profits[name] = (takings - cost + soil * growing) * share + after[min(months, index + growth)][name]
                repeats[name] = profits[name] - takings * repeat * share
            second, first = sorted([best[index + 1], *profits.values()])[-2:]
            best[index] = first
            after[index] = {name: max(second, repeats[name]) if profits[name] == first else first for name in markets}
        return {"": best[1]} | {name: after[min(months, growth)][name] for name, growth, *_ in crops}

    def plantings(self, markets: dict[str, Market]) -> tuple[dict[str, Planting], float]:
        """What would come of each crop that we can afford to plant now, and the profit of waiting a month."""
        obs, almanac = self.obs, self.almanac
        bags = min(3, max(0, obs.cash_balance - self.reserve()) // max(obs.cost_fertilize, 1e-9))
        soil = obs.soil_nitrogen + bags * self.config.fertilizeNitrogenBoost
        nitrogen = almanac.nitrogen_price(obs.soil_nitrogen)
        fertility = {
            name: almanac.fertility(name, soil + crop.nitrogenImpact * (crop.growthMonths - 1) / 2)
            for name, crop in almanac.crops.items()
        }
        following, plantings = self.rotation(markets, fertility, nitrogen), {}
        for name, crop in almanac.crops.items():
            if PLANT[name] in obs.legal_actions:
                months = range(self.now, self.now + min(crop.growthMonths, almanac.left))
                share = fertility[name] * len(months) / crop.growthMonths  # the game may end before it is ripe
                water, price = min(crop.optimalWaterLevel, obs.current_water_level), markets[name].spot[len(months)]
                tons, cost = almanac.tend(name, months, water, price * share, obs.expected_rainfall)
                cost += crop.seedCost * obs.inflation_factor
                cost -= min(crop.nitrogenImpact * len(months), 1 - obs.soil_nitrogen) * nitrogen
                plantings[name] = Planting(Lot(obs.player, name, tons * share, months.stop), following[name] - cost)
        return plantings, following[""]

    def choose_crop(self, sales: dict[Lot, int]) -> str:
        """The crop that begins the best rotation, or "" to leave the field fallow for a month."""
        neighbours, crops = self.neighbours, self.almanac.crops
        markets = {name: Market(name, PLAN_MONTHS + crops[name].growthMonths + 2, neighbours) for name in PLANT}
        for lot, month in sales.items():
            markets[lot.crop].add_sale(month, lot.tons, spite=-1)
        plantings, fallow = self.plantings(markets)
        profits, months = {"": fallow}, {}

        def appraise(name: str) -> None:
            lot, rest = plantings[name]
            worth, months[name] = markets[name].best_sale(lot, markets[name].takings(lot))
            profits[name] = worth + rest

        for name in plantings:
            appraise(name)
        # Those whose turn comes first may well think as we do, so they get first pick. Those after us get none.
        for seat in self.undecided():
            if choice := max(profits, key=profits.__getitem__):
                markets[choice].add_sale(months[choice], plantings[choice].lot.tons, neighbours.spite[seat])
                appraise(choice)
        return max(profits, key=lambda name: profits[name] + self.fancy[name])

    def undecided(self) -> list[int]:
        """In order, the neighbours who have lately cleared their field, and will probably take their turn first."""
        neighbours = self.neighbours
        return [
            seat
            for seat in neighbours.empty_before(self.obs.player)
            if self.now - neighbours.cleared[seat] <= 2
            and neighbours.prompt[seat] > 0.5
            and not neighbours.set_in_ways(seat)
        ]

    def own_lots(self) -> tuple[Lot | None, Lot | None]:
        """What is in the store, and what the field will give."""
        obs, stored, standing = self.obs, None, None
        if obs.stored_crop_type:
            stored = Lot(obs.player, NAMES[obs.stored_crop_type], obs.stored_amount, self.now - obs.stored_age_months)
        if name := NAMES[obs.active_crop_type]:
            crop = self.config.cropParams[name]
            left = max(0, crop.growthMonths - obs.crop_age_months)
            expected = self.neighbours.growing[obs.player].tons
            tons = (obs.crop_health * crop.baseYieldTons + left * expected) / crop.growthMonths
            standing = Lot(obs.player, name, tons, self.now + left)
        return stored, standing

    def takings(self, lot: Lot) -> list[float]:
        """What a lot of ours is worth in each month, with a bonus for keeping our word to those who keep the peace."""
        market, neighbours = self.market(lot), self.neighbours
        takings, window, booked = market.takings(lot), market.window(lot), market.ours.month if market.ours else -1
        if booked in window and neighbours.claim(lot.seat, lot.crop, booked) != "outranked":
            partners = [
                other.seat for other in neighbours.lots(lot.crop) if other.seat in neighbours.bookings[lot.crop]
            ]
            peace = 1 - max((neighbours.spite[seat] for seat in partners), default=1)
            takings[booked - window.start] *= 1 + LOYALTY * max(0, peace)
        takings[0] *= self.whim
        return takings

    def plan_sales(self, stored: Lot | None, standing: Lot | None) -> dict[Lot, int]:
        """When to sell each. They are planned together, because they share one store and perhaps one market."""
        if not (stored and standing):
            return {lot: self.market(lot).best_sale(lot, self.takings(lot))[1] for lot in (stored, standing) if lot}
        field, store, totals, then = self.market(standing), self.market(stored), [], {}
        takings = self.takings(standing)
        unhindered = field.best_sale(standing, takings)
        for month, taken in zip(store.window(stored), self.takings(stored), strict=True):
            choices = takings if month <= standing.ripe else takings[:1]  # a full store forces its sale
            if store is field:
                choices = field.dented(standing, choices, stored, month)
            worth, then[month] = unhindered if choices is takings else field.best_sale(standing, choices)
            totals.append(taken + worth)
        month = store.best_sale(stored, totals)[1]
        return {standing: then[month], stored: month}

    def news(self, sales: dict[Lot, int]) -> str:
        """The bookings that the forum does not have yet."""
        lines = []
        for lot in {lot.crop: lot for lot in sales}.values():
            booking = self.neighbours.bookings[lot.crop].get(lot.seat)
            if lot.crop not in self.selling and not (booking and booking.month == sales[lot]):
                lines.append(f"SELL {lot.crop} {lot.tons:.1f} MONTH {sales[lot]}")
        return "; ".join(lines)

    def worth_irrigating(self, lot: Lot) -> bool:
        crop, obs, almanac = self.config.cropParams[lot.crop], self.obs, self.almanac
        water, rain = obs.current_water_level, obs.expected_rainfall
        if water >= crop.optimalWaterLevel or water + rain - crop.waterUtilised >= crop.optimalWaterLevel:
            return False
        if water not in self.thirst:
            market, months = self.market(lot), range(self.now, min(lot.ripe, self.config.maxMonths))
            price = market.best_sale(lot, market.takings(lot))[0] / max(lot.tons, 1e-9)
            price *= 1 - (lot.ripe - months.stop) / crop.growthMonths  # the game may end before it is ripe
            price *= almanac.fertility(lot.crop, obs.soil_nitrogen)
            watered = min(crop.optimalWaterLevel, water + crop.irrigateAmount)
            dry_tons, dry_cost = almanac.tend(lot.crop, months, water, price, rain, most=0)
            wet_tons, wet_cost = almanac.tend(lot.crop, months, watered, price, rain, most=1)
            self.thirst[water] = (wet_tons - dry_tons) * price > obs.cost_irrigate + wet_cost - dry_cost
        return self.thirst[water]

    def worth_fertilizing(self, times: float) -> bool:
        """Whether a bag is worth this many times its price. Until the last month, it waits for room for most of it."""
        obs, boost = self.obs, self.config.fertilizeNitrogenBoost
        gain, coming = min(boost, 1 - obs.soil_nitrogen), 0.0
        if crop := self.almanac.crops.get(NAMES[obs.active_crop_type]):
            coming = max(0, crop.nitrogenImpact) * max(0, crop.growthMonths - obs.crop_age_months)  # from a legume
        fits = 1 - obs.soil_nitrogen - coming > self.full_bag * boost or self.almanac.left == 1
        return fits and gain * self.almanac.nitrogen_worth(obs.soil_nitrogen + gain / 2) > times * obs.cost_fertilize

    def bills(self) -> float:
        """Until the next harvest is paid for."""
        return 4 * self.config.monthlyFixedCost * self.obs.inflation_factor

    def reserve(self) -> float:
        """The bills, and a middling price for the next seed."""
        return self.bills() + self.almanac.usual_seed * self.obs.inflation_factor

    def decide(self) -> int | dict[str, Any]:
        obs, legal, bills, reserve = self.obs, self.obs.legal_actions, self.bills(), self.reserve()
        stored, standing = self.own_lots()
        if obs.cash_balance < bills and stored:
            return SELL_INVENTORY
        # It borrows for bills and seed, and for soil so poor that a bag of fertilizer is worth twice its price.
        starved = self.worth_fertilizing(2) * obs.cost_fertilize
        if obs.cash_balance < (bills if standing and not starved else reserve + starved) and TAKE_LOAN in legal:
            return TAKE_LOAN
        sales = self.plan_sales(stored, standing)
        if standing and standing.ripe == self.now:
            hurried = obs.slots_left < 4 or len(self.neighbours.rivals) < 2 or not self.almanac.hold
            # Selling by way of an empty store takes a slot more, but leaves time to hear of a clash.
            return HARVEST_SELL if sales[standing] == self.now and (stored or hurried) else HARVEST_STORE

        news = self.news(sales) if POST in legal and self.neighbours.rivals and self.almanac.left > 1 else ""
        post = {"action_id": POST, "forum_message": news}
        feed = FERTILIZE in legal and obs.cash_balance > reserve + obs.cost_fertilize and self.worth_fertilizing(1)
        if not standing:
            # Two picks are hard to guess, so it waits to see them. That takes an action, or the month might end.
            if len(self.undecided()) > 1 and self.looked < self.now and obs.slots_left > 2 and POST in legal:
                self.looked = self.now
                return post if news else FERTILIZE if feed else {"action_id": POST, "forum_message": "After you."}
            if name := self.choose_crop(sales):
                return PLANT[name]

        sell = stored is not None and sales[stored] == self.now
        water = standing is not None and IRRIGATE in legal and self.worth_irrigating(standing)
        repay = REPAY_LOAN in legal and not feed and obs.cash_balance > obs.current_debt + reserve + starved
        by_need = {SELL_INVENTORY: sell, IRRIGATE: water, FERTILIZE: feed, POST: bool(news), REPAY_LOAN: repay}
        chores = [chore for chore, wanted in by_need.items() if wanted][: obs.slots_left]
        # Posting comes first and selling last, which leaves time to hear of a clash.
        return post if POST in chores else chores[-1] if chores else WAIT

    def act(self, obs: Any) -> int | dict[str, Any]:
        news = self.neighbours.watch(obs, self.selling)
        if obs.months_elapsed > self.now:
            self.markets.clear()
            self.thirst.clear()
            self.roll_dice()
        elif self.idle and not (news and (not obs.active_crop_type or news & self.markets.keys())):
            self.obs = obs
            return WAIT
        for name in news | (obs.queued_tons.keys() - self.obs.queued_tons.keys()):
            self.markets.pop(name, None)
        self.obs, self.now, self.selling = obs, obs.months_elapsed, dict(obs.queued_tons)
        action = self.decide()
        self.idle = action == WAIT
        if action in (SELL_INVENTORY, HARVEST_STORE) and (name := NAMES[obs.stored_crop_type]):
            self.selling[name] = self.selling.get(name, 0.0) + obs.stored_amount
        elif action == HARVEST_SELL and (name := NAMES[obs.active_crop_type]):
            tons = obs.expected_yield_potential * self.config.cropParams[name].baseYieldTons
            self.selling[name] = self.selling.get(name, 0.0) + tons
        return action


farmers: dict[int, Farmer] = {}  # by seat, in case one copy of this file plays several


def agent(obs: Any, config: Any) -> int | dict[str, Any]:
    if obs.player not in farmers or obs.step <= farmers[obs.player].obs.step:
        farmers[obs.player] = Farmer(obs, config)
    return farmers[obs.player].act(obs)
