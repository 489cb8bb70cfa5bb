import contextlib
import random
import re
import textwrap
from importlib import resources

import pytest
from hypothesis import given, note

from rulec import ir, wasm
from rulec.diagnostics import RulecError, Source
from rulec.engine.run import RulesFault, fold
from rulec.entries.completion import Sources
from rulec.entries.setup_tables import read_setup
from rulec.entries.sheets import read_sheet
from rulec.simulation import native
from rulec.simulation.seeded_games import Series
from rulec.syntax import parse
from tests import reference
from tests.reference import webassembly
from tests.reference.claims import ROWS, as_csv, claims, row_of
from tests.reference.forms import ATOMS, FORMS
from tests.reference.generating import Writer, made_up, rule_texts
from tests.reference.lockstep import Lockstep, Stopped
from tests.reference.writing import DEPTH, clause, failures, searching, small_game

STRATEGIES = ["", "sly", "random"]


def seeded(count):
    return [Writer(random.Random(seed)).texts() for seed in range(count)]


def compare_with_both_machines(rules):
    for seed, strategy in enumerate(STRATEGIES):
        lockstep = Lockstep(rules, is_made_up=True)
        with contextlib.suppress(Stopped):
            lockstep.compare_reports()
        with contextlib.suppress(Stopped):
            lockstep.autoplay(seed, strategy=strategy)
            lockstep.compare_reports()


def compare_with_every_back_end(seed):
    """Gives how each game of the WebAssembly module ended."""
    compare_with_both_machines(rules := made_up(Writer(random.Random(seed)).texts()))
    games = enumerate(STRATEGIES * 2, 1)
    return [webassembly.compare(rules, 5, game, strategy=strategy) for game, strategy in games]


@searching(4)
@given(rule_texts())
def test_rulesets_that_hypothesis_can_shrink_behave_alike_in_both_machines(texts):
    note("\n".join(texts))
    compare_with_both_machines(made_up(texts))


@pytest.mark.parametrize(
    "first",
    [pytest.param(x, marks=[pytest.mark.long] * (x >= 20)) for x in range(0, 100 * DEPTH, 10)],
)
def test_ten_random_rulesets_behave_alike_in_the_interpreter_and_every_back_end(first):
    endings = []
    for seed in range(first, first + 10):
        print(f"The ruleset of seed {seed}")
        endings += compare_with_every_back_end(seed)
    assert "stopped" in endings


def test_some_random_rulesets_are_played_to_their_end():
    """They are written to meet faults, so ten in a row may have no game that ends."""
    assert any("over" in compare_with_every_back_end(seed) for seed in range(100))


@pytest.mark.parametrize("seed", [150, 314])
def test_a_ruleset_on_which_a_back_end_once_differed(seed):
    compare_with_every_back_end(seed)


@pytest.mark.parametrize(("doublings", "ending"), [(10, "over"), (11, "outgrown")])
def test_a_game_is_compared_to_its_end_unless_a_text_is_over_the_limit(doublings, ending):
    rules = small_game(f"""
        state the chant: text, starting at "ho"
        when the player stops after stage main
            for each turn in 1 through {doublings}
                set the chant to "{{the chant}}{{the chant}}"
        generator for a chip is drawn
            choose a chip with (suit: clubs) if no
    """)
    assert webassembly.compare(rules, 5) == ending
    series = Series(rules, 5)
    listed = wasm.DigestedReport("chant")
    (rows,) = native.listed(native.Module(series, wasm.Task(listed=(listed,))), [1])
    assert rows == ([(None, "ho" * 2**doublings)] if ending == "over" else None)


def test_a_few_random_rulesets_use_every_form():
    used = set()
    for seed in range(60):
        writer = Writer(random.Random(seed))
        writer.ruleset()
        used |= writer.used
    assert {form for forms in (*ATOMS.values(), *FORMS.values()) for form in forms} <= used


def test_random_games_get_far_enough_to_show_something():
    """The rules are written to meet faults, so most games stop early. Not all may."""
    at_the_last_turn = bets = overriding = 0
    for seed, texts in enumerate(seeded(12)):
        lockstep = Lockstep(made_up(texts))
        with contextlib.suppress(Stopped):
            lockstep.autoplay(seed)
        at_the_last_turn += len(lockstep.entered) >= 9
        bets += "a bet is placed" in lockstep.entered
        overriding += any(each.overridden for each in lockstep.ruleset.definitions)
    assert min(at_the_last_turn, bets, overriding) >= 3


