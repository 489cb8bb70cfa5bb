"""Measures every side of every comparison in one go, and prints the tables of the manual.

Run `python -m tests.benchmarks.speed`, with the `benchmark` extra, on a Python later than 3.11.2,
which the first release needs. The sides take turns, and each
keeps its best round in processor time, so that other work on the machine hurts them all alike.
"""

import io
import itertools
import os
import platform
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from rulec import compiler
from rulec.codegen import Build
from rulec.simulation.seeded_games import Series
from rulec.versions import bundled_rulesets
from tests.benchmarks import downs, games

ROUNDS = 15
SECONDS_A_ROUND = 0.2
SECONDS_A_SIDE = 2
RELEASE, RELEASED_GAMES = "8afda5c", {"league": 100, "footee": 1_500}
ROOT = Path(__file__).resolve().parents[2]
GAMES = ROOT / "docs/games"
SIMULATED_GAMES = 20_000
REAL_SHEET = ROOT.parent / "shared/games/2021-contenders-draft-picks.csv"


def rates(sides):
    """Each side takes a count and does that much. Gives how much it does in a second."""
    counts, times = dict.fromkeys(sides, 1), {}
    for name, side in sides.items():
        while (seconds := _seconds(side, counts[name])) < SECONDS_A_ROUND:
            counts[name] *= 2
        times[name] = [seconds]
    for _ in range(ROUNDS):
        for name, side in sides.items():
            if sum(times[name]) < SECONDS_A_SIDE:
                times[name].append(_seconds(side, counts[name]))
    return {name: counts[name] / min(times[name]) for name in sides}


def _seconds(side, count):
    start = time.process_time()
    side(count)
    return time.process_time() - start


def simulations(folder):
    """Whole simulations, statistics and all, beside slower ways and the first release."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "release")

    def ours(rules):
        games.tallied(series := Series(rules, 1), 1)
        return lambda count: games.tallied(series, count)

    for name, others in (("league", {}), ("footee", {"everyday Python": games.by_hand})):
        rules = compiler.load(f"{name}@{games.HAND_WRITTEN_VERSION}" if others else name)
        plain, interpreted = games.on_machine(rules, Build.PLAIN), games.on_interpreter(rules)
        assert plain(1).state() == interpreted(1).state
        for play in others.values():
            assert not (apart := games.footee_differences(plain, play, 1500)), apart
        slower = {"plain machine": plain, "reference interpreter": interpreted, **others}
        sides = {"WebAssembly": ours(rules), **{x: _repeating(y) for x, y in slower.items()}}
        measured = {**rates(sides), f"release {RELEASE}": _released(folder / "release", name)}
        yield from compared(f"{name}, games", measured)


def _released(folder, name):
    """The time of a few games is taken off that of many, which leaves out starting up."""
    script = """if True:
        import sys, time, rulec
        rules, many = rulec.load(sys.argv[1]), int(sys.argv[2])
        def seconds(games):
            start = time.process_time()
            rulec.simulate(rules, games, seed=1)
            return time.process_time() - start
        few, lots = (min(seconds(games) for _ in range(3)) for games in (1, 1 + many))
        print(many / (lots - few))"""
    command = [sys.executable, "-c", script, name, str(RELEASED_GAMES[name])]
    return float(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def _repeating(play):
    def side(count):
        for number in range(1, count + 1):
            play(number)

    return side


def down_and_distance():
    runs = {"plain machine": downs.in_rulec()}
    runs |= {f"`{name}`": build() for name, (_, build) in downs.LIBRARIES.items()}
    plays = downs.plays(2**20)
    assert len({run(plays[:500]) for run in runs.values()}) == 1
    measured = rates({name: lambda n, run=run: run(plays[:n]) for name, run in runs.items()})
    return compared("downs, events", measured)


def compared(work, measured):
    ours = next(iter(measured.values()))
    for side, rate in measured.items():
        figures = f"{float(f'{rate:.3g}'):,.{int(rate < 100)}f}", f"{ours / rate:,.1f}×"
        yield work, side, *figures


def commands(folder):
    """Each in a new process, with the caches in `folder`."""
    sample, cache = bundled_rulesets() / "league/samples/game.csv", folder / "cache"
    sheet = REAL_SHEET if REAL_SHEET.exists() else sample
    play = ["play", "league", str(sheet)]
    label = f"`rulec play league SHEET`, {len(sheet.read_bytes().splitlines()) - 1} cards"
    _timed(play, [cache])
    yield f"{label}, nothing cached yet", *_timed(play, [folder / f"empty-{n}" for n in range(2)])
    yield label, *_timed(play, [cache] * 3)
    for arguments in (
        ["test", "league", "--seed", "1"],
        ["test", "footee", "--seed", "1"],
        ["simulate", "footee", "--games", str(SIMULATED_GAMES), "--jobs", "1"],
        ["compare", "league@1.3", "league@1.4", "--seed", "1"],
    ):
        yield f"`rulec {' '.join(arguments)}`", *_timed(arguments, [cache] * 2)


def _timed(arguments, caches):
    """The least seconds on the clock and in the processor, of one run with each cache folder."""
    times, environment = [], dict(os.environ)
    # An installed copy has its bytecode.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    environment["PYTHONPYCACHEPREFIX"] = str(caches[0].with_name("bytecode"))
    for cache in caches:
        start, used = time.perf_counter(), _used_by_children()
        done = subprocess.run(
            [sys.executable, "-c", "from rulec.cli import main; main()", *arguments],
            env={**environment, "XDG_CACHE_HOME": str(cache)},
            cwd=cache.parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        times.append((time.perf_counter() - start, _used_by_children() - used))
    return [f"{min(each):.1f}" for each in zip(*times, strict=True)]


def _used_by_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_table(headings, rows):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main():
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
    with tempfile.TemporaryDirectory() as folder:
        rows = itertools.chain(simulations(Path(folder)), down_and_distance())
        print_table(["Work", "Side", "A second", "The first side is"], rows)
        print_table(["Command", "Seconds", "Processor seconds"], commands(Path(folder)))


if __name__ == "__main__":
    main()
