import pytest

from rulec import ide

SCORING = "amend clause II-I\n    "
EXCEPTION = SCORING + "except that the value of a card is "
HANDLER = SCORING + "when a card is placed after stage scoring\n        "
CASES = [
    ("amend clause ‸", ["I-A", "II-H"], ["prize points"]),
    ("amend clause II-‸\n    > New words.", ["II-A"], ["I-A"]),
    ("‸", ["amend", "add to"], ["when"]),
    (SCORING + "exc‸", ["except that"], ["when"]),
    (SCORING + "replace: pri‸", ["prize points is 10"], ["plain points is 1"]),
    (SCORING + 'repeal "‸', ["dual points", "value of a card"], ["junk taker"]),
    (SCORING + 'replace text "‸"', ["A card with three or more"], []),
    ("amend clause I-K\n    add rows to ‸", ["former teams"], ["team"]),
    ("add to record ‸", ["card", "prize"], ["standings"]),
    ('repeal from record card: "‸"', ["autographs"], ["pocket"]),
    ('replace in example "A plain‸', ["A plain card, an autograph and a dual autograph"], []),
    (SCORING + "except that the val‸", ["value of a card"], []),
    (EXCEPTION + "‸", ["the card's autographs", "prize points"], ["the card's players", "Bills"]),
    (EXCEPTION + "the val‸ if yes", ["the value of the card"], ["prize points"]),
    (EXCEPTION + "5 if ‸", ["the card is signed", "the card's autographs"], []),
    (EXCEPTION + "5 if the card's ‸", ["autographs", "owner"], ["score"]),
    (EXCEPTION + "5 if the card is ‸", ["signed", "junk"], ["autographs", "qualified"]),
    (EXCEPTION + "5 if (the card's listing is ‸", ["QB", "kicking"], ["Bills"]),
    (EXCEPTION + "5 if the owner of ‸", ["the card"], ["prize points"]),
    (SCORING + "the bonus of a card is\n        5 if ‸", ["the card is junk"], []),
    (SCORING + "when ‸", ["a card is placed"], []),
    (SCORING + "when a card is placed at stage ‸", ["twins"], ["revival"]),
    (HANDLER + "add ‸", ["the value of the card"], []),
    (HANDLER + "add 1 to the sc‸", ["the score of the team"], ["the team"]),
    (HANDLER + "let rival be the team\n        if the team is ‸", ["the rival", "Bills"], ["QB"]),
    (HANDLER + "go to ‸", ["playoffs"], ["Bills"]),
    (HANDLER + 'announce "Hi {the te‸', ["the team"], []),
    (SCORING + "> Worth {pri‸} now.", ["prize points"], []),
    (SCORING + "state the bonus: ‸", ["number", "team"], ["Bills"]),
    (SCORING + "bonus is prize points ‸", ["plus", "times"], []),
    (SCORING + 'example "x"\n        de‸', ["deal"], []),
    ("amend clause I-K\n    add rows to former teams\n        | former team | successor |\n"
     "        | Oilers | T‸ |", ["Titans", "Texans"], ["Bills", "TE"]),
]  # fmt: skip


@pytest.mark.parametrize("changes, wanted, unwanted", CASES)
def test_what_is_offered(drafted, changes, wanted, unwanted):
    labels = {each.label for each in ide.completions(*drafted(changes))}
    assert set(wanted) <= labels and labels.isdisjoint(unwanted)


def test_a_phrase_replaces_all_that_was_typed_of_it(drafted):
    view, cursor = drafted(HANDLER + "add the val‸ to the score of the team")
    first = ide.completions(view, cursor)[0]
    text = view.source.text[: first.start] + first.text + view.source.text[cursor:]
    assert "add the value of the card to the score of the team" in text


def test_a_claim_comes_before_what_only_starts_one(drafted):
    labels = [each.label for each in ide.completions(*drafted(EXCEPTION + "5 if ‸"))]
    assert labels.index("the card is signed") < labels.index("the card's autographs")


def test_any_place_in_a_draft_can_be_asked(drafted):
    changes = HANDLER + 'announce "{the team}" if [1] is (2)  # é\n    | a |'
    for place in range(0, len(changes), 9):
        view, cursor = drafted(changes[:place] + "‸" + changes[place:])
        assert all(0 <= each.start <= cursor for each in ide.completions(view, cursor))
