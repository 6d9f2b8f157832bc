"""A language model plays, through any server that speaks OpenAI's chat completions.

export CROPRL_LLM_URL=...    # the server's base URL, which usually ends in /v1
export CROPRL_LLM_MODEL=...
export CROPRL_LLM_KEY=...    # if it wants one
croprl eval examples/llm_bot.py starter --variant text --players 2 --episodes 1 --trust llm_bot
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request
from typing import Any

from croprl_league.rl.language import chat_messages, parse_reply

WAIT = 0
ATTEMPTS = 3
WORTH_RETRYING = {408, 429, 500, 502, 503, 504}
MAX_RESPONSE_BYTES = 4_000_000

URL, MODEL, KEY = (os.environ.get(f"CROPRL_LLM_{name}", "").strip() for name in ("URL", "MODEL", "KEY"))
if not (URL.startswith(("http://", "https://")) and MODEL):
    raise RuntimeError("Set CROPRL_LLM_URL (http:// or https://) and CROPRL_LLM_MODEL, and --trust this bot.")


def complete(messages: list[dict[str, str]], timeout: float) -> str:
    body = json.dumps({"model": MODEL, "messages": messages}).encode()
    request = urllib.request.Request(f"{URL.rstrip('/')}/chat/completions", body, {"Content-Type": "application/json"})
    if KEY:
        request.add_unredirected_header("Authorization", f"Bearer {KEY}")
    with urllib.request.urlopen(request, timeout=timeout) as response:
        return json.loads(response.read(MAX_RESPONSE_BYTES))["choices"][0]["message"]["content"] or ""


def agent(obs: Any, config: Any) -> Any:
    """A busy server or a muddled reply gets another try, then a Wait. A wrong URL, key or model stops the bot."""
    messages = chat_messages(obs, config)
    deadline = time.monotonic() + 0.9 * config.actTimeout + 0.5 * obs.remainingOverageTime
    for attempt in range(ATTEMPTS):
        if (seconds := deadline - time.monotonic()) <= 0:
            break
        try:
            reply = complete(messages, seconds)
        except urllib.error.HTTPError as error:
            if error.code not in WORTH_RETRYING:
                raise
            print(f"Step {obs.step}: {error}", file=sys.stderr)
            time.sleep(min(0.5 * 2**attempt, seconds / 2))
            continue
        except TimeoutError:
            break
        action = parse_reply(reply)
        if action and action["action_id"] in obs.legal_actions:
            return action
        correction = "That names no legal action. Reply with ACTION: and one of the legal actions."
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": correction}]
    print(f"Step {obs.step}: no legal action in time, so waiting.", file=sys.stderr)
    return WAIT
