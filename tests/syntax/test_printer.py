import random
import re
from pathlib import Path

import pytest
from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulecError, Source
from rulec.storage.game_file import read_game_file
from rulec.storage.journal import Journal
from rulec.syntax import formatted, formatted_rules, printer, read_tree
from rulec.versions import Texts, assemble, fingerprint
from rulec.versions.consolidating import consolidated
from tests.conftest import ROOT
from tests.reference.generating import Writer
from tests.released.support import FIXTURES

MESSY = """\
# About.


language 2
clause  A-1   "Scoring" ,on the table card
\t> One.
\t>
\t>   Two “quoted”.
\tbonus is
\t\t5   # Five.
\ttable rates
\t  |name:text|rate : number|
\t  |:--|--:|
\t  # Wide.
\t  | 漢字 |1|
\t  |a\\|b|22
\tto pay a team
\t\tadd ( bonus ) to the team's score
\t\t\t# Only then.
\t\t\tif yes
\t\t# Last.
"""
TIDY = """\
# About.

language 2

clause A-1 "Scoring", on the table card
    > One.
    >
    > Two “quoted”.

    bonus is 5  # Five.

    table rates
        | name:text | rate : number |
        |:----------|--------------:|
        # Wide.
        | 漢字      | 1             |
        | a\\|b      | 22            |

    to pay a team
        add (bonus) to the team's score
            # Only then.
            if yes
        # Last.
"""


def tidy(text):
    return formatted(Source("x.rules", text))


def comments(text):
    return [each.text for each in read_tree(Source("", text)).comments]


def disturbed(text, dice, with_notes):
    """The same words with other margins, spaces, breaks and, perhaps, comments."""
    step, lines, in_reading = dice.choice(["  ", "\t", "       "]), [], None
    for line in text.split("\n"):
        words = line.lstrip(" ")
        depth = (len(line) - len(words)) // 4
        margin = step * depth
        in_reading = in_reading if in_reading is not None and words and depth > in_reading else None
        if re.match("reading:|house rule:", words):
            in_reading = depth
        if words.startswith("|"):
            words = re.sub(r" +\| ", lambda _: dice.choice(["|", "  |   "]), words)
        elif words and in_reading is None and words[0] not in ">#":
            parts = re.split(r'("(?:[^"\\]|\\.)*")', words)
            parts[::2] = [re.sub(" ", lambda _: " " * dice.randint(1, 3), x) for x in parts[::2]]
            note = f"# note {len(lines)}" if with_notes and dice.random() < 0.2 else ""
            if dice.random() < 0.3 and not words.startswith(("when", "to ")):
                parts[0] = parts[0].replace(", ", f", {note}\n{margin}{step * 4}", 1)
            words = f"{''.join(parts)}  {note}"
            lines += [f"{margin}{note}"] if note and dice.random() < 0.5 else []
        lines.append(margin + words)
    return "\n".join(lines)


def logic(texts):
    """The IR without its line numbers and quoted words."""
    ruleset = CompiledRules(texts).ruleset
    parts = ruleset.definitions, ruleset.all_events, ruleset.procedures, ruleset.examples
    nodes = ir.walk((*parts, ruleset.tables, ruleset.reports, ruleset.paragraphs))
    return [
        (type(x), getattr(x, "type", None), getattr(x, "operation", None), getattr(x, "name", None),
         "".join(str(x.value).split()) if isinstance(x, ir.Literal) else None)
        for x in nodes
    ]  # fmt: skip


def test_layout_is_set_and_comments_and_paragraphs_are_kept():
    assert tidy(MESSY) == TIDY == tidy(TIDY)


@pytest.mark.parametrize(
    "lines",
    [
        ["the leaders of a division are", f"    the {'long ' * 11}members with the highest score"],
        [f'refuse "{"Words. " * 9}"', f"    if the {'long ' * 7}one", f"        and {'x' * 70}"],
        [
            "add a snap with (",
            f"    one: {'x' * 40}, two: {'y' * 30},",
            f"    three: {'z' * 30}",
            ") to x",
        ],
        [f"if {'x' * 50}", f"        or {'y' * 50}", "    end the game"],
    ],
)
def test_a_long_line_breaks_at_its_loosest_joints(lines):
    margin = "" if "leaders" in lines[0] else "    "
    wanted = "to try\n" * bool(margin) + "\n".join(margin + each for each in lines)
    joined = re.sub(r"\n +(?=the|if the|and|or|one|three|\))", " ", wanted)
    assert joined != wanted == formatted_rules(joined, 2)


