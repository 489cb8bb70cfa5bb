"""Tells one case, adjustment or step as a sentence, with no capital and no full stop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from rulec import ir
from rulec.english import capitalised, is_plural, joined
from rulec.ir import Op
from rulec.telling.edits import Action, ActionGroup, Branch
from rulec.telling.expressions import Teller, without_existence
from rulec.telling.phrasebook import IT, Describable, Noun, Phrasebook, any_one, filled

LEFT_OPEN = "left to the dealer"

_MOST_UNLESS = 2
_LONGEST_INLINED = 70


class Region(NamedTuple):
    """Where a rule applies: to which `subjects`, in which `settings`, and on what other tests."""

    subjects: list[Noun]
    settings: list[str]
    tests: str

    @property
    def provided(self) -> str:
        """The words that follow the claim."""
        return "".join(f" {x}" for x in self.settings) + (f" if {self.tests}" if self.tests else "")


def region_of(
    teller: Teller, parameters: Sequence[ir.Variable], condition: ir.Expr | None
) -> Region:
    ruleset = teller.book.ruleset
    nouns = {each.name: each.name for each in parameters}
    named: dict[str, Noun] = {}
    settings, others = [], []
    for test in without_existence(ir.conjuncts(ir.as_written(condition))):
        subject, allowed = ir.constraint_of(ruleset, test)
        narrowings = ((x, teller.narrowed(y, x, test)) for x, y in nouns.items() if x not in named)
        if (
            isinstance(subject, ir.Local)
            and subject.name in nouns
            and isinstance(allowed, tuple)
            and 0 < len(allowed) < 5
            and nouns[subject.name] == subject.name
        ):
            named[subject.name] = teller.book.values(subject.type, allowed, "or")
        elif narrowing := next(((x, y) for x, y in narrowings if y), None):
            nouns[narrowing[0]] = narrowing[1] or ""
        elif setting := teller.setting(test):
            settings.append(setting)
        elif test != ir.YES:
            others.append(test)
    subjects = [
        named.get(x) or (any_one(x) if x == y else Noun(ir.indefinite(y))) for x, y in nouns.items()
    ]
    return Region(subjects, settings, teller.all_of(others))


def case(teller: Teller, definition: ir.Definition, rule: ir.Case, instead: str = "") -> str:
    """Tells a case, exception or settlement. `instead` follows its value, as in `, not 7`."""
    book = teller.book
    attribute, result = book.of_definition(definition), ir.as_written(rule.result)
    if definition.type == ir.TRUTH and not isinstance(result, ir.Literal | ir.Ask):
        tests = ir.apply(Op.AND, rule.condition, result) if rule.condition else result
        subjects = [any_one(each.name) for each in definition.parameters]
        return f"{book.claim(attribute, subjects)} if {teller.clause(ir.as_written(tests))}"
    region = region_of(teller, definition.parameters, rule.condition)
    if isinstance(result, ir.Ask):
        claim = f"{topic(teller, definition, region.subjects)} is {LEFT_OPEN}"
    elif definition.type == ir.TRUTH:
        claim = _claim(teller, attribute, region.subjects, bool(result.value))
    else:
        value = teller.amount(result, attribute)
        mark = "," if instead and region.provided else ""
        claim = said_with(teller, attribute, region.subjects, value, instead) + mark
    is_last_resort = rule.condition is None and len(definition.cases) > 1
    return f"{'in any other case, ' if is_last_resort else ''}{claim}{region.provided}"


def said_with(
    teller: Teller, attribute: Describable, owners: Sequence[Noun], value: Noun, instead: str
) -> str:
    """Gives `a card scores 10 points, not 7`, closing the aside if the phrase goes on."""
    words = teller.book.has_value(
        attribute, owners, value._replace(text=f"{value.text}{instead}\0")
    )
    return words.removesuffix("\0").replace("\0 ", ", " if instead else " ").replace("\0", "")


def precedence(teller: Teller, definition: ir.Definition, rule: ir.Case | ir.Adjustment) -> str:
    """Tells the exceptions that can outrank a rule, and those that it outranks."""
    exceptions = definition.exceptions
    place = next((n for n, each in enumerate(exceptions) if each is rule), None)
    if place is None or isinstance(rule, ir.Adjustment):
        above, below = [x for x in exceptions if rule not in definition.settlements], []
    else:
        above = [exceptions[each] for each in rule.yields_to]
        below = [each for each in exceptions if place in each.yields_to]
    words = ""
    it = teller.knowing(
        {x.name: IT for x in definition.parameters if len(definition.parameters) == 1}
    )
    for opening, rivals in ((", unless ", above), (", even if ", below)):
        tests = [
            ir.as_written(x.condition)
            for x in rivals
            if not ir.are_exclusive(teller.book.ruleset, rule.condition, x.condition)
        ]
        if len(tests) > _MOST_UNLESS:
            words += opening + "another exception applies"
        elif tests:
            words += opening + ", or ".join(map(it.clause, tests))
    return words


def topic(teller: Teller, definition: ir.Definition, subjects: Sequence[Noun] | None = None) -> str:
    """Names what a definition settles: `the value of a card`, or `whether a card is junk`."""
    book, attribute = teller.book, teller.book.of_definition(definition)
    subjects = subjects or [any_one(each.name) for each in definition.parameters]
    if definition.type == ir.TRUTH:
        return f"whether {book.claim(attribute, subjects)}"
    return book.noun(attribute, subjects).text


def question(teller: Teller, definition: ir.Definition, ask: ir.Ask) -> str:
    """Tells a question to the dealer as it stands in the book, for no one game."""
    parts = ask.question.operands if isinstance(ask.question, ir.Apply) else (ask.question,)
    names = {each.name: any_one(each.name) for each in definition.parameters}

    def general(part: ir.Expr) -> ir.Expr:
        if part.type.present.form == "list":
            words = f"two or more {ir.plural(str(part.type.core))}"
        elif part.type.present == ir.NUMBER and ir.constant(teller.book.ruleset, part) is None:
            words = "so many"
        else:
            return part
        return ir.Literal(ir.TEXT, words)

    text = ir.Apply(ir.TEXT, Op.TEXT_OF, tuple(general(ir.as_written(each)) for each in parts))
    words = teller.knowing(names).text(text)
    return words if isinstance(parts[0], ir.Literal) else capitalised(words)


def adjustment(teller: Teller, definition: ir.Definition, rule: ir.Adjustment) -> str:
    attribute = teller.book.of_definition(definition)
    region = region_of(teller, definition.parameters, rule.condition)
    noun = teller.book.noun(attribute, region.subjects)
    amount = teller.amount(ir.as_written(rule.amount), attribute).text if rule.amount else ""
    verbs = {"add": "goes up by", "subtract": "goes down by", "halve": "is halved"}
    verb = verbs.get(rule.operation, f"is {rule.operation}")
    claim = noun.doing(f"{verb} {amount}".strip())
    return claim + region.provided + precedence(teller, definition, rule)


def who_wins(ruleset: ir.Ruleset, outcome: ir.Statistic) -> str:
    side, payoff = ir.as_written(outcome.payoff)
    teller = Teller(Phrasebook(ruleset), {side.name: Noun(f"that {side.type.name}")})
    if payoff.type == ir.TRUTH:
        return f"{capitalised(side.type.described)} wins if {teller.clause(payoff)}."
    score = teller.noun(payoff).text
    return f"At the end each {side.type.name} scores {score}, and the highest score wins."


class ToldStep(NamedTuple):
    """`definitions` explain the names that the rest uses."""

    moment: str
    tests: list[str]
    actions: str
    definitions: list[str]

    def __str__(self) -> str:
        provided = f"if {joined(self.tests)}, then " if self.tests else ""
        return f"{self.moment}, {provided}{self.actions}"


def step(teller: Teller, rule: ActionGroup) -> ToldStep:
    """Tells a step in parts, so that two can be compared."""
    moment, tests, lets = moment_of(teller, rule), list[str](), dict[ir.Expr, ir.Expr]()
    definitions, told = [], 0
    for branch in teller.branches:
        if (depth := branch.depth_in(rule)) and depth > told:
            holes = {name: any_one(name) for name in branch.holes}
            moment, told = f"when {filled(branch.phrase.said, holes)}", depth
            lets = {x: ir.Local(x.type, name) for name, x in branch.holes.items()}
    named = set(lets)

    def plainly(node: ir.Expr) -> ir.Expr:
        told: ir.Expr = ir.substituted(ir.as_written(node), lets)
        return told

    for place, line in enumerate(rule.context):
        if place < told and not isinstance(line, ir.Let):
            continue
        if isinstance(line, Branch):
            test = plainly(line.test if line.holds else ir.negated(line.test))
            tests += map(teller.clause, without_existence(ir.conjuncts(test)))
        elif isinstance(line, ir.ForEach):
            items = teller.noun(plainly(line.source)).text
            moment += f", for each {line.variable}"
            moment += (
                ""
                if items == f"the {ir.plural(line.variable)}"
                else f" {'among' if any(map(is_plural, items.split())) else 'in'} {items}"
            )
        else:
            value, local = plainly(line.value), ir.Local(line.value.type, line.name)
            later = [x.test if isinstance(x, Branch) else x for x in rule.context[place + 1 :]]
            if local in named:
                continue
            if (
                isinstance(value, ir.Conditional)
                or len(teller.noun(value).text) <= _LONGEST_INLINED
            ):
                lets[local] = value
            elif any(x.name == line.name for x in ir.find((*later, *rule.actions), ir.Local)):
                definitions.append(f"there, the {line.name} is {teller.noun(value).text}")
    actions = [ir.substituted(ir.as_written(each), lets) for each in rule.actions]
    is_only_talk = all(isinstance(x, ir.Say) and x.verb != "refuse" for x in actions)
    said = [x for each in actions for x in _action(teller, each, is_only_talk)]
    return ToldStep(moment, tests, joined(dict.fromkeys(said)), definitions)


def moment_of(teller: Teller, rule: ActionGroup) -> str:
    """Gives `when a card is placed during the playoffs`."""
    book, owner = teller.book, rule.owner
    if isinstance(owner, ir.Event):
        words = f"when {book.happening(owner)}"
    else:
        doing = book.doing(owner, [any_one(each.name) for each in owner.parameters])
        words = (
            f"when {doing}" if book.phrase(rule.name).said else f"whenever the rules say to {doing}"
        )
    return f"{words} {book.phases(rule.phases)}".strip()


def action(teller: Teller, rule: Action) -> str:
    """Tells what players see of one action, which may be nothing."""
    return joined(_action(teller, rule, False))


def _action(teller: Teller, action: Action, tells_talk: bool) -> Iterator[str]:
    book, ruleset = teller.book, teller.book.ruleset
    match action:
        case ir.Change():
            if not book.is_hidden(attribute := book.of_state(ruleset.state[action.state])):
                yield _change(teller, action, attribute)
        case ir.Say(verb="refuse"):
            yield "that is refused"
        case ir.Say():
            yield from (
                [f"the table is told “{teller.text(action.text).strip()}”"] if tells_talk else ()
            )
        case ir.GoTo(phase=phase):
            yield "the game ends" if phase == ir.GAME_OVER else f"the game moves on to the {phase}"
        case ir.Call():
            yield from _call(teller, action)
        case _:
            assert_never(action)


def _call(teller: Teller, call: ir.Call) -> Iterator[str]:
    book, callee = teller.book, teller.book.ruleset.callee(call)
    if isinstance(callee, ir.Event):
        yield book.happening(callee)
    elif book.phrase(ir.Name("procedure", callee.id)).said or not book.ruleset.is_machinery(
        callee.origin
    ):
        yield book.doing(callee, teller.nouns(call.arguments))
    else:
        # Machinery is told by what players see of it.
        body = ir.as_written(ir.with_arguments(callee.body, callee.parameters, call.arguments))
        yield from (
            x for each in body if isinstance(each, Action) for x in _action(teller, each, False)
        )


def _change(teller: Teller, change: ir.Change, attribute: Describable) -> str:
    book, value, operation = teller.book, change.value, change.operation
    found = teller.applied(ir.Read(attribute.type, change.state, change.key))
    owners = (
        teller.nouns(found.owners)
        if found and change.key
        else [Noun(f"each {x}") for x in attribute.holes]
    )
    if attribute.predicate and (value is None or isinstance(value, ir.Literal)):
        return book.claim(attribute, owners, bool(value and value.value))
    noun = book.noun(attribute, owners)
    if value is None:
        return noun.doing("starts afresh")
    match operation, value:
        case "add", ir.Apply(operation=Op.MINUS, operands=[ir.Literal(value=0), loss]):
            operation, value = "subtract", loss
    amount = teller.amount(value, attribute)
    match operation:
        case "add" | "subtract":
            return noun.doing(f"goes {'up' if operation == 'add' else 'down'} by {amount.text}")
        case "append" | "extend":
            return amount.doing(f"joins {noun.text}")
        case "remove":
            return amount.doing(f"leaves {noun.text}")
    return noun.doing(f"becomes {amount.text}")


def _claim(teller: Teller, attribute: Describable, subjects: Sequence[Noun], holds: bool) -> str:
    """A denial about any one subject is told as `no team is revived`."""
    article, _, noun = subjects[0].text.partition(" ") if len(subjects) == 1 else ("", "", "")
    if not holds and article in ("a", "an"):
        return teller.book.claim(attribute, [Noun(f"no {noun}")])
    return teller.book.claim(attribute, subjects, holds)
