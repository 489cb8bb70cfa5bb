"""Applies one amendment to the clauses of the version before it."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from rulec.diagnostics import Diagnostic, Label, RulesError, did_you_mean, listed, mistake
from rulec.syntax import Node, fold
from rulec.versions.grids import edit_grid, read_grid
from rulec.versions.labels import (
    bare,
    identity,
    label,
    loose_label,
    predicate_name,
    sort_of,
    spelling,
)
from rulec.versions.model import PARAGRAPHS, Amendment, Clause, Rule

_HEADING = ("REF", "STRING", "mark")


def read_rule(node: Node, clause: str, amendment: str | None) -> Rule:
    grid = read_grid(node, amendment) if node.kind in ("kind", "table") else None
    return Rule(node, clause, amendment, grid)


def read_clause(node: Node, part: str | None, amendment: str | None) -> Clause:
    id = node.one("REF").text
    items = [child for child in node.children if child.kind not in _HEADING]
    return Clause(
        id, node, part, tuple(read_rule(item, id, amendment) for item in items), amendment
    )


def check_id_is_free(clause: Clause, clauses: list[Clause]) -> None:
    for other in clauses:
        if fold(other.id) == fold(clause.id):
            raise mistake(
                clause.node.one("REF").span,
                f"There is already a clause {other.id}.",
                f"Give this one another id, or write `amend clause {other.id}` in an amendment.",
                Label(other.node.one("REF").span, "the first"),
            )


def amend(clauses: list[Clause], node: Node, version: str, is_strict: bool) -> Amendment:
    """Changes `clauses` in place. Only a draft that no game has used `is_strict`."""
    return _Amender(clauses, node, version, is_strict).run()


class _Amender:
    def __init__(self, clauses: list[Clause], node: Node, version: str, is_strict: bool) -> None:
        self._is_strict = is_strict
        self._clauses = clauses
        self._node = node
        self._version = version
        self._touched: list[str] = []
        self._repealed: list[str] = []
        self._mistakes: list[Diagnostic] = []

    def run(self) -> Amendment:
        before = list(self._clauses)
        changes = self._node.all("amend", "add_clause", "replace_clause", "repeal_clause")
        for change in changes + self._node.all("replace_example", "repeal_example", "example"):
            try:
                self._apply(change)
            except RulesError as error:
                self._mistakes += error.diagnostics
        if self._mistakes:
            raise RulesError(*self._mistakes)
        if self._says_the_same(before):
            raise self._changes_nothing()
        return Amendment(self._version, self._node, tuple(self._touched), tuple(self._repealed))

    def _apply(self, change: Node) -> None:
        match change.kind:
            case "amend":
                place = self._place(change.one("REF"))
                for edit in change.children[1:]:
                    try:
                        self._store(place, self._edit(self._clauses[place], edit))
                    except RulesError as error:
                        self._mistakes += error.diagnostics
            case "add_clause":
                self._add_clause(change[0])
            case "replace_clause":
                place = self._place(change[0].one("REF"))
                old = self._clauses[place]
                new = read_clause(change[0], old.part, self._version)
                self._clauses[place] = evolve(old, node=new.node)
                self._store(place, [evolve(rule, clause=old.id) for rule in new.rules])
            case "repeal_clause":
                self._repealed.append(self._clauses.pop(self._place(change[0])).id)
            case "example":
                if not self._touched and not self._repealed:
                    raise self._changes_nothing()
                homes = [p for p, each in enumerate(self._clauses) if each.id in self._touched]
                clause = self._clauses[place := homes[0] if homes else -1]
                rules = (*clause.rules, Rule(change, clause.id, self._version))
                self._clauses[place] = evolve(clause, rules=rules)
            case _:
                self._change_example(change)

    def _edit(self, clause: Clause, edit: Node) -> list[Rule]:
        rules = list(clause.rules)

        def new(node: Node) -> Rule:
            return read_rule(node, clause.id, self._version)

        match edit.kind:
            case "add":
                rules.append(new(edit[0]))
            case "replace":
                place = self._replaced(clause, edit[0])
                rules[place] = _different(new(edit[0]), rules[place])
            case "repeal":
                del rules[self._to_repeal(clause, edit[0])]
            case "repeal_text":
                del rules[_paragraph(clause, edit[0])]
            case "replace_text":
                paragraphs = [new(node) for node in edit.all(*PARAGRAPHS)]
                if opening := edit.find("STRING"):
                    place = _paragraph(clause, opening)
                    if len(paragraphs) == 1:
                        _different(paragraphs[0], rules[place])
                    rules[place : place + 1] = paragraphs
                else:
                    rules = paragraphs + [rule for rule in rules if not rule.is_prose]
            case "add_rows" | "replace_rows" | "repeal_rows":
                place = self._table(clause, edit[0])
                grid = rules[place].grid
                assert grid
                rules[place] = evolve(rules[place], grid=edit_grid(grid, edit, self._version))
            case _:
                rules.append(new(edit))
        return rules

    def _add_clause(self, node: Node) -> None:
        """A new clause goes after the one that it names, else after the last of its part."""
        prefix = node.one("REF").text.rpartition("-")[0]
        kin = [p for p, each in enumerate(self._clauses) if each.id.rpartition("-")[0] == prefix]
        place = kin[-1] if kin else len(self._clauses) - 1
        for mark in node.marks:
            if fold(mark.text).startswith("after "):
                place = self._place(evolve(mark, text=mark.text[len("after ") :]))
        clause = read_clause(
            node, self._clauses[place].part if self._clauses else None, self._version
        )
        check_id_is_free(clause, self._clauses)
        self._clauses.insert(place + 1, clause)
        self._touched.append(clause.id)

    def _change_example(self, change: Node) -> None:
        """Outside `amend clause`, an example is found by its name alone."""
        name = (change[0] if change.kind == "replace_example" else change).one("STRING")
        known = {}
        for place, clause in enumerate(self._clauses):
            for index, rule in enumerate(clause.rules):
                if rule.node.kind == "example":
                    known[spelling(label(rule.node))] = place, index
        if spelling(name.text) not in known:
            hint = did_you_mean(
                name.text, known, "`rulec test` lists an example that fails by name."
            )
            raise mistake(name.span, f'There is no example "{name.text}".', hint)
        place, index = known[spelling(name.text)]
        clause = self._clauses[place]
        rules = list(clause.rules)
        if change.kind == "replace_example":
            rules[index] = _different(Rule(change[0], clause.id, self._version), rules[index])
        else:
            del rules[index]
        self._clauses[place] = evolve(clause, rules=tuple(rules))

    def _store(self, place: int, rules: list[Rule]) -> None:
        clause = self._clauses[place]
        amended_by = tuple(dict.fromkeys((*clause.amended_by, self._version)))
        self._clauses[place] = evolve(clause, rules=tuple(rules), amended_by=amended_by)
        if clause.id not in self._touched:
            self._touched.append(clause.id)

    def _place(self, id: Node) -> int:
        for place, clause in enumerate(self._clauses):
            if fold(clause.id) == fold(id.text):
                return place
        known = [clause.id for clause in self._clauses]
        hint = did_you_mean(id.text, known, f"Name clause {listed(known)}.")
        raise mistake(id.span, f"There is no clause {id.text} to change.", hint)

    def _table(self, clause: Clause, name: Node) -> int:
        homes = {}
        for other in self._clauses:
            for place, rule in enumerate(other.rules):
                if rule.grid:
                    homes[fold(rule.node.name)] = other.id, place
        home, place = homes.get(fold(name.text), (None, 0))
        if home == clause.id:
            return place
        hint = f"It is in clause {home}." if home else did_you_mean(name.text, homes)
        raise mistake(name.span, f"Clause {clause.id} has no table `{name.text}`.", hint)

    def _replaced(self, clause: Clause, node: Node) -> int:
        if node.kind == "definition" and predicate_name(node) and not self._namesakes(clause, node):
            _check_is_no_value(clause, node)
        self._check_home(clause, node, lambda each: self._namesakes(each, node))
        return _only(clause, self._namesakes(clause, node), node, label(node), "replace")

    def _to_repeal(self, clause: Clause, words: Node) -> int:
        self._check_home(clause, words, lambda each: self._called(each, words.text))
        return _only(clause, self._called(clause, words.text), words, words.text, "repeal")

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

    def _says_the_same(self, before: list[Clause]) -> bool:
        return [*map(_content, before)] == [*map(_content, self._clauses)]

    def _changes_nothing(self) -> RulesError:
        hint = "Say what changes, under `amend clause`, `add clause` or `repeal clause`."
        return mistake(self._node.one("STRING").span, "This amendment changes nothing.", hint)


def _different(new: Rule, old: Rule) -> Rule:
    if new.content == old.content:
        same = Label(old.node.span, "it already says this")
        raise mistake(new.node.span, "This changes nothing.", "Change it, or leave it out.", same)
    return new


def _places(clause: Clause, matches: Callable[[Node], bool]) -> list[int]:
    rules = enumerate(clause.rules)
    return [place for place, rule in rules if not rule.is_prose and matches(rule.node)]


def _check_is_no_value(clause: Clause, node: Node) -> None:
    """`the bonus is prize points if …` reads like `the pack is short if …`."""
    name = node[0][0].name
    if any(not each.is_prose and bare(label(each.node)) == bare(name) for each in clause.rules):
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
    labels = [label(rule.node) for rule in clause.rules if not rule.is_prose]
    holds = f"It holds {listed((f'`{each}`' for each in labels), 'and')}." if labels else ""
    advice = holds or "It holds only prose."
    if verb == "replace":
        advice += " A new rule takes `add:`."
    hint = did_you_mean(name, labels, advice)
    raise mistake(node.span, f"Clause {clause.id} has no `{name}` to {verb}.", hint)


def _paragraph(clause: Clause, opening: Node) -> int:
    prose = {place: rule.node.text for place, rule in enumerate(clause.rules) if rule.is_prose}
    wanted = spelling(opening.text)
    places = [place for place, text in prose.items() if spelling(text).startswith(wanted)]
    if len(places) == 1:
        return places[0]
    starts = listed((f'"{" ".join(text.split()[:6])}"' for text in prose.values()), "and")
    count = "More than one paragraph" if places else "No paragraph"
    hint = f"Its paragraphs start {starts}." if prose else "It has no prose."
    raise mistake(opening.span, f"{count} of clause {clause.id} starts with these words.", hint)


def _content(clause: Clause) -> object:
    rules = [rule.content for rule in clause.rules if rule.node.kind != "example"]
    return clause.node.all(*_HEADING), rules