def test_a_long_paragraph_is_filled_but_never_inside_a_value():
    text = tidy(f'clause 1 "A"\n    > {"word " * 17}{{the long name}} two  spaces\n')
    assert text.split("\n")[1:3] == [
        f"    > {'word ' * 17}".rstrip(),
        "    > {the long name} two  spaces",
    ]


def test_a_layout_that_changed_the_meaning_would_be_refused(monkeypatch):
    monkeypatch.setattr(printer, "spelled", lambda words: " ".join(x.span.text for x in words[:3]))
    with pytest.raises(RulecError, match="would change what it means"):
        tidy('clause 1 "A"\n    x is 1 plus 2\n')


@pytest.mark.parametrize("name", ["league", "footee"])
def test_disturbed_bundled_files_come_back_as_they_were(request, name):
    dice, sources = random.Random(name), request.getfixturevalue(name).texts.sources
    for source in dice.sample(sources, 2):
        assert tidy(disturbed(source.text, dice, False)) == source.text
    noted = disturbed(dice.choice(sources).text, dice, True)
    assert comments(once := tidy(noted)) == comments(noted) and tidy(once) == once


@pytest.mark.parametrize("name", ["league", "footee"])
def test_the_released_text_keeps_its_logic(name):
    before = read_game_file(Journal.open(FIXTURES / f"{name}.game")).compiled().texts
    after = evolve(before, base=tuple(evolve(x, text=formatted(x)) for x in before.base))
    assert after != before and logic(after) == logic(before)
    assert fingerprint(assemble(after)) == fingerprint(assemble(before))


def test_the_games_of_the_manual_and_random_rules_keep_their_logic():
    pages = "".join(each.read_text("utf-8") for each in sorted((ROOT / "docs").glob("*.md")))
    games = [[x] for x in re.findall(r"(?ms)^```rules.*?\n(.*?)^```", pages) if "\nruleset " in x]
    assert games
    for seed, texts in enumerate([*games, *(Writer(random.Random(x)).texts() for x in range(1))]):
        dice = random.Random(seed)
        noted = [disturbed(tidy(each), dice, True) for each in texts]
        once = list(map(tidy, noted))
        assert list(map(tidy, once)) == once
        assert list(map(comments, once)) == list(map(comments, noted))
        before, after = ([Source(str(p), x) for p, x in enumerate(each)] for each in (texts, once))
        if "the game starts in" in texts[0]:
            assert logic(Texts((before[0],), (*before[1:],))) == logic(
                Texts((after[0],), (*after[1:],))
            )


def test_the_consolidated_clauses_are_the_same_rules(league):
    version = assemble(league.texts)
    for clause in (each for each in version.clauses if each.amended_by):
        text = f'ruleset x "X" version 1.0\n{consolidated(clause, with_tests=True)}'
        (again,) = assemble(Texts((Source("", text),))).clauses
        assert len(again.rules) == len(clause.rules)
        assert all(rule.content in [each.content for each in again.rules] for rule in clause.rules)


def test_fmt_writes_what_it_may_and_names_the_rest(cli, derby):
    base, draft = Path("rulesets/derby/derby.rules"), Path("rulesets/derby/amendments/draft.rules")
    base.write_text(written := base.read_text("utf-8").replace("    ", "  "), "utf-8")
    assert cli("adopt", "derby").exit_code == 0
    draft.parent.mkdir(exist_ok=True)
    draft.write_bytes(b'draft amendment  "A"\r\n  repeal clause 1\r\n')
    checked = cli("fmt", "--check", "rulesets")
    assert (checked.exit_code, checked.stdout.count("Would change")) == (1, 2)
    Path("bad.rules").write_text("clause 1\n")
    done = cli("fmt", base, "bad.rules", "absent.rules", draft)
    assert (done.exit_code, done.stdout) == (2, f"Formatted {draft}\n")
    assert all(x in done.stderr for x in ("adopted and locked", "bad.rules:1", "cannot be read"))
    assert draft.read_bytes() == b'draft amendment "A"\r\n    repeal clause 1\r\n'
    assert (base.read_text("utf-8"), Path("bad.rules").read_text()) == (written, "clause 1\n")
    assert cli("fmt", "--check", draft).exit_code == 0


def test_clause_prints_a_version_as_it_stands(cli):
    old, new = (cli("clause", each, "i-k").stdout for each in ("league@1.2", "league"))
    assert new.startswith('clause I-K "Former teams"\n') and tidy(new) == new
    assert re.search(r"Tennessee Oilers +\| Titans", new) and "| Titans  " not in old
    wrong = cli("clause", "league", "II-HH")
    assert wrong.exit_code == 2 and "Did you mean `II-H`?" in wrong.stderr
