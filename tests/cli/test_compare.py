import pytest

from tests.commands import ROOT, SHORT, run, run_json

FIELD = "--against", "starter", "monoculture", "--seed", 1, *SHORT


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "clumsy.py").write_text("def agent(obs): return 'HARVEST_SELL'")
    (tmp_path / "twin.py").write_bytes((ROOT / "bots/baseline.py").read_bytes() + b"# tidied\n")
    return tmp_path


def test_the_verdict_is_the_same_on_any_number_of_workers(folder):
    one, three = (
        run_json("compare", "baseline", "clumsy.py", *FIELD, "--require", "better", "--workers", n, cwd=folder)
        | {"folder": None, "report": None}
        for n in (1, 3)
    )
    assert one == three
    assert one["verdict"] == "better" and one["games"] < 200 and one["overall"]["score"]["interval"][0] > 0
    assert list(one["opponents"]) == ["starter", "monoculture"]


def test_a_worse_bot_fails_the_gate_and_is_told_why(folder):
    done = run("compare", "clumsy.py", "baseline", *FIELD, "--diagnose", "--out", "run", cwd=folder, status=1)
    assert "clumsy is worse than baseline." in done.stdout and "no crop penalties" in done.stdout
    assert "refused as illegal" in done.stderr
    assert "clumsy is worse than baseline." in (folder / "run/report.html").read_text("utf-8")


def test_a_tidied_bot_is_no_worse_and_no_better(folder):
    arguments = "compare", "twin.py", "baseline", *FIELD, "--margin", "30%", "--out", "run"
    found = run_json(*arguments, "--require", "no-worse", cwd=folder)
    assert (found["verdict"], found["equal_seeds"]) == ("same", found["games"] / 2)
    run("compare", "--resume", "run", "--require", "better", cwd=folder, status=1)


def test_kaggriculture_up_to_a_cap(folder):
    options = "--game", "kaggriculture", "--config", '{"episodeSteps": 12}', "--max-games", 5, "--require", "no-worse"
    found = run_json("compare", "starter", "pass", *options, cwd=folder, status=1)
    assert (found["verdict"], found["games"]) == ("undecided", 4)
    refusal = run("compare", "--resume", found["folder"], "--max-games", 3, cwd=folder, status=2).stderr
    assert "planned with --max-games 4." in refusal
    assert run_json("compare", "--resume", found["folder"], "--max-games", 6, cwd=folder)["games"] == 6


def test_solo_needs_no_field(folder):
    found = run_json("compare", "baseline", "clumsy.py", "--variant", "solo", "--seed", 1, *SHORT, cwd=folder)
    assert (found["verdict"], found["opponents"]) == ("better", {})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["baseline"], "Give two bots"),
        (["--against", "starter", "baseline", "twin.py"], "Give two bots"),
        (["baseline", "twin.py", "--against", "startr"], "Did you mean 'starter'"),
        (["baseline", "twin.py", "--margin", "nan"], "--margin takes a number"),
        (["baseline", "twin.py", "--margin", "-2%"], "--margin takes a number"),
        (["baseline", "twin.py", "--variant", "solo", "--by", "placing"], "no placing"),
    ],
)
def test_bad_input(folder, arguments, message):
    assert message in run("compare", *arguments, cwd=folder, status=2).stderr
    assert not (folder / "runs").exists()
