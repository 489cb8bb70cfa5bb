"""The sentences that a few typed words may mean, as a numbered list."""

from __future__ import annotations

import textwrap

from rulec.cli.terminal import console
from rulec.diagnostics import problem
from rulec.english import listed
from rulec.serialise import JsonObject
from rulec.versions import Texts
from rulec.workflow.building.forms import Built
from rulec.workflow.building.lexicon import lexicon_of
from rulec.workflow.building.matching.search import Offer, matches


def list_sentences(texts: Texts, words: str, as_json: bool) -> None:
    """Those that are only the nearest have no number, since they cannot be picked."""
    found, fits = matches(lexicon_of(texts), words)
    if as_json:
        told = [_to_json(number, each) for number, each in enumerate(found, 1)]
        nearest = [] if fits else [each.built.text for each in found]
        console.result_json({"suggestions": told * fits, "left_out": 0, "nearest": nearest})
    else:
        for number, each in enumerate(found, 1):
            opening = f"{number:>4}. " if fits else "    · "
            unused = f" (This leaves out: {', '.join(each.unused)}.)" if each.unused else ""
            text = each.built.text + unused
            console.result(
                textwrap.fill(text, 100, initial_indent=opening, subsequent_indent=" " * 6)
            )
    if fits:
        console.message("Draft one with `--pick N --because TEXT` in place of `--suggest`.")
    else:
        nearest_told = " Those are the nearest." if found and not as_json else ""
        console.message(
            f"No sentence fits those words.{nearest_told} Use the words of the rulebook."
        )


def chosen_sentence(texts: Texts, words: str, choice: int) -> Built:
    lexicon = lexicon_of(texts)
    found, fits = matches(lexicon, words, most=1) if choice == 1 else matches(lexicon, words)
    if not fits:
        raise problem("No sentence fits those words.", hint="`--suggest` shows the nearest.")
    if not 1 <= choice <= len(found):
        raise problem(f"There is no suggestion {choice}.", hint=f"`--suggest` lists {len(found)}.")
    if not (built := found[choice - 1].built).changes:
        hint = "Say more, or fill it in at the rules desk, which `rulec table` opens."
        raise problem(
            f"That sentence still needs {listed(_blanks(built), 'and')}: {built.text}", hint=hint
        )
    return built


def _blanks(built: Built) -> list[str]:
    empty = (x for x in built.sentence.blanks if x.name and x.is_needed and not x.value)
    return [f"“{each.prompt}”" for each in empty]


def _to_json(number: int, match: Offer) -> JsonObject:
    return {
        "number": number,
        "rulings": [],
        "games": [],
        "sentence": match.built.text,
        "clause": match.built.clause or None,
        "share": None,
        "cases": 0,
        "contrast": None,
        "blanks": [each.strip("“”") for each in _blanks(match.built)],
        "unused": list(match.unused),
    }
