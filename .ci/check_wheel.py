"""Installs the built wheel in clean environments, and runs every command outside the checkout.

The settings are the system's Python with the lowest declared dependencies, and the newest Python
to be had with the newest. A seed must give the same results in both.
"""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV = [sys.executable, "-m", "uv", "--quiet"]
SYSTEM_PYTHON = "/usr/bin/python3"

# Each command with the statuses that it may end in. The output of those with --json is compared.
COMMANDS = """
0 check
0 play league --save sample.game
0 play footee --seed 1
0 init
0 upgrade
0 build
0 build --check
0 play league --json
0 play league --seed 1 --json
0 play footee --seed 1 --json
0 simulate league --games 4 --jobs 1 --seed 1 --json
0 simulate footee --games 20 --jobs 1 --seed 1 --json
0 test --games 4 --jobs 1 --seed 1 --json
3 play league rulesets/league/samples/tied.csv --save tied.game
3 show tied.game
0,3 rule tied.game {answer} --because "A coin toss"
0,3 resume tied.game
0 why sample.game Bills
0 record sample.game
0 entries sample.game
0 correct tied.game 1 autographs=1 --preview
0 insert tied.game 1 Bills,QB --preview
0 remove tied.game 1 --preview
0 undo tied.game --preview
0 amend league --from tied.game
0 amend ./pig --set goal=50 --because "A shorter game."
0 adopt ./pig
0 log league
0 fmt --check rulesets
0 clause league II-H
0 lsp
0 diff league@1.3 league
0,3 replay sample.game --under league
0,1 compare ./pig@1.0 ./pig --games 4 --seed 1
0 simulate footee --games 20 --jobs 2 --seed 1 --html charts.html
0 prove ./pig
0 book league --out league.pdf
0 book ./pig --out site
0 cards --checklist checklist.csv
0 sweep ./pig --set goal=10,20 --games 20 --jobs 1 --seed 1 --json
0 tournament ./connect-four --strategy random --strategy search:20 --games 4 -j 1 --seed 1 --json
3 play baseball-break hits.csv --setup owners.csv --save break.game
0 resume break.game --draw "4 6 2"
0 verify break.game
0 buyers
0 parcels break.game --report labels
0 publish --out public
"""
FILES = {
    "checklist.csv": "Set,Number,Player,Team\nBase,1,Jim Kelly,Bills\n",
    "hits.csv": "player,team\nPete Alonso / Matt Olson,Mets / Braves\n",
    "owners.csv": "team,owner,address\nMets,Ann,1 Elm St\nBraves,Bob,2 Oak St\n",
}


def own_cache(folder):
    """No setting may use the parser or the checked rules that another one cached."""
    return {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}


def run(command, folder, statuses=("0",), env=None):
    done = subprocess.run(
        command, cwd=folder, env=env, input="", capture_output=True, text=True, check=False
    )
    if str(done.returncode) not in statuses or re.search("Traceback|are slow here", done.stderr):
        words = shlex.join(map(str, command))
        sys.exit(f"`{words}` ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def check_table(rulec, folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [rulec, "table", "league", "--no-browser", "--port", str(port)]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(
        command,
        cwd=folder,
        env=own_cache(folder),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as server:
        try:
            for _ in range(300):
                try:
                    page = direct.open(f"http://127.0.0.1:{port}/overlay").read().decode()
                    break
                except OSError:
                    time.sleep(0.2)
            else:
                sys.exit("`rulec table` did not answer.")
            for path in re.findall(r'(?:src|href)="(/[^"]+)"', page):
                direct.open(f"http://127.0.0.1:{port}{path}").read()
        finally:
            server.terminate()


def version_of(python):
    """Empty if it does not run, as a pyenv shim may not."""
    asked = [python, "-c", "import sys; print(*sys.version_info[:3])"]
    done = subprocess.run(asked, capture_output=True, text=True, check=False)
    return tuple(map(int, done.stdout.split()))


def newest_python(folder):
    if shutil.which("micromamba"):
        channel = ["--override-channels", "--channel", "conda-forge"]
        run(
            ["micromamba", "create", "--yes", "--prefix", folder / "conda", *channel, "python"],
            folder,
        )
        found, source = [folder / "conda/bin/python"], "conda-forge"
    else:
        pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
        places = [*map(Path, os.get_exec_path()), *pyenv.glob("versions/*/bin")]
        named = (path for place in places for path in place.glob("python3.*"))
        found = [path for path in named if path.suffix[1:].isdigit()]
        source = "PATH or pyenv"
    newest = max(found, key=version_of, default=SYSTEM_PYTHON)
    if version_of(newest)[:2] <= version_of(SYSTEM_PYTHON)[:2]:
        sys.exit(f"No Python from {source} is newer than {SYSTEM_PYTHON}. Install one.")
    print(f"The newest Python comes from {source}.", flush=True)
    return newest


def lowest_dependencies():
    """Exact pins, so that a bound which cannot be installed fails instead of moving up."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    if unbounded := [each for each in project["dependencies"] if ">=" not in each]:
        sys.exit(f"These dependencies have no lower bound: {', '.join(unbounded)}")
    return [each.replace(">=", "==") for each in project["dependencies"]]


def check_setting(folder, python, requirements):
    """The output of each command that is compared."""
    folder.mkdir()
    run([*UV, "venv", "--python", python, "env"], folder)
    run([*UV, "pip", "install", "--python", "env", *requirements], folder)
    # The slowest commands are given small games.
    for game in ("pig", "connect-four"):
        shutil.copytree(ROOT / "docs/games" / game, folder / game)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    rulec, answer, used, results = folder / "env/bin/rulec", "", {"table"}, {}
    for line in COMMANDS.strip().splitlines():
        statuses, *words = shlex.split(line.format(answer=answer))
        output = run([rulec, *words], folder, statuses.split(","), own_cache(folder))
        answer = options[1] if (options := re.search(r"Options: (\w+)", output)) else answer
        used.add(words[0])
        if "--json" in words:
            results[shlex.join(words)] = output
    check_table(rulec, folder)
    listing = run([rulec, "--help"], folder).partition("Commands:")[2]
    if untried := set(re.findall(r"^  (\w+)", listing, re.M)) - used:
        sys.exit(f"These commands were not tried: {', '.join(sorted(untried))}")
    version = ".".join(map(str, version_of(python)))
    print(
        f"The wheel works: {len(used)} commands ran on Python {version} ({folder.name}).",
        flush=True,
    )
    return results


def compare(results):
    (first, expected), *others = results.items()
    for setting, outputs in others:
        for command, output in outputs.items():
            if output != expected[command]:
                pairs = enumerate(zip_longest(output, expected[command]))
                start = max(0, next(at for at, (one, other) in pairs if one != other) - 100)
                sys.exit(
                    f"`rulec {command}` differs between settings.\n"
                    f"{first}: {expected[command][start : start + 200]}\n"
                    f"{setting}: {output[start : start + 200]}"
                )
    print(f"{len(expected)} results are the same in {len(results)} settings.")


def main():
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        run([*UV, "build", "--wheel", "--out-dir", folder, ROOT], folder)
        (wheel,) = folder.glob("*.whl")
        settings = {
            "lowest-dependencies": (SYSTEM_PYTHON, [wheel, *lowest_dependencies()]),
            "newest-python": (newest_python(folder), [wheel]),
        }
        jobs = {key: pool.submit(check_setting, folder / key, *settings[key]) for key in settings}
        compare({key: job.result() for key, job in jobs.items()})


if __name__ == "__main__":
    main()
