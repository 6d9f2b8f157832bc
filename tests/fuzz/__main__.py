"""Fuzzes one reader. Run: pip install atheris, then python -m tests.fuzz READER SECONDS

It stops after that much CPU time. Each new kind of failure, and any slow input, is saved in runs/fuzz/.
"""

import os
import random
import shutil
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import atheris

from tests.fuzz.mutations import KEPT_WHOLE

for compiled in "croprl_league.sim.engine", "croprl_league.games.croprl.events":  # numba can't compile traced code
    import_module(compiled)
with atheris.instrument_imports(include=["croprl_league"]):
    from croprl_league.errors import InputError
    from tests.fuzz import readers, samples

NAME, SECONDS = sys.argv[1], float(sys.argv[2])
FOUND, SLOW_SECONDS = Path("runs/fuzz"), 2
kinds, tried = set(), 0


def stay_offline(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname", "subprocess.Popen"):
        raise AssertionError(f"a reader may not use {event}")


def mutated(data, most, seed):
    chance = random.Random(seed)
    if NAME in KEPT_WHOLE and chance.random() < 0.85:
        with suppress(Exception):
            return KEPT_WHOLE[NAME](data, chance)[:most]
    return atheris.Mutate(data, most)


def keep(kind, data, why):
    if kind not in kinds:
        kinds.add(kind)
        (path := FOUND / f"{NAME}-{len(kinds)}").write_bytes(data)
        print(f"{path}: {kind} {why!a:.200}", flush=True)


def attempt(data):
    global tried
    tried, began = tried + 1, time.process_time()
    try:
        readers.READERS[NAME](data)
    except InputError:
        pass
    except Exception as error:
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame.filename]
        frame = next((frame for frame in reversed(ours) if "croprl_league" in frame.filename), ours[-1])
        keep(f"{type(error).__name__} at {os.path.relpath(frame.filename)}:{frame.lineno}", data, str(error))
    if time.process_time() - began > SLOW_SECONDS:
        keep("slow", data, time.process_time() - began)
    if time.process_time() - started > SECONDS:
        print(
            f"{NAME}: {tried:,} inputs in {time.process_time() - started:.0f} s of CPU, {len(kinds)} kinds of failure"
        )
        sys.stdout.flush()
        shutil.rmtree(scratch)
        os._exit(bool(kinds))  # libFuzzer takes any other way out for a crash


FOUND.mkdir(parents=True, exist_ok=True)
warnings.simplefilter("ignore")
with tempfile.TemporaryDirectory() as scratch:
    tempfile.tempdir, corpus = scratch, tempfile.mkdtemp(dir=scratch)
    for number, sample in enumerate(getattr(samples, NAME)()):
        Path(corpus, str(number)).write_bytes(sample)
        readers.READERS[NAME](sample)  # so that imports and compiling are done
    sys.addaudithook(stay_offline)
    started = time.process_time()
    options = "-verbosity=0", "-len_control=0", "-rss_limit_mb=4096", f"-artifact_prefix={FOUND}/"
    atheris.Setup([sys.argv[0], corpus, *options], attempt, custom_mutator=mutated)
    atheris.Fuzz()
