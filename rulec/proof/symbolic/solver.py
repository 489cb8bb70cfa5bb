"""A session with Z3. Its effort is counted, never timed, so a busy computer changes nothing.

Each build of Z3 counts in its own way, so what it settles within the budget is not portable.
"""

from __future__ import annotations

import contextlib
import importlib.util
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from rulec.cache import cached
from rulec.proof.symbolic.space import Space
from rulec.proof.symbolic.terms import Inexpressible, OpenTerm, Term, spelled

T = TypeVar("T")

_EFFORT = 3_000_000
"""For one question, in Z3's resource units. That is about a second."""
_SPARE_EFFORT, _SPARE_TERMS = 2_000_000, 400_000
"""For all that only makes one finding plainer: in those units, and in terms gone through."""
_MOST_INCREMENTAL = 2_500
"""A script with more terms than this is read afresh for each new question."""
_VALUE = re.compile(r"\((t\d+)\s+(true|false|\d+|\(-\s+\d+\))\)")
_session = threading.local()
"""Only the latest solver keeps its context, whose memory the garbage collector cannot see."""


def remembered(content: object, work: Callable[[], T]) -> T:
    """Cached by the solver's own file too, since another solver may settle more."""
    spec = importlib.util.find_spec("z3")
    return cached((content, spec and spec.origin and Path(spec.origin).stat().st_mtime), work)


class Undecided(Inexpressible):
    pass


class Model:
    def __init__(self, values: Mapping[str, bool | int]) -> None:
        self._values = values

    def __call__(self, term: Term) -> bool | int:
        return self._values[term.name] if isinstance(term, OpenTerm) else term


class Solver:
    def __init__(self, space: Space) -> None:
        self._space, self._read, self._token = space, 0, object()
        self._asserted: Term = True
        """Holds in the session for good, so only a question that includes it can follow."""
        self._spare: tuple[int, int] | None = None
        self._terms_read = self._spent = 0

    @contextlib.contextmanager
    def sparingly(self, share: int = 1) -> Iterator[None]:
        """Inside, every question is `Undecided` once they have taken enough between them.

        They get one `share` of the usual budget, which is cut into so many.
        """
        self._spare = self._spent + _SPARE_EFFORT // share, self._terms_read + _SPARE_TERMS // share
        try:
            yield
        finally:
            self._spare = None

    def _effort(self) -> int:
        return int(re.sub(r"\D", "", self._tell("(get-info :rlimit)")))

    def model(self, *conditions: Term, of: Iterable[Term] | None = None) -> Model | None:
        """Finds a case in which they all hold, if there is one. Raises `Undecided`.

        It has the values `of` some terms, or else of every unknown.
        """
        if not self.allows(*conditions):
            return None
        terms = self._unknowns() if of is None else of
        names = dict.fromkeys(each.name for each in terms if isinstance(each, OpenTerm))
        said = self._tell(f"(get-value ({' '.join(names)}))") if names else ""
        return Model({name: _parsed(value) for name, value in _VALUE.findall(said)})

    def _unknowns(self) -> list[Term]:
        space, texts = self._space, self._space.texts
        terms: list[Term] = [
            *space.unknowns,
            *texts.guesses,
            *texts.spellings,
            *texts.spellings.values(),
        ]
        terms += (x for each in space.unknowns.values() for x in each.address.arguments)
        terms += (x for each in texts.guesses.values() for x in each.arguments)
        return terms

    def allows(self, *conditions: Term) -> bool:
        """Raises `Undecided`."""
        space, script, effort = self._space, self._space.script, _EFFORT
        if (goal := space.all(*conditions)) is False:
            return False
        space.instances.complete()
        space.texts.state_axioms()
        self._terms_read += len(script)
        if self._spare:
            effort = min(_EFFORT // 6, self._spare[0] - self._spent)
            if effort <= 0 or self._terms_read > self._spare[1]:
                raise Undecided("its budget is spent")
        if getattr(_session, "owner", None) is not self._token:
            _session.owner, _session.context = self._token, None
            self._read, self._asserted = 0, True
        is_large = len(script) > _MOST_INCREMENTAL
        if not any(self._asserted is each for each in (True, *conditions)) or (
            is_large and self._asserted is True
        ):
            # Z3 simplifies only what is asserted before a push, which makes it ten times as quick.
            self._asserted = goal if is_large else True
            commands = ["(reset)", *script, f"(assert {spelled(self._asserted)})"]
        else:
            commands = ["(pop)" if self._read else "", *script[self._read :]]
        commands.append(f"(push)(assert {spelled(goal)})")
        self._read = len(script)
        self._tell("\n".join(commands))
        before = self._effort()
        said = self._tell(f"(set-option :rlimit {effort})(check-sat)(set-option :rlimit 0)")
        self._spent += self._effort() - before
        if said not in ("sat", "unsat"):
            raise Undecided("the solver could not settle it within its budget")
        return said == "sat"

    def _tell(self, commands: str) -> str:
        try:
            import z3
        except Exception as error:  # It can fail to load in any number of ways.
            raise Undecided("the package `z3-solver` does not load") from error
        _session.context = _session.context or z3.Context()
        try:
            return str(z3.Z3_eval_smtlib2_string(_session.context.ref(), commands)).strip()
        except z3.Z3Exception as error:
            if not re.search("canceled|resource limit", str(error)):
                raise
            return "unknown"


def _parsed(value: str) -> bool | int:
    return value == "true" if value.isalpha() else int(re.sub(r"[()\s]", "", value))
