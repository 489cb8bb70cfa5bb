"""A ruleset's examples as sentences: what is done, and in italics what follows."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulec import ir
from rulec.book.document import Example, Span, Text, plain
from rulec.book.wording import Speaker, is_plural_noun, with_unit
from rulec.english import capitalised, joined
from rulec.syntax import Node, parse_rule
from rulec.versions import members_of

_SUPPOSE = "suppose "


class _Sentence(NamedTuple):
    words: str
    is_result: bool = False


class Storyteller:
    def __init__(self, ruleset: ir.Ruleset) -> None:
        self._ruleset = ruleset
        self._speaker = Speaker(ruleset)
        self._examples = ruleset.example

    def examples(self, clause: ir.Clause) -> list[Example]:
        """Its tests. Those that are marked for the book come first, and the others are extra."""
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
        spans: list[Span] = []
        for words, is_result in self._block(members_of(node), self._examples[logic.name].body):
            sentence = capitalised(words) + ("" if words.endswith((".”", "!”", "?”")) else ".")
            spans += [Span(" "), Span(sentence, "emphasis" if is_result else "plain")]
        return tuple(spans[1:])

    def _block(self, nodes: Sequence[Node], body: Sequence[ir.Statement]) -> Iterator[_Sentence]:
        pairs = zip(nodes, body, strict=True)
        sentences = (each for pair in pairs for each in self._statement(*pair))
        for is_supposed, run in itertools.groupby(
            sentences, lambda s: s.words.startswith(_SUPPOSE)
        ):
            if is_supposed:
                yield _Sentence(_SUPPOSE + joined([s.words.removeprefix(_SUPPOSE) for s in run]))
            else:
                yield from run

    def _statement(self, node: Node, statement: ir.Statement) -> Iterator[_Sentence]:
        say = self._speaker.say
        match statement:
            case ir.ForEach(body=body):
                yield self._headed(self._loop(node[0]), node[1].children, body)
            case ir.If(then=then) if node.kind == "guarded":
                yield self._headed(say(node[1]), node.children[:1], then)
            case ir.If(then=then, otherwise=otherwise):
                yield self._headed(f"if {say(node[0])}", node[1].children, then)
                if branch := node.find("otherwise"):
                    nodes = branch.children if branch[0].kind == "if" else branch[0].children
                    yield self._headed("otherwise", nodes, otherwise)
            case ir.Expect(actual=actual) if node.kind == "expect_equal":
                yield _Sentence(self._equality(node[0], node[1], actual.type), is_result=True)
            case ir.Expect():
                yield _Sentence(say(node[0]), is_result=True)
            case ir.ExpectQuestion(clause=clause, about=about):
                subject = f" on {say(node[1])}" if about else ""
                yield _Sentence(f"the dealer must rule{subject}, under {clause}", is_result=True)
            case ir.ExpectOutput():
                yield _Sentence(self._output(node, statement), is_result=True)
            case ir.Call(sort="refused input"):
                entry = self._happening(node, statement)
                yield _Sentence(f"it is not allowed that {entry}", is_result=True)
            case ir.Call(sort="input" | "event"):
                yield _Sentence(self._happening(node, statement))
            case ir.Call(name=name) if node[-1].kind == "number":
                yield _Sentence(self._counted(node, self._ruleset.procedure[name].parameters[-1]))
            case (
                ir.Let()
                | ir.Change()
                | ir.Say()
                | ir.GoTo()
                | ir.Call()
                | ir.Give()
                | ir.Tell()
                | ir.Answer()
            ):
                yield _Sentence(self._action(node))
            case _:
                raise ir.not_lowered_yet(statement)

    def _headed(self, head: str, nodes: Sequence[Node], body: Sequence[ir.Statement]) -> _Sentence:
        inner = list(self._block(nodes, body))
        words = "; ".join(each.words for each in inner)
        return _Sentence(f"{head}, {words}", all(each.is_result for each in inner))

    def _loop(self, loop: Node) -> str:
        among = loop.find("among")
        if among and among[0].kind == "through" and among[0][0].words == "1":
            return self._speaker.say(loop).replace(" in 1 through ", " from 1 to ", 1)
        return self._speaker.say(loop).replace(" in ", " among ", 1 if among else 0)

    def _action(self, node: Node) -> str:
        say = self._speaker.say
        match node.kind:
            case "set":
                return f"{_SUPPOSE}{say(node[0])} {self._is(node[0])} {say(node[1])}"
            case "mark_as" | "unmark":
                negation = "not " if node.kind == "unmark" else ""
                return f"{_SUPPOSE}{say(node[0])} {self._is(node[0])} {negation}{node[1].text}"
            case "let" if node[1].words.partition(" ")[2].startswith(f"{node.name} with"):
                return f"take {say(node[1])}"
            case "let":
                return f"call {say(node[1])} the {node.name}"
            case "go_to":
                return f"go on to {say(node[0])}"
            case "answer":
                return f"the dealer's ruling is {say(node[0])}"
        return say(node)

    def _output(self, node: Node, expected: ir.ExpectOutput) -> str:
        say, source, count = self._speaker.say, expected.source, len(expected.values)
        values = joined([say(each) for each in node.children[len(node.children) - count :]])
        match expected.sort:
            case "announcement":
                return f"the table is {'' if expected.is_there else 'not '}told “{node[0].text}”"
            case "row":
                cells = joined([f"{x.name} {say(x[1])}" for x in node.all("expected_cell")])
                title = self._ruleset.report[source].title
                return f"“{title}” has {'a' if expected.is_there else 'no'} line with {cells}"
            case "entry":
                entry = f"{source}: {values}" if count else source
                return f"on a sheet, {say(node[0])} means that {entry}"
            case "refusal":
                return f"a sheet cannot have {say(node[0])}"
        return f"when {source}, the advice is {values}"

    def _counted(self, call: Node, parameter: ir.Variable) -> str:
        """Says what a last number counts: `pull junk for 14 cards`, and `open 2 packs`."""
        words, number = self._speaker.say(call), self._speaker.say(call[-1])
        if not is_plural_noun(parameter.name):
            return words
        head = words.removesuffix(number).removesuffix(f"{parameter.name} for ")
        return head + with_unit(number, parameter.name)

    def _happening(self, node: Node, call: ir.Call) -> str:
        ruleset = self._ruleset
        event = ruleset.event[call.name] if call.sort == "event" else ruleset.input[call.name].event
        details = []
        for given, parameter in zip(node.children[1:], event.parameters, strict=False):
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
        if subject.kind == "of" and len(subject.children) == 2 and _are_paired(subject[1], value):
            owners, values = map(say, subject[1].children), map(say, value.children)
            facts = (f"{its} for {owner}" for owner, its in zip(owners, values, strict=True))
            return f"{say(subject[0])} {verb} {joined(list(facts))}"
        if _is_nothing(value) and subject.kind != "owned" and say(subject).startswith("the "):
            return f"there {verb} no {say(subject).removeprefix('the ')}"
        return f"{say(subject)} {verb} {self._speaker.value(value, type)}"

    def _is(self, subject: Node) -> str:
        return "are" if self._speaker.is_plural(subject) else "is"


def _are_paired(left: Node, right: Node) -> bool:
    return left.kind == right.kind == "list" and len(left.children) == len(right.children) > 1


def _is_nothing(value: Node) -> bool:
    return value.kind == "nothing" or (value.kind == "list" and not value.children)
