"""What `rulec test` found."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from attrs import Factory, define

from rulec import ir
from rulec.checking.counterexample import Failure
from rulec.checking.coverage import Coverage
from rulec.checking.transcript import save_failure
from rulec.compiler import CompiledRules
from rulec.diagnostics import Diagnostic
from rulec.serialise import JsonObject, to_json
from rulec.simulation.gap_counts import Gaps


@define
class TestReport:
    """`met` counts the games in which an `always` was judged or a `sometimes` came true.

    `elsewhere` says where a `sometimes` that those games missed was reached.
    """

    __test__ = False

    rules: CompiledRules
    seed: int
    games: int = 0
    finished: int = 0
    replayed: int = 0
    simulated: int = 0
    secrets_varied: int = 0
    failed: list[Failure] = Factory(list)
    failed_examples: int = 0
    met: Counter[str] = Factory(Counter)
    elsewhere: dict[str, str] = Factory(dict)
    gaps: Gaps = Factory(Gaps)
    coverage: Coverage = Factory(Coverage)
    files: dict[int, Path] = Factory(dict)
    """The saved games, by their failure's place in `failed`."""

    @property
    def passed(self) -> bool:
        return not self.failed

    @property
    def failures(self) -> list[Diagnostic]:
        return [each.diagnostic for each in self.failed]

    def save_games(self, folder: Path) -> None:
        """Keeps each failing game as a file that `rulec play` runs."""
        for place, failure in enumerate(self.failed):
            if failure.steps is not None:
                self.files[place] = save_failure(self.rules, failure.steps, failure.check, folder)

    def to_json(self) -> JsonObject:
        ruleset, coverage = self.rules.ruleset, self.coverage
        return {
            **self.rules.to_json(),
            "seed": self.seed,
            "passed": self.passed,
            "examples": {"count": len(ruleset.examples), "failed": self.failed_examples},
            "games": {
                "count": self.games,
                "finished": self.finished,
                "replayed": self.replayed,
                "simulated": self.simulated,
            },
            "secrets_varied": self.secrets_varied,
            "properties": [
                {
                    "sort": each.sort,
                    "name": each.name,
                    "clause": each.origin.clause,
                    "games": self.met[each.name],
                    "reached_by": self.elsewhere.get(each.name),
                }
                for each in ruleset.properties
            ],
            "gaps": [to_json(each) for each in self.gaps.counts(ruleset)],
            "coverage": {
                "clauses": len(coverage.clauses),
                "rules": len(coverage.rules),
                "clauses_never_fired": coverage.silent_clauses,
                "never_fired": [_rule(each) for each in coverage.never_fired],
                "only_in_examples": [_rule(each) for each in coverage.only_in_examples],
            },
            "failures": [
                {
                    "check": each.check,
                    "message": each.message,
                    "place": each.place,
                    "hint": each.hint,
                    "story": list(each.story),
                    "file": self.files[place].as_posix() if place in self.files else None,
                }
                for place, each in enumerate(self.failed)
            ],
        }


def _rule(origin: ir.Origin) -> dict[str, str]:
    return {"clause": origin.clause, "place": f"{origin.path}:{origin.line}", "rule": origin.words}
