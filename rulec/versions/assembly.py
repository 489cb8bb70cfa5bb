"""Rule files to one version: the base, then each amendment in order."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve, frozen

from rulec.diagnostics import Diagnostic, Hint, Label, RulesError, Source, did_you_mean, mistake
from rulec.syntax import LANGUAGE, Node, ast, declared_language, fold, indented, parse
from rulec.versions.amending import NO_CHANGE, Report, Text, amend, check_id_is_free, read_clause
from rulec.versions.common import Expansion
from rulec.versions.example_tables import examples_in
from rulec.versions.model import DRAFT, Amendment, Clause, Rule, Version

_VERSION = re.compile(r"([0-9]{1,6})\.([0-9]{1,6})")


@frozen
class Texts:
    """All the text of one version. A saved game carries this.

    Drafts that `are_played` come from a game file, and so go on compiling as they did then.
    `common` has the common parts that the base uses.
    """

    base: tuple[Source, ...]
    amendments: tuple[Source, ...] = ()
    drafts: tuple[Source, ...] = ()
    are_played: bool = False
    common: tuple[Source, ...] = ()

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.base + self.common + self.amendments + self.drafts

    def plus(self, draft: Source) -> Texts:
        """Adds one more draft, after any that it has."""
        return evolve(self, drafts=(*self.drafts, draft))


def version_order(number: str) -> tuple[int, int] | None:
    match = _VERSION.fullmatch(number)
    return (int(match[1]), int(match[2])) if match else None


def next_version(number: str) -> str:
    major, minor = number.split(".")
    return f"{major}.{int(minor) + 1}"


def assemble(texts: Texts, may_change_nothing: bool = False) -> Version:
    """Raises `RulesError` with the mistakes of the first stage that has any."""

    def stop(error: RulesError) -> None:
        if not (may_change_nothing and error.diagnostics[0].code == NO_CHANGE):
            raise error

    return assembled(texts, _parse_all(texts.sources), stop)


def each_version(texts: Texts) -> Iterator[Version]:
    """The base, and then the version after each amendment and draft, each applied only once.

    A clause that an amendment leaves alone is the same object before and after it.
    """

    def stop(error: RulesError) -> None:
        raise error

    return _versions(texts, _parse_all(texts.sources), stop)


def assembled(texts: Texts, files: Mapping[Source, Sequence[Node]], report: Report) -> Version:
    """Assembles a version from each file's sections.

    Only base rules with no heading always raise `RulesError`.
    """
    return deque(_versions(texts, files, report), maxlen=1).pop()


def _versions(
    texts: Texts, files: Mapping[Source, Sequence[Node]], report: Report
) -> Iterator[Version]:
    languages = {source.path: declared_language(source) or 1 for source in files}
    trees = {
        source: tuple(node for node in nodes if node.kind != "language")
        for source, nodes in files.items()
    }
    expansion = Expansion({source: trees[source] for source in texts.common}, report)
    sections = [node for source in texts.base for node in expansion.sections(trees[source])]
    header, parts, clauses = _base(sections, texts, report)
    previous = _number(header)
    text, amendments = Text(header, parts, clauses), list[Amendment]()

    def so_far() -> Version:
        objections = tuple(text.objections)
        return Version(text.header, (*parts,), (*clauses,), (*amendments,), languages, objections)

    yield so_far()
    for source in texts.amendments + texts.drafts:
        try:
            node = _only_amendment(source, trees[source])
            version = DRAFT if source in texts.drafts else _number(node, after=previous).text
        except RulesError as error:
            report(error)
            continue
        under = node.find("under")
        if under and all(fold(clause.id) != fold(under.ref.text) for clause in clauses):
            advice = "Name the clause that allows the amendment, or leave `under` out."
            hint = Hint.of(advice, under.ref.text, None, (each.id for each in clauses))
            report(mistake(under.ref.span, f"There is no clause {under.ref.text}.", hint))
        is_strict = version == DRAFT and not texts.are_played
        amendments.append(amend(text, node, version, is_strict, report))
        previous = node.find("REF") or previous
        yield so_far()


def _parse_all(sources: Sequence[Source]) -> dict[Source, tuple[Node, ...]]:
    trees = {}
    mistakes: list[Diagnostic] = []
    for source in sources:
        try:
            trees[source] = parse(source)
        except RulesError as error:
            mistakes += error.diagnostics
    if mistakes:
        raise RulesError(*mistakes)
    return trees


def amendment_in(source: Source) -> Node:
    """Raises `RulesError` unless the file is one amendment."""
    return _only_amendment(source, tuple(x for x in parse(source) if x.kind != "language"))


def as_amendment(changes: str, heading: str = 'draft amendment ""', path: str = "") -> Source:
    return Source(path, f"language {LANGUAGE}\n\n{heading}\n{indented(changes)}\n")


def _base(
    sections: list[Node], texts: Texts, report: Report
) -> tuple[Node, list[Node], list[Clause]]:
    header = None
    parts: dict[str, Node] = {}
    clauses: list[Clause] = []
    mistakes: list[Diagnostic] = []
    for node in sections:
        try:
            match node.kind:
                case "ruleset" if header:
                    first = Label(header.span, "the first")
                    raise mistake(node.span, "A folder holds one ruleset.", "Remove this.", first)
                case "ruleset":
                    header = node
                case "part" if node.ref.text in parts:
                    first = Label(parts[node.ref.text].ref.span, "the first")
                    message = f"There is already a part {node.ref.text}."
                    raise mistake(node.ref.span, message, "Give this one an id of its own.", first)
                case "part":
                    parts[node.ref.text] = node
                case "clause":
                    clause = read_clause(node, next(reversed(parts), None), None)
                    check_id_is_free(clause, clauses)
                    clauses.append(clause)
                case "tests":
                    pass  # They may stand before their clause.
                case _:
                    hint = "Move it to a file of its own in the `amendments` folder."
                    raise mistake(node.span, "An amendment cannot be among the base rules.", hint)
        except RulesError as error:
            mistakes += error.diagnostics
    for tests in (each for each in sections if isinstance(each, ast.Tests)):
        try:
            _attach(tests, clauses)
        except RulesError as error:
            mistakes += error.diagnostics
    if header is None:
        hint = 'Begin the first file with a line such as: ruleset pig "Pig" version 1.0'
        place = texts.base[0].path if texts.base else ""
        mistakes.append(Diagnostic("These rules have no `ruleset` line.", hint=hint, place=place))
        raise RulesError(*mistakes)
    if mistakes:
        report(RulesError(*mistakes))
    return header, list(parts.values()), clauses


def _attach(tests: ast.Tests, clauses: list[Clause]) -> None:
    ids = [fold(each.id) for each in clauses]
    if fold(tests.ref.text) not in ids:
        hint = did_you_mean(
            tests.ref.text, [each.id for each in clauses], "Name a clause by its id."
        )
        raise mistake(tests.ref.span, f"There is no clause {tests.ref.text} to test.", hint)
    clause = clauses[place := ids.index(fold(tests.ref.text))]
    nodes: list[Node] = []
    for check in tests.checks:
        nodes += examples_in(check, tests) if isinstance(check, ast.ExampleTable) else [check]
    rules = (Rule(each, clause.id, None, is_in_tests=True) for each in nodes)
    clauses[place] = evolve(clause, rules=(*clause.rules, *rules))


def _only_amendment(source: Source, sections: tuple[Node, ...]) -> Node:
    hint = 'It starts with a line such as: draft amendment "Ties in overtime"'
    if not sections:
        raise RulesError(Diagnostic("This file holds no amendment.", hint=hint, place=source.path))
    if sections[0].kind != "amendment":
        raise mistake(sections[0].span, "This file should hold an amendment.", hint)
    if len(sections) > 1:
        hint = "Indent this under the amendment, or give it a file of its own."
        raise mistake(sections[1].span, "A file holds one amendment and nothing else.", hint)
    return sections[0]


def _number(node: Node, after: Node | None = None) -> Node:
    number = node.find("REF")
    if number is None or (order := version_order(number.text)) is None:
        place = (number or node).span
        raise mistake(place, "This has no proper version.", "A version looks like 1.0 or 2.13.")
    if after and order <= (version_order(after.text) or order):
        raise mistake(
            number.span,
            f"Version {number.text} does not come after {after.text}.",
            f"Number it {next_version(after.text)}, or make it a `draft amendment`.",
            Label(after.span, "the version before"),
        )
    return number
