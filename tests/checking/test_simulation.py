import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import rulec
from rulec import ir
from rulec.entries.completion import Sources
from rulec.simulation.charts import simulation_page
from rulec.simulation.checklist_deck import read_deck
from rulec.simulation.seeded_games import PlainRunner, Series
from rulec.simulation.simulate import statistics_of
from tests import facades
from tests.checking.toys import QUIZ, QUIZ_GENERATOR, RACE, load


def rows_of(result, name):
    (statistic,) = (each for each in result["statistics"] if each["name"] == name)
    return {row["group"]: row for row in statistic["rows"]}


def test_the_figures_are_those_of_a_die(tmp_path):
    result = facades.simulate(load(tmp_path, RACE), 2000, seed=1)
    first, sixes = rows_of(result, "first roll")[None], rows_of(result, "sixes")[None]
    assert first["interval"][0] < 3.5 < first["interval"][1]
    assert (first["count"], first["least"], first["most"]) == (2000, 1, 6)
    assert sixes["count"] == rows_of(result, "rolls")[None]["count"] > 2000
    assert sixes["interval"][0] < 1 / 6 < sixes["interval"][1]
    wins = rows_of(result, "wins")
    assert wins["Hare"]["share"] + wins["Tortoise"]["share"] == pytest.approx(1)
    assert wins["Hare"]["interval"][0] > 0.5


def test_a_side_can_be_given_a_strategy_and_nothing_is_skipped(tmp_path):
    rules = load(tmp_path, RACE)
    result = facades.simulate(rules, 50, seed=1, strategies={"Hare": "slow"})
    assert rows_of(result, "wins")["Hare"]["share"] < 0.05
    assert rows_of(facades.simulate(rules, 5, seed=1, strategies={"": "slow"}), "first roll") == {}


@pytest.mark.parametrize("executor", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_executor_gives_the_same_result(tmp_path, executor):
    rules = load(tmp_path, RACE)
    with executor(2) as workers:
        shared_out = facades.simulate(rules, 300, seed=7, executor=workers)
    assert shared_out == facades.simulate(rules, 300, seed=7)
    assert shared_out["statistics"] != facades.simulate(rules, 300, seed=8)["statistics"]


def test_memory_stays_flat_as_games_grow_tenfold(tmp_path):
    rules = load(tmp_path, RACE)
    facades.simulate(rules, 10, seed=1)

    def peak(games):
        tracemalloc.start()
        try:
            facades.simulate(rules, games, seed=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    few = peak(50_000)
    assert peak(500_000) < 1.5 * few


def test_gaps_are_counted(tmp_path):
    (gap,) = facades.simulate(load(tmp_path, QUIZ, add=QUIZ_GENERATOR), 600, seed=1)["gaps"]
    assert gap["questions"] == pytest.approx(600 * 5 / 6, rel=0.15)
    assert gap["games"] == pytest.approx(600 * (1 - (5 / 6) ** 5), rel=0.1)


def test_rules_that_cannot_play_themselves_are_told_what_to_add(tmp_path):
    with pytest.raises(rulec.RulecError, match="Add `generator for an answer is heard`"):
        facades.simulate(load(tmp_path, QUIZ), 5)


def test_a_breakdown_in_a_later_game_names_the_game_and_the_clause(tmp_path):
    rare = """clause 5 "Rare"
    except that the stride of a number called pips is item 9 of the rolls
        if the rolls is [6, 6, 6]"""
    with pytest.raises(rulec.RulecError, match=r"(?s)in game (?!1 )\d+ of seed 1 .*\(clause 5\)"):
        facades.simulate(load(tmp_path, RACE, add=rare), 5000, seed=1)


def test_work_without_bound_is_refused_before_the_fast_machine_starts(tmp_path):
    loops = """    when the mover decides before stage main
        for each one in 1 through 100000
            for each other in 1 through 100000
                let n be 1"""
    with pytest.raises(rulec.RulecError, match="which is the limit"):
        facades.simulate(load(tmp_path, RACE, add=loops), 5)


@pytest.mark.parametrize(("name", "report"), [("league", "standings"), ("footee", "plays")])
def test_the_first_game_is_the_one_that_play_makes(request, name, report):
    rules = request.getfixturevalue(name)
    player, played = PlainRunner(Series(rules, 3)), facades.play(rules, seed=3)
    assert played.finished
    rows = [tuple(row.values()) for row in played.report(report)]
    assert player.report(player.play(1), report) == rows


def test_cards_are_dealt_from_a_checklist_at_the_generators_rates(league, tmp_path):
    checklist = tmp_path / "2023-toy.csv"
    checklist.write_text(
        "set,number,player,team,position\n"
        "Base,1,Al Able,Buffalo Bills,QB\n"
        "Base,2,Bo Baker,Detroit Lions,WR\n"
        + "".join(f"Autographs,{n},Cy Clark,Chicago Bears,RB\n" for n in range(8))
    )
    deck = read_deck(league, Sources(checklist=checklist))
    series = Series(league, 1, deck=deck)
    player = PlainRunner(series)
    machine = player.machine_class(None)
    (move,) = (m for m in player.autoplayer.moves[machine.phase] if m.name == "a card is stacked")
    cards = [move.advise(machine, move.stream)[0] for _ in range(500)]
    assert {card.players[0] for card in cards} == {"Al Able", "Bo Baker", "Cy Clark"}
    assert 0 < sum(card.autographs for card in cards) < 40


def test_the_page_stands_alone_and_keeps_text_as_text(tmp_path):
    rules = load(tmp_path, RACE, {'"first roll"': '"<script>first</script>"'})
    page = simulation_page(Series(rules, 1), statistics_of(Series(rules, 1), 50, None))
    assert "&lt;script&gt;first" in page
    assert page.count('class="bar"') == 3
    assert not any(word in page for word in ("<script", "http", "src=", "href="))


TALLY = """\
ruleset tally "Tally" version 1.0
clause 1 "Counting"
    phase the count
    the game starts in the count
    state the total: number
    input a stroke is made
        during the count
        left to chance
    when a stroke is made
        add 1 to the total
        end the game if the total is LAST
    statistic "strokes": the total
"""


def test_a_simulated_game_may_be_as_long_as_its_limit_and_no_longer(tmp_path):
    longest, endless = (load(tmp_path, TALLY, {"LAST": x}) for x in ("100000", "100001"))
    assert facades.simulate(longest, 2, seed=1)["statistics"][0]["rows"][0]["mean"] == 100_000
    assert PlainRunner(Series(longest, 1)).play(1).phase == ir.GAME_OVER
    with pytest.raises(rulec.RulecError, match="has not ended after 100,000 entries"):
        facades.simulate(endless, 2, seed=1)
    with pytest.raises(rulec.RulecError, match="has not ended after 100,000 entries"):
        PlainRunner(Series(endless, 1)).play(1)
