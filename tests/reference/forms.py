"""Every form of expression and action, by type, for writing random rulesets.

`<number>` stands for an expression of that type, `<number:suit>` for one that may use `$`, a new
name for a suit, and `<<number>>` for one that fits between braces. A form that starts with a
power and `!` is used only where the rules have that power.
"""

DATA = """\
kind suit
    | suit    | rank: number | also called | ally: suit or nothing | wild: yes or no |
    | Off-Man | 1            | om          | Off Man               | yes             |
    | Off Man | -2           | Alpha, b    |                       |                 |
    | 49ers   | 1            |             | 49ers                 | no              |
kind side: home, away
table words
    | word: text | worth: number | rhymes: list of texts |
    | Alpha      | 3             | x, y                  |
    | b é        | 0             |                       |
table grid for each suit and side
    | suit    | side | bonus: number |
    | Off-Man | home | 1             |
    | Off-Man | away | 2             |
    | Off Man | home | 3             |
    | Off Man | away | -4            |
    | 49ers   | home | 5             |
    | 49ers   | away | 6             |
table steps
    | step: number | landing: date |
    | 1            | 2026-12-25    |
    | -1           | 2024-02-29    |
record chip
    suit: suit
    pips: number
    note: text or nothing
state the pot: number, starting at 2
state the motto: text
state the day: date, starting at 2026-07-03
state the lead: suit or nothing
state the pile: list of chips
state the counts: list of numbers, starting at [1, 2]
state the score of each suit: number
state the hand of each suit: list of numbers
state the tally of each number: number, starting at 5
state the marks of each text: list of suits
state the holder of each chip: suit or nothing
record tile
    suit: suit
    size: number from -1 through 1
    lit: yes or no
state the stock of each side and number: list of numbers
state the grade of each suit and side: number, starting at 1
state the stash of each side: list of numbers, secret
state the table may be rigged, secret
state each suit may be trump
state the table may be hot"""

TYPES = {
    "number": "number",
    "text": "text",
    "truth": "yes or no",
    "date": "date",
    "suit": "suit",
    "chip": "chip",
    "numbers": "list of numbers",
    "suits": "list of suits",
    "chips": "list of chips",
}
"""Those that a rule can take, as it spells them."""

ATOMS = {
    "number": [
        "state!(the tally of 1 if yes otherwise nothing) for certain",
        "0",
        "1",
        "2",
        "-3",
        "7",
        "state!the pot",
    ],
    "text": ['""', '"alpha"', '"Zed"', '"B-É"', r'"a \" \\ {{b}}"', "state!the motto"],
    "truth": ["yes", "no", "state!the table is hot", "state!the game is in the play"],
    "date": ["2026-12-25", "2024-02-28", "state!the day"],
    "suit": ["Off-Man", "Off Man", "the 49ers", "the suit 49ers"],
    "side": ["home", "away"],
    "chip": ["a chip with (suit: 49ers)", "a chip with (pips: 2, suit: Off Man)"],
    "numbers": ["[3, 1, 3]", "1 through 3", "2 through 1", "the steps", "state!the counts"],
    "texts": ["the words", "the also called of Off Man"],
    "suits": ["the suits", "the grid", "[49ers, Off Man, 49ers]"],
    "chips": ["[a chip with (suit: 49ers, pips: 1)]", "state!the pile"],
    "number?": ["the first of (2 through 1)", "the last of the steps"],
    "text?": ["the first of the words", "the note of a chip with (suit: 49ers)"],
    "suit?": ["the ally of Off Man", "the ally of Off-Man", "state!the lead"],
    "chip?": ["a chip with (suit: 49ers) if no otherwise nothing", "state!the last of the pile"],
    "date?": ["the landing of 1", "the landing of 2"],
}

