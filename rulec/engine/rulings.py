"""Makes a ruling out of the dealer's answer, or refuses the answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve

from rulec import ir, runtime
from rulec.diagnostics import problem
from rulec.engine.codec import BadValue, Codec, Json, describe, json_words
from rulec.engine.facts import Ruling
from rulec.engine.run import Asked, Run
from rulec.engine.trace import Evaluation, Step
from rulec.engine.tracer import Tracer


def answering(run: Run, answer: object) -> Ruling:
    if not isinstance(run.stop, Asked):
        hint = "To overrule what the rules did decide, name it with `--override`."
        raise problem("The game has no open question.", hint=hint)
    question, tracer = run.stop.question, run.tracer
    type = run.ruleset.definition[question.definition].type
    given = _read_answer(tracer.codec, type, answer, question.options)
    return evolve(unanswered(tracer, question), answer=given)


def unanswered(tracer: Tracer, question: runtime.Question) -> Ruling:
    return Ruling(
        question.definition,
        tracer.encode_subject(question.definition, question.subject),
        tracer.grounds(question),
        None,
        question.clause,
        question.text,
    )


def overriding(
    run: Run, entry: Step, evaluation: Evaluation, answer: object, just_once: bool
) -> Ruling:
    """Replaces the value of one use of a definition, which `entry` made.

    Unless it is `just_once`, it holds in any entry where the rules say the same of its subject.
    """
    definition, values = run.ruleset.definition[evaluation.name], run.tracer.codec
    given = _read_answer(values, definition.type, answer, None)
    by_rule = in_words(definition, evaluation.subject, evaluation.rules_value, capital=False)
    if given == values.encode(definition.type, evaluation.value):
        raise problem(f"{in_words(definition, evaluation.subject, evaluation.value)} already.")
    return Ruling(
        definition.id,
        run.tracer.encode_subject(definition.id, evaluation.subject),
        [values.encode(definition.type, evaluation.rules_value)],
        given,
        (evaluation.origin or definition.origin).clause,
        f"By the rules, {by_rule}.",
        is_override=True,
        entry=entry.after if just_once else None,
    )


def in_words(
    definition: ir.Definition,
    subject: Sequence[Any],
    value: Any,
    capital: bool = True,
    say: Callable[[Any], str] = describe,
) -> str:
    """Such as `The owner of entry 12 (Jim Kelly, Bills, QB) is Bills`."""
    whose = " and ".join(map(say, subject))
    if definition.is_predicate:
        name, _, claim = definition.name.rpartition(" is ")
        words = f"{whose or f'the {name}'} is {'' if value else 'not '}{claim}"
    else:
        verb = "are" if definition.type.present.form == "list" else "is"
        words = f"the {definition.name}{f' of {whose}' if whose else ''} {verb} {say(value)}"
    return words[0].upper() + words[1:] if capital else words


def ruling_text(ruling: Ruling) -> str:
    who = f" by {ruling.by}" if ruling.by else ""
    verb = "Overruled" if ruling.is_override else "Ruled"
    return " ".join(
        f"Ruling {ruling.id}{who} on {ruling.date} ({ruling.clause}): {ruling.question}"
        f" {verb}: {json_words(ruling.answer)}. Reason: {ruling.because}".split()
    )


def ruling_json(ruling: Ruling) -> dict[str, Json]:
    shown = ("id", "clause", "definition", "subject", "question", "answer", "because", "by", "date")
    return {**{name: getattr(ruling, name) for name in shown}, "override": ruling.is_override}


def _read_answer(
    values: Codec, type: ir.Type, answer: object, options: Sequence[Any] | None
) -> Json:
    text = runtime.show(answer).strip()
    try:
        if not text:
            raise BadValue("The answer is empty.")
        if type.form == "optional" and text.lower() == "nothing" and options is None:
            return None
        if type.core.form == "record" and options is not None:
            # A record cannot be typed, so it is named by its words or its place among the options.
            named = [
                each
                for p, each in enumerate(options, 1)
                if text in (str(p), describe(each), json_words(values.encode(type, each)))
            ]
            if len(named) != 1:
                raise BadValue("")
            return values.encode(type, named[0])
        json = values.read(type, text)
        chosen = (
            values.decode(type, json) if options is None else values.choose(type, json, options)
        )
        return values.encode(type, chosen)
    except BadValue as error:
        hint = f"The answer can be {values.listed(options)}." if options else str(error)
        raise problem(f"`{text}` is not an allowed answer.", hint=hint) from None
