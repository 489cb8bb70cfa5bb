"""A plain interpreter of the IR. It shares no code with `rulec.codegen` or `rulec.runtime`."""

from tests.reference.autoplay import Player, play
from tests.reference.expressions import Question
from tests.reference.interpreter import Interpreter, Refusal
from tests.reference.operations import Fault

__all__ = ["Fault", "Interpreter", "Player", "Question", "Refusal", "play"]
