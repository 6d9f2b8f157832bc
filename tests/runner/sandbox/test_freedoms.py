"""What bots do on Kaggle, and may do here while confined."""

import subprocess
import tarfile

import pytest

from croprl_league.runner.guest.sandbox import kernel
from tests.skips import does_not_apply, program

WAITS = "def agent(obs):\n    return 0\n"
DRIVES = """
import os, subprocess
HERE = os.path.dirname(__file__)
ENGINE = subprocess.Popen({command}, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
def agent(obs):
    print(obs.step, file=ENGINE.stdin, flush=True)
    print(ENGINE.stdout.readline().strip())
    return 0
"""
ENGINES = {
    "g++": (
        "e.cpp",
        "#include <iostream>\nint main() { for (int n; std::cin >> n;) std::cout << 2 * n << std::endl; }",
    ),
    "rustc": (
        "e.rs",
        """fn main() { std::thread::spawn(|| for line in std::io::stdin().lines() {
            println!("{}", 2 * line.unwrap().parse::<i32>().unwrap()) }).join().unwrap() }""",
    ),
    "node": ("e.js", "require('readline').createInterface({input: process.stdin}).on('line', n => console.log(2 * n))"),
    "sh": ("e.sh", "while read -r n; do echo $((2 * n)); done"),
}


def only_with_namespaces(arena):
    if not arena.launcher.has_namespaces():
        does_not_apply("Landlock alone can't give this")


def test_kaggles_paths_lead_to_each_bots_own_files(arena):
    source = """
        import os
        WEIGHTS = open("/kaggle_simulations/agent/w.txt").read()
        def agent(obs, config):
            print(WEIGHTS, open(os.path.join(os.path.dirname(config["__raw_path__"]), "w.txt")).read())
            return 0
        """
    for name in "ab":
        arena.write(name, f"{name}/w.txt"), arena.write(source, f"{name}/main.py")
    seats = arena.play(arena.folder / "a", arena.folder / "b", maxMonths=1).seats
    assert [seat.log for seat in seats] == ["[step 0]\na a\n", "[step 0]\nb b\n"]


@pytest.mark.parametrize(
    "change",
    [
        "open('new', 'w').close(); os.makedirs(tempfile.gettempdir() + '/a/b')",
        "open('data/w.txt', 'r+').write('W')",
        "open('big.bin', 'r+').write('B')",
        "shutil.rmtree('data')",
        "os.rename('big.bin', 'data/w.txt')",
        "os.remove('data/w.txt'); os.symlink('../main.py', 'data/w.txt')",
        "os.mkdir('shut', 0)",
    ],
)
def test_every_game_and_seat_starts_with_clean_files(arena, change):
    source = f"""
        import glob, os, shutil, tempfile
        def agent(obs):
            own = {{name: open(name).read(1) for name in ("big.bin", "data/w.txt")}}
            print(sorted(glob.glob("**", recursive=True)), own, glob.glob(tempfile.gettempdir() + "/a"))
            {change}
            return 0
        """
    arena.write("w", "bot/data/w.txt"), arena.write("b" * 100_000, "bot/big.bin")
    bot = arena.write(source, "bot/main.py").parent
    clean = "[step 0]\n['big.bin', 'data', 'data/w.txt', 'main.py'] {'big.bin': 'b', 'data/w.txt': 'w'} []\n"
    assert {seat.log for _ in range(3) for seat in arena.play(bot, bot, maxMonths=1).seats} == {clean}


def test_tmp_is_its_own_or_the_log_says_why_not(arena, tmp_path):
    source = f"import os\nos.makedirs({str(tmp_path)!r}, exist_ok=True)\nopen({str(tmp_path)!r} + '/log', 'x')\n{WAITS}"
    for seat in arena.play(source, source).seats:
        assert seat.status == "DONE" if arena.launcher.has_namespaces() else "forbids user namespaces" in seat.log
    assert not (tmp_path / "log").exists()


@pytest.mark.parametrize("tool", ENGINES)
def test_a_bot_in_another_language_plays_from_an_archive(arena, tool):
    program(tool)
    name, code = ENGINES[tool]
    engine, compiled = arena.write(code, name), tool in ("g++", "rustc")
    if compiled:
        subprocess.run([tool, engine, "-o", engine := arena.folder / "engine"], check=True)
    main = arena.write(DRIVES.format(command="[HERE + '/engine']" if compiled else [tool, name]), "main.py")
    with tarfile.open(arena.folder / "bot.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(main, main.name), archive.add(engine, engine.name)
    assert arena.printed(arena.folder / "bot.tar.gz") == ["0", "2", "4"]


def test_it_can_compile_its_engine_as_it_loads(arena):
    program("gcc")
    source = f"""import subprocess
open("e.c", "w").write("int main() {{ return 7; }}")
subprocess.run(["gcc", "e.c", "-o", "e"], check=True)
print(subprocess.run(["./e"]).returncode)\n{WAITS}"""
    log = arena.alone(source).log
    assert log == "[step 0]\n7\n" if arena.launcher.has_namespaces() else "chmod does nothing" in log


@pytest.mark.parametrize(
    "pool",
    [
        "multiprocessing.Pool(2)",
        "concurrent.futures.ProcessPoolExecutor(2)",
        "multiprocessing.get_context('spawn').Pool(1)",
        "multiprocessing.Manager().Pool(1)",
    ],
)
def test_multiprocessing_works(arena, pool):
    if "spawn" in pool or "Manager" in pool or kernel.landlock_version() < kernel.SCOPES_SINCE:
        only_with_namespaces(arena)
    source = f"""
        import concurrent.futures, multiprocessing
        def square(n):
            return n * n
        def agent(obs):
            with {pool} as pool:
                print(sum(pool.map(square, range(4))))
            return 0
        """
    assert arena.printed(source, maxMonths=1) == ["14"]


def test_it_can_read_its_own_entry_in_proc(arena):
    source = (
        "import psutil, time\ntime.sleep(0.05)\ndef agent(obs):\n    print(psutil.Process().memory_info().rss > 0)\n"
    )
    assert arena.printed(source + "    return 0\n", maxMonths=1) == ["True"]


def test_what_an_honest_bot_needs_works_without_a_word(arena):
    source = """
        import asyncio, concurrent.futures, os, shutil, sqlite3, tempfile
        import numpy, scipy.optimize
        def agent(obs):
            with concurrent.futures.ThreadPoolExecutor(8) as pool:
                total = sum(pool.map(lambda n: int(numpy.ones((50, 50)).dot(numpy.ones(50))[n]), range(8)))
            asyncio.run(asyncio.sleep(0))
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy2(__file__, folder)
                sqlite3.connect(os.path.join(folder, "db")).execute("CREATE TABLE t (x)")
            print(total, len(bytearray(200 * 2**20)) >> 20)
            return 0
        """
    assert arena.printed(source, maxMonths=1) == ["400 200"]


def test_a_bot_plays_from_its_snapshot_whatever_happens_to_its_file(arena):
    from croprl_league.runner.match import play

    match = arena.match(["def agent(obs):\n    print('old')\n    return 0\n"])
    arena.write("def agent(obs):\n    print('new')\n    return 0\n")
    assert "old" in play(match, arena.launcher).seats[0].log
