"""What generators leave out of made-up games: a set-up, and values that only a draft names."""

from __future__ import annotations

import datetime
import random
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from attrs import Factory, frozen

from rulec import ir, runtime
from rulec.engine.autoplay import Autoplayer, Move
from rulec.engine.codec import BadValue, Codec
from rulec.engine.facts import Fact
from rulec.runtime import Advice, Value, Values
from rulec.serialise import Json

NAMES = ("Pat", "Sam", "Lee")
_FIRST_DAY, _DAYS = datetime.date(2026, 1, 1), range(365)
_SET_UP_ENTRIES, _SHARE_SET_UP = 6, 0.85
_SHARE_JOINED = 0.05


class Variation(NamedTuple):
    """One of the `values` takes the place of what was made up, in this `share` of the entries."""

    share: float
    values: Sequence[Json]


@frozen
class Variety:
    """`variations` are keyed by a record and its field, or by an input and its parameter.

    A list that is `joined` sometimes takes the items of earlier ones too. Every version gets the
    same entries, less what it has no field or value for.
    """

    variations: Mapping[tuple[str, str], Variation] = Factory(dict)
    joined: Sequence[tuple[str, str]] = ()

    def set_up(self, ruleset: ir.Ruleset, game: int) -> Iterator[Fact]:
        """Yields a game's set-up. Every third game has none."""
        for input in (each for each in ruleset.inputs if each.is_setup and game % 3):
            luck, parameters = random.Random(f"{input.name} {game}").random, input.event.parameters
            if parameters and not any(
                x.options or x.type.core.form == "record" for x in parameters
            ):
                keys = ruleset.values_of(parameters[0].type)
                for key in keys or [None] * (_SET_UP_ENTRIES if len(parameters) > 1 else 1):
                    given = {x.name: _any(ruleset, x, luck) for x in parameters}
                    given |= {parameters[0].name: key} if isinstance(key, str) else {}
                    yield from [Fact(input.name, given)] if luck() < _SHARE_SET_UP else ()

    def vary(self, player: Autoplayer, ruleset: ir.Ruleset, codec: Codec) -> VarietyStreams:
        """Rewires a player. The result must be told of each game before it starts."""
        streams = VarietyStreams()

        def varied(move: Move) -> Move:
            input = ruleset.input[move.name]
            if input.manner != "observed":
                return move
            return move._replace(
                advise=_Varier(self, input, ruleset, codec, streams).around(move.advise)
            )

        if self.variations or self.joined:
            player.rewire(varied)
        return streams


class VarietyStreams:
    """Each input has its own, so that two versions stay in step for as long as they can."""

    def __init__(self) -> None:
        self._game = 0
        self._luck: dict[str, runtime.Random] = {}
        self.recent: dict[tuple[str, str], deque[Value]] = {}

    def start(self, game: int) -> None:
        self._game, self._luck, self.recent = game, {}, {}

    def of(self, input: str) -> runtime.Random:
        if input not in self._luck:
            self._luck[input] = random.Random(f"variety {input} {self._game}").random
        return self._luck[input]


class _Varier:
    def __init__(
        self,
        variety: Variety,
        input: ir.Input,
        ruleset: ir.Ruleset,
        codec: Codec,
        streams: VarietyStreams,
    ) -> None:
        self._variety, self._input, self._ruleset = variety, input, ruleset
        self._codec, self._streams = codec, streams

    def around(self, advise: Advice) -> Advice:
        def varied(machine: runtime.Machine, stream: runtime.Random) -> Values | None:
            if (arguments := advise(machine, stream)) is None:
                return None
            parameters = self._input.event.parameters
            given = self._varied(self._input.name, parameters, arguments)
            return tuple(self._record(x, y) for x, y in zip(parameters, given, strict=True))

        return varied

    def _record(self, parameter: ir.Parameter, value: Value) -> Value:
        if parameter.options or parameter.type.form != "record" or not isinstance(value, tuple):
            return value
        record = self._ruleset.record[parameter.type.name]
        return tuple.__new__(type(value), self._varied(record.name, record.fields, value))

    def _varied(
        self, owner: str, parts: Sequence[ir.Variable | ir.Parameter], values: Values
    ) -> list[Value]:
        luck, varied = self._streams.of(self._input.name), list(values)
        places = {each.name: place for place, each in enumerate(parts)}
        for key in (each for each in self._variety.joined if each[0] == owner):
            recent = self._streams.recent.setdefault(key, deque(maxlen=2))
            is_joined, place = luck() < _SHARE_JOINED, places.get(key[1])
            if place is not None and isinstance(own := values[place], tuple) and own:
                varied[place] = tuple(dict.fromkeys((*own, *recent))) if is_joined else own
                recent.append(own[0])
        for (name, part), (share, options) in self._variety.variations.items():
            if name == owner and luck() < share:
                json = runtime.pick(luck, options)
                with suppress(BadValue, KeyError):
                    varied[places[part]] = self._codec.decode(parts[places[part]].type, json)
        return varied


def _any(ruleset: ir.Ruleset, parameter: ir.Parameter, luck: runtime.Random) -> Json:
    match parameter.type.present.form:
        case "number":
            number = runtime.pick(luck, range(1, _SET_UP_ENTRIES + 1))
            return parameter.range.clamped(number) if parameter.range else number
        case "date":
            return (_FIRST_DAY + datetime.timedelta(runtime.pick(luck, _DAYS))).isoformat()
        case "kind":
            return str(runtime.pick(luck, ruleset.values_of(parameter.type.present)))
        case "truth":
            return luck() < 0.5
        case "list":
            return []
    return runtime.pick(luck, NAMES)
