"""Findings in words and round figures, for the terminal and the report alike."""

from collections.abc import Container, Mapping
from typing import TYPE_CHECKING

from croprl_league.text import printable

if TYPE_CHECKING:
    from croprl_league.league.comparison import Comparison, Contrast, Difference
    from croprl_league.league.results.standings import Interval, Ranking

_WHOLE_FROM = 100
_ILLEGAL_WORTH_A_NOTE = 1  # in each game, on average
_SEEDS_TO_SUSPECT_IDLING = 2


def amount(value: float | None, sign: str = "") -> str:
    """Whole for money, with decimals for games that score in ones. `sign` is "+" to show a plus."""
    if value is None:
        return "-"
    return f"{value:{sign if value else ''}z,.{0 if abs(value) >= _WHOLE_FROM or value == round(value) else 2}f}"


def plus_minus(interval: "Interval | None", whole: bool = False) -> str:
    if not interval:
        return "±?"
    radius = (interval[1] - interval[0]) / 2
    return f"±{amount(round(radius) if whole else radius)}"


def estimate(value: float | None, interval: "Interval | None", sign: str = "") -> str:
    if value is None:
        return "-"
    rough = interval and interval[1] - interval[0] >= _WHOLE_FROM
    return f"{amount(round(value) if rough else value, sign)} {plus_minus(interval, whole=bool(rough))}"


def share(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.0%}"


def parameters(values: Mapping[str, object]) -> str:
    return printable(", ".join(f"{name}={value}" for name, value in values.items())[:200])


def illegal(count: int | None) -> str:
    return "not measured" if count is None else f"{count:,}"


def duration(seconds: float) -> str:
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


def span(interval: "Interval | None") -> str:
    if not interval:
        return "too few seeds"
    whole = interval[1] - interval[0] >= _WHOLE_FROM
    return " to ".join(amount(round(end) if whole else end, "+") for end in interval)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def label(name: str) -> str:
    return name.replace("_", " ")


def headline(ranking: "Ranking") -> str:
    first, *others = ranking.standings
    if not others:
        return f"{first.bot} played alone."
    if all(ranking.told_apart(0, other) for other in range(1, 1 + len(others))):
        return f"{first.bot} is the strongest."
    return f"{first.bot} leads, but not yet beyond luck."


def close_calls(ranking: "Ranking") -> list[str]:
    if len(ranking.standings) > 1 and all(row.rating_interval is None for row in ranking.standings):
        return ["No two bots can be told apart yet: one seed gives no intervals."]
    return [f"{above} and {below} can't be told apart yet." for above, below in ranking.close_calls()]


def suspicions(ranking: "Ranking", spared: Container[str] = ()) -> list[str]:
    """Signs that a bot is not doing what its author thinks."""
    lines = []
    for row in ranking.standings:
        scores = set(row.score_percentiles)
        if len(scores) == 1 and row.seeds >= _SEEDS_TO_SUSPECT_IDLING and not row.failures and row.bot not in spared:
            lines.append(f"{row.bot} scored exactly {amount(scores.pop())} in every game. Is it doing anything?")
        if row.illegal_actions and row.illegal_actions >= _ILLEGAL_WORTH_A_NOTE * row.games:
            lines.append(f"{row.bot} had {row.illegal_actions / row.games:,.1f} actions a game refused as illegal.")
    return lines


def token_counts(ranking: "Ranking") -> list[str]:
    return [
        f"{row.bot} used {row.prompt_tokens:,} prompt and {row.completion_tokens:,} completion tokens."
        for row in ranking.standings
        if row.prompt_tokens or row.completion_tokens
    ]


def verdict(result: "Comparison") -> str:
    margin = f"{amount(result.margin)} in {result.by}"
    return {
        "better": f"{result.new} is better than {result.old}.",
        "worse": f"{result.new} is worse than {result.old}.",
        "same": f"No difference above {margin} between {result.new} and {result.old}.",
        "undecided": f"{result.new} and {result.old} can't be told apart yet, and may differ by more than {margin}.",
    }[result.verdict]


def evidence(result: "Comparison") -> str:
    deciding: Difference = getattr(result.overall, result.by)
    alike = f" They scored exactly alike on {counted(result.equal_seeds, 'seed')}." if result.equal_seeds else ""
    score, placing = result.overall.score.interval, result.overall.placing.interval
    at_odds = score and placing and (min(score[0], placing[0]) > 0 or max(score[1], placing[1]) < 0)
    warning = " Score and placing point opposite ways." if at_odds else ""
    warning += "".join(f" {bot} played {counted(n, 'fallback')}." for bot, n in result.fallbacks.items() if n)
    return (
        f"Mean {result.by} {amount(deciding.new)} against {amount(deciding.old)}: {amount(deciding.difference, '+')} "
        f"(95%: {span(deciding.interval)}), from {counted(result.games, 'game')} "
        f"on {counted(result.overall.seeds, 'seed')}.{alike}{warning}"
    )


def contrasts(result: "Comparison") -> list[tuple[str, "Contrast"]]:
    """The whole, and then its parts where there are several."""
    opponents = [(f"With {name}", part) for name, part in result.opponents.items()]
    climates = [(f"In {name}", part) for name, part in result.climates.items()]
    parts = [(name, part) for name, part in opponents + climates if part.seeds < result.overall.seeds]
    return [("Overall", result.overall), *parts]
