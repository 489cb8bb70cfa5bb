from pathlib import Path

import pytest
from click.testing import CliRunner

import rulec
from rulec import compiler
from rulec.cli import rulec as commands
from rulec.engine.examples.running import run_examples
from rulec.engine.prose import prose_of
from rulec.games.replay import replayed
from rulec.workflow import folders
from rulec.workflow.drafting.draft import draft, outline
from rulec.workflow.history import pending_rulings
from tests import facades

CARP = (
    'clause 5 "Carp"\n    except that the worth of a fish is 0 if the fish\'s species is "Carp"\n'
)


def draft_of(ruleset, game=None, *numbers):
    return (draft(ruleset, [facades.file_of(game)], *numbers) if game else outline(ruleset)).path


def ruled(path, *answers, because="Fair is fair."):
    with rulec.Game.open(path, write=True) as game:
        for answer in answers:
            game.rule(answer, because=because)
    return game


def overruled(path, definition, subject, answer):
    with rulec.Game.open(path, write=True) as game:
        facades.override(game, definition, subject, answer, "Fair is fair.")
    return game


def picked(name, game):
    """An override of one entry becomes a rule only if the dealer picks one."""
    words = "amend", name, "--from", str(facades.inside(game).path), "--pick", "1"
    return Path(CliRunner().invoke(commands, words, catch_exceptions=False).stdout.strip())


def drafted(game, name="derby", how=draft_of):
    """The draft's text, once it is shown to do all that a draft promises."""
    path = how(name, game)
    rules = compiler.load(f"{name}@draft")
    assert [str(each.failure) for each in run_examples(rules) if each.failure] == []
    assert pending_rulings(rules, [facades.file_of(game)]) == []
    unruled = replayed(
        facades.inside(game), rules, [each.id for each in facades.inside(game).ledger.rulings]
    )
    assert unruled.digest() == facades.inside(game).run.digest()
    assert len(prose_of(rules)) > len(prose_of(compiler.load(name)))
    return path.read_text("utf-8")


def test_a_tie_is_settled_for_exactly_those_who_tied(derby):
    text = drafted(ruled(derby("Pike,Ann,1", "Pike,Cy,1"), "Cy"))
    assert "instead of asking, the best angler is Cy if the leaders is [Ann, Cy]\n" in text
    assert "To widen it" in text
    other = derby("Pike,Bob,1", "Pike,Cy,1", name="other.game", under="derby@draft")
    assert rulec.Game.open(other).waiting["options"] == ["Bob", "Cy"]


def test_the_example_fails_without_the_rule(derby):
    path = draft_of("derby", ruled(derby("Pike,Ann,1", "Pike,Cy,1"), "Cy"))
    lines = path.read_text("utf-8").split("\n")
    path.write_text(
        "\n".join(e for e in lines if not e.strip().startswith(("instead", "if "))), "utf-8"
    )
    (failure,) = [e.failure for e in run_examples(compiler.load("derby@draft")) if e.failure]
    assert "The rules ask the dealer: Ann and Cy tie" in failure.message


def test_the_example_keeps_only_the_state_that_matters(derby):
    text = drafted(ruled(derby("Pike,Ann,1", "Perch,Bob,1", "Pike,Cy,1"), "Cy"))
    assert [line.strip() for line in text.split("\n") if " set " in line] == [
        "set the score of Ann to 6",
        "set the score of Cy to 6",
    ]


def test_a_missing_row_is_added_to_its_table(derby):
    text = drafted(ruled(derby("Trout,Ann,1"), 4))
    assert "add rows to prices" in text
    assert "| Trout        | 4     |" in text


def test_an_example_that_expects_the_question_is_replaced_and_keeps_its_other_lines(derby):
    text = drafted(ruled(derby("Eel,Ann,1"), 3))
    assert 'repeal example "An eel has no price"' in text
    assert (
        'example "As amended, the rate of Eel is 3" expect the rate of "Perch" to be 2'
        ' expect the rate of "Eel" to be 3'
    ) in " ".join(text.split())


def test_an_example_that_answers_the_question_loses_its_ruling(derby):
    text = drafted(ruled(derby("Pike,Ann,1", "Pike,Bob,1"), "Ann"))
    replacement = text.partition("# Older examples")[2]
    assert "expect the winner to be Ann" in replacement
    assert "As amended, the winner is Ann" in replacement and "dealer rules" not in replacement


def test_an_example_that_an_override_overturns_is_replaced(derby):
    text = drafted(overruled(derby("Perch,Ann,1"), "rate", "Perch", 9))
    assert "except that the rate of a text called species is 9" in text
    assert 'replace in example "A perch scores": expect the score of Bob to be 10' in text


def test_two_rulings_that_agree_make_one_rule(derby):
    text = drafted(ruled(derby("Pike,Ann,60", "Perch,Bob,60", "Pike,Bob,1"), 40, 40))
    assert text.count("instead of asking") == 1
    assert text.count("The reason given") == 2


