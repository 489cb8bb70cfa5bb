"""IR to a Python state machine."""

from rulec.codegen.methods import RANDOM_ADVICE
from rulec.codegen.module import Emitted, emit
from rulec.codegen.names import snake as module_name
from rulec.codegen.unit import Build

__all__ = ["RANDOM_ADVICE", "Build", "Emitted", "emit", "module_name"]
