"""One completion from a server that speaks OpenAI's chat API, by a deadline. The openai client does the retries."""

import asyncio
import contextlib
import os
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Annotated, Any, NamedTuple

import msgspec

from croprl_league.errors import InputError

try:
    import httpx
    import openai
    from anyio.from_thread import start_blocking_portal
except ImportError as error:
    raise ImportError("A language model's bot needs the openai client: pip install 'croprl-league[llm]'") from error

LONGEST_PAUSE = 600  # seconds of Retry-After that are worth sitting out

_WRONG_FOR_GOOD = (*range(300, 400), 401, 402, 403, 404, 405)
_SHORTEST_SECRET = 8  # servers that need no key are given ones like "none", which are ordinary words
# The client would add whatever OPENAI_* variables hold, and those are meant for another server.
_HEADERS = {"host", "accept", "accept-encoding", "authorization", "content-length", "content-type", "user-agent"}
_certificates = cache(httpx.create_ssl_context)


def variable(name: str) -> str:
    return os.environ.get(f"CROPRL_LLM_{name}", "").strip()


class NoReply(openai.OpenAIError):
    """It may go better at the next step. `reason` is a few words, for the standings."""

    def __init__(self, reason: str, details: str = "") -> None:
        super().__init__(f"{reason}: {details}" if details else reason)
        self.reason = reason


class Reply(NamedTuple):
    text: str
    finish_reason: str | None
    reasoning: str
    prompt_tokens: int
    completion_tokens: int


class _Part(msgspec.Struct):
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    reasoning_content: Any = None
    reasoning: Any = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    """The client's own types take any JSON, and fail only when they are read."""

    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _Usage | None = None


class ChatServer:
    def __init__(self, url: str, retries: int) -> None:
        if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[!-~]*)?", url, re.IGNORECASE):
            raise InputError("Set CROPRL_LLM_URL to the server's base URL, such as http://localhost:8080/v1.")
        self._url, self._retries = url, retries
        self._not_before = 0.0  # a Retry-After can outlast its step

    def complete(self, request: Mapping[str, Any], deadline: float) -> Reply | None:
        """None if it answers with no completion. `deadline` is by time.monotonic. Raises NoReply, or InputError."""
        try:
            with start_blocking_portal() as portal:  # a thread, since a notebook's own is running a loop already
                body = portal.call(self._post, request, deadline)
            completion = msgspec.json.decode(body.decode(errors="replace"), type=_Completion, strict=False)
        except msgspec.DecodeError:
            return None
        except TimeoutError:
            raise NoReply("rate limited" if self._pause() else "out of time") from None
        except openai.APIConnectionError as error:
            raise NoReply("no connection", self._without_key(error.__cause__)[:300]) from None
        except openai.APIStatusError as error:
            status, said = error.status_code, self._without_key(error.response.text)[:300]
            if status in _WRONG_FOR_GOOD:
                raise InputError(
                    f"The server answered {status}. Check its URL, the key and the model. {said}"
                ) from None
            raise NoReply("rate limited" if status == 429 else f"server error {status}", said) from None
        choice, usage = completion.choices[0], completion.usage or _Usage()
        content, reasoning = choice.message.content or "", choice.message.reasoning_content or choice.message.reasoning
        text = content if isinstance(content, str) else "".join(part.text for part in content)
        text, finish, reasoning = (self._without_key(said or "") for said in (text, choice.finish_reason, reasoning))
        return Reply(text, finish, reasoning, usage.prompt_tokens or 0, usage.completion_tokens or 0)

    @property
    def _key(self) -> str:
        """Never kept: a bot that is given as an object is pickled into its run's folder."""
        if not re.fullmatch(r"[!-~]*", key := variable("KEY")):
            raise InputError("CROPRL_LLM_KEY has a space or an unusual character in it.")
        return key

    async def _post(self, request: Mapping[str, Any], deadline: float) -> bytes:
        """The client's own timeout is for each read of each try. Only cancelling it holds the whole to a deadline."""
        hooks: Any = {"request": [self._before_each_try], "response": [self._after_each_try]}
        http = openai.DefaultAsyncHttpxClient(verify=_certificates(), follow_redirects=False, event_hooks=hooks)
        client = openai.AsyncOpenAI(base_url=self._url, api_key="unused", max_retries=self._retries, http_client=http)
        options: Any = {"headers": {"Authorization": f"Bearer {self._key}" if self._key else openai.omit}}
        async with client, asyncio.timeout(deadline - time.monotonic()):
            return await client.post("/chat/completions", body=request, cast_to=bytes, options=options)

    async def _before_each_try(self, request: httpx.Request) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._pause() > LONGEST_PAUSE:
            raise NoReply("rate limited", f"the server asks for a pause of {self._pause():,.0f} s")
        await asyncio.sleep(self._pause())

    async def _after_each_try(self, response: httpx.Response) -> None:
        if response.is_error and (given := response.headers.get("Retry-After")):
            with contextlib.suppress(ValueError):
                seconds = parsedate_to_datetime(given).timestamp() - time.time() if " " in given else float(given)
                self._not_before = time.monotonic() + seconds

    def _pause(self) -> float:
        return max(0.0, self._not_before - time.monotonic())

    def _without_key(self, said: object) -> str:
        """Servers quote a key that they refuse, and this text goes into logs and replays."""
        return str(said).replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else str(said)
