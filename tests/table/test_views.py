"""The table shows a side only its view."""

import random


def cards_of(run, owner):
    state = run.machine.state()
    cards = state["hand of a player"][owner] if owner else state["pond"]
    return {x for c in cards for x in (f"{c.rank} of {c.suit}", f"{c.rank}, {c.suit}")}


def test_no_page_of_the_table_names_a_card_of_the_app_or_the_pond(page_of, example):
    page, chance = page_of(example("go-fish")), random.Random(1)
    page.type("")
    live = page.live
    for _ in range(6):
        hidden = cards_of(live.run, "Bob") | cards_of(live.run, None)
        # A card that Ann has held is no secret to her, even if Bob took it at once.
        hidden -= {card for then in live.run.retraced() for card in cards_of(then, "Ann")}
        assert hidden
        screens = "/", "/?side=Bob", "/entries", "/after", "/setup", "/rulings", "/record.html"
        shown = [*map(page.get, screens), page.get("/reports/hands.csv")]
        shown += [page.part("entry", entry=str(each.id)) for each in live.facts]
        shown += [page.part("why", words=each) for each in ("Bob", "hands", "pond", "hand Bob")]
        assert [card for card in hidden for text in shown if card in text] == []
        assert any(card in shown[0] for card in cards_of(live.run, "Ann"))
        assert not any(card in page.get("/overlay") for card in cards_of(live.run, "Ann") | hidden)
        page.type(chance.choice(live.run.options("the asker asks", ())))
    assert "secret" in page.refused("seat")
