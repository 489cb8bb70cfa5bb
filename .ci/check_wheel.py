"""Installs the built wheel in a clean environment, and runs every command outside the checkout."""

import re
import shlex
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each command with the statuses that it may end in.
COMMANDS = """
0 check
0 play league --save sample.game
0 play footee --seed 1
0 init
0 build
0 build --check
3 play league rulesets/league/samples/tied.csv --save tied.game
3 show tied.game
0,3 rule tied.game {answer} --because "A coin toss"
0,3 resume tied.game
0 why sample.game Bills
0 entries sample.game
0 correct tied.game 1 autographs=1 --preview
0 insert tied.game 1 Bills,QB --preview
0 remove tied.game 1 --preview
0 undo tied.game --preview
0 amend league --from tied.game
0 adopt league
0 log league
0 diff league@1.4 league
0,3 replay sample.game --under league
0 test footee --games 4 --seed 1
0,1 compare league@1.1 league@1.2 --games 4 --seed 1
0 simulate footee --games 20 --jobs 2 --seed 1 --html charts.html
0 book league --out league.pdf
0 book footee --out footee-site
0 cards --checklist checklist.csv
"""


def run(command, folder, statuses=("0",)):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if str(done.returncode) not in statuses or "Traceback" in done.stderr:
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
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            for _ in range(150):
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


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(
            [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT], folder
        )
        run([sys.executable, "-m", "venv", "env"], folder)
        run([folder / "env/bin/pip", "install", *folder.glob("*.whl")], folder)
        (folder / "checklist.csv").write_text("Set,Number,Player,Team\nBase,1,Jim Kelly,Bills\n")
        rulec, answer, used = folder / "env/bin/rulec", "", {"table"}
        for line in COMMANDS.strip().splitlines():
            statuses, *words = shlex.split(line.format(answer=answer))
            output = run([rulec, *words], folder, statuses.split(","))
            answer = options[1] if (options := re.search(r"Options: (\w+)", output)) else answer
            used.add(words[0])
        check_table(rulec, folder)
        listing = run([rulec, "--help"], folder).partition("Commands:")[2]
        if untried := set(re.findall(r"^  (\w+)", listing, re.M)) - used:
            sys.exit(f"These commands were not tried: {', '.join(sorted(untried))}")
    print(f"The wheel works: {len(used)} commands ran.")


if __name__ == "__main__":
    main()
