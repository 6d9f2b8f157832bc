"""Things common in notebooks that cloudpickle would refuse, or send in a form that plays differently."""

import contextlib
import functools
import operator
import sys
from typing import Any

from croprl_league.runner.bots.usage.places import is_own

_SEEDED = ("random", "numpy.random")
_CACHED_FUNCTION = type(functools.cache(abs))


def special_reduction(value: Any) -> tuple[Any, ...] | None:
    """As from `__reduce__`."""
    if type(value) is functools.cached_property:  # it holds a lock
        return functools.cached_property, (value.func,), {"attrname": value.attrname}
    if type(value) is _CACHED_FUNCTION and not _is_of_a_library(value):  # it would go by its name alone
        return operator.call, (_Decorator(value.cache_parameters()), value.__wrapped__)
    if (torch := sys.modules.get("torch")) and type(value) is torch.Tensor:
        with contextlib.suppress(TypeError, RuntimeError):  # numpy can't hold it
            return torch.from_numpy, (value.numpy(),)  # torch's own pickle has the tensor's address in it
    for module in filter(None, map(sys.modules.get, _SEEDED)) if callable(value) else ():
        if hasattr(value, "__self__") and vars(module).get(name := getattr(value, "__name__", "")) is value:
            return getattr, (module, name)  # with its generator, `from random import choice` would escape seeding
    return None


class _Decorator:
    def __init__(self, parameters: Any) -> None:
        self._parameters = parameters

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.lru_cache, (self._parameters["maxsize"], self._parameters["typed"])


def _is_of_a_library(function: Any) -> bool:
    module = function.__module__
    return module != "__main__" and not is_own(module, getattr(sys.modules.get(module), "__file__", None) or "")
