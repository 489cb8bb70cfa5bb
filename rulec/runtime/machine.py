"""What every generated machine is built on, and how it describes itself to a driver."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast

from rulec.runtime.desks import Desk
from rulec.runtime.stops import Fault, Question
from rulec.runtime.value_types import Value, Values
from rulec.runtime.values import show

T = TypeVar("T", bound=Value)
S = TypeVar("S", bound=Sized | None)

GAME_OVER, PHASE = "the end", "the phase"
MOST_WORK = 200_000_000
"""Steps in the metered loops of one entry or report."""

Rows = Callable[..., Iterator[Values]]
Maker = Callable[..., Values]
Advice = Callable[..., Values | None]


class Parameter(NamedTuple):
    """Each function takes the machine and the arguments before this one.

    One with a `fewest` is a list of its `options`.
    """

    name: str
    options: Callable[..., Values] | None = None
    condition: Callable[..., bool] | None = None
    question: Callable[..., str] | None = None
    fewest: Callable[..., int] | None = None
    most: Callable[..., int] | None = None
    weights: Callable[..., Sequence[int]] | None = None


class Input(NamedTuple):
    """`apply` takes the machine and one argument a parameter, and checks nothing.

    Each of `advice`, by the name of its strategy or generator, takes the machine and a source of
    random numbers. It gives the arguments, or None to pass. The usual one is named "".
    `default` gives the defaults of a choice that has them, whatever its strategies advise.
    """

    apply: Callable[..., None]
    phases: tuple[str, ...]
    guard: Callable[..., bool] | None = None
    parameters: tuple[Parameter, ...] = ()
    chooser: Callable[..., str] | None = None
    advice: Mapping[str, Advice] = {}
    default: Advice | None = None
    question: Callable[..., str] | None = None
    help: Callable[..., str] | None = None
    query: Callable[..., str] | None = None


class Report(NamedTuple):
    """For each of `rows`, `audience` has the owners of its own secrets, and then of each cell's."""

    columns: tuple[str, ...]
    rows: Rows
    audience: Rows | None = None


class Property(NamedTuple):
    """`holds` takes the machine and whatever `remember` gave before the entry."""

    remember: Callable[..., Values]
    holds: Callable[..., bool]


class Machine:
    """A game's state. Every value in it is immutable, but for the dict of each keyed state."""

    __slots__ = ("desk", "phase", "work_done")

    INPUTS: ClassVar[Mapping[str, Input]]
    REPORTS: ClassVar[Mapping[str, Report]]
    STATISTICS: ClassVar[Mapping[str, Rows]]
    RECORDS: ClassVar[Mapping[str, Maker]]
    STATE: ClassVar[Mapping[str, str]]
    """The attribute of each state, by its id."""

    # Only a tracing machine has these.
    DEFINITIONS: ClassVar[Mapping[str, Callable[..., Value]]]
    EVENTS: ClassVar[Mapping[str, Callable[..., None]]]
    SHEET: ClassVar[Callable[..., None]]

    # Only a checking machine has these.
    EXAMPLES: ClassVar[Mapping[str, Callable[..., None]]]
    PROPERTIES: ClassVar[Mapping[str, Property]]
    PROSE: ClassVar[Callable[..., Sequence[Sequence[str]]]]

    def __init__(self, desk: Desk, phase: str = GAME_OVER) -> None:
        self.desk = desk
        self.phase = phase
        self.work_done = 0
        """A driver sets it back to 0 for each entry."""

    def accepts(self, name: str) -> bool:
        input = self.INPUTS[name]
        in_phase = not input.phases or self.phase in input.phases
        return in_phase and (input.guard is None or input.guard(self))

    def state(self) -> dict[str, Any]:
        """A copy of the whole state, by id."""
        values = {id: getattr(self, name) for id, name in self.STATE.items()}
        return {id: dict(each) if type(each) is dict else each for id, each in values.items()}

    def restore(self, phase: str, state: Mapping[str, Any]) -> None:
        """Takes on another machine's `state`, even one under other rules. What that lacks stays."""
        self.phase = phase
        for id in self.STATE.keys() & state.keys():
            setattr(self, self.STATE[id], dict(each) if type(each := state[id]) is dict else each)

    def read_state(self, id: str, key: Values = (), default: Value = None) -> Value:
        """`id` may be `PHASE`. `key` is empty, or holds the one key."""
        whole = self.phase if id == PHASE else getattr(self, self.STATE[id])
        return cast(Value, whole.get(key[0], default) if key and type(whole) is dict else whole)

    def write_state(self, id: str, key: Values, value: Value) -> None:
        name = "phase" if id == PHASE else self.STATE[id]
        if key:
            getattr(self, name)[key[0]] = value
        else:
            setattr(self, name, value)

    def metered(self, items: S, steps_each: int) -> S:
        self.work_done += 0 if items is None else len(items) * steps_each
        if self.work_done > MOST_WORK:
            raise Fault(f"The rules' loops take over {MOST_WORK:,} steps here, which is the limit.")
        return items

    def copy(self, desk: Desk) -> Self:
        twin = object.__new__(type(self))
        Machine.__init__(twin, desk, self.phase)
        for id, value in self.state().items():
            setattr(twin, self.STATE[id], value)
        return twin

    def ruling(self, question: Question) -> Value:
        if question.options == ():
            raise Fault(f"The dealer has nothing to choose from: {question.text}")
        return self.desk.ask(question)

    def agreed(
        self,
        definition: str,
        subject: Values,
        claims: Sequence[tuple[str, T]],
        clauses: Mapping[str, str] = {},
    ) -> T:
        """The value of the exceptions that apply, each cited; the dealer's if they disagree.

        `clauses` has the clause of each citation that also names an amendment.
        """
        values = tuple(dict.fromkeys(value for _, value in claims))
        if len(values) == 1:
            return values[0]
        text = f"{disagreement(definition, claims)} Which holds?"
        clause = clauses.get(claims[0][0], claims[0][0])
        clash = tuple(claims)
        return cast(
            T, self.desk.ask(Question(definition, subject, clause, text, values, (), clash))
        )


def disagreement(definition: str, claims: Sequence[tuple[str, Value]]) -> str:
    each = "; ".join(f"{citation} says {show(value)}" for citation, value in claims)
    return f"Exceptions disagree about `{definition}`: {each}."
