"""What every generated machine is built on, and how it describes itself to a driver."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from rulec.runtime.stops import Fault, NeedsRuling, Question
from rulec.runtime.values import show

T = TypeVar("T")

GAME_OVER = "the end"

Rows = Callable[[Any], Iterator[tuple[Any, ...]]]
Maker = Callable[..., Any]


class Desk:
    """A machine's only window on the world. This one has no dealer and no calendar."""

    narrating = False

    def ask(self, question: Question) -> Any:
        raise NeedsRuling(question)

    def announce(self, clause: str, text: str) -> None:
        """Called only while `narrating`."""

    def holiday(self, day: datetime.date, country: str) -> str | None:
        raise Fault("This game has no calendar.")


def traced(definition: str) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Sends each use of a definition through the desk, which records it and may override it."""

    def decorate(method: Callable[..., T]) -> Callable[..., T]:
        def evaluate(machine: Any, *subject: object) -> T:
            value: T = machine.desk.evaluate(definition, method, machine, subject)
            return value

        return evaluate

    return decorate


class Parameter(NamedTuple):
    """`options` and `condition` take the machine and the arguments before this one."""

    name: str
    options: Callable[..., Sequence[Any]] | None = None
    condition: Callable[..., bool] | None = None


class Input(NamedTuple):
    """`apply` takes the machine and one argument a parameter, and checks nothing.

    Each of `advice`, by the name of its strategy or generator, takes the machine and a source of
    random numbers. It gives the arguments, or None to pass. The usual one is named "".
    A fast machine's `step` takes the usual advice and applies it. It too gives None to pass.
    """

    apply: Callable[..., None]
    phases: tuple[str, ...]
    guard: Callable[[Any], bool] | None = None
    parameters: tuple[Parameter, ...] = ()
    chooser: Callable[[Any], object] | None = None
    advice: Mapping[str, Callable[..., tuple[Any, ...] | None]] = {}
    step: Callable[..., tuple[()] | None] | None = None


class Report(NamedTuple):
    columns: tuple[str, ...]
    rows: Rows


class Property(NamedTuple):
    """`holds` takes the machine and whatever `remember` gave before the entry."""

    remember: Callable[[Any], tuple[Any, ...]]
    holds: Callable[..., bool]


class Machine:
    """A game's state. Every value in it is immutable, but for the dict of each keyed state."""

    __slots__ = ("desk", "phase")

    INPUTS: ClassVar[Mapping[str, Input]]
    REPORTS: ClassVar[Mapping[str, Report]]
    STATISTICS: ClassVar[Mapping[str, Rows]]
    RECORDS: ClassVar[Mapping[str, Maker]]
    STATE: ClassVar[Mapping[str, str]]
    """The attribute of each state, by its id."""

    # Only a tracing machine has these.
    DEFINITIONS: ClassVar[Mapping[str, Callable[..., Any]]]
    SHEET: ClassVar[Callable[..., None]]

    # Only a checking machine has these.
    EXAMPLES: ClassVar[Mapping[str, Callable[[Any], None]]]
    PROPERTIES: ClassVar[Mapping[str, Property]]
    PROSE: ClassVar[Callable[[Any], Sequence[str]]]

    def __init__(self, desk: Desk, phase: str = GAME_OVER) -> None:
        self.desk = desk
        self.phase = phase

    def accepts(self, name: str) -> bool:
        input = self.INPUTS[name]
        in_phase = not input.phases or self.phase in input.phases
        return in_phase and (input.guard is None or input.guard(self))

    def state(self) -> dict[str, Any]:
        """A copy of the whole state, by id."""
        values = {id: getattr(self, name) for id, name in self.STATE.items()}
        return {id: dict(each) if type(each) is dict else each for id, each in values.items()}

    def copy(self, desk: Desk) -> Self:
        twin = object.__new__(type(self))
        twin.desk, twin.phase = desk, self.phase
        for id, value in self.state().items():
            setattr(twin, self.STATE[id], value)
        return twin

    def ruling(self, question: Question) -> Any:
        if question.options == ():
            raise Fault(f"The dealer has nothing to choose from: {question.text}")
        return self.desk.ask(question)

    def agreed(
        self, definition: str, subject: tuple[object, ...], claims: Sequence[tuple[str, T]]
    ) -> T:
        """The value of the exceptions that apply, each cited; the dealer's if they disagree."""
        if len(claims) == 1:
            return claims[0][1]
        values = tuple(dict.fromkeys(value for _, value in claims))
        if len(values) == 1:
            return values[0]
        cited = tuple(citation for citation, _ in claims)
        each = "; ".join(f"{citation} says {show(value)}" for citation, value in claims)
        text = f"Exceptions disagree about `{definition}`: {each}. Which holds?"
        clause = cited[0].split(",")[0]
        answer: T = self.desk.ask(Question(definition, subject, clause, text, values, (), cited))
        return answer
