"""Dates as people and spreadsheets write them."""

from __future__ import annotations

import datetime
import re

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_FORMS = (
    r"(?P<year>\d{4})([-/]?)(?P<month>\d\d)\2(?P<day>\d\d)",
    r"(?P<year>\d{4})([-/])(?P<month>\d\d?)\2(?P<day>\d\d?)",
    r"(?P<month>\d\d?)([-/])(?P<day>\d\d?)\2(?P<year>\d{4}|\d\d)",
    r"(?:[a-z]+day,? )?(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    r"(?P<day>\d\d?)[- ](?P<month>[a-z]{3,9})[- ](?P<year>\d{4}|\d\d)",
)
_TIME = r"(?:[ t]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:[a-z]{1,4}|[-+]\d\d:?\d\d))?)?"


def read_date(text: str) -> datetime.date:
    """`11/12/2026` is in November, as in the United States. Raises `ValueError`."""
    for form in _FORMS:
        if found := re.fullmatch(form + _TIME, text.strip().lower(), re.ASCII):
            century = 2000 if len(found["year"]) == 2 else 0
            year, month = century + int(found["year"]), found["month"]
            named = (place for place, each in enumerate(_MONTHS, 1) if each.startswith(month))
            return datetime.date(year, next(named, 0) or int(month), int(found["day"]))
    return datetime.date.fromisoformat(text)


def stamp(moment: datetime.datetime) -> str:
    """A moment as files store it. One with no offset is by this computer's clock."""
    return (moment if moment.tzinfo else moment.astimezone()).isoformat(timespec="seconds")


def now() -> str:
    return stamp(datetime.datetime.now())
