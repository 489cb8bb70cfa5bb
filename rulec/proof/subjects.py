"""Opens a claim about a definition, a rule, a root or an `always`, and tells its cases."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from attrs import evolve

from rulec import ir
from rulec.engine import unparse
from rulec.engine.moments import Moment
from rulec.english import capitalised, joined, listed
from rulec.proof.claims import Claim, Judged, Kind
from rulec.proof.solving.roots import Root
from rulec.proof.symbolic.execution import Site
from rulec.proof.symbolic.when_rules import WhenRule
from rulec.runtime import Value, Values
from rulec.telling import rules
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Phrasebook
from rulec.telling.stories import in_plain_words, story

AT_THE_START = "at the start of a game"
_MOST_FACTS = 8


def written(ruleset: ir.Ruleset) -> list[ir.Definition]:
    return [each for each in ruleset.definitions if not each.overridden]


def of_definition(
    book: Phrasebook, kind: Kind, definition: ir.Definition, *cases: ir.Origin
) -> Judged:
    names = unparse.matter(definition), rules.topic(Teller(book), definition)
    return _opened(kind, (cases or [definition.origin])[-1], *names, definition.id, cases)


def of_rule(book: Phrasebook, kind: Kind, rule: WhenRule) -> Judged:
    clause, phases = rule.origin.clause, rule.handler.phases
    has_like = any(x.origin.clause == clause and x.phases != phases for x in rule.event.handlers)
    moment = f"{book.happening(rule.event)} {book.phases(phases) * has_like}".strip()
    topic = f"clause {clause}'s rule for when {moment}"
    return _opened(kind, rule.origin, rule.origin.words, topic, rule.id)


def of_check(check: ir.Property) -> Judged:
    return _opened("always", check.origin, check.name, f"“{check.name}”", check.name)


def of_root(book: Phrasebook, root: Root) -> Judged:
    ruleset, words = book.ruleset, root.origin.words
    if root.sort == "report":
        topic = f"the report “{ruleset.report[root.name].title}”"
    elif root.sort in ("statistic", "check"):
        topic, words = f"the {root.sort} “{root.name}”", f'{root.sort} "{root.name}"'
    else:
        by = f"the computer's choice{f' “{root.advice}”' if root.advice else ''}"
        moment = book.happening(ruleset.input[root.name].event)
        topic = f"{'what is asked' if root.sort == 'prompt' else by} when {moment}"
    return _opened("fault", root.origin, words, topic, root.id)


def _opened(
    kind: Kind,
    origin: ir.Origin,
    words: str,
    topic: str,
    id: str,
    cases: tuple[ir.Origin, ...] = (),
) -> Judged:
    claim = Claim(
        kind, origin.clause, words, topic, id, origin.place, tuple(x.words for x in cases)
    )
    return Judged(claim, Site("case" if kind == "dead" else kind, id, cases))


def reopened(judged: Judged) -> Judged:
    """Gives the claim as it was before it had any verdict."""
    x = judged.claim
    names = x.kind, x.clause, x.definition, x.topic, x.id, x.place, x.rules, x.is_rewritten
    bare = Claim(*names, games_searched=x.games_searched, games_steered=x.games_steered)
    return Judged(bare, judged.site)


def with_moment(book: Phrasebook, judged: Judged, moment: Moment, outcome: str) -> Judged:
    """Gives a claim its counterexample."""
    ruleset = book.ruleset
    state = {x: y for x, y in moment.state.items() if x[0] in (ir.PHASE, *ruleset.state)}
    own = moment._replace(state=state)
    told = judged.but(example=_written(ruleset, own), case=_told(book, own), outcome=outcome)
    if event := next((each for each in ruleset.all_events if each.name == moment.rule), None):
        told = told.but(step=book.happening(event))
    return evolve(told, goal=_as_a_goal(moment))


def _written(ruleset: ir.Ruleset, moment: Moment) -> str:
    """Writes a case, as in `a card with (autographs: 3), while the round is throne`."""
    event = next((each for each in ruleset.all_events if each.name == moment.rule), None)
    owner = event or ruleset.definition.get(moment.rule)
    parameters: Sequence[ir.Variable | ir.Parameter] = owner.parameters if owner else ()
    subject = joined(
        f"{x.name + ' ' if parameters[1:] else ''}{unparse.in_brief(ruleset, x.type, y)}"
        for x, y in zip(parameters, moment.subject, strict=False)
    )
    states = [unparse.state_in_words(ruleset, *each) for each in moment.state.items()]
    opening = ": ".join(filter(None, (event.name if event else "", subject)))
    during = f"while {listed(states, 'and', _MOST_FACTS)}" if states else ""
    return ", ".join(filter(None, (opening, during))) or AT_THE_START


def _told(book: Phrasebook, moment: Moment) -> str:
    """Tells a case, as in `a card with three autographs, in the Throne round`."""
    definition = book.ruleset.definition.get(moment.rule)
    parameters = definition.parameters if definition else ()

    def named(parameter: ir.Variable, value: Value) -> str:
        text = book.value(parameter.type, value).text
        if parameter.type == ir.TEXT:
            return f"the {parameter.name} “{text}”"
        return f"{parameter.name} {text}" if parameters[1:] else text

    subject = joined(map(named, parameters, moment.subject))
    return ", ".join(filter(None, (subject, story(book, moment, ()).circumstances))) or AT_THE_START


def outcome(site: Site, said: str) -> str:
    """Tells what happens at a site, from what the machine `said` there."""
    match site.sort:
        case "gap":
            return f"The dealer is asked: {said}"
        case "case":
            return "It applies."
        case "always":
            return "After that it does not hold."
        case "fault":
            return f"The rules break down. {capitalised(in_plain_words(said))}"
    return capitalised(in_plain_words(said))


def _as_a_goal(moment: Moment) -> Moment:
    """A machine's own record classes cannot be cached, or sent to a worker."""

    def plain(value: Value) -> Value:
        return tuple(map(plain, value)) if isinstance(value, tuple) else value

    state = {(id, cast(Values, plain(key))): plain(x) for (id, key), x in moment.state.items()}
    return Moment(moment.rule, cast(Values, plain(moment.subject)), state)
