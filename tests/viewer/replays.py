"""Scripted games for the viewer's tests, played by the real interpreter, and ways to read the page."""

import json
from functools import cache

import croprl_league

MARKUP = "</script></plaintext><img src=x onerror=alert(1)><!-- &lt; ' \" <b>bold</b>"

# Rules that the scripts below count on, whatever the defaults are.
RULES = {
    "seed": 11,
    "maxMonths": 14,
    "actionSlots": 2,
    "initialCash": 10000,
    "monthlyFixedCost": 200,
    "maxStorageAge": 3,
    "hypeProbability": 1,
    "demandShockProbability": 0.5,
    "offSeasonMultiplier": 1,
    "weatherSeasonalBaselines": {"WINTER": 0.0, "SPRING": 0.8, "SUMMER": 0.8, "MONSOON": 0.8},
    "weatherSigma": 0,
    "weatherSigmaRealisation": 0,
    "cropParams": {"CORN": {"waterUtilised": 0.45}},
    "marketParams": {"CORN": {"I0": 4, "above_func": "linear", "above_target": 0.3}},
}


def scripted(actions, otherwise="WAIT"):
    """A bot that answers `actions[k]` in step k. An exception among them is raised."""

    def bot(obs):
        action = actions.get(obs.step, otherwise)
        if isinstance(action, Exception):
            raise action
        return action

    return bot


def village_bots():
    """The last bot never waits, so every month has two steps: steps 2m and 2m + 1 are in month m."""
    return [
        scripted({0: "PLANT_CORN", 8: "HARVEST_SELL", 9: "TAKE_LOAN"}),
        scripted({0: 1, 9: 7}),  # sells in the month's last step, into the same glut
        scripted({0: "plant_wheat", 6: "HARVEST_STORE"}),  # and lets it spoil
        scripted({0: "PLANT_CHICKPEA"}),  # and lets it rot
        scripted({2: "REPAY_LOAN", 3: "REPAY_LOAN", 5: "dance"}),
        scripted({4: ValueError("no plan")}),
        scripted({}, otherwise="FERTILIZE"),  # until it is bankrupt
        scripted({2: {"action_id": 11, "forum_message": "Keep off corn"}}, otherwise="POST_MESSAGE"),
    ]


def play(bots, **settings):
    env = croprl_league.make(configuration=RULES | settings)
    env.run(bots)
    return env


@cache
def _village_json():
    env = play(village_bots())
    env.info["TeamNames"] = ["early", "late", "hoarder", "sleeper", "clumsy", "crasher", "spender", "talker"]
    return json.dumps(env.toJSON())


def village_replay():
    return json.loads(_village_json())


def amount(text):
    """The number in a text such as "−₹1,234"."""
    return float(text.replace("−", "-").replace("₹", "").replace(",", ""))


def shown_step(page):
    return int(page.get_by_label("Step", exact=True).input_value())


def go_to(page, step):
    page.get_by_label("Step", exact=True).fill(str(step))


def copy_with(page, button):
    """Press a copy button, and wait until the page says that it has copied."""
    page.evaluate("void (setTimeout = () => 0)")  # or the notice could be gone before a slow machine looks
    page.get_by_role("button", name=button).click()
    page.get_by_role("status").get_by_text("copied").wait_for()


def texts(page, selector):
    return page.locator(selector).all_text_contents()
