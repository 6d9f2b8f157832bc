"""Each reader takes any bytes, uses what it read as the product does, and may raise only InputError."""

import ast
import atexit
import gzip
import io
import json
import shutil
import tarfile
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from croprl_league.config.validation import parse_json
from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.hosting.entrants import class_lists
from croprl_league.hosting.storage.database import League
from croprl_league.league.tuning.parameters import read_space
from croprl_league.replays.replay import Replay
from croprl_league.replays.step_files import write_csv
from croprl_league.replays.steps import step_tables
from croprl_league.rl.language import parse_reply
from croprl_league.runner.bots.bot import bot_from_bytes, load_bot
from croprl_league.runner.bots.parameters import constants, split_values, with_parameters
from croprl_league.runner.bots.recorded import recorded_bot
from croprl_league.runner.process.seat import Seat
from tests.leagues import new_league

TUNABLE = b"A = 0.5\nN = 3\nON = True\nS = 'x'\nL = [1, 2]\nD = {'a': 1}\nNO = None\nT = (1, 2)\nZ = {1}\nB = b'x'\n"
BESIDE = "helper.py", "main.py", "kit/__init__.py", "kit/plan.py", "data/w.npy", "data/é 1.json", "engine.js"


@cache
def scratch() -> Path:
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    for name in BESIDE:
        (folder / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "bot" / name).write_text("RATE = 1  # data/w.npy\n")
    return folder


@cache
def league() -> League:
    return new_league(scratch() / "league")


def replay(data):
    read = Replay(data)
    last, seat = max(0, len(read) - 1), read.seats - 1
    for use in (
        lambda: (repr(read), read.configuration, read.seed, read.scores, read.statuses, read.failures),
        lambda: (read.observation(last, seat), read.action(last, seat), read.note(last, seat)),
        lambda: (read.events(last), read.events(last, seat)),
        lambda: write_csv(step_tables([("replay", read)]), io.BytesIO()),
        lambda: recorded_bot(read, seat),
        read.accounts,
        read.page if read.game == "croprl" else read.to_json,  # Kaggle's page is 15 MB
    ):
        with suppress(InputError):
            use()


def settings(data):
    given = parse_json(data, "settings")
    for name in "croprl", "kaggriculture":
        with suppress(InputError):
            episode = load_game(name).start(load_game(name).check_settings(given), 1, 2)
            for action in "PLANT_CORN", "WAIT", "HARVEST_SELL", "WAIT":
                if "ACTIVE" in episode.statuses:
                    episode.step([action if name == "croprl" else {}] * 2, {})
            json.dumps(episode.state(), allow_nan=False)


def _bot_file(name, data):
    (path := scratch() / "bot" / name).write_bytes(data)
    return load_bot(path, load_game("croprl"))


def notebook(data):
    with suppress(InputError):
        bot_from_bytes("bot.ipynb", data)
    _bot_file("bot.ipynb", data)


def archive(data):
    if data.startswith(b"PK"):
        bot = bot_from_bytes("bot.zip", data)
    else:  # a .tar, whose checksums are mended so that its headers get read
        blocks = [data[at : at + 512] for at in range(0, len(data), 512)]
        for at, block in enumerate(blocks):
            if block[257:262] == b"ustar" and len(block) == 512:
                blocks[at] = block[:148] + b"%06o\0 " % tarfile.calc_chksums(block)[0] + block[156:]
        bot = bot_from_bytes("bot.tar.gz", gzip.compress(b"".join(blocks), 1))
    assert all(not Path(name).is_absolute() and ".." not in Path(name).parts for name in bot.files)


def source(data):
    bot = _bot_file("mine.py", data)
    before = constants(bot)
    for name in [name for name, value in before.items() if type(value) in (int, float)][:3]:
        assert repr(constants(with_parameters(bot, {name: 7}))) == repr(before | {name: type(before[name])(7)})


def parameters(data):
    bot, text = bot_from_bytes("bot.py", TUNABLE), data.decode(errors="surrogateescape")  # as sys.argv is
    with suppress(InputError):
        ast.parse(with_parameters(bot, split_values(f"bot.py@{text}")[1]).files["main.py"])
    for parameter in read_space(bot, text.split("\n")):
        for position in 0.0, 0.37, 1.0, parameter.position(parameter.start):
            try:
                with_parameters(bot, {parameter.name: parameter.value(position)})
            except InputError as error:
                raise AssertionError("accepted, and then refused during the search") from error


def class_list(data):
    for header in None, True, False:
        with suppress(InputError):
            names = class_lists.preview(league(), data.decode(errors="replace"), header=header).new_names
            assert len(set(names)) == len(names) and all(name.isprintable() for name in names)


def bot_reply(data):
    """The first byte is its kind, the next four are the seconds that it claims, and the rest is its body."""
    pipes = 0, io.BytesIO(), io.BytesIO(max(0, len(data) - 5).to_bytes(4, "little") + data), io.BytesIO()
    origin = SimpleNamespace(start=lambda: pipes, stop=lambda: None, exit_code=lambda: 0, confined=True)
    origin.setup = SimpleNamespace(folder="/bot")
    seat = Seat(SimpleNamespace(entry_label="main.py", remote=False), origin)
    seat.ask(None, 0, 60.0)
    seat.read_reply()
    assert 0 <= seat.seconds < 60 and seat.message.isprintable()
    json.dumps([seat.log(), seat.notebook.fallbacks(), seat.notebook.tokens()])
    for name in ("croprl", "kaggriculture") * (seat.answer is not None):
        episode = load_game(name).start({}, 1, 2)
        episode.step([seat.answer] * 2, {})
        json.dumps(episode.state(), allow_nan=False)


def model_reply(data):
    action = parse_reply(data.decode(errors="replace"))
    assert action is None or (0 <= action["action_id"] < 15 and len(action.get("forum_message", "")) <= 280)


READERS = {
    reader.__name__: reader
    for reader in (replay, settings, notebook, archive, source, parameters, class_list, bot_reply, model_reply)
}
