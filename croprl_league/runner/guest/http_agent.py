"""Stands in for a bot behind a URL, speaking the protocol of Kaggle's `http-server`."""

import http.client
import json
from typing import Any
from urllib.parse import parse_qs, urlsplit

from croprl_league.agents import LoadError
from croprl_league.runner import limits

# The errors of Kaggle's server that we can do something about.
_NO_AGENT, _NO_FILE, _UNKNOWN_GAME = "One agent must be provided", "Could not find", "Unknown Environment"
# It makes the game at each step, only to fill in defaults. This one has few keys, and none clashes with ours.
_STAND_IN_GAME = "connectx"


class HttpAgent:
    """It uses http.client, which follows no redirect: an agent can't send this machine's requests elsewhere."""

    def __init__(self, url: str, game: str) -> None:
        parts = urlsplit(url)
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        self._path = f"{parts.path or '/'}?{parts.query}".removesuffix("?")
        self._request: dict[str, Any] = {"action": "act", "environment": game}
        self._stale = "agents[]" in parse_qs(parts.query)  # whether Kaggle's server may hold an earlier game's bot
        try:
            self._connection = kind(parts.hostname or "", parts.port)
            self._connection.connect()
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise LoadError(f"Can't reach it: {error}.") from None

    def __call__(self, observation: Any, configuration: Any) -> Any:
        if self._stale:
            self._drop_earlier_bot()
        answer = self._post(self._request | {"configuration": configuration, "state": {"observation": observation}})
        if "action" not in answer:
            self._adapt_to(str(answer["error"]))
            return self(observation, configuration)
        action = answer["action"]
        if isinstance(action, str) and (action == "DeadlineExceeded" or action.startswith("BaseException::")):
            raise LoadError(f"It reported {action.removeprefix('BaseException::')[:500]}")
        return action

    def _adapt_to(self, error: str) -> None:
        if error.startswith(_NO_AGENT) and "agents" not in self._request:
            self._request["agents"], self._stale = ["main.py"], True
        elif error.startswith(_UNKNOWN_GAME) and self._request["environment"] != _STAND_IN_GAME:
            self._request["environment"] = _STAND_IN_GAME
        else:
            hint = " Name the bot's file on the server in the URL, as in ?agents[]=mybot.py" * error.startswith(
                _NO_FILE
            )
            raise LoadError(f"Its server reported: {error[:500].rstrip('.')}.{hint}")

    def _drop_earlier_bot(self) -> None:
        """The server keeps a bot, with its globals and its first game's settings, until it is asked for another."""
        state = {"observation": {"remainingOverageTime": 1}}
        self._post({"action": "act", "environment": _STAND_IN_GAME, "agents": [0], "state": state})
        self._stale = False

    def _post(self, request: dict[str, Any]) -> dict[str, Any]:
        """An answer with an action or an error."""
        try:
            self._connection.request("POST", self._path, json.dumps(request), {"Content-Type": "application/json"})
            response = self._connection.getresponse()
            if response.status != http.client.OK:
                raise LoadError(f"It answered HTTP {response.status}.")
            answer = json.loads(response.read(2 * limits.ACTION_BYTES))
        except (OSError, http.client.HTTPException) as error:
            raise LoadError(f"Can't reach it: {error}.") from None
        except (ValueError, RecursionError):
            answer = None
        finally:
            self._connection.close()  # a server may drop an idle connection while other bots think
        if not isinstance(answer, dict) or not answer.keys() & {"action", "error"}:
            raise LoadError('Its answer is too large, or not JSON of the form {"action": ...}.')
        return answer
