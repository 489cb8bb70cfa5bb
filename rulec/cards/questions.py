"""What is put to the dealer about a product's or a sheet's cards, and how answers are matched."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from rulec.cards.answers import ABOUTS, AUTOGRAPHS, CARD, OWNER, POSITION, Topic, read_answer
from rulec.cards.names import Doubt, fold, name_key, quoted
from rulec.cards.nfl.teams import TeamReader
from rulec.cards.working_row import WorkingRow
from rulec.diagnostics import CommandHint, Diagnostic, did_you_mean, problem
from rulec.english import counted, listed
from rulec.tabular import row_list
from rulec.tabular.completing import Reply


class _Wording(NamedTuple):
    """`titles` are for the questions with no guess, and for those with one."""

    titles: tuple[str, str]
    question: str
    example: str


_WORDING = {
    CARD: _Wording(("Unclear cards", "Teams to confirm"), "Which card is it?", "PLAYER, TEAM"),
    OWNER: _Wording(
        ("Cards with no owner", "Owners to confirm"), "Which was his first team?", "TEAM"
    ),
    POSITION: _Wording(
        ("Cards with no position", "Positions to confirm"), "Which position, or Coach?", "POSITION"
    ),
    AUTOGRAPHS: _Wording(("Autographs to confirm",) * 2, "How many autographs a card?", "COUNT"),
}


@frozen
class ProductQuestion:
    """`rows` are the cards that it is about. One that is settled has an `answer`."""

    topic: Topic
    why: str
    guess: str = ""
    rows: tuple[int, ...] = ()
    answer: str = ""

    @property
    def option(self) -> str:
        """How it is answered on a command line."""
        return f'--settle "{self.topic.subject}={_WORDING[self.topic.about].example}"'

    def __str__(self) -> str:
        guess = f" The guess is {self.guess}." if self.guess else ""
        return f"{self.topic.subject}: {self.why} {_WORDING[self.topic.about].question}{guess}"


def questions_in(rows: Iterable[WorkingRow], only_stopping: bool = False) -> list[ProductQuestion]:
    """Gathers what the rows leave open into one question for each topic."""
    first: dict[tuple[str, ...], ProductQuestion] = {}
    numbers: dict[tuple[str, ...], list[int]] = {}
    for row in rows:
        for topic, unknown in row.unknowns.items():
            if unknown.stops or not only_stopping:
                first.setdefault(
                    key := topic.key, ProductQuestion(topic, unknown.why, unknown.guess)
                )
                numbers.setdefault(key, []).append(row.number)
    return [evolve(each, rows=tuple(numbers[key])) for key, each in first.items()]


def in_order(questions: Iterable[ProductQuestion]) -> list[ProductQuestion]:
    return sorted(questions, key=lambda each: (ABOUTS.index(each.topic.about), bool(each.guess)))


def grouped(questions: Sequence[ProductQuestion]) -> dict[str, list[ProductQuestion]]:
    groups: dict[str, list[ProductQuestion]] = {}
    for each in sorted(questions, key=lambda each: bool(each.answer)):
        title = "Settled" if each.answer else _WORDING[each.topic.about].titles[bool(each.guess)]
        groups.setdefault(title, []).append(each)
    return groups


def asking(questions: Sequence[ProductQuestion], path: str) -> Diagnostic:
    """Puts all of a sheet's questions into one message.

    A typed card, which is row 0, has a short one.
    """
    if questions[0].rows == (0,):
        typed = CommandHint.of("End the line with `sure` and the answer.", "Fill that in.")
        return Diagnostic(" ".join(map(str, questions)), hint=typed)
    lines = [f"The sheet cannot be played until you answer {counted(len(questions), 'question')}."]
    lines += (f"  {row_list(each.rows)}: {each}" for each in in_order(questions))
    hint = f"Fill in those cells, or add `{questions[0].option}` for each."
    if any(each.guess for each in questions):
        hint += " `--confirm` takes the guesses that you do not settle."
    return Diagnostic("\n".join(lines), place=path, hint=f"{hint} Answers are remembered.")


def answers_to(
    questions: Sequence[ProductQuestion],
    rows: Sequence[WorkingRow],
    reply: Reply,
    teams: TeamReader,
) -> dict[Topic, str]:
    """An answer with no name is for the question that it fits."""
    asked = [each.topic for each in questions]
    guesses = {x.topic: x.guess for x in questions if reply.takes_guesses and x.guess}
    others = [topic for row in rows for topic in row.topics] if reply.answers else []
    return guesses | {_topic_named(asked, others, *each, teams): each[1] for each in reply.answers}


def _topic_named(
    asked: Sequence[Topic], others: Sequence[Topic], name: str, answer: str, teams: TeamReader
) -> Topic:
    """Any set or player can be settled, asked about or not."""
    for topics in (asked, others):
        named = {each.key: each for each in topics if _is_called(each, name)}
        fitting = [each for each in named.values() if _fits(each, answer, teams)]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            options = listed(dict.fromkeys(f"`{each.subject}`" for each in fitting))
            raise problem(f"{quoted(name)} could be {options}.", hint="Write it in full.")
    # The answer fits nothing of that name, and saving it says why.
    if topic := next((each for each in (*asked, *others) if _is_called(each, name)), None):
        return topic
    hint = did_you_mean(name, [x.player or x.set for x in asked], "Write it as the question does.")
    raise problem(f"There is no {quoted(name)} among these cards.", hint=hint)


def _is_called(topic: Topic, name: str) -> bool:
    is_player = topic.about != CARD and bool(topic.player)
    is_his = is_player and name_key(name) == name_key(topic.player)
    return not name or is_his or fold(name) == fold(topic.subject)


def _fits(topic: Topic, answer: str, teams: TeamReader) -> bool:
    try:
        return not answer or bool(read_answer(topic.about, answer, teams))
    except Doubt:
        return False
