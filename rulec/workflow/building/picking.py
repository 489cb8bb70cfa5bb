"""Sentences about how one is picked from several: by a ranking, and where they tie."""

from __future__ import annotations

import functools
import re

from attrs import evolve

from rulec import ir
from rulec.engine import unparse
from rulec.english import capitalised
from rulec.syntax import Node, ast, escape_braces
from rulec.telling import rules
from rulec.telling.expressions import Teller
from rulec.telling.phrasebook import Noun, any_one
from rulec.workflow.building.conditions import Conditions, conditions
from rulec.workflow.building.cues import Cue, stems
from rulec.workflow.building.lexicon import Lexicon, Phrasing, TermScope
from rulec.workflow.building.novelties import declare, tallied
from rulec.workflow.building.parts import Workbench
from rulec.workflow.building.sentence import GAP, Impossible, Option, Unfilled
from rulec.workflow.building.values import around_value, definitions_of, exception, scope_of
from rulec.workflow.drafting.rule_text import modifier
from rulec.workflow.drafting.vocabulary import Term
from rulec.workflow.suggesting.lots import lot_for
from rulec.workflow.suggesting.rankings import Ranking, Way, choice_of, settlement

WAYS = [
    Option("highest", "highest", "with the highest", Cue.of("highest")),
    Option("lowest", "lowest", "with the lowest", Cue.of("lowest")),
]
_MAJORITY = Option("majority", "majority", "with the majority", Cue.any_of("majority share"))
_LOT = Option("lot", "lot", "whichever is drawn by lot", Cue.any_of("lot coin random spin flip"))
_ALPHABET = Option("name", "name", "the first in alphabetical order", Cue.of("alphabetical"))
_QUESTION_WORDS = re.compile(r"\b(?:most|fewest|highest|lowest) \w+")


def ranking_sentence(bench: Workbench) -> None:
    """Such as: the Junk Pile goes to the teams with the lowest score."""
    sentence, patch, lexicon = bench
    definition = sentence.require("of", "what is picked", _picked(lexicon)).thing
    patch.clause = definition.origin.clause
    scope = scope_of(lexicon, definition)
    if first := _first_ranking(definition):
        _rank_anew(bench, scope, definition, first)
        return
    sentence.say("the first of")
    items = sentence.require(
        "among", "which ones", scope.of_type(ir.list_of(definition.type.present))
    )
    way = sentence.require("way", "picked how", [*WAYS, _MAJORITY]).thing
    measure = ranked_by(bench, scope, definition.type.present, way)
    provided = conditions(bench, scope)
    if not sentence.is_whole:
        raise Unfilled
    best = f"{items.thing.text} with the {way} {measure.logic}"
    tests = [*provided.tests, f"{best} is not empty"]
    patch.add(exception(bench, definition, f"the first of {best}", tests, False))
    before, after = around_value(lexicon, definition)
    if way == "majority":
        shared = f"If more than half of {items.label} have the same {measure.prose}"
        words = f"{shared}, {before} the first of those {after}"
    else:
        words = f"{before} the first of {items.label} with the {way} {measure.prose} {after}"
    patch.prose = f"{escape_braces(words.strip())}{provided.prose}."


def tie_sentence(bench: Workbench) -> None:
    """Such as: a tie in a matchup goes to the team with the highest score."""
    sentence, patch, lexicon = bench
    sentence.say("A tie over")
    chosen = sentence.require("of", "which tie", _tied(lexicon))
    definition, item = chosen.thing, chosen.thing.type.core
    patch.clause = definition.origin.clause
    scope, options = scope_of(lexicon, definition), choice_of(definition)
    sentence.say("goes to")
    ways = [evolve(x, label=f"the one {x.label}") for x in WAYS]
    others = [_ALPHABET] * (item.form == "kind") + [_LOT] * bool(options)
    winners: list[Option[str | Term]] = [*ways, *others, *scope.of_type(item)]
    winner = sentence.require("to", "whom", winners)
    opening = f"A tie over {escape_braces(chosen.label)}"
    if winner is _LOT:
        lot = lot_for(lexicon.vocabulary, definition)
        patch.prose = f"{opening} is settled {lot.manner}."
        patch.take(lot.changes)
        return
    measure = ranked_by(bench, scope, item, winner.value) if winner in ways else Phrasing("", "")
    provided = conditions(bench, scope)
    if not sentence.is_whole:
        raise Unfilled
    said = escape_braces(f"{winner.label} {measure.prose}".strip())
    patch.prose = f"{opening} goes to {said}{provided.prose}."
    if isinstance(winner.thing, Term):
        patch.add(_favouring(definition, winner.thing.text, provided.tests))
        return
    way: Way = "first" if winner is _ALPHABET else "highest" if winner is ways[0] else "lowest"
    ranking = Ranking(way, None, measure.logic or "name")
    first = _first_ranking(definition)
    if options:
        patch.add(*settlement(definition, [ranking], provided.tests))
    elif first and not (provided.tests or ranking.is_final):
        path = _path_to(bench, definition)
        patch.replace(path, [ranking.applied(path[-1].words)])
    else:
        left = unparse.operand(ranking.applied(unparse.own_use(definition)))
        result = f"[the first of {left}]" if ranking.is_final else left
        patch.add(modifier(definition, result, [*provided.tests, f"{left} is not empty"], False))


