import json
import re
import shutil

import jsonschema
import pytest

from croprl_league import paths
from croprl_league.cli.generated.manifest import build_manifest, manifest, stale_files
from croprl_league.structs import structs
from tests.commands import invoke
from tests.farming import Match


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copy(paths.RULEBOOK, tmp_path)
    monkeypatch.setattr(paths, "BUNDLED", tmp_path)
    return tmp_path


def test_the_manifest_and_the_rulebook_are_up_to_date():
    assert not list(stale_files(paths.BUNDLED)), "Run python tools/build_manifest.py"


def test_the_manifest_lists_every_climate_and_bot():
    climates = {path.stem: json.loads(path.read_bytes()) for path in paths.CLIMATES.glob("*.json")}
    described = manifest()
    assert list(described["games"]) == ["croprl", "kaggriculture"]
    for game in described["games"].values():
        assert set(game["configuration_schema"]["properties"]["marketClimate"]["enum"]) == set(climates)
        assert {f"wild-market-{name}" for name in climates if name != "standard"} <= set(game["variants"])
        for variant in game["variants"].values():
            jsonschema.validate(variant["configuration"], game["configuration_schema"])
    for climate in climates.values():
        jsonschema.validate(climate, described["climate_file_schema"])
    bots = described["games"]["croprl"]["bots"]
    assert {"starter", "baseline", "random"} <= set(bots)
    assert all(bots.values())


def test_check_reports_stale_files_and_a_build_mends_only_the_tables(folder):
    rulebook = folder / "RULES.md"
    rulebook.write_text(rulebook.read_text("utf-8").replace("`PLANT_CORN`", "`PLANT_KALE`") + "Mine.\n", "utf-8")
    result = invoke("--check", command=build_manifest, status=1)
    assert not (folder / "manifest.json").exists()
    assert "Out of date: manifest.json and RULES.md" in result.output
    invoke(command=build_manifest, status=0)
    invoke("--check", command=build_manifest, status=0)
    text = rulebook.read_text("utf-8")
    assert "KALE" not in text and text.endswith("Mine.\n")


def test_a_lost_marker_is_refused_and_no_prose_is_lost(folder):
    rulebook = folder / "RULES.md"
    broken = rulebook.read_text("utf-8").replace("<!-- end -->", "", 1)
    rulebook.write_text(broken, "utf-8")
    result = invoke(command=build_manifest, status=2)
    assert rulebook.read_text("utf-8") == broken
    assert "marker comments" in result.output


def test_the_rulebooks_bot_plays_a_clean_game():
    names = {}
    exec(re.search("```python\n(.*?)```", paths.RULEBOOK.read_text("utf-8"), re.DOTALL)[1], names)
    match = Match()
    history = match.play([lambda seen: names["agent"](seen, structs(match.episode.configuration))])
    assert history[-1][0].total_penalties == 0
    assert match.episode.accounts(0)["cash"]["sold_chickpea"] > 0
