"""Champion: forecast every crop's price and everyone's sales, then plan the year that fits between them.

It sees neighbours' harvests coming in their fields, works out from `last_clearing` how long each one stores, and
believes a booking on the forum as far as its poster's record allows. Prices follow from `market.params`, the seasons
and hype. On that forecast it plans a rotation, and holds each harvest while waiting is worth more than selling.

Copies of a planner all want the same crop and the same month. So it lets neighbours plant first, books its own sales,
and settles a tie by an order of seats that changes every month.

Months are counted as in `months_elapsed`. A list over months starts with the current one.
"""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from statistics import NormalDist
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
BOOKING = re.compile(r"SELL ([A-Z]+) ([0-9]{1,7}(?:\.[0-9]+)?) MONTH ([0-9]+)")
NOISE = NormalDist()

PLAN_MONTHS = 12
LONGEST_HOLD = 6
CARE = 0.95  # the share of a perfect crop that a neighbour is expected to get
OPTION = 0.7  # how much of a month's price noise is gained by being free to wait
HOLD_COST = 0.005  # a month, for tying up the only store
LOYALTY = 0.12  # the gain that it passes up to keep a booking, while a trusted neighbour has booked the same crop


class Lot(NamedTuple):
    """One harvest, in the field or in store."""

    seat: int
    crop: str
    tons: float
    ripe: int


class Planting(NamedTuple):
    profit: float
    repeat_loss: float  # if it follows a crop of its own kind, whose sale leaves a backlog
    lot: Lot
    sale_month: int


class Booking(NamedTuple):
    tons: float
    month: int
    heard: tuple[int, int]  # the month and step in which it appeared


def season_factor(crop: Any, month: int, config: Any) -> float:
    return 1.0 if SEASONS[month % 12] in crop.optimalSeasons else config.offSeasonMultiplier


def turn(seat: int, obs: Any) -> int:
    """Who gives way to whom this month: the lower number goes first."""
    return (seat + obs.months_elapsed) % len(obs.farms)


def best_stop(takings: list[float], spread: float, first_is_known: bool) -> tuple[float, int]:
    """The worth of being free to sell in any one of these months, and the index of the likeliest.

    Going backwards, a month is worth E[max(its takings + Gaussian noise, the worth of waiting)].
    """
    worth = takings[-1]
    for index in reversed(range(len(takings) - 1)):
        if index == 0 and first_is_known:
            later = max(range(1, len(takings)), key=takings.__getitem__)
            return (takings[0], 0) if takings[0] >= worth else (worth, later)
        lead = (takings[index] - worth) / spread
        worth += spread * (lead * NOISE.cdf(lead) + NOISE.pdf(lead))
    return worth, takings.index(max(takings))


