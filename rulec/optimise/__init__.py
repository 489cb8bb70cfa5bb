"""IR-to-IR passes for simulation. The result plays the same game, without announcing it."""

from rulec import ir
from rulec.optimise.inlining import inlined
from rulec.optimise.rewriting import silenced
from rulec.optimise.steps import with_steps
from rulec.optimise.tabulating import tabulated

# Inlining shows more of what an announcement needs, so it is silenced again.
_PASSES = silenced, with_steps, inlined, silenced, tabulated


def optimised(ruleset: ir.Ruleset) -> ir.Ruleset:
    for rewrite in _PASSES:
        ruleset = rewrite(ruleset)
    return ruleset
