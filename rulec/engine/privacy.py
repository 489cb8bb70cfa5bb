"""What is the dealer's alone. All of it follows from one mark: a report that is `private`."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable, Iterator

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.engine.facts import Fact, Ruling
from rulec.serialise import texts_of

PRIVATE = "(private)"
WITHHELD = "This was about something that is not public."
_SHORTEST_TELLING = 4


class Privacy:
    """The sets hold the ids of states and definitions, and the names of inputs.

    A state is private if a private report reads it, and the set-up writes it or nothing public
    reads it. A public report that does read one, as of an opened envelope, is its author's choice.
    """

    def __init__(self, rules: CompiledRules) -> None:
        self._rules, self._footprints = rules, ir.Footprints(ruleset := rules.ruleset)

        def of(*logic: Iterable[object]) -> ir.Footprint:
            return self._footprints.of(tuple(itertools.chain(*logic)))

        private = of(each for each in ruleset.reports if each.is_private)
        self.is_kept = any(each.is_private for each in ruleset.reports)
        public = [each for each in ruleset.reports if not each.is_private]
        said = [*ir.find((ruleset.procedures, ruleset.all_events), ir.Say)]
        self.published = of(public, said).reads
        setup = [each for each in ruleset.inputs if each.is_setup and self.is_kept]
        play = [each for each in ruleset.inputs if not each.is_setup]
        written = of(each.event for each in setup).writes
        self.states = private.reads & written | (private.reads | written) - self.published
        self.states -= {ir.PHASE}
        # Whatever is worked out from a private state is private too, unless it is published.
        while copies := self._copies(play):
            self.states |= copies
        typed = [each for each in play if each.manner == "observed"]
        self.inputs = {each.name for each in setup}
        self.inputs |= {
            x.name for x in typed if of([x.event]).writes & self.states - self.published
        }
        self.face_down = {
            x.name for x in typed if of([x.event]).writes & private.reads - {ir.PHASE}
        }
        """Inputs whose entries the public sees once the game is over, such as stacked cards."""
        in_play = of(public, (each.event for each in play)).definitions
        self._aside = (private.definitions | of(x.event for x in setup).definitions) - in_play

    def hides(self, input: str, is_over: bool) -> bool:
        return input in self.inputs or (not is_over and input in self.face_down)

    def touches(self, input: ir.Input) -> bool:
        return not self.states.isdisjoint(self._footprints.of_callee(input.event).reads)

    def covers(self, definition: str) -> bool:
        """Whether it reads a private state, or serves only the set-up and private reports."""
        found = self._rules.ruleset.definition.get(definition)
        reads = self._footprints.of_callee(found).reads if found else set()
        return definition in self._aside or not self.states.isdisjoint(reads)

    def published_ruling(
        self, ruling: Ruling, facts: Iterable[Fact], rulings: Iterable[Ruling]
    ) -> Ruling:
        """`facts` and `rulings` are its game's, whose private texts its reason must not repeat."""
        if self.covers(ruling.definition):
            return withheld(ruling)
        values = [dict(x.arguments) for x in facts if x.input in self.inputs]
        answers = [x.answer for x in rulings if self.covers(x.definition)]
        because = ruling.because
        for text in sorted(self._telling(texts_of([*values, *answers]), because), key=len)[::-1]:
            because = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", PRIVATE, because, flags=re.I)
        return evolve(ruling, because=because)

    def _telling(self, texts: Iterable[str], within: str) -> Iterator[str]:
        """A town or a team that the rules themselves name gives nothing away."""
        within, sources = within.casefold(), self._rules.texts.base
        for text in {each.casefold() for each in texts if len(each) >= _SHORTEST_TELLING}:
            cell = rf"[|,] *{re.escape(text)}\b"
            if text in within and not any(re.search(cell, x.text, re.I) for x in sources):
                yield text

    def _copies(self, inputs: Iterable[ir.Input]) -> set[str]:
        of = self._footprints.of_callee
        written = (of(each.event).writes for each in inputs if self.touches(each))
        return set[str]().union(*written) - self.published - self.states - {ir.PHASE}


@functools.lru_cache(maxsize=8)
def privacy_of(rules: CompiledRules) -> Privacy:
    return Privacy(rules)


def withheld(ruling: Ruling) -> Ruling:
    """That it was made, and under which clause, is all that is left."""
    return evolve(ruling, subject=[], seen=[], answer=PRIVATE, question=WITHHELD, because="")
