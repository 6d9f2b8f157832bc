"""All that a run's games show, worked out once for the terminal, the report and the export."""

from dataclasses import dataclass

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.league.comparison import Comparison, SequentialTest
from croprl_league.league.results import formatting
from croprl_league.league.results.diagnosis import Diagnosis, diagnose
from croprl_league.league.results.standings import Ranking, ranking
from croprl_league.league.runs.plan import Plan, holds_search
from croprl_league.league.store import Store


@dataclass(frozen=True)
class Findings:
    plan: Plan | None  # a single game has none
    games: int
    finished: bool
    ranking: Ranking
    diagnoses: list[Diagnosis]  # best first; in a comparison, only of its two bots
    comparison: Comparison | None

    @property
    def close_calls(self) -> list[tuple[str, str]]:
        """A comparison has one verdict, its own."""
        if result := self.comparison:
            return [(result.new, result.old)] * (result.verdict in ("same", "undecided"))
        return self.ranking.close_calls()

    @property
    def suspicions(self) -> list[str]:
        """A bundled bot may do nothing on purpose."""
        bundled = load_game(self.plan.conditions.game).bundled_bots() if self.plan else ()
        return formatting.suspicions(self.ranking, spared=bundled)


def check_has_games(store: Store) -> None:
    if not store.count_games():
        raise InputError(f"{store.folder} holds no finished game of eval, compare or play.")


def check_can_rank(store: Store) -> None:
    """A search stores every candidate's games under one bot, whose means would describe none of them."""
    if holds_search(store):
        raise InputError(
            f"{store.folder} holds a search of many candidates, so it has no standings. Its test-N folder has the "
            "winner's and the original's. For the search's own games, use --table trials, or .trials in Python."
        )


def findings(store: Store) -> Findings:
    check_has_games(store)
    check_can_rank(store)
    plan, games, ranks = store.fact(Plan.FACT, Plan), store.count_games(), ranking(store)
    test = SequentialTest(store) if plan and plan.question else None
    if comparison := test.comparison() if test else None:
        new, old, *_ = store.bot_names()
        best_first = [new, old] if comparison.overall.score.difference > 0 else [old, new]
        diagnoses = diagnose(store, best_first, last_game=comparison.games, game=store.game)
    else:
        diagnoses = diagnose(store, [row.bot_id for row in ranks.standings], game=store.game)
    return Findings(
        plan=plan,
        games=games,
        finished=test.over if test else not plan or games == plan.games,
        ranking=ranks,
        diagnoses=diagnoses,
        comparison=comparison,
    )
