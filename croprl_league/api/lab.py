"""`Lab`: one folder that rates all your versions."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from croprl_league.api.display import frame_of, page_in_a_frame
from croprl_league.api.runs import Bots, Replays, Run, replays_choice
from croprl_league.errors import InputError, command_line, whole_number
from croprl_league.games import load_game
from croprl_league.league.bot_copies import kept_bot, url_bot_ids
from croprl_league.league.lab import members
from croprl_league.league.lab.members import Member
from croprl_league.league.lab.overview import Overview, overview
from croprl_league.league.lab.playing import play_lab
from croprl_league.league.options import (
    MachineOptions,
    Options,
    PathLike,
    bots_listed,
    checked_options,
    conditions_from,
    executor_from,
    suited_to,
    with_permissions,
)
from croprl_league.league.results.diagnosis import Diagnosis
from croprl_league.league.results.failures import failure_lines
from croprl_league.league.results.findings import Findings, findings
from croprl_league.league.runs.folders import new_store, sole_player
from croprl_league.league.runs.resuming import check_same_conditions, game_under_same_rules
from croprl_league.league.store import FILE_NAME, Store
from croprl_league.progress import note
from croprl_league.runner.bots.bot import Bot, load_bots
from croprl_league.runner.bots.packing import write_bot

if TYPE_CHECKING:
    from pandas import DataFrame


class Lab(Run):
    """The lab in this folder, which the first `add` makes. It has the tables of a `Run`, always up to date."""

    def __init__(self, folder: PathLike) -> None:
        super().__init__(os.path.expanduser(folder))

    def add(
        self, bots: Bots, *, name: str | None = None, family: str | None = None, **options: Unpack[Options]
    ) -> list[Member]:
        """Keep a copy of each bot, once it has loaded. The first call's options fix the lab's game and settings."""
        chosen = checked_options(options)
        if (self._place / FILE_NAME).exists():
            with self.open_store() as store:
                store.require_writable()
                conditions = members.lab_conditions(store)
            check_same_conditions(self.folder, conditions, chosen)
        else:
            conditions = conditions_from(chosen, None)
        game = game_under_same_rules(self.folder, conditions)
        given = bots_listed(bots, game)
        if not given or (name and len(given) > 1):
            raise InputError("--name is for one bot." if given else "Name a bot to add.")
        loaded = load_bots(given, game)
        with executor_from(chosen) as executor:
            executor.check_bots(conditions, with_permissions(loaded, game, chosen))
        if not (self._place / FILE_NAME).exists():
            with new_store(self._place, game.name) as store:
                store.set_fact(members.LAB, conditions)
            store.close()
        with self.open_store() as store, store.transaction():
            added = [members.add_member(store, *pair, name, family) for pair in zip(loaded, given, strict=True)]
        note(f"The lab has this bot already, as {member.name}." for member, new in added if not new)
        return [member for member, _ in added]

    def retire(self, *names: str) -> list[Member]:
        """They play no more, and their games stay. Adding one again brings it back."""
        with self.open_store() as store:
            store.require_writable()
            return members.retire(store, list(names))

    def run(
        self,
        games: int | None = None,
        *,
        replays: Replays | None = None,
        mix_families: bool = False,
        **options: Unpack[MachineOptions],
    ) -> Self:
        """Play the games that tell most: by default until every newcomer is placed, or 100 if there is none."""
        chosen, keep = checked_options(options, MachineOptions), replays_choice(replays) == "all"
        games = games if games is None else whole_number("games", games, 1, 10**9)
        with self.open_store() as store:
            store.require_writable()
            before = store.last_game()
            urls = url_bot_ids(store)
            agents = [self.bot(one.name) for one in members.members(store) if one.id in urls and not one.retired]
            with sole_player(store.folder), executor_from(suited_to(agents, chosen)) as executor:
                play_lab(store, executor, games, keep, mix_families, chosen)
            note(failure_lines(store, before))
        return self

    def bot(self, name: str) -> Bot:
        """The lab's copy, which any function takes as a bot."""
        with self.open_store() as store:
            kept = kept_bot(store, members.member_named(store, name).id, load_game(store.game))
        assert kept
        return kept

    def export(self, name: str, out: PathLike | None = None) -> Path:
        """Write a bot back out, as a .py file, a folder or a .tar.gz. Nothing is overwritten."""
        bot = self.bot(name)
        path = Path(os.path.expanduser(out or bot.name.replace("/", "-") + ".py" * (len(bot.files) == 1)))
        if path.exists():
            raise InputError(f"{path} exists already. Choose another --out.")
        write_bot(bot, path)
        return path

    def overview(self) -> Overview:
        with self.open_store() as store:
            return overview(store)

    @property
    def findings(self) -> Findings:
        found = self.overview()
        return Findings(None, found.games, True, found.ranking, [], None)

    @property
    def bots(self) -> "DataFrame":
        """A row for each bot, as they were added: its family, date, commit, parameters, and if it is retired."""
        with self.open_store() as store:
            return frame_of(members.members(store))

    @property
    def copies(self) -> "DataFrame":
        """How the leaders do among their own copies."""
        return frame_of(self.overview().copies)

    @property
    def warnings(self) -> list[str]:
        """Where one rating hides a cycle."""
        return self.overview().warnings

    def open_store(self) -> Store:
        if not (self._place / FILE_NAME).exists():
            raise InputError(
                f"{self.folder} holds no lab. To make one: {command_line('lab', 'add', self.folder, 'BOT')}"
            )
        return super().open_store()

    def write_report(self, found: Overview | None = None) -> Path:
        from croprl_league.web.report.lab import lab_page
        from croprl_league.web.report.page import save_report

        with self.open_store() as store:
            store.require_writable()
            return self.folder / save_report(store, lab_page(store, found or overview(store))).name

    def __repr__(self) -> str:
        return f"Lab({str(self.folder)!r})"

    def _repr_html_(self) -> str | None:
        from croprl_league.web.report.lab import lab_page

        if not (self._place / FILE_NAME).exists():
            return None
        with self.open_store() as store:
            return page_in_a_frame(lab_page(store, overview(store)), "Lab")

    def _diagnoses(self) -> list[Diagnosis]:
        with self.open_store() as store:
            return findings(store).diagnoses
