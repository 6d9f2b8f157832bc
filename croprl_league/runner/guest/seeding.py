"""Seeds the global random generators, whether a bot has imported them already or does so later."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_SEEDERS: dict[str, Callable[[Any, int], Any]] = {
    "random": lambda module, entropy: module.seed(entropy),
    "numpy.random": lambda module, entropy: module.seed(entropy % 2**32),
    "torch": lambda module, entropy: module.default_generator.manual_seed(entropy),
}


def seed_generators(entropy: int) -> None:
    for name, seed in _SEEDERS.items():
        if name in sys.modules:
            seed(sys.modules[name], entropy)
    sys.meta_path.insert(0, _SeedOnImport(entropy))


class _SeedOnImport:
    """For imports that the source doesn't show, as in a bot that unpacks its own code from a string."""

    def __init__(self, entropy: int) -> None:
        self._entropy = entropy

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _SEEDERS else None
        if spec and spec.loader:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: Any) -> None:
                run(module)
                _SEEDERS[name](module, self._entropy)

            loader.exec_module = run_and_seed
        return spec
