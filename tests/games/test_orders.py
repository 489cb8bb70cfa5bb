"""A shop's export sells each team to the buyer who paid for it, at that buyer's own address."""

import json
from pathlib import Path

import pytest

ADDRESS = (
    "Shipping Name,Shipping Address1,Shipping Address2,Shipping City,Shipping Zip,Shipping Province"
)
KIM = "Kim Oh,4 Ash Ln,Unit 9,Dover,'03820-1111,NH"
LOU = "Lou Py,7 Bay Rd,,Reno,89501,NV"
NOBODY = ",,,,,"


@pytest.fixture
def sold(cli):
    """Gives each sold team's label, or else the message."""

    def sold(*lines, times=1):
        Path("sheet.csv").write_text("stage,pack,team,position\nregular,1,Giants,QB\n")
        Path("orders.csv").write_text("\n".join(lines), "utf-8")
        result = cli("play", "league", "sheet.csv", *["--setup", "orders.csv"] * times, "--json")
        if result.exit_code == 2:
            return result.stderr
        reports = json.loads(result.stdout)["reports"]
        labels = {each["name"]: "|".join(each.values()) for each in reports["labels"]}
        return {x["team"]: labels[x["owner"]] for x in reports["stakes"] if x["owner"]}

    return sold


KIMS = "Kim Oh|4 Ash Ln|Unit 9|Dover|NH|03820-1111|US"
LOUS = "Lou Py|7 Bay Rd||Reno|NV|89501|US"


def test_an_orders_later_rows_are_its_buyers(sold):
    header = f"Name,Financial Status,Lineitem name,{ADDRESS}"
    rows = f"#71,paid,Break 4 - Rams,{KIM}", f"#72,paid,Jets (break 4),{LOU}"
    assert sold(header, *rows, f"#71,,Break 4: Bears,{NOBODY}") == {
        "Rams": KIMS,
        "Bears": KIMS,
        "Jets": LOUS,
    }


def test_a_summary_row_sells_nothing(sold):
    rows = f"9-1,,{KIM}", f"9-1,Rams,{NOBODY}", f"9-1,Jets,{NOBODY}"
    assert sold(f"Order Number,Item Title,{ADDRESS}", *rows) == {"Rams": KIMS, "Jets": KIMS}


def test_an_order_to_two_addresses_mixes_neither(sold):
    rows = f"1001,Rams,{KIM}", f"1001,Jets,{LOU}"
    assert sold(f"Order #,team,{ADDRESS}", *rows) == {"Rams": KIMS, "Jets": LOUS}


def test_a_running_order_joins_no_rows(sold):
    assert sold(f"Order,team,{ADDRESS}", f"1,Rams,{KIM}", f"1,Jets,{NOBODY}") == {"Rams": KIMS}


def test_an_order_with_no_buyer_is_asked_about(sold):
    assert "names no buyer" in sold(f"Order ID,team,{ADDRESS}", f"A1,Rams,{NOBODY}")


@pytest.mark.parametrize(
    ("column", "cell", "fate"),
    [
        ("Financial Status", "REFUNDED", "unsold"),
        ("Order Status", "Canceled", "unsold"),
        ("Status", "voided", "unsold"),
        ("Cancelled at", "2026-12-01 09:00", "unsold"),
        ("Refunded?", "yes", "unsold"),
        ("Financial Status", "partially_refunded", "asked"),
        ("Financial Status", "pending", "asked"),
        ("Cancel Status", "Cancellation requested", "asked"),
        ("Refunded Amount", "$12.50", "asked"),
        ("Refunded Amount", "0.00", "sold"),
        ("Refund Status", "Not refunded", "sold"),
        ("Fulfillment Status", "pending", "sold"),
        ("Status", "Shipped", "sold"),
    ],
)
def test_an_order_that_was_undone(sold, column, cell, fate):
    rows = f"#1,{cell},Rams,{KIM}", f"#1,,Bears,{NOBODY}", f"#2,,Jets,{LOU}"
    found = sold(f"Name,{column},team,{ADDRESS}", *rows)
    if fate == "asked":
        assert f"`{column}` says `{cell}`" in found and "rows 2-3" in found
    else:
        assert list(found) == (["Jets"] if fate == "unsold" else ["Jets", "Bears", "Rams"])


def test_a_refunded_team_can_be_sold_again(sold):
    rows = f"refunded,Rams,{KIM}", f"paid,Rams,{LOU}"
    assert sold(f"Status,team,{ADDRESS}", *rows) == {"Rams": LOUS}


