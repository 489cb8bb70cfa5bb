"""Checked IR to the plain functions and procedures that a back end or a solver reads.

Exceptions, adjustments, stages, the drawing of inputs, overflow checks and the limit on work get
their meaning here, once for every build.
"""

from rulec.lowering.definitions import Function
from rulec.lowering.events import RANDOM_ADVICE, Dispatch, drawing
from rulec.lowering.optimising import OptimisedProgram, deciding_reads, optimised
from rulec.lowering.program import Program, lower

__all__ = [
    "RANDOM_ADVICE",
    "Dispatch",
    "Function",
    "OptimisedProgram",
    "Program",
    "deciding_reads",
    "drawing",
    "lower",
    "optimised",
]
