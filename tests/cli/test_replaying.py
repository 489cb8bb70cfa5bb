import json
from pathlib import Path


def amend(cli, change):
    Path(cli("amend", "derby").stdout.strip()).write_text(f'draft amendment "X"\n{change}\n')


def test_gains_and_losses_are_listed_for_each_game_and_summed_by_owner(derby, cli):
    one = derby(
        "Pike,Ann,1", "Perch,Bob,1", "Perch,Bob,2", "Perch,Ann,0", "Perch,Bob,0", "Perch,Ann,1"
    )
    two = derby("Perch,Cy,1", name="h.game")
    saved = one.read_bytes()
    amend(
        cli,
        "    amend clause 3\n"
        "        replace: a fish is legal if the fish's pounds is 2 or the fish's angler is Cy\n"
        "    amend clause 2\n        replace: landing bonus is 3",
    )
    shown = cli("replay", one, two, "--under", "derby@draft")
    assert shown.exit_code == 0
    assert shown.stdout.splitlines() == [
        "g.game, played under derby 1.0, replayed under draft:",
        "  Ann (Acme): points 9 → 0 (-9); won yes → no",
        "  Bob (Bolt): points 6 → 5 (-1); won no → yes",
        "h.game, played under derby 1.0, replayed under draft:",
        "  Cy (Bolt): points 3 → 5 (+2)",
        "In all, by owner:",
        "  Acme: points 9 → 0 (-9); won: loses Ann",
        "  Bolt: points 9 → 10 (+1); won: gains Bob",
    ]
    assert one.read_bytes() == saved
    assert "Nobody gains or loses" in cli("replay", one, "--under", "derby").stdout


def test_without_an_override(derby, cli):
    derby("Pike,Ann,1", "Perch,Bob,1")
    cli("rule", "g.game", "Bob", "--override", "owner", "--for", "Pike", "--because", "x")
    (game,) = json.loads(cli("replay", "g.game", "--without", 1, "--json").stdout)["games"]
    assert game["differences"][0] == {
        "name": "Ann",
        "owner": "Acme",
        "changes": {
            "points": {"before": 0, "after": 6, "change": 6},
            "basket": {"gained": ["Pike"], "lost": []},
            "won": {"before": False, "after": True},
        },
    }


def test_a_replay_that_stops_is_compared_only_that_far(derby, cli):
    derby("Pike,Ann,1", "Trout,Bob,1", "Pike,Cy,1", "Pike,Cy,1")
    cli("rule", "g.game", "4", "--because", "x")
    amend(cli, "    amend clause 2\n        replace: landing bonus is 3")
    shown = cli("replay", "g.game", "--without", 1, "--under", "derby@draft")
    assert shown.exit_code == 3
    assert shown.stdout.splitlines()[1:4] == [
        "  Ann (Acme): points 6 → 8 (+2)",
        "  The game waits for a ruling under 3: What is a Trout worth?",
        "  Only what is settled up to there is compared.",
    ]


def test_entries_left_over_or_refused_are_reported(derby, cli):
    derby("Pike,Ann,1", "Perch,Bob,1", "Perch,Cy,9")
    heading = "    amend clause 2\n        replace: when a fish is landed\n            "
    amend(cli, f"{heading}end the game if the fish's angler is Bob")
    assert (
        "2 entries are left unused, from entry 6"
        in cli("replay", "g.game", "--under", "derby@draft").stdout
    )
    next(Path("rulesets/derby/amendments").iterdir()).unlink()
    amend(cli, f'{heading}refuse "Too heavy." if the fish\'s pounds is 9')
    refused = cli("replay", "g.game", "--under", "derby@draft")
    assert (refused.exit_code, "(sheet.csv, row 4). Too heavy. (2)" in refused.stdout) == (3, True)


def test_bad_usage(derby, cli):
    derby("Pike,Ann,1")
    for words, said in (
        ([], "Say what differs"),
        (["--without", 1], "no ruling 1"),
        (["--under", "league"], "a game of derby, not of league"),
        (["sheet.csv", "--under", "derby"], "not a rulec game file"),
    ):
        refused = cli("replay", "g.game", *words)
        assert (refused.exit_code, said in refused.stderr) == (2, True)
