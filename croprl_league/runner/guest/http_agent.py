"""Stands in for a bot behind a URL, speaking the protocol of Kaggle's `http-server`."""

import http.client
import json
from typing import Any
from urllib.parse import urlsplit

from croprl_league.runner import limits
from croprl_league.runner.guest.loading import LoadError


class HttpAgent:
    """It uses http.client, which follows no redirect: an agent can't send this machine's requests elsewhere."""

    def __init__(self, url: str, game: str) -> None:
        parts = urlsplit(url)
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        self._path, self._game = f"{parts.path or '/'}?{parts.query}".removesuffix("?"), game
        try:
            self._connection = kind(parts.hostname or "", parts.port)
            self._connection.connect()
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise LoadError(f"Can't reach it: {error}.") from None

    def __call__(self, observation: Any, configuration: Any) -> Any:
        request = {"action": "act", "environment": self._game, "configuration": configuration}
        body = json.dumps(request | {"state": {"observation": observation}})
        try:
            self._connection.request("POST", self._path, body, {"Content-Type": "application/json"})
            response = self._connection.getresponse()
            if response.status != http.client.OK:
                raise LoadError(f"It answered HTTP {response.status}.")
            action = json.loads(response.read(2 * limits.ACTION_BYTES))["action"]
        except (OSError, http.client.HTTPException) as error:
            raise LoadError(f"Can't reach it: {error}.") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise LoadError('Its answer is too large, or not JSON of the form {"action": ...}.') from None
        finally:
            self._connection.close()  # a server may drop an idle connection while other bots think
        if isinstance(action, str) and (action == "DeadlineExceeded" or action.startswith("BaseException::")):
            raise LoadError(f"It reported {action.removeprefix('BaseException::')[:500]}")
        return action
