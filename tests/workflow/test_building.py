"""A few words become a sentence, and the sentence a rule that plays as it says."""

import csv
import itertools
import json
import re
from pathlib import Path

import pytest

import rulec
from rulec import compiler
from rulec.diagnostics import RulecError
from rulec.versions import read_folder
from rulec.versions.assembly import as_amendment
from rulec.workflow.building import reopening
from rulec.workflow.building.forms import FORMS, built
from rulec.workflow.building.lexicon import Lexicon, lexicon_of
from rulec.workflow.building.matching.search import matches
from rulec.workflow.building.trying import trier_of
from rulec.workflow.drafting.working_draft import WorkingDraft
from tests.conftest import ROOT
from tests.workflow.stories import assert_plays

SAID = {
    "league": {
        "rookies score 2": "A rookie card with fewer than three autographs scores 2 points.",
        "No revivals in the WILDCARD": "No team can be revived in the Wildcard round.",
        "autogrpahs score double in the playoffs": "times 2 in the playoffs",
        "numbered cards 25 or less score 5": "numbered 25 or less",
        "the champion keeps the throne on a tie": "goes to the champion.",
        "a twin up gives 5 points": "a Twin Up, the team's score goes up by 5 points.",
        "revival needs two autographs": "only if the card has at least 2 autographs.",
        "a team can only be revived once": "at most 1 time for each team.",
        "in the playoffs an autograph is worth only 4": "scores 4 points in the playoffs.",
        "a prize no longer adds any points": "A prize card is worth 0 points, not 10.",
        "a hall of famer scores 5": "A hall-of-famer card with fewer",
        "short print cards score 3": "notes whether a card is short print.",
        "a 1/1 card is worth 20 points": "A one-of-one card with fewer",
        "get rid of twin up": "It never happens that a card is a Twin Up.",
        "division ties are broken by most autographs": "an autographed card is placed on the oval",
        "a playoff tie goes to the team with the better regular season record": "of a matchup",
        "three cards in a row for the same team earn 2 points": "of a team, and that makes 3",
        "quarterbacks count double in the playoffs": "times 2 in the playoffs if the position on",
        "oilers go to the titans": "A Houston Oilers card goes to the Titans, not the Texans.",
    },
    "footee": {
        "no punting when trailing": "The offense may not punt if the offense is trailing.",
        "a turnover gives the defense 1 point": "the defense's score goes up by 1 point.",
        "the scoring team receives the kickoff": "there is a kickoff to the offense.",
        "a trailing team gets 5 downs": "The offense has 5 downs if the offense is trailing.",
        "no Trick Play on first down": "may not choose Trick Play if it is down 1.",
        "A team may punt on any down.": "The offense may punt, unless it is overtime.",
        "must go for two in overtime": "The offense must choose two if it is overtime.",
        "no blitz on first down": "The defense may not choose Blitz if it is down 1.",
        "sacks lose 2 more yards on third down": "goes down by 2 yards on down 3.",
        "the game ends when a team leads by 28": "ends if one team leads by at least 28",
        "a team down by 14 or more gets 2 extra yards": "trails by 14 or more",
        "a failed two point try gives the defense 2 points": "is missed, the defense",
        "field goals only on fourth down": "may not be tried if the down is not 4.",
        "defense gets a point for an interception": "1 point if the last play was an interception",
        "a sack on third down loses 3 more": "goes down by 3 yards on down 3.",
        "count sacks": "counts the times that there is a sack.",
    },
}


@pytest.mark.parametrize(
    ("name", "words"), [(name, words) for name, each in SAID.items() for words in each]
)
def test_the_first_sentence_is_the_one_that_was_meant(name, words, request):
    found, fits = matches(lexicon_of(request.getfixturevalue(name).texts), words, most=1)
    assert fits and SAID[name][words] in found[0].built.text
    assert found[0].built.changes and not found[0].unused


