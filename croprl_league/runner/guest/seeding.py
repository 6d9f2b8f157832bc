"""Seeds the global random generators, whether a bot has imported them already or does so later."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any, NamedTuple


class Kind(NamedTuple):
    seeder: str  # the function of its module with which a bot seeds it
    seed: Callable[[Any, int], Any]
    state: Callable[[Any], Any]  # can be compared


KINDS = {
    "random": Kind("seed", lambda module, entropy: module.seed(entropy), lambda module: module.getstate()),
    "numpy.random": Kind(
        "seed",
        lambda module, entropy: module.seed(entropy % 2**32),
        lambda module: [getattr(part, "tolist", lambda part=part: part)() for part in module.get_state()],
    ),
    "torch": Kind(
        "manual_seed",
        lambda module, entropy: module.default_generator.manual_seed(entropy),
        lambda module: module.get_rng_state().tolist(),
    ),
}


class Generators:
    """Also an import hook, for imports that the source doesn't show, as in code unpacked from a string."""

    def __init__(self) -> None:
        self._entropy = 0
        self.on_seeded: Callable[[str, Any], None] | None = None
        self.self_seeded: dict[str, Any] = {}  # the state of each that the bot seeded in its head start

    def seed(self, entropy: int) -> None:
        self._entropy = entropy
        for name in KINDS:
            if name not in self.self_seeded and name in sys.modules:
                self._seed(name, sys.modules[name])
        if "random" in self.self_seeded:  # the only one that seeds itself anew in a fork
            sys.modules["random"].setstate(self.self_seeded["random"])
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in KINDS else None
        if spec and spec.loader:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: Any) -> None:
                run(module)
                self._seed(name, module)

            loader.exec_module = run_and_seed
        return spec

    def _seed(self, name: str, module: Any) -> None:
        KINDS[name].seed(module, self._entropy)
        if self.on_seeded:
            self.on_seeded(name, module)
