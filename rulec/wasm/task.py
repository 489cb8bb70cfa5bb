"""What a module is compiled for, and what its host needs to know of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from attrs import frozen

from rulec import ir
from rulec.wasm.layout import Image


class DigestedReport(NamedTuple):
    """Some columns of a report, or the keys and values at which a state has left its start."""

    name: str
    columns: tuple[str, ...] | None = None

    @classmethod
    def of(cls, report: ir.Report) -> DigestedReport:
        return cls(report.name, tuple(each.name for each in report.columns))

    def types(self, ruleset: ir.Ruleset) -> list[ir.Type]:
        if self.columns is not None:
            types = {each.name: each.type for each in ruleset.report[self.name].columns}
            return [types[each] for each in self.columns]
        state = ruleset.state.get(self.name)
        return [state.key or ir.NOTHING, state.type] if state else [ir.NOTHING, ir.TEXT]


@frozen
class Task:
    """A module holds no code but what its task needs.

    `advice` names the strategies and generators that a lineup may ask for, `choices` each side and
    parameter that it may fix, and `deck` the record that real cards stand in for.
    Each game gets one digest of the `digested` outputs. The `listed` ones can be read after a game.
    """

    advice: tuple[str, ...] = ()
    choices: tuple[tuple[str, str], ...] = ()
    deck: str | None = None
    statistics: tuple[str, ...] = ()
    has_properties: bool = False
    digested: tuple[DigestedReport, ...] = ()
    listed: tuple[DigestedReport, ...] = ()


class Figure(NamedTuple):
    """Something that a module tallies. The name of a gap is its definition's."""

    sort: Literal["statistic", "gap", "property", "digest", "length"]
    name: str = ""
    clause: str = ""


@frozen
class EmittedWasm:
    """A module, and the addresses at which the host tells it of a series.

    `salts` is by stream. `advice` is by input, with the names that its numbers stand for.
    `choices` is by input, side and the parameter's place.
    """

    text: str
    image: Image
    figures: Sequence[Figure]
    salts: Mapping[str, int]
    key: int
    advice: Mapping[str, tuple[int, Sequence[str]]]
    choices: Mapping[tuple[str, str, int], int]
    deck: int
