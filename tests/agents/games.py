"""Small games, each with one thing that a player or a tree has to get right."""

import functools

import rulec
from rulec import compiler
from tests.conftest import ROOT
from tests.reference.writing import clause, compiled

HEADING = """\
language 3
ruleset small "Small" version 1.0
clause 1 "Players"
    > Two play.
    kind player
        | player | rival: player |
        | Ann    | Bob           |
        | Bob    | Ann           |
"""

KUHN = """
    kind move: pass, bet
    phase the deal
    phase the betting
    the game starts in the deal
    state the deck: list of numbers, secret, starting at [1, 2, 3]
    state the hole of each player: number, secret
    state the actor: player, starting at Ann
    state the stake of each player: number, starting at 1
    state the turns: number
    state the winner: player, starting at Ann
    input a card is dealt
        during the deal
        takes a number called card from the deck
        left to chance
    when a card is dealt
        remove the card from the deck
        set the hole of the actor to the card
        go to the betting if the actor is Bob
        set the actor to the actor's rival
    input a player acts
        during the betting
        takes a move
        chosen by the actor
    when a player acts
        add 1 to the turns
        add 1 to the stake of the actor if the move is bet
        if the move is pass and the actor's stake is less than the stake of the actor's rival
            set the winner to the actor's rival
            end the game
        otherwise if Ann's stake is Bob's stake and the turns is at least 2
            set the winner to Bob if Bob's hole is more than Ann's hole
            end the game
        set the actor to the actor's rival
    the profit of a player is
        the stake of the player's rival if the player is the winner
        otherwise 0 minus the player's stake
    outcome for each player: the player's profit
"""

PENNIES = """
    kind face: heads, tails
    phase the hiding
    phase the guess
    the game starts in the hiding
    state the coin: face, starting at heads
    state the winner: player or nothing
    input a coin is hidden
        during the hiding
        takes a face
        chosen by Ann in secret
    when a coin is hidden
        set the coin to the face
        go to the guess
    input a guess is made
        during the guess
        takes a face
        chosen by Bob in secret
    when a guess is made
        set the winner to (Bob if the face is the coin otherwise Ann)
        announce "It was {coin}."
        end the game
    outcome for each player: the player is the winner
"""

NIM = """
    heap size is 14
    phase the play
    the game starts in the play
    state the heap: number, starting at heap size
    state the mover: player, starting at Ann
    state the winner: player or nothing
    input one is taken
        during the play
        chosen by the mover
    input more are taken
        during the play
        takes a number called handful from 2 through (the heap but at most 3)
        chosen by the mover
    when one is taken
        lift 1
    when more are taken
        lift the handful
    to lift a number called amount
        subtract the amount from the heap
        if the heap is 0
            set the winner to the mover
            end the game
        set the mover to the mover's rival
    outcome for each player: the player is the winner
"""

LOADED = """
    phase the bet
    phase the throw
    the game starts in the bet
    state the call: number
    state the pips: number
    input a number is called
        during the bet
        takes a number called guess from 1 through 4
        chosen by Ann
    when a number is called
        refuse "Four is barred." if the guess is 4
        set the call to the guess
        go to the throw
    input the die is thrown
        during the throw
        takes a number called face from 0 through 4, weighted by the face times the face
        left to chance
    when the die is thrown
        set the pips to the face
        end the game
    outcome for each player: (the call is the pips) is (the player is Ann)
"""

PAWNS = """
    phase the play
    the game starts in the play
    state the pawns: list of numbers, starting at [1, 2, 3, 5]
    input a pawn moves
        during the play
        takes a number called origin from the pawns
        takes a number called target from [the origin plus 1] without the pawns
        chosen by Ann
    when a pawn moves
        end the game
"""

PARTNERS = """\
language 3
ruleset signal "Signal" version 1.0
clause 1 "Play"
    > North is dealt a card, which South may see. East and then South name it.
    kind team: us, them
    kind player
        | player | team: team |
        | North  | us         |
        | East   | them       |
        | South  | us         |
    phase the deal
    phase the naming
    the game starts in the deal
    state the card of each player: number, secret shared by team
    state the guess of each player: number
    state the namer: player, starting at East
    input a card is dealt
        during the deal
        takes a number called pips from 1 through 5
        left to chance
    when a card is dealt
        set the card of North to the pips
        go to the naming
    input a card is named
        during the naming
        takes a number called pips from 1 through 5
        chosen by the namer
    when a card is named
        set the guess of the namer to the pips
        end the game if the namer is South
        set the namer to South
    outcome for each player: the player's guess is North's card
    report cards "Cards"
        for each player
        player: the player
        card: the player's card
"""


@functools.cache
def small(rules):
    """Gives the public `Rules`."""
    texts = [rules] if rules.startswith("language") else [f"{HEADING}{clause(rules)}\n"]
    return rulec.Rules(compiled(*texts))


def hearts():
    return rulec.Rules(compiler.load(ROOT / "tests/benchmarks/hearts"))


def after(state, *ends):
    """Makes the one move that ends in each of these words."""
    for end in ends:
        (move,) = (each for each in state.moves() if each.endswith(str(end)))
        state = state.after(move)
    return state


def shares(rules, games, **strategies):
    *_, outcome = rulec.simulate(rules, games, seed=1, strategies=strategies)["statistics"]
    return {each["group"]: each.get("share", each.get("mean")) for each in outcome["rows"]}
