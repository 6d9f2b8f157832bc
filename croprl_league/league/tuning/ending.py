"""The end of a run: the winner meets the original on seeds that the search never saw, and is written out."""

import contextlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from croprl_league.errors import InputError
from croprl_league.league.comparison import Comparison, SequentialTest, play_until_decided
from croprl_league.league.options import MachineOptions
from croprl_league.league.runs.plan import Question, make_plan, stored_plan
from croprl_league.league.runs.playing import play_run
from croprl_league.league.store import FILE_NAME, Store
from croprl_league.league.tuning.records import stored_outlook, tuning_plan
from croprl_league.progress import note
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.bots.packing import write_bot
from croprl_league.runner.bots.parameters import with_parameters
from croprl_league.seeds import derive_seed

BEST_NAMES = ("best.py", "best.tar.gz")
_QUESTIONS = {"score": Question("score", 0.01, True), "placing": Question("placing", 0.05, False)}


class Ending(msgspec.Struct, frozen=True):
    games: int  # that the search was given
    file: str  # one of BEST_NAMES
    digest: str  # of the bot in that file
    test: Comparison | None  # None if the winner is the original


def stored_ending(store: Store) -> Ending | None:
    ending: Ending | None = store.fact("ending", Ending)
    return ending if ending and ending.games == tuning_plan(store).search_games else None


def end_search(store: Store, bots: Sequence[Bot], options: MachineOptions) -> None:
    """A winner that the test shows to be worse is not written: the original is."""
    original = bots[0]
    winner = replace(with_parameters(original, stored_outlook(store).leader), name=f"{original.name}-tuned")
    test = None if winner.digest == original.digest else _tested(store, [winner, *bots], options)
    best = original if test and test.verdict == "worse" else winner
    path, earlier = store.folder / BEST_NAMES[len(best.files) > 1], store.fact("ending", Ending)
    if not (earlier and earlier.digest == best.digest and path.exists()):  # its owner may have edited it since
        if earlier and path.exists():
            path.replace(path.with_name(path.name.replace("best", f"best-{earlier.games}")))
        write_bot(best, path)
    store.set_fact("ending", Ending(tuning_plan(store).search_games, path.name, best.digest, test))


def _tested(store: Store, bots: Sequence[Bot], options: MachineOptions) -> Comparison | None:
    search = tuning_plan(store)
    folder, pairs = search.test_folder(store.folder), (search.goal.max_games - search.search_games) // 2
    seed = derive_seed(search.conditions.seed, folder.name)
    conditions = msgspec.structs.replace(search.conditions, seed=seed)
    plan = make_plan(conditions, bots, bots, max(pairs, planned := _planned(folder)), False, _QUESTIONS[search.goal.by])
    note([f"The search is over. Its winner now plays the original on new seeds, in {folder}."])
    play_run(plan, bots, play_until_decided, options, folder, folder if planned else None)
    with Store(folder) as test:
        return SequentialTest(test).comparison()


def _planned(folder: Path) -> int:
    """The pairs of a test that has begun. One that was killed before it had a plan is cleared away."""
    with contextlib.suppress(InputError), Store(folder) as test:
        return stored_plan(test).episodes
    if {path.name.partition("-")[0] for path in folder.glob("*")} == {FILE_NAME}:
        shutil.rmtree(folder)
    return 0
