"""`evaluate`, and the `Run` that it gives."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

import msgspec

from croprl_league.api.display import frame_of, page_in_a_frame
from croprl_league.errors import InputError, whole_number
from croprl_league.league.options import (
    Options,
    PathLike,
    bots_listed,
    checked_options,
    conditions_from,
    game_from,
    with_permissions,
)
from croprl_league.league.results import export, formatting
from croprl_league.league.results.failures import failure_lines
from croprl_league.league.runs.plan import make_plan
from croprl_league.league.runs.playing import play_missing, play_run
from croprl_league.league.runs.resuming import check_as_planned, extended, resumed
from croprl_league.league.store import MAIN_SERIES, Store
from croprl_league.progress import note
from croprl_league.replays.replay import Replay, load_replay
from croprl_league.runner.bots.bot import BotSource, load_bots

if TYPE_CHECKING:
    from pandas import DataFrame

    from croprl_league.league.results.diagnosis import Diagnosis
    from croprl_league.league.results.findings import Findings

Bots = BotSource | Iterable[BotSource] | Mapping[str, BotSource]
Replays = Literal["all", "none"] | bool

DEFAULT_EPISODES, MOST_EPISODES = 10, 10**7


class Run:
    """The results in a folder. Its tables have the columns of `--json`. In Jupyter, it shows as its report."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self._place = self.folder.absolute()  # a notebook may change its working folder

    @cached_property
    def findings(self) -> "Findings":
        from croprl_league.league.results.findings import findings  # scipy is slow to import

        with self.open_store() as store:
            return findings(store)

    @property
    def seed(self) -> int | None:
        """It plays the same games again."""
        return self.findings.plan.conditions.seed if self.findings.plan else None

    @property
    def finished(self) -> bool:
        return self.findings.finished

    @property
    def standings(self) -> "DataFrame":
        """A row for each bot, best first."""
        return frame_of(self.findings.ranking.standings)

    @property
    def games(self) -> "DataFrame":
        """A row for each game, with lists in seat order."""
        with self.open_store() as store:
            return frame_of(export.games_json(store))

    @property
    def seats(self) -> "DataFrame":
        """A row for each seat of each game."""
        with self.open_store() as store:
            return frame_of(export.seat_rows(store))

    @property
    def head_to_head(self) -> "DataFrame":
        """How often the row's bot finished above the column's, with half for a tie."""
        names = [row.bot for row in self.findings.ranking.standings]
        return frame_of(self.findings.ranking.points.tolist(), index=names, columns=names)

    @property
    def not_told_apart(self) -> list[tuple[str, str]]:
        return self.findings.close_calls

    @property
    def diagnosis(self) -> "DataFrame":
        """Where the money went in a mean game: a row for each section and line, and a column for each bot."""
        books = {one.bot: one.accounts for one in self._diagnoses() if one.accounts}
        lines = [(section, line) for section, lines in next(iter(books.values()), {}).items() for line in lines]
        rows = [[*line, *(book[line[0]][line[1]] for book in books.values())] for line in lines]
        return frame_of(rows, columns=["section", "line", *books]).set_index(["section", "line"])

    def replay(self, number: int = 1) -> Replay:
        """Of the game with this `number`."""
        with self.open_store() as store:
            found = list(store.games_where("series = ? AND number = ?", MAIN_SERIES, int(number)))
        if not found:
            raise InputError(f"{self.folder} has no game {number}. Games are numbered from 1.")
        if not found[0].replay:
            raise InputError(f"{self.folder} keeps no replay of game {number}. To keep them, use replays='all'.")
        return load_replay(self._place / found[0].replay)

    def write_report(self) -> Path:
        from croprl_league.web.report import write_report

        with self.open_store() as store:
            store.require_writable()
            return self.folder / write_report(store, self.findings).name

    def open_store(self) -> Store:
        return Store(self.folder if self.folder.absolute() == self._place else self._place)

    def __repr__(self) -> str:
        return f"<Run in {self.folder}, {formatting.counted(self.findings.games, 'game')}: {self._headline()}>"

    def _diagnoses(self) -> list["Diagnosis"]:
        return self.findings.diagnoses

    def _headline(self) -> str:
        return formatting.headline(self.findings.ranking)

    def _repr_html_(self) -> str | None:
        from croprl_league.web.report import report_page

        with self.open_store() as store:
            return page_in_a_frame(report_page(store, self.findings), self._headline())

    def _conclude(self) -> None:
        with self.open_store() as store:
            note([*failure_lines(store), *self.findings.suspicions])
        self.write_report()


def evaluate(
    bots: Bots = (),
    *,
    against: Bots = (),
    episodes: int | None = None,
    replays: Replays | None = None,
    out: PathLike | None = None,
    resume: PathLike | None = None,
    **options: Unpack[Options],
) -> Run:
    """Rank bots in a round robin, as `croprl eval` does. With no bots, the bundled ones play.

    With `against`, it is a gauntlet: each of `bots` plays that field on the same seeds and seats, and they never meet.
    `episodes` (10) is the games for each lineup and climate. Results go to `out`, or to a new folder under runs/.
    `resume` takes a run's folder up again, with more `episodes` if they are given.
    """
    chosen = checked_options(options)
    game = game_from(chosen)
    given, field = bots_listed(bots, game), bots_listed(against, game)
    folder, earlier = run_folders(out, resume)
    episodes = episodes if episodes is None else whole_number("episodes", episodes, 1, MOST_EPISODES)
    if earlier:
        plan, loaded = resumed(earlier, "eval", given, field, chosen)
        check_as_planned(earlier, "replays", replays_choice(replays), replays_choice(plan.replays))
        plan = msgspec.structs.replace(plan, episodes=extended(earlier, "episodes", episodes, plan.episodes))
    else:
        if field and not given:
            raise InputError("Name the bots to test first, and then their field: croprl eval BOT... --against BOT...")
        sources = [*(given or game.bundled_bots()), *field]
        if not sources:
            raise InputError(f"{game.name} has no bundled bots. Name your own.")
        conditions = conditions_from(chosen, 1 + len(field) if field else len(sources))
        if field and conditions.players == 1:
            raise InputError("A solo game has no field. Leave out --against.")
        loaded = with_permissions(load_bots(sources, game), game, chosen)
        keep, challengers = replays_choice(replays) != "none", len(given) if field else 0
        plan = make_plan(conditions, sources, loaded, episodes or DEFAULT_EPISODES, keep, challengers=challengers)
    run = Run(play_run(plan, loaded, play_missing, chosen, folder, earlier))
    run._conclude()
    return run


def run_folders(out: PathLike | None, resume: PathLike | None) -> tuple[Path | None, Path | None]:
    folder, earlier = (None if one is None else Path(os.path.expanduser(one)) for one in (out, resume))
    if folder and earlier and folder.resolve() != earlier.resolve():
        raise InputError("--resume goes on in its own folder. Leave out --out.")
    return folder, earlier


def replays_choice(replays: Replays | None) -> str | None:
    if replays not in (None, True, False, "all", "none"):
        raise InputError(f"replays is {replays!r:.80}, but must be 'all' or 'none'.")
    return ("all" if replays else "none") if isinstance(replays, bool) else replays
