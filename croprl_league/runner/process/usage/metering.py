"""A bot's clock: the time that it is to blame for, over all of its threads and processes."""

import time

from croprl_league.runner.process.usage.tree import Member

TICK = 0.025  # seconds between looks at a bot
_LIGHT_STEP = 0.001  # seconds of CPU

Members = dict[int, Member]


class Meter:
    """A step costs the time that the bot spent computing or sleeping, and not the time that it waited for a core.

    On an idle machine that is the wall-clock time that Kaggle counts. On a busy one, it is no more than that.
    """

    def __init__(self) -> None:
        self.observed = 0.0  # seconds of this step that the runner has seen for itself
        self._used = self._elapsed = 0.0
        self._last: tuple[float, Members] | None = None

    def look(self, members: Members) -> None:
        """While the bot thinks. Its time counts from the first look of a step."""
        now = time.monotonic()
        (then, before), self._last = self._last or (now, members), (now, members)
        gap = min(now - then, 4 * TICK)  # a longer one means that the whole machine was stalled or suspended
        cpu = cpu_between(before, members)
        if not any(member.runnable for member in members.values()):
            self._used += cpu + gap
        elif before.keys() - members.keys():  # a process that nobody waits for takes its last figures with it
            self._used += max(cpu, gap / 4)
        else:
            self._used += cpu
        self._elapsed += now - then
        self.observed = min(self._used, self._elapsed)  # threads on several cores still take only wall time

    def interrupt(self) -> None:
        """The runner is pausing the bot in its turn. The time until the next look is not the bot's."""
        self._last = None

    def settle(self, claimed: float) -> float:
        """End the step. The bot's own figure is believed as far as the gaps between looks allow."""
        if not self._last and not self._elapsed:
            return claimed if 0 <= claimed < 2 * TICK else 2 * TICK
        observed = self.observed
        self.observed, self._used, self._elapsed, self._last = 0.0, 0.0, 0.0, None
        return max(0.9 * observed - TICK, min(1.05 * observed + 2 * TICK, claimed), 0.0)


class Demand:
    """Whether a bot could take time from its rivals, if it thought alongside them or between turns.

    Once so, it stays so for the game. A light bot is never paused, which would cost more than its steps do.
    """

    def __init__(self) -> None:
        self.crowded = False  # it has had several threads or processes
        self.heavy = False  # that, or it computes for long
        self._last: tuple[int, Members] | None = None

    def look(self, members: Members, root: int, pid: int, moves: int) -> None:
        self.crowded |= bool(members.keys() - {root, pid}) or (pid in members and members[pid].threads > 1)
        self.heavy |= self.crowded
        if self._last:
            self.heavy |= cpu_between(self._last[1], members) > _LIGHT_STEP * (5 + moves - self._last[0])
        self._last = moves, members


class NoDemand(Demand):
    """A trusted bot is believed when it says that it only waits. Several such are then asked together."""

    def look(self, members: Members, root: int, pid: int, moves: int) -> None:
        pass


def cpu_between(before: Members, after: Members) -> float:
    """A process that has ended hands all its time to its parent, though most of that has been counted already."""
    own = reaped = 0.0
    for pid, member in after.items():
        earlier = before.get(pid)
        own += member.cpu - (earlier.cpu if earlier else 0)
        reaped += member.reaped_cpu - (earlier.reaped_cpu if earlier else 0)
    counted = sum(member.cpu + member.reaped_cpu for pid, member in before.items() if pid not in after)
    return max(0.0, own) + max(0.0, reaped - counted)
