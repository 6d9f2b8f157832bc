"""kaggle-environments, imported and called in silence."""

import io
import sys
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def quietly(function: Callable[..., T], *arguments: Any) -> T:
    """What its games print would end up in a command's output. It runs at every step, so it is no context manager."""
    streams = sys.stdout, sys.stderr
    sys.stdout = sys.stderr = io.StringIO()
    try:
        return function(*arguments)
    finally:
        sys.stdout, sys.stderr = streams


kaggle_environments: Any = quietly(__import__, "kaggle_environments")


def installed_games() -> list[str]:
    """With those that Kaggle loads on first use."""
    return sorted({*kaggle_environments.environments, *kaggle_environments.core._lazy_environments})
