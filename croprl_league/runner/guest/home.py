"""Where a bot lives: its own writable view of its files, its environment, and its program."""

import os
import sys
from typing import TYPE_CHECKING, Any

from croprl_league.notes import outbox
from croprl_league.runner.guest.loading import ENTRY, Program
from croprl_league.runner.guest.reuse import compiled
from croprl_league.runner.guest.seeding import Generators
from croprl_league.runner.guest.variables import watch_variables
from croprl_league.runner.guest.wire import KAGGLE_FOLDER

if TYPE_CHECKING:
    from croprl_league.runner.guest.sandbox.confinement import Confinement


class Home:
    def __init__(self, setup: dict[str, Any], confinement: "Confinement | None") -> None:
        """`setup` is a `process.child.Setup`. No code of the bot's runs yet."""
        self.folder: str = setup["folder"]
        self.label: str = setup["label"]
        self.raw_path = None if setup["remote"] else os.path.join(self.folder, ENTRY)
        self.confinement, self.generators = confinement, Generators()
        self.notes = outbox  # for the runner, sent before the next answer
        self.offsets: dict[int, int] = {}  # in the files that a head start left open
        if confinement and confinement.namespaces:
            confinement.mount(setup["snapshot"])
            temporary = "/tmp"
            self.writable = [self.folder, temporary, "/dev/shm"]
        else:
            temporary = os.path.join(os.path.dirname(self.folder), "tmp")
            self.writable = [self.folder, temporary]
            os.mkdir(temporary)
            _copy(setup["snapshot"], self.folder)
        os.chdir(self.folder)
        if confinement:
            _use_own_folders(temporary)
            confinement.limit_cell(self.writable)
            watch_variables(sys.path + confinement.readable, lambda missed: self.notes.update(missed=missed))
        os.environ.update(setup["environment"])
        compiled.unpack(setup["compiled"], self.folder)
        self.program = Program(os.path.join(self.folder, ENTRY))

    def enter(self, entropy: int) -> None:
        """In the process that is about to run the bot's code."""
        if self.confinement:
            self.confinement.lock()
        for descriptor, offset in self.offsets.items():  # a fork shares them with the games before it
            os.lseek(descriptor, offset, os.SEEK_SET)
        self.generators.seed(entropy)


def _use_own_folders(temporary: str) -> None:
    os.environ["HOME"] = os.environ["TMPDIR"] = temporary
    del os.environ["NUMBA_CACHE_DIR"]  # the server's, which a bot can't write to
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = temporary
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


def _copy(snapshot: str, folder: str) -> None:
    """Without namespaces nothing can be put at Kaggle's path, so in the copy's Python files it becomes the copy's."""
    for parent, _, names in os.walk(snapshot):
        target = os.path.normpath(os.path.join(folder, os.path.relpath(parent, snapshot)))
        os.makedirs(target, exist_ok=True)
        for name in names:
            original, copy = os.path.join(parent, name), os.path.join(target, name)
            # Each gets its run bit, because chmod does nothing for a bot that Landlock alone confines.
            with open(original, "rb") as source, open(copy, "wb", opener=_runnable) as file:
                if name.endswith(".py"):
                    file.write(source.read().replace(KAGGLE_FOLDER.encode(), os.fsencode(folder.replace(os.sep, "/"))))
                while block := source.read(2**20):
                    file.write(block)
            os.utime(copy, ns=(0, os.stat(original).st_mtime_ns))  # numba's cache goes by it


def _runnable(path: str, flags: int) -> int:
    return os.open(path, flags, 0o755)