_FORMS = {
    "number": """
        <number> plus <number> | <number> minus <number> | <number> times <number>
        <number> divided by 2 rounded down | <number> divided by -3 rounded up
        <number> divided by (<number> times 2 plus 1) rounded toward zero
        <number> divided by (<number> plus 9) rounded up | the remainder of (<number>, -4)
        <number> but at least <number> | <number> but at most <number> | <number?> or else <number>
        the number of <chips> | the sum of <numbers> | the rank of <suit> | <chip>'s pips
        the bonus of (<suit>, <side>) | item 2 of ([<number>, <number>] plus <numbers>)
        (the rank of (<suit?> if <truth> otherwise 49ers)) plus 0
        state!the grade of (<suit>, <side>) | state!the number of the stash of <side>
        state!the score of <suit> | state!the tally of <number> | luck!a random $ in 1 through 6
        luck!a random $ in [<number>, <number>] weighted by (<number:number> but at least 1)""",
    "text": """
        "{<<number>>} point(s)" | "{<<chips>>}, {<<truth>>}" | "{<<suit>>}{<<date?>>}"
        "{<<texts>>}: {<<number?>>} yard(s)" | the plain spelling of <text> | the name of <suit>
        the address part of ("1 Elm St, {<<suit>>}, NY", "city")
        the weekday of <date> | the choice of <suits> | <text?> or else <text>""",
    "truth": """
        <truth> and <truth> | <truth> or <truth> | not <truth> | <number> is <number>
        <truth> is not <truth> | <number> is at least <number> | <number> is not at most <number>
        <date> is more than <date> | <number> is less than <number> | <chip> is <chip?>
        <suits> is <suits> | <text> is <text?> | <suit> is wild | <suit?> is not wild
        <suit?> is in <suits> | <text> is in the words | <text?> is not in the words
        <text> is in <texts> | <numbers> includes <number> | <chips> do not include <chip>
        <number?> exists | <suit?> is nothing | nothing is <text?> | <chips> are empty
        <numbers> is not empty | every $ in <numbers> is at most <number> | some suit is wild
        no $ in <suits> is <suit> | some $ in <chips> is in <chips> | state!<suit?> is trump
        state!the game is over | luck!a 1 in 3 chance""",
    "date": """<date> plus <number> | <date> minus <number> | <date?> or else <date>""",
    "suit": """
        the suit of <chip> | <suit?> or else <suit> | luck!a random suit
        luck!a random $ in the grid
        luck!a random $ in the suits weighted by <number:suit>""",
    "side": """luck!a random side""",
    "chip": """
        a chip with (suit: <suit>, pips: <number>, note: <text?>) | <chip?> or else <chip>""",
    "numbers": """
        [<number>, <number>] | <numbers> plus <numbers> | <numbers> without <number>
        <numbers> without <numbers> | the distinct values of <numbers> | the pips of <chips>
        <number:suit> for each $ in <suits> | each $ in <numbers> where <truth:number>
        <number:chip> for each $ in <chips> where <truth:chip> | -1 through (<number> but at most 3)
        <numbers> that are more than <number> | state!the hand of <suit>
        state!the stock of (<side>, <number>) | the size of (the tiles whose suit is <suit>)
        asking!the stash of <side> face up""",
    "texts": """the name of <suits> | [<text>] | (the rhymes of <text>) or else <texts>""",
    "suits": """
        <suits> that are not wild | <suits> whose rank is <number> | <suits> whose ally exists
        <suits> with the highest rank | <suits> with the lowest name | <suits> sorted by name
        <suits> sorted by rank | <suits> where the suit is not <suit> | <suits> without <suit?>
        [<suit>] plus <suits> | state!the marks of <text>""",
    "chips": """[<chip>, <chip>] | <chips> with the fewest pips | <chips> whose suit is <suit>""",
    "number?": """
        the first of <numbers> | the highest of <numbers> | the lowest of <numbers>
        the place of (<suit>, <suits>) | the worth of <text> | the worth of <text?>
        the rank of <suit?> | <chip?>'s pips | <number?> or else <number?>""",
    "text?": """<chip?>'s note | the last of <texts> | the public holiday of (<date>, "US")""",
    "suit?": """
        <text> read as a suit | the ally of <suit?> | state!the holder of <chip>
        the first of <suits> with the highest rank | the first of <suits> with the most name""",
    "chip?": """the first of <chips> | <chip> if <truth> otherwise nothing""",
    "date?": """the landing of <number> | the highest of [<date>, <date>]""",
    "action": """
        set the pot to <number> | add <number> to the pot | subtract <number> from the pot
        set the motto to <text> | set the day to <date> | set the lead to <suit?>
        add <chip> to the pile | add <numbers> to the counts | set the counts to <numbers>
        set the score of <suit> to <number> | add <number> to <suit>'s score
        add <number> to the hand of <suit> | subtract <number> from the tally of <number>
        set the tally of <number> to <number> | add <suits> to the marks of <text>
        add <suit> to the marks of <text> | set the holder of <chip> to <suit?>
        remove 1 from the counts | remove <number> from the hand of <suit>
        mark <suit> as trump | mark <suit> as not trump | mark the table as hot
        reset the pot | reset the score | reset the tally | reset the tally of <number>
        add <number> to the stock of (<side>, <number>) | add 1 to the grade of (<suit>, <side>)
        reset the grade | announce "{the stash of home}" to home
        announce "Psst." to <side>
        reset the hand of <suit> | reset trump | go to the break | go to the play
        announce "{<<number>>} {<<text>>} {<<chip>>}" | announce "{<<suits>>} {<<suit?>>}" """,
}
FORMS = {
    type: [form.strip() for line in text.strip().splitlines() for form in line.split(" | ")]
    for type, text in _FORMS.items()
}

NAMES = ["x", "x-2", "self", "key", "value", "total", "pass", "return", "Größe", "点", "len", "rt"]
"""Few, so that one often hides another, and awkward in Python."""
