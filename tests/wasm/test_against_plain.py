"""The corners of the WebAssembly back end. tests/reference plays it on whole rulesets."""

import contextlib
import os
import signal
import subprocess
import sys
import textwrap
import time
import warnings

import pytest

from rulec import RulecError, cache, runtime
from rulec.diagnostics import Notice
from rulec.engine.autoplay import Lineup
from rulec.serialise import to_json
from rulec.simulation import native
from rulec.simulation.checklist_deck import Deck
from rulec.simulation.seeded_games import PlainRunner, Series
from rulec.simulation.simulate import statistics_of
from rulec.wasm import DigestedReport, Task
from tests.conftest import ROOT
from tests.reference.writing import compiled

GAME = """\
language 2
ruleset toss "Toss" version 1.0
clause 1 "One throw"
    > A die is thrown.
    phase the play
    the game starts in the play
    state the die: number
    state the pile: list of numbers
    state the spare: list of numbers
    state the tally of each number: number
    input the die is thrown
        during the play
        takes a number called pips from 1 through 6
        left to chance
    when the die is thrown
        set the die to the pips
        end the game
"""
CELL = DigestedReport("r", ("cell",))


def game(cell, then="", more=""):
    rules = f'{more}\nreport r "R"\n    cell: {cell}\nstatistic "pips": the die\n'
    if then:
        rules += "when the die is thrown after stage main\n" + textwrap.indent(then, "    ")
    return compiled(GAME + textwrap.indent(rules, "    ") + "\n")


def both(rules, games=range(1, 7)):
    """Each game's cell on the module, which is None if it gave up, and on the plain machine."""
    series = Series(rules, 1)
    module, plain = native.Module(series, Task(listed=(CELL,))), PlainRunner(series)
    assert not module.notice
    return list(native.listed(module, games)), [plain.report(plain.play(x), "r") for x in games]


@pytest.mark.parametrize(
    ("cell", "then", "more"),
    [
        ('"{0001-01-01 plus x times 9973 plus the die}" for each x in 0 through 366', "", ""),
        ("the weekday of (2024-02-25 plus the die)", "", ""),
        ('the public holiday of (2026-12-22 plus the die, "US")', "", ""),
        ('the address part of ("{the die} Elm St, Ada, OH", "street")', "", ""),
        ('the plain spelling of "Große Él-{the die}!"', "", ""),
        (
            "(1 through (the die times 99)) sorted by key",
            "",
            "the key of a number is the remainder of (the number times 37, 11)",
        ),
        ('"{[1 through the die, []]}: {the choice of [yes, no, yes]}"', "", ""),
        (
            '["zé", "Ze {the die}", "a", "Ze", ""] sorted by word',
            "",
            "the word of a text is the text",
        ),
        (
            "the distinct values of ([the remainder of (x, 9)] for each x in the die through 90)",
            "",
            "",
        ),
        ("(1 through 90) without (the die through 70)", "", ""),
        (
            "[the pile, the spare]",
            "add 1 to the pile\nadd 2 to the pile\nset the spare to the pile\n"
            "add the die to the pile\nadd 9 to the spare\nremove 1 from the spare\n"
            "add the spare to the spare\nremove 9 from the spare",
            "",
        ),
        (
            "the tally of (x times x times x times the die) for each x in -20 through 20",
            "for each x in -400 through 400\n    add x to the tally of (x times 27)",
            "",
        ),
        (
            "the toll of (the die times 1000000)",
            "",
            "table tolls\n  | stop: number | toll: number |\n  | 1000000 | 4 |\n  | 5000000 | 7 |",
        ),
        ("the die times 999999999 times 99999999", "", ""),
        (
            "the first of (each x in 1 through 7 where x times the big is more than 0)",
            "",
            "the big is the die times 1000000000",
        ),
    ],
)
def test_a_module_gives_what_the_plain_machine_does(cell, then, more):
    quick, plain = both(game(cell, then, more))
    assert quick == plain


@pytest.mark.parametrize(
    ("cell", "then"),
    [
        ("the die", "for each x in 1 through 20\n    add 900000000000000000 to the tally of 1"),
        ('"{1 through (the die plus 2000)}"', ""),
    ],
)
def test_what_only_the_plain_machine_can_do_is_left_to_it(cell, then):
    quick, plain = both(game(cell, then), [1])
    assert quick == [None] and plain[0]


