"""Where code is being written, and what each writer of an expression may ask for there."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import Factory, evolve, frozen

from rulec import ir, lowering
from rulec.ir import ids
from rulec.wasm import wat as w
from rulec.wasm.unit import WasmUnit


@frozen
class WasmScope(ABC):
    """Code inside one `function`, where each of `names` has a held value.

    A `return` or a `choose` jumps to `exit`. `callee` is the definition that would return, and
    `give` takes the held values of a row or a choice. `decide` stands in for luck: it gives a
    place in a held list with items of that type. Each sort of expression has a module of its
    own, which comes back through the abstract methods for the parts.
    """

    unit: WasmUnit
    function: w.Function
    names: Mapping[str, str] = Factory(dict)
    callee: lowering.Function | None = None
    exit: str = ""
    is_read: bool = True
    stream: str = w.STREAM
    give: Callable[[Sequence[str]], str] | None = None
    decide: Callable[[WasmScope, ir.Type, str], str] | None = None

    def binding(self, name: str, operand: str) -> WasmScope:
        return evolve(self, names={**self.names, name: operand})

    def holding(self, type: ir.Type, operand: str) -> tuple[WasmScope, ir.Local]:
        """Lets IR refer to a value that is held."""
        local = ir.Local(type, ids.synthetic(operand))
        return self.binding(local.name, operand), local

    def inside(self, function: w.Function, names: Iterable[str]) -> WasmScope:
        return type(self)(self.unit, function, dict(zip(names, function.parameters, strict=False)))

    def released(self, node: ir.Expr, write: Callable[[], str]) -> str:
        """Gives back the heap that the code takes. The dealer's memory must stay."""
        before, code = self.function.allocations, write()
        if self.function.allocations == before or self.unit.footprints.of(node).asks:
            return code
        self.function.allocations, mark = before, self.function.local("i32")
        return mark.set(w.HEAP) + code + w.HEAP.set(mark)

    def when(self, condition: ir.Expr, then: Callable[[], str]) -> str:
        return self.branch(condition, then(), "")

    @abstractmethod
    def value(self, node: ir.Expr) -> str:
        """Writes code that leaves the value on the stack."""

    @abstractmethod
    def computed(self, node: ir.Expr) -> str:
        """Writes the same, but never looks the value up in a memo."""

    @abstractmethod
    def unread(self, node: ir.Expr) -> str:
        """Evaluates only as much of a value as could ask, draw or fault."""

    @abstractmethod
    def block(self, body: Sequence[ir.Statement]) -> str:
        """Writes statements in order."""

    @abstractmethod
    def branch(self, condition: ir.Expr, then: str, otherwise: str, result: str = "") -> str:
        """Runs one piece of code or the other. `result` is the type of what either leaves."""

    @abstractmethod
    def jump(self, node: ir.Expr, label: str, sense: bool) -> str:
        """Jumps to `label` if the value of `node` is `sense`."""

    @abstractmethod
    def checked(self, number: str) -> str:
        """Gives the game up if the number is over the limit."""

    @abstractmethod
    def expanded(self, node: ir.Expr) -> tuple[str, WasmScope, ir.Expr] | None:
        """Inlines a small definition, as code to run first, a scope and the value there."""

    @abstractmethod
    def size(self, logic: object) -> int:
        """Counts the nodes of some logic, and of all that it calls."""

    @abstractmethod
    def is_memoised(self, node: ir.Expr) -> bool:
        """Whether its results are kept from one use to the next."""
