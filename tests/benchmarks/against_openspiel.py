"""Random games and search, beside OpenSpiel's C++ and plain C. Prints the tables of the manual.

Run `python -m tests.benchmarks.against_openspiel`, with the `benchmark` extra and a C compiler.
"""

import ctypes
import random
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
import pyspiel

import rulec
from rulec import compiler
from rulec.agents.positions import Position
from rulec.agents.search import Searcher
from rulec.engine.autoplay import Lineup
from rulec.simulation.seeded_games import Series
from rulec.simulation.simulate import statistics_of
from tests.benchmarks import games
from tests.benchmarks.speed import GAMES, ROOT, compared, print_table, rates
from tests.reference.writing import compiled

HERE, OTHERS = Path(__file__).parent, ROOT.parent / "shared/cases/games"
RANDOM_GAMES = {
    "Pig": (GAMES / "pig", "pig"),
    "Connect Four, with piles": (OTHERS / "connect-four", "connect_four"),
    "Connect Four, with a grid": (GAMES / "connect-four", "connect_four"),
    "Othello": (OTHERS / "othello", "othello"),
    "Hearts": (HERE / "hearts", "hearts(pass_cards=false)"),
}
OUTCOME = 'language 3\nclause 9 "Who wins"\n    outcome for each player: the winner is the player\n'
PLAYOUTS, MATCH_GAMES = 1_000, 500


def bot(game, rollouts, simulations):
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    return pyspiel.MCTSBot(game, evaluator, 2, simulations, 1000, True, 1, False)


def rollouts(name):
    """They stay in C++. Its search cannot start at a chance node, so it is spared the deal."""
    game = pyspiel.load_game(name)
    state, chance = game.new_initial_state(), random.Random(1)
    while state.is_chance_node():
        state.apply_action(chance.choice(state.legal_actions()))
    return lambda count: bot(game, count, 1).mcts_search(state)


def random_games(folder):
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", "-o", folder / "c.so", HERE / "plain.c"], check=True
    )
    library = ctypes.CDLL(str(folder / "c.so"))
    for title, (path, name) in RANDOM_GAMES.items():
        if not path.exists():
            continue
        series = Series(compiler.load(path), 1, Lineup({"": "random"}))
        sides = {
            "rulec": lambda count, x=series: games.tallied(x, count),
            "OpenSpiel": rollouts(name),
        }
        first = statistics_of(series, 20_000 if "Othello" not in title else 1, None).statistics[0]
        if in_c := getattr(library, name, None):
            assert abs(in_c(ctypes.c_long(20_000)) / 20_000 - first.rows[0].share) < 0.02
            sides["plain C"] = lambda count, play=in_c: play(ctypes.c_long(count))
        yield from compared(f"{title}, random games", rates(sides))


def connect_four():
    path = OTHERS / "connect-four/connect-four.rules"
    return (
        compiled(path.read_text("utf-8"), OUTCOME)
        if path.exists()
        else compiler.load(GAMES / "connect-four")
    )


def playouts():
    rules, game = connect_four(), pyspiel.load_game("connect_four")
    searcher, start, theirs = Searcher(rules), Position.start(rules).machine, bot(game, 1, PLAYOUTS)

    def ours(count):
        for seed in range(count):
            searcher.best_move([start], rules.ruleset.input, PLAYOUTS, seed)

    def mcts(count):
        for _ in range(count):
            theirs.mcts_search(game.new_initial_state())

    measured = rates({"rulec": ours, "OpenSpiel": mcts})
    return compared(
        "Connect Four, playouts of search", {x: y * PLAYOUTS for x, y in measured.items()}
    )


def strength():
    rules, game = rulec.Rules(connect_four()), pyspiel.load_game("connect_four")
    theirs = bot(game, 1, PLAYOUTS)

    def mcts(state):
        twin = game.new_initial_state()
        for line in state.view("Red").splitlines():
            if line.startswith("a disc is dropped"):
                twin.apply_action(int(line[-1]) - 1)
        return f"a disc is dropped: {theirs.step(twin) + 1}"

    for name, rival in {"random play": "random", "OpenSpiel's MCTS": mcts}.items():
        won = lost = 0
        for own, other in (("Red", "Yellow"), ("Yellow", "Red")):
            result = rulec.simulate(
                rules, MATCH_GAMES, seed=1, strategies={own: "search", other: rival}
            )
            shares = {each["group"]: each["share"] for each in result["statistics"][-1]["rows"]}
            won, lost = won + shares[own] / 2, lost + shares[other] / 2
        yield name, f"{won:.1%}", f"{1 - won - lost:z.1%}", f"{lost:.1%}"


def othello_in_python():
    rules, chance, times = rulec.load(OTHERS / "othello"), random.Random(1), []
    for _ in range(21):
        began, state = time.process_time(), rulec.State(rules)
        while state.to_move:
            state = state.after(chance.choice(state.moves()))
        times.append(time.process_time() - began)
    print(f"\nA game of Othello through `rulec.State`, median: {sorted(times)[10] * 1000:.0f} ms")


def memory():
    series = Series(connect_four(), 1, Lineup({"": "random"}))
    for count in (100_000, 1_000_000, 10_000_000):
        statistics_of(series, count, None)
        yield f"{count:,}", f"{psutil.Process().memory_info().rss / 2**20:.0f} MB"


def main():
    with tempfile.TemporaryDirectory() as folder:
        rows = [*random_games(Path(folder)), *playouts()]
    print_table(["Work", "Side", "A second", "rulec is"], rows)
    if OTHERS.exists():
        othello_in_python()
    print_table(["Games of Connect Four", "Memory after"], memory())
    print_table(["Search against", "Won", "Drawn", "Lost"], strength())


if __name__ == "__main__":
    main()
