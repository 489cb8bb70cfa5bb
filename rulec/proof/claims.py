"""What `rulec prove` finds. The names of the fields are the keys of its JSON."""

from __future__ import annotations

from typing import Literal, get_args

from attrs import frozen

Kind = Literal["gap", "clash", "fault", "dead", "same"]
"""A gap is never reached, two exceptions never clash, there is no fault, a case never applies, or a
definition is the same in two versions."""
Verdict = Literal["proved", "counterexample", "unknown"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


@frozen
class Claim:
    """`rules` are the words of the cases that it is about.

    A definition `is_rewritten` if its own logic or tables differ, and not only what it uses.

    A counterexample has an `example` and its `outcome`, and may have a `region` that holds every
    one. `game` names a made-up game that breaks the claim, if one of `games_searched` did.
    That is `None` if no search was made.
    """

    kind: Kind
    clause: str
    definition: str
    id: str
    place: str
    rules: tuple[str, ...] = ()
    is_rewritten: bool = False
    verdict: Verdict = "unknown"
    assumptions: tuple[str, ...] = ()
    list_bound: int | None = None
    why_unknown: str | None = None
    example: str | None = None
    outcome: str | None = None
    region: str | None = None
    is_region_exact: bool = False
    game: str | None = None
    games_searched: int | None = None

    @property
    def is_mistake(self) -> bool:
        return self.kind in ("clash", "fault") and self.verdict == "counterexample"
