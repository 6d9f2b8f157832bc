"""Pickles a function so that the same code and values give the same bytes, in any process and any folder."""

import io
import linecache
import os
import pickle
import re
import types
from pathlib import Path, PurePath
from typing import Any

import cloudpickle

from croprl_league.runner.bots.functions.reductions import special_reduction
from croprl_league.runner.bots.usage.places import is_own

_CLASS_ID = re.compile("[0-9a-f]{32}")  # cloudpickle draws one for each class
_FILENAME = 10  # among the arguments of types.CodeType


class Pickler(cloudpickle.Pickler):
    """functions/bot.py has the other half: what reads the persistent ids."""

    def __init__(self) -> None:
        self.output = io.BytesIO()
        super().__init__(self.output, pickle.HIGHEST_PROTOCOL)
        self.modules: set[str] = set()  # those that unpickling will import
        self.paths: set[str] = set()  # strings that may name files
        self.homes: dict[Path, None] = {}  # the folders that its own code is imported from
        self.lines: dict[str, dict[int, str]] = {}  # of its code, by the file's name in the bot
        self._file_names: dict[str, str] = {}
        self._sets: dict[int, tuple[int, Any]] = {}  # each is kept, so that its id stays its own

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):
            return self._reduce_code(value)
        if special := special_reduction(value):
            return special
        reduced = super().reducer_override(value)
        if reduced is NotImplemented:
            owner = value if isinstance(value, type | types.FunctionType) else type(value)
            self.modules.add(value.__name__ if isinstance(value, types.ModuleType) else str(owner.__module__))
            return reduced
        make, arguments, *rest = reduced
        if isinstance(value, types.FunctionType):
            self._note_home(value.__globals__)
            arguments[1].pop("__file__", None)  # it goes with the function's globals, if it is used
        elif rest:
            rest[0][0].pop("__slotnames__", None)  # a cache, which only a class that was pickled before has
        return (
            make,
            tuple(None if isinstance(one, str) and _CLASS_ID.fullmatch(one) else one for one in arguments),
            *rest,
        )

    def persistent_id(self, value: Any) -> Any:
        kind = type(value)
        if kind is _InBot:
            return ["path", value.path.encode(), str]
        if (kind is str and len(value) < 1000) or isinstance(value, PurePath):
            return self._path_id(value)
        if (kind is set or kind is frozenset) and value and all(map(_is_plain, value)):  # their order is by chance
            is_new = id(value) not in self._sets
            number, _ = self._sets.setdefault(id(value), (len(self._sets), value))
            return ["set", number, kind, sorted(value, key=repr) if is_new else []]
        return None

    def _path_id(self, value: str | PurePath) -> Any:
        """A path in the folder of its code, such as `__file__`, becomes that path in the bot's folder."""
        text = str(value)
        for home in self.homes if text.startswith(os.sep) or text[1:2] == ":" else ():
            if Path(text).is_relative_to(home) and is_own("", text):
                self.paths.add(inner := Path(text).relative_to(home).as_posix())
                return ["path", inner.encode(), str if isinstance(value, str) else Path]
        if "." in text:
            self.paths.add(text)
        return None

    def _note_home(self, names: dict[str, Any]) -> None:
        file, package = names.get("__file__"), names.get("__package__") or ""
        if isinstance(file, str) and is_own("", file):
            parents = Path(file).parents
            self.homes[parents[min(len(parents) - 1, len(package.split(".")) if package else 0)]] = None

    def _reduce_code(self, code: types.CodeType) -> Any:
        """With its lines, for tracebacks. The rest of a script or cell stays behind."""
        make, arguments = self.dispatch_table[types.CodeType](code)
        file = code.co_filename
        lines = linecache.getlines(file)
        if os.path.isabs(file) and os.path.exists(file) and not is_own("", file):
            return make, arguments
        if file not in self._file_names:
            is_script = os.path.isfile(file) and file.endswith(".py")
            name = Path(file).name if is_script else f"cell of {code.co_qualname.partition('.')[0].strip('<>')}"
            while name == "main.py" or name in self.lines:
                name = f"_{name}"
            self._file_names[file], self.lines[name] = name, {}
        last = max((end for _, end, _, _ in code.co_positions() if end), default=0)
        numbers = range(code.co_firstlineno, min(last, len(lines)) + 1)
        self.lines[self._file_names[file]] |= {number: lines[number - 1] for number in numbers}
        return make, (*arguments[:_FILENAME], _InBot(self._file_names[file]), *arguments[_FILENAME + 1 :])


class _InBot:
    def __init__(self, path: str) -> None:
        self.path = path


def _is_plain(value: Any) -> bool:
    return all(map(_is_plain, value)) if type(value) is tuple else type(value) in (str, bytes, int, float, bool)
