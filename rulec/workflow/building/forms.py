"""The sentences that can be built, and the amendment that a filled one comes to."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from attrs import evolve, frozen

from rulec.diagnostics import RulesError
from rulec.english import capitalised
from rulec.telling.changes import ChangeTeller, summary
from rulec.workflow.building import additions, barring, cues, picking, steps, values
from rulec.workflow.building.cues import Cue
from rulec.workflow.building.lexicon import Lexicon
from rulec.workflow.building.parts import Workbench
from rulec.workflow.building.patch import Patch
from rulec.workflow.building.sentence import Impossible, Sentence, Unfilled
from rulec.workflow.drafting.edits import under
from rulec.workflow.passages.retyping import as_read

_ATTEMPTS = 3


class Form(NamedTuple):
    """A form that `needs_cue` is offered only if one of the dealer's words points to it."""

    outline: str
    fill: Callable[[Workbench], None]
    cost: float = 0.0
    cue: Cue = Cue()
    needs_cue: bool = False


FORMS = {
    "value": Form("Something is worth, goes to or is allowed …, if …", values.value_sentence),
    "cell": Form("One entry of a table is …", values.cell_sentence, 0.05),
    "ranking": Form("Something goes to the highest or the lowest …", picking.ranking_sentence, 0.1),
    "tie": Form("A tie goes to …", picking.tie_sentence, 0.4, Cue.of("tie"), True),
    "when": Form("When a moment comes, …", steps.when_sentence, 0.25),
    "each": Form("For each one that …, … when a moment comes", steps.each_sentence, 0.3),
    "instead": Form(
        "When a moment comes, … instead of …", steps.instead_sentence, 0.1, Cue.of("instead")
    ),
    "gate": Form("Something happens only if …, or never", steps.gate_sentence, 0.15),
    "bar": Form(
        "A player may not choose …",
        barring.barring_sentence,
        -0.15,
        Cue.of(cues.NOT, "time"),
        True,
    ),
    "must": Form("A player must choose …", barring.requiring_sentence, -0.3, Cue.of("must"), True),
    "count": Form("Count how often …", steps.count_sentence, 0.3, Cue.any_of("count tally"), True),
    "fact": Form(
        "The dealer notes something new",
        additions.fact_sentence,
        0.3,
        Cue.any_of("note fact"),
        True,
    ),
    "choice": Form(
        "A new choice, with a die", additions.choice_sentence, 0.1, Cue.any_of("choose die")
    ),
}


@frozen
class Built:
    """A whole sentence has the `changes` that it makes, and its `words` as the book has them.

    `figures` has the name of each number that was typed, by its blank. `groundwork` only declares
    the facts and counts that it uses. `obstacle` says why filled blanks make no rule.
    """

    form: str
    sentence: Sentence
    clause: str = ""
    changes: str = ""
    words: str = ""
    figures: Mapping[str, str] = {}
    prose: str = ""
    groundwork: str = ""
    is_a_rule: bool = False
    obstacle: str = ""

    @property
    def answers(self) -> dict[str, str]:
        return {each.name: each.value for each in self.sentence.blanks if each.name}

    @property
    def text(self) -> str:
        return self.words or str(self.sentence)


def built(lexicon: Lexicon, form: str, answers: Mapping[str, str]) -> Built:
    """Fills a form in as far as the answers go, and compiles it if they go to its end."""
    found = None
    for attempt in range(_ATTEMPTS):
        bench = Workbench(Sentence(answers), Patch(lexicon.vocabulary, attempt), lexicon)
        unfinished = Built(form, bench.sentence)
        try:
            FORMS[form].fill(bench)
            return _finished(bench, form) if bench.sentence.is_whole else unfinished
        except Unfilled:
            return unfinished
        except Impossible as error:
            return evolve(unfinished, obstacle=str(error))
        except RulesError as error:
            found = found or evolve(
                unfinished, obstacle=f"The rules cannot take that. {error.message}"
            )
            if not bench.patch.has_other_ways:
                break
    assert found
    return found


def _finished(bench: Workbench, form: str) -> Built:
    sentence, patch, lexicon = bench
    patch.prose = " ".join(dict.fromkeys([patch.prose, *patch.glosses])) if patch.prose else ""
    old, changes = lexicon.ruleset, patch.changes()
    new = lexicon.checked(changes)
    if not (prose := patch.named(patch.prose)) and not patch.is_told:
        prose = " ".join(each.text for each in ChangeTeller(old, new, for_the_book=True).changes())
        changes = f"{under(patch.clause, f'> {prose}')}\n{changes}" if prose else changes
    figures = {f"{{{x.name}}}": str(x.literal.value) for x in new.definitions if x.literal}
    words = as_read(prose, figures) if prose and not patch.is_told else " ".join(summary(old, new))
    groundwork = Patch(lexicon.vocabulary)
    groundwork.clause = patch.clause
    for declare in patch.declarations:
        declare(groundwork)
    terms = patch.names, capitalised(prose), groundwork.changes(), not patch.is_told
    return Built(form, sentence, patch.clause, changes, capitalised(words), *terms)
