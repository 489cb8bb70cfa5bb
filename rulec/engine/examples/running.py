"""Runs an example up to its first failure, and words that."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rulec import ir, runtime
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic, RulecError, warning
from rulec.engine.examples.script import Audience, Script, Unmet
from rulec.engine.run import Run


class ExampleOutcome(NamedTuple):
    """`fired` holds the cases and statements that the example ran.

    If it fails before it can judge what it expects, `obstacle` is what stopped it.
    """

    example: ir.Example
    failure: Diagnostic | None
    fired: frozenset[ir.Origin]
    obstacle: Diagnostic | None = None


_outcomes = WeakKeyDictionary[type[runtime.Machine], dict[str, ExampleOutcome]]()
"""By machine and title. Several parts of a review ask how the same example ends."""


def run_examples(rules: CompiledRules) -> list[ExampleOutcome]:
    return [run_example(rules, example) for example in rules.ruleset.examples]


def may_lapse(ruleset: ir.Ruleset, illustration: ir.Example) -> bool:
    """Whether an amendment came after it. If it then fails, the book just leaves it out."""
    return bool(ruleset.amendments) and illustration.origin.amendment != ruleset.version


def untrue_illustrations(rules: CompiledRules) -> dict[str, Diagnostic]:
    """A notice for each illustration that these rules no longer bear out, by its name."""
    hint = "To keep it, tell it anew with `replace example`, in the logic of that clause."
    return {
        each.name: warning(
            f'The book leaves out the illustration "{each.name}" of clause {each.origin.clause},'
            " since it is no longer true.",
            hint=hint,
        )
        for each in rules.ruleset.illustrations
        if run_example(rules, each).failure
    }


def run_example(
    rules: CompiledRules,
    example: ir.Example,
    attach: Callable[[Run], None] | None = None,
    audience: Audience | None = None,
) -> ExampleOutcome:
    """`attach` is given the example's game before it starts, to watch it."""
    if attach or audience:
        script = Script(rules, audience)
        if attach:
            attach(script.run)
        return _performed(script, example)
    known = _outcomes.setdefault(rules.loaded(Build.CHECKING).machine, {})
    if example.name not in known:
        known[example.name] = _performed(Script(rules), example)
    return known[example.name]


def _performed(script: Script, example: ir.Example) -> ExampleOutcome:
    cause, obstacle = "", None
    try:
        script.perform(example)
    except runtime.NeedsRuling as stop:
        obstacle = Diagnostic(cause := f"The rules ask the dealer: {stop}")
    except Unmet as stop:
        cause = str(stop)
    except runtime.Refusal as stop:
        obstacle = Diagnostic(cause := str(stop))
    except (runtime.Fault, RecursionError) as stop:
        obstacle = Diagnostic(
            cause := str(stop), place=script.origin.place if script.origin else ""
        )
    except RulecError as error:
        obstacle = error.diagnostics[0]
        cause = f"{obstacle.message} {obstacle.place or obstacle.hint}".strip()
    failure = None
    if cause:
        origin = script.line or example.origin
        which = f'The example "{example.name}" of clause {example.origin.clause}'
        message = f"{which} fails at `{origin.words}`. {cause}"
        failure = Diagnostic(message, place=f"{origin.path}:{origin.line}")
    fired = frozenset(script.origins[site] for site in script.fired)
    return ExampleOutcome(example, failure, fired, obstacle)
