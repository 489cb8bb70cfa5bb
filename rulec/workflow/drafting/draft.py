"""Writes the next amendment as a draft: a game's rulings, or an outline to fill in."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import Factory, define, evolve

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError, Source, problem
from rulec.engine import unparse
from rulec.engine.display import compact, words
from rulec.engine.examples.running import run_example
from rulec.engine.facts import Ruling
from rulec.english import listed
from rulec.files import command_line
from rulec.games.replay import check_same_game
from rulec.runtime import show
from rulec.storage.game_file import GameFile
from rulec.storage.ruling_record import RECORD_FILE, Recorded
from rulec.syntax import formatted, indented, title
from rulec.versions import DRAFT, Folder, assemble, read_folder
from rulec.versions.assembly import as_amendment
from rulec.versions.lock import digest
from rulec.workflow.drafting import ruling_outcomes
from rulec.workflow.drafting.context import Situation, situations_of
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.example_updates import free_title, least_changes, mends_of
from rulec.workflow.drafting.notes import read_notes
from rulec.workflow.drafting.rewording import proposals, rewordings
from rulec.workflow.drafting.rule_text import Provision, provisions_for
from rulec.workflow.drafting.skeleton import skeleton
from rulec.workflow.drafting.working_draft import WorkingDraft, heading_for
from rulec.workflow.folders import own_folder
from rulec.workflow.passages.drafted_book import DraftedBook

_LONGEST_TITLE = 70

Case = tuple[GameFile, Situation]


class Drafted(NamedTuple):
    """`path` is the draft's, or the record's if every ruling was a one-off."""

    path: Path
    is_new: bool
    one_offs: Sequence[Ruling] = ()
    withdrawn: Sequence[Recorded] = ()

    @property
    def is_draft(self) -> bool:
        return self.path.name != RECORD_FILE


def outline(ruleset: str | os.PathLike[str]) -> Drafted:
    folder = read_folder(own_folder(ruleset))
    text = skeleton(CompiledRules.of(folder))
    if same := next((each for each in folder.drafts if text in each.text), None):
        return Drafted(Path(same.path), False)
    (working := WorkingDraft.new(folder, "next")).save(text, "The outline")
    return Drafted(working.path, True)


def draft(
    ruleset: str | os.PathLike[str], games: Sequence[GameFile], numbers: Collection[int] = ()
) -> Drafted:
    """Drafts an amendment from the rulings named, or from all that are open.

    An override of one entry goes into the record. An earlier draft of these games' rulings gives
    way, unless the dealer has changed it.
    """
    folder = read_folder(own_folder(ruleset))
    rules = CompiledRules.of(folder)
    withdrawn = [
        each for game in games for each in ruling_outcomes.withdrawn_one_offs(folder.path, game)
    ]
    if withdrawn:
        ruling_outcomes.reopen(folder.path, (each.key for each in withdrawn))
    found = wanted(rules, games, numbers)
    precedents = [(game, each) for game, each in found if not each.is_one_off]
    path, is_new = _written(folder, rules, precedents) if precedents else (None, True)
    for game, each in found:
        if each.is_one_off:
            record = ruling_outcomes.record(rules, game, [each.ruling], "one-off")
    one_offs = [each.ruling for _, each in found if each.is_one_off]
    return Drafted(path or record, is_new, one_offs, withdrawn)


def wanted(rules: CompiledRules, games: Sequence[GameFile], numbers: Collection[int]) -> list[Case]:
    """A ruling that is named is taken even if it is on record."""
    found: list[Case] = []
    for game in games:
        check_same_game(game.header.game.ruleset, rules, game.path)
        named = [game.ledger.ruling(number) for number in numbers]
        situations = (
            situations_of(game.ledger, rules)
            if named
            else ruling_outcomes.open_situations(rules, game)
        )
        found += ((game, each) for each in situations if not named or each.ruling in named)
    if found:
        return found
    place = str(games[0].path)
    if not any(game.ledger.rulings for game in games):
        hint = "Record one with `rulec rule`, or leave `--from` out to write an amendment yourself."
        raise problem("This game has no ruling to write into the rules.", place=place, hint=hint)
    message = f"Version {rules.version} already settles these rulings, or its record holds them."
    replay = command_line("rulec", "replay", games[0].path, "--under", rules.name)
    raise problem(message, place=place, hint=f"`{replay}` shows how it plays the game.")


def reason_for(rules: CompiledRules, game: GameFile, situation: Situation) -> str:
    ruling = ruling_outcomes.published(rules, game, situation.ruling)
    who, answer = ruling.by or "the dealer", compact(ruling.answer)
    if situation.question:
        asked = situation.question.text
        what = f"was asked under {ruling.clause}: “{asked}” The ruling was {answer}."
    else:
        whose = f" for {' and '.join(map(words, situation.subject))}" if situation.subject else ""
        what = (
            f"overruled {ruling.clause} on {_matter(situation)}{whose}:"
            f" {answer} in place of {compact(ruling.seen)}."
        )
    when = f"In the game “{game.path.stem}” on {ruling.date}"
    return f"{when}, {who} {what} The reason given: {ruling.because}"


def _written(folder: Folder, rules: CompiledRules, cases: Sequence[Case]) -> tuple[Path, bool]:
    sources = [ruling_outcomes.precedent(game, each.ruling) for game, each in cases]
    earlier = {x: read_notes(Path(x.path)) for x in folder.drafts}
    for source, notes in earlier.items():
        if notes.written and [x.key for x in notes.precedents] == [x.key for x in sources]:
            return Path(source.path), False
    writing = _Draft(rules, [reason_for(rules, *each) for each in cases])
    for _, situation in cases:
        writing.take_in(situation)
    text = writing.finished()
    games = {Path(each.game).resolve() for each in sources}
    for source, notes in earlier.items():
        is_of_these = notes.precedents and all(
            Path(x.game).resolve() in games for x in notes.precedents
        )
        if (
            is_of_these
            and notes.written == digest(source.text)
            and ruling_outcomes.lapsed(notes.precedents)
        ):
            WorkingDraft(folder, Path(source.path)).save("", "Drafting the rulings anew")
    working = WorkingDraft.new(read_folder(folder.path), writing.title)
    working.notes.written = digest(text)
    working.save(text, writing.title, sources)
    return working.path, True


@define
class _Draft:
    """Each piece is kept only once the compiler and its own example have accepted it."""

    rules: CompiledRules
    reasons: list[str]
    provisions: list[Provision] = Factory(list)

    @property
    def title(self) -> str:
        if len(self.provisions) > 1:
            return (
                f"Rulings on {listed(dict.fromkeys(p.clause for p in self.provisions), 'and', 4)}"
            )
        situation = self.provisions[0].situation
        whose = " and ".join(map(show, situation.subject))
        name = unparse.one_line(f"Ruling on the {situation.definition.name} of {whose}")
        is_short = whose and "(" not in whose and len(name) <= _LONGEST_TITLE
        is_short = is_short and not situation.definition.predicate
        return name if is_short else f"Ruling on {_matter(situation)}"

    def take_in(self, situation: Situation, in_full: bool = False) -> None:
        cause = ""
        for provision in provisions_for(self.rules, situation, in_full):
            twin = next((each for each in self.provisions if _same_case(each, provision)), None)
            if twin and twin.answer == provision.answer:
                return
            if twin and not in_full:
                self.provisions.remove(twin)
                self.take_in(twin.situation, in_full=True)
                self.take_in(situation, in_full=True)
                return
            if twin:
                numbers = f"{twin.situation.ruling.id} and {situation.ruling.id}"
                message = f"Rulings {numbers} answer the same case in two ways."
                raise problem(
                    message, hint="Name the one that is to be the rule with `--ruling N`."
                )
            taken = [*self.rules.ruleset.example, *(x.example_name for x in self.provisions)]
            name = free_title(provision.example_name, taken)
            self.provisions.append(evolve(provision, example_name=name))
            if not (cause := self._fault(name)):
                return
            self.provisions.pop()
        hint = (
            f"Write it yourself with `rulec amend {self.rules.name}`,"
            " and name any other rulings to draft with `--ruling N`."
        )
        raise problem(
            f"Ruling {situation.ruling.id} cannot be put into rule text. {cause}", hint=hint
        )

    def finished(self) -> str:
        """Gives the draft, with the older examples that it overturns put right."""
        rules = self._compiled()
        mends = mends_of(self.rules, rules)
        for mend in (each for each in mends if each.example.origin.amendment == DRAFT):
            hint = "Draft them one at a time, with `--ruling N`."
            raise problem(f"These rulings do not agree. {mend.failure.message}", hint=hint)
        note = "Older examples said otherwise."
        changes = least_changes(rules.texts, mends)
        book = DraftedBook(self.rules, rules)
        reworded = rewordings(book, proposals(book))
        return self._text([reworded, *unparse.comment(note), changes] if changes else [reworded])

    def _text(self, further: Sequence[str] = ()) -> str:
        lines = [unparse.prose("\n\n".join(self.reasons))]
        for each in self.provisions:
            example = f"add: example {title(each.example_name)}\n" + indented(
                "\n".join(each.example)
            )
            lines.append(under(each.clause, *each.text, *each.rule, example))
        heading = heading_for(assemble(self.rules.texts), self.title)
        return formatted(as_amendment("\n".join([*lines, *further]), heading, "the draft"))

    def _compiled(self) -> CompiledRules:
        return self.rules.plus(Source("the draft", self._text()))

    def _fault(self, example: str) -> str:
        """Why the draft so far does not compile, or fails this example."""
        try:
            rules = self._compiled()
        except RulesError as error:
            return error.message
        failure = run_example(rules, rules.ruleset.example[example]).failure
        return failure.message if failure else ""


def _matter(situation: Situation) -> str:
    definition = situation.definition
    return f"whether {definition.id}" if definition.predicate else f"the {definition.name}"


def _same_case(one: Provision, other: Provision) -> bool:
    is_same_matter = one.situation.definition.id == other.situation.definition.id
    return is_same_matter and one.conditions == other.conditions
