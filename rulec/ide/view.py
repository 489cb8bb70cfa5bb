"""One file within one version, analysed as far as its mistakes allow."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from rulec import ir
from rulec.analysis import Findings, examine
from rulec.analysis.index import Index, Symbol
from rulec.analysis.symbols import Symbols
from rulec.cards.columns import SCHEMA
from rulec.diagnostics import Diagnostic, Label, RulesError, Source, Span
from rulec.syntax import SyntaxTree, fold, read_tree
from rulec.versions import Rule, Texts
from rulec.versions.assembly import assembled
from rulec.versions.consolidating import overlaid


class Memory:
    """What outlasts an edit: each path's latest tree, and the types that the latest check found."""

    def __init__(self) -> None:
        self.types: dict[Symbol, ir.Type] = {}
        self._latest: dict[str, SyntaxTree] = {}

    def tree(self, source: Source) -> SyntaxTree:
        tree = self._latest.get(source.path)
        if tree is None or tree.source != source:
            tree = self._latest[source.path] = read_tree(source)
        return tree


class EditorView:
    """`source` is one of `texts`, or else holds edited clauses. All is worked out on demand.

    A view that `is_quick` leaves out the examples of other files, which are a third of the work.
    """

    def __init__(
        self, texts: Texts, source: Source, memory: Memory | None = None, is_quick: bool = False
    ) -> None:
        self.texts, self.source, self._is_quick = texts, source, is_quick
        self.memory = memory or Memory()

    @functools.cached_property
    def quick(self) -> EditorView:
        return EditorView(self.texts, self.source, self.memory, is_quick=True)

    @property
    def tree(self) -> SyntaxTree:
        return self.memory.tree(self.source)

    @property
    def findings(self) -> Findings | None:
        """Checks the version. There are no findings if the base rules have no heading."""
        return self._examined[0]

    @property
    def index(self) -> Index:
        return self.findings.symbols.index if self.findings else Index()

    def diagnostics(self) -> list[Diagnostic]:
        """Each has its first label in this file. If all are elsewhere, one is told."""
        trees = list(map(self.memory.tree, dict.fromkeys((*self.texts.sources, self.source))))
        findings, mistakes = self._examined
        found = [*mistakes, *(findings.mistakes if findings else ())]
        if dropped := [x.span.text for tree in trees for top in tree.dropped for x in top.walk()]:
            found = list(_despite(found, dropped))
        found = [*(each for tree in trees for each in tree.mistakes), *found]
        own = list(filter(None, map(self._own, found)))
        if found and not own:
            labels = Label(self.source.span.first_line), *found[0].labels
            message = f"Another file of these rules has a mistake. {found[0].message}"
            own.append(evolve(found[0], message=message, labels=labels, severity="warning"))
        return [*own, *filter(None, map(self._own, findings.warnings if findings else ()))]

    def examined(
        self, own: SyntaxTree, focus: Span | None = None
    ) -> tuple[Findings | None, list[Diagnostic]]:
        """Checks the version with `own` as this file's tree.

        The list has the mistakes in assembling the version.
        """
        trees: Mapping[Source, SyntaxTree] = {
            x: own if x == self.source else self.memory.tree(x) for x in self.texts.sources
        }
        mistakes: list[Diagnostic] = []
        files = {source: tree.sections for source, tree in trees.items()}
        try:
            version = assembled(self.texts, files, lambda error: mistakes.extend(error.diagnostics))
            if self.source not in trees:
                version = overlaid(version, own.sections)
            is_whole = not (focus or mistakes or any(x.mistakes for x in (own, *trees.values())))
            rule = version.rule_at(focus) if focus else None
            if focus and not rule:
                return Findings(Symbols(version, [SCHEMA]), None, (), ()), mistakes
            is_in_focus = (lambda each: each is rule) if rule else self._covers
            return examine(Symbols(version, [SCHEMA], is_in_focus), is_whole), mistakes
        except RulesError as error:
            return None, [*mistakes, *error.diagnostics]
        except RecursionError:
            return None, [Diagnostic("These rules are nested too deep.", place=self.source.path)]

    @functools.cached_property
    def _examined(self) -> tuple[Findings | None, list[Diagnostic]]:
        findings, mistakes = self.examined(self.tree)
        references = findings.symbols.index.references.values() if findings else ()
        self.memory.types = {
            x.symbol: x.type for x in references if x.type and x.symbol.sort == "definition"
        }
        return findings, mistakes

    def _covers(self, rule: Rule) -> bool:
        is_own = rule.is_edited or rule.node.span.source.path == self.source.path
        return is_own or rule.node.kind != "example" or not self._is_quick

    def _own(self, diagnostic: Diagnostic) -> Diagnostic | None:
        labels = sorted(diagnostic.labels, key=lambda x: x.span.source.path != self.source.path)
        if not labels and diagnostic.place == self.source.path:
            labels = [Label(self.source.span.first_line)]
        is_own = labels and labels[0].span.source.path == self.source.path
        return evolve(diagnostic, labels=tuple(labels)) if is_own else None


def _despite(mistakes: Sequence[Diagnostic], dropped: Sequence[str]) -> Iterator[Diagnostic]:
    """Keeps the mistakes that the lack of some unreadable lines cannot have caused."""
    words = set(re.findall(r"\w+", fold(" ".join(dropped))))
    for each in mistakes:
        span = each.labels[0].span if each.labels else None
        is_heading = span and not span.source.text[: span.start].rpartition("\n")[2][:1].isspace()
        if span and not is_heading and not words.issuperset(re.findall(r"\w+", fold(span.text))):
            yield each