class Neighbours:
    """What the other farms grow, hold and say, and what they have done before."""

    def __init__(self, obs: Any, config: Any) -> None:
        self.config, self.obs, self.first_month = config, obs, obs.months_elapsed
        self.hold = min(config.maxStorageAge, LONGEST_HOLD)
        self.stored: list[Lot] = []
        self.sown: list[Lot] = []  # every planting so far
        self.cleared = dict.fromkeys(range(len(obs.farms)), obs.months_elapsed)  # seat -> its latest harvest's month
        self.held: Counter[tuple[int, int]] = Counter()  # (seat, months in store) -> chances that it had to sell
        self.sold: Counter[tuple[int, int]] = Counter()  # and those that it took
        self.bookings: dict[tuple[int, str], Booking] = {}
        self.record: dict[int, list[bool]] = defaultdict(list)  # seat -> whether each booking was kept

    def fields(self) -> Iterator[tuple[int, Any]]:
        return ((seat, farm) for seat, farm in enumerate(self.obs.farms) if farm.active and seat != self.obs.player)

    def lot(self, seat: int, name: str, planted: int) -> Lot:
        crop = self.config.cropParams[name]
        months = range(planted, planted + crop.growthMonths)
        growth = sum(season_factor(crop, month, self.config) for month in months) / len(months)
        return Lot(seat, name, CARE * growth * crop.baseYieldTons, months.stop)

    def watch(self, obs: Any, own_sales: dict[str, float]) -> None:
        """Learn from the step that led to `obs`."""
        month = self.obs.months_elapsed
        for seat, before in self.fields():
            was, now, age = before.active_crop_type, obs.farms[seat].active_crop_type, before.crop_age_months
            if now and not was:
                self.sown.append(self.lot(seat, NAMES[now], month))
            elif was and not now:
                lot = self.lot(seat, NAMES[was], month - age)
                maturity = min(1.0, age / self.config.cropParams[lot.crop].growthMonths) ** 2
                self.stored.append(lot._replace(tons=lot.tons * maturity, ripe=month))
                self.cleared[seat] = month
        for post in obs.forum:
            if post not in self.obs.forum:
                for name, tons, due in BOOKING.findall(post.text):
                    self.bookings[post.player, name] = Booking(float(tons), int(due), (post.months_elapsed, obs.step))
        self.obs = obs
        if obs.months_elapsed > month:
            for name, clearing in obs.market.last_clearing.items():
                self.settle(name, clearing.tons - own_sales.get(name, 0.0), month)
            self.stored = [lot for lot in self.stored if month - lot.ripe < self.hold and obs.farms[lot.seat].active]

    def settle(self, name: str, tons: float, month: int) -> None:
        """Find the likeliest sellers of last month's tons, and update their habits and records."""
        lots = [lot for lot in self.stored if lot.crop == name][-8:]
        chances = [min(0.98, max(0.02, self.chance(lot, month))) for lot in lots]

        def likelihood(sales: tuple[bool, ...]) -> float:
            expected = sum(lot.tons for lot in itertools.compress(lots, sales))
            spread = 0.2 * expected + 0.05 * self.config.cropParams[name].baseYieldTons + 1e-9
            prior = math.prod(chance if sold else 1 - chance for chance, sold in zip(chances, sales, strict=True))
            return math.log(prior / spread) - ((tons - expected) / spread) ** 2 / 2

        for lot, sold in zip(
            lots, max(itertools.product((False, True), repeat=len(lots)), key=likelihood), strict=True
        ):
            self.held[lot.seat, month - lot.ripe] += 1
            booking = self.booking(lot)
            if booking and (sold or booking.month == month):
                self.record[lot.seat].append(sold and booking.month == month and booking.tons <= 1.5 * lot.tons)
                del self.bookings[lot.seat, name]
            if sold:
                self.sold[lot.seat, month - lot.ripe] += 1
                self.stored.remove(lot)

    def booking(self, lot: Lot) -> Booking | None:
        """Talk can only move a harvest that the fields have shown: it can't add a ton."""
        booking = self.bookings.get((lot.seat, lot.crop))
        return booking if booking and lot.ripe <= booking.month <= lot.ripe + self.hold else None

    def trust(self, seat: int) -> float:
        recent = self.record[seat][-8:]
        return (sum(recent) + 0.8) / (len(recent) + 1)

    def partner_trust(self, name: str) -> float:
        """Our trust in the best of those who have booked this crop."""
        return max((self.trust(lot.seat) for lot in self.lots(name) if self.booking(lot)), default=0.0)

    def gives_way(self, lot: Lot, booking: Booking) -> bool:
        """Whether we both booked in one step of this month, and it is for them to think again."""
        ours = self.bookings.get((self.obs.player, lot.crop))
        tied = ours is not None and ours.heard == booking.heard and booking.heard[0] == self.obs.months_elapsed
        return tied and turn(lot.seat, self.obs) > turn(self.obs.player, self.obs)

    def chance(self, lot: Lot, month: int) -> float:
        """That a lot is sold in this month, if it has not been yet."""
        key = lot.seat, month - lot.ripe
        habit = (self.sold[key] + (0.7 if month == lot.ripe else 0.4)) / (self.held[key] + 1)
        booking = self.booking(lot)
        if not booking or month > booking.month:
            return habit
        due = booking.month + 2 * self.gives_way(lot, booking)
        return habit + self.trust(lot.seat) * ((month == due) - habit)

    def lots(self, name: str) -> Iterator[Lot]:
        """Those in store, those in the fields, and those that earlier years suggest will follow."""
        now = self.obs.months_elapsed
        yield from (lot for lot in self.stored if lot.crop == name)
        for seat, farm in self.fields():
            free = now
            if farm.active_crop_type:
                lot = self.lot(seat, NAMES[farm.active_crop_type], now - farm.crop_age_months)
                free = max(now, lot.ripe)
                if lot.crop == name:
                    yield lot._replace(ripe=free)
            growth = self.config.cropParams[name].growthMonths
            echoes: dict[int, float] = defaultdict(float)
            for lot in self.sown:
                if lot.seat == seat and lot.crop == name and lot.ripe - growth < now:
                    planted = now + (lot.ripe - growth - now) % 12
                    if planted >= free:
                        echoes[planted + growth] += lot.tons / max(1, (planted - self.first_month) // 12)
            yield from (Lot(seat, name, tons, ripe) for ripe, tons in echoes.items())

    def sales(self, name: str, months: int) -> list[float]:
        """The tons that neighbours are expected to sell in each month."""
        now, tons = self.obs.months_elapsed, [0.0] * months
        for lot in self.lots(name):
            left = lot.tons
            for month in range(max(now, lot.ripe), min(now + months, lot.ripe + self.hold + 1)):
                sold = left * self.chance(lot, month)
                tons[month - now] += sold
                left -= sold
            if now + months == self.config.maxMonths and lot.ripe + self.hold >= now + months - 1:
                tons[-1] += left * (lot.ripe <= now + months)  # the last month sells everything
        return tons


class Market:
    """One crop's expected spot price and supply, month by month."""

    def __init__(self, name: str, months: int, neighbours: Neighbours) -> None:
        obs, self.config = neighbours.obs, neighbours.config
        self.now, self.hold, self.curve = obs.months_elapsed, neighbours.hold, obs.market.params[name]
        months = min(months + self.hold + 1, self.config.maxMonths - self.now)
        self.spot = self.forecast(name, months, obs)
        sales = neighbours.sales(name, months)
        sales[0] += obs.market.backlog[name] + obs.queued_tons.get(name, 0.0)
        self.supply = list(itertools.accumulate(sales, lambda old, new: old * self.config.supplyCarryOver + new))

    def forecast(self, name: str, months: int, obs: Any) -> list[float]:
        config, hype = self.config, obs.market.hype.get(name)
        levels = []
        if hype and hype.phase == "BUILDING":
            levels = [hype.level + step / 8 for step in range(1, round(8 * (1 - hype.level)) + 1)] + [1.0]
        if hype and hype.phase != "DORMANT":
            top = hype.level if hype.phase == "COLLAPSING" else 1.15  # a peak may well last another month
            levels += [top - step / 4 for step in range(1, 5)]
        spot, base = [obs[f"market_price_crop_{NAMES.index(name)}"]], self.curve.base * obs.inflation_factor
        for month, level in zip(range(self.now + 1, self.now + months), levels + [0] * months, strict=False):
            base *= 1 + config.inflationRate * (month % 12 == 0)
            premium = 1 + max(0, level) * (config.cropParams[name].hypePremium - 1)
            target = base * config.marketSeasonalMultipliers[month % 12] * premium
            pulled = spot[-1] * (1 + config.priceReversionSpeed * (target - spot[-1]) / target)
            spot.append(min(2.5 * base, max(0.5 * base, pulled)))
        return spot

    def price(self, month: int, tons: float) -> float:
        """What it would clear at, with these tons on top of the expected supply."""
        curve, excess = self.curve, self.supply[month - self.now] + tons - self.curve["I0"]
        if excess < 0:
            shape = SHAPES[curve["below_func"]]
            factor = 1 + curve["below_target"] * shape(-excess) / shape(curve["T"])
        else:
            shape = SHAPES[curve["above_func"]]
            factor = max(self.config["clearingFloor"], 1 - curve["above_target"] * shape(excess) / shape(curve["T"]))
        return self.spot[month - self.now] * factor

    def add_sale(self, month: int, tons: float) -> None:
        for later in range(month - self.now, len(self.supply)):
            self.supply[later] += tons
            tons *= self.config.supplyCarryOver

    def window(self, lot: Lot) -> range:
        """The months in which a lot can be sold."""
        last = self.now + len(self.spot) - 1
        return range(min(max(self.now, lot.ripe), last), max(self.now, min(lot.ripe + self.hold, last)) + 1)

    def takings(self, lot: Lot) -> list[float]:
        keep, takings, tons = 1 - self.config.storageLoss, [], lot.tons
        for wait, month in enumerate(self.window(lot)):
            takings.append(tons * self.price(month, tons) * (1 - HOLD_COST * wait))
            tons *= keep
        return takings

    def best_sale(self, lot: Lot, takings: list[float]) -> tuple[float, int]:
        """A lot's worth, and the month in which it will probably be sold."""
        first = self.window(lot).start
        spread = OPTION * self.config.marketPriceSigma * lot.tons * self.price(first, lot.tons) + 1e-9
        worth, index = best_stop(takings, spread, first == self.now)
        return worth, first + index


class Farmer:
    """One seat's decisions through one game."""

    def __init__(self, obs: Any, config: Any) -> None:
        self.obs, self.config, self.now = obs, config, obs.months_elapsed
        self.neighbours = Neighbours(obs, config)
        self.selling: dict[str, float] = {}  # this month, so as not to take our own sales for a neighbour's
        self.looked = -1  # the month in which we last let the neighbours plant first

    def tend(self, name: str, months: range, water: float, price: float, most: int = 2) -> tuple[float, float]:
        """The tons added in these months, and the cost of watering whenever it pays: `most` times in the first."""
        crop, obs, config = self.config.cropParams[name], self.obs, self.config
        optimum, tons, cost = crop.optimalWaterLevel, 0.0, 0.0
        for month in months:
            rain = obs.expected_rainfall if month == self.now else config.weatherSeasonalBaselines[SEASONS[month % 12]]
            full = season_factor(crop, month, config) * crop.baseYieldTons / crop.growthMonths
            options = []
            for times in range(most + 1):
                left = min(
                    optimum, max(0, min(optimum, water + times * crop.irrigateAmount) + rain - crop.waterUtilised)
                )
                grown, paid = full * max(0.1, math.sqrt(left / optimum)), times * obs.cost_irrigate
                options.append((grown * price - paid, grown, paid, left))
            _, grown, paid, water = max(options)
            tons, cost, most = tons + grown, cost + paid, 2
        return tons, cost

    def grow(self, name: str, planted: int, price: float) -> tuple[Lot, float]:
        """The harvest from planting in this month, and all that it costs."""
        crop, obs, config = self.config.cropParams[name], self.obs, self.config
        months = range(planted, min(planted + crop.growthMonths, config.maxMonths))
        rain_before = config.weatherSeasonalBaselines[SEASONS[(planted - 1) % 12]]
        water = min(crop.optimalWaterLevel, obs.current_water_level if planted == self.now else rain_before)
        ripeness = len(months) / crop.growthMonths
        tons, cost = self.tend(name, months, water, price * ripeness)
        nitrogen_price = min(obs.cost_fertilize / max(config.fertilizeNitrogenBoost, 1e-9), self.land_price())
        nitrogen = min(crop.nitrogenImpact * len(months), 1 - obs.soil_nitrogen)
        cost += obs[f"cost_seed_{NAMES.index(name)}"] - nitrogen * nitrogen_price
        return Lot(obs.player, name, tons * ripeness, months.stop), cost

    def land_price(self) -> float:
        return self.config.baseLandPrice * self.obs.inflation_factor

    def plantings(self, name: str, market: Market, end: int) -> list[Planting]:
        """What would come of planting this crop in each month until `end`."""
        options = []
        for month in range(self.now, end):
            growth = self.config.cropParams[name].growthMonths
            lot, cost = self.grow(name, month, market.spot[min(month - self.now + growth, len(market.spot) - 1)])
            worth, sale = market.best_sale(lot, market.takings(lot))
            leftover = lot.tons * self.config.supplyCarryOver**growth
            repeat = lot.tons * (market.price(sale, lot.tons) - market.price(sale, lot.tons + leftover))
            share = min(1.0, (end - month) / (lot.ripe - month))  # only what grows inside the plan counts
            options.append(Planting((worth - cost) * share, repeat * share, lot, sale))
        return options

    def first_of_rotation(self, options: dict[str, list[Planting]], months: int) -> str:
        """The crop that begins the most profitable rotation, or "" to leave the field fallow for a month."""
        best: list[dict[str, tuple[float, str]]] = [{}] * months  # [month][crop before] -> (profit from here, crop)
        for index in reversed(range(months)):
            profits = {"": best[index + 1][""][0] if index + 1 < months else 0.0}
            for name, plantings in options.items():
                profit, _, lot, _ = plantings[index]
                free = lot.ripe - self.now
                if index or PLANT[name] in self.obs.legal_actions:
                    profits[name] = profit + (best[free][name][0] if free < months else 0.0)
            best[index] = {
                before: max(
                    (profit - (options[name][index].repeat_loss if name and name == before else 0), name)
                    for name, profit in profits.items()
                )
                for before in ["", *options]
            }
        return best[0][""][1]

    def choose_crop(self, sales: dict[Lot, int]) -> str:
        end = min(self.now + PLAN_MONTHS, self.config.maxMonths)
        markets = {
            name: Market(name, PLAN_MONTHS + self.config.cropParams[name].growthMonths, self.neighbours)
            for name in PLANT
        }
        for lot, month in sales.items():
            markets[lot.crop].add_sale(month, lot.tons)
        options = {name: self.plantings(name, market, end) for name, market in markets.items()}
        choice = self.first_of_rotation(options, end - self.now)
        # Whoever is still undecided may well think as we do, so those whose turn comes first get first pick.
        for seat in self.undecided():
            if choice and turn(seat, self.obs) < turn(self.obs.player, self.obs):
                *_, lot, month = options[choice][0]
                markets[choice].add_sale(month, lot.tons)
                options[choice] = self.plantings(choice, markets[choice], end)
                choice = self.first_of_rotation(options, end - self.now)
        return choice

    def undecided(self) -> list[int]:
        """The neighbours who have lately cleared their field, and not yet planted it."""
        fields, cleared = self.neighbours.fields(), self.neighbours.cleared
        return [seat for seat, farm in fields if not farm.active_crop_type and self.now - cleared[seat] <= 2]

    def own_lots(self) -> tuple[Lot | None, Lot | None]:
        """What is in the store, and what the field will give."""
        obs, stored, standing = self.obs, None, None
        if obs.stored_crop_type:
            stored = Lot(obs.player, NAMES[obs.stored_crop_type], obs.stored_amount, self.now - obs.stored_age_months)
        if name := NAMES[obs.active_crop_type]:
            crop = self.config.cropParams[name]
            months = range(self.now, self.now + max(0, crop.growthMonths - obs.crop_age_months))
            tons, _ = self.tend(name, months, obs.current_water_level, obs[f"market_price_crop_{obs.active_crop_type}"])
            tons += obs.crop_health * crop.baseYieldTons / crop.growthMonths
            standing = Lot(obs.player, name, tons, months.stop)
        return stored, standing

    def plan_sales(self, stored: Lot | None, standing: Lot | None) -> dict[Lot, int]:
        """When to sell each. They are planned together, because they share one store and perhaps one market."""
        lots = [lot for lot in (stored, standing) if lot]
        markets = {lot.crop: Market(lot.crop, max(0, lot.ripe - self.now), self.neighbours) for lot in lots}
        partners = {name: self.neighbours.partner_trust(name) for name in markets}

        def takings(lot: Lot) -> list[float]:
            market, booking = markets[lot.crop], self.neighbours.booking(lot)
            loyalty = {booking.month: LOYALTY * partners[lot.crop]} if booking else {}
            months = zip(market.window(lot), market.takings(lot), strict=True)
            return [taken * (1 + loyalty.get(month, 0.0)) for month, taken in months]

        if not (stored and standing):
            return {lot: markets[lot.crop].best_sale(lot, takings(lot))[1] for lot in lots}
        market, totals, then = markets[stored.crop], [], {}
        for month, taken in zip(market.window(stored), takings(stored), strict=True):
            market.add_sale(month, stored.tons)
            choices = takings(standing)[: None if month <= standing.ripe else 1]  # a full store forces its sale
            market.add_sale(month, -stored.tons)
            worth, then[month] = markets[standing.crop].best_sale(standing, choices)
            totals.append(taken + worth)
        month = market.best_sale(stored, totals)[1]
        return {standing: then[month], stored: month}

    def news(self, sales: dict[Lot, int]) -> str:
        """The bookings that the forum does not have yet."""
        lines = []
        for lot in {lot.crop: lot for lot in sales}.values():
            booking = self.neighbours.bookings.get((lot.seat, lot.crop))
            if lot.crop not in self.selling and not (booking and booking.month == sales[lot]):
                lines.append(f"SELL {lot.crop} {lot.tons:.1f} MONTH {sales[lot]}")
        return "; ".join(lines)

    def worth_irrigating(self, lot: Lot) -> bool:
        crop, obs = self.config.cropParams[lot.crop], self.obs
        market = Market(lot.crop, lot.ripe - self.now, self.neighbours)
        months = range(self.now, min(lot.ripe, self.config.maxMonths))
        price = market.best_sale(lot, market.takings(lot))[0] / max(lot.tons, 1e-9)
        price *= 1 - (lot.ripe - months.stop) / crop.growthMonths  # the game may end before it is ripe
        watered = min(crop.optimalWaterLevel, obs.current_water_level + crop.irrigateAmount)
        dry_tons, dry_cost = self.tend(lot.crop, months, obs.current_water_level, price, most=0)
        wet_tons, wet_cost = self.tend(lot.crop, months, watered, price, most=1)
        return (wet_tons - dry_tons) * price > obs.cost_irrigate + wet_cost - dry_cost

    def worth_fertilizing(self) -> bool:
        """Nitrogen counts as land value, so the only question is how much of a bag would be wasted."""
        obs, boost = self.obs, self.config.fertilizeNitrogenBoost
        gain = min(boost, 1 - obs.soil_nitrogen)
        if self.now == self.config.maxMonths - 1:
            return gain * self.land_price() > obs.cost_fertilize
        return gain > 0.9 * boost and (obs.soil_nitrogen < 0.7 or gain * self.land_price() > obs.cost_fertilize)

    def decide(self) -> int | dict[str, Any]:
        obs, legal = self.obs, self.obs.legal_actions
        stored, standing = self.own_lots()
        sales = self.plan_sales(stored, standing)
        bills = 4 * self.config.monthlyFixedCost * obs.inflation_factor
        reserve = bills + max(obs[f"cost_seed_{crop}"] for crop in range(1, 7))
        if obs.cash_balance < bills and stored:
            return SELL_INVENTORY
        if obs.cash_balance < (bills if standing else reserve) and TAKE_LOAN in legal:
            return TAKE_LOAN
        if standing and standing.ripe == self.now:
            return HARVEST_SELL if sales[standing] == self.now else HARVEST_STORE

        news = self.news(sales) if POST in legal and any(self.neighbours.fields()) else ""
        post = {"action_id": POST, "forum_message": news}
        feed = FERTILIZE in legal and obs.cash_balance > bills + obs.cost_fertilize and self.worth_fertilizing()
        sell = stored is not None and sales[stored] == self.now
        if not standing:
            # A month ends once everyone waits, so letting the others plant first takes some other action.
            if self.undecided() and self.looked < self.now and obs.slots_left > 2 and POST in legal:
                self.looked = self.now
                return post if news else FERTILIZE if feed else {"action_id": POST, "forum_message": "After you."}
            if name := self.choose_crop(sales):
                return PLANT[name]

        water = standing is not None and IRRIGATE in legal and self.worth_irrigating(standing)
        repay = REPAY_LOAN in legal and obs.cash_balance > obs.current_debt + 2 * reserve
        by_need = {SELL_INVENTORY: sell, IRRIGATE: water, POST: bool(news), FERTILIZE: feed, REPAY_LOAN: repay}
        chores = [chore for chore, wanted in by_need.items() if wanted][: obs.slots_left]
        # Posting comes first and selling last, which leaves time to hear of a clash.
        return post if POST in chores else chores[-1] if chores else WAIT

    def act(self, obs: Any) -> int | dict[str, Any]:
        self.neighbours.watch(obs, self.selling)
        self.obs, self.now, self.selling = obs, obs.months_elapsed, dict(obs.queued_tons)
        action = self.decide()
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
