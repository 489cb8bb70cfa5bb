"""Rewrites the many English ways to say a bound, a denial or a multiple as one way each."""

from __future__ import annotations

import re

from rulec.english import NUMBER_WORDS
from rulec.workflow.building.cues import (
    AT_LEAST,
    AT_MOST,
    LESS_THAN,
    MORE_THAN,
    NOT,
    OR,
    TIMES,
    UNLESS,
)

_NUMBER = rf"(?:-?\d[\d,]*|{'|'.join(NUMBER_WORDS)})"
_AMOUNT, _BEFORE_ONE = rf"\b({_NUMBER}(?: [a-z]+)?)", rf" (?={_NUMBER}\b)"
_BOUNDS = {
    AT_MOST: "at most|up to|no more than|capped at|cap of|(?:a )?max(?:imum)?(?: of)?|within",
    AT_LEAST: "at least|no (?:less|fewer) than|(?:a )?min(?:imum)?(?: of)?",
    MORE_THAN: "(?:more|longer|greater|higher) than|over|above|beyond",
    LESS_THAN: "(?:less|fewer|shorter|lower) than|under|below|inside(?: the)?",
}
_DENIALS = "no longer|never|no|not|non|nobody|without|ban(?:ned)?|remove|abolish|scrap|drop|skip"
_SCORING = "(?:scores?|worth|gains?|gets?|adds?|gives?|earns?)"
_REWRITINGS = {
    r"\b1 ?(?:/|of) ?1\b": "one-of-one",
    r"\bcounts? (?=as |for |double|triple|twice)": "worth ",
    rf"\b({_SCORING}|loses?|costs?)( the \w+)? an? (?=(?:bonus )?(?:point|yard))": r"\1\2 1 ",
    r"\bany ?more\b": "",
    r"\b(?:cannot|can't)\b": "can not",
    r"\b(?:is|are)n't\b": "is not",
    r"\b\w+n't\b": "do not",
    r"\b(?:get rid of|do away with)\b": "no",
    r"\b(?:is|are) (?:dropped|removed|abolished|scrapped|skipped|banned|gone)$": "not",
    rf"{_AMOUNT} or (?:more|higher|longer|over|above|better|greater)\b": rf"{AT_LEAST} \1",
    rf"{_AMOUNT} or (?:less|fewer|lower|shorter|under|below)\b": rf"{AT_MOST} \1",
    rf"\b({_NUMBER})\+": rf"{AT_LEAST} \1",
    r"\+ ?(?=\d)": " plus ",
    r"\b(?:doubl(?:e|ed|es)|twice as (?:much|many)|x2|2x)\b": f"{TIMES} 2",
    r"\b(?:tripl(?:e|ed|es)|x3|3x)\b": f"{TIMES} 3",
    rf"\b{_SCORING} (?:nothing|no points)\b": r"worth 0",
    rf"\b(?:no longer|not|never) {_SCORING} (?:any points|points|anything)\b": "worth 0",
    r"\bno time\b": "0 seconds",
    r"\bnot (?:only|just)\b": "regardless",
    r"\bnot (?:be )?(\w+) (?:twice|again)$": r"only \1 once",
    r"\b(?:that|who) missed\b": "not",
    r"\blast place\b": "lowest score",
    r"\b(?:per|a|in a|in one|each) game\b(?! ends| starts)": "",
    r"\b(takes?|costs?|with|ha(?:s|ve)) no (?!longer|more|less|fewer)": r"\1 exactly 0 ",
    r"\b(?:do|did|does) not (make|win|qualify)\b": r"not \1",
    r"\b(?:even if|even when|no matter if)\b": "also if",
    rf"\b(?:only|just){_BEFORE_ONE}(?!{_NUMBER} times?\b)": "",
    rf"\b(los(?:e|es)|costs?) (?:an? (?:extra|further) )?({_NUMBER}) (?:more|extra)\b": r"minus \2",
    r"\b(?:los(?:e|es)|costs?) more\b": "minus",
    r"\b(?:has|have) to\b": "must",
    r"\btwice (?:running|in a row)\b": "again",
    r"\bonce\b": "1 time",
    r"\btwice\b": "2 times",
    **{rf"\b(?:{words}){_BEFORE_ONE}": f"{bound} " for bound, words in _BOUNDS.items()},
    rf"\b(?:instead of|rather than|not) (?:the )?{_NUMBER}\b": "",
    r"(?<!\d)/(?=\d)": " ",
    rf"\b(?:{_DENIALS})\b": f" {NOT} ",
    r"\b(?:unless|except)\b": UNLESS,
    r"\bor\b": OR,
    r"\bin a row\b": "streak",
    r"\b(streak\b.*)\bsame\b": r"\1",
    r"\b(?:in place of|instead of)\b": "instead",
    r"'s\b": "",
}
"""They are applied in this order, so a later one sees what an earlier one made."""


def plainly(text: str) -> str:
    for pattern, meaning in _REWRITINGS.items():
        text = re.sub(pattern, meaning, text)
    return text
