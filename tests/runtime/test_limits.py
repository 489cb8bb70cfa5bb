"""Rules that ask for too much are refused with a message, by the compiler or by either machine."""

import itertools
import subprocess
import sys
import textwrap
import time

import pytest

from rulec import RulecError, compiler, runtime
from rulec.codegen import Build
from rulec.engine.prose import prose_of
from rulec.runtime import machine as machines
from rulec.simulation import native
from rulec.simulation.seeded_games import Series
from rulec.versions.folders import LARGEST_RULE_FILE
from rulec.wasm import Task
from tests import facades
from tests.reference.writing import SMALL_GAME, compiled, failures, small_game

LONG = "state the size: number, starting at 150000\nthe crowd is 1 through the size\n"
TRIPLE = "the sum of ((the number of (the CROWD that are in the CROWD)) for each x in the CROWD)"


def chain(first, link, length):
    return first + "".join(link.format(n=n, before=n - 1) for n in range(1, length + 1))


def ringing(rules, statements):
    lines = "".join(f"    {line}\n" for line in statements.split("\n"))
    return small_game(f"{rules}\ninput a bell rings\n    at any time\nwhen a bell rings\n{lines}")


@pytest.fixture(autouse=True)
def _little_patience(monkeypatch):
    monkeypatch.setattr(machines, "MOST_WORK", 2_000_000)


@pytest.mark.parametrize(
    "rules",
    [
        chain("d0 is the pot\n", "d{n} is d{before} minus d{before}\n", 40),
        chain("d0 is a random number in [1]\n", "d{n} is d{before} minus d{before}\n", 40),
        chain("to p0\n    reset the pot\n", "to p{n}\n    p{before}\n    p{before}\n", 40),
        "to dig\n for each x in 1 through 9999\n  for each y in 1 through 9999\n   reset the pot",
        "> There are {the number of (1 through 999999999999)}.",
        "state the size: number, starting at the sum of (1 through 999999999999)",
    ],
    ids=["definitions", "random definitions", "procedures", "loops", "prose", "starting value"],
)
def test_work_that_the_rules_alone_show_is_refused_by_the_compiler(rules):
    with pytest.raises(RulecError, match="could take over 20,000,000 steps"):
        small_game(rules)


@pytest.mark.parametrize("build", [Build.PLAIN, Build.TRACING, "WebAssembly"])
@pytest.mark.parametrize(
    ("rules", "statements"),
    [
        (LONG, f"set the pot to {TRIPLE}"),
        (LONG, "for each x in the crowd\n    for each y in the crowd\n        add 1 to the pot"),
        (
            LONG + "the rank of a number is the sum of the crowd",
            "let x be the crowd sorted by rank",
        ),
        (LONG, "let x be the crowd plus the crowd"),
        (LONG, "let x be 1 through (the size times 2)"),
        (LONG, 'let x be the crowd\nlet y be "{the x for each z in the x}"'),
        (
            "state the motto: text",
            'for each x in 1 through 99\n    set the motto to "{the motto}.{the motto}"',
        ),
        ("", "for each x in 1 through 99\n    set the pot to (the pot plus 2) times the x"),
        ("state the day: date, starting at 9999-12-31", "set the day to the day plus 1"),
    ],
    ids=[
        "queries",
        "loops",
        "ranking",
        "joining",
        "range",
        "nested lists",
        "text",
        "product",
        "date",
    ],
)
def test_work_that_only_a_game_shows_stops_either_machine(rules, statements, build):
    if build == "WebAssembly":
        bell = "input a bell rings\n    at any time\n    automatic\nwhen a bell rings\n"
        lines = textwrap.indent(f"{statements}\nend the game", "    ")
        module = native.Module(Series(small_game(f"{rules}\n{bell}{lines}"), 1), Task())
        with pytest.raises(native.GaveUp):
            native.Instance(module).play(1)
        return
    rules = ringing(rules, statements)
    with pytest.raises((RulecError, runtime.Fault), match=r"limit|calendar"):
        if build is Build.TRACING:
            facades.new_game(rules).enter("a bell rings")
        else:
            machine = rules.loaded(build).machine(runtime.Desk())
            machine.INPUTS["a bell rings"].apply(machine)


