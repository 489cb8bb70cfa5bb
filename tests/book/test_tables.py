import textwrap

import pytest

from rulec import compiler
from rulec.book import compose
from rulec.book.document import CutOutCard, Mark


@pytest.fixture
def printed(draft, book):
    def lines(rules):
        draft('    add clause R-9 "Tables"\n' + textwrap.indent(textwrap.dedent(rules), " " * 8))
        section = book("race@draft").split("\nR-9 Tables")[1].split("\n\n(Added by")[0]
        return [line for line in section.splitlines()[1:] if line]

    return lines


def test_a_kind_with_nothing_but_values_and_spellings_has_no_table(printed):
    rules = """
        kind shell: round, flat, spiral
        kind lane
            | lane   | also called |
            | inner  | left        |
            | middle | centre      |
            | outer  | right       |"""
    assert printed(rules) == []


def test_a_table_of_one_column_is_a_list(printed):
    rules = "table bans\n    | ban: text |\n    | Skates |\n    | Sails |"
    assert printed(rules) == ["Draft amendment: Bans: Skates, Sails."]


def test_rows_that_say_the_same_are_gathered(printed):
    rows = "".join(f"\n    | s{n} | {n % 2 + 1} |" for n in range(12))
    assert printed("kind snail\n    | snail | heat: number |" + rows)[1:] == [
        "- s0, s2, s4, s6, s8, s10 | Heat: 1",
        "- s1, s3, s5, s7, s9, s11 | Heat: 2",
    ]


def test_a_table_with_two_keys_is_crossed(printed):
    rules = """
        table treats for each snack and hour
            | snack   | hour: number | bites: number |
            | Lettuce | 1            | 1             |
            | Lettuce | 2            | 0             |
            | Lettuce | 3            | 4             |
            | Salt    | 1            | -2            |"""
    assert printed(rules)[1:] == [
        "- 1 | Lettuce: 1 bite | Salt: −2 bites",
        "- 2 | Lettuce: 0 bites",
        "- 3 | Lettuce: 4 bites",
    ]


def test_a_wide_table_names_its_sparse_figures(printed):
    headings = "".join(f" f{n}: number |" for n in range(8))
    rules = f"""
        kind wind
            | wind  | note: text |{headings}
            | North | Cold       | +1 |    | | | | | | -3 |
            | South | Warm       |    | 2  | | | | | |    |"""
    assert printed(rules)[1:] == [
        "- North | Note: Cold | Figures: f0 +1; f7 −3",
        "- South | Note: Warm | Figures: f1 2",
    ]


def test_a_table_beside_a_house_rule_does_not_pass_as_published(draft, book):
    assert "Snacks, by snack:" in book("race")
    draft("    amend clause R-2\n        house rule: The slime is ours.")
    assert "Snacks (See the house rule), by snack:" in book("race@draft")


def test_each_row_is_a_card_with_its_wording_and_figures(race):
    (deck,) = compose.rulebook(compiler.load("race")).decks
    assert deck.cards == (
        CutOutCard("Lettuce", "Crisp and cold.", (("Inches", "+5"),), ("R-2",), Mark()),
        CutOutCard(
            "Salt", "A bad mistake.", (("Inches", "−2"), ("Slime", "3")), ("R-2", "R-3"), Mark()
        ),
    )


def test_a_plus_sign_belongs_to_its_own_cell(printed):
    rules = """
        table boosts
            | leaf: text | boost: number | price: number |
            | Kale       | +2            | 2             |
    """
    assert printed(rules)[-1] == "- Kale | Boost: +2 | Price: 2"
