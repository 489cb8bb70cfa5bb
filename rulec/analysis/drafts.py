"""What a draft does to the rules around it, told at the draft's own lines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import evolve

from rulec import ir
from rulec.analysis.symbols import Symbols
from rulec.diagnostics import Diagnostic, Label, Span, closest
from rulec.english import counted, listed
from rulec.syntax import Node, ast, fold
from rulec.versions import DRAFT, Version, label, members_of, predicate_name, sort_of

_DECLARING = ("phase", "kind", "table", "record", "field", "input", "event", "report")


def by_cause(mistakes: Sequence[Diagnostic], version: Version) -> list[Diagnostic]:
    """A draft can break rules in other files, which are then not the place to mend them."""
    drafts = [each.node for each in version.amendments if each.version == DRAFT]
    paths = {each.span.source.path for each in drafts}
    own = [x for x in mistakes if not paths or paths & {y.span.source.path for y in x.labels}]
    broken = [each for each in mistakes if each not in own]
    removed = [x for each in version.amendments if each.version == DRAFT for x in each.removed]
    if broken and (dependents := _dependents(broken, removed, version)):
        return [*own, dependents]
    alike: dict[str, list[Diagnostic]] = {}
    for each in broken:
        alike.setdefault(each.message, []).append(each)
    suspects = [
        Label(x.one("STRING").span, "if this draft is the cause, mend it there") for x in drafts
    ]
    for first, *others in alike.values():
        clauses = dict.fromkeys(_holder(each.labels[0].span, version)[0] for each in others)
        more = (
            f" The same holds in {counted(len(others), 'more place')}, in {listed(clauses, 'and')}."
        )
        message = first.message + (more if others else "")
        own.append(evolve(first, message=message, labels=(*first.labels, *suspects)))
    return own


def _dependents(
    broken: Sequence[Diagnostic], removed: Sequence[tuple[Node, Node]], version: Version
) -> Diagnostic | None:
    """A rule shows only its first mistake, so the names that are gone are also looked for."""
    rules = version.rules
    gone = _declared(node for node, _ in removed) - _declared(each.node for each in rules)
    if not gone and not any(node.kind in ("procedure", "cell", "clause") for node, _ in removed):
        return None
    names = (x for each in rules for x in each.node.walk() if x.kind in ("name", "phrase"))
    spans = [*(x.span for x in names if fold(x.text) in gone), *(x.labels[0].span for x in broken)]
    uses: dict[tuple[str, str], list[str]] = {}
    for span in spans:
        uses.setdefault(_holder(span, version), []).append(" ".join(span.text.split())[:60])
    order = {clause.id: place for place, clause in enumerate(version.clauses)}
    lines = [
        f"  {clause}, {rule}: {listed((f'`{each}`' for each in dict.fromkeys(words)), 'and')}"
        for (clause, rule), words in sorted(uses.items(), key=lambda use: order.get(use[0][0], -1))
    ]
    message = (
        f"{counted(len(uses), 'other rule depends', 'other rules depend')} on what this repeals."
    )
    hint = "\n  ".join(("Repeal or change each of them too:", *lines))
    return Diagnostic(message, tuple(dict.fromkeys(Label(each.span) for _, each in removed)), hint)


def _declared(rules: Iterable[Node]) -> set[str]:
    names = set()
    for node in (each for rule in rules for each in (rule, *members_of(rule))):
        if isinstance(node, ast.Definition | ast.Adjusted):
            names.add((predicate_name(node) or node.head.subject.named).text)
        elif node.kind in ("state", "flag", *_DECLARING):
            names.add((node.all("name")[-1] if node.kind == "flag" else node.lead).text)
    return set(map(fold, names))


def _holder(at: Span, version: Version) -> tuple[str, str]:
    """The clause and the rule in which a span stands."""
    if (rule := version.rule_at(at)) is None:
        return "the heading", at.source.path
    if rule.is_prose:
        return rule.clause, "its text"
    sort, name = sort_of(rule.node), label(rule.node)
    return rule.clause, f'"{name}"' if name.startswith(sort) else f'{sort} "{name}"'


def warn_of_unused_definitions(symbols: Symbols, ruleset: ir.Ruleset) -> None:
    """`single point is 8`, meant to replace `single points`, would otherwise pass in silence."""
    drafted = [each for each in ruleset.definitions if each.origin.amendment == DRAFT]
    if not drafted:
        return
    used = {node.definition for node in ir.find(ruleset, ir.Use)}
    for definition in drafted:
        if definition.id not in used:
            hint = "Use it in a rule, or leave it out."
            if other := closest(definition.id, used):
                hint = f"To change `{other}`, write `replace:` and that name."
            message = f"No rule uses `{definition.id}`, so it changes nothing in a game."
            place = Label(symbols.nodes[definition.origin].lead.span)
            symbols.warnings.append(Diagnostic(message, (place,), hint, severity="warning"))
