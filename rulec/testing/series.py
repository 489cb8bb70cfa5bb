"""A seed's series of games, played on the plain machine as fast as it goes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import Factory, frozen

from rulec import runtime
from rulec.codegen import Build
from rulec.compiler import Rules
from rulec.diagnostics import Diagnostic, problem
from rulec.games.autoplay import Autoplayer, DeadEnd, Lineup
from rulec.games.calendar import CalendarDesk
from rulec.games.run import RulesFault
from rulec.games.values import Values
from rulec.testing.dealing import Deck, deal_from
from rulec.testing.gaps import Gap
from rulec.testing.improviser import needs_improvising

Key = tuple[str, str | None]
"""A statistic's name, and a group of it."""

_BREAKDOWNS = runtime.Fault, runtime.Refusal, RecursionError
_LARGEST_BATCH = 250


@frozen
class Series:
    """Game n is the same wherever, and among whichever others, it is played."""

    rules: Rules
    seed: int
    lineup: Lineup = Factory(Lineup)
    deck: Deck | None = None


class Player(CalendarDesk):
    """Plays games of a series, and is their made-up dealer. `asked` is of the latest game."""

    def __init__(self, series: Series) -> None:
        ruleset = series.rules._ir
        self.machine_class = series.rules._program(Build.FAST).machine
        self.values = Values(ruleset, self.machine_class)
        self.autoplayer = Autoplayer(ruleset, self.machine_class, series.lineup)
        self.asked: list[Gap] = []
        self._series = series
        self._answers: dict[tuple[Any, ...], Any] = {}
        self._number = 0
        if series.deck:
            deal_from(series.deck, self.autoplayer, ruleset, self.values)

    def ask(self, question: runtime.Question) -> Any:
        """Like a ruling, an answer stands while what the question rested on does."""
        matter = question.definition, question.subject, question.seen, question.options
        if matter not in self._answers:
            self._answers[matter] = self.autoplayer.answer(question)
            clause = " against ".join(question.clash) or question.clause
            self.asked.append((question.definition, clause))
        return self._answers[matter]

    def start(self, number: int) -> runtime.Machine:
        self._number, self._answers, self.asked = number, {}, []
        self.autoplayer.start(self._series.seed, number)
        return self.machine_class(self)

    def play(self, number: int) -> runtime.Machine:
        try:
            machine = self.start(number)
            self.autoplayer.play_out(machine)
        except _BREAKDOWNS as error:
            raise self._broken(error) from None
        return machine

    def figures(self, machine: runtime.Machine) -> dict[Key, list[int]]:
        """A finished game's statistics. Lists are pooled, and nothing is skipped."""
        found: dict[Key, list[int]] = {}
        try:
            for name, rows in machine.STATISTICS.items():
                for group, value in rows(machine):
                    if type(value) is not tuple:
                        values = [] if value is None else [value]
                    else:
                        values = [each for each in value if each is not None]
                    if values:
                        found.setdefault((name, group), []).extend(values)
        except _BREAKDOWNS as error:
            raise self._broken(error) from None
        return found

    def report(self, machine: runtime.Machine, name: str) -> list[tuple[Any, ...]]:
        try:
            return list(machine.REPORTS[name].rows(machine))
        except _BREAKDOWNS as error:
            raise self._broken(error) from None

    def _broken(self, error: Exception) -> RulesFault:
        rules, seed = self._series.rules, self._series.seed
        return RulesFault(
            Diagnostic(
                f"The rules break down. {error}",
                place=f"{rules.name}@{rules.version}, game {self._number:,} of seed {seed}",
                hint="`rulec test` looks for such games, shrinks them and names the clause.",
            )
        )


def check_playable(series: Series) -> None:
    """Refuses a wrong lineup, or rules that cannot play themselves, before any worker starts."""
    player = Player(series)
    machine = player.start(1)
    try:
        player.autoplayer.play_out(machine)
    except DeadEnd:
        for input in series.rules._ir.inputs:
            if needs_improvising(input, type(machine)) and machine.accepts(input.name):
                origin = input.event.origin
                sort = "strategy" if input.manner == "chosen" else "generator"
                raise problem(
                    f"Nothing in the rules makes up `{input.name}`, so no game can be simulated.",
                    place=f"{origin.path}:{origin.line}",
                    hint=f"Add `{sort} for {input.name}`, saying what to `choose`.",
                ) from None
    except _BREAKDOWNS:
        pass  # The first game will report it.


def batches(games: int) -> Iterator[range]:
    """The numbers of the games, in runs short enough to share out and to show progress."""
    if games < 1:
        raise problem("The number of games must be at least 1.")
    size = max(1, min(_LARGEST_BATCH, games // 40))
    return (range(first, min(first + size, games + 1)) for first in range(1, games + 1, size))
