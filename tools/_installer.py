"""Fills .venv with uv, which is many times quicker than pip, and compiles the rules while it downloads."""

import ast
import os
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

# COMPILE needs only these, so it starts before the rest have arrived.
FIRST = "numba", "jsonschema", "msgspec"
COMPILE = "from croprl_league.games import load_game; load_game('croprl').start({}, 0, 1).step(['WAIT'], {})"
# uv writes no bytecode. Importing writes the small part of it that is used.
IMPORT = "import croprl_league.api.runs, croprl_league.cli.eval, kaggle_environments, pandas"

UV_NAMES = {  # of pip's settings, which uv doesn't read
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "no-index": "UV_OFFLINE",
}


def install(root: Path, python: Path, extra: str) -> None:
    """Install the project at `root`, and this extra, into the environment of `python`."""
    folder = python.parent.parent
    print(f"Installing into {folder}. This takes about 2 GB, the first time only.", file=sys.stderr)
    has_pip = find_spec("pip") is not None  # borrowing it saves the seconds that a new one takes
    if not (python.exists() and has_pip):
        venv.create(folder, symlinks=os.name != "nt", with_pip=not has_pip)
    pip = [sys.executable if has_pip else str(python), "-m", "pip", "--python", str(python)]
    settings = subprocess.run([*pip[:3], "config", "list"], capture_output=True, text=True).stdout
    environment = uv_settings(settings) | dict(os.environ)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installer writes it all the same

    def start(*command: str | Path, output: int | None = 2) -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, cwd=root, env=environment, stdout=output, stderr=output)

    def succeeds(*command: str | Path) -> bool:
        return start(*command).wait() == 0

    uv = [str(python), "-m", "uv", "pip", "install", "--quiet", "--python", str(python)]
    pins = ["--constraint", "constraints.txt"]
    if sys.version_info >= (3, 14):  # some pins have no build for it, and nor has pygame, which no game here needs
        (folder / "left-out.txt").write_text("pygame")
        uv, pins = [*uv, "--excludes", f"{folder.name}/left-out.txt"], []
    project = "--editable", f".[{extra}]" if extra else "."

    if succeeds(*pip, "install", "--quiet", "--constraint", "constraints.txt", "uv") and succeeds(*uv, *pins, *FIRST):
        with start(python, "-c", COMPILE, output=subprocess.DEVNULL):  # if it fails, the first game will say why
            if succeeds(*uv, *pins, "pip", *project):
                start(python, "-c", IMPORT, output=subprocess.DEVNULL).wait()
                return
    print("Trying pip, which knows all your settings. It takes a few minutes.", file=sys.stderr)
    if not succeeds(*pip, "install", "--quiet", *pins, "pip", *project):
        sys.exit("Setting up failed, for the reason above. Run this again once that is fixed.")


def uv_settings(listing: str) -> dict[str, str]:
    """The output of `pip config list`, as the variables that make uv use the same indexes and certificates."""
    given = dict(line.split("=", 1) for line in listing.splitlines() if "=" in line)
    variables = {"UV_INDEX_STRATEGY": "unsafe-best-match", "UV_SYSTEM_CERTS": "true"}  # as pip does
    for section in "global", "install", ":env:":
        for name, variable in UV_NAMES.items():
            if value := ast.literal_eval(given.get(f"{section}.{name}", "''")).strip():
                if name in ("extra-index-url", "find-links", "trusted-host"):
                    value = ("," if name == "find-links" else " ").join(value.split())
                variables[variable] = value
    return variables
