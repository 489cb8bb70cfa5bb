import re
from pathlib import Path

import pytest

from tests.shop.keeping import IDA, PAT, play, ship, texts_of_site

MARK = "zqprivate"
CONTACTS = "9400111899223300000044", "1Z999AA10123456784", "al@mail.example", "(617) 555-0142"


@pytest.mark.long
def test_no_private_text_reaches_the_site(cli):
    """A marker is in each name, street, amount, file name and sealed prize, and in all reasons."""
    al = f'Al {MARK}a,"5 {MARK}b Rd, {MARK}c, NV 89501",'
    game = play(cli, f"for {MARK}", {"Mets": IDA}, ["Al Stone,Rice Owls,1"], status=3)
    play(cli, "b", {"Cubs": f"{al}Al {MARK}a"}, ["Ian Happ,Cubs,1"])
    play(cli, "d", {"Cubs": f"{al}{MARK}@mail.example"}, ["Ian Happ,Cubs,1"])
    reason = f"Al {MARK}a of 5 {MARK}b Rd said so, for $31.41. See {', '.join(CONTACTS)}."
    cli("rule", game, "Mets", "--because", reason)
    play(cli, "unfinished", {"Cubs": al}, [f"{MARK},Rice Owls"], status=3)
    Path("envelopes.csv").write_text(f"envelope,contents\n99,{MARK} sealed\n")
    Path("owners.csv").write_text(f"team,owner,address,username\nRavens,{al}\n")
    setup = "--setup", "envelopes.csv", "--setup", "owners.csv"
    assert cli("play", "league", "--seed", 1, *setup, "--save", "games/c.game").exit_code == 0
    cli("buyers", f"Al {MARK}a", "--owe-amount", "27.18", "--because", MARK)
    ship(cli, f"Al {MARK}a,{MARK}")
    cli("init")
    reason = "--because", f"Al {MARK}a asked for it."
    cli("amend", "baseball-break", "--set", "several-team rule=top-left", *reason)
    assert cli("adopt", "baseball-break").exit_code == 0

    result = cli("publish", "--out", "site")
    assert result.exit_code == 0 and "unfinished.game" in result.stderr
    texts = texts_of_site(Path("site"))
    secret = re.search(r'"secret":"(\w+)"', Path("games/unfinished.game").read_text("utf-8"))[1]
    for marker in (MARK, "Ida Roe", "Elm St", "31.41", "27.18", secret, *CONTACTS):
        assert [name for name, text in texts.items() if marker in f"{name} {text}"] == []
    assert "said so" in texts["rulings.html"] and "Changed in 1.1" in texts["rules.html"]
    assert "asked for it" in texts["rules/baseball-break/rulebook.pdf"]
    assert "Al Stone" in texts["buyers/ida77.html"] and "titles" in texts["season.html"]
    for name, text in texts.items():
        for link in re.findall(r'href="([^"#:]+)', text) if name.endswith(".html") else ():
            assert Path("site", name).parent.joinpath(link).is_file() or "404" in name, (name, link)


def test_a_site_follows_its_shop_and_touches_nothing_else(cli):
    assert "nothing to publish" in cli("publish", "--out", "site").stderr
    for name in "ab":
        play(cli, name, {"Yankees": PAT, "Mets": IDA}, ["Aaron Judge,Yankees,1", ",Mets,,4"])
    Path("site").mkdir()
    Path("site/index.html").write_text("Mine.")
    assert "would replace this file" in cli("publish", "--out", "site").stderr
    Path("site/index.html").rename("site/mine.html")
    assert cli("publish", "--out", "site").exit_code == 0
    cells = re.findall(r">([^<>\n]+)</(?:a></)?td>", Path("site/season.html").read_text("utf-8"))
    assert cells == ["patty", "2", "2", "2", "2", "ida77", "0", "0", "2", "2"]
    record = next(Path("site/games").iterdir())
    assert cli("verify", record).exit_code == 0

    cli("buyers", "patty", "--screen-name", "<b>../new")
    records = {each: each.read_bytes() for each in Path("site/games").iterdir()}
    play(cli, "0", {"Yankees": PAT}, ["Juan Soto,Yankees"])
    assert cli("publish", "--out", "site").exit_code == 0
    assert {each: each.read_bytes() for each in records} == records, "links keep their games"
    assert all(each.name.startswith("2026-12-30") for each in records)
    assert sorted(x.name for x in Path("site/buyers").iterdir()) == ["b-new.html", "ida77.html"]
    assert "&lt;b&gt;../new" in Path("site/buyers.html").read_text("utf-8")
    assert Path("site/mine.html").read_text() == "Mine."
