"""Kinds of bad input that a caller may want to tell apart, as the site does with its status codes."""

from croprl_league.errors import InputError


class NotFound(InputError):
    pass


class NotAllowed(InputError):
    pass


class TooLarge(InputError):
    pass


class OverQuota(InputError):
    pass


class DiskFull(InputError):
    pass


class OutOfDate(InputError):
    """What the caller last saw has changed since."""
