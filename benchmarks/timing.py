"""A clock that other work on the machine hardly moves. Linux only."""

import os

from croprl_league.runner.process.usage.tree import ProcessGroup


def tree_cpu() -> float:
    """CPU seconds of this process and of all below it, ended ones included."""
    return sum(member.cpu + member.reaped_cpu for member in ProcessGroup(os.getpid()).members().values())
