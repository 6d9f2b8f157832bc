"""An observation as text, for language models and terminals."""

from collections.abc import Mapping
from typing import Any

from croprl_league.games.croprl.observations import CROPS
from croprl_league.sim.names import ACTION_NAMES, CROP_NAMES
from croprl_league.text import printable

Seen = Mapping[str, Any]


def dashboard(seen: Seen, configuration: Seen) -> str:
    sections = [
        [calendar_line(seen, configuration)],
        [f"YOUR FARM (player {seen['player']})", *farm_lines(seen, configuration)],
        market_lines(seen, configuration),
        _neighbour_lines(seen),
        forum_lines(seen),
        _turn_lines(seen),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def calendar_line(seen: Seen, configuration: Seen) -> str:
    return (
        f"Month {seen['months_elapsed'] + 1} of {configuration['maxMonths']} "
        f"(calendar month {seen['current_month']}, {seen['current_season']}), {seen['slots_left']} slots left. "
        f"Expected rain {seen['expected_rainfall']:.2f}."
    )


def farm_lines(seen: Seen, configuration: Seen) -> list[str]:
    field = "fallow"
    if seen["active_crop_type"]:
        name = CROP_NAMES[seen["active_crop_type"]]
        crop = configuration["cropParams"][name]
        field = (
            f"{name}, age {seen['crop_age_months']} of {crop['growthMonths']} months, "
            f"health {seen['crop_health']:.2f}, yield potential {seen['expected_yield_potential']:.0%}, "
            f"wants water {crop['optimalWaterLevel']:.2f}"
        )
    store = "empty"
    if seen["stored_crop_type"]:
        store = (
            f"{seen['stored_amount']:.1f} t of {CROP_NAMES[seen['stored_crop_type']]}, "
            f"age {seen['stored_age_months']} (spoils after {configuration['maxStorageAge']})"
        )
    queued = ", ".join(f"{tons:.1f} t of {name}" for name, tons in seen["queued_tons"].items()) or "nothing"
    return [
        f"Field: {field}. Water {seen['current_water_level']:.2f}, nitrogen {seen['soil_nitrogen']:.2f}.",
        f"Store: {store}. Queued for sale: {queued}.",
        f"Cash {seen['cash_balance']:,.0f}, debt {seen['current_debt']:,.0f} at {seen['loan_interest_rate']:.0%}, "
        f"land {seen['current_land_price']:,.0f}, net worth {seen['net_worth']:,.0f}. "
        f"Months overdrawn: {seen['months_overdrawn']}.",
    ]


def market_lines(seen: Seen, configuration: Seen) -> list[str]:
    market, lines = seen["market"], ["MARKET (prices per ton; supply beyond I0 tons a month lowers the price)"]
    for index, name in CROPS:
        crop, curve, last = configuration["cropParams"][name], market["params"][name], market["last_clearing"][name]
        hype = market["hype"].get(name)
        lines += [
            f"{name}: spot {seen[f'market_price_crop_{index}']:,.0f} (base {curve['base']:,.0f}), "
            f"backlog {market['backlog'][name]:.1f} t, last month {last['tons']:.1f} t at {last['price']:,.0f}"
            + (f", hype {hype['phase']} {hype['level']:.2f}." if hype else "."),
            f"  Seed {seen[f'cost_seed_{index}']:,.0f}, {crop['baseYieldTons']:g} t in {crop['growthMonths']} months, "
            f"best in {'/'.join(crop['optimalSeasons']) or 'no season'}. I0 {curve['I0']:g} t; "
            f"{curve['T']:g} t over: -{curve['above_target']:.0%} ({curve['above_func']}), "
            f"under: +{curve['below_target']:.0%} ({curve['below_func']}).",
        ]
    return lines


def forum_lines(seen: Seen) -> list[str]:
    # A post is kept to one line, so that it can't pose as a part of the dashboard.
    posts = [
        f"Player {post['player']}, month {post['months_elapsed'] + 1}: {printable(post['text'])}"
        for post in seen["forum"]
    ]
    return ["FORUM (posts need not be true)", *posts] if posts else []


def _neighbour_lines(seen: Seen) -> list[str]:
    lines = [
        f"Player {seat}: {CROP_NAMES[farm['active_crop_type']]}, age {farm['crop_age_months']}"
        + ("" if farm["active"] else ", out of the game")
        for seat, farm in enumerate(seen["farms"])
        if seat != seen["player"]
    ]
    return ["NEIGHBOURS", *lines] if lines else []


def _turn_lines(seen: Seen) -> list[str]:
    legal = ", ".join(f"{action} {ACTION_NAMES[action]}" for action in seen["legal_actions"])
    return [
        f"Last reward {seen['reward']:+,.0f}. {seen['last_action_error'] or ''}".rstrip(),
        f"Irrigating costs {seen['cost_irrigate']:,.0f} and fertilizing {seen['cost_fertilize']:,.0f}. "
        f"A new loan costs {seen['current_interest_rate']:.0%} a year.",
        f"Legal actions: {legal}." if legal else "Your game is over.",
    ]