def ranked_by(
    bench: Workbench, scope: TermScope, item: ir.Type, way: str, default: str = ""
) -> Phrasing:
    """Asks for an attribute of a list's items. Its rule text is its bare name."""
    options = _measures(scope, item, way == "majority")
    chosen = bench.sentence.require("by", "what", options, default=default)
    declare(bench.patch, chosen.thing)
    bench.patch.topic = bench.patch.topic or chosen.thing.name
    # Before anything has been counted, all would tie at 0.
    is_tally = chosen.thing.attribute is not None and not chosen.thing.attribute.about.id
    return Phrasing(chosen.thing.name, chosen.words or chosen.label, ("is more than 0",) * is_tally)


@functools.lru_cache(maxsize=64)
def _measures(scope: TermScope, item: ir.Type, is_shared: bool) -> list[Option[Term]]:
    """Lists what is known of one item, by which a list of them can be ranked."""
    lexicon, owner = scope.lexicon, Term.of_local(str(item), item)
    own = [
        Option(x, x.name, _bare(lexicon, x), lexicon.cue(x.attribute), scope.cost_of(x.attribute))
        for x in lexicon.vocabulary.of(owner, scope.focus.apart_from)
        if x.attribute and lexicon.is_offered(x.attribute)
    ]
    # Streaks are ranked by the best so far, and not by the one that is running.
    new = [
        evolve(x, cost=x.cost + 0.1 * x.value.startswith("streak")) for x in tallied(scope, owner)
    ]
    named = [evolve(x, label=f"{x.thing.name} ({x.label})", words=x.thing.name) for x in new]
    if is_shared:
        return [x for x in own if x.thing.type.present.form in ("text", "kind")]
    return [each for each in (*own, *named) if each.thing.type == ir.NUMBER]


def _bare(lexicon: Lexicon, term: Term) -> str:
    assert term.attribute
    words = lexicon.book.noun(term.attribute.about, [Noun("it")]).text
    return words.removeprefix("its ").removeprefix("the ").replace(" of it", "")


def _rank_anew(
    bench: Workbench, scope: TermScope, definition: ir.Definition, first: ir.Query
) -> None:
    sentence, patch, lexicon = bench
    path = _path_to(bench, definition)
    old = path[-1].as_a(ast.Ranking)
    usual = "highest" if first.operation == "most" else "lowest"
    source = Teller(lexicon.book).noun(ir.as_written(first.source)).text
    sentence.say(source)
    way = sentence.require("way", "with the highest or lowest", WAYS, default=usual).thing
    measure = ranked_by(bench, scope, item := first.type.core, way, old.name)
    eligible = _eligible(bench, scope, item)
    provided = conditions(bench, scope)
    if not sentence.is_whole:
        raise Unfilled
    if (way, measure.logic) == (usual, old.name) and not eligible.tests:
        raise Impossible("That is so already.")
    among = old.source.words
    if eligible.tests:
        among = f"(each {item} in {among} where {' and '.join(eligible.tests)})"
    ranked = f"{among} with the {way} {measure.logic}"
    before, after = around_value(lexicon, definition)
    words = escape_braces(f"{before} {source} with the {way} {measure.prose} {after}".strip())
    patch.prose = f"{words}{provided.prose}."
    if eligible.tests:
        one = capitalised(item.described)
        patch.prose += f" {one} counts for that only{eligible.prose}, as long as any does."
    if tests := [*provided.tests, *[f"{among} is not empty"] * bool(eligible.tests)]:
        whole = next(x for x in path if isinstance(x, ast.Ranking)).words
        result = ranked + whole.removeprefix(old.words)
        patch.add(exception(bench, definition, result, tests, False))
    else:
        patch.replace(path, [ranked])
        _reword_questions(bench, definition, f"{way} {measure.prose}")


