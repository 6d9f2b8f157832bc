"""Reading bots from files, folders and archives."""

import contextlib
import gzip
import io
import shutil
import stat
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.runner import limits
from croprl_league.runner.bots.bot import bot_from_bytes, load_bot, load_bots
from croprl_league.runner.bots.files import archives
from croprl_league.runner.bots.packing import upload, write_bot
from croprl_league.runner.bots.paths import bot_as_released

GAME = load_game("croprl")
SOURCE = b"def agent(obs): return 0\n"


def zipped(files, link=None):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        if link:
            member = zipfile.ZipInfo(link)
            member.external_attr = stat.S_IFLNK << 16
            archive.writestr(member, "elsewhere")
    return "bot.zip", buffer.getvalue()


def tarred(files, link=None, headers=None):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.pax_headers = len(content), headers or {}
            archive.addfile(member, io.BytesIO(content))
        if link:
            member = tarfile.TarInfo(link)
            member.type, member.linkname = tarfile.SYMTYPE, "elsewhere"
            archive.addfile(member)
    return "bot.tar.gz", buffer.getvalue()


either_archive = pytest.mark.parametrize("pack", [zipped, tarred])


@either_archive
@pytest.mark.parametrize(
    "files",
    [
        {"main.py": SOURCE},
        {"./main.py": SOURCE},
        {"top\\Main.PY": SOURCE},
        {"a/b/main.py": SOURCE, "__MACOSX/a/._main.py": b"x", "a/.DS_Store": b"x", "a/b/__pycache__/main.pyc": b"x"},
    ],
)
def test_the_hash_is_of_the_content_however_it_is_packed(pack, files):
    assert bot_from_bytes(*pack(files)).digest == bot_from_bytes("other.py", SOURCE).digest
    assert bot_from_bytes(*pack(files)).digest != bot_from_bytes("other.py", SOURCE + b" ").digest


@either_archive
@pytest.mark.parametrize(
    ("files", "link", "message"),
    [
        ({"../x.py": b""}, None, "leaves the bot's folder"),
        ({"a/../../x.py": b""}, None, "leaves the bot's folder"),
        ({"/tmp/x.py": b""}, None, "leaves the bot's folder"),
        ({"C:\\x.py": b""}, None, "leaves the bot's folder"),
        ({"x" * 300: b""}, None, "name can't be used"),
        ({"x/" * 500 + "x": b""}, None, "path of over 800 bytes"),
        ({"x/" * 33 + "x": b""}, None, "nested over 32 deep"),
        ({f"{top}/" + "x/" * 30 + "x": b"" for top in range(200)}, None, "over 5,000 folders"),
        ({"main.py/x": b""}, None, "both a file and a folder"),
        ({}, "weights", "holds a link"),
    ],
)
def test_unsafe_archives_are_refused(pack, files, link, message):
    with pytest.raises(InputError, match=message):
        bot_from_bytes(*pack({"main.py": SOURCE} | files, link))


@either_archive
def test_limits_on_size_and_count(pack, monkeypatch):
    monkeypatch.setattr(limits, "BOT_BYTES", 1000)
    monkeypatch.setattr(limits, "BOT_FILES", 5)
    for files in {"a": bytes(600), "b": bytes(600)}, {"a": bytes(10**6)}, dict.fromkeys("abcde", b""):
        with pytest.raises(InputError, match="the limit for a bot"):
            bot_from_bytes(*pack({"main.py": SOURCE} | files))


@either_archive
def test_hidden_entries_are_counted_too(pack, monkeypatch):
    monkeypatch.setattr(archives, "_MOST_ENTRIES", 5)
    with pytest.raises(InputError, match="the limit for a bot"):
        bot_from_bytes(*pack({"main.py": SOURCE} | {f".{number}": b"" for number in range(9)}))


@pytest.mark.parametrize(
    ("headers", "message"),
    [
        ({"comment": "1" * 10**6}, "headers are too long"),  # some Pythons search these in quadratic time
        ({f"k{number}": "" for number in range(200)}, "headers are too long"),
        ({"GNU.sparse.map": "0,0", "GNU.sparse.size": "250000000"}, "sparse file"),
    ],
)
def test_a_tiny_tar_cannot_cost_much(headers, message):
    with pytest.raises(InputError, match=message):
        bot_from_bytes(*tarred({"main.py": SOURCE}, headers=headers))


