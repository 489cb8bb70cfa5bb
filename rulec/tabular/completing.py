"""What passes between the reader of a sheet and whatever cleans up and fills in its rows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from attrs import define

from rulec.tabular.tables import Row


class CompletionTerms(NamedTuple):
    """What the rules say of the rows.

    `known` names pass unchanged. `spellings` gives the team that each of the rules' own names
    means. A role that is in doubt is asked about if it `is_needed`, and otherwise left empty.
    An unlikely figure is left to the rules if its role is one that they have `queried` themselves.
    A sheet `is_by_team` if it has no use for positions: any card that shows a team is that team's.
    """

    known: Collection[str] = ()
    spellings: Mapping[str, str] = MappingProxyType({})
    is_needed: Callable[[Row, str], bool] = lambda row, role: True
    queried: Collection[str] = ()
    is_by_team: bool = False


@define
class Reply:
    """The dealer's answers to what is in doubt, each after the name of what it is about.

    Reading with them stores nothing. The completer leaves in `asked` the questions that they
    settled, and in `remember` the call that stores them.
    """

    answers: Sequence[tuple[str, str]] = ()
    takes_guesses: bool = False
    asked: Sequence[str] = ()
    remember: Callable[[], None] = lambda: None
