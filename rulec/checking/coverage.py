"""Which of a ruleset's cases and statements have run."""

from __future__ import annotations

from collections.abc import Set

from attrs import frozen

from rulec import ir
from rulec.codegen import Build
from rulec.compiler import CompiledRules


@frozen
class Coverage:
    """`rules` holds the cases, adjustments and statements that a game could run, in order."""

    rules: tuple[ir.Origin, ...] = ()
    in_games: Set[ir.Origin] = frozenset()
    in_examples: Set[ir.Origin] = frozenset()

    @property
    def never_fired(self) -> list[ir.Origin]:
        return [e for e in self.rules if e not in self.in_games and e not in self.in_examples]

    @property
    def only_in_examples(self) -> list[ir.Origin]:
        return [e for e in self.rules if e not in self.in_games and e in self.in_examples]

    @property
    def clauses(self) -> list[str]:
        return list(dict.fromkeys(each.clause for each in self.rules))

    @property
    def silent_clauses(self) -> list[str]:
        """Lists the clauses of which nothing ever ran."""
        fired = {each.clause for each in {*self.in_games, *self.in_examples} & set(self.rules)}
        return [clause for clause in self.clauses if clause not in fired]


def coverage_of(rules: CompiledRules, sites: Set[int], in_examples: Set[ir.Origin]) -> Coverage:
    """What only examples, generators, prose or the sheet use is no part of a game."""
    ruleset, origins = rules.ruleset, rules.loaded(Build.CHECKING).origins
    players = tuple(each for each in ruleset.strategies if each.sort != "generator")
    used = ir.Footprints(ruleset).of((ruleset.inputs, ruleset.events, ruleset.reports, players))
    logic = (
        ruleset.inputs,
        ruleset.events,
        *(ruleset.definition[id] for id in used.definitions),
        *(ruleset.procedure[id] for id in used.procedures),
    )
    written = {node.origin for node in ir.walk(logic) if hasattr(node, "origin")}
    order = {clause.id: place for place, clause in enumerate(ruleset.clauses)}
    playable = sorted(
        written.intersection(origins),
        key=lambda each: (order.get(each.clause, 0), each.amendment or "", each.line, each.words),
    )
    return Coverage(tuple(playable), {origins[site] for site in sites}, in_examples)
