"""A file takes what it uses from around it, and nothing else."""

import getopt
import json
import os
import pickle
import sys

import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.runner import limits
from croprl_league.runner.bots.bot import bot_from_bytes, load_bot

GAME = load_game("croprl")
AGENT = "\ndef agent(obs):\n    return 0\n"
HERE = "import os, sys, glob\nfrom pathlib import Path\nHERE = Path(__file__).parent\n"
REPLAY = '{"configuration": {"actTimeout": 1}, "steps": []}'
NEIGHBOURS = {
    **dict.fromkeys(["rival.py", "random.py", "train.py", "rivals/v1/main.py", "rivals/v1/w.npy", "README.md"], ""),
    **dict.fromkeys(["log.txt", "notes.json", ".env", "kaggle.json", "runs/1/results.sqlite", "runs/1/x.csv"], ""),
    **dict.fromkeys(["w.npy", "data/a.csv", "data/b.csv", "data/deep/c.bin", "corn.json", "engine_linux"], ""),
    **dict.fromkeys(["helper.py", "pkg/__init__.py", "pkg/b.py", "pkg/unused.py", "pkg/t.txt", "src/tools.py"], ""),
    **dict.fromkeys(["episodes/1.json", "7.json"], REPLAY),
    **dict.fromkeys(["plans/corn.py", "plans/wheat.py", "js/lib/kit.js", "js/other.js"], ""),
    "pkg/a.py": "from . import b\nfrom importlib.resources import files\nT = (files('pkg') / 't.txt').read_text()",
    "learner.py": "import os\ndef decide(): open('w.npy')\ndef train(): import train; os.listdir('episodes')",
    "paths.py": "import os\nDATA = os.path.join(os.path.dirname(__file__), 'data')\nOLD = 'notes.json'",
    "settings.yaml": "weights: data/b.csv",
    "js/bot.js": "const kit = require('./lib/kit')",
}
ALL_DATA = "data/a.csv data/b.csv data/deep/c.bin"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    return write(tmp_path_factory.mktemp("work é"), NEIGHBOURS)


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("import random, helper", "helper.py"),
        ("def late():\n    from helper import x\nlate()", "helper.py"),
        ("from pkg.a import T", "pkg/__init__.py pkg/a.py pkg/b.py pkg/t.txt"),
        ("from learner import decide", "learner.py w.npy"),
        ("import paths\nopen(os.path.join(paths.DATA, 'a.csv'))", "paths.py data/a.csv"),
        ("sys.path.append(str(HERE / 'src'))\nimport tools", "src/tools.py"),
        ("import_module(f'plans.{crop}')", "plans/corn.py plans/wheat.py"),
        ("for name in ['helper']: __import__(name)", "helper.py"),
        ("exec(open('helper.py').read())", "helper.py"),
        ("np.load('w.npy')", "w.npy"),
        ("np.load('/kaggle_simulations/agent/w.npy')", "w.npy"),
        ("BASE = '/kaggle_simulations/agent/' if there else './'\nopen(BASE + 'data/a.csv')", "data/a.csv"),
        ("open(os.path.join(os.path.dirname(config['__raw_path__']), 'data', 'a.csv'))", "data/a.csv"),
        ("DATA = HERE / 'data'\n(DATA / 'a.csv').read_text()", "data/a.csv"),
        ("open('%s/data/a.csv' % HERE), open('{}/w.npy'.format(HERE))", "data/a.csv w.npy"),
        ("def load(folder, name): ...\nclass A:\n    def f(self, name='w.npy'): np.load(name)", "w.npy"),
        ("def f(*, folder='data'): os.listdir(folder)\nf()", ALL_DATA),
        ("class Settings:\n    weights: str = 'w.npy'\nModel(**asdict(Settings()))", "w.npy"),
        ("from paths import DATA as D\nopen(f'{D}/b.csv')", "paths.py data/b.csv"),
        ("fetch('data', 'a.csv')", "data/a.csv"),
        ("open(os.environ.get('WEIGHTS', 'w.npy'))", "w.npy"),
        ("open(f'data/{name}.csv')", "data/a.csv data/b.csv"),
        ("list((HERE / 'data').rglob('*.bin'))", "data/deep/c.bin"),
        ("glob.glob('*.npy')", "w.npy"),
        ("[name for name in os.listdir(HERE) if name.endswith('.npy')]", "w.npy"),
        ("os.listdir('data')", ALL_DATA),
        ("Model.from_pretrained(HERE / 'data')", ALL_DATA),
        ("for crop in ['corn']: open(f'{crop}.json')", "corn.json"),
        ("open(f'{obs.crop}.json')", "corn.json notes.json"),
        ("subprocess.Popen([f'./engine_{sys.platform}'])", "engine_linux"),
        ("subprocess.Popen(['node', 'js/bot.js'])", "js/bot.js js/lib/kit.js"),
        ("subprocess.Popen('node js/bot.js --fast', shell=True)", "js/bot.js js/lib/kit.js"),
        ("yaml.safe_load(open('settings.yaml'))", "settings.yaml data/b.csv"),
        ("# croprl: include data/*.csv\n# croprl: include train.py", "data/a.csv data/b.csv train.py"),
        ("'''See README.md'''\n'README.md'", ""),
        ("stats['episodes'] = counts.get('data') + f'{a}_{b}' + f'{a}.{b}'", ""),
        ("LOG = HERE / 'log.txt'\nopen(LOG, 'a')\nLOG.write_text('')\nlogging.FileHandler(LOG)", ""),
        ("RIVALS = ['rival.py', 'rivals/v1/main.py']\nprint(RIVALS, glob.glob('*.py'), os.listdir('rivals'))", ""),
        ("def main():\n    import train\nif __name__ == '__main__':\n    main(), open('notes.json')", ""),
        ("open('.env'), open('kaggle.json'), open('runs/1/x.csv'), os.listdir('runs')", ""),
        ("open('../w.npy'), open('/w.npy'), open('~/w.npy'), os.listdir('.'), open(HERE / name)", ""),
        ("import helper\nno Python here", ""),
    ],
)
def test_a_file_takes_just_what_it_uses(workplace, code, used):
    write(workplace, {"mybot.py": HERE + code + AGENT})
    assert set(load_bot(workplace / "mybot.py", GAME).files) == {"main.py", *used.split()}


