"""One live game stands under both front ends."""

from pathlib import Path

from rulec.games.game import RecordedGame

CARDS = ["ae", "buf qb Jim Kelly", "Miami Dolphins, WR, Mark Duper", "nyj te*", "undo", "4rb"]


def press(page, line):
    if line == "undo":
        page.do("undo")
    else:
        page.type(line)
    return line


def last_choices(live):
    line = ""
    while (reading := live.read(live.offered()[0], line)).fact is None:
        line = reading.choices[-1].line
    return line.strip()


def assert_the_terminal_agrees(cli, page, keys):
    typed, name = "\n".join([*keys, "quit", ""]), page.live.ruleset.name
    cli("play", name, "--interactive", "--seed", 7, "--save", "typed.game", input=typed)
    with RecordedGame.open(Path("typed.game")) as game:
        assert game.ledger.facts == page.live.facts
        assert len(game.ledger.facts) >= len(keys) - 2


def test_a_game_against_the_app(cli, page_of, footee):
    page = page_of(footee)
    page.type("")  # The table waits for Enter before it draws the teams.
    keys = [press(page, last_choices(page.live) if n % 7 else "undo") for n in range(1, 60)]
    assert_the_terminal_agrees(cli, page, keys)


def test_a_dealers_cards(cli, page):
    assert_the_terminal_agrees(cli, page, [press(page, each) for each in CARDS])
