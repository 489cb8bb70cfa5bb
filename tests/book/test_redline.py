import random
import re

import pytest

from rulec.book.document import Paragraph, Section, plain
from rulec.book.redline import redline


@pytest.mark.parametrize(
    "line",
    [
        "Version 1.2 · May 3, 2026 · changes since 1.0",
        "See clauses R-1, R-2, R-3, R-4 and R-5.",
        "The track is [-20-] [+10+] inches long. R-2 says how a snail moves.",
        "Reading: A snail on the line has finished.",
        "Amendment 1.2 (correction): [+A gentle slope counts as level.+]",
        "- Saucer | Depth: 1",
        "- Bowl | Depth: [-3-] [+4+] | Changed by: [+Amendment 1.1 (proposal)+]",
        "R-4 [-Cheering-]",
        "[-Nobody may cheer.-]",
        "R-5 [+Singing+]",
        "    [-track length is 20-]",
        "    [+track length is 10+]",
    ],
)
def test_old_words_are_struck_and_new_ones_marked(line, race, book):
    assert line in book("race", "--since", "1.0", "--logic").splitlines()


def test_only_what_came_after_the_version_is_marked(race, book):
    text = book("race", "--since", "race@1.1")
    assert "The track is 10 inches long." in text and "[+Anyone may sing.+]" in text


def test_a_brief_redline_has_the_clauses_that_quote_a_changed_number(race, book):
    text = book("race@1.1", "--since", "1.0", "--brief")
    assert re.findall(r"^R-\d", text, re.M) == ["R-1", "R-2", "R-3"]
    assert "toward inch [-20-] [+10+]." in text and "Example" not in text


def test_a_version_does_not_differ_from_itself(race, book):
    text = book("race", "--since", "1.2", "--brief")
    assert "Nothing has changed." in text and "R-1" not in text


def test_a_redline_can_be_read_as_either_version():
    chance = random.Random(6)
    words = ["the", "snail", "crawls", "far,", "20", "−2", "inches.", "(slowly)", "R-1"]

    def edited(items, new_item):
        kept = [item for item in items if chance.random() < 0.85]
        for _ in range(chance.randrange(3)):
            kept.insert(chance.randint(0, len(kept)), new_item())
        return kept

    def section(paragraphs):
        return Section("a", "", (), tuple(Paragraph(plain(" ".join(p))) for p in paragraphs))

    def reading(section, without):
        spans = (span for block in section.blocks for span in block.text)
        return "".join(span.text for span in spans if span.change != without).replace(" ", "")

    for _ in range(300):
        old = [chance.choices(words, k=10) for _ in range(3)]
        reworded = [edited(paragraph, lambda: chance.choice(words)) for paragraph in old]
        new = edited(reworded, lambda: chance.choices(words, k=5))
        (marked,) = redline([section(old)], [section(new)])
        assert reading(marked, "added") == reading(section(old), None)
        assert reading(marked, "struck") == reading(section(new), None)
