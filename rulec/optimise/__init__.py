"""The passes that make a machine fast. Each takes checked rules and gives the same game."""

from rulec import ir
from rulec.optimise.inlining import inlined
from rulec.optimise.rewriting import silenced
from rulec.optimise.steps import with_steps
from rulec.optimise.tabulating import tabulated

_PASSES = silenced, with_steps, inlined, tabulated


def optimised(ruleset: ir.Ruleset) -> ir.Ruleset:
    for rewrite in _PASSES:
        ruleset = rewrite(ruleset)
    return ruleset