def test_what_examples_expect_and_inputs_ask_is_what_the_interpreter_finds():
    used = set()
    for base, *amendments in seeded(6):
        rules = made_up((base, *amendments))
        ruleset, game = rules.ruleset, reference.Interpreter(rules.ruleset, None)
        bet, stake = (ruleset.input[each] for each in ("a bet is placed", "a stake is set"))
        with contextlib.suppress(reference.Fault, RulesFault):
            assert fold(rules, []).question(bet) == game.value(bet.question, {})
            assert fold(rules, []).help(stake) == game.value(stake.help, {})
        pairs = list(claims(ruleset))
        examples = (
            f'example "{word} {place}"\n' + textwrap.indent(text, "    ")
            for place, pair in enumerate(pairs)
            for word, text in zip(("true", "false"), pair, strict=True)
        )
        texts = base + 'part III "Claims"\n' + clause("\n".join(examples), "9"), *amendments
        found = [each.split('"')[1] for each in failures(made_up(texts))]
        assert found == [f"false {place}" for place in range(len(pairs))]
        used |= {x.kind for text in texts for top in parse(Source("", text)) for x in top.walk()}
    grammar = resources.files("rulec.syntax").joinpath("language2.lark").read_text()
    forms = set(re.findall(r"(?m)(?:^|-> )([a-z]\w*)(?::|$)", grammar))
    assert len(forms) > 40 and forms <= used


def test_sheets_make_the_entries_that_the_interpreter_does(tmp_path):
    outcomes = set()
    for texts in seeded(6):
        rules = made_up(texts)
        for cells in ROWS:
            game = reference.Interpreter(rules.ruleset, None)
            # In the order of the columns, and by the headers that the amendments gave them.
            header = "suit,spots,note,gloss,weight,owner"
            (path := tmp_path / "sheet.csv").write_text(f"{header}\n{as_csv(cells)}\n")
            try:
                ((input, (chip,)),) = game.entries(row_of(rules.ruleset, cells))
            except (reference.Refusal, reference.Fault) as stop:
                with pytest.raises(RulecError) as caught:
                    read_sheet(rules, path, Sources())
                assert isinstance(stop, reference.Fault) or stop.args[1] in str(caught.value)
                outcomes.add("stopped")
                continue
            (fact,), notices = read_sheet(rules, path, Sources())
            assert (fact.input, [each.message for each in notices]) == (input, game.notices)
            made = fold(rules, []).codec.decode(ir.Type("record", "chip"), fact.arguments["chip"])
            assert made == chip
            filled = cells["shine"], cells["weight"], cells["owner"] or "away"
            assert (made.shine, made.weight, made.owner) == filled
            outcomes.add("entered")
    assert outcomes == {"stopped", "entered"}


def test_titles_and_headers_are_as_written(tmp_path):
    for seed in range(3):
        writer = Writer(random.Random(seed))
        rules = made_up(writer.texts())
        ruleset, stake = rules.ruleset, rules.ruleset.input["a stake is set"]
        *titles, suit, alias, amount = writer.titles
        shown = ruleset.title, *(x.title for x in ruleset.parts), ruleset.clause["2"].title
        assert [*shown, stake.title] == titles
        assert [each.id for each in ruleset.clauses if each.on_table_card] == ["1"]
        assert [each.name for each in ruleset.examples] == ["The smaller pot"]
        is_first = "add text, before" in rules.texts.sources[-1].text
        assert ruleset.clause["3"].paragraphs[not is_first].text.value == "More words."
        for header in (suit, alias):
            (path := tmp_path / "stakes.csv").write_text(f"{amount},{header}\n4,om\n", "utf-8")
            game, before = (reference.Interpreter(ruleset, None) for _ in range(2))
            game.enter(stake.name, ("Off-Man", 4))
            run = fold(rules, read_setup(fold(rules, []), path).facts)
            assert run.machine.state() == game.state != before.state
