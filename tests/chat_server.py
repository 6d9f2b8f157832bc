"""A stand-in for a chat completions server, on loopback."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict
    time: float


class Raw(NamedTuple):
    status: int
    body: object = ""
    headers: dict | None = None


def completion(text, finish_reason="stop", **fields):
    choice = {"message": {"role": "assistant", "content": text, **fields}, "finish_reason": finish_reason}
    return Raw(200, {"choices": [choice], "usage": {"prompt_tokens": 900, "completion_tokens": 20}})


class Chat(BaseHTTPRequestHandler):
    """Gives the server's `replies` in turn, and the last for ever: a text, a `Raw`, or a function of this handler."""

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers, replies = {name.lower(): value for name, value in self.headers.items()}, self.server.replies
        self.server.requests.append(Request(self.path, headers, self.body, time.monotonic()))
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        with suppress(ConnectionError):
            if (reply := reply(self) if callable(reply) else reply) is not None:
                self.send(*(reply if isinstance(reply, Raw) else completion(reply)))

    def send(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256


@contextmanager
def chat_server(*replies):
    with Server(("127.0.0.1", 0), Chat) as server:
        server.replies, server.requests = list(replies), []
        server.variables = {"CROPRL_LLM_URL": f"http://127.0.0.1:{server.server_port}/v1/", "CROPRL_LLM_MODEL": "tiny"}
        server.variables |= {"CROPRL_LLM_KEY": "key-for-tests", "no_proxy": "127.0.0.1"}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
