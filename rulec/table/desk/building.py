"""The box that takes a dealer's words, the sentence that they become, and its trial."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from rulec.diagnostics import RulecError, problem
from rulec.table.desk.state import Visit
from rulec.table.forms import Context
from rulec.workflow.building import reopening
from rulec.workflow.building.forms import FORMS, Built, built
from rulec.workflow.building.lexicon import Lexicon, lexicon_of
from rulec.workflow.building.matching.search import likeliest_first, matches
from rulec.workflow.building.sentence import Blank, Option
from rulec.workflow.building.trying import trier_of
from rulec.workflow.building.values import cell_answers

_ANSWER, _TRIED = "blank:", "try:"
_LIKELIEST, _LONGEST_UNGROUPED = 7, 12

Menu = Mapping[str, list[Option[Any]]]


class _Base(NamedTuple):
    """The rules to build on. To open a rule again, they are the draft's after its `undo`."""

    lexicon: Lexicon
    undo: str = ""
    rule: reopening.BuiltRule | None = None


def sentences(visit: Visit) -> Context:
    words = visit["words"].strip()
    found = matches(_base(visit).lexicon, words) if words else None
    return {"words": words, "matches": found, "forms": FORMS}


def builder(visit: Visit) -> Context:
    base = _base(visit)
    found, words = _built(visit, base), visit["words"]
    menus = {x.name: _menu(base.lexicon, words, x) for x in found.sentence.blanks if x.options}
    return {"built": found, "menus": menus, "words": words, "opens": visit["opens"]}


def trial(visit: Visit) -> Context:
    base, draft = _base(visit), visit.draft
    changes = [*filter(None, [base.undo]), _whole(visit, base).changes]
    after = draft.check(draft.text_for(draft.amended(*changes), "A trial"))
    trier = trier_of(base.lexicon.vocabulary.rules.texts, after.texts)
    return {"trial": trier and trier.tried(_fields(visit, _TRIED))}


def build(visit: Visit) -> str:
    base = _base(visit)
    reopening.add(visit.draft, _whole(visit, base), base.undo)
    return "Saved in your draft."


def unbuild(visit: Visit) -> str:
    base = _base(visit)
    if base.rule is None:
        raise problem("That rule is no longer there.")
    visit.draft.notes.is_untitled |= visit.draft.source is None
    visit.draft.change(base.undo, f"Removing the rule: {base.rule.words}")
    return "The rule is removed in your draft."


def follow_up(visit: Visit, table: str, row: str, column: str, typed: str) -> Mapping[str, str]:
    """Gives the fields of the sentence for a new cell, if that has a further blank to ask about."""
    with contextlib.suppress(RulecError):
        lexicon = lexicon_of(visit.draft.texts)
        if answers := cell_answers(lexicon, table, row, column, typed):
            return {"form": "cell", **{_ANSWER + x: y for x, y in answers.items()}}
    return {}


def _base(visit: Visit) -> _Base:
    draft = visit.draft
    if not visit["opens"]:
        return _Base(lexicon_of(draft.texts))
    known = reopening.built_rules(draft.folder.path, draft.version)
    if (rule := next((each for each in known if each.key == visit["opens"]), None)) is None:
        raise problem("That rule has changed since the page was drawn.", hint="Open it again.")
    undo, rules = reopening.without(draft, rule)
    return _Base(lexicon_of(rules.texts), undo, rule)


def _built(visit: Visit, base: _Base) -> Built:
    if base.rule and not visit["form"]:
        return built(base.lexicon, base.rule.form, base.rule.answers_in(visit.draft.version))
    if visit["form"] not in FORMS:
        raise problem("There is no such sentence.")
    return built(base.lexicon, visit["form"], _fields(visit, _ANSWER))


def _whole(visit: Visit, base: _Base) -> Built:
    if not (found := _built(visit, base)).changes:
        raise problem(found.obstacle or "A blank is still empty.")
    return found


def _fields(visit: Visit, prefix: str) -> dict[str, str]:
    return {x.removeprefix(prefix): y for x, y in visit.form.items() if x.startswith(prefix)}


def _menu(lexicon: Lexicon, words: str, blank: Blank) -> Menu:
    """A long menu opens with the likeliest, and groups the rest by clause."""
    if len(blank.options) <= _LONGEST_UNGROUPED:
        return {"": [*blank.options]}
    ranked = likeliest_first(lexicon, words, blank)
    shown = [
        x
        for place, (x, is_meant) in enumerate(ranked)
        if not x.is_remote or (is_meant and place < _LONGEST_UNGROUPED) or x.value == blank.value
    ]
    menu = {"Most likely": shown[:_LIKELIEST]}
    for each in shown[_LIKELIEST:]:
        is_public = each.clause and lexicon.ruleset.clause[each.clause].standing != "machinery"
        menu.setdefault(lexicon.title(each.clause) if is_public else "Others", []).append(each)
    return menu
