"""Tricks to lay over a champion. With the champion's source in place of its import, this is an ordinary bot."""

from typing import Any

from bots import champion

START = 0  # the month in which the tricks begin
PLANTING = "in turn"  # or "first", or "last" to see the others' crops, or "shadow" to copy one of them too
CLAIMS = "honest"  # or "none"; or next month's, always: "laundered" in the last slot, or "withdrawn" a slot sooner
DEAF = False  # to the others' bookings, so that it never gives way to one
FRONT_RUN = 2.5  # the multiple of the base price above which it sells just ahead of a neighbour
BREAK_HYPE = False  # by selling into a peak while a neighbour's crop is still growing
TINY_SALES = False  # of chickpea, from a field that would lie fallow, to earn a record of kept bookings

Action = int | dict[str, Any]


def post(text: str) -> Action:
    return {"action_id": champion.POST, "forum_message": text}


class Adversary(champion.Farmer):
    token_planted = -2  # the month

    def act(self, obs: Any) -> Action:
        if DEAF and obs.months_elapsed >= START:
            obs.forum = [posted for posted in obs.forum if posted.player == obs.player]
        self.idle = False
        return super().act(obs)

    def undecided(self) -> list[int]:
        return super().undecided() if PLANTING == "in turn" or self.now < START else []

    def news(self, sales: dict[champion.Lot, int]) -> str:
        if self.token_planted == self.now:
            return "" if self.obs.posts_this_month else f"SELL CHICKPEA 0.1 MONTH {self.now + 1}"
        return super().news(sales) if CLAIMS == "honest" or self.now < START else ""

    def decide(self) -> Action:
        obs, action, chickpea = self.obs, super().decide(), champion.PLANT["CHICKPEA"]
        if self.now < START:
            return action
        if self.token_planted == self.now - 1 and obs.crop_age_months == 1:
            return champion.HARVEST_SELL
        if action in champion.PLANT.values():
            return self.plant(action)
        if action != champion.WAIT:
            return action
        if TINY_SALES and chickpea in obs.legal_actions:
            self.token_planted = self.now
            return chickpea
        return champion.SELL_INVENTORY if self.spoils_a_sale() else self.claim()

    def others(self) -> list[Any]:
        return [farm for seat, farm in enumerate(self.obs.farms) if farm.active and seat != self.obs.player]

    def plant(self, action: Action) -> Action:
        waiting = self.obs.slots_left > 2 and not all(farm.active_crop_type for farm in self.others())
        if PLANTING in ("last", "shadow") and waiting:
            return self.stall() or action
        fresh = [farm.active_crop_type for farm in self.others() if farm.active_crop_type and not farm.crop_age_months]
        copies = [champion.PLANT[champion.NAMES[crop]] for crop in fresh]
        if PLANTING == "shadow" and copies and action not in copies and copies[0] in self.obs.legal_actions:
            return copies[0]
        return action

    def stall(self) -> Action:
        """Hold the month open for free: with a loan that there is time to repay, or with a post."""
        obs = self.obs
        if champion.REPAY_LOAN in obs.legal_actions:
            return champion.REPAY_LOAN
        if not obs.posts_this_month and (obs.slots_left <= 2 or not obs.active_crop_type):
            return post("Just a moment.")
        return champion.TAKE_LOAN if champion.TAKE_LOAN in obs.legal_actions and obs.slots_left > 2 else champion.WAIT

    def spoils_a_sale(self) -> bool:
        obs, crop = self.obs, self.obs.stored_crop_type
        if not (name := champion.NAMES[crop]):
            return False
        ages = [farm.crop_age_months for farm in self.others() if farm.active_crop_type == crop]
        if BREAK_HYPE and ages and name in obs.market.hype and obs.market.hype[name].phase == "PEAK":
            return True
        lines = [line for posted in obs.forum if posted.player != obs.player for line in posted.text.split(";")]
        booked = any(name in line and line.endswith(f"MONTH {self.now + 1}") for line in lines)
        price = obs[f"market_price_crop_{crop}"] / (obs.market.params[name].base * obs.inflation_factor)
        return price > FRONT_RUN and (booked or self.config.cropParams[name].growthMonths - 1 in ages)

    def claim(self) -> Action:
        obs, growing = self.obs, champion.NAMES[self.obs.active_crop_type]
        crops = {champion.NAMES[obs.stored_crop_type]} - {""}
        if growing and obs.crop_age_months + 1 >= self.config.cropParams[growing].growthMonths:
            crops.add(growing)
        last_slot = {"laundered": 1, "withdrawn": 2}.get(CLAIMS)
        if not (crops and last_slot) or obs.slots_left < last_slot:
            return champion.WAIT
        if obs.slots_left == last_slot and champion.POST in obs.legal_actions:
            return post("; ".join(f"SELL {name} 1.0 MONTH {self.now + 1}" for name in sorted(crops)))
        return self.stall()


adversaries: dict[int, Adversary] = {}


def trickster(obs: Any, config: Any) -> Action:
    if obs.player not in adversaries or obs.step <= adversaries[obs.player].obs.step:
        adversaries[obs.player] = Adversary(obs, config)
    return adversaries[obs.player].act(obs)
