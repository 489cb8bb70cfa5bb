"""Writes random, well-typed rulesets."""

import re

from hypothesis import strategies

from tests.reference.forms import ATOMS, DATA, FORMS, NAMES, TYPES
from tests.reference.writing import compiled

_SLOT = re.compile(r"<<([\w?]+)>>|<([\w?]+)(?::(\w+))?>|\$")
_ACTING = {"state", "asking"}
_ADVISING = {"state", "luck"}
_IN_A_ROW = {"x": "number"}


def rule_texts():
    return strategies.randoms(use_true_random=True).map(lambda random: Writer(random).texts())


def made_up(texts):
    return compiled(texts[0], amendments=texts[1:])


def _indented(lines):
    return [f"    {line}" for line in lines]


class Writer:
    """`names` gives the type of each name in sight, and `powers` what a rule may use."""

    def __init__(self, random):
        self.random = random
        self.forms = {type: list(forms) for type, forms in FORMS.items()}
        self.used = set()
        self.titles = []

    def texts(self):
        """A ruleset and two amendments to it. None names a language, so objections only warn."""
        return self.ruleset(), self.amendment(), self.paperwork()

    def amendment(self):
        state, chip = {"state"}, {"chip": "chip"}
        edits = [
            self.filled(form, names, powers, 1)
            for form, names, powers in (
                ("add to record chip: weight: number or nothing, at least 0", {}, state),
                ("add to record chip: owner: side, away by default", {}, state),
                ("add to the extra of a chip: <number> if <truth>", chip, state),
                ("add to the extra of a chip, last: <number> if <truth>", chip, state),
                ("replace in the extra of a chip: otherwise (<number> plus 1)", chip, state),
                ('repeal from the extra of a chip: "if the pot is 7"', {}, state),
                ("add to event a bell rings: stage middle, after early", {}, state),
                ("add to report r0: more: <number>", {"x": "suit"}, state),
                ('add to "to settle": add 1 to the lives if <truth>', {}, state),
                (
                    "add to input a move is made: takes a side if <truth>, away by default",
                    {},
                    state,
                ),
            )
        ]
        rules = [
            "when a bell rings at stage middle",
            "    add the extra of <chip> to the pot",
            "input a bet is placed",
            "    before a die is cast",
            "    only if <truth>",
            '    takes a suit, "49ers" by default, asked as "Which, at {<<number>>}?"',
            '    asked as "A bet, at {<<number>>}?"',
            "    chosen by <side>",
            "when a bet is placed",
            "    add <number> to the score of the suit",
            "    go to the break if <truth>",
        ]
        added = _indented(self.filled(line, {}, state, 1) for line in rules)
        lines = _indented([*edits, 'add clause 4 "More"', *added])
        return "\n".join(['amendment 1.1 "Members"', *lines]) + "\n"

    def paperwork(self):
        """Changes to the sheet, the set-up, titles and examples, and lines put in a given place."""
        place = self.random.choice(["before", "after"])
        changes = [
            "amend clause 1",
            "    add to record chip: shine: number, at most 9",
            '    add: column "gloss" called shine: number',
            '    replace: column "pips" or "spots": number from -3 through 9',
            "add to event a bell rings: stage first, before early",
            'add to "to settle", before "add 1 to the lives": add <number> to the pot',
            'add to "to settle", after "add 1 to the lives": subtract <number> from the pot',
            'replace in report r0, at "more": most: <number>',
            'replace in example "The pot": expect the pot to be 2',
            "repeal part II",
            "put clause 1 on the table card",
            "take clause 2 off the table card",
            'rename example "The pot" "The smaller pot"',
            "amend clause 3",
            f'    add text, {place} "Some"',
            "        > More words.",
            f'rename the made-up "{self.title()}"',
            f'rename part I "{self.title()}"',
            f'rename clause 2 "{self.title()}"',
            'add clause 5 "Paperwork"',
            "    input a stake is set",
            "        part of the set-up",
            f'        titled "{self.title()}"',
            f'        takes a suit, headed "{self.title()}" or "{self.title()}"',
            f'        takes a number called stake, at most 9, headed "{self.title()}"',
            '        help "Up to {<<number>>}."',
            '        queried as "So {<<number>>}?" if <truth>',
            "    when a stake is set",
            "        add the stake to the score of the suit",
            "    input a chip is late",
            "        at any time",
            "        only if the game is over",
            "        can wait",
            "        takes a chip",
            "        stands in for a chip is seen",
            "    when a chip is late",
            "        add <number> to the pot",
            "    event a call is made",
            "    when a call is made",
            '        announce "Call {<<number>>}."',
            '    strategy "plain" for a move is made',
            "        choose <suit>, nothing",
        ]
        lines = [self.filled(each, {}, {"state"}, 1) for each in changes]
        notice = f'add to the sheet, {place} "refuse": give notice "Seen {{<<number>>}}"'
        lines.append(self.filled(notice, _IN_A_ROW, set(), 1))
        return "\n".join(['amendment 1.2 "Paperwork"', *_indented(lines)]) + "\n"

    def title(self):
        self.titles.append(f"{self.random.choice(NAMES)} {len(self.titles)}")
        return self.titles[-1]

    def sheet(self):
        columns = ['column "suit": suit', 'column "pips": number', 'column "note": text or nothing']
        body = [
            "let x be the row's pips",
            'refuse "Not {<<number>>}." if the x is 0 or (<truth> and <truth> and <truth>)',
            "then a chip is seen: a chip with (suit: the row's suit, pips: <number>)",
        ]
        lines = (self.filled(each, _IN_A_ROW, set(), 1) for each in body)
        return ["sheet", *_indented([*columns, "for each row", *_indented(lines)])]

    def ruleset(self):
        rules = DATA.splitlines()
        modifiers = {"2": [], "3": []}
        for place, powers in enumerate([set(), set(), {"state"}, _ACTING, _ACTING, _ADVISING]):
            rules += self.definition(f"d{place}", powers, modifiers)
        rules += self.play() + self.outputs()
        rules += ["state the lives: number from 0 through 6", "the extra of a chip is"]
        rules += ["    7 if the pot is 7", "    otherwise 0"]
        rules += [*self.sheet(), 'example "The pot"', "    expect the pot to be 3"]
        rules += ['example "A look"', "    > Here it is.", "    show a picture of r1"]
        lines = ['ruleset made-up "Made up" version 1.0, edition 2', 'part I "Play"']
        for id, body in {"1": rules, **modifiers}.items():
            marks = ", on the table card" * (id == "2")
            lines += [f'clause {id} "Rules"{marks}', *_indented(["> Some words.", *body])]
        lines += ['part II "Tax"', 'clause T-1 "Tax"', "    when a chip is seen before stage main"]
        return "\n".join([*lines, '        refuse "This is repealed."']) + "\n"

    def expression(self, type, names, powers, depth=3):
        choose, draw = self.random.choice, self.random.random()
        at_hand = [name for name in names if names[name] == type]
        if depth > 0 and draw < 0.08:
            form = f"<{type}> if <truth> otherwise <{type}>"
        elif depth > 0 and draw < 0.8 and (forms := self.allowed(self.forms[type], powers)):
            form = choose(forms)
        elif at_hand and self.random.random() < 0.7:
            return f"(the {choose(at_hand)})"
        else:
            form = choose(self.allowed(ATOMS[type], powers))
        return f"({self.filled(form, names, powers, depth - 1)})"

    def allowed(self, forms, powers):
        return [form for form in forms if set(form.split("!")[:-1]) <= powers]

    def filled(self, form, names, powers, depth=2):
        self.used.add(form)
        new = self.random.choice(NAMES)

        def fill(slot):
            if slot[0] == "$":
                return new
            inner = {**names, new: slot[3]} if slot[3] else names
            while True:
                text = self.expression(slot[1] or slot[2], inner, powers, depth)
                if not (slot[1] and '"' in text):
                    return text

        return _SLOT.sub(fill, form.split("!")[-1])

    def parameters(self, count):
        types = self.random.choices(list(TYPES), k=count)
        names = dict(zip(self.random.sample(NAMES, count), types, strict=True))
        return names, [f"a {TYPES[type]} called {name}" for name, type in names.items()]

    def definition(self, name, powers, modifiers):
        names, written = self.parameters(self.random.randrange(3))
        head = f"the {name} of ({', '.join(written)})" if names else f"the {name}"
        slots = ", ".join(f"<{type}>" for type in names.values())
        use = f"the {name} of ({slots})" if names else f"the {name}"
        type = self.random.choice(["number", "number", "suit", "truth", "text", "chips", "suit?"])
        rider_forms = {"2": [], "3": []}
        if type == "number" and self.random.random() < 0.5:
            forms = [f'{head} starts at <number> as "base"', "    adjusted for luck, limits"]
            steps = ["add <number>", "subtract <number>", "halve it", "keep it at least <number>"]
            for step in self.random.sample([*steps, "keep it at most <number>"], 4):
                stage = self.random.choice(["luck", "limits"])
                guard = self.random.choice(["", " if <truth>"])
                forms.append(f"adjust the {name} for {stage}: {step}{guard}")
        elif "asking" in powers:
            ask = f"for a {TYPES[type]}" if type in ("number", "suit", "truth", "text") else None
            ask = ask or f"to choose from [<{type.rstrip('s?')}>, <{type.rstrip('s?')}>]"
            type = type.rstrip("s?")
            forms = [f"{head} is", f"    <{type}> if <truth>"]
            forms.append(f'    otherwise ask the dealer {ask} "Which, at {{<<number>>}}?"')
            settlement = f"instead of asking, {head} is <{type}> if <truth> and <truth>"
            forms += [settlement] * self.random.randrange(3)
        elif self.random.random() < 0.5:
            forms = [f"{head} is", *[f"    <{type}> if <truth>"] * 2, f"    otherwise <{type}>"]
        else:
            forms = [f"{head} is <{type}>"]
        exception = f"except that {head} is <{type}> if <truth> and <truth>"
        for id in list(rider_forms)[: self.random.randrange(3)]:
            despite = self.random.choice(["", ", despite clause 2"]) if id == "3" else ""
            own = f"the {name} of ({', '.join(names)})" if names else f"the {name}"
            overriding = f"except that {head} is <{type}> if {own} is <{type}>"
            form = self.random.choice([exception, overriding])
            modifiers[id].append(self.filled(form + despite, names, powers))
        lines = [self.filled(form, names, powers) for form in forms]
        self.forms[type] += ["!".join([*sorted(powers), use])] * (len(FORMS[type]) // 3 + 1)
        return lines

    def block(self, names, powers, actions, depth=2):
        lines = []
        for _ in range(self.random.randint(1, 4)):
            draw, name = self.random.random(), self.random.choice(NAMES[:4])
            if draw < 0.3:
                type = self.random.choice(["number", "number", *ATOMS])
                lines.append(f"let {name} be {self.expression(type, names, powers)}")
                names = {**names, name: type}
            elif draw < 0.45 and depth:
                for opening in ["if <truth>", "otherwise if <truth>", "otherwise"][
                    : int(draw * 99) % 4
                ]:
                    lines.append(self.filled(opening, names, powers))
                    lines += _indented(self.block(names, powers, actions, depth - 1))
            elif draw < 0.6 and depth:
                type = self.random.choice(["number", "suit", "chip"])
                lines.append(f"for each {name} in {self.expression(f'{type}s', names, powers, 1)}")
                lines += _indented(self.block({**names, name: type}, powers, actions, depth - 1))
            else:
                lines.append(
                    self.filled(f"{self.random.choice(actions)} if <truth>", names, powers)
                )
        return [*lines, self.filled(self.random.choice(actions), names, powers)]

    def play(self):
        def acting(heading, names):
            return [heading, *_indented(self.block(names, _ACTING, self.forms["action"]))]

        def advising(heading, choice):
            return [heading, *_indented(self.block({}, _ADVISING, [choice], 1))]

        lines = ["phase the play", "phase the break", "the game starts in the play"]
        names, written = self.parameters(2)
        lines += acting(f"to settle {written[0]} for {written[1]}", names)
        self.forms["action"] += ["settle <{}> for <{}>".format(*names.values())] * 3
        lines += ["event a bell rings", "    takes a suit", "    in stages early, late"]
        lines += acting("when a bell rings during the break after stage late", {"suit": "suit"})
        lines += acting("when a bell rings during the play at stage early", {"suit": "suit"})
        self.forms["action"] += ["then a bell rings: <suit>"] * 3
        terms = [
            "input a move is made",
            "    during the play, the break",
            "    only if the remainder of (the turns, 3) is 0",
            "    chosen by <side>",
            "    takes a suit",
            "    takes a number called x from [<number>] plus <numbers> if <truth>",
            "input a die is cast",
            "    at any time",
            "    only if the remainder of (the turns, 3) is 1",
            "    takes a yes or no called x",
            "    takes a list of numbers called dice from [4, <number>],",
            "        exactly <number> but at most 3",
            "    takes a list of tiles called tiles out of the tiles, exactly 2",
            f"    {self.random.choice(['left to chance', 'taken by default'])}",
            "input a chip is seen",
            "    during the play, the break",
            "    only if the remainder of (the turns, 3) is 2",
            "    takes a chip",
            "input some are kept",
            "    before a chip is seen",
            "    takes a list of numbers called kept out of [1] plus <numbers>,",
            "        at least 1, at most 3",
            "    takes a list of suits called spare out of <suits> if <truth>",
            "    chosen by <side>",
            "when some are kept",
            "    add the kept to the stash of <side>",
            "    mark the table as rigged if the spare exists",
            "state the turns: number",
        ]
        lines += [self.filled(line, {}, {"state"}) for line in terms]
        lines += advising("generator for a chip is seen", "choose <chip>")
        lines += advising('strategy "sly" for a move is made', "choose <suit>, <number?>")
        for input, names in {
            "a move is made": {"suit": "suit", "x": "number?"},
            "a die is cast": {"x": "truth", "dice": "numbers"},
            "a chip is seen": {"chip": "chip"},
        }.items():
            lines += acting(f"when {input}", names)
            lines += [f"when {input} after stage main", "    add 1 to the turns"]
        refusal = '    refuse "No {<<number>>}." if the turns is 9 and <truth>'
        ending = ["    go to the break if the turns is 3", "    end the game if the turns is 9"]
        return [*lines, self.filled(refusal, {}, _ACTING), *ending]

    def outputs(self):
        lines = []
        for place, type in enumerate(self.random.sample(list(ATOMS), 4)):
            cell = f'"{{<<{type}>>}}"' if "chip" in type else f"<{type}>"
            lines += [f'report r{place} "Report"', "    for each x in the suits"]
            for form in ["    only if <truth>", f"    cell: {cell}"]:
                lines.append(self.filled(form, {"x": "suit"}, {"state"}, 3))
        statistic = 'statistic "figure" for each suit: <number>'
        return [*lines, self.filled(statistic, {"suit": "suit"}, {"state"})]
