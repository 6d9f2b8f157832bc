"""What a tuning run keeps beside its games: its plan, each round's candidates, and where the search stands."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import msgspec

from croprl_league.errors import InputError
from croprl_league.league.pairing.schedule import PairedGames
from croprl_league.league.runs.plan import Plan
from croprl_league.league.store import Store
from croprl_league.league.tuning.search.effects import Effect
from croprl_league.league.tuning.search.rounds import HEAT, Round
from croprl_league.league.tuning.space import FORMAT_VERSION, Goal, Values

FEWEST_GAMES = 2 * HEAT
_TEST_SHARE, _FEWEST_TEST_GAMES = 0.2, 40


class TuningPlan(Plan, frozen=True, kw_only=True):
    """Its first bot is tuned against the rest. Every candidate's games are stored as that bot's."""

    goal: Goal

    @property
    def search_games(self) -> int:
        """The others are kept for the final test."""
        most = self.goal.max_games
        return int(most - max(_TEST_SHARE * most, min(_FEWEST_TEST_GAMES, most / 2))) // HEAT * HEAT

    def schedule(self) -> PairedGames:
        """Heats take their seeds, seats and fields from its first pairs."""
        return PairedGames(self.conditions, len(self.sources) + 1, self.search_games // 2)

    def test_folder(self, folder: Path) -> Path:
        """A search that is given more games gets a test of its own."""
        return folder / f"test-{self.search_games}"


class Outlook(msgspec.Struct, frozen=True):
    """Where the search stands, after its last whole round."""

    games: int
    leader: Values
    effects: dict[str, list[Effect]]


def tuning_plan(store: Store) -> TuningPlan:
    if not (goal := (store.fact(Plan.FACT) or {}).get("goal")):
        raise InputError(f"{store.folder} does not hold a run of tune.")
    if goal["format_version"] > FORMAT_VERSION:
        raise InputError(f"{store.folder} was written by a newer CropRL League. Upgrade to open it.")
    plan: TuningPlan = store.fact(Plan.FACT, TuningPlan)
    return plan


def stored_outlook(store: Store) -> Outlook:
    originals = {one.name: one.original for one in tuning_plan(store).goal.space}
    return store.fact("outlook", Outlook) or Outlook(0, originals, {})


def keep_outlook(store: Store, outlook: Outlook) -> None:
    if outlook.games > stored_outlook(store).games:
        store.set_fact("outlook", outlook)


def stored_rounds(store: Store) -> Iterator[Round]:
    for number in count(1):
        if not (found := store.fact(f"round {number}", Round)):
            return
        yield found


def keep_round(store: Store, number: int, played: Round) -> None:
    """Before any of its games, so that a run goes on with the same candidates on any machine."""
    store.set_fact(f"round {number}", played)