def test_two_rulings_that_differ_are_told_apart(derby):
    text = drafted(ruled(derby("Pike,Ann,60", "Perch,Bob,60"), 40, 30))
    assert 'the fish\'s species is "Pike"' in text
    assert 'the fish\'s species is "Perch"' in text


def test_two_answers_to_the_very_same_case_are_not_chosen_between(derby):
    game = ruled(derby("Pike,Ann,60", "Pike,Ann,60"), 40, 30)
    with pytest.raises(rulec.RulecError, match="Rulings 1 and 2 answer the same case in two ways"):
        draft_of("derby", game)
    assert "the worth of a fish is 30" in draft_of("derby", game, [2]).read_text("utf-8")


def test_a_ruling_between_two_exceptions_outranks_both(derby):
    Path("rulesets/derby/more.rules").write_text(CARP)
    text = drafted(ruled(derby("Carp,Ann,25"), 20))
    assert "despite clause 4, despite clause 5" in text


@pytest.mark.parametrize(
    ("definition", "subject", "answer", "rule"),
    [
        ("owner", "row 2", "Cy", "except that the owner of a fish is Cy"),
        ("legal", "row 3", "no", "except that a fish is not legal"),
        ("worth", "row 3", -1, ", despite clause 4"),
        ("best angler", "", "Cy", "except that the best angler is Cy"),
    ],
)
def test_an_override_becomes_an_exception(derby, definition, subject, answer, rule):
    game = overruled(derby("Perch,Ann,2", "Pike,Bob,9"), definition, subject, answer)
    assert rule in drafted(game, how=picked)


def test_an_overruled_answer_is_not_drafted(derby):
    ruled(path := derby("Pike,Ann,1", "Pike,Cy,1"), "Cy")
    text = drafted(overruled(path, "best angler", "", "Ann"), how=picked)
    assert "instead of asking" not in text


@pytest.mark.parametrize(
    "words",
    [
        '{landing bonus} "q" \\',
        "a | b # c",
        "> x\n    repeal clause 2\nreading: y",
        "“{{x}”\x1b[0m",
    ],
)
def test_what_people_typed_stays_text(derby, words):
    species = words.split("\n")[0].replace("\x1b", "")
    row = '"{}",Ann,1'.format(species.replace('"', '""'))
    drafted(ruled(derby(row), 4, because=words))
    ruleset = compiler.load("derby@draft").ruleset
    assert " ".join(words.split()).replace("\x1b", "\ufffd") in ruleset.amendments[0].reasons[0]
    assert ruleset.amendments[0].repealed == ()


def test_a_draft_is_never_overwritten(derby):
    first = draft_of("derby", game := ruled(derby("Pike,Ann,1", "Pike,Cy,1"), "Cy"))
    first.write_text(edited := first.read_text("utf-8") + "# Mine.\n", "utf-8")
    assert draft_of("derby", game) == first
    second = draft_of("derby", ruled(derby("Pike,Ann,1", "Pike,Cy,1", name="h.game"), "Ann"))
    assert second != first
    assert first.read_text("utf-8") == edited


def test_the_outline_works_once_its_comments_are_taken_off(derby):
    path = draft_of("derby")
    assert draft_of("derby") == path
    text = path.read_text("utf-8")
    sample = text[text.index("    # amend clause") : text.index("    # Other changes")]
    path.write_text(text.replace(sample, sample.replace("# ", "").replace("#", "")), "utf-8")
    outcomes = run_examples(compiler.load("derby@draft"))
    assert [each.failure for each in outcomes if "new landing bonus" in each.example.name] == [None]


def test_there_must_be_a_ruling_to_draft(derby, league):
    with pytest.raises(rulec.RulecError, match="no ruling to write"):
        draft_of("derby", rulec.Game.open(derby("Pike,Ann,1")))
    with pytest.raises(rulec.RulecError, match="a game of league, not of derby"):
        draft_of("derby", facades.new_game(league))
    assert not Path("rulesets/derby/amendments").exists()


def test_a_bundled_ruleset_is_never_written_to(cli):
    refused = cli("amend", "league")
    assert refused.exit_code == cli("adopt", "league").exit_code == 2
    assert "rulec init" in refused.stderr


def test_a_play_of_footee_is_overruled_for_that_play_alone(cli, footee):
    folders._copy(footee.folder, Path("rulesets/footee"))
    for shipped in Path("rulesets/footee/amendments").glob("draft-*"):
        shipped.unlink()
    game = facades.play(footee, seed=3)
    before = game.report("plays")
    place = next(
        p for p, row in enumerate(before) if row["result"] == "played" and row["yards"] > 0
    )
    facades.override(game, "gain", f"play {place + 1}", before[place]["yards"] + 1, "Misspotted.")
    assert game.report("plays")[: place + 1] == [
        *before[:place],
        {**before[place], "yards": before[place]["yards"] + 1},
    ]
    assert draft_of("footee", game).name == "rulings.json"
    assert not list(Path("rulesets/footee/amendments").glob("draft*"))
