import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from croprl_league import paths
from tests.farming import Match, erratic, plain

# A kernel of its own keeps the compile short. What matters is that the rule it calls is in another file.
PROBE = """
from croprl_league.sim import field
from croprl_league.sim.compiling import kernel

@kernel
def driest():
    return field.water_factor(0.0, 1.0)
"""


def run_python(code, folder, **variables):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")} | variables
    return subprocess.run(
        [sys.executable, "-B", "-c", code], cwd=folder, env=environment, capture_output=True, text=True, check=True
    )


def busy_games():
    settings = {"marketClimate": "random", "hypeProbability": 0.3, "demandShockProbability": 0.5, "maxMonths": 26}
    bots = [erratic(seat) for seat in range(3)]
    return [Match(3, seed, initialCash=cash, **settings).play(bots) for seed, cash in [(1, 2000), (2**53 - 1, 1e5)]]


def test_the_rules_give_the_same_results_uncompiled():
    code = "import json; from tests.sim.test_compiling import busy_games; print(json.dumps(busy_games()))"
    result = run_python(code, Path(__file__).parents[2], NUMBA_DISABLE_JIT="1")
    assert json.loads(result.stdout) == plain(busy_games())
    assert "Warning" not in result.stderr


def test_the_cache_is_used_until_any_file_of_the_rules_changes(tmp_path):
    sim = tmp_path / "croprl_league" / "sim"
    shutil.copytree(paths.PACKAGE, sim.parent, ignore=shutil.ignore_patterns("__pycache__"))
    (sim / "probe.py").write_text(PROBE)

    def probe():
        result = run_python("from croprl_league.sim.probe import driest; print(driest())", tmp_path)
        return float(result.stdout), "Compiling the rules" in result.stderr

    assert probe() == (0.1, True)
    assert probe() == (0.1, False)
    (sim / "field.py").write_text((sim / "field.py").read_text().replace("max(0.1,", "max(0.2,"))
    assert probe() == (0.2, True)