def test_a_tar_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(archives, "_TAR_CPU_SECONDS", -1)
    with pytest.raises(InputError, match="headers are too long"):
        bot_from_bytes(*tarred({"main.py": SOURCE}))


def test_only_a_tars_headers_are_rationed():
    files = {"main.py": SOURCE, "weights": bytes(10**5)} | {f"{'long' * 40}{number}": b"x" for number in range(50)}
    assert bot_from_bytes(*tarred(files)).files == files


def zipped_with_bare_names(files, encoding):
    """As macOS and Windows zip them: in their own encoding, with no flag to say which."""
    stand_ins = {name: str(index) * len(name.encode(encoding)) for index, name in enumerate(files)}
    filename, content = zipped({stand_ins[name]: files[name] for name in files})
    for name, stand_in in stand_ins.items():
        content = content.replace(stand_in.encode(), name.encode(encoding))
    return filename, content


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: zipped_with_bare_names(files, "utf-8")])
@pytest.mark.parametrize("name", ["donn\u00e9es.csv", "donne\u0301es.csv"])
def test_a_bot_finds_its_accented_file_by_the_name_that_people_type(pack, name):
    assert sorted(bot_from_bytes(*pack({"main.py": SOURCE, name: b""})).files) == ["donn\u00e9es.csv", "main.py"]


def test_names_in_a_windows_code_page():
    assert bot_from_bytes(*zipped_with_bare_names({"ферма/main.py": SOURCE}, "cp866")).files == {"main.py": SOURCE}
    files = {"main.py": SOURCE, "données.csv": b""}
    assert bot_from_bytes(*zipped_with_bare_names(files, "cp850")).files == files
    assert bot_from_bytes(*tarred({"main.py": SOURCE, "donn\udce9es.csv": b""})).files == files


def test_a_zip_with_a_password():
    name, content = zipped({"main.py": SOURCE})
    data = bytearray(content)
    data[content.index(b"PK\x01\x02") + 8] |= 1  # the flags of its entry in the directory
    with pytest.raises(InputError, match="has a password"):
        bot_from_bytes(name, bytes(data))


@either_archive
def test_an_archive_needs_main_or_only_one_script(pack):
    bot = bot_from_bytes(*pack({"desktop.ini": b"", "v2/Agent.py": SOURCE, "v2/w.npy": b"1"}))
    assert (bot.files, bot.entry_label) == ({"main.py": SOURCE, "w.npy": b"1"}, "Agent.py")
    with pytest.raises(InputError, match=r"has no main\.py.* It has a\.py, b\.py"):
        bot_from_bytes(*pack({"a.py": SOURCE, "b.py": SOURCE}))