@pytest.mark.parametrize("words", ["banana split", "?!", "7", "the of and"])
def test_words_that_mean_nothing_fit_nothing(league, words):
    assert not matches(lexicon_of(league.texts), words).fits


def test_too_many_words_are_refused(league):
    with pytest.raises(RulecError, match="40 words or fewer"):
        matches(lexicon_of(league.texts), "card " * 41)


@pytest.mark.parametrize("name", ["league", "footee"])
def test_no_menu_offers_machinery_or_rule_text(name, request):
    lexicon, labels = lexicon_of(request.getfixturevalue(name).texts), set()
    for form in FORMS:
        answers = {}
        for _ in range(3):
            blanks = built(lexicon, form, answers).sentence.blanks
            labels |= {each.label for blank in blanks for each in blank.options}
            due = [x for x in blanks if x.options and x.is_structural and not x.value]
            answers |= {x.name: x.options[0].value for x in due}
    ruleset, said = lexicon.ruleset, {each.name.id for each in lexicon.ruleset.phrases}
    hidden = [x for x in ruleset.definitions if ruleset.is_machinery(x.origin) and x.id not in said]
    names = [x.name for x in hidden if " " in x.name and x.name != "prize card"] + ["address tail"]
    assert len(labels) > 200
    assert [x for x in labels if re.search(r"[{}\[\]`]", x) or any(y in x for y in names)] == []


def test_a_first_value_is_not_tested_where_it_means_nothing_yet(league):
    found = matches(lexicon_of(league.texts), "cards score 3 in the wildcard round").found
    assert any("the game is not in the regular season" in each.built.changes for each in found)


def working():
    folder = read_folder(Path("rulesets/derby"))
    return WorkingDraft(folder, folder.path / "amendments/draft-1.rules")


def add(form, answers, undo=""):
    found = built(lexicon_of(working().texts), form, answers)
    assert found.changes, found.obstacle or str(found.sentence)
    reopening.add(working(), found, undo)
    return found


def scores(derby, *rows):
    game = rulec.Game.open(derby(*rows, under="derby@draft"))
    return [each["points"] for each in game.report("scores")]


LANDED = {
    "when": "a fish is landed",
    "do 0": "the score of the fish's angler",
    "do 0 to typed": "10",
}
HEAVY = {"if 0": "the fish's pounds", "if 0 how": "is more than", "if 0 what typed": "5"}
ANN = {"if 1": "the fish's angler", "if 1 what": "Ann"}
ROWS = "Perch,Ann,1", "Perch,Bob,6", "Perch,Cy,1"


@pytest.mark.parametrize(
    ("joint", "points"), [("and if", [3, 3, 3]), ("or if", [13, 13, 3]), ("unless", [3, 13, 3])]
)
def test_conditions_have_and_or_and_unless(derby, joint, points):
    add("when", LANDED | HEAVY | ANN | {"if 1 joint": joint})
    assert scores(derby, *ROWS) == points


@pytest.mark.parametrize(
    ("form", "answers", "points"),
    [
        ("value", {"of": "a fish is legal", "is": "no"} | HEAVY, [3, 0, 3]),
        ("value", {"of": "worth of a fish", "way": "times", "by": "3"} | HEAVY, [3, 7, 3]),
        ("cell", {"column": "price of a species name", "row": "Perch", "is": "4"}, [5, 5, 5]),
    ],
)
def test_a_value_is_changed_in_a_game_with_no_phrases(derby, form, answers, points):
    add(form, answers)
    assert scores(derby, *ROWS) == points


def test_a_count_is_used_by_a_later_rule(derby):
    add("count", {"when": "a fish is landed", "name": "catch"})
    add("when", LANDED | {"if 0": "the catch", "if 0 what typed": "2"})
    assert scores(derby, *ROWS) == [3, 13, 3]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("top of it", "cannot be a name"), ('a"b', "cannot be"), ("score", "already")],
)
def test_a_bad_name_is_refused_with_its_cause(derby, name, cause):
    assert cause in built(lexicon_of(working().texts), "fact", {"name": name}).obstacle


