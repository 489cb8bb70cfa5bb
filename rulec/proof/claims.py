"""What `rulec prove` finds. The names of the fields are the keys of its JSON."""

from __future__ import annotations

from typing import Any, Literal

from attrs import evolve, frozen

from rulec.checking.transcript import Transcript
from rulec.engine.moments import Moment
from rulec.proof.symbolic.execution import Site

Kind = Literal["gap", "clash", "fault", "always", "dead", "same"]
"""A gap is never reached, two exceptions never clash, there is no fault, an `always` holds, a case
never applies, or a definition or a `when` rule is the same in two versions."""
Verdict = Literal["proved", "counterexample", "unknown"]


@frozen
class Claim:
    """`definition` is the rule's own words for what it is about, and `topic` the game's English.

    `rules` are the words of the cases that it is about. What it is about `is_rewritten` if its own
    logic or tables differ, and not only what it uses. A proof `is_by_induction` if it holds only in
    the states that games can come to.

    A counterexample is an `example` in the rules' notation and a `case` in English. It has an
    `outcome`, and may have the `step` at which it comes and a `region` that holds every one.
    It is `reached` if a game from the start comes to it: `game` names that game, and `saved`
    its file. `games_steered` of the `games_searched` were steered toward the example.
    """

    kind: Kind
    clause: str
    definition: str
    topic: str
    id: str
    place: str
    rules: tuple[str, ...] = ()
    is_rewritten: bool = False
    verdict: Verdict = "unknown"
    assumptions: tuple[str, ...] = ()
    is_by_induction: bool = False
    list_bound: int | None = None
    why_unknown: str | None = None
    example: str | None = None
    case: str | None = None
    step: str | None = None
    outcome: str | None = None
    region: str | None = None
    is_region_exact: bool = False
    reached: bool = False
    game: str | None = None
    saved: str | None = None
    games_searched: int | None = None
    games_steered: int = 0

    @property
    def is_of_a_mistake(self) -> bool:
        return self.kind in ("clash", "fault", "always")

    @property
    def is_mistake(self) -> bool:
        return self.is_of_a_mistake and self.reached


@frozen
class Judged:
    """A claim, with the `site` at which it would be broken.

    `goal` is the solver's case, to steer games toward, and `steps` a game that breaks the claim.
    """

    claim: Claim
    site: Site
    goal: Moment | None = None
    steps: Transcript | None = None

    @property
    def is_open(self) -> bool:
        return self.claim.verdict != "proved" and not self.claim.reached

    def but(self, **changes: Any) -> Judged:
        """Changes some fields of the claim."""
        return evolve(self, claim=evolve(self.claim, **changes))
