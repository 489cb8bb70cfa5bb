"""Lowered IR to a Python state machine."""

from rulec.codegen.module import EmittedPython, emit
from rulec.codegen.names import snake as module_name
from rulec.codegen.unit import Build

__all__ = ["Build", "EmittedPython", "emit", "module_name"]
