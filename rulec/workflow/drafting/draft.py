"""Writes the next amendment as a draft: a game's rulings, or an outline to fill in."""

from __future__ import annotations

import itertools
import os
from collections.abc import Collection, Sequence
from pathlib import Path

from attrs import Factory, define, evolve

from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError, Source, listed, problem
from rulec.engine.display import compact
from rulec.engine.examples import run_example, run_examples
from rulec.files import command_line
from rulec.games.replay import check_same_game
from rulec.runtime import show
from rulec.storage.game_file import GameFile
from rulec.syntax import fold, formatted, title
from rulec.versions import Folder, read_folder
from rulec.workflow.drafting import unparse
from rulec.workflow.drafting.context import Situation, situations_of
from rulec.workflow.drafting.example_repairs import repairs_of
from rulec.workflow.drafting.rule_text import Provision, provisions_for
from rulec.workflow.drafting.skeleton import heading, skeleton
from rulec.workflow.folders import own_folder, write_draft

_LONGEST_TITLE = 70


def draft(
    ruleset: str | os.PathLike[str], game: GameFile | None = None, rulings: Collection[int] = ()
) -> Path:
    """The draft's path. It takes in the `rulings` named, or all that the rules still lack.

    No file is overwritten. A draft that already holds these rulings is given back as it is.
    """
    folder = read_folder(own_folder(ruleset))
    rules = CompiledRules(folder.texts(), folder.path)
    if game is None:
        text = skeleton(rules)
        return _holding(folder, [text]) or write_draft(folder.path, "next", text)
    writing = _Draft(rules, game.path.stem)
    for situation in _wanted(game, rules, rulings):
        writing.take_in(situation)
    names = [f"example {title(each.example_name)}" for each in writing.provisions]
    if existing := _holding(folder, names):
        return existing
    writing.mend_older_examples()
    return write_draft(folder.path, writing.title, writing.text())


def _holding(folder: Folder, texts: Sequence[str]) -> Path | None:
    drafts = (each for each in folder.drafts if all(text in each.text for text in texts))
    return next((Path(each.path) for each in drafts), None)


def _wanted(game: GameFile, rules: CompiledRules, numbers: Collection[int]) -> list[Situation]:
    check_same_game(game.header.game.ruleset, rules, game.path)
    named = [game.ledger.ruling(number) for number in numbers] or game.ledger.rulings
    if not named:
        hint = "Record one with `rulec rule`, or leave `--from` out to write an amendment yourself."
        raise problem(
            "This game has no ruling to write into the rules.", place=str(game.path), hint=hint
        )
    situations = [each for each in situations_of(game.ledger, rules) if each.ruling in named]
    if not situations:
        message = f"Version {rules.version} already settles these rulings, or they no longer arise."
        replay = command_line("rulec", "replay", game.path, "--under", rules.name)
        hint = f"`{replay}` shows how it plays the game."
        raise problem(message, place=str(game.path), hint=hint)
    return situations


@define
class _Draft:
    """Each piece is kept only once the compiler and its own example have accepted it."""

    rules: CompiledRules
    game: str
    provisions: list[Provision] = Factory(list)
    repeats: list[Situation] = Factory(list)
    replaced: dict[str, list[str]] = Factory(dict)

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
                self.repeats.append(situation)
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
            self.provisions.append(evolve(provision, example_name=self._free_name(provision)))
            if not (cause := self._fault(self.provisions[-1].example_name)):
                return
            self.provisions.pop()
        hint = (
            f"Write it yourself with `rulec amend {self.rules.name}`,"
            " and name any other rulings to draft with `--ruling N`."
        )
        raise problem(
            f"Ruling {situation.ruling.id} cannot be put into rule text. {cause}", hint=hint
        )

    def mend_older_examples(self) -> None:
        old = {each.name: each for each in self.rules.ruleset.examples}
        for outcome in run_examples(self._compiled()):
            name = outcome.example.name
            if outcome.failure and name not in old:
                hint = "Draft them one at a time, with `--ruling N`."
                raise problem(f"These rulings do not agree. {outcome.failure.message}", hint=hint)
            if outcome.failure and not run_example(self.rules, old[name]).failure:
                for body in repairs_of(
                    self.rules.ruleset.written(old[name]), outcome.stopped_at, self.provisions
                ):
                    self.replaced[name] = body
                    if not self._fault(name):
                        break

    def text(self) -> str:
        lines = [heading(self.rules, self.title)]
        situations = [*(each.situation for each in self.provisions), *self.repeats]
        for situation in sorted(situations, key=lambda each: each.ruling.id):
            lines += [*_indented([unparse.prose(self._reason(situation))], 1), ""]
        for each in self.provisions:
            lines.append(f"    amend clause {each.clause}")
            lines += [*_indented([*each.text, "", *each.rule], 2), ""]
            lines += _indented([f"add: example {title(each.example_name)}"], 2)
            lines += [*_indented(each.example, 3), ""]
        for name, body in self.replaced.items():
            note = "This example said otherwise before the ruling. Check that its name still fits."
            lines += _indented([*unparse.comment(note), f"replace example {title(name)}"], 1)
            lines += [*_indented(body, 2), ""]
        return formatted(Source("the draft", "\n".join(lines)))

    def _reason(self, situation: Situation) -> str:
        ruling = situation.ruling
        who, answer = ruling.by or "the dealer", compact(ruling.answer)
        if situation.question:
            asked = situation.question.text
            what = f"was asked under {ruling.clause}: “{asked}” The ruling was {answer}."
        else:
            whose = (
                f" for {' and '.join(map(show, situation.subject))}" if situation.subject else ""
            )
            what = (
                f"overruled {ruling.clause} on {_matter(situation)}{whose}:"
                f" {answer} in place of {compact(ruling.seen)}."
            )
        when = f"In the game “{self.game}” on {ruling.date}"
        return f"{when}, {who} {what} The reason given: {ruling.because}"

    def _free_name(self, provision: Provision) -> str:
        taken = [each.name for each in self.rules.ruleset.examples]
        taken += [each.example_name for each in self.provisions]
        first = provision.example_name
        names = itertools.chain([first], (f"{first} ({n})" for n in itertools.count(2)))
        return next(name for name in names if fold(name) not in map(fold, taken))

    def _compiled(self) -> CompiledRules:
        return CompiledRules(evolve(self.rules.texts, drafts=(Source("the draft", self.text()),)))

    def _fault(self, example: str) -> str:
        """Why the draft so far does not compile, or fails this example."""
        try:
            rules = self._compiled()
        except RulesError as error:
            return error.diagnostics[0].message
        (found,) = [each for each in rules.ruleset.examples if each.name == example]
        failure = run_example(rules, found).failure
        return failure.message if failure else ""


def _matter(situation: Situation) -> str:
    definition = situation.definition
    return f"whether {definition.id}" if definition.predicate else f"the {definition.name}"


def _same_case(one: Provision, other: Provision) -> bool:
    is_same_matter = one.situation.definition.id == other.situation.definition.id
    return is_same_matter and one.conditions == other.conditions


def _indented(lines: Sequence[str], depth: int) -> list[str]:
    return ["    " * depth + line if line else "" for line in lines]
