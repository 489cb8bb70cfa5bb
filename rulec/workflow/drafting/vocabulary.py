"""A ruleset's own words, by type, for rules that are picked and not written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulec import ir
from rulec.analysis import examine
from rulec.analysis.index import Wanted
from rulec.analysis.symbols import Symbols
from rulec.cards.columns import SCHEMA
from rulec.compiler import CompiledRules
from rulec.ide.phrases import phrases
from rulec.syntax import RESERVED, fold
from rulec.versions import assemble


class Term(NamedTuple):
    """`name` is that of the thing itself, and `text` may add whose it is."""

    text: str
    type: ir.Type
    name: str
    sort: str
    clause: str


class RuleVocabulary:
    """It leaves out what only keeps the records, and what draws on chance."""

    def __init__(self, rules: CompiledRules) -> None:
        self.rules, self.ruleset = rules, rules.ruleset
        self._version = assemble(rules.texts)
        self._symbols = examine(
            Symbols(self._version, [SCHEMA], lambda rule: rule.node.kind == "definition"), False
        ).symbols
        self._footprints = ir.Footprints(self.ruleset)

    def terms(
        self, parameters: Iterable[ir.Variable | ir.Parameter], apart_from: str = ""
    ) -> list[Term]:
        """Where these names are at hand. None leans on the definition `apart_from`."""
        at_hand = {fold(each.name): ir.Local(each.type, each.name) for each in parameters}
        return list(self._terms(Wanted(at_hand), apart_from))

    def attributes(self, owner: ir.Type, apart_from: str = "") -> list[Term]:
        """The text of each is its bare name."""
        return list(self._terms(Wanted(owner=owner), apart_from))

    def free_name(self, wish: str) -> str:
        words = " ".join(each for each in wish.split() if fold(each) not in RESERVED)
        taken = {*self._symbols.attributes, *self._symbols.types, *self._symbols.values}
        names = (f"{'new ' * count}{words}" for count in range(len(taken) + 1))
        return next(each for each in names if fold(each) not in taken)

    def _terms(self, wanted: Wanted, apart_from: str) -> Iterator[Term]:
        for text, sort, type, is_second, symbol in phrases(self._symbols, wanted, {}):
            if sort == "local" and type:
                yield Term(text, type, text.removeprefix("the "), sort, "")
            if is_second or not (type and symbol and symbol.span):
                continue
            if sort == "definition":
                found = self._footprints.of_callee(self.ruleset.definition[symbol.name])
                if found.is_random or apart_from in (symbol.name, *found.definitions):
                    continue
            rule = self._version.rule_at(symbol.span)
            if rule and self.ruleset.clause[rule.clause].standing != "machinery":
                name = (
                    self.ruleset.definition[symbol.name].name
                    if sort == "definition"
                    else symbol.name
                )
                yield Term(text, type, name, sort, rule.clause)
