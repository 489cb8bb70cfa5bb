"""The interfaces through which a machine reaches the world. A site is an origin's number."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from rulec.runtime.stops import Fault, NeedsRuling, Question
from rulec.runtime.value_types import Value, Values

T = TypeVar("T")

# Data flow is traced through slots. Each variable has one above 0, and these are fixed.
NOWHERE, LATEST_EVALUATION, RESULT, CHANGED_KEY, CHANGED_VALUE = range(0, -5, -1)


class Desk:
    """All that an untraced machine calls. This one has no dealer and no calendar."""

    def ask(self, question: Question) -> Value:
        raise NeedsRuling(question)

    def announce(self, clause: str, text: str) -> None:
        pass

    def confide(self, clause: str, text: str, side: str) -> None:
        """An announcement to one side."""

    def holiday(self, day: datetime.date, country: str) -> str | None:
        raise Fault("This game has no calendar.")


class TracingDesk(Protocol):
    """What a tracing machine calls besides."""

    def begin(self, site: int, uses: Sequence[int]) -> None:
        """A statement starts. It mentions the variables in the slots `uses`."""

    def end(self) -> None: ...

    def mark(self, site: int) -> int:
        """A `let` starts. The result goes to `bind`."""

    def bind(self, slot: int, uses: Sequence[int], mark: int, value: T) -> T: ...

    def flow(self, target: int, source: int, value: T) -> T:
        """`value` passes unchanged from one slot to another."""

    def each(self, items: Sequence[T]) -> Sequence[T]:
        """A loop starts."""

    def before(self, state: str, key: Values) -> None:
        """State is about to change."""

    def after(self, operation: str, value: Value) -> None: ...

    def going_to(self, phase: str) -> None: ...

    def evaluate(self, definition: str, compute: Callable[..., Value], *subject: Value) -> Value:
        """Runs a definition, whose value a ruling may override."""

    def trying(self, site: int) -> None:
        """A case is about to be tested. A fault there is that case's."""

    def case(self, site: int) -> None:
        """The case that decides the running definition."""

    def adjusted(self, site: int, label: str | None, total: int) -> None: ...

    def row(self, table: str, column: str, key: Value) -> Value:
        """A table's cell is about to be looked up. Gives `key`."""

    def report_row(self, items: Values) -> None:
        """The values of a report's loop variables, for the row that it yields next."""

    def read(self, state: str, key: Values, default: Value = None) -> Value:
        """Only a probing machine reads its state through this."""


class SheetDesk(Protocol):
    """What the `sheet` rule calls."""

    def enter(self, site: int, input: str, arguments: Callable[[], Values]) -> None: ...

    def notice(self, text: str) -> None: ...


class ExampleDesk(Protocol):
    """What examples call. Values are lazy, since the game takes its automatic steps first."""

    def enter(self, site: int, input: str, arguments: Callable[[], Values]) -> None: ...

    def expect_refusal(self, site: int, input: str, arguments: Callable[[], Values]) -> None: ...

    def expect(self, site: int, sides: Callable[[], tuple[Value, Value]]) -> None: ...

    def expect_question(
        self, site: int, clause: str, about: Callable[[], Value] | None
    ) -> None: ...

    def expect_output(
        self,
        site: int,
        sort: str,
        source: str,
        places: Sequence[int],
        is_there: bool,
        values: Callable[[], Values],
    ) -> None:
        """See `ir.ExpectOutput`. The first of `values` is what is given."""

    def tell(
        self, text: Callable[[], str], reports: Sequence[str], sums: Sequence[str]
    ) -> None: ...

    def answer(self, site: int, value: Value) -> None: ...
