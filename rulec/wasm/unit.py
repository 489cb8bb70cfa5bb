"""What all parts of one module share: its functions, variables and constants."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar, cast

from rulec import ir, runtime
from rulec.lowering import OptimisedProgram
from rulec.wasm import layout
from rulec.wasm.records import packings_of
from rulec.wasm.task import Figure
from rulec.wasm.wat import Function, Variable, const

T = TypeVar("T")


class WasmUnit:
    def __init__(self, program: OptimisedProgram) -> None:
        self.program = program
        self.ruleset = ruleset = program.ruleset
        self.footprints = ir.Footprints(ruleset)
        self.image = layout.Image(packings_of(program))
        self.figures: dict[Figure, int] = {}
        self.equalities = ["same"]
        """The function table."""
        self.each_game: list[str] = []
        """Code that clears what lasts for one game, beyond the rules' own state."""
        self._known: dict[Hashable, object] = {}
        self._declarations: list[str] = []
        self._unwritten: deque[Callable[[], str]] = deque()
        self._tuples: dict[str, tuple[ir.Type, ...]] = {}
        # The phases come first, for a jump table. A table's keys lie together, for an index.
        for phase in (*ruleset.phases, ir.GAME_OVER):
            self.image.text(phase)
        for table in ruleset.tables:
            if not table.is_kind and table.keys[0].type != ir.TEXT:
                continue
            for spelling, _ in table.spellings():
                self.image.text(runtime.plain(spelling))

    @functools.cached_property
    def appended_states(self) -> set[str]:
        changes = ir.find((self.ruleset.procedures, self.ruleset.all_events), ir.Change)
        return {each.state for each in changes if each.operation == "append"}

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = make()
        return cast(T, self._known[key])

    def fresh_number(self) -> int:
        """Gives a new key for `once`, which then takes note of something new."""
        return len(self._known) + 1

    def has(self, key: Hashable) -> bool:
        return key in self._known

    def function(
        self, key: Hashable, parameters: int, result: str, body: Callable[[Function], str]
    ) -> str:
        """Defines a function, and gives its name.

        It is written later, so that a chain of calls does not nest in Python.
        """

        def declare() -> str:
            function = Function(f"f{self.fresh_number()}", parameters)
            self._unwritten.append(lambda: function.text(body(function), result))
            return function.name

        return self.once(("function", key), declare)

    def variable(self, key: Hashable) -> Variable:
        def declare() -> Variable:
            self._declarations.append(f"(global $g{self.fresh_number()} (mut i64) (i64.const 0))")
            return Variable(f"(global.get $g{self.fresh_number()})")

        return self.once(("variable", key), declare)

    def memory(self, key: Hashable, size: int) -> int:
        return self.once(("memory", key), functools.partial(self.image.reserve, size))

    def text(self, text: str) -> str:
        return const(self.image.text(text))

    def word(self, type: ir.Type, value: runtime.Value) -> int:
        return self.image.word(self.ruleset, type, value)

    def figure(self, figure: Figure) -> int:
        """The upper half of its tallies' keys. The lower is 0, or one more than a group's text."""
        return self.figures.setdefault(figure, len(self.figures)) << 32

    def fields(self, type: ir.Type) -> tuple[ir.Type, ...]:
        if type.name in self._tuples:
            return self._tuples[type.name]
        return layout.slot_types(self.ruleset, type)

    def is_boxed(self, type: ir.Type) -> bool:
        """Whether its words are addresses."""
        type = type.present
        return type.form == "list" or (
            type.form == "record" and type.name not in self.image.packings
        )

    def tuple_type(self, types: Sequence[ir.Type]) -> ir.Type:
        """A record that no rule declares."""
        self._tuples[name := f"({', '.join(map(str, types))})"] = tuple(types)
        return ir.Type("record", name)

    def written(self) -> Iterator[str]:
        """The functions that have been asked for and are not yet written, and the variables."""
        while self._unwritten:
            yield self._unwritten.popleft()()
        yield from self._declarations
        self._declarations = []
