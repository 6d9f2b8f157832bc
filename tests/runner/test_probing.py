import time

from croprl_league.runner.bots.bot import make_bot
from croprl_league.runner.bots.snapshots import write_snapshot
from croprl_league.runner.guest import wire
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.process.table import Table


def test_a_last_answer_counts_though_the_runner_was_slow_to_read_it():
    with Launcher(sandbox=not sandbox_problem()) as launcher, Table() as table:
        bot = write_snapshot(make_bot("mine", {"main.py": b"def agent(obs):\n    return 0\n"}), launcher.workspace)
        seat = table.add(launcher.seat(bot, wire.PROBE))
        seat.ask(None, 0, 60)
        time.sleep(0.5)  # so that the table looks at its processes before it reads
        table.gather()
        assert (seat.answer, seat.fault) == ("agent", None)
