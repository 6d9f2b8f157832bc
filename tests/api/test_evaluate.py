import inspect
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import croprl_league as crl
from croprl_league.cli.main import main
from croprl_league.config import climates
from croprl_league.league.options import Options
from tests.commands import ROOT, invoke
from tests.made_up import result, store_of

SHORT = {"config": {"maxMonths": 6}, "workers": 1}
SCRIPT = """
import croprl_league as crl

print("once")
MOVE = "WAIT"

def idle(obs):
    return MOVE

class Online:
    def __call__(self, obs, config):
        import socket
        socket.socket().close()
        return 0

run = crl.evaluate([idle, Online(), "starter"], episodes=2, config={"maxMonths": 3}, workers=2)
print(run.standings.set_index("bot")[["mean_score", "failures"]].to_json())
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("api") / "run"
    return crl.evaluate(["baseline", "starter"], episodes=3, climate="glut", seed=1, out=out, **SHORT)


def test_the_tables_are_those_of_json(run):
    exported = json.loads(invoke("export", run.folder, "--format", "json").stdout)
    for name in "standings", "games":
        table = getattr(crl.open_run(run.folder), name)
        assert list(table.columns) == list(exported[name][0]) and len(table) == len(exported[name])
    assert run.games.scores.tolist() == [game["scores"] for game in exported["games"]]
    assert run.head_to_head.to_numpy().tolist() == exported["head_to_head"]
    assert run.seats.groupby("bot").score.mean().to_dict() == pytest.approx(
        dict(zip(run.standings.bot, run.standings.mean_score, strict=True))
    )
    assert run.diagnosis.loc[("cash", "fixed_costs")].tolist() == [-6 * 200] * 2
    assert (run.seed, run.finished) == (1, True)


def test_a_game_of_a_run_plays_again(run):
    game = run.games.iloc[1]
    replay = crl.play(game.bots, seed=game.seed, climate="glut", config={"maxMonths": 6})
    assert list(replay.scores) == game.scores == list(run.replay(game.number).scores)


def test_a_run_draws_itself_without_scripts(run):
    assert re.match(r'<iframe sandbox="" .*baseline.*</iframe>$', run._repr_html_(), re.DOTALL)
    assert "3 games" in repr(run)


def test_a_script_needs_no_main_guard_and_its_functions_are_confined(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    once, table = done.stdout.splitlines()
    table = json.loads(table)
    assert (once, table["mean_score"]["idle"]) == ("once", -3 * 200)
    assert sorted(table["failures"].values()) == [0, 0, 2 * ("not confined" not in done.stderr)]


def test_a_gauntlet_gives_each_bot_the_same_seeds_seats_and_field(tmp_path):
    field = ["calendar", "monoculture", "random"]
    run = crl.evaluate(["baseline", "starter"], against=field, players=3, episodes=2, out=tmp_path, **SHORT)
    tables = [(game.seed, tuple(game.bots)) for game in run.games.itertuples()]
    own = {
        bot: sorted((seed, tuple("?" if one == bot else one for one in bots)) for seed, bots in tables if bot in bots)
        for bot in ("baseline", "starter")
    }
    assert own["baseline"] == own["starter"] and len(set(own["starter"])) == 2 * 3 == len(tables) / 2
    assert len(crl.evaluate(resume=tmp_path, episodes=3, workers=1).games) == 2 * 3 * 3


def test_a_run_keeps_its_climate_when_the_file_is_edited(tmp_path, run, monkeypatch):
    crl.evaluate(["baseline", "starter"], episodes=1, climate="glut", seed=1, out=tmp_path, **SHORT)
    monkeypatch.setitem(climates.bundled_climates(), "glut", {"marketParams": {"croprl": {"WHEAT": {"base": 9}}}})
    again = crl.evaluate(resume=tmp_path, episodes=3, climate="glut", **SHORT)
    assert again.games.scores.tolist() == run.games.scores.tolist()
    invoke("verify", *again.games.replay)


def test_a_comparison_has_one_verdict(tmp_path):
    result = crl.compare("starter", "random", against=["monoculture"], seed=1, out=tmp_path, **SHORT)
    assert result.verdict == crl.open_run(tmp_path).verdict == "better"
    assert result.differences.loc["Overall", "score"] > 0 and result.not_told_apart == []
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "is better" in page and "told apart" not in page


def test_a_read_only_folder_is_read_and_left_as_it_is(run, tmp_path, monkeypatch):
    folder = shutil.copytree(run.folder, tmp_path / "run")
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write anywhere
    assert crl.open_run(folder).standings.equals(run.standings)
    assert "baseline" in invoke("export", folder).stdout
    assert "read-only" in invoke("eval", "--resume", folder, status=2).stderr
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"climat": "glut"}, "Did you mean 'climate'"),
        ({"episodes": 2.5}, "whole number"),
        ({"seed": -1}, "whole number"),
        ({"workers": "2"}, "whole number"),
        ({"game": 3}, "must be text"),
        ({"replays": "some"}, "'all' or 'none'"),
        ({"config": ["maxMonths"]}, "must be an object"),
        ({"env": "NOT_SET_ANYWHERE"}, "no variable that is set"),
        ({"trust": "baseline"}, "none of the bots that play"),
        ({"against": "baseline", "variant": "solo"}, "no field"),
    ],
)
def test_bad_options_are_named(tmp_path, options, message):
    with pytest.raises(crl.InputError, match=message):
        crl.evaluate("starter", out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("name", "function"), [("eval", "evaluate"), ("compare", "compare"), ("play", "play")])
def test_keywords_are_the_commands_option_names(name, function):
    keywords = {*inspect.signature(getattr(crl, function)).parameters, *Options.__annotations__}
    options = {one.opts[0] for one in main.get_command(None, name).params if one.param_type_name == "option"}
    printing = {"--json", "--diagnose", "--require", "--port", "--open"}
    assert {option[2:].replace("-", "_") for option in options - printing} <= keywords


def test_one_page_lists_every_public_name():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in crl.__all__ if not re.search(rf"`{name}\b", page)] == []


def test_every_name_of_a_result_on_that_page_exists():
    page = (ROOT / "docs/python.md").read_text("utf-8").partition("## Results")[2].partition("## Other")[0]
    for section in page.split("### ")[1:]:
        kind = getattr(crl, section.split()[0])
        known = dir(kind) + re.findall(r"self\.(\w+)", inspect.getsource(kind))
        for cell in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE):
            assert set(re.findall(r"`(?:Replay\.)?(\w+)(?:`|\(.*?\)`)", cell)) - {"len"} <= set(known), cell


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, croprl_league; print(sorted({'numpy', 'pandas', 'click'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_its_report_in_a_notebook_says_whether_replays_were_kept(run, tmp_path):
    assert "No replays were kept" not in run._repr_html_()
    store_of(tmp_path, [result(1, {"a": 1, "b": 2})]).close()
    assert "No replays were kept" in crl.open_run(tmp_path)._repr_html_()
