import json
import shutil
import subprocess
import sys

import pytest

from croprl_league import paths
from croprl_league.config.resolve import check_settings, resolve
from croprl_league.errors import InputError

DEAR_CORN = {"description": "Maïs cher, récolte maigre", "marketParams": {"croprl": {"CORN": {"base": 4321}}}}


def for_corn(row):
    return json.dumps({"marketParams": {"croprl": {"CORN": row}}})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_people_save_them(tmp_path, encoding, newline):
    path = tmp_path / "été sec.JSON"
    path.write_text(json.dumps(DEAR_CORN, indent=2, ensure_ascii=False), encoding=encoding, newline=newline)
    settings = check_settings({"marketClimate": str(path)})
    path.unlink()  # checked settings stand alone
    assert settings["customClimate"] == DEAR_CORN | {"name": "été sec"}
    assert resolve(check_settings(settings), 7)["marketParams"]["CORN"]["base"] == 4321


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is not valid JSON"),
        ('{"description": "x",}', "is not valid JSON"),
        ('{"sample": {}, "sample": {}}', "'sample' is given twice"),
        ("[]", "The value is [], but must be an object"),
        ("[" * 100_000, "is nested too deeply"),
        (" " * 1_000_001, "is over 1,000,000 bytes"),
        (json.dumps({"description": "x" * 1001}), "but must have at most 1000 characters."),
        ('{"marketParam": {}}', "Unknown setting 'marketParam'. Did you mean 'marketParams'?"),
        ('{"marketParams": {"CORN": {}}}', "Under marketParams come games' names, and it has 'CORN'."),
        ('{"marketParams": {"kaggriculture": {}}}', "has no marketParams.croprl"),
        ('{"marketParams": {"croprl": {"CRON": {}}}}', "Unknown crop 'CRON'. Did you mean 'CORN'?"),
        (for_corn({"base": -1}), "CORN.base is -1, but must be at least 0.01."),
        (for_corn({"base": "1"}), "CORN.base is '1', but must be a number."),
        (for_corn({"base": float("nan")}), "marketParams.croprl.CORN.base is NaN"),
        ('{"sample": {"base": [2, 1]}}', "sample.base is [2, 1], but the lower end comes first."),
        ('{"sample": {"base": [0, 1]}}', "sample.base.0 is 0, but must be at least 0.01."),
        ('{"sample": {"reshape": 2}}', "sample.reshape is 2, but must be at most 1."),
        ('{"sample": {}, "marketParams": {"croprl": {}}}', "marketParams or sample, not both"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, message):
    path = tmp_path / "mine.json"
    path.write_text(content)
    with pytest.raises(InputError) as refusal:
        check_settings({"marketClimate": path})
    assert str(refusal.value).startswith(str(path))
    assert message in str(refusal.value)


@pytest.mark.parametrize("name", ["missing.json", "~nobody-at-all/mine.json", "./"])
def test_a_path_that_is_not_a_file_is_refused(name):
    with pytest.raises(InputError, match="Can't read"):
        check_settings({"marketClimate": name})


def test_a_climates_texts_hold_no_markup():
    climate = check_settings({"customClimate": {"name": "<b>", "description": "</script>&"}})["customClimate"]
    assert climate == {"name": "＜b＞", "description": "＜/script＞＆"}


def test_adding_a_file_adds_a_climate_and_its_variant_and_the_file_is_checked(tmp_path):
    shutil.copytree(paths.PACKAGE, tmp_path / "croprl_league", ignore=shutil.ignore_patterns("__pycache__"))
    climates = shutil.copytree(paths.CLIMATES, tmp_path / "climates")
    (climates / "dear.json").write_text(json.dumps(DEAR_CORN))
    (climates / "typo.json").write_text(for_corn({"bse": 1}))
    code = """if True:
        from croprl_league.config.resolve import check_settings, resolve
        from croprl_league.config.variants import croprl_variants
        print(resolve(check_settings(croprl_variants()["wild-market-dear"].configuration), 7)["marketParams"]["CORN"])
        check_settings({"marketClimate": "typo"})"""
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "'base': 4321" in result.stdout
    assert "typo.json: Unknown setting 'bse' in CORN. Did you mean 'base'?" in result.stderr


def test_a_climate_cannot_write_to_the_terminal():
    assert check_settings({"customClimate": {"name": "\x1b[2J"}})["customClimate"]["name"] == r"\x1b[2J"
    with pytest.raises(InputError, match=r"croprl\.\\x1b is NaN"):
        check_settings({"customClimate": {"marketParams": {"croprl": {"\x1b": float("nan")}}}})