def test_typed_words_stay_text(derby, cli):
    words = 'He said "{hi}" # \\'
    add("when", {"when": "a fish is landed", "do 0": "the table is told", "do 0 words": words})
    played = cli("show", derby("Perch,Ann,1", under="derby@draft"), "--narrate")
    assert words in played.stdout
    assert words in cli("book", "derby@draft", "--out", "b.txt").stdout + Path("b.txt").read_text()


def test_a_fact_about_a_kind_is_part_of_the_set_up(derby):
    add("fact", {"of": "angler", "name": "junior"})
    add("when", LANDED | {"if 0": "the fish's angler is junior"})
    game = rulec.Game(rulec.load("derby@draft"))
    game.enter("the junior is noted", {"angler": "Bob"})
    for angler in ("Ann", "Bob"):
        game.enter(
            "a fish is landed", {"fish": {"species": "Perch", "angler": angler, "pounds": 1}}
        )
    assert [each["points"] for each in game.report("scores")] == [3, 13, 0]


def test_a_rule_is_opened_again_with_its_figures_as_they_stand(derby):
    first = add("when", LANDED | HEAVY)
    working().change(f"amend clause 2\n    replace: {first.figures['do 0 to typed']} is 20", "More")
    (rule,) = reopening.built_rules(Path("rulesets/derby"), working().version)
    answers = rule.answers_in(working().version)
    assert answers["do 0 to typed"] == "20"
    undo, rules = reopening.without(working(), rule)
    again = built(Lexicon(rules), rule.form, answers | {"if 0 how": "is at most"})
    reopening.add(working(), again, undo)
    assert scores(derby, *ROWS) == [23, 3, 23]
    assert working().source.text.count("> When a fish is landed") == 1
    assert len(reopening.built_rules(Path("rulesets/derby"), working().version)) == 1
    working().save("", "Discarding the draft")
    assert reopening.built_rules(Path("rulesets/derby"), working().version) == []


def test_a_rule_whose_new_fact_another_uses_is_opened_again(derby):
    novel = {"if 0": "the fish is … (a new fact)", "if 0 name": "tagged"}
    add("when", LANDED | novel)
    add("value", {"of": "a fish is legal", "is": "no", "if 0": "the fish is tagged"})
    rule, _ = reopening.built_rules(Path("rulesets/derby"), working().version)
    _, rules = reopening.without(working(), rule)
    assert rules.ruleset.record["fish"].fields[-1].name == "tagged"
    assert built(Lexicon(rules), rule.form, rule.answers).changes


def test_a_damaged_record_of_built_rules_is_named(derby):
    Path("rulesets/derby/built.json").write_text('{"format": 1, "rules": [3]}')
    with pytest.raises(RulecError, match="record of built rules cannot be read"):
        reopening.built_rules(Path("rulesets/derby"), working().version)


def test_the_terminal_lists_drafts_and_adopts(derby, cli):
    words = "--say", "tagged fish are worth 9"
    first, *_ = json.loads(cli("amend", "derby", *words, "--suggest", "--json").stdout)[
        "suggestions"
    ]
    assert (first["number"], first["blanks"]) == (1, []) and "tagged" in first["sentence"]
    assert cli("amend", "derby", *words, "--pick", 1, "--because", "Rare.").exit_code == 0
    assert cli("adopt", "derby").exit_code == 0
    assert compiler.load("derby").ruleset.amendments[0].reasons == ("Rare.",)


def test_the_terminal_says_when_nothing_fits_or_a_blank_is_left(derby, cli):
    assert "No sentence fits" in cli("amend", "derby", "--say", "banana", "--suggest").stderr
    assert "still needs" in cli("amend", "derby", "--say", "landing bonus", "--pick", 1).stderr
    assert not list(Path("rulesets/derby").rglob("draft*"))


