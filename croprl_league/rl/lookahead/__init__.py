"""Look-ahead for bots that search. Importing this loads the compiled rules, ready for the sandbox."""

from croprl_league.rl.lookahead.futures import Futures

__all__ = ["Futures"]
