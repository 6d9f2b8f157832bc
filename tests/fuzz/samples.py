"""Good input for each reader, from which the fuzzer starts."""

import gzip
import io
import json
import tarfile

import croprl_league as crl
from croprl_league import paths
from croprl_league.games import load_game
from tests.leagues import zipped

SOURCE = """\
# croprl: include data/*.npy
import os, sys, importlib, glob
from pathlib import Path
from kit import plan
from . import helper as h
import main
A, (B, C) = 0.5, (2, -1 / 3)
X = Y = 4; é: float = 1
HERE = Path(__file__).parent
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "kit"))
class K:
    name: str = "data/%s.npy" % "w"
def load(name="w", *, end=".npy"):
    global HERE
    for file in glob.glob(f"{HERE}/data/{name}*" + end) or HERE.rglob("*.json"):
        yield open(os.environ.get("W", file)), importlib.import_module("kit.{}".format(name), __package__)
def agent(obs):
    return load(), os.listdir(HERE / "data"), (HERE / "engine").with_suffix(".js"), __import__("helper")
if __name__ == "__main__":
    A = 2
"""
ORDERS = {"farmer": ["PLANT", "WHEAT"], "hands": [["NORTH"]], "market": [["BUY_SEED", "WHEAT", 1], ["SELL", "EGG", 2]]}


def _json(*values):
    return [json.dumps(value).encode() for value in values]


def replay():
    def noting(obs):
        crl.annotate("why", fallback="none")
        return {"action_id": "POST_MESSAGE", "forum_message": "hi"} if obs["step"] < 1 else 1 / 0

    played = crl.play(["starter", noting], config={"maxMonths": 2}, climate="glut", seed=1).to_json()
    kaggles = crl.make("croprl", {"maxMonths": 1}), crl.make("kaggriculture", {"episodeSteps": 3, "boardSize": 4})
    for env in kaggles:
        env.run(["starter"] * 2)
    return _json(played, *(env.toJSON() | {"specification": {}} for env in kaggles))


def settings():
    schemas = (load_game(name).settings_schema() for name in ("croprl", "kaggriculture"))
    defaults = [{key: one["default"] for key, one in schema.items() if "default" in one} for schema in schemas]
    climates = [{"customClimate": json.loads(path.read_bytes())} for path in sorted(paths.CLIMATES.glob("*.json"))]
    return _json(*defaults, *climates, load_game("croprl").start({}, 1, 2).configuration)


def notebook():
    cells = "%%writefile main.py\nimport kit.a\n", "%%writefile -a /kaggle/working/main.py\nA = 1", "%%file kit/a.py\n"
    return _json({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]})


def archive():
    found = [zipped({"top/main.py": b"A = 1", "top/é/w.npy": b"0" * 50})]
    for kind in tarfile.PAX_FORMAT, tarfile.GNU_FORMAT:
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz", format=kind) as tar:
            for name in "main.py", "é" * 60 + "/w.npy":
                tar.addfile(tarfile.TarInfo(name), io.BytesIO())
        found.append(gzip.decompress(packed.getvalue())[:3072])
    return found


def source():
    return [
        SOURCE.encode(),
        b"# coding: latin-1\r\nA = (1 +\r\n 2)  # \xe9\r\nB = 2\r\n",
        b"\xef\xbb\xbfA = 1\n\x0cB = 2",
    ]


def parameters():
    lines = "A=0:1\nN=1:100:log", "A=1e-3,2\nN=4,5", "S=a,b\nON=true,false", "L=[1],[2,3]\nD={'a':2},{}", "NO=1:2.5"
    return [line.encode() for line in (*lines, "T=(1,),(2,)\nZ={2},{3}", "S='a,b','c'", "B=b'a',b'c'", "NO=None,1,'x'")]


def class_list():
    lists = (
        'Name,Email,Team\nAda,a@x.org,"Maïs"\nBo,,2\n',
        "Nom;Prénom\r\nA;B\r\n",
        "Title\n\nID\tGroup\n1\tBees",
        "A, B\nC",
    )
    return [text.encode() for text in lists]


def bot_reply():
    move = {"step": 0, "seat": 0, "text": "a", "fallback": "b", "messages": [{"role": "user", "content": "c"}]}
    note = {"converted": ["a"], "warning": "w", "missed": ["K"], "debugging": True, "move": move}
    bodies = (0, ORDERS), (0, {"action_id": 14, "forum_message": "hi"}), (0, "WAIT"), (1, "x"), (2, "x"), (3, note)
    return [bytes([kind, 0, 0, 0, 0]) + _json(body)[0] for kind, body in bodies]


def model_reply():
    return [
        b"<think>no</think>**ACTION:** 3. plant\\_corn\nMESSAGE: hi",
        b'```json\n{"action": "POST_MESSAGE", "message": "\\u00e9"}```',
        b"The answer is harvest and sell",
    ]