def test_an_action_comes_after_what_would_overwrite_it_and_can_have_a_limit(footee):
    answers = {"when": "there is a turnover", "do 0": "the spot", "do 0 to typed": "10"}
    found = built(
        lexicon_of(footee.texts), "when", answers | {"do 0 limit": "at most", "do 0 end": "99"}
    )
    assert re.search(
        r"mirror of the spot\s+set the spot to the spot plus .* but at most", found.changes
    )
    assert found.words.endswith("goes up by 10, but no higher than 99.")


@pytest.mark.long
def test_a_barred_option_is_not_offered_and_the_computer_keeps_to_that(cli):
    cli("init")
    cli("amend", "footee", "--say", "no Draw Play on first down", "--pick", 1, "--because", "Dull.")

    def downs_of_the_play(version):
        plays = cli("play", version, "--seed", 3, "--report", "plays").stdout.splitlines()
        return {row["down"] for row in csv.DictReader(plays) if row["play"] == "Draw Play"}

    assert "1" in downs_of_the_play("footee")
    assert (downs := downs_of_the_play("footee@draft")) and "1" not in downs


def plays_under(cli, words, games=2):
    """The rows of a few games of Footee, under the first sentence that some words give."""
    cli("init")
    assert cli("amend", "footee", "--say", words, "--pick", 1, "--because", "Bold.").exit_code == 0
    plays = (cli("play", "footee@draft", "--seed", n, "--report", "plays") for n in range(games))
    return [[*csv.DictReader(each.stdout.splitlines())] for each in plays]


@pytest.mark.long
def test_a_required_option_is_the_only_one_offered(cli):
    tries = {"extra point": [], "two-point": []}
    for rows in plays_under(cli, "must go for two when trailing", games=4):
        for before, row in itertools.pairwise(rows):
            other = "away" if row["offense"] == "home" else "home"
            tries.get(row["kind"], []).append(int(before[row["offense"]]) < int(before[other]))
    assert any(tries["two-point"]) and tries["extra point"] and not any(tries["extra point"])


@pytest.mark.long
def test_an_option_that_others_hang_on_can_be_required(cli):
    games = plays_under(cli, "must go for it on fourth down")
    assert {x["kind"] for rows in games for x in rows if x["down"] == "4"} == {"run", "pass"}


@pytest.mark.long
def test_an_option_can_be_rationed(cli):
    for rows in plays_under(cli, "Screen Pass can only be used once per game"):
        sides = [row["offense"] for row in rows if row["play"] == "Screen Pass"]
        assert sides and len(sides) == len(set(sides))


def test_a_rule_can_hang_on_the_failure_of_a_named_test(footee):
    found = matches(lexicon_of(footee.texts), "a missed extra point gives the other team 1 point")
    rules = footee.plus(as_amendment(found.found[0].built.changes))
    for roll, scores in ((100, "[6, 1]"), (1, "[7, 0]")):
        story = "score for home", f"kick the extra point on {roll}"
        assert_plays(rules, *story, f"expect the score of [home, away] to be {scores}")


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "words", "shown"),
    [
        ("footee", "no Blitz on first down", "Blitz may not be chosen."),
        ("footee", "passes gain 2 less in the red zone", "The play gains"),
        ("league", "an autographed card played earns an envelope", "earn an envelope is 1."),
    ],
)
def test_a_rule_that_is_rare_or_changes_no_figure_can_be_tried(name, words, shown, request):
    rules = request.getfixturevalue(name)
    changes = matches(lexicon_of(rules.texts), words, most=1).found[0].built.changes
    tried = trier_of(rules.texts, rules.texts.plus(as_amendment(changes))).tried({})
    assert tried.fields and shown in " ".join(tried.after)


