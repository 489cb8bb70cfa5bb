"""What is the dealer's alone. All of it follows from one mark: a report that is `private`."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import Source
from rulec.engine.facts import Fact, Ruling
from rulec.runtime import plain
from rulec.serialise import texts_of

PRIVATE = "(private)"
WITHHELD = "This was about something that is not public."
_SHORTEST_TELLING = 4
_WORD = re.compile(r"\w+(?:['’]\w{2,})?")
CONTACT = re.compile(
    r"\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+|\(?\b[0-9]{3}\)?[ .-][0-9]{3}[ .-][0-9]{4}\b"
)
"""An e-mail address, or a telephone number."""
_MONEY = r"[$£€] ?[0-9]+(?:[.,][0-9]+)*|\b[0-9]+(?:[.,][0-9]+)* ?(?:dollars?|bucks|USD)\b"
_TRACKING = r"\b(?:1Z[0-9A-Z]{16}|[A-Z]{0,2}[0-9]{9,}[A-Z]{0,2}|[0-9]{4}(?: [0-9]{2,4}){3,})\b"
_NEVER_PUBLIC = re.compile(f"{CONTACT.pattern}|{_MONEY}|{_TRACKING}")


@frozen
class Veil:
    """Masks these runs of words in a text, whatever their accents, case and punctuation."""

    runs: frozenset[tuple[str, ...]] = frozenset()
    rules: Sequence[Source] = ()
    """A town or a team that these name gives nothing away."""

    def __call__(self, text: str) -> str:
        found = [*_WORD.finditer(text)] if self.runs else []
        spelled = [plain(each[0]) for each in found]
        hidden: set[int] = set()
        for start, length in itertools.product(range(len(found)), (1, 2)):
            run = tuple(spelled[start : start + length])
            if run in self.runs and not self._is_named(run):
                hidden.update(range(start, start + len(run)))
        for last in sorted((each for each in hidden if each + 1 not in hidden), reverse=True):
            first = next(each for each in range(last, -1, -1) if each - 1 not in hidden)
            text = text[: found[first].start()] + PRIVATE + text[found[last].end() :]
        return text

    def _is_named(self, run: Sequence[str]) -> bool:
        cell = rf"[|,] *{' '.join(map(re.escape, run))}\b"
        return any(re.search(cell, each.text, re.I) for each in self.rules)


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

    def is_read_by(self, logic: object) -> bool:
        return self.is_kept and not self.states.isdisjoint(self._footprints.of(logic).reads)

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
        runs = {run for text in texts_of([*values, *answers]) for run in telling_runs(text)}
        veil = Veil(frozenset(runs), self._rules.texts.base + self._rules.texts.common)
        because, by = (veil(_NEVER_PUBLIC.sub(PRIVATE, x)) for x in (ruling.because, ruling.by))
        return evolve(ruling, because=because, by=by)

    def _copies(self, inputs: Iterable[ir.Input]) -> set[str]:
        of = self._footprints.of_callee
        written = (of(each.event).writes for each in inputs if self.touches(each))
        return set[str]().union(*written) - self.published - self.states - {ir.PHASE}


@functools.lru_cache(maxsize=8)
def privacy_of(rules: CompiledRules) -> Privacy:
    return Privacy(rules)


def telling_runs(text: str) -> list[tuple[str, ...]]:
    """What would give a private text away: any two of its words in a row, or its only word."""
    words = [plain(each) for each in _WORD.findall(text)]
    runs: list[tuple[str, ...]] = [*itertools.pairwise(words)] or [(*words,)]
    return [each for each in runs if len("".join(each)) >= _SHORTEST_TELLING]


def withheld(ruling: Ruling) -> Ruling:
    """That it was made, and under which clause, is all that is left."""
    return evolve(ruling, subject=[], seen=[], answer=PRIVATE, question=WITHHELD, because="", by="")