@either_archive
@settings(max_examples=150, derandomize=True, deadline=None)
@given(changes=st.lists(st.tuples(st.integers(0, 1600), st.integers(0, 255)), max_size=4), cut=st.integers(0, 3))
def test_damage_gives_a_message_or_a_bot_and_never_a_traceback(pack, changes, cut):
    name, content = pack({"main.py": SOURCE, "data/w": b"123"})
    data = bytearray(gzip.decompress(content) if pack is tarred else content)
    for place, value in changes:
        data[place % len(data)] = value
    content = gzip.compress(data) if pack is tarred else bytes(data)
    with contextlib.suppress(InputError):
        assert "main.py" in bot_from_bytes(name, content[: len(content) * (4 - cut) // 4]).files


def test_a_folder_leaves_out_what_is_not_the_bots(tmp_path):
    private = ".env", "kaggle.json", "a/server.pem", "openai_api_key.txt", "submission.tar.gz"
    for name in "main.py", "a/w.bin", "env/pyvenv.cfg", "runs/1/results.sqlite", "runs/1/logs/x", *private:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(SOURCE)
    assert sorted(load_bot(tmp_path, GAME).files) == ["a/w.bin", "main.py"]


def test_a_link_cannot_carry_an_outside_file_in(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "secret").write_text("x")
    (tmp_path / "bot/main.py").write_bytes(SOURCE)
    (tmp_path / "bot/weights").symlink_to(tmp_path / "secret")
    assert load_bot(tmp_path / "bot", GAME).files == {"main.py": SOURCE}
    (tmp_path / "bot/main.py").write_bytes(b"open('weights')")
    with pytest.raises(InputError, match="is a link"):
        load_bot(tmp_path / "bot", GAME)


def test_names_are_unique_and_harmless(tmp_path):
    (tmp_path / "starter-2.py").write_bytes(SOURCE)
    bots = load_bots(["starter", "STARTER", tmp_path / "starter-2.py", "random_bot"], GAME)
    assert [bot.name for bot in bots] == ["starter", "starter-3", "starter-2", "random"]
    assert bot_from_bytes("<b>\x1b[0m.py", SOURCE).name == "＜b＞\\x1b[0m"


@pytest.mark.parametrize(
    ("given", "message"),
    [("startr", "Did you mean 'starter'"), ("gone.py", "gone.py: No such file"), (__file__ + "c/x.py", "No such file")],
)
def test_a_missing_bot(given, message):
    with pytest.raises(InputError, match=message):
        load_bot(given, GAME)


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["a/submission.tar.gz", "b/submission.tar.gz"], ["a", "b"]),
        (["v1/out/bot.py", "v2/out/bot.py", "v2/out/bot.py"], ["v1", "v2", "v2-2"]),
        (["ann/src/main.py", "bo/src/main.py"], ["ann", "bo"]),
        (["a/x/bot.py", "a/y/bot.py", "b/x/bot.py"], ["a/x", "y", "b/x"]),
        (["bot.py", "old/bot.py"], ["bot", "old"]),
        (["bot.py", "bot.tar.gz"], ["bot.py", "bot.tar.gz"]),
        (["a/bot.py@A=1", "b/bot.py@A=1", "b/bot.py"], ["a@A=1", "b@A=1", "b"]),
        (["bot.py@A=1", "bot.py"], ["bot@A=1", "bot"]),
    ],
)
def test_namesakes_are_named_by_the_part_that_differs(tmp_path, paths, names):
    for path in (tmp_path / path.partition("@")[0] for path in paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(tarred({"main.py": SOURCE})[1] if path.suffix == ".gz" else b"A = 0")
    assert [bot.name for bot in load_bots([tmp_path / path for path in paths], GAME)] == names


def test_a_mapping_names_its_bots():
    bots = load_bots({"old": "starter", "new": load_bot("baseline", GAME)}, GAME)
    assert [(bot.name, bot.entry_label) for bot in bots] == [("old", "starter.py"), ("new", "baseline.py")]


@pytest.mark.parametrize("suffix", ["zip", "gztar"])
def test_run_bits_survive_folders_and_archives(tmp_path, suffix):
    (tmp_path / "bot/bin").mkdir(parents=True)
    (tmp_path / "bot/main.py").write_bytes(b"run(['bin/engine'])")
    (tmp_path / "bot/bin/engine").touch(0o755)
    packed = shutil.make_archive(tmp_path / "packed", suffix, tmp_path, "bot")
    bots = [load_bot(source, GAME) for source in (tmp_path / "bot", tmp_path / "bot/main.py", packed)]
    write_bot(bots[0], tmp_path / "copy")
    bots += [bot_from_bytes(*upload(bots[0])), load_bot(tmp_path / "copy", GAME)]
    assert {(bot.digest, bot.executables) for bot in bots} == {(bots[0].digest, frozenset({"bin/engine"}))}


def test_the_hash_is_the_one_that_release_0_1_0_gave(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/w.txt").write_bytes(b"1")
    (tmp_path / "main.py").write_bytes(SOURCE)
    released = "708d7b3f000280e183705f86088ac90210ad41a9ab7547f5082a11c80b376b72"
    assert load_bot(tmp_path, GAME).digest == bot_as_released(tmp_path / "main.py").digest == released


@pytest.mark.parametrize("name", ["bot.zip", "bot.tar.gz", "bot.tar", "bot.tar (1).gz", "bot.TAR-2.gz"])
def test_an_archive_as_a_browser_or_a_person_renamed_it(name):
    files = {"main.py": SOURCE, "w.npy": b"1"}
    for content in zipped(files)[1], tarred(files)[1], gzip.decompress(tarred(files)[1]):
        bot = bot_from_bytes(name, content)
        assert (bot.name, bot.files) == ("bot", files)


def test_an_archive_round_the_real_one_says_so():
    with pytest.raises(InputError, match=r"If submission\.tar\.gz in it is the bot"):
        bot_from_bytes(*zipped({"submission.tar.gz": tarred({"main.py": SOURCE})[1]}))
