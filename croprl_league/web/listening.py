"""Opens a server's socket, or says why it can't be."""

import socket

from croprl_league.errors import InputError


def listen(host: str, port: int, way_out: str) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"Can't listen on {host}, port {port}: {cause}. {way_out}") from None
