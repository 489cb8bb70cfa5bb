"""`rulec amend`."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

import click
from attrs import evolve

from rulec.analysis import analyse
from rulec.cards.columns import SCHEMA
from rulec.cli.terminal import console
from rulec.cli.terminal.sentences import chosen_sentence, list_sentences
from rulec.compiler import CompiledRules, load
from rulec.diagnostics import RulesError, Source, problem
from rulec.english import counted, listed
from rulec.storage.game_file import GameFile, read_game_file
from rulec.storage.journal import Journal
from rulec.versions import DRAFT, Folder, Texts, read_folder
from rulec.versions.folders import read_source
from rulec.workflow.building import reopening
from rulec.workflow.drafting import edits
from rulec.workflow.drafting.draft import Drafted, draft, outline, wanted
from rulec.workflow.drafting.example_updates import Mend, all_changes, mends_of, refresh_figures
from rulec.workflow.drafting.reversal import take_back
from rulec.workflow.drafting.rewording import reword
from rulec.workflow.drafting.working_draft import WorkingDraft
from rulec.workflow.folders import own_folder
from rulec.workflow.review.choosing import chosen_draft
from rulec.workflow.review.failures import is_the_drafts_own
from rulec.workflow.suggesting.search import pick, suggestions_for

_MENDING_ROUNDS = 3
_WAYS = (
    "--from",
    "--say",
    "--set",
    "--edited",
    "--take-back",
    "--examples",
    "--reword",
    "--repeal",
)


@click.command()
@click.argument("ruleset")
@click.option(
    "--from",
    "files",
    type=console.FILE,
    multiple=True,
    metavar="GAME",
    help="Draft this game's rulings.",
)
@click.option("--ruling", "numbers", type=int, multiple=True, metavar="N", help="Only this ruling.")
@click.option("--say", "words", metavar="WORDS", help="Find the rule that a few words mean.")
@click.option("--suggest", is_flag=True, help="List the rules that fit the rulings or the words.")
@click.option("--pick", "choice", type=int, metavar="N", help="Draft that one of the list.")
@click.option(
    "--set", "settings", multiple=True, metavar='"NAME=VALUE"', help="Change a named value."
)
@click.option(
    "--edited",
    type=console.FILE,
    metavar="FILE",
    help="Make the clauses read as they do in this file.",
)
@click.option("--take-back", "version", metavar="VERSION", help="Undo an adopted amendment.")
@click.option("--because", default="", metavar="TEXT", help="The reason, for the rulebook.")
@click.option("--examples", is_flag=True, help="Update the older examples that the draft changes.")
@click.option(
    "--reword", "rewords", is_flag=True, help="Take the wording that the review proposes."
)
@click.option(
    "--repeal", "repealed", metavar="TITLE", help="Drop an example or a check from the rules."
)
@click.option("--draft", "name", metavar="NAME", help="The draft to change or to add to.")
@console.json_option
def amend(
    ruleset: str,
    files: Sequence[Path],
    numbers: Sequence[int],
    words: str | None,
    suggest: bool,
    choice: int | None,
    settings: Sequence[str],
    edited: Path | None,
    version: str | None,
    because: str,
    examples: bool,
    rewords: bool,
    repealed: str | None,
    name: str | None,
    as_json: bool,
) -> None:
    """Draft the next amendment, and print its path. With no option, an outline to fill in."""
    ways = [
        x
        for x, given in zip(
            _WAYS,
            (files, words, settings, edited, version, examples, rewords, repealed),
            strict=True,
        )
        if given
    ]
    if len(ways) > 1:
        raise click.UsageError(f"{listed(ways, 'and')} do not go together.")
    if numbers and not files:
        raise click.UsageError("--ruling needs --from GAME.")
    if (suggest or choice is not None) and not (files or words):
        raise click.UsageError("--suggest and --pick need --from GAME or --say WORDS.")
    if words is not None and not words.strip():
        raise click.UsageError("Say the rule in a few words, after --say.")
    if numbers and len(files) > 1:
        raise click.UsageError("Each game numbers its own rulings, so --ruling takes one game.")
    if (settings or edited) and not (because.strip() or name):
        raise click.UsageError("Say why the rules change, with --because TEXT.")
    if name and not (
        settings or edited or examples or rewords or repealed or words or choice is not None
    ):
        raise click.UsageError("--draft goes with an option that changes a draft, such as --set.")
    if because and not (settings or edited or version or choice is not None):
        raise click.UsageError("--because goes with --set, --edited, --pick or --take-back.")
    games = [_game(each) for each in dict.fromkeys(files)]
    if words and choice is None:
        list_sentences(_texts(ruleset, name), words, as_json)
        return
    if suggest and choice is None:
        _suggest(ruleset, games, numbers, as_json)
        return
    folder = read_folder(own_folder(ruleset))
    if examples:
        _refresh(folder, name, as_json)
        return
    if rewords:
        working = WorkingDraft(folder, Path(_draft_in(folder, name).path))
        if not _reword(working):
            console.message("No passage needed to change.")
        drafted = Drafted(working.path, False)
    elif repealed:
        working = WorkingDraft(folder, Path(_draft_in(folder, name).path))
        working.change(edits.repeal_check(working.version, repealed), f"Repealing “{repealed}”")
        drafted = Drafted(working.path, False)
    elif words and choice is not None:
        drafted = _said(folder, name, words, choice, because)
    elif choice is not None:
        drafted = _picked(folder, name, games, numbers, choice, because)
    elif settings or edited:
        drafted = _edited(folder, name, settings, edited, because)
    elif version:
        take_back(working := WorkingDraft.new(folder, f"taking back {version}"), version, because)
        drafted = Drafted(working.path, True)
    else:
        drafted = draft(ruleset, games, numbers) if games else outline(ruleset)
        if not drafted.is_new:
            console.message("This draft was already there, and is left as it is.")
    _tell(drafted, ruleset.partition("@")[0], bool(ways), as_json)


def _game(path: Path) -> GameFile:
    journal = Journal.open(path)
    console.messages(journal.notices)
    return read_game_file(journal)


def _working(folder: Folder, name: str | None, title: str) -> WorkingDraft:
    source = chosen_draft(folder, name) if name else None
    return WorkingDraft(folder, Path(source.path)) if source else WorkingDraft.new(folder, title)


def _suggest(
    ruleset: str, games: Sequence[GameFile], numbers: Sequence[int], as_json: bool
) -> None:
    rules = load(ruleset)
    groups = list(suggestions_for(rules, wanted(rules, games, numbers)))
    counter = itertools.count(1)
    if as_json:
        found = [each.to_json(next(counter)) for group in groups for each in group.found]
        console.result_json({"suggestions": found, "left_out": sum(x.left_out for x in groups)})
        return
    for matter, suggestions, left_out in groups:
        console.result(
            f"For {matter}:"
            if suggestions
            else f"No simple rule for {matter} agrees with every ruling."
        )
        for each in suggestions:
            console.result(f"{next(counter):>4}. {each.sentence}")
            console.result(
                textwrap.indent(textwrap.fill(f"{each.reach} {each.contrast}", 94), " " * 6)
            )
        if left_out:
            console.result(f"      {counted(left_out, 'more complicated rule')} would fit too.")
    console.message(
        "Draft one with `--pick N` in place of `--suggest`. `--ruling N` takes one ruling alone."
    )


def _picked(
    folder: Folder,
    name: str | None,
    games: Sequence[GameFile],
    numbers: Sequence[int],
    choice: int,
    because: str,
) -> Drafted:
    rules = CompiledRules.of(folder)
    found = [
        x for group in suggestions_for(rules, wanted(rules, games, numbers)) for x in group.found
    ]
    if not 1 <= choice <= len(found):
        raise problem(f"There is no suggestion {choice}.", hint=f"`--suggest` lists {len(found)}.")
    suggestion = found[choice - 1]
    working = _working(folder, name, suggestion.sentence)
    pick(working, evolve(suggestion, reason=f"{because}\n\n{suggestion.reason}"))
    console.message(suggestion.sentence)
    _reword(working)
    _mend(working, lambda _: True)
    return Drafted(working.path, not name)


def _texts(ruleset: str, name: str | None) -> Texts:
    if not name:
        return load(ruleset).texts
    return _working(read_folder(own_folder(ruleset)), name, "").texts


def _said(folder: Folder, name: str | None, words: str, choice: int, because: str) -> Drafted:
    built = chosen_sentence(_working(folder, name, "").texts, words, choice)
    working = _working(folder, name, words)
    reopening.add(working, built, reason=because)
    console.message(built.words)
    _reword(working)
    adopted = CompiledRules.of(folder).ruleset
    _mend(working, lambda each: not is_the_drafts_own(adopted, each))
    return Drafted(working.path, not name)


def _edited(
    folder: Folder, name: str | None, settings: Sequence[str], file: Path | None, because: str
) -> Drafted:
    title = re.split(r"(?<=[.!?])\s|\n", because.strip())[0].removesuffix(".")
    working = _working(folder, name, title)
    if file:
        version = working.edited(read_source(file))
    else:
        if wrong := next((each for each in settings if "=" not in each), None):
            raise click.BadParameter(f"`{wrong}` should be NAME=VALUE.", param_hint="--set")
        pairs = [each.split("=", 1) for each in settings]
        version = working.amended(
            "\n".join(edits.set_value(working.version, *each) for each in pairs)
        )
    if not (text := working.text_for(version, title, because)):
        raise problem(
            "This changes no rule and no text, so there is nothing to draft.", place=str(file or "")
        )
    try:
        working.check(text)
    except RulesError:
        if file:
            analyse(version, [SCHEMA])  # Its messages point into the dealer's own file.
        raise
    working.save(text, title)
    if not file:
        _reword(working)

    _mend(working, lambda each: each.is_of_figures and each.example.origin.amendment != DRAFT)
    return Drafted(working.path, not name)


def _mend(working: WorkingDraft, is_due: Callable[[Mend], bool]) -> None:
    """An example that loses a step may then fail further on, so it takes a few rounds."""
    before, made = CompiledRules.of(working.folder), list[Mend]()
    for turn in range(_MENDING_ROUNDS, -1, -1):
        mends = mends_of(before, working.compiled())
        if not (turn and (due := list(filter(is_due, mends)))):
            break
        working.change(all_changes(working.version, due), "The older examples")
        made += due
    _tell_mends(made, mends, is_asked=False)


def _reword(working: WorkingDraft) -> bool:
    said = reword(working)
    console.messages(["The book is reworded:", *(f"  {each}" for each in said)] if said else [])
    return bool(said)


def _draft_in(folder: Folder, name: str | None) -> Source:
    if (source := chosen_draft(folder, name)) is None:
        raise problem(
            "There is no draft.", hint=f"Start one with `rulec amend {folder.path.name}`."
        )
    return source


def _refresh(folder: Folder, name: str | None, as_json: bool) -> None:
    made, left = refresh_figures(folder, source := _draft_in(folder, name))
    if as_json:
        failing = [str(each.failure) for each in left]
        console.result_json({"path": source.path, "changes": _shifts(made), "failing": failing})
    else:
        console.result(source.path)
    _tell_mends(made, left, is_asked=True)
    if left:
        click.get_current_context().exit(console.FAILED)


def _shifts(mends: Sequence[Mend]) -> list[str]:
    return [f'"{mend.example.name}": {line}' for mend in mends for line in mend.told]


def _tell_mends(made: Sequence[Mend], left: Sequence[Mend], is_asked: bool) -> None:
    if made or is_asked:
        heading = "Check that you mean each of these:" if made else "No figure needed to change."
        console.messages([heading, *(f"  {each}" for each in _shifts(made))])
    if left:
        advice = (
            "Replace the examples that still fail, by hand or at the rules desk, or mend the draft."
            " `--repeal TITLE` drops one."
        )
        console.messages([*(each.failure for each in left), advice])


def _tell(drafted: Drafted, ruleset: str, is_written: bool, as_json: bool) -> None:
    if as_json:
        one_offs = [each.id for each in drafted.one_offs]
        console.result_json(
            {"path": drafted.path.as_posix(), "new": drafted.is_new, "one_offs": one_offs}
        )
    else:
        console.result(drafted.path)
    for gone in drafted.withdrawn:
        console.message(
            f"Ruling {gone.number} was withdrawn, so it has left the record of rulings."
        )
    for ruling in drafted.one_offs:
        console.message(
            f"Ruling {ruling.id} overrode one entry or is private, so it is a one-off. It is in the"
            f" record of rulings, and changes no rule. For a rule, add"
            f" `--ruling {ruling.id} --suggest`."
        )
    if drafted.is_draft:
        console.message(
            f"{'Read it' if is_written else 'Fill it in'}, then run `rulec adopt {ruleset}`."
        )