def _eligible(bench: Workbench, scope: TermScope, item: ir.Type) -> Conditions:
    """Asks which of the items may be picked at all."""
    if any(each.type == item for each in scope.locals):
        return Conditions([], "")
    sentence, start = bench.sentence, len(bench.sentence.blanks)
    found = conditions(bench, _about_one(scope, item), "who", prompt=f"counting only some {GAP}")
    if any(each.value for each in sentence.blanks[start:]):
        sentence.say(f", counting {item.described} only")
        sentence.move(start)
    return found


@functools.lru_cache(maxsize=32)
def _about_one(scope: TermScope, item: ir.Type) -> TermScope:
    return scope.lexicon.scope((Term.of_local(str(item), item),), scope.focus)


def _reword_questions(bench: Workbench, definition: ir.Definition, words: str) -> None:
    """A question about a tie says what the tie is in."""
    for _, case, ask in bench.lexicon.ruleset.gaps:
        if any(x.definition == definition.id for x in ir.find(ask.options, ir.Use)):
            path = bench.patch.path_to(case.origin)
            asking = path[-1].as_a(ast.Case).result
            if (new := _QUESTION_WORDS.sub(lambda _: words, asking.words, 1)) != asking.words:
                bench.patch.replace([*path, asking], [new])


def _favouring(definition: ir.Definition, winner: str, tests: list[str]) -> str:
    if options := choice_of(definition):
        earlier = map(unparse.unless, definition.settlements)
        return modifier(definition, winner, [*tests, f"{winner} is in {options}", *earlier], True)
    among = f"{winner} is in {unparse.own_use(definition)}"
    return modifier(definition, f"[{winner} for certain]", [*tests, among], False)


def _first_ranking(definition: ir.Definition) -> ir.Query | None:
    """Finds the ranking that counts first, in a definition that only ranks a list."""
    found, result = None, definition.cases[0].result
    while isinstance(result, ir.Query) and result.operation in ("most", "fewest"):
        found, result = result, result.source
    return found if len(definition.cases) == 1 else None


def _path_to(bench: Workbench, definition: ir.Definition) -> list[Node]:
    path = bench.patch.path_to(definition.origin)
    path.append(path[-1].as_a(ast.Definition).cases[0].result)
    while isinstance(last := path[-1], ast.Ranking) and isinstance(last.source, ast.Ranking):
        path.append(last.source)
    return path


def _is_ranked(lexicon: Lexicon, definition: ir.Definition) -> bool:
    is_kept = not any(x.overridden == definition.id for x in lexicon.ruleset.definitions)
    return (
        is_kept
        and _first_ranking(definition) is not None
        and definition.type.item.form != "optional"
    )


@functools.lru_cache(maxsize=2)
def _picked(lexicon: Lexicon) -> list[Option[ir.Definition]]:
    found = []
    for each in definitions_of(lexicon):
        definition, type = each.thing, each.thing.type.present
        is_one = type.form == "kind" and not definition.literal and not choice_of(definition)
        if _is_ranked(lexicon, definition) or (
            is_one and scope_of(lexicon, definition).of_type(ir.list_of(type))
        ):
            label = around_value(lexicon, definition)[0]
            found.append(evolve(each, label=label, cost=each.cost + 0.1 * is_one))
    return found


@functools.lru_cache(maxsize=2)
def _tied(lexicon: Lexicon) -> list[Option[ir.Definition]]:
    def tied(option: Option[ir.Definition]) -> Option[ir.Definition]:
        owners = [any_one(each.name) for each in option.thing.parameters]
        # Every tie `goes to the team`, so those words tell none from another.
        words = option.cue.main | stems(f"goes {option.thing.type.core}")
        label = rules.topic(Teller(lexicon.book), option.thing, owners)
        return evolve(option, label=label, cue=evolve(option.cue, main=words))

    found = definitions_of(lexicon)
    return [tied(x) for x in found if choice_of(x.thing) or _is_ranked(lexicon, x.thing)]
