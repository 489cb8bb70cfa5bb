"""The start of an amendment that the dealer writes, with each kind of change shown in a comment."""

from __future__ import annotations

from rulec.compiler import CompiledRules
from rulec.syntax import LANGUAGE
from rulec.versions import assemble
from rulec.workflow.drafting.working_draft import heading_for

_TITLE = "Give this amendment a title"
_SKELETON = """\
{heading}
    > Say here why the rules change. The rulebook prints this with the amendment.

    # Take the `#` off the lines that you need, and put your own words in them.
    # `rulec check {name}@draft` checks this file, `rulec diff {name} {name}@draft` shows what
    # it changes, and `rulec adopt {name}` tests it and makes it the next version.

    # amend clause {clause}
    #     > A paragraph to add to the clause.
    #
    #     replace: {number} is {value}
    #
    #     add: example "The new {number}"
    #         expect {number} to be {value}

    # Other changes, under `amend clause`:
    #     replace text "The opening words of a paragraph"
    #         > What it says now.
    #     except that the NAME of a THING is VALUE if CONDITION
    #     instead of asking, the NAME of a THING is VALUE if CONDITION
    #     add rows to TABLE          (also `replace rows of` and `repeal rows of`)
    #         | first column | second column |
    #         | a value      | another       |
    #     repeal "the name of a rule"
    #     add to record NAME: FIELD: TYPE          (also `replace in` and `repeal from`)
    #     add to report NAME: COLUMN: VALUE
    #     add to the NAME of a THING: VALUE if CONDITION
    #
    # And beside `amend clause`:
    #     add clause ID "Its title"
    #     repeal clause ID
    #     repeal part ID
    #     rename the {name} "A new title"
    #     replace in example "An older example": expect THE SAME THING to be A NEW VALUE
"""


def skeleton(rules: CompiledRules) -> str:
    """Its sample change is to the first named number of these very rules."""
    numbers = (
        (each.origin.clause, each.name, each.literal.value + 1)
        for each in rules.ruleset.definitions
        if each.literal and type(each.literal.value) is int
    )
    clause, number, value = next(numbers, (rules.ruleset.clauses[0].id, "NAME", 1))
    return _SKELETON.format(
        heading=f"language {LANGUAGE}\n\n{heading_for(assemble(rules.texts), _TITLE)}",
        name=rules.name,
        clause=clause,
        number=number,
        value=value,
    )


def is_untouched(text: str) -> bool:
    """Whether a draft is a skeleton in which nothing has been filled in."""
    lines = [line.strip() for line in text.split("\n") if _TITLE not in line]
    return _TITLE in text and all(
        line.startswith(("#", ">", "language ")) for line in lines if line
    )
