"""The sentences that can be built. Each gives the lines of an amendment, prose included."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.compiler import CompiledRules
from rulec.diagnostics import RulesError, problem
from rulec.engine import unparse
from rulec.english import capitalised
from rulec.syntax import RESERVED, ast, fold, node_at
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.rules import case
from rulec.versions.assembly import as_amendment
from rulec.workflow.building.sentence import Blank, Phrasing, Sentence, Unfilled
from rulec.workflow.drafting.edits import under
from rulec.workflow.drafting.rule_text import modifier
from rulec.workflow.drafting.vocabulary import RuleVocabulary, Term
from rulec.workflow.passages.drafted_book import DraftedBook
from rulec.workflow.passages.retyping import as_read
from rulec.workflow.suggesting.lots import lot_for
from rulec.workflow.suggesting.rankings import choice_of, rankings_of, settlement

_LOT = "by lot"


class Built(NamedTuple):
    """`wordings` are ways to write it, of which the first that compiles is meant."""

    blanks: Sequence[Blank]
    name: str = ""
    wordings: Sequence[str] = ()
    note: str = ""


def built(vocabulary: RuleVocabulary, form: str, clause: str, answers: Mapping[str, str]) -> Built:
    sentence = Sentence(vocabulary, clause, answers)
    try:
        prose, *wordings = FORMS[form][1](sentence)
    except Unfilled:
        last = sentence.blanks[-1]
        is_wrong = last.box == "number" and last.value
        return Built(
            sentence.blanks, note="Write a whole number, in figures alone." if is_wrong else ""
        )
    if not prose:
        prose, wordings = _with_words(vocabulary.rules, clause, wordings)
    name = as_read(prose, {f"{{{x}}}": y for x, y in sentence.values.items()})

    return Built(sentence.blanks, capitalised(name.removesuffix(".")), wordings, sentence.note)


def _with_words(
    rules: CompiledRules, clause: str, wordings: Sequence[str]
) -> tuple[str, list[str]]:
    """Gives the first wording that compiles the sentence that tells it."""
    for logic in wordings:
        with contextlib.suppress(RulesError):
            book = DraftedBook(rules, rules.plus(as_amendment(logic, path="this rule")))
            if prose := book.prose_for(book.edits):
                return prose, [f"{under(clause, f'> {prose}')}\n{logic}"]
    return "a new rule", [*wordings]


def _exception(sentence: Sentence) -> Iterator[str]:
    sentence.say("As an exception,")
    definition = _definition(sentence, "what changes", lambda each: not each.literal)
    terms = sentence.vocabulary.terms(definition.parameters, definition.id)
    sentence.say("is")
    result, guards = sentence.value("is", definition.type, terms, f"special {definition.name}")
    conditions = sentence.conditions(terms, is_needed=True)
    yield ""
    tests = [*(each.logic for each in conditions), *guards]
    yield sentence.written("", _ranked(sentence, definition, result.logic, tests))


def _tie_break(sentence: Sentence) -> Iterator[str]:
    sentence.say("A tie over")
    definition = _definition(
        sentence, "which tie", lambda x: bool(choice_of(x)) or _is_of_leaders(x)
    )
    item, vocabulary = definition.type.core, sentence.vocabulary
    terms = vocabulary.terms(definition.parameters, definition.id)
    rankings = {f"the {item} {x.said}": x for x in rankings_of(vocabulary, item, definition.id)}
    favourites = [each for each in terms if each.type.present == item]
    choices = [(x.clause, x.text, x.text) for x in favourites]
    choices += [(x.term.clause if x.term else "", words, words) for words, x in rankings.items()]
    choices += [("", _LOT, "whichever is drawn by lot")] if choice_of(definition) else []
    sentence.say("goes to")
    winner = sentence.choose("to", "whom", sentence.grouped(choices))
    opening = f"A tie over {unparse.matter(definition)}"
    if winner == _LOT:
        lot = lot_for(vocabulary, definition)
        yield (prose := f"{opening} is settled {lot.manner}.")
        yield f"{sentence.written(prose)}\n{lot.changes}"
        return
    conditions = sentence.conditions(terms, is_needed=False)
    tests, ranking = [each.logic for each in conditions], rankings.get(winner)
    yield (prose := f"{opening} goes to {winner}{_provided(conditions)}.")
    if (items := choice_of(definition)) and ranking:
        rules = settlement(definition, [ranking], tests)
    elif items:
        earlier = map(unparse.unless, definition.settlements)
        rules = [modifier(definition, winner, [*tests, f"{winner} is in {items}", *earlier], True)]
    else:
        own = unparse.own_use(definition)
        left = unparse.operand(ranking.applied(own)) if ranking else ""
        if ranking and ranking.is_final:
            result, test = f"[the {ranking.way} of {left}]", f"{left} is not empty"
        else:
            result, test = (
                (left, f"{left} is not empty")
                if ranking
                else (f"[{winner}]", f"{winner} is in {own}")
            )
        rules = [
            *(ranking.helpers(item) if ranking else ()),
            modifier(definition, result, [*tests, test], False),
        ]
    yield sentence.written(prose, *rules)


def _bonus(sentence: Sentence) -> Iterator[str]:
    ruleset = sentence.ruleset
    events = {
        x.name: x for x in (*ruleset.events, *(y.event for y in ruleset.inputs if not y.is_setup))
    }
    sentence.say("When")
    choices = [(each.origin.clause, name, name) for name, each in events.items()]
    event = events[sentence.choose("when", "what happens", sentence.grouped(choices))]
    terms = _with_owners(sentence.vocabulary, event.parameters)
    conditions = sentence.conditions(terms, is_needed=False)
    sentence.say("add", starts_a_line=True)
    amount, guards = sentence.value("add", ir.NUMBER, terms, "bonus amount")
    targets = {x.text: x for x in terms if x.sort == "state" and x.type == ir.NUMBER}
    sentence.say("to")
    target = targets[sentence.choose("to", "which total", sentence.menu([*targets.values()]))]
    yield ""
    tests = " and ".join([*(each.logic for each in conditions), *guards])
    action = _adding(ruleset, amount.logic, target) + (f" if {tests}" if tests else "")
    stages = unparse.stages_of(event)
    # Before a step's own rules if it ends something, since they may settle a result.
    is_closing = bool(ir.Footprints(ruleset).of(event).goes_to)
    places = [f"{side} stage {x}" for side in ("after", "before") for x in reversed(stages)]
    for place in reversed(places) if is_closing else places:
        yield sentence.written("", f"add: when {event.name} {place}\n    {action}")


def _fact(sentence: Sentence) -> Iterator[str]:
    ruleset = sentence.ruleset
    records = [
        (x.origin.clause, x.name, ir.indefinite(x.name)) for x in ruleset.records if x.has_identity
    ]
    sentence.say("Write down about")
    record = sentence.choose("of", "what", sentence.grouped(records))
    sentence.say("its")
    name = sentence.typed("name", "name", "text")
    sorts = {"number": "a number", "yes or no": "yes or no", "text": "some words"}
    sorts |= {
        x.name: ir.indefinite(x.name)
        for x in ruleset.tables
        if x.is_kind and not ruleset.is_machinery(x.origin)
    }
    sentence.say(", which is")
    sort = sentence.choose("sort", "what sort of thing", {"": list(sorts.items())})
    if not re.fullmatch(r"[^\W\d_][\w-]*(?: [^\W\d_][\w-]*)*", name) or not RESERVED.isdisjoint(
        fold(name).split()
    ):
        raise problem(
            f"`{name}` cannot be a name.", hint="Use plain words, without such as `of` or `the`."
        )
    is_claim = sort == "yes or no"
    yield ""
    field = f"{name}: {sort}" + ("" if is_claim else " or nothing")
    yield f"add to record {record}: {field}"


def _definition(
    sentence: Sentence, prompt: str, suits: Callable[[ir.Definition], bool]
) -> ir.Definition:
    ruleset = sentence.ruleset
    choices = [
        (each.origin.clause, each.id, unparse.matter(each))
        for each in ruleset.definitions
        if suits(each) and not each.overridden and not ruleset.is_machinery(each.origin)
    ]
    definition = ruleset.definition[sentence.choose("of", prompt, sentence.grouped(choices))]
    if (home := definition.origin.clause) != sentence.clause:
        sentence.note = (
            f"That is worked out in clause {home}, so this holds wherever the rules use it."
            f" To keep it to clause {sentence.clause}, say when it applies after “if”."
        )
    return definition


def _ranked(
    sentence: Sentence, definition: ir.Definition, result: str, tests: Sequence[str]
) -> str:
    """Precedence is never inferred, so the dealer says which exception wins."""
    alone = modifier(evolve(definition, exceptions=()), result, tests, False)
    definition = evolve(definition, exceptions=_rivals(sentence, definition, alone))
    if not definition.exceptions:
        return alone
    teller = Teller(Phrasebook(sentence.ruleset))
    others = ", and that ".join(case(teller, definition, x) for x in definition.exceptions)
    sentence.say(f"The rules already say that {others}. If both apply,", starts_a_line=True)
    menu = {"": [("old", "that one holds"), ("new", "the new one holds")]}
    if sentence.choose("wins", "which holds", menu) == "new":
        return modifier(definition, result, tests, False)
    apart = [*tests, *map(unparse.unless, definition.exceptions)]
    return modifier(evolve(definition, exceptions=()), result, apart, False)


def _rivals(sentence: Sentence, definition: ir.Definition, rule: str) -> tuple[ir.Case, ...]:
    """Lists the exceptions that could apply together with a new one."""
    with contextlib.suppress(RulesError):
        if definition.exceptions:
            trial = as_amendment(sentence.written("", rule), path="this rule")
            ruleset = sentence.vocabulary.rules.plus(trial).ruleset
            new = next(
                x
                for x in ruleset.definition[definition.id].exceptions
                if x.origin.path == trial.path
            )
            return tuple(
                x
                for x in definition.exceptions
                if not ir.are_exclusive(ruleset, x.condition, new.condition)
            )
    return definition.exceptions


def _is_of_leaders(definition: ir.Definition) -> bool:
    results = [each.result for each in definition.cases]
    return all(isinstance(x, ir.Query) and x.operation in ("most", "fewest") for x in results)


def _with_owners(vocabulary: RuleVocabulary, parameters: Sequence[ir.Parameter]) -> list[Term]:
    """Lists terms, with the totals of whoever the game names, as in `the score of the offense`."""
    terms = vocabulary.terms(parameters)
    totals = [x for x in vocabulary.ruleset.states if x.key and x.type == ir.NUMBER]
    owners = [x for x in terms if x.sort != "local" and x.type.form == "kind"]
    return terms + [
        Term(f"the {x.name} of {owner.text}", x.type, x.name, "state", x.origin.clause)
        for x in totals
        for owner in owners
        if owner.type == x.key and not vocabulary.ruleset.is_machinery(x.origin)
    ]


def _adding(ruleset: ir.Ruleset, amount: str, target: Term) -> str:
    """Adds by the ruleset's own procedure, if it has one, since that may keep other books too."""
    whose = target.text.removeprefix(f"the {target.name} of ")
    for procedure in (each for each in ruleset.procedures if len(each.parameters) == 2):
        number, owner = ir.locals_of(procedure.parameters)
        changes = [each for each in procedure.body if isinstance(each, ir.Change)]
        is_plain = len(changes) == len(procedure.body) and all(
            (x.operation, x.value, x.key) == ("add", number, owner) for x in changes
        )
        if is_plain and ruleset.state[changes[0].state].name == target.name:
            match node_at(procedure.origin.span):
                case ast.Procedure(verb=verb, slots=[("", ast.Parameter()), (joint, _), *_]):
                    return f"{verb.text} {amount} {joint} {whose}"
    return f"add {amount} to {target.text}"


def _provided(conditions: Sequence[Phrasing]) -> str:
    return f" if {' and '.join(each.prose for each in conditions)}" if conditions else ""


FORMS: dict[str, tuple[str, Callable[[Sentence], Iterator[str]]]] = {
    "exception": ("An exception", _exception),
    "tie-break": ("A tie-break", _tie_break),
    "bonus": ("A bonus", _bonus),
    "fact": ("A new fact", _fact),
}
"""Each yields its prose, which is empty if the logic can be told, and then each wording."""
