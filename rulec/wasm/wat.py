"""The text format. Code is any run of folded instructions, and a value's code leaves one i64."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

from rulec.wasm import layout

GIVE_UP = "(unreachable)"
"""Leaves this game to the plain machine."""


def const(number: int) -> str:
    return f"(i64.const {number:d})"


def i32(number: int) -> str:
    return f"(i32.const {number:d})"


NOTHING, ZERO, ONE = const(layout.NOTHING), const(0), const(1)


def known(value: str) -> int | None:
    """The number that some code gives, if it is a constant."""
    is_constant = value.startswith("(i64.const") and value.count("(") == 1
    return int(value[len("(i64.const") : -1]) if is_constant else None


def op(name: str, *operands: str) -> str:
    return f"({name} {' '.join(operands)})"


def call(function: str, *arguments: str) -> str:
    return op(f"call ${function}", *arguments)


def narrow(value: str) -> str:
    return op("i32.wrap_i64", value)


def wide(value: str) -> str:
    return op("i64.extend_i32_u", value)


def when(test: str, *then: str) -> str:
    return op("if", test, op("then", *then))


def either(test: str, then: str, otherwise: str, type: str = "i64") -> str:
    return op(f"if (result {type})", test, op("then", then), op("else", otherwise))


def is_nothing(value: str) -> str:
    return op("i64.eq", value, NOTHING)


def length(items: str) -> str:
    return op("i64.shr_u", items, const(32))


def offset(place: str) -> str:
    """Gives the offset in bytes of the word at this place, counted from 0."""
    return op("i32.shl", narrow(place), i32(3))


def item(items: str, place: str) -> str:
    return op("i64.load", op("i32.add", narrow(items), offset(place)))


def cell(array: int, place: str) -> str:
    return op(f"i64.load offset={array}", offset(place))


def field(record: str, place: int) -> str:
    return op(f"i64.load offset={8 * place}", narrow(record))


def mixed(digest: str, value: str) -> str:
    return op(
        "i64.mul", op("i64.xor", op("i64.rotl", digest, const(29)), value), const(layout.MIXER)
    )


class Variable(str):
    """As code, it reads the variable."""

    def set(self, value: str) -> str:
        return f"{self[:-1].replace('.get', '.set')} {value})"

    def add(self, amount: str, type: str = "i64") -> str:
        return self.set(op(f"{type}.add", self, amount))


HEAP, PHASE, WORK, STREAM, EPOCH = (
    Variable(f"(global.get ${name})") for name in ("heap", "phase", "work", "stream", "epoch")
)


class Function:
    """`allocations` counts the places in its code so far that leave something on the heap.

    `copies` is how often unrolling repeats the code that is now being written.
    """

    def __init__(self, name: str, parameters: int) -> None:
        self.name = name
        self.parameters = [Variable(f"(local.get {n})") for n in range(parameters)]
        self.allocations = 0
        self.copies = 1
        self._types: list[str] = []
        self._labels = itertools.count()

    def local(self, type: str = "i64") -> Variable:
        self._types.append(type)
        return Variable(f"(local.get {len(self.parameters) + len(self._types) - 1})")

    def label(self) -> str:
        return f"$l{next(self._labels)}"

    def hold(self, value: str, type: str = "i64") -> tuple[str, str]:
        """Code that evaluates `value`, and code that gives it as often as it is needed."""
        if value.startswith(("(local.get", f"({type}.const")) and value.count("(") == 1:
            return "", value
        local = self.local(type)
        return local.set(value), local

    def hold_all(self, values: Sequence[str]) -> tuple[str, list[str]]:
        held = [self.hold(each) for each in values]
        return "".join(setup for setup, _ in held), [operand for _, operand in held]

    def using(self, value: str, then: Callable[[str], str]) -> str:
        setup, operand = self.hold(value)
        return setup + then(operand)

    def repeat(self, test: str, *body: str) -> str:
        again = self.label()
        return when(test, op(f"loop {again}", *body, op(f"br_if {again}", test)))

    def each(self, items: str, turn: Callable[[str], str]) -> str:
        """`items` must be held."""
        at, end, current = self.local("i32"), self.local("i32"), self.local()
        return (
            at.set(narrow(items))
            + end.set(op("i32.add", at, offset(length(items))))
            + self.repeat(
                op("i32.lt_u", at, end),
                current.set(op("i64.load", at)),
                turn(current),
                at.add(i32(8), "i32"),
            )
        )

    def unrolled(self, words: Sequence[int], turn: Callable[[str], str]) -> str:
        outer = self.copies
        self.copies *= len(words)
        code = "".join(turn(const(each)) for each in words)
        self.copies = outer
        return code

    def allocated(self, values: Sequence[str]) -> str:
        """The address of these words on the heap."""
        self.allocations += 1
        setup, words = self.hold_all(values)
        at = self.local("i32")
        stores = (op(f"i64.store offset={8 * n}", at, each) for n, each in enumerate(words))
        grown = HEAP.set(op("i32.add", at, i32(8 * len(words))))
        return "".join((setup, at.set(HEAP), grown, *stores, wide(at)))

    def text(self, body: str, result: str = "", is_exported: bool = False) -> str:
        return op(
            f"func ${self.name}",
            f'(export "{self.name}")' if is_exported else "",
            "(param i64)" * len(self.parameters),
            f"(result {result})" if result else "",
            op("local", *self._types),
            body,
        )
