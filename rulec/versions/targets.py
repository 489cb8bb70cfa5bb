"""Finds what an amendment names, as its place in the version so far, or says why it cannot."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulec.diagnostics import Hint, Label, did_you_mean, mistake
from rulec.english import listed
from rulec.syntax import Node, ast, fold, title
from rulec.versions.labels import (
    bare,
    identity,
    label,
    loose_label,
    predicate_name,
    sort_of,
    spelling,
)
from rulec.versions.member_edits import Target
from rulec.versions.model import Clause, Rule

_USUAL_OPENING = 6


class Finder:
    """It sees later changes to its lists. Unless it `is_strict`, it matches as rulec 1.0 did."""

    def __init__(self, parts: Sequence[Node], clauses: Sequence[Clause], is_strict: bool) -> None:
        self._parts, self._clauses, self._is_strict = parts, clauses, is_strict
        self.found: list[tuple[Node, Node]] = []
        """The amendment's words for each thing that was found, and that thing."""

    def clause(self, id: Node) -> int:
        for place, clause in enumerate(self._clauses):
            if fold(clause.id) == fold(id.text):
                self.found.append((id, clause.node))
                return place
        known = [clause.id for clause in self._clauses]
        hint = did_you_mean(id.text, known, f"Name clause {listed(known)}.")
        raise mistake(id.span, f"There is no clause {id.text} to change.", hint)

    def part(self, id: Node) -> int:
        known = [part.ref.text for part in self._parts]
        if fold(id.text) not in map(fold, known):
            hint = f"Name part {listed(known)}." if known else "These rules have no parts."
            raise mistake(id.span, f"There is no part {id.text}.", hint)
        return list(map(fold, known)).index(fold(id.text))

    def table(self, clause: Clause, name: Node) -> int:
        homes = {}
        for other in self._clauses:
            for place, rule in enumerate(other.rules):
                if rule.grid:
                    homes[fold(rule.node.name)] = other.id, place
        home, place = homes.get(fold(name.text), (None, 0))
        if home == clause.id:
            return self._note(name, clause, place)
        own = [each for each, (id, _) in homes.items() if id == clause.id]
        hint = f"It is in clause {home}." if home else did_you_mean(name.text, own or homes)
        raise mistake(name.span, f"Clause {clause.id} has no table `{name.text}`.", hint)

    def holder(self, target: Target, home: Clause | None) -> tuple[int, int]:
        """The places of the rule's clause, and of the rule in it. `home` is searched first."""
        clauses = list(enumerate(self._clauses))
        for among in ([each for each in clauses if each[1] is home], clauses):
            for matches in (target.is_named, target.shares_its_name, target.begins):
                found = [(p, index) for p, each in among for index in _places(each, matches)]
                if len(found) == 1:
                    self._note(target.node, self._clauses[found[0][0]], found[0][1])
                    return found[0]
                if found:
                    nodes = [self._clauses[p].rules[index].node for p, index in found]
                    names = listed(f"`{as_target(each)}`" for each in nodes)
                    hint = "Name it so, after `add to`, `replace in` or `repeal from`."
                    raise mistake(target.node.span, f"This could be meant for {names}.", hint)
        nodes = [rule.node for each in self._clauses for rule in each.rules]
        known = [label(each) for each in nodes if each.kind in target.kinds]
        sort = "rule" if len(target.kinds) > 2 else target.kinds[0]
        what = f"{sort} `{target.name}`" if target.name else sort
        hint = did_you_mean(target.name, known, "Name it as its first line does.")
        raise mistake(target.node.span, f"There is no {what} to change.", hint)

    def replaced(self, clause: Clause, node: Node) -> int:
        if (
            isinstance(node, ast.Definition)
            and predicate_name(node)
            and not self._namesakes(clause, node)
        ):
            _check_is_no_value(clause, node)
        self._check_home(clause, node, lambda each: self._namesakes(each, node))
        place = _only(clause, self._namesakes(clause, node), node, label(node), "replace")
        return self._note(
            node.head.subject if isinstance(node, ast.Headed) else node.lead, clause, place
        )

    def repealed(self, clause: Clause, words: Node) -> int:
        self._check_home(clause, words, lambda each: self._called(each, words.text))
        place = _only(clause, self._called(clause, words.text), words, words.text, "repeal")
        return self._note(words, clause, place)

    def paragraph(self, clause: Clause, opening: Node) -> int:
        prose = {p: rule.node.text for p, rule in enumerate(clause.rules) if rule.is_prose}
        wanted = spelling(opening.text)
        places = [place for place, text in prose.items() if spelling(text).startswith(wanted)]
        if len(places) == 1:
            return self._note(opening, clause, places[0])
        starts = [opening_of(clause, clause.rules[place]) for place in prose]
        advice = f"Its paragraphs start {listed(map(title, starts), 'and')}."
        hint = Hint.of(advice if prose else "It has no prose.", opening.text, None, starts)
        count = "More than one paragraph" if places else "No paragraph"
        raise mistake(opening.span, f"{count} of clause {clause.id} starts with these words.", hint)

    def _note(self, words: Node, clause: Clause, place: int) -> int:
        self.found.append((words, clause.rules[place].node))
        return place

    def _namesakes(self, clause: Clause, node: Node) -> list[int]:
        found = _places(clause, lambda each: identity(each) == identity(node))
        if found or self._is_strict:
            return found
        wanted = sort_of(node), loose_label(node)
        return _places(clause, lambda each: (sort_of(each), loose_label(each)) == wanted)

    def _called(self, clause: Clause, words: str) -> list[int]:
        """A rule is repealed by its label or, where that is shared, by its opening words."""
        wanted = bare(words)
        return (
            _places(clause, lambda each: bare(label(each)) == wanted)
            or _places(clause, lambda each: loose_label(each) == wanted and not self._is_strict)
            or _places(clause, lambda each: f"{bare(each.words)} ".startswith(f"{wanted} "))
        )

    def _check_home(self, clause: Clause, node: Node, find: Callable[[Clause], list[int]]) -> None:
        if not find(clause) and (homes := [each.id for each in self._clauses if find(each)]):
            message = f"This rule is in clause {listed(homes)}, not in clause {clause.id}."
            raise mistake(node.span, message, f"Move this under `amend clause {homes[0]}`.")