def test_only_some_count_for_a_ranking_as_long_as_any_does(league):
    answers = {"of": "trailers of a division", "who 0": "the card count of the team"}
    found = built(lexicon_of(league.texts), "ranking", answers | {"who 0 what typed": "1"})
    rules = league.plus(as_amendment(found.changes))
    story = "finish the division for [Bills, Bills, Bills, Jets, Jets, Dolphins]"
    assert_plays(rules, story, "expect the teams that are qualified to be [Bills, Dolphins]")
    assert_plays(rules, "finish the division for [Bills]", "expect a question under II-H")


def test_removing_a_condition_keeps_those_after_it(derby):
    found = add("when", LANDED | HEAVY | ANN | {"if 0": "", "if 1 joint": "and if"})
    assert found.answers["if 0 what"] == "Ann"
    assert scores(derby, *ROWS) == [13, 3, 3]


def test_each_of_a_kind_can_be_reached_at_a_moment_that_is_about_one(league):
    answers = {"way": "lowest", "by": "score", "do 0": "the score of the team"}
    answers |= {"do 0 to typed": "5", "when": "a card is placed on the oval of a team"}
    answers |= {"among": "the rivals of the team"}
    changes = built(lexicon_of(league.texts), "each", answers).changes
    story = "deal QB to [Bills]", "expect the score of [Bills, Jets] to be [1, 5]"
    assert_plays(league.plus(as_amendment(changes)), *story)


def test_a_moment_is_narrowed_to_the_second_time_that_it_comes(derby):
    add("when", LANDED | {"times": "2", "for": "game"})
    assert scores(derby, *ROWS) == [3, 13, 3]


def test_a_total_is_cut_to_a_cap(derby):
    add("when", LANDED | {"do 0 how": "is cut to at most", "do 0 to typed": "4"})
    assert scores(derby, *ROWS, "Perch,Ann,1") == [4, 3, 3]


def test_a_rationed_choice_can_move_the_game_to_another_phase(footee):
    answers = {"before": "the offense calls", "name": "gamble", "ration": "1", "faces": "1"}
    answers |= {"outcome 0 0": "go to the punt", "habit": "never"}
    found = built(lexicon_of(footee.texts), "choice", answers)
    assert "may choose the gamble at most 1 time in a game" in found.words
    assert_plays(
        footee.plus(as_amendment(found.changes)),
        "drive from 30",
        "then the gamble is offered: yes",
        "expect the game is in the punt",
        "drive from 30",
        "expect a refusal if the gamble is offered: yes",
    )


@pytest.mark.long
def test_a_new_fact_is_typed_by_its_name_or_its_other_spellings(cli):
    cli("init")
    folder = read_folder(Path("rulesets/league"))
    for answers in (
        {"name": "relic", "also": "mem, jsy"},
        {"name": "grade", "sort": "number", "also": "PSA"},
    ):
        draft = WorkingDraft(read_folder(folder.path), folder.path / "amendments/draft-1.rules")
        reopening.add(draft, built(lexicon_of(draft.texts), "fact", answers))
    lines = "buf qb Josh Allen jsy psa 9\nquit\n"
    cli("play", "league@draft", "--interactive", "--save", "g.game", input=lines)
    assert re.search(
        r'"relic": ?true.*"grade": ?9|"grade": ?9.*"relic": ?true', Path("g.game").read_text()
    )


@pytest.mark.parametrize("path", sorted((ROOT / "docs/games").iterdir()), ids=lambda x: x.name)
def test_every_form_can_be_started_in_other_games(path):
    lexicon = Lexicon(compiler.load(path))
    for form in FORMS:
        answers = {}
        for _ in range(8):
            found = built(lexicon, form, answers)
            for blank in (
                x for x in found.sentence.blanks if x.is_needed and x.name and not x.value
            ):
                typed = "zork" if blank.box != "number" else "2"
                answers[blank.name] = blank.options[0].value if blank.options else typed
        assert found.changes or found.obstacle, str(found.sentence)
        assert "did not expect" not in found.obstacle
