"""Runs a command in this checkout's own environment, which it sets up on first use.

python3 dev.py rulec play league
python3 dev.py pytest
"""

import hashlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up(extras: str) -> None:
    """Installs the project unless this `pyproject.toml` is installed already."""
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == recipe:
        return
    # Debian and Ubuntu ship these apart from Python itself.
    if not all(map(importlib.util.find_spec, ("venv", "ensurepip"))):
        sys.exit(
            f"{sys.executable} cannot make a virtual environment: it lacks `venv` or `ensurepip`.\n"
            "On Debian or Ubuntu, run `sudo apt install python3-venv`, then try again."
        )
    print("Setting up .venv. This takes a minute, once.", file=sys.stderr)
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable"]
    for step in (
        [sys.executable, "-m", "venv", str(ENVIRONMENT)],
        [str(SCRIPTS / "python"), *install, f"{ROOT}{extras}"],
        [str(SCRIPTS / "python"), "-m", "compileall", "-q", str(ROOT / "rulec")],
    ):
        if subprocess.run(step, stdout=sys.stderr, check=False).returncode:
            sys.exit("The set-up failed; the message above says why.")
    stamp.write_text(recipe)


def main(command: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("rulec needs Python 3.11 or newer.")
    if not command:
        sys.exit(__doc__)
    set_up("" if command[0] == "rulec" else "[test,lint,docs]")
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    try:
        return subprocess.call(
            [str(SCRIPTS / command[0]), *command[1:]], env={**os.environ, "PATH": path}
        )
    except FileNotFoundError:
        sys.exit(f"There is no `{command[0]}` in {SCRIPTS}.")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
