"""Plays a game on the interpreter and on the WebAssembly module, and compares them."""

import pytest

from rulec import ir, wasm
from rulec.engine.autoplay import Lineup, generators_of
from rulec.simulation import native
from rulec.simulation.seeded_games import Series
from rulec.wasm.layout import LONGEST_TEXT
from tests import reference
from tests.reference.interpreter import Refusal

_EVERY_ENTRY_UNTIL = 24


def compare(rules, seed, game=1, generator="", strategy=""):
    """Gives how it ended: `over`, `stopped` on both, `clash` or `outgrown`.

    A module gives a clash up. It may also give up a game in which a text is over its stated limit,
    so such a game is compared up to the entry that makes that text.
    """
    asked = {}
    player = reference.Player(rules.ruleset, seed, game, generator, strategy)

    def dealer(question):
        if question.text is None:
            raise _Clash
        matter = question.definition, question.subject, question.seen, question.options
        if matter not in asked:
            asked[matter] = player.answer(question)
        return asked[matter]

    interpreter = reference.Interpreter(rules.ruleset, dealer)
    interpreter.on_text = _check_length
    series = Series(rules, seed, Lineup({"": strategy}, {}, generator))
    try:
        return _side_by_side(series, game, player, interpreter, asked)
    except _Outgrown:
        return "outgrown"


def _check_length(text):
    if len(text.encode()) > LONGEST_TEXT:
        raise _Outgrown


def _side_by_side(series, game, player, interpreter, asked):
    ruleset = interpreter.ruleset
    states = [wasm.DigestedReport(each.id) for each in ruleset.states]
    reports = [
        wasm.DigestedReport(x.name, tuple(y.name for y in x.columns)) for x in ruleset.reports
    ]
    advice = *generators_of(ruleset), "random", *(each.name for each in ruleset.strategies)
    task = wasm.Task(
        advice,
        statistics=tuple(each.name for each in ruleset.statistics),
        listed=(wasm.DigestedReport(ir.PHASE), *states, *reports),
    )
    module = native.Module(series, task)
    assert not module.notice
    instance, entries = native.Instance(module), 0
    while interpreter.phase != ir.GAME_OVER:
        entries += 1
        try:
            move = player.next_move(interpreter, entries)
            reference.operations.demand(move, "stuck")
            interpreter.enter(*move)
        except (reference.Fault, Refusal, _Clash) as stop:
            with pytest.raises(native.GaveUp):
                instance.play(game, entries)
            return "clash" if isinstance(stop, _Clash) else "stopped"
        if entries < _EVERY_ENTRY_UNTIL or entries % 97 == 0 or interpreter.phase == ir.GAME_OVER:
            instance.play(game, entries)
            assert instance.rows(wasm.DigestedReport(ir.PHASE)) == [(None, interpreter.phase)]
            for each in states:
                assert dict(instance.rows(each)) == _changed(interpreter, each.name), (
                    entries,
                    each,
                )
    for report, each in zip(ruleset.reports, reports, strict=True):
        _agree(
            lambda x=report: interpreter.rows(x), lambda x=each: _rows_at_the_end(module, game, x)
        )
    _agree(lambda: _figures(interpreter, len(asked)), lambda: _tallied(module, game))
    return "over"


class _Clash(Exception):
    pass


class _Outgrown(Exception):
    pass


def _agree(expected, actual):
    try:
        wanted = expected()
    except (reference.Fault, _Clash):
        with pytest.raises(native.GaveUp):
            actual()
    else:
        assert actual() == wanted


def _changed(interpreter, id):
    state = interpreter.ruleset.state[id]
    if state.key is None:
        return {None: interpreter.state[id]}
    start = interpreter.value(state.start, {})
    return {key: value for key, value in interpreter.state[id].items() if value != start}


def _rows_at_the_end(module, game, output):
    instance = native.Instance(module)
    assert instance.play(game)
    return instance.rows(output)


def _figures(interpreter, questions):
    found = {}
    for statistic in interpreter.ruleset.statistics:
        for group, value in interpreter.rows(statistic):
            values = value if isinstance(value, tuple) else [value]
            found.setdefault((statistic.name, group), []).extend(x for x in values if x is not None)
    return questions, {key: sorted(values) for key, values in found.items() if values}


def _tallied(module, game):
    columns = native.Instance(module).batch(range(game, game + 1)).columns
    values = {
        (figure.name, group): sorted(
            x for x, times in column.histogram.items() for _ in range(times)
        )
        for (figure, group), column in columns.items()
        if figure.sort == "statistic"
    }
    return sum(y.counts[0] for (x, _), y in columns.items() if x.sort == "gap"), values