def as_target(rule: Node) -> str:
    """How `add to`, `replace in` and `repeal from` name it."""
    if rule.kind == "sheet":
        return "the sheet"
    if isinstance(rule, ast.Headed):
        return rule.head.words
    if rule.kind in ("record", "report", "input", "event"):
        return f"{rule.kind} {label(rule)}"
    return f"example {title(label(rule))}" if rule.kind == "example" else title(label(rule))


def _places(clause: Clause, matches: Callable[[Node], bool]) -> list[int]:
    rules = enumerate(clause.rules)
    return [place for place, rule in rules if not rule.is_prose and matches(rule.node)]


def _check_is_no_value(clause: Clause, node: ast.Definition) -> None:
    """`the bonus is prize points if …` reads like `the pack is short if …`."""
    name = node.head.subject.name
    if any(bare(label(each.node)) == bare(name) for each in clause.logic):
        hint = "End it with `otherwise` and a value, or write `except that` for `replace:`."
        raise mistake(node.span, f"`{name}` does not say what holds in every other case.", hint)


def _only(clause: Clause, places: list[int], node: Node, name: str, verb: str) -> int:
    if len(places) == 1:
        return places[0]
    if places:
        raise mistake(
            node.span,
            f"Clause {clause.id} has {len(places)} rules that `{name}` could mean.",
            'Write `repeal "…"` with enough of the rule\'s opening words to tell it apart.',
            *(Label(clause.rules[place].node.span, "this one?") for place in places),
        )
    labels = [label(rule.node) for rule in clause.logic]
    holds = f"It holds {listed((f'`{each}`' for each in labels), 'and')}." if labels else ""
    advice = holds or "It holds only prose."
    if verb == "replace":
        advice += " A new rule takes `add:`."
    hint = did_you_mean(name, labels, advice)
    raise mistake(node.span, f"Clause {clause.id} has no `{name}` to {verb}.", hint)


def opening_of(clause: Clause, paragraph: Rule) -> str:
    """Enough of a paragraph's first words to tell it from the clause's others."""
    others = [spelling(x.node.text) for x in clause.prose if x is not paragraph]
    words = paragraph.node.text.split()
    openings = (" ".join(words[:count]) for count in range(_USUAL_OPENING, len(words)))
    unique = (x for x in openings if not any(other.startswith(spelling(x)) for other in others))
    return next(unique, " ".join(words))