@pytest.mark.parametrize(
    "word", ["unsold", "OPEN", "n/a", "—", "T.B.D.", "Not sold", "available", "?"]
)
def test_words_for_unsold(sold, word):
    assert sold("team,owner,address", f"Rams,{word},", f"Jets,{word},-") == {}
    assert "nobody's name" in sold("team,owner,address", f"Rams,{word},4 Ash Ln")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("First Name,Last Name", "Lou,Py"),
        ("Buyer Username,first_name,surname", "lp77,Lou,Py"),
        (
            "Billing First Name,Billing Last Name,First Name (Shipping),Last Name (Shipping)",
            "Al,Py,Lou,Py",
        ),
    ],
)
def test_a_name_in_two_columns(sold, header, row):
    assert sold(f"team,{header},address", f'Rams,{row},"7 Bay Rd, Reno, NV 89501"') == {
        "Rams": LOUS
    }


@pytest.mark.parametrize(
    ("row", "label"),
    [
        ('"3 Oak St, Camden, NJ 8102",,,,', "3 Oak St||Camden|NJ|08102|US"),
        ("3 Oak St,Camden,N.J.,8102,", "3 Oak St||Camden|NJ|08102|US"),
        ("3 Oak St,Hartford,Connecticut,6101,", "3 Oak St||Hartford|CT|06101|US"),
        ("3 Oak St,Albany,WA,6330,Australia", "3 Oak St||Albany|WA|6330|Australia"),
        ("3 Oak St,Albany,WA,6330,", None),
        ("3 Oak St,Sydney,NSW,2000,", None),
        ("3 Oak St,Ottawa,ON,K1A 0B1,", None),
        ('"3 Oak St, Albany, WA 6330",,,,', None),
    ],
)
def test_a_short_postcode_is_a_zip_code_only_where_it_can_be(sold, row, label):
    found = sold("team,owner,address,city,state,zip,country", f"Rams,Al,{row}")
    assert found == {"Rams": f"Al|{label}"} if label else "fill in the country" in found


def test_the_same_table_twice_is_entered_once(sold, cli):
    assert sold(f"team,{ADDRESS}", f"Rams,{KIM}", times=2) == {"Rams": KIMS}
    cli("play", "league", "sheet.csv", *["--setup", "orders.csv"] * 2, "--save", "g.game")
    assert cli("entries", "g.game").stdout.count("a team is sold") == 1


def test_rows_that_disagree_about_one_thing_are_one_question(sold):
    rows = [f"{team},Al,1 Elm St" for team in ("Jets", "Bears", "Lions")]
    assert sold("team,owner,address", "Rams,Al,2 Elm St", *rows).count("disagree") == 1


ETSY = (
    "Item Name,Variations,Ship Name,Ship Address1,Ship Address2,Ship City,Ship Zipcode,Ship State"
)
WOO = "Item Name,Quantity (- Refund),City (Billing)," + ",".join(
    f"{each} (Shipping)"
    for each in ("First Name", "Last Name", "Address 1&2", "City", "Postcode", "State Code")
)


@pytest.mark.parametrize(
    "lines",
    [
        (ETSY, f"Pick your team,Team:Vikings,{LOU}"),
        (f"Item Title,Variation Details,{ADDRESS}", f"Break 4,[Team:Minnesota Vikings],{LOU}"),
        (WOO, "Break - Vikings,1,Elko,Lou,Py,7 Bay Rd,Reno,89501,NV"),
        (f"team,paid,{ADDRESS}", f"Vikings,yes,{LOU}", f"Jets,refunded,{KIM}"),
    ],
)
def test_other_layouts_sell_the_same_team(sold, lines):
    assert sold(*lines) == {"Vikings": LOUS}


@pytest.mark.parametrize("word", ["Open - $25", "still open", "refunded", "0"])
def test_more_words_for_unsold(sold, word):
    assert [*sold("team,owner", f"Jets,{word}", "Rams,Lou Py")] == ["Rams"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (("team,owner,paid", "Jets,Kim Oh,no"), "`paid` says `no`"),
        (("team,owner", "Jets,#REF!"), "not a buyer's name"),
        (("team,owner", "Rams,Lou Py", "Jets,ditto"), "not a buyer's name"),
        (("team,owner,address", 'Jets,Uwe,"Hauptstr 5, Berlin, DE 10115"'), "no ZIP code in DE"),
    ],
)
def test_a_doubtful_sale_is_refused_with_its_cause(sold, lines, cause):
    assert cause in sold(*lines)
