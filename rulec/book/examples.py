"""A ruleset's examples as sentences: what is done, and in italics what follows."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar, assert_never

from rulec import ir
from rulec.book.document import Example, Inline, Text, plain
from rulec.book.wording import Speaker, is_plural_noun, with_unit
from rulec.english import capitalised, joined
from rulec.syntax import Node, ast, parse_rule

T = TypeVar("T")

_SUPPOSE = "suppose "
_Output = ast.ExpectSaid | ast.ExpectRow | ast.ExpectEntry | ast.ExpectBadRow | ast.ExpectChoice


class _Sentence(NamedTuple):
    words: str
    is_result: bool = False


class Storyteller:
    def __init__(self, ruleset: ir.Ruleset) -> None:
        self._ruleset = ruleset
        self._speaker = Speaker(ruleset)
        self._examples = ruleset.example

    def examples(self, clause: ir.Clause) -> list[Example]:
        """Tells a clause's examples.

        Those that are marked for the book come first, and the others are extra.
        """
        written = (x for x in clause.logic if x.sort == "example" and x.name in self._examples)
        told = [
            Example(
                plain(each.name),
                self._told(each, parse_rule(each.source, each.origin.language)),
                not self._examples[each.name].is_worked,
            )
            for each in written
        ]
        return sorted(told, key=lambda example: example.is_extra)

    def _told(self, logic: ir.Logic, node: Node) -> Text:
        spans: list[Inline] = []
        for words, is_result in self._block(
            node.as_a(ast.Example).body, self._examples[logic.name].body
        ):
            sentence = capitalised(words) + ("" if words.endswith((".”", "!”", "?”")) else ".")
            spans += [Inline(" "), Inline(sentence, "emphasis" if is_result else "plain")]
        return tuple(spans[1:])

    def _block(
        self, nodes: Sequence[ast.Statement], body: Sequence[ir.Statement]
    ) -> Iterator[_Sentence]:
        pairs = zip(nodes, body, strict=True)
        sentences = (each for pair in pairs for each in self._statement(*pair))
        for is_supposed, run in itertools.groupby(
            sentences, lambda s: s.words.startswith(_SUPPOSE)
        ):
            if is_supposed:
                yield _Sentence(_SUPPOSE + joined([s.words.removeprefix(_SUPPOSE) for s in run]))
            else:
                yield from run

    def _statement(self, node: ast.Statement, checked: ir.Statement) -> Iterator[_Sentence]:
        """The words are the node's. Its `checked` form has the types and the inner statements."""
        say = self._speaker.say
        match node:
            case ast.ForEach():
                yield self._headed(self._loop(node.loop), node.body, _as(checked, ir.ForEach).body)
            case ast.Repeat():
                (turn,) = _as(checked, ir.ForEach).body
                yield self._headed(say(node.repetition), node.body, _as(turn, ir.If).then)
            case ast.Guarded():
                yield self._headed(say(node.guard), [node.action], _as(checked, ir.If).then)
            case ast.If():
                branches = _as(checked, ir.If)
                yield self._headed(f"if {say(node.condition)}", node.body, branches.then)
                if node.otherwise:
                    yield self._headed("otherwise", node.otherwise.body, branches.otherwise)
            case ast.ExpectEqual():
                type = _as(checked, ir.Expect).actual.type
                yield _Sentence(self._equality(node.actual, node.expected, type), is_result=True)
            case ast.Expect():
                yield _Sentence(say(node.claim), is_result=True)
            case ast.ExpectQuestion():
                subject = f" on {say(node.about)}" if node.about else ""
                clause = _as(checked, ir.ExpectQuestion).clause
                yield _Sentence(f"the dealer must rule{subject}, under {clause}", is_result=True)
            case (
                ast.ExpectSaid()
                | ast.ExpectRow()
                | ast.ExpectEntry()
                | ast.ExpectBadRow()
                | ast.ExpectChoice()
            ):
                yield _Sentence(self._output(node, _as(checked, ir.ExpectOutput)), is_result=True)
            case ast.Then(kind="expect_refusal"):
                entry = self._happening(node, _as(checked, ir.Call))
                yield _Sentence(f"it is not allowed that {entry}", is_result=True)
            case ast.Then():
                yield _Sentence(self._happening(node, _as(checked, ir.Call)))
            case ast.Call(slots=[*_, (_, ast.Literal(kind="number") as count)]):
                procedure = self._ruleset.procedure[_as(checked, ir.Call).name]
                yield _Sentence(self._counted(node, count, procedure.parameters[-1]))
            case ast.Set() | ast.Mark() | ast.Let() | ast.GoTo() | ast.Answer():
                yield _Sentence(self._action(node))
            case (
                ast.Call()
                | ast.Update()
                | ast.Reset()
                | ast.Say()
                | ast.EndGame()
                | ast.Choose()
                | ast.Narration()
                | ast.Picture()
            ):
                yield _Sentence(say(node))
            case _:
                assert_never(node)

    def _headed(
        self, head: str, nodes: Sequence[ast.Statement], body: Sequence[ir.Statement]
    ) -> _Sentence:
        inner = list(self._block(nodes, body))
        words = "; ".join(each.words for each in inner)
        return _Sentence(f"{head}, {words}", all(each.is_result for each in inner))

    def _loop(self, loop: ast.Loop) -> str:
        said = self._speaker.say(loop)
        match loop.source:
            case ast.Arithmetic(kind="through", left=first) if first.words == "1":
                return said.replace(" in 1 through ", " from 1 to ", 1)
        return said.replace(" in ", " among ", 1) if loop.source else said

    def _action(self, node: ast.Set | ast.Mark | ast.Let | ast.GoTo | ast.Answer) -> str:
        say = self._speaker.say
        match node:
            case ast.Set():
                return f"{_SUPPOSE}{say(node.target)} {self._is(node.target)} {say(node.value)}"
            case ast.Mark(subject=subject):
                negation = "not " if node.kind == "unmark" else ""
                return f"{_SUPPOSE}{say(subject)} {self._is(subject)} {negation}{node.name}"
            case ast.Let() if node.value.words.partition(" ")[2].startswith(f"{node.name} with"):
                return f"take {say(node.value)}"
            case ast.Let():
                return f"call {say(node.value)} the {node.name}"
            case ast.GoTo():
                return f"go on to {say(node.phase)}"
            case ast.Answer():
                return f"the dealer's ruling is {say(node.value)}"

    def _output(self, node: _Output, expected: ir.ExpectOutput) -> str:
        say, source = self._speaker.say, expected.source
        match node:
            case ast.ExpectSaid():
                return f"the table is {'' if expected.is_there else 'not '}told “{node.title}”"
            case ast.ExpectRow():
                cells = joined([f"{each.name} {say(each.value)}" for each in node.cells])
                title = self._ruleset.report[source].title
                return f"“{title}” has {'a' if expected.is_there else 'no'} line with {cells}"
            case ast.ExpectEntry():
                entry = f"{source}: {joined([*map(say, node.values)])}" if node.values else source
                return f"on a sheet, {say(node.row)} means that {entry}"
            case ast.ExpectBadRow():
                return f"a sheet cannot have {say(node.row)}"
            case ast.ExpectChoice():
                return f"when {source}, the advice is {joined([*map(say, node.values)])}"

    def _counted(self, call: ast.Call, count: ast.Literal, parameter: ir.Variable) -> str:
        """Says what a last number counts: `pull junk for 14 cards`, and `open 2 packs`."""
        words, number = self._speaker.say(call), self._speaker.say(count)
        if not is_plural_noun(parameter.name):
            return words
        head = words.removesuffix(number).removesuffix(f"{parameter.name} for ")
        return head + with_unit(number, parameter.name)

    def _happening(self, node: ast.Then, call: ir.Call) -> str:
        ruleset = self._ruleset
        event = ruleset.event[call.name] if call.sort == "event" else ruleset.input[call.name].event
        details = []
        for given, parameter in zip(node.arguments, event.parameters, strict=False):
            value = self._speaker.value(given, parameter.type)
            if given.kind == "make" and len(event.parameters) == 1:
                return f"{call.name} ({value.partition('(')[2]}"
            names = {
                "number": f"{parameter.name} {value}",
                "yes": f"with {parameter.name}",
                "no": f"without {parameter.name}",
            }
            if given.kind != "nothing":
                details.append(names.get(given.kind, value) if len(event.parameters) > 1 else value)
        return f"{call.name}: {', '.join(details)}" if details else call.name

    def _equality(self, subject: Node, value: Node, type: ir.Type) -> str:
        say, verb = self._speaker.say, self._is(subject)
        if _are_paired(subject, value):
            pairs = zip(subject.children, value.children, strict=True)
            return joined([self._equality(*pair, type.present.item) for pair in pairs])
        match subject:
            case ast.Attribute(kind="of", owners=[owners]) if _are_paired(owners, value):
                pairs = zip(owners.children, value.children, strict=True)
                facts = [f"{say(its)} for {say(owner)}" for owner, its in pairs]
                return f"{say(subject.lead)} {verb} {joined(facts)}"
        if _is_nothing(value) and subject.kind != "owned" and say(subject).startswith("the "):
            return f"there {verb} no {say(subject).removeprefix('the ')}"
        return f"{say(subject)} {verb} {self._speaker.value(value, type)}"

    def _is(self, subject: Node) -> str:
        return "are" if self._speaker.is_plural(subject) else "is"


def _as(checked: ir.Statement, sort: type[T]) -> T:
    assert isinstance(checked, sort)
    return checked


def _are_paired(left: Node, right: Node) -> bool:
    return left.kind == right.kind == "list" and len(left.children) == len(right.children) > 1


def _is_nothing(value: Node) -> bool:
    return value.kind == "nothing" or (value.kind == "list" and not value.children)
