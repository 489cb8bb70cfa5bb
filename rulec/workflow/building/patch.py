"""What a built sentence does to the rules, gathered and then written as lines of an amendment."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence

from rulec import ir
from rulec.diagnostics import Span
from rulec.english import capitalised
from rulec.syntax import LANGUAGE, Node, ast, indented, parse_rule, spliced
from rulec.versions import Rule
from rulec.workflow.building.sentence import Impossible
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.vocabulary import RuleVocabulary

_FIGURE = re.compile(r"unnamed-figure-([0-9]+)x")


class Patch:
    """`clause` takes the new rules and the `prose`. With no prose, the logic is told in its place.

    Where there are several ways to write something, `attempt` says which to take.
    """

    def __init__(self, vocabulary: RuleVocabulary, attempt: int = 0) -> None:
        self.vocabulary, self.attempt = vocabulary, attempt
        self.clause = self.prose = self.topic = ""
        self.declarations: list[Callable[[Patch], None]] = []
        self.glosses: list[str] = []
        """Sentences that follow the prose, and explain the names that it brings in."""
        self._taken: list[str] = []
        self._declared: dict[str, str] = {}
        self._figures: list[tuple[str, int, str]] = []
        self._rules: list[tuple[str, str]] = []
        self._handlers: dict[str, list[str]] = defaultdict(list)
        self._parsed: dict[int, tuple[Rule, Node]] = {}
        self._splices: dict[int, list[tuple[Span, str]]] = defaultdict(list)

    def figure(self, blank: str, number: int, wish: str) -> str:
        """Stands for a named value. `{}` in its name takes the `topic`, which may come later."""
        self._figures.append((blank, number, wish))
        return f"unnamed-figure-{len(self._figures) - 1}x"

    @property
    def names(self) -> dict[str, str]:
        """The name of each figure, by its blank."""
        found: dict[str, str] = {}
        for blank, _, wish in self._figures:
            words = dict.fromkeys(wish.format(self.topic or "special").split())
            name = self.vocabulary.free_name(" ".join(words))
            while name in found.values():
                name = self.vocabulary.free_name(f"other {name}")
            found[blank] = name
        return found

    def add(self, *lines: str, clause: str = "") -> None:
        self._rules = [*dict.fromkeys((*self._rules, *((clause, each) for each in lines)))]

    @property
    def is_told(self) -> bool:
        """Whether it only changes figures, which the book shows already."""
        return bool(self._taken) and not (self._splices or self._handlers)

    @property
    def has_other_ways(self) -> bool:
        return bool(self._handlers)

    def take(self, changes: str) -> None:
        """Adds whole lines of an amendment."""
        self._taken.append(changes)

    def is_new(self, name: str, meaning: str) -> bool:
        """Tells whether this is the first time that a name is declared."""
        is_new = name not in self._declared
        if self._declared.setdefault(name, meaning) != meaning:
            raise Impossible("Those two counts need names of their own. Add one as a count first.")
        return is_new

    def inlined(self, text: str) -> str:
        """Writes the figures out, and drops their names."""
        text = _FIGURE.sub(lambda found: str(self._figures[int(found[1])][1]), text)
        self._figures.clear()
        return text

    def handle(self, heading: str, lines: Sequence[str]) -> None:
        """Adds statements to a new `when` rule."""
        self._handlers[heading] += lines

    def path_to(self, origin: ir.Origin) -> list[Node]:
        """Gives the nodes from a rule down to one of its parts, ready to be spliced."""
        assert origin.span
        rule = self.vocabulary.version.rule_at(origin.span)
        assert rule
        if id(rule) not in self._parsed:
            self._parsed[id(rule)] = rule, parse_rule(rule.source, LANGUAGE)
        path = [self._parsed[id(rule)][1]]
        for place in _places_of(origin.span, rule.node) or ():
            path.append(path[-1].children[place])
        return path

    def replace(self, path: Sequence[Node], lines: Sequence[str]) -> None:
        """Rewrites the last node of a path. A statement may give way to several, or to none."""
        self._splice(path, path[-1].span, "\n".join(lines))

    def insert(self, path: Sequence[Node], lines: Sequence[str], is_after: bool) -> None:
        span, text = path[-1].span, "\n".join(lines)
        edge = len(span.text.rstrip()) if is_after else 0
        self._splice(path, span.within(edge, edge), f"\n{text}" if is_after else f"{text}\n")

    def named(self, text: str) -> str:
        names = dict(enumerate(self.names.values()))
        return _FIGURE.sub(lambda found: names.get(int(found[1]), found[0]), text)

    def changes(self, *further: str) -> str:
        figures = zip(self.names.values(), self._figures, strict=True)
        rules = [
            *([("", f"> {capitalised(self.prose)}")] if self.prose else []),
            *(("", f"add: {name} is {number}") for name, (_, number, _) in figures),
            *self._rules,
            *(("", each) for each in further),
            *(("", f"add: {x}\n" + indented("\n".join(y))) for x, y in self._handlers.items()),
        ]
        for key, splices in self._splices.items():
            rule, node = self._parsed[key]
            text = textwrap.dedent(_margin(node) + spliced(node.span, splices))
            rules.append((rule.clause, f"replace: {text}"))
        clauses: dict[str, list[str]] = defaultdict(list)
        for clause, text in rules:
            clauses[clause or self.clause].append(text)
        return self.named("\n".join([*(under(x, *y) for x, y in clauses.items()), *self._taken]))

    def _splice(self, path: Sequence[Node], span: Span, text: str) -> None:
        key = next(key for key, (_, node) in self._parsed.items() if node is path[0])
        # Of two edits that start at one place, the earlier in this list ends up later in the text.
        self._splices[key].insert(0, (span, text.replace("\n", f"\n{_margin(path[-1])}")))


def guarded(lines: Sequence[str], tests: Sequence[str]) -> list[str]:
    """Makes statements happen only if the tests hold."""
    if not tests or not lines:
        return [*lines]
    if len(lines) == 1 and not re.match(r"(if|for each|let) |.* if ", lines[0]):
        return [f"{lines[0]} if {' and '.join(tests)}"]
    return block(f"if {' and '.join(tests)}", lines)


def block(heading: str, lines: Sequence[str]) -> list[str]:
    return [heading, *map(indented, lines)]


def as_a_conjunct(test: Node) -> str:
    is_loose = test.kind in ("or", "or_else") or isinstance(test, ast.Conditional)
    return f"({test.words})" if is_loose else test.words


def _places_of(span: Span, node: Node) -> list[int] | None:
    """Finds the outermost node with this span. A rule's lines may come from several files."""
    if node.span == span:
        return []
    for place, child in enumerate(node.children):
        if (below := _places_of(span, child)) is not None:
            return [place, *below]
    return None


def _margin(node: Node) -> str:
    text, start = node.span.source.text, node.span.start
    line = text[text.rfind("\n", 0, start) + 1 : start]
    return line[: len(line) - len(line.lstrip())]