@pytest.mark.parametrize(
    "double", ["add the pot to the pot", "set the pot to the pot plus the pot"]
)
def test_a_number_cannot_double_without_end_in_a_game(double):
    rules = ringing(
        "", f'add 1 to the pot\nfor each x in 1 through 20000\n    {double}\nannounce "{{the pot}}"'
    )
    with pytest.raises(RulecError, match="grew past the limit"):
        facades.new_game(rules).enter("a bell rings")


@pytest.mark.parametrize("value", ["1 divided by (1 minus 1) rounded up", TRIPLE])
def test_a_fault_in_a_starting_value_or_in_prose_is_a_message(value):
    crowd = "the crowd is 1 through (150000 plus 1)\n"
    with pytest.raises(RulecError, match=r"limit|divided by 0"):
        facades.new_game(small_game(f"{crowd}state the size: number, starting at {value}"))
    with pytest.raises(RulecError, match=r"limit|divided by 0"):
        prose_of(small_game(f"{crowd}> There are {{{value}}}."))


@pytest.mark.parametrize("order", [list, reversed])
def test_definitions_thirty_deep_are_safe(order):
    link = "d{n} is (the first of [d{before}] or else 0) plus 1 if the pot is 0 otherwise 0\n"
    lines = order(chain("d0 is 0\n", link, 30).splitlines())
    assert (
        failures(small_game("\n".join(lines) + '\nexample "Deep"\n    expect d30 to be 30')) == []
    )


@pytest.mark.parametrize(
    "rules",
    [
        chain("d0 is 0\n", "d{n} is d{before} plus the pot\n", 1000)
        + "to go\n    add d1000 to the pot",
        chain("to p0\n    reset the pot\n", "to p{n}\n    p{before}\n", 1000) + "to go\n    p1000",
    ],
    ids=["definitions", "procedures"],
)
def test_a_far_longer_chain_is_refused(rules):
    with pytest.raises(RulecError, match=r"one inside the next|nested too deeply"):
        facades.new_game(ringing(rules, "go")).enter("a bell rings")


@pytest.mark.parametrize(
    "text",
    [
        '"' + "\\" * 300_001,
        '“a" ' * 20_000 + "?",
        "1" * 300_000 + "-?",
        "a-" * 150_000 + " " * 300_000 + "?",
        "> " + "{ " * 150_000,
        "> word\n    " * 50_000,
        "table t\n        " + "|\\" * 150_000,
        "x is " + "(" * 3_000,
        "x is " + "not " * 3_000 + "yes",
        "x is " + "y " * 3_000,
        "".join(f"x{n} is y{n}\n    " for n in range(1_000)),
    ],
    ids=lambda text: text[:12],
)
def test_lines_made_to_trap_a_reader(text):
    with pytest.raises(RulecError) as refusal:
        compiled(f"{SMALL_GAME}    {text}")
    assert 1 <= len(refusal.value.diagnostics) <= 50


def test_a_file_over_the_limit(tmp_path):
    (tmp_path / "big.rules").write_text("#" * (LARGEST_RULE_FILE + 1))
    with pytest.raises(RulecError, match="over the limit of 2,000,000 bytes"):
        compiler.load(tmp_path)


def test_the_runtime_loads_nothing_else():
    code = "import sys, rulec.runtime; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "rulec.runtime" in loaded
    assert not {"attrs", "lark", "rulec.ir", "rulec.diagnostics"} & set(loaded)


def test_no_limit_reads_a_clock(monkeypatch):
    rules = ringing(LONG, "for each x in the crowd\n    add 1 to the pot")
    hours = itertools.count(step=3600)
    for clock in ("time", "monotonic", "perf_counter", "process_time"):
        monkeypatch.setattr(time, clock, lambda: next(hours))
    machine = rules.loaded(Build.PLAIN).machine(runtime.Desk())
    machine.INPUTS["a bell rings"].apply(machine)
    assert (machine.state()["pot"], next(hours)) == (150_000, 0)
