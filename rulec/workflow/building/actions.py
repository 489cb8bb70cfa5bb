"""What a built rule does: the ruleset's own procedures, changes to its state, and announcements."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from rulec import ir
from rulec.english import joined
from rulec.ir import ids
from rulec.syntax import escape_braces, quote
from rulec.telling.phrasebook import Noun
from rulec.workflow.building import cues
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Lexicon, Phrasing, TermScope, hints_of
from rulec.workflow.building.parts import Workbench, figure, value
from rulec.workflow.building.patch import guarded
from rulec.workflow.building.sentence import GAP, Impossible, Option, plain_options
from rulec.workflow.drafting.vocabulary import Term

_MOST_ACTIONS = 3
_CAP = "is cut to at most"
_VERBS = plain_options(
    {"goes up by": "plus win score", "goes down by": "minus", _CAP: "cap", "becomes": "set"}
)
_LIST_VERBS = plain_options({"take in": "", "are cleared": f"cancel clear empty {cues.NOT}"})
_LIMITS = [
    Option("at most", "at most", "but no higher than", Cue.of(cues.AT_MOST)),
    Option("at least", "at least", "but no lower than", Cue.of(cues.AT_LEAST)),
]
_POLARITIES = [
    Option(True, "yes", "from now on"),
    Option(False, "no", "is no longer so", Cue.of(cues.NOT)),
]
_ANNOUNCE, _END = "the table is told", "the game ends"
_NOTHING = Option("", "nothing", "nothing happens", Cue.of(cues.NOT, "nothing"), 0.3)


class _NextPhase(NamedTuple):
    phase: str


Doing = ir.Procedure | Term | _NextPhase | str


class Actions(NamedTuple):
    """They may move the game to another phase, or always do."""

    lines: list[str]
    prose: str
    may_move_on: bool = False
    moves_on: bool = False
    states: frozenset[str] = frozenset()
    """Those that they change, and that belong to nobody."""


def actions(
    bench: Workbench,
    scope: TermScope,
    name: str = "do",
    is_needed: bool = True,
    favoured: Collection[str] | None = None,
    shunned: Collection[str] = (),
) -> Actions:
    """`favoured` and `shunned` have the ids of procedures that are more and less likely here.

    With any `favoured`, even none, these replace another action, and may be nothing at all.
    """
    sentence, lexicon = bench.sentence, bench.lexicon
    options = _weighed(scope, None if favoured is None else (*favoured,), (*shunned,))
    done, called = list[Phrasing](), list[ir.Procedure]()
    has_ended, states = False, set[str]()
    sentence.close_up(name)
    for place in range(_MOST_ACTIONS):
        key, start = f"{name} {place}", len(sentence.blanks)
        if is_needed and not place:
            chosen: Option[Doing] | None = sentence.require(key, "what happens", options)
        else:
            prompt = f"and {GAP}" if place else "nothing happens"
            chosen = sentence.choose(
                key, prompt, _doings(scope), is_needed=False, is_further=place > 0
            )
        if chosen is None or chosen is _NOTHING:
            break
        if sentence.is_sketch and sum(x.value == chosen.value for x in sentence.blanks) > 1:
            raise Impossible("Nobody asks for the same action twice.")
        if place:
            sentence.say("and")
            sentence.move(start)
        done.append(_action(bench, scope, key, chosen.thing))
        called += [chosen.thing] if isinstance(chosen.thing, ir.Procedure) else []
        has_ended |= chosen.thing == _END or isinstance(chosen.thing, _NextPhase)
        if isinstance(target := chosen.thing, Term) and target.attribute and not target.owner:
            states.add(target.attribute.about.id)
    return Actions(
        [x for each in done for x in guarded([each.logic], each.guards)],
        joined(each.prose for each in done),
        has_ended or bool(lexicon.footprints.of(tuple(called)).goes_to),
        has_ended or any(always_moves_on(lexicon.ruleset, each.body) for each in called),
        frozenset(states),
    )


def going_on(lexicon: Lexicon, phase: str) -> str:
    return f"play goes on {lexicon.book.phases([phase])}"


def always_moves_on(ruleset: ir.Ruleset, body: Sequence[ir.Statement]) -> bool:
    def moves(statement: ir.Statement) -> bool:
        match statement:
            case ir.If(then=then, otherwise=otherwise):
                return always_moves_on(ruleset, then) and always_moves_on(ruleset, otherwise)
            case ir.Call(sort="procedure", name=name):
                return always_moves_on(ruleset, ruleset.procedure[name].body)
        return isinstance(statement, ir.GoTo)

    return any(map(moves, body))


@functools.lru_cache(maxsize=256)
def _doings(scope: TermScope) -> list[Option[Doing]]:
    lexicon = scope.lexicon
    found: list[Option[Doing]] = [*_procedures(scope)]
    for each in (x for x in scope.terms if x.thing.sort == "state"):
        type = each.thing.type.present
        if type in (ir.NUMBER, ir.TRUTH) or type.form == "kind":
            hints = hints_of(lexicon.values(type)) if type.form == "kind" else frozenset()
            cue = each.cue.leading_to(hints)
            attribute = each.thing.attribute
            is_total = attribute and attribute.owner and lexicon.book.unit(attribute.about)
            cost, is_remote = each.cost + (0 if is_total else 0.45), each.is_remote and not is_total
            found.append(evolve(each, cue=cue, cost=cost, is_remote=is_remote))
        elif type.form == "list" and scope.of_type(type.item) and not each.thing.owner:
            found.append(evolve(each, cost=each.cost + 0.3))
    for phase in (x for x in lexicon.ruleset.phases if x in lexicon.played.goes_to):
        words = going_on(lexicon, phase)
        found.append(Option(_NextPhase(phase), f"go to the {phase}", words, Cue.of(phase), 0.7))
    if not any(each.label == _END for each in found):
        found.append(Option(_END, _END, _END, Cue.of(_END), 0.2))
    return [*found, Option(_ANNOUNCE, _ANNOUNCE, _ANNOUNCE, Cue.any_of("announce tell say"), 0.3)]


@functools.lru_cache(maxsize=256)
def _weighed(
    scope: TermScope, favoured: tuple[str, ...] | None, shunned: tuple[str, ...]
) -> list[Option[Doing]]:
    def change(option: Option[Doing]) -> float:
        if favoured is None:
            return 0.6 * (option.value in shunned)
        return -0.05 - option.cost if option.value in favoured else 0.8

    found = [evolve(each, cost=each.cost + change(each)) for each in _doings(scope)]
    return found if favoured is None else [*found, _NOTHING]


def _procedures(scope: TermScope) -> Iterator[Option[Doing]]:
    lexicon = scope.lexicon
    ruleset, book = lexicon.ruleset, lexicon.book
    for each in ruleset.procedures:
        phrase = book.phrase(ir.Name("procedure", each.id))
        is_played = each.id in lexicon.played.procedures and not ruleset.is_machinery(each.origin)
        is_endless = scope.focus.within and scope.focus.within & _reach(lexicon, each)
        if is_played and not is_endless and all(_can_give(scope, x.type) for x in each.parameters):
            label = book.doing(each, [Noun(GAP)] * len(each.parameters))
            cue = Cue.of(each.id, phrase.said, *phrase.synonyms)
            words = book.doing(each, [Noun("\0")] * len(each.parameters)).partition("\0")[0]
            cost = 0.35 if lexicon.footprints.of(each).goes_to else 0.15
            yield Option(each, each.id, label, cue, cost, each.origin.clause, words.strip())


def _reach(lexicon: Lexicon, procedure: ir.Procedure) -> set[str]:
    found = lexicon.footprints.of(procedure)
    return {procedure.id, *found.procedures, *found.events}


def _can_give(scope: TermScope, type: ir.Type) -> bool:
    return type == ir.NUMBER or type.form == "kind" or bool(scope.of_type(type))


def _action(bench: Workbench, scope: TermScope, key: str, doing: Doing) -> Phrasing:
    if isinstance(doing, ir.Procedure):
        return _call(bench, scope, key, doing)
    if isinstance(doing, Term):
        return _change(bench, scope, key, doing)
    if isinstance(doing, _NextPhase):
        prose = escape_braces(going_on(bench.lexicon, doing.phase))
        return Phrasing(f"go to the {doing.phase}", prose)
    if doing == _END:
        return Phrasing("end the game", _END)
    text = bench.sentence.typed(f"{key} words", "words", "text")
    return Phrasing(f"announce {quote(text)}", f"{_ANNOUNCE} “{escape_braces(text)}”")


def _call(bench: Workbench, scope: TermScope, key: str, procedure: ir.Procedure) -> Phrasing:
    book, parameters = bench.lexicon.book, procedure.parameters
    marks = [Noun(f"\0{place}\0") for place in range(len(parameters))]
    _, *pieces = book.doing(procedure, marks).split("\0")
    after = dict(zip(map(int, pieces[::2]), pieces[1::2], strict=True))
    given: dict[int, Phrasing] = {}
    for place in dict.fromkeys((*after, *range(len(parameters)))):
        each = parameters[place]
        wish = f"{{}} {each.name}"
        given[place] = value(bench, scope, f"{key} {each.name}", each.type, wish, is_guessed=True)
        bench.sentence.say(after.get(place, ""))
    arguments = [given[place] for place in range(len(parameters))]
    return Phrasing(
        _spelt(procedure, [each.logic for each in arguments]),
        book.doing(procedure, [Noun(each.prose) for each in arguments]),
        tuple(x for each in arguments for x in each.guards),
    )


def _spelt(procedure: ir.Procedure, arguments: Sequence[str]) -> str:
    words, rest = "", procedure.id
    for parameter, argument in zip(procedure.parameters, arguments, strict=True):
        before, _, rest = rest.partition(ids.typed(str(parameter.type)))
        words += before + argument
    return words + rest


def _change(bench: Workbench, scope: TermScope, key: str, target: Term) -> Phrasing:
    assert target.attribute
    sentence, book, about = bench.sentence, bench.lexicon.book, target.attribute.about
    owner = target.owner
    guards = (f"{owner.text} exists",) if owner and owner.type.form == "optional" else ()
    if claim := about.predicate:
        holds = sentence.pick(f"{key} how", _POLARITIES, about=key)
        whose = owner.text if owner else f"the {claim.subject}"
        logic = f"mark {whose} as {'' if holds else 'not '}{claim.word}"
        return Phrasing(logic, book.claim(about, target.owners, holds), guards)
    if about.type.form == "list":
        if sentence.pick(f"{key} how", _LIST_VERBS, about=key) == "are cleared":
            return Phrasing(f"reset {target.text}", escape_braces(target.noun.doing("is cleared")))
        item = value(bench, scope, f"{key} item", about.type.item, "{} item", is_guessed=True)
        prose = f"{item.prose} joins {escape_braces(target.noun.text)}"
        return Phrasing(f"add {item.logic} to {target.text}", prose, item.guards)
    is_number = about.type == ir.NUMBER
    verb = sentence.pick(f"{key} how", _VERBS if is_number else _VERBS[-1:])
    unit = book.unit(about)
    amount = value(
        bench, scope, f"{key} to", about.type, f"{{}} {unit or 'amount'}", unit, about=key
    )
    if verb == "becomes":
        logic = f"set {target.text} to {amount.logic}"
    elif verb == _CAP:
        logic = f"set {target.text} to {target.text} but at most {amount.logic}"
    else:
        logic = _adding(bench.lexicon.ruleset, target, amount.logic, verb == "goes up by")
    prose = f"{escape_braces(target.noun.doing(verb))} {amount.prose}"
    limits = _LIMITS if verb.startswith("goes") and not owner else []
    if limit := sentence.choose(f"{key} limit", f"but {GAP}", limits, is_needed=False):
        end = figure(bench, f"{key} end", f"{target.name} bound", unit)
        total = f"{target.text} {'plus' if verb == 'goes up by' else 'minus'} {amount.logic}"
        logic, prose = (
            f"set {target.text} to {total} but {limit.thing} {end.logic}",
            f"{prose}, {limit.label} {end.prose}",
        )
    return Phrasing(logic, prose, (*guards, *amount.guards))


def _adding(ruleset: ir.Ruleset, target: Term, amount: str, is_gain: bool) -> str:
    """Adds by the ruleset's own procedure, if it has one, since that may keep other books too."""
    assert target.attribute
    for procedure in (each for each in ruleset.procedures if len(each.parameters) == 2):
        number, owner = ir.locals_of(procedure.parameters)
        changes = [each for each in procedure.body if isinstance(each, ir.Change)]
        is_plain = len(changes) == len(procedure.body) and all(
            (x.operation, x.value, x.key) == ("add", number, owner) for x in changes
        )
        if is_plain and target.owner and changes[0].state == target.attribute.about.id:
            signed = amount if is_gain else f"(0 minus {amount})"
            return _spelt(procedure, [signed, target.owner.text])
    return f"add {amount} to {target.text}" if is_gain else f"subtract {amount} from {target.text}"
