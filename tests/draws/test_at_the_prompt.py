import json
from pathlib import Path


def test_a_break_is_drawn_swapped_and_opened_at_the_prompt(cli):
    Path("owners.csv").write_text("team,owner\nBills,Pat Lee\nJets,Al Poe\nrandom,Ida Roe\n")
    lines = ["", "draw", "draw 4 6 2", "teams are swapped: buf, nyj", "buf x5", "."]
    arguments = "football-break", "--setup", "owners.csv", "--save", "a.game", "-i", "--json"
    result = cli("play", *arguments, input="\n".join(lines) + "\n")
    assert result.stderr.count("A draw needs words from outside") == 2
    game = json.loads(result.stdout)
    assert game["finished"]
    assert [(x["owner"], x["team"]) for x in game["reports"]["packing"]] == [
        ("Al Poe", "Bills")
    ] * 5
    assert cli("verify", "a.game").exit_code == 0
