import io
import tarfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from croprl_league.errors import InputError
from croprl_league.hosting.entrants import entries, quota, submissions, teams
from croprl_league.hosting.errors import NotAllowed, OverQuota, TooLarge
from croprl_league.hosting.storage import creation
from croprl_league.hosting.storage.database import League
from tests.leagues import CRASH, MadeUp, enter, play, running, scoring, states, tables, until, zipped


def tarred(name, content=b"", **fields):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        for key, value in {"size": len(content), **fields}.items():
            setattr(member, key, value)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_a_bot_is_validated_before_it_plays(league):
    good, bad = enter(league, "Ants", scoring(5)), enter(league, "Ants", CRASH)
    assert states(league, good, bad) == ["validating", "validating"]
    play(league)
    assert states(league, good, bad) == ["active", "failed"]
    assert league.value("SELECT log FROM submissions WHERE bot = ?", bad) == "my private note"
    assert {good, bad} & {bot for table in tables(league) for bot in table} == {good}


def test_the_same_content_is_one_version_however_it_is_packed(league):
    source = scoring(1)
    first = enter(league, "Ants", source)
    assert enter(league, "Ants", zipped({"folder/main.py": source}), "other.ZIP") == first
    assert enter(league, "Ants", tarred("main.py", source), "other.tar.gz") == first
    assert quota.submissions_left(league, 1) == 4
    assert enter(league, "Bees", source) != first
    assert entries.get_entry(league, enter(league, "Ants", scoring(2)))["version"] == 2


def test_the_two_newest_bots_play_and_an_old_one_can_come_back(league):
    bots = [enter(league, "Ants", source) for source in (scoring(1), scoring(2), scoring(3), CRASH)]
    play(league, 0)
    assert states(league, *bots) == ["retired", "active", "active", "failed"]
    assert enter(league, "Ants", scoring(1)) == bots[0]
    play(league, 0)
    assert states(league, *bots) == ["active", "retired", "active", "failed"]
    creation.change_settings(league, {"active_bots": 1})
    assert states(league, *bots) == ["active", "retired", "retired", "failed"]
    creation.change_settings(league, {"active_bots": 2})
    assert states(league, *bots) == ["active", "retired", "active", "failed"]


def test_five_a_day_with_failures_given_back(league, monkeypatch):
    noon = 86400 * 20_000.5
    monkeypatch.setattr(time, "time", lambda: noon)
    for source in [CRASH, *map(scoring, range(4))]:
        enter(league, "Ants", source)
    with pytest.raises(OverQuota, match=r"quota of 5 .* in 12\.0 hours"):
        enter(league, "Ants", scoring(9))
    play(league, 0)
    enter(league, "Ants", scoring(9))
    assert quota.submissions_left(league, 1) == 0
    monkeypatch.setattr(time, "time", lambda: noon + 43200)
    assert quota.submissions_left(league, 1) == 5


def test_uploads_at_one_moment_cannot_beat_the_quota(league):
    team = teams.add_team(league, "Ants")

    def send(number):
        with League(league.folder) as own:
            submissions.submit(own, team, "bot.py", scoring(number))

    with ThreadPoolExecutor(12) as pool:
        errors = [future.exception() for future in [pool.submit(send, number) for number in range(12)]]
    assert sorted(type(error).__name__ for error in errors) == ["NoneType"] * 5 + ["OverQuota"] * 7


@pytest.mark.parametrize(
    ("filename", "content", "reason"),
    [
        ("bot.py", b"", "is empty"),
        ("bot.docx", b"{}", "is not a bot"),
        ("http://127.0.0.1:1/agent", b"x", "is not a bot"),
        ("bot.zip", b"not a zip", "damaged"),
        ("bot.zip", zipped({"helper.py": b"x", "other.py": b"x"}), r"main\.py"),
        ("bot.zip", zipped({"main.py": b"x", "../up.py": b"x"}), "leaves the bot's folder"),
        ("bot.tar.gz", tarred("main.py", type=tarfile.SYMTYPE, linkname="elsewhere"), "holds a link"),
    ],
    ids=range(7),
)
def test_what_is_not_a_bot_is_refused_and_costs_nothing(league, filename, content, reason):
    teams.add_team(league, "Ants")
    with pytest.raises(InputError, match=reason):
        enter(league, "Ants", content, filename)
    assert quota.submissions_left(league, 1) == 5


def test_a_stored_bot_keeps_its_run_bits(league):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("main.py", scoring(1))
        (engine := zipfile.ZipInfo("engine")).external_attr = 0o100755 << 16
        archive.writestr(engine, "#!/bin/sh")
    assert entries.load_entry(league, enter(league, "Ants", packed.getvalue(), "bot.zip")).executables == {"engine"}


def test_size_limits(league, monkeypatch):
    creation.change_settings(league, {"upload_mb": 1})
    with pytest.raises(TooLarge, match="over 1 MB"):
        enter(league, "Ants", b"#" * (2**20 + 1))
    monkeypatch.setattr("croprl_league.runner.limits.BOT_BYTES", 2**20)
    with pytest.raises(InputError, match="holds over"):
        enter(league, "Ants", zipped({"main.py": b"#" * 2**21}), "bomb.zip")


def test_what_is_disabled_neither_plays_nor_submits(league):
    ant, bee = enter(league, "Ants", scoring(1)), enter(league, "Bees", scoring(2))
    play(league, 0)
    entries.set_bot_disabled(league, ant, True)
    teams.set_team_disabled(league, teams.find_team(league, "bees"), True)
    for team, source in ("Ants", scoring(1)), ("Bees", scoring(3)):
        with pytest.raises(NotAllowed, match="disabled"):
            enter(league, team, source)
    play(league, 30)
    assert not {ant, bee} & {bot for table in tables(league) for bot in table}
    entries.set_bot_disabled(league, ant, False)
    assert states(league, ant, bee) == ["active", "disabled"]


def test_a_failed_bot_that_is_sent_again_with_a_run_bit_plays_with_it(league, monkeypatch):
    executor = MadeUp(broken=["Ants/bot v1"])
    with running(league, monkeypatch, executor):
        bot = enter(league, "Ants", tarred("main.py", scoring(1), mode=0o644), "bot.tar.gz")
        until(lambda: states(league, bot) == ["failed"])
        executor.broken = []
        assert enter(league, "Ants", mended := tarred("main.py", scoring(1), mode=0o755), "bot.tar.gz") == bot
        until(lambda: states(league, bot) == ["active"])
    first, *later = (one for match in executor.matches for one in match.bots if one.name == "Ants/bot v1")
    assert not first.executables and {one.executables for one in later} == {frozenset({"main.py"})}
    assert entries.upload_of(league, bot) == ("bot.tar.gz", mended)