def test_an_absolute_path_takes_nothing(workplace):
    write(workplace, {"mybot.py": f"open({str(workplace / 'w.npy')!r})"})
    assert list(load_bot(workplace / "mybot.py", GAME).files) == ["main.py"]


@pytest.mark.parametrize("protocol", [2, 5])
def test_a_pickle_brings_the_module_of_its_class(tmp_path, protocol):
    write(tmp_path, {"mybot.py": "pickle.load(open('w.pkl', 'rb'))", "policy.py": "", "rival.py": ""})
    content = pickle.dumps(["rival", getopt.GetoptError("")], protocol).replace(b"getopt", b"policy")
    (tmp_path / "w.pkl").write_bytes(content)
    assert sorted(load_bot(tmp_path / "mybot.py", GAME).files) == ["main.py", "policy.py", "w.pkl"]


def test_a_parameter_may_name_another_file(workplace):
    write(workplace, {"mybot.py": "TABLE = 'a'\nopen(f'data/{TABLE}.csv')"})
    assert sorted(load_bot(f"{workplace}/mybot.py@TABLE=b", GAME).files) == ["data/b.csv", "main.py"]


def test_the_user_is_told_what_was_left_out(workplace, monkeypatch):
    monkeypatch.setattr(limits, "BOT_FILES", 2)
    write(workplace, {"mybot.py": "open('.env'), os.listdir('data')\n# croprl: include gone.npy"})
    assert load_bot(workplace / "mybot.py", GAME).notes == (
        "It names .env, which is left out, as it is hidden.",
        "It names data/, which is left out, as it is too large for a bot.",
        "Its comment includes 'gone.npy', but its folder has no such file.",
    )


