"""Plays one game on the interpreter and on each build, and compares them at every entry."""

import datetime

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.engine.autoplay import Autoplayer, Lineup
from rulec.engine.holidays import HolidayDesk
from rulec.engine.trace import Step
from rulec.engine.tracer import Tracer
from tests import reference


class Stopped(Exception):
    """All met a fault or a refusal at the same step."""


class Lockstep:
    def __init__(self, rules, is_made_up=False):
        """The fast build joins in only where every entry `is_made_up` by the rules."""
        self.ruleset = rules.ruleset
        self.questions, self.entered = [], []
        self.interpreted = _Interpreted(rules)
        self.sides = [self.interpreted, _Plain(rules), _Tracing(rules)]
        self.sides += [_Fast(rules)] * is_made_up
        self._agree("the start", lambda side: side.start())

    @property
    def phase(self):
        return self.interpreted.game.phase

    def enter(self, name, arguments):
        self.entered.append(name)
        assert self._agree((name, arguments), lambda side: side.enter(name, arguments))

    def compare_reports(self):
        for source in (*self.ruleset.reports, *self.ruleset.statistics):
            self._agree(source.name, lambda side, source=source: side.rows(source))

    def autoplay(self, seed, generator="", strategy="", most=100_000):
        """Each side makes up the moves for itself. Then a simulation must reach the same end."""
        simulated = _Plain(self.interpreted.rules)
        simulated.start()
        simulated.seat(seed, generator, strategy)
        self._agree("the seating", lambda side: side.seat(seed, generator, strategy))
        for entry in range(1, most):
            if self.phase == ir.GAME_OVER:
                simulated.player.play_out(simulated.game)
                assert simulated.game.state() == self.interpreted.game.state
                return
            move = self._agree(f"move {entry}", lambda side, entry=entry: side.move(entry))
            assert move, f"stuck in {self.phase}"
            self.enter(*move)

    def _agree(self, what, step):
        expected, *others = [side.observe(step) for side in self.sides]
        for side, actual in zip(self.sides[1:], others, strict=True):
            assert actual == expected, f"the {side.build.value} machine differs at {what}"
        self.questions += expected["questions"]
        if "stop" in expected:
            raise Stopped(expected["stop"])
        return others[0]["result"]


class _Side:
    def __init__(self, rules):
        self.rules, self.ruleset = rules, rules.ruleset
        self.asked = []

    def observe(self, step):
        self.asked = []
        try:
            result = step(self)
        except (reference.Fault, runtime.Fault):
            return {"stop": "fault", "questions": self.asked}
        except (reference.Refusal, runtime.Refusal) as refusal:
            return {"stop": refusal.args, "questions": self.asked}
        return {"result": result, "questions": self.asked, "phase": self.game.phase, **self.view()}

    def enter(self, name, arguments):
        if is_accepted := self.game.accepts(name):
            self.apply(name, arguments)
        return is_accepted

    def dealer(self, question):
        """Rules by the question alone, so that every side hears the same."""
        text = None if getattr(question, "clash", ()) else question.text
        fields = question.definition, question.subject, question.clause, question.options
        self.asked.append((*fields, text, question.seen))
        number = len(text or "")
        if question.options:
            return question.options[number % len(question.options)]
        form = self.ruleset.definition[question.definition].type.present.form
        return {"number": number, "text": "ruled", "date": datetime.date(2026, 1, 1)}[form]


class _Interpreted(_Side):
    def start(self):
        self.game = reference.Interpreter(self.ruleset, self.dealer)

    def view(self):
        said, self.game.announcements = self.game.announcements, []
        return {"state": self.game.state, "said": said}

    def apply(self, name, arguments):
        self.game.enter(name, arguments)

    def rows(self, source):
        return self.game.rows(source)

    def seat(self, seed, generator, strategy):
        self.player = reference.Player(self.ruleset, seed, 1, generator, strategy)

    def move(self, entry):
        return self.player.next_move(self.game, entry)


class _Compiled(_Side):
    def apply(self, name, arguments):
        self.game.INPUTS[name].apply(self.game, *arguments)

    def rows(self, source):
        if isinstance(source, ir.Report):
            return list(self.game.REPORTS[source.name].rows(self.game))
        return list(self.game.STATISTICS[source.name](self.game))

    def seat(self, seed, generator, strategy):
        lineup = Lineup({"": strategy} if strategy else {}, generator=generator)
        self.player = Autoplayer(self.ruleset, type(self.game), lineup)
        self.player.start(seed)

    def move(self, entry):
        if (move := self.player.next_move(self.game)) is None:
            return None
        pairs = zip(self.ruleset.input[move[0]].event.parameters, move[1], strict=True)
        return move[0], tuple(
            each._replace(entry_id=entry) if hasattr(each, "entry_id") and not p.options else each
            for p, each in pairs
        )


class _Plain(_Compiled):
    build = Build.PLAIN

    def start(self):
        self.said = []
        desk = HolidayDesk()
        desk.ask = self.dealer
        desk.announce = desk.confide = lambda *announcement: self.said.append(announcement)
        self.game = self.rules.loaded(self.build).machine(desk)

    def view(self):
        said, self.said = self.said, []
        return {"state": self.game.state(), "said": said}


class _Fast(_Plain):
    build = Build.FAST


class _Tracing(_Compiled):
    build = Build.TRACING

    def start(self):
        self.tracer = Tracer(self.rules)
        self.tracer.dealer = self.dealer
        self.game = self.tracer.machine

    def view(self):
        said = [(*x[:2], *filter(None, [x.listener])) for x in self.tracer.step.announcements]
        self.tracer.open(Step(""))
        return {"state": self.game.state(), "said": said}
