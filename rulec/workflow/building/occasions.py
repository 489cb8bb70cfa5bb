"""The places in a ruleset's logic that a new rule can be hung on. A dealer calls them moments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, TypeGuard

from attrs import evolve, frozen

from rulec import ir
from rulec.engine import unparse
from rulec.syntax import Node, ast
from rulec.telling.branches import named_branches
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Noun, any_one, filled
from rulec.workflow.building.patch import Patch, as_a_conjunct, guarded
from rulec.workflow.drafting.vocabulary import RuleVocabulary, Term

Timing = Literal["first", "usual", "last"]
"""Before all that happens then; where it is safest; or after all of it."""

Action = ir.Change | ir.Call | ir.GoTo


@frozen(eq=False)
class Occasion:
    """A whole event or procedure, or with a `gate` one branch of it, whose statements are `body`.

    `said` is a clause whose holes are the keys of `holes`. A branch that the ruleset does not name
    `is_plain`. One that `is_denial` comes where the gate's test fails, and has no body.
    """

    owner: ir.Event | ir.Procedure
    said: str
    holes: dict[str, Term]
    locals: tuple[Term, ...]
    body: Sequence[ir.Statement]
    clause: str
    synonyms: tuple[str, ...] = ()
    gate: ir.If | None = None
    is_plain: bool = False
    is_denial: bool = False

    @property
    def id(self) -> str:
        return self.owner.name if isinstance(self.owner, ir.Event) else self.owner.id

    @property
    def words(self) -> str:
        return self.about({})

    def about(self, nouns: dict[str, Noun]) -> str:
        """A number that comes before its unit is just `some`."""
        counted = (
            x for x, y in self.holes.items() if y.type == ir.NUMBER and f"{{{x}}} " in self.said
        )
        general = {name: any_one(name) for name in self.holes} | dict.fromkeys(
            counted, Noun("some")
        )
        return filled(self.said, general | nouns)

    @property
    def actions(self) -> list[Action]:
        """Those that it takes itself, each perhaps with an `if` of its own."""
        lines = (x.then[0] if _is_one_line(x) else x for x in self.body)
        return [each for each in lines if isinstance(each, Action)]

    def insert(self, patch: Patch, lines: Sequence[str], timing: Timing) -> None:
        """The usual place is before whatever moves the game on, while all is still as it was."""
        footprints = patch.vocabulary.footprints
        if isinstance(self.owner, ir.Event) and not self.gate:
            is_early = timing == "first" or (
                timing == "usual" and footprints.of(self.owner).goes_to
            )
            stages = unparse.stages_of(self.owner)
            places = [f"{x} stage {y}" for y in stages for x in ("before", "at", "after")]
            places = places if is_early else places[::-1]
            # Two rules at one point are refused if they share a state.
            patch.handle(f"when {self.owner.name} {places[patch.attempt % len(places)]}", lines)
            return
        if self.gate and self.is_denial:
            path = patch.path_to(self.gate.origin)
            line = path[-1]
            assert isinstance(line, ast.If | ast.Guarded)
            denial = unparse.denied(as_a_conjunct(line.condition))
            patch.insert(path, guarded(lines, [denial]), is_after=False)
            return
        moving = [x for x in self.body if self.gate and footprints.of(x).goes_to]
        anchor = self.body[:1] if timing == "first" else moving[:1] if timing == "usual" else []
        path = line_of(patch, (anchor or self.body[-1:])[0])
        if self.gate and _is_one_line(self.gate):
            lines = guarded(lines, [as_a_conjunct(path[-1].as_a(ast.Guarded).condition)])
        patch.insert(path, lines, is_after=not anchor)


def line_of(patch: Patch, statement: ir.Statement) -> list[Node]:
    """Gives the path to a statement's whole line, with any `if` at its end."""
    path = patch.path_to((statement.then[0] if _is_one_line(statement) else statement).origin)
    return path[:-1] if isinstance(path[-2], ast.Guarded) else path


