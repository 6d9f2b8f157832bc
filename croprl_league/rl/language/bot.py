"""A bot that asks a language model for each move, and owns up to each move that the model didn't make."""

import sys
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from croprl_league.errors import InputError, whole_number
from croprl_league.notes import annotate, outbox
from croprl_league.rl.language.memory import DEFAULT_MONTHS, Memory
from croprl_league.rl.language.prompts import chat_messages
from croprl_league.rl.language.replies import is_cut_off, parse_reply
from croprl_league.rl.language.server import ChatServer, NoReply, Reply, variable
from croprl_league.sim.names import ACTION_NAMES, WAIT

_EMPTY = "empty answer"
_MOST = 10**9  # of any count
_PAUSE_AFTER_EMPTY = 0.25  # seconds


@dataclass
class _Exchange:
    """All that was said in one step."""

    messages: list[dict[str, str]]
    replies: list[Reply] = field(default_factory=list)
    action: Any = WAIT
    fallback: str = ""
    details: str = ""


class LanguageBot:
    """Call it with (obs, config). docs/language-models.md has its settings, and what it does after each fault.

    `sampling` goes into each request, but for values of None: `temperature=0.2`, or whatever the server takes.
    """

    def __init__(
        self,
        url: str | None = None,
        model: str | None = None,
        *,
        memory_months: int = DEFAULT_MONTHS,
        attempts: int = 3,
        retries: int = 2,
        give_up_after: int = 5,
        **sampling: Any,
    ) -> None:
        memory_months = whole_number("memory_months", memory_months, 0, _MOST)
        retries = whole_number("retries", retries, 0, _MOST)
        self._attempts = whole_number("attempts", attempts, 1, _MOST)
        self._give_up_after = whole_number("give_up_after", give_up_after, 1, _MOST)
        url, model = url or variable("URL"), model or variable("MODEL")
        if not (url and model):
            raise InputError("Set CROPRL_LLM_URL and CROPRL_LLM_MODEL, and --trust this bot.")
        self._server = ChatServer(url, retries)
        self._request = {name: value for name, value in sampling.items() if value is not None} | {"model": model}
        self._memories = defaultdict[int, Memory](partial(Memory, memory_months))  # env.run may seat one bot twice
        self._silent_steps = 0

    def __call__(self, obs: Mapping[str, Any], config: Mapping[str, Any]) -> Any:
        deadline = time.monotonic() + 0.9 * config["actTimeout"] + 0.5 * obs["remainingOverageTime"]
        memory = self._memories[obs["player"]]
        exchange = _Exchange(chat_messages(obs, config, memory))
        try:
            self._converse(exchange, obs["legal_actions"], deadline)
        except NoReply as error:
            exchange.fallback, exchange.details = error.reason, str(error)
        _report(exchange)
        self._silent_steps = 0 if exchange.replies else 1 + self._silent_steps * (obs["step"] > 0)
        if self._silent_steps >= self._give_up_after:
            cause = exchange.details or exchange.fallback
            raise InputError(f"The server gave no reply for {self._silent_steps} steps in a row ({cause}).")
        memory.record(obs, exchange.action)
        return exchange.action

    def _converse(self, exchange: _Exchange, legal: list[int], deadline: float) -> None:
        correction: list[dict[str, str]] = []
        for attempt in range(self._attempts):
            if attempt and exchange.fallback == _EMPTY:
                time.sleep(max(0.0, min(_PAUSE_AFTER_EMPTY, deadline - time.monotonic())))
            request = self._request | {"messages": exchange.messages + correction}
            if not (reply := self._server.complete(request, deadline)):
                exchange.fallback = _EMPTY
                continue
            exchange.replies.append(reply)
            exchange.messages += [*correction, {"role": "assistant", "content": reply.text}]
            action = parse_reply(reply.text, reply.finish_reason)
            if action and action["action_id"] in legal:
                exchange.action, exchange.fallback = action, ""
                return
            exchange.fallback, complaint = _fault_in(reply, action)
            choices = ", ".join(ACTION_NAMES[choice] for choice in legal)
            correction = [{"role": "user", "content": f"{complaint} Reply with only ACTION: and one of {choices}."}]


def _fault_in(reply: Reply, action: dict[str, Any] | None) -> tuple[str, str]:
    """In words for the standings, and for the model."""
    if is_cut_off(reply.text, reply.finish_reason):
        how = reply.finish_reason if is_cut_off("", reply.finish_reason) else "still thinking"
        return f"reply cut off: {how}", "That was cut off."
    if action:
        return "illegal action", f"{ACTION_NAMES[action['action_id']]} is not legal now."
    return "no action in the reply", "That chooses no action."


def _report(exchange: _Exchange) -> None:
    annotate(
        "\n\n".join(filter(None, [*(reply.reasoning for reply in exchange.replies), exchange.details])),
        fallback=exchange.fallback,
        messages=exchange.messages,
        prompt_tokens=sum(reply.prompt_tokens for reply in exchange.replies),
        completion_tokens=sum(reply.completion_tokens for reply in exchange.replies),
    )
    outbox["waits"] = True  # its thinking takes none of the table's cores, so it need not take turns
    if exchange.fallback:
        print(f"Fell back to WAIT: {exchange.details or exchange.fallback}", file=sys.stderr)
