"""How a bot's source becomes something to call, and what it is called with. Bots' processes import this."""

from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

_TAKES_ANY_NUMBER = 0x04  # inspect.CO_VARARGS


class LoadError(Exception):
    """Why a bot can't play, in words for its author."""


class Agent:
    """Any callable, given as many of (observation, configuration) as it takes by position."""

    def __init__(self, call: Callable[..., Any], name: str = "", namespace: dict[str, Any] | None = None) -> None:
        self.call, self.name, self.namespace = call, name, namespace or {}
        self.arguments = min(2, _positional_parameters(call))
        self.warning = ""

    def __call__(self, observation: Any, configuration: Any) -> Any:
        return self.call(*(observation, configuration)[: self.arguments])


def load_agent(source: str | bytes | CodeType, filename: str = "main.py") -> Agent:
    """Run a one-file bot in this process, with globals of its own. They are the agent's `namespace`."""
    namespace = {"__name__": __name__, "__file__": filename}
    exec(source if isinstance(source, CodeType) else compile(source, filename, "exec", dont_inherit=True), namespace)
    return agent_in(namespace)


def agent_in(namespace: dict[str, Any]) -> Agent:
    """As in Kaggle, a file's last callable is its bot."""
    names = [name for name, value in namespace.items() if callable(value) and not name.startswith("__")]
    if not names:
        raise LoadError("It defines no function. A bot ends with one, as in: def agent(obs, config): ...")
    name, call = names[-1], namespace[names[-1]]
    misplaced = ""
    if "agent" in names and call is not namespace["agent"]:
        misplaced = (
            f"The {'class' if isinstance(call, type) else 'helper'} '{name}' is defined below 'agent'. As in Kaggle, "
            f"the last callable in the file is the bot, so '{name}' is run instead. Move 'agent' to the end."
        )
    required = call.__code__.co_argcount - len(call.__defaults__ or ()) if isinstance(call, FunctionType) else 0
    if isinstance(call, type) or required > 2:
        raise LoadError(misplaced or f"Its last callable, '{name}', is not a function of (obs, config).")
    agent = Agent(call, name, namespace)
    agent.warning = misplaced or _miscounted_by_kaggle(agent)
    return agent


def _positional_parameters(call: Callable[..., Any]) -> int:
    if isinstance(call, FunctionType) and not call.__code__.co_flags & _TAKES_ANY_NUMBER:
        return call.__code__.co_argcount
    import inspect  # it would weigh on every fork

    try:
        kinds = [parameter.kind for parameter in inspect.signature(call).parameters.values()]
    except (TypeError, ValueError):  # written in C
        return 2
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return 2
    return sum(kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)


def _miscounted_by_kaggle(agent: Agent) -> str:
    """Kaggle counts `self`, doesn't count *args, and gives both arguments to whatever is not a function."""
    given = min(2, getattr(getattr(agent.call, "__code__", None), "co_argcount", 2))
    if given == agent.arguments:
        return ""
    return (
        f"Kaggle would call '{agent.name}' with {given} arguments, not {agent.arguments}. "
        "End the file with a plain function: def agent(obs, config): ..."
    )