def test_a_working_repository_plays_and_keeps_its_hash(arena, tmp_path):
    files = {"main.py": "from brain import agent", "brain.py": "print(open('w.txt').read())" + AGENT, "w.txt": "42"}
    digest = load_bot(write(tmp_path / "clean", files), GAME).digest
    repository = write(tmp_path / "repo", NEIGHBOURS | files | {".git/HEAD": ""})
    os.truncate(repository / "episodes/1.json", 3 * 2**30)
    (repository / "loop").symlink_to(repository)
    (repository / "broken").symlink_to("nowhere")
    (repository / "w.txt").rename(repository / "data/best.txt")
    (repository / "w.txt").symlink_to("data/best.txt")
    assert load_bot(repository, GAME).digest == load_bot(repository / "main.py", GAME).digest == digest
    assert arena.printed(repository / "main.py") == ["42"]


def test_a_file_may_import_the_main_beside_it_and_be_imported_itself(arena, tmp_path):
    files = {
        "main.py": "RISK = 1\ndef act():\n    import bold\n    print(RISK, bold.NAME)",
        "bold.py": "import os, main\nfrom main import act\nNAME, main.RISK = 'bold', 2\ndef agent(): act()",
    }
    assert arena.printed(write(tmp_path, files) / "bold.py")[0] == "2 bold"


def test_the_authors_own_package_goes_with_the_bot(arena, tmp_path, monkeypatch):
    package = {"__init__.py": "", "private.py": "", "table.txt": "42"}
    package["plan.py"] = "from pathlib import Path\nprint(Path(__file__).with_name('table.txt').read_text())"
    write(tmp_path / "src/farmlib", package)
    monkeypatch.syspath_prepend(tmp_path / "src")
    path = write(tmp_path / "bots", {"mybot.py": "import numpy, croprl_league\nfrom farmlib import plan" + AGENT})
    files = load_bot(path / "mybot.py", GAME).files
    assert sorted(files) == ["farmlib/__init__.py", "farmlib/plan.py", "farmlib/table.txt", "main.py"]
    assert arena.printed(path / "mybot.py") == ["42"]
    assert "farmlib" not in sys.modules


def test_sys_path_reaches_up_only_within_a_repository(tmp_path):
    write(tmp_path, {"lib/tools.py": "", "bots/a.py": HERE + "sys.path.append(HERE.parent / 'lib')\nimport tools"})
    assert list(load_bot(tmp_path / "bots/a.py", GAME).files) == ["main.py"]
    (tmp_path / ".git").mkdir()
    assert sorted(load_bot(tmp_path / "bots/a.py", GAME).files) == ["main.py", "tools.py"]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]})


def test_a_notebook_is_the_files_that_its_cells_write(tmp_path):
    cells = [
        "!pip install x",
        "%%writefile main.py\nold",
        "%%writefile rival.py" + AGENT,
        "%%writefile helper.py\nopen('w.npy')",
        "\n%%writefile /kaggle/working/main.py\nimport helper",
        "%%writefile -a main.py" + AGENT,
    ]
    write(tmp_path, {"farm.ipynb": notebook(*cells), "helper.py": "stale", "main.py": "stale", "w.npy": "1"})
    bot, main = load_bot(tmp_path / "farm.ipynb", GAME), f"import helper{AGENT}".encode()
    assert (bot.name, bot.files) == ("farm", {"main.py": main, "helper.py": b"open('w.npy')\n", "w.npy": b"1"})
    assert bot_from_bytes("farm.ipynb", notebook(*cells).encode()).files["main.py"] == main


def test_a_cell_pasted_into_a_file_plays(arena):
    assert arena.printed("%%writefile main.py\nprint(1)" + AGENT) == ["1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (notebook(AGENT), "Start the cell that holds the bot with: %%writefile main.py"),
        (notebook("%%writefile a.py" + AGENT, "%%writefile b.py" + AGENT), "writes a.py, b.py"),
        (notebook("%%writefile a/../../main.py" + AGENT), "leaves the bot's folder"),
        ("[]", "not a Jupyter notebook"),
    ],
)
def test_a_notebook_with_no_clear_bot(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_bot(write(tmp_path, {"farm.ipynb": text}) / "farm.ipynb", GAME)
