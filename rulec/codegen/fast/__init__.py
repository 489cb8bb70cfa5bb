"""The passes that make a machine fast. Each takes checked rules and gives the same game."""

from rulec import ir
from rulec.codegen.fast.inlining import inlined
from rulec.codegen.fast.rewriting import silenced
from rulec.codegen.fast.steps import with_steps
from rulec.codegen.fast.tabulating import tabulated

_PASSES = silenced, with_steps, inlined, tabulated


def optimised(ruleset: ir.Ruleset) -> ir.Ruleset:
    for rewrite in _PASSES:
        ruleset = rewrite(ruleset)
    return ruleset
