"""The game that docs/other-games.md adds, in a copy of the package, with nothing else changed."""

import json
import re
import shutil
import sys

from tests.commands import ROOT, run

FILE, LINE = re.findall(r"```py\n(.*?)```", (ROOT / "docs/other-games.md").read_text("utf-8"), re.DOTALL)


def test_a_new_game_is_one_folder_and_one_line(tmp_path):
    package = tmp_path / "croprl_league"
    shutil.copytree(ROOT / "croprl_league", package, ignore=shutil.ignore_patterns("*.nb?"))
    (package / "games/auction").mkdir()
    (package / "games/auction/game.py").write_text(FILE)
    registry = package / "games/__init__.py"
    registry.write_text(registry.read_text().replace('Kaggriculture",\n', f'Kaggriculture",\n{LINE}', 1))

    def croprl(*arguments):
        program = [sys.executable, "-c", "from croprl_league.cli.main import main; main()"]
        return run(*arguments, cwd=tmp_path, program=program).stdout

    printed = croprl("eval", "--game", "auction", "--episodes", 2, "--workers", 1, "--diagnose", "--out", "run")
    assert re.search(r"Bids +-15 +0 +\+15", printed)  # three rounds at 5, and the lower bid pays nothing
    assert "Profit" in (tmp_path / "run/report.html").read_text("utf-8")
    replay = next((tmp_path / "run/replays").iterdir())
    assert "all 3 steps confirmed" in croprl("verify", replay)
    assert json.loads(croprl("check", "low", "--game", "auction", "--workers", 1, "--json"))["passed"]
    assert "Watch:" in croprl("play", "--game", "auction")