def occasions_of(vocabulary: RuleVocabulary) -> list[Occasion]:
    ruleset, book = vocabulary.ruleset, vocabulary.book
    played = vocabulary.footprints.of(ruleset.all_events).procedures
    events = (*ruleset.events, *(each.event for each in ruleset.inputs if not each.is_setup))
    finder, found = _BranchFinder(vocabulary), list[Occasion]()
    owners: list[ir.Event | ir.Procedure] = [
        *events,
        *(x for x in ruleset.procedures if x.id in played),
    ]
    for owner in owners:
        if ruleset.is_machinery(owner.origin):
            continue
        holes = {x.name: Term.of_local(x.name, x.type) for x in owner.parameters}
        if isinstance(owner, ir.Event):
            phrase = book.phrase(ir.Name("event", owner.name))
            handlers = (x for x in owner.handlers if not ruleset.is_machinery(x.origin))
            bodies = [x.body for x in handlers if " stage the " not in x.stage]
            said = phrase.said or owner.name
        else:
            phrase, bodies = book.phrase(ir.Name("procedure", owner.id)), [owner.body]
            doing = book.doing(owner, [Noun(f"{{{name}}}") for name in holes])
            said = phrase.said or f"the rules say to {doing}"
        body = [x for each in bodies for x in each]
        clause = owner.origin.clause
        whole = Occasion(owner, said, holes, (*holes.values(),), body, clause, phrase.synonyms)
        found += [whole, *(x for each in bodies for x in finder.within(whole, each))]
    return [*{each.words: each for each in reversed(found)}.values()][::-1]


class _BranchFinder:
    """Finds each branch that has a name, or that tells the table of itself."""

    def __init__(self, vocabulary: RuleVocabulary) -> None:
        self._teller = Teller(vocabulary.book)
        self._named = {id(x.step.actions[0]): x for x in named_branches(vocabulary.ruleset)}

    def within(self, outer: Occasion, body: Sequence[ir.Statement]) -> Iterator[Occasion]:
        for each in body:
            if isinstance(each, ir.Let):
                outer = _knowing(outer, each.name, each.value.type)
            elif isinstance(each, ir.ForEach):
                inner = _knowing(outer, each.variable, each.source.type.core)
                yield from self.within(inner, each.body)
            elif isinstance(each, ir.If):
                for branch in filter(None, (each.then, each.otherwise)):
                    yield from self._branch(outer, each, branch)
                    yield from self.within(outer, branch)

    def _branch(
        self, outer: Occasion, gate: ir.If, body: Sequence[ir.Statement]
    ) -> Iterator[Occasion]:
        inner = evolve(outer, body=body, gate=gate, clause=gate.origin.clause, synonyms=())
        if named := next((self._named[id(x)] for x in body if id(x) in self._named), None):
            holes = {
                name: Term(self._text(x), x.type.present, Noun(f"the {name}"))
                for name, x in named.holes.items()
            }
            yield evolve(inner, said=named.phrase.said, holes=holes, synonyms=named.phrase.synonyms)
            if named.phrase.denial and not gate.otherwise:
                yield evolve(inner, said=named.phrase.denial, holes=holes, body=(), is_denial=True)
        elif told := next(
            (x for x in body if isinstance(x, ir.Say) and x.verb == "announce"), None
        ):
            words = re.sub("[{}]", "", self._teller.text(ir.as_written(told.text))).strip()
            yield evolve(inner, said=f"the table is told “{words}”", holes={}, is_plain=True)

    def _text(self, value: ir.Expr) -> str:
        if isinstance(value, ir.Local):
            return f"the {value.name}"
        assert value.span
        words = " ".join(value.span.text.split())
        return f"({words} for certain)" if value.type.form == "optional" else words


def _knowing(occasion: Occasion, name: str, type: ir.Type) -> Occasion:
    return evolve(occasion, locals=(*occasion.locals, Term.of_local(name, type)))


def _is_one_line(statement: ir.Statement) -> TypeGuard[ir.If]:
    return isinstance(statement, ir.If) and not statement.origin.words.casefold().startswith("if ")
