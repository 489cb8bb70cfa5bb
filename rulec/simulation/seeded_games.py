"""A seed's series of games, on the Python machines."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from attrs import Factory, frozen

from rulec import runtime
from rulec.agents.players import needs_python, seated
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import CommandHint, Diagnostic, problem
from rulec.engine.autoplay import Autoplayer, DeadEnd, Lineup, generate, lacks_advice
from rulec.engine.codec import Codec
from rulec.engine.holidays import HolidayDesk
from rulec.engine.run import RulesFault, Run
from rulec.engine.tracer import Tracer
from rulec.lowering.playing import MOST_ENTRIES
from rulec.runtime import Value, Values
from rulec.simulation.batch import Batch, Column, Key
from rulec.simulation.checklist_deck import Deck, deal_from
from rulec.simulation.gap_counts import Gap
from rulec.wasm import Figure

_BREAKDOWNS = runtime.Fault, runtime.Refusal, RecursionError
_BATCH_WORK = 1_000_000
_LARGEST_BATCH = 25_000
_SEARCHED_GAME = 200_000


@frozen
class Series:
    """Game n is the same wherever, and among whichever others, it is played."""

    rules: CompiledRules
    seed: int
    lineup: Lineup = Factory(Lineup)
    deck: Deck | None = None


class MadeUpDealer(HolidayDesk):
    """Like a ruling, an answer stands while what the question rested on does."""

    def __init__(self, player: Autoplayer) -> None:
        self.asked: list[Gap] = []
        self.observer: Callable[[runtime.Question], None] | None = None
        self._player = player
        self._answers: dict[object, Value] = {}

    def ask(self, question: runtime.Question) -> Value:
        matter = question.definition, question.subject, question.seen, question.options
        if matter not in self._answers:
            if self.observer:
                self.observer(question)
            self._answers[matter] = self._player.answer(question)
            clause = " against ".join(citation for citation, _ in question.clash) or question.clause
            self.asked.append((question.definition, clause))
        return self._answers[matter]


class PlainRunner:
    """Plays games of a series. `asked` holds the latest one's gaps, and `length` its entries."""

    def __init__(self, series: Series) -> None:
        self.machine_class = series.rules.loaded(Build.PLAIN).machine
        self.autoplayer = autoplayer(series, self.machine_class)
        self.asked: list[Gap] = []
        self._series = series
        self.length = self._number = 0

    def play(
        self,
        number: int,
        observer: Callable[[runtime.Question, runtime.Machine], None] | None = None,
    ) -> runtime.Machine:
        """`observer` sees each new question, with the machine as it then stands."""
        dealer = MadeUpDealer(self.autoplayer)
        self._number, self.asked = number, dealer.asked
        self.autoplayer.start(self._series.seed, number)
        try:
            machine = self.machine_class(dealer)
            dealer.observer = (lambda question: observer(question, machine)) if observer else None
            self.length = self.autoplayer.play_out(machine)
        except _BREAKDOWNS as error:
            raise self._broken(error) from None
        return machine

    def batch(self, number: int, machine: runtime.Machine) -> Batch:
        """The figures of the latest game. Lists are pooled, and nothing is skipped."""
        found: dict[Key, list[int]] = {}
        for gap in self.asked:
            found.setdefault((Figure("gap", *gap), None), []).append(1)
        try:
            for name, rows in machine.STATISTICS.items():
                machine.work_done = 0
                for group, value in rows(machine):
                    pooled = value if isinstance(value, tuple) else (value,)
                    if values := [int(each) for each in pooled if isinstance(each, int)]:
                        key = Figure("statistic", name), group if isinstance(group, str) else None
                        found.setdefault(key, []).extend(values)
        except _BREAKDOWNS as error:
            raise self._broken(error) from None
        columns = {key: Column.of_one_game(values) for key, values in found.items()}
        return Batch(range(number, number + 1), columns)

    def report(self, machine: runtime.Machine, name: str) -> list[Values]:
        machine.work_done = 0
        try:
            return list(machine.REPORTS[name].rows(machine))
        except _BREAKDOWNS as error:
            raise self._broken(error) from None

    def _broken(self, error: Exception) -> RulesFault:
        """The plain machine does not know which clause it was in, but a traced one does."""
        if not isinstance(error, DeadEnd):
            play_traced(self._series, self._number)
        return _breakdown(self._series, self._number, Diagnostic(str(error)))


def game_length(series: Series) -> int:
    """How much work the first game is, in entries. Raises if it breaks down."""
    if needs_python(series.rules.ruleset, series.lineup):
        return _SEARCHED_GAME
    machine = series.rules.loaded(Build.FAST).machine
    (player := autoplayer(series, machine)).start(series.seed)
    try:
        return player.play_out(machine(MadeUpDealer(player)))
    except _BREAKDOWNS:
        return play_traced(series)


def play_traced(series: Series, number: int = 1) -> int:
    """Plays a game traced, which limits its work and locates a mistake. Gives its length."""
    return len(traced_game(series, number).steps)


def traced_game(
    series: Series,
    number: int = 1,
    attach: Callable[[Run], None] | None = None,
    observer: Callable[[runtime.Question], None] | None = None,
) -> Run:
    """`attach` is given the game before it starts, to watch it, and `observer` each question."""
    run = Run(Tracer(series.rules))
    if attach:
        attach(run)
    player = autoplayer(series, type(run.machine))
    player.start(series.seed, number)
    dealer = MadeUpDealer(player)
    dealer.observer, run.tracer.dealer = observer, dealer.ask
    try:
        run.play()
        generate(run, player, most=MOST_ENTRIES)
    except RulesFault as fault:
        for input in run.accepted() if not fault.diagnostics[0].place else ():
            if lacks_advice(input, type(run.machine)):
                sort = "strategy" if input.manner == "chosen" else "generator"
                raise problem(
                    f"Nothing in the rules makes up `{input.name}`, so no game can be simulated.",
                    place=input.event.origin.place,
                    hint=f"Add `{sort} for {input.name}`, saying what to `choose`.",
                ) from None
        raise _breakdown(series, number, fault.diagnostics[0]) from None
    return run


def autoplayer(series: Series, machine: type[runtime.Machine]) -> Autoplayer:
    ruleset = series.rules.ruleset
    player = seated(series.rules, machine, series.lineup)
    if series.deck:
        deal_from(series.deck, player, ruleset, Codec(ruleset, machine))
    return player


def _breakdown(series: Series, number: int, cause: Diagnostic) -> RulesFault:
    game = f"game {number:,} of seed {series.seed} under {series.rules}"
    message = f"The rules break down in {game}. {cause.message}"
    hint = CommandHint.of("`rulec test` looks for such games, and shrinks them.")
    return RulesFault(Diagnostic(message, place=cause.place, hint=hint))


def batches(games: int, length: int) -> Iterator[range]:
    """The numbers of games of about this `length`, in runs short enough to share out."""
    if games < 1:
        raise problem("The number of games must be at least 1.")
    size = max(1, min(_LARGEST_BATCH, _BATCH_WORK // max(1, length), -(-games // 2)))
    return (range(first, min(first + size, games + 1)) for first in range(1, games + 1, size))
