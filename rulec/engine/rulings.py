"""Makes a ruling out of the dealer's answer, or refuses the answer."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulec import ir, runtime
from rulec.diagnostics import CommandHint, problem
from rulec.engine.codec import BadValue, Codec
from rulec.engine.display import brief, choices, compact, statement, words
from rulec.engine.facts import Ruling
from rulec.engine.run import Asked, Run
from rulec.engine.trace import Evaluation, Step
from rulec.engine.tracer import Tracer
from rulec.english import capitalised
from rulec.runtime import Value
from rulec.serialise import Json, JsonObject


def answering(run: Run, answer: object) -> Ruling:
    if not isinstance(run.stop, Asked):
        hint = CommandHint.of(
            "To overrule what the rules did decide, name it with `--override`.",
            "To overrule what the rules did decide, open the entry.",
        )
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
    run: Run, step: Step, evaluation: Evaluation, answer: object, just_once: bool
) -> Ruling:
    """Replaces the value of one use of a definition, which `step` made.

    Unless it is `just_once`, it holds in any entry where the rules say the same of its subject.
    """
    definition, codec = run.ruleset.definition[evaluation.name], run.codec
    given = _read_answer(codec, definition.type, answer, None)
    by_rule = statement(definition, evaluation.subject, evaluation.rules_value)
    if given == codec.encode(definition.type, evaluation.value):
        said = statement(definition, evaluation.subject, evaluation.value)
        raise problem(f"{capitalised(said)} already.")
    return Ruling(
        definition.id,
        run.tracer.encode_subject(definition.id, evaluation.subject),
        [codec.encode(definition.type, evaluation.rules_value)],
        given,
        (evaluation.origin or definition.origin).clause,
        f"By the rules, {by_rule}.",
        is_override=True,
        entry=step.after if just_once else None,
    )


def ruling_text(ruling: Ruling) -> str:
    who = f" by {ruling.by}" if ruling.by else ""
    reason = f"Reason: {ruling.because}" if ruling.because else ""
    verb = "Overruled" if ruling.is_override else "Ruled"
    return " ".join(
        f"Ruling {ruling.id}{who} on {ruling.date} ({ruling.clause}): {ruling.question}"
        f" {verb}: {compact(ruling.answer)}. {reason}".split()
    )


def ruling_json(ruling: Ruling) -> JsonObject:
    shown = ("id", "clause", "definition", "subject", "question", "answer", "because", "by", "date")
    return {**{name: getattr(ruling, name) for name in shown}, "override": ruling.is_override}


def _read_answer(
    codec: Codec, type: ir.Type, answer: object, options: Sequence[Value] | None
) -> Json:
    text = runtime.show(answer).strip()
    try:
        if not text:
            raise BadValue("The answer is empty.")
        if type.form == "optional" and text.lower() == "nothing" and options is None:
            return None
        if type.core.form == "record" and options is not None:
            # A record cannot be typed, so it is named by its words or its place among the options.
            places = enumerate(options, 1)
            named = [each for p, each in places if text in (str(p), *_names(codec, type, each))]
            if len(named) != 1:
                raise BadValue("")
            return codec.encode(type, named[0])
        return codec.encode(type, codec.choose(type, codec.read(type, text), options))
    except BadValue as error:
        hint = f"The answer can be {choices(options)}." if options else str(error)
        raise problem(f"`{text}` is not an allowed answer.", hint=hint) from None


def _names(codec: Codec, type: ir.Type, record: Value) -> list[str]:
    """Lists each way in which a record has been shown as an option."""
    json = codec.encode(type, record)
    fields = {k: v for k, v in json.items() if k != ir.IDENTITY} if isinstance(json, dict) else json
    return [words(record), brief(record), compact(json), compact(fields)]
