"""A bot's files, laid out for this very process to run, with its code under the names of its author's own files."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from croprl_league.agents import Agent
from croprl_league.runner.bots.packing import write_bot
from croprl_league.runner.bots.record import Bot
from croprl_league.runner.bots.usage.places import own_places
from croprl_league.runner.guest.loading import ENTRY, Program
from croprl_league.runner.guest.seeding import Generators
from croprl_league.runner.guest.wire import KAGGLE_FOLDER


class WorkingCopy:
    """Also the import hook for its modules."""

    def __init__(self, folder: Path, originals: dict[str, Path]) -> None:
        self.entry, self._folder, self._originals = folder / ENTRY, folder, originals

    def load(self, entropy: int) -> Agent:
        Generators().seed(entropy)
        program = Program(str(self.entry))
        program.code = self.compile(self.entry)
        return program.load()

    def compile(self, path: Path) -> CodeType:
        source = path.read_bytes().replace(KAGGLE_FOLDER.encode(), os.fsencode(self._folder.as_posix()))
        shown = self._originals.get(path.relative_to(self._folder).as_posix(), path)
        return compile(source, shown, "exec", dont_inherit=True)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = None if name in sys.stdlib_module_names else PathFinder.find_spec(name, path or [str(self._folder)])
        if not (spec and spec.origin and spec.origin.endswith(".py") and self._folder in Path(spec.origin).parents):
            return None
        spec.loader = _Loader(name, spec.origin, self)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, copy: WorkingCopy) -> None:
        super().__init__(name, path)
        self._copy = copy

    def get_code(self, fullname: str) -> CodeType:
        return self._copy.compile(Path(self.path))


@contextlib.contextmanager
def working_copy(bot: Bot, own_file: Path | None) -> Iterator[WorkingCopy]:
    """Afterwards the process is as it was. The bot's modules load afresh, even in a notebook that has imported them."""
    tops = {name.partition("/")[0].removesuffix(".py") for name in bot.files if name.endswith(".py")}

    def own_modules() -> list[str]:
        return [name for name in sys.modules if name.partition(".")[0] in tops - sys.stdlib_module_names]

    originals = _originals(bot, own_file) if own_file else {}
    with tempfile.TemporaryDirectory(prefix="croprl-") as folder, contextlib.chdir(folder):
        write_bot(bot, Path(folder).resolve())
        set_aside = {name: sys.modules.pop(name) for name in own_modules()}
        path, finders, environment = sys.path[:], sys.meta_path[:], dict(os.environ)
        sys.meta_path.insert(0, copy := WorkingCopy(Path(folder).resolve(), originals))
        os.environ.update(bot.environment)
        try:
            yield copy
        finally:
            for name in own_modules():
                del sys.modules[name]
            sys.modules.update(set_aside)
            sys.path[:], sys.meta_path[:] = path, finders
            os.environ.clear()
            os.environ.update(environment)


def _originals(bot: Bot, own_file: Path) -> dict[str, Path]:
    """By path in the bot: beside its own file, or in one of its author's packages."""
    found = {}
    for name in (name for name in bot.files if name.endswith(".py")):
        top, _, rest = name.partition("/")
        paths = [own_file.parent / name, *(place.real / rest for place in own_places(top.removesuffix(".py")))]
        if path := next(filter(Path.is_file, paths), None):
            found[name] = path
    return found | {ENTRY: own_file}