@pytest.mark.parametrize(
    ("then", "complaint"),
    [
        ("let x be 12 divided by (the die minus 4) rounded down", "divided by 0"),
        ("let x be the die times 300000000000000000", "past the limit"),
        ('announce "{item the die of [1, 2, 3, 4, 5]}"', "no item 6"),
        ('let all be 1 through (the die times 8000)\nannounce "{all}"', "past the limit"),
        ('refuse "Not a six." if the die is 6', "Not a six"),
        ("let x be 9999-12-26 plus the die", "calendar"),
        (
            "let big be the die times 30000000000000000\n"
            "let x be the first of (each n in 1 through 7 where n times big is more than 0)",
            "past the limit",
        ),
        (
            "let all be 1 through (the die times 500)\n"
            "let x be the number of (each n in all where n plus 9000 is in all)",
            "loops take over",
        ),
    ],
)
def test_a_fault_in_any_game_names_its_clause(monkeypatch, then, complaint):
    monkeypatch.setattr(runtime.machine, "MOST_WORK", 5_000_000)
    # The first game is always traced, so it must be sound.
    series = next(x for x in (Series(game("1", then), n) for n in range(9)) if _first_throw(x) < 4)
    with pytest.raises(RulecError, match=rf"(?s)in game \d+ .*{complaint}") as caught:
        statistics_of(series, 60, None)
    assert "(clause 1)" in str(caught.value) or "Not a six" in complaint


def _first_throw(series):
    return PlainRunner(Series(game("1"), series.seed)).play(1).die


@pytest.fixture
def without_wasmtime(monkeypatch):
    def block():
        monkeypatch.setitem(sys.modules, "wasmtime", None)
        native._loaded.cache_clear()

    yield block
    native._loaded.cache_clear()


def test_figures_are_the_same_without_the_runtime(league, footee, without_wasmtime):
    teams = [*league.ruleset.table["team"].values, "Oilers"]
    cards = [
        {"players": [f"Zoë {n}"], "teams": [team], "positions": ["QB"], "autographs": n // 40}
        for n, team in enumerate(teams * 2)
    ]
    deck = Deck(
        "deck", league.ruleset.input["a card is pulled"].event.parameters[0].type, cards, ()
    )
    calls = {("home", "play card"): ["Slant", "Bootleg"], ("", "cover card"): ["Blitz"]}
    some_left_over = game("1", "add 100000000000000000 times the die to the tally of 1\n" * 2)
    all_series = [
        (Series(league, 3, Lineup(generator="vintage")), 5),
        (Series(league, 3, Lineup(generator="autographs"), deck), 3),
        (Series(footee, 0, Lineup({"away": "random"}, calls)), 20),
        (Series(some_left_over, 2), 40),
    ]
    with warnings.catch_warnings(action="error"):
        quick = [to_json(statistics_of(*each, None)) for each in all_series]
    without_wasmtime()
    with pytest.warns(Notice, match="`wasmtime` does not load"):
        assert [to_json(statistics_of(*each, None)) for each in all_series] == quick


def test_the_command_says_once_that_it_is_slow(cli, without_wasmtime):
    without_wasmtime()
    pig = ROOT / "docs" / "games" / "pig"
    result = cli("compare", pig, pig, "--games", 4, "--seed", 1, "--jobs", 1)
    assert result.exit_code == 0 and result.stderr.count("Made-up games are slow here") == 1


@pytest.mark.parametrize("is_checksum_right", [False, True])
def test_a_damaged_or_foreign_module_is_compiled_again(monkeypatch, tmp_path, is_checksum_right):
    import wasmtime

    series, task = Series(game("the die"), 1), Task(listed=(CELL,))
    expected = both(series.rules)[1]
    monkeypatch.setattr(cache, "folder", tmp_path)
    with monkeypatch.context() as patch:
        if is_checksum_right:
            patch.setattr(wasmtime.Module, "serialize", lambda _: b"another processor's")
        native._loaded.cache_clear()
        with contextlib.suppress(wasmtime.WasmtimeError):
            native.Module(series, task)
    (stored,) = tmp_path.iterdir()
    if not is_checksum_right:
        stored.write_bytes(stored.read_bytes()[:-40] + bytes(40))
    damaged = stored.read_bytes()
    native._loaded.cache_clear()
    assert both(series.rules)[0] == expected and stored.read_bytes() != damaged


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal to a process group")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_stops_a_simulation(tmp_path, jobs):
    """Every game but the first takes a long while."""
    first = PlainRunner(Series(game("1"), 1)).play(1).die
    stuck = f"""    state the table may be stuck
    when the die is thrown after stage main
        mark the table as stuck if the die is not {first}
        if the table is stuck
            go to the play
            for each x in 1 through 1000
                for each y in 1 through 2000
                    set the tally of 1 to y
"""
    (tmp_path / "toss.rules").write_text(GAME + stuck)
    script = (
        "from rulec.simulation import native; from rulec.cli import main\n"
        "run = native.Instance.batch\n"
        "native.Instance.batch = lambda *x: print('running', flush=True) or run(*x)\n"
        "import multiprocessing; multiprocessing.set_start_method('fork'); main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, "simulate", tmp_path, "--seed=1", f"--jobs={jobs}"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=ROOT,
        start_new_session=True,
    ) as process:
        assert process.stdout.read(7) == b"running"
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
        try:
            said = process.communicate(timeout=60)[1].decode()
        finally:
            process.kill()
    assert "Aborted" in said and "Traceback" not in said
