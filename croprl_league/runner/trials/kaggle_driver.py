"""Plays the unpacked copy of a bot under plain `env.run`. This file is itself run as a bot, so it is confined."""

import os
import sys
from itertools import pairwise
from pkgutil import resolve_name
from typing import Any

import kaggle_environments  # noqa: F401 (named here, it loads before the bot's memory is counted)


def _set_compiling(is_on: bool) -> None:
    os.environ["NUMBA_DISABLE_JIT"] = "0" if is_on else "1"
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


def agent(job: Any) -> dict[str, Any]:
    top = os.path.dirname(__file__)
    sys.path[:] = [path for path in sys.path if path != top]
    sys.modules.pop("main", None)
    folder = os.path.join(top, job["folder"])
    os.chdir(folder if job["from_its_folder"] else os.path.dirname(os.__file__))
    entry = os.path.join(folder, "main.py")
    _set_compiling(False)  # the compiled rules are out of a bot's reach, and one game is quicker than compiling them
    env = resolve_name("croprl_league:make")(job["game"], job["settings"])  # an import would load the rules too soon
    _set_compiling(True)
    env.run([entry, *[os.path.join(top, job["rival"]) if job["rival"] else entry] * (job["players"] - 1)])

    own = [step[0] for step in env.steps]
    failed = [index for index, state in enumerate(own) if state["status"] in ("ERROR", "TIMEOUT", "INVALID")]
    errors = [log[0]["stderr"] for log in env.logs if log and log[0].get("stderr")]
    return {
        "steps": failed[0] - 1 if failed else len(own) - 1,
        "score": own[-1]["reward"],
        "status": own[failed[0]]["status"] if failed else "DONE",
        "error": errors[-1].replace(folder + os.sep, "")[-3000:] if failed and errors else "",
        "dropped": sum(was["status"] == "ACTIVE" and now["action"] is None for was, now in pairwise(own)),
    }
