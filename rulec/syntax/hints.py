"""What people write from habit, and how the rules say it instead."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rulec.syntax.lexer import Word
from rulec.syntax.tree import PARAGRAPHS

_COMPARISONS = (
    "Compare with `is`, `is not`, `is at least`, `is at most`, `is more than` or `is less than`."
)
_PROSE = "If this line is for people to read, start it with `>`."

# Each pattern ends at the word that was not expected. A text is `"`, and a line's end is `¶`.
_HABITS = {
    r"^(add|subtract|set|reset|mark|remove) .* (with( the)?|that|whose|where)": (
        "That gives a list, and a rule changes one thing at a time. Go through it, as in `for each"
        " team in the teams with the highest score`, and indent this line under that."
    ),
    r"^(add to|replace in|repeal from) (?!record |report |input |event |example |the |\").*": (
        "Say what it is, as in `record card`, `report standings`, `input …`, `event …`,"
        ' `example "…"`, `the sheet` or `the value of a card`.'
    ),
    r"^(add|replace) (: )?[^:]+ : (the|-?\d+|\")": (
        "A field has a type after its colon. For a report's column, write `add to report NAME:`."
    ),
    r"^repeal from .* : [^\"]+": 'Put its name in quotes: repeal from record card: "autographs".',
    r".* through -?\d+ or( nothing)?": "Put the range last: `number or nothing, from 1 through 9`.",
    r"^(set|add|subtract|then|choose) .* if .* otherwise": (
        "An `if` at the end of this line says whether it runs. To pick one of two values, put them"
        " in brackets: `(1 if … otherwise 2)`."
    ),
    r".*\b(some|every|no) .+ in \S+ through": "Put the list in brackets: `in (1 through 3)`.",
    r"^(else|elif|elseif)\b.*": "Write `otherwise`.",
    r"^(if|otherwise if) .* then": "Leave `then` out, and indent what follows on the next line.",
    r".* (greater|bigger|higher|larger|fewer|lower|smaller) than \S+": _COMPARISONS,
    r".* is (?!more |less )\S+ than \S+": _COMPARISONS,
    r".* (equals|equal to|over|under|above|below|exceeds) [-+]?\d+": _COMPARISONS,
    r"^(add : |replace : )?except (?!that ).*": "An exception starts with `except that`.",
    r".*except that .* is (?!.* if ).*¶": "Say when it applies, with `if`. Or use `replace:`.",
    r"^(?!.* (is|are) ).* of the": "Before `is`, write `a` and the type: `the value of a card is`.",
    r".+ (when|whenever)": "Write `if`.",
    r".* (has|have) (a|an|no|\d+)": "Say what to compare, as in `the card's autographs is 1`.",
    r"^replace .* (with|by|to)": "Write `replace:` and then the whole rule as it should read.",
    r'^(amend|repeal) clause \S+ "': "Leave the title out.",
    r".* divided by .* ¶": "End with `rounded down`, `rounded up` or `rounded toward zero`.",
    r"^(amend|repeal) \S*(\d|-)\S*": "Write `clause` before the clause's id.",
    r"^(change|update|set|edit|modify|amend) :": "To change a rule, write `replace:` before it.",
    r"^(delete|remove) (:|\")": 'To take a rule out, write `repeal` and its name in "quotes".',
    r"^repeal (:|(?!clause|text|rows|example)\S+)": 'Put the name in quotes: repeal "the bonus".',
    r"^(add |replace )?(clause|part) \S+ \S+": 'A title in quotes comes next, like "Scoring".',
    r"^(when|to|for each|if|otherwise|example|clause|amend|table|record|input)\b.* ?:": (
        "Leave the colon out. Indenting the lines under it is enough."
    ),
    r".* is [-+]?\d+ (points?|yards?|cards?)": "Write the number alone, with no unit after it.",
    r".* (is|are) [-+]?\d{1,3} ,": "Write a number without commas, as in 1000.",
}


def habit(line: Sequence[Word], possible: Sequence[str]) -> str:
    """Advice for a line that ends with its unexpected word, if the mistake is a familiar one."""
    marks = {"STRING": '"', "_NL": "¶"}
    words = [marks.get(word.kind, word.text.lower()) for word in line]
    if line[-1].kind in PARAGRAPHS:
        return "Prose goes between a clause's rules. Inside a rule, start a note with `#`."
    is_outside_amend = possible == ["example"] or (len(line) == 1 and "amend" in possible)
    if is_outside_amend or (words[0] == "add" and possible == ["clause"]):
        return "Say which clause this changes: indent it under `amend clause` and the clause's id."
    if words[0] == "expect" and "starts at" in possible:
        return "This line belongs in an `example`: indent it under one."
    spelled = " ".join(words)[-400:]
    for pattern, advice in _HABITS.items():
        if re.fullmatch(pattern, spelled):
            return advice
    is_sentence = line[0].text.istitle() and len(line) > 3 and "starts at" in possible
    return _PROSE if is_sentence else ""
