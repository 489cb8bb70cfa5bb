"""The built-in operations that need nothing but their operands."""

import calendar
import datetime
import math
import operator
import unicodedata
from fractions import Fraction


class Fault(Exception):
    """The rules cannot be carried out."""


def demand(condition, complaint):
    if not condition:
        raise Fault(complaint)


def plain(text):
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


def bounded(number):
    demand(abs(number) <= 10**18, "too large")
    return number


def short(items):
    demand(len(items) <= 200_000, "too long")
    return items


def within(number, low, high, words):
    demand(number is None or low <= number <= high, words)
    return True


def need(value, words):
    demand(value is not None, f"{words} is nothing")
    return value


def item(place, items):
    demand(1 <= place <= len(items), "no such item")
    return items[place - 1]


def ratio(dividend, divisor):
    demand(divisor != 0, "division by 0")
    return Fraction(dividend, divisor)


def days_after(day, days):
    demand(1 <= day.toordinal() + days <= datetime.date.max.toordinal(), "off the calendar")
    return datetime.date.fromordinal(day.toordinal() + days)


def holiday(day, country):
    import holidays

    demand(country in holidays.list_supported_countries(), "no such calendar")
    if country != "US":
        return holidays.country_holidays(country, observed=False).get(day)
    week, is_last = (day.day + 6) // 7, day.day > 24
    days = {
        "New Year's Day": f"{day:%m-%d}" == "01-01",
        "Birthday of Martin Luther King, Jr.": f"{day:%m %w} {week}" == "01 1 3"
        and day.year > 1985,
        "Washington's Birthday": f"{day:%m %w} {week}" == "02 1 3",
        "Memorial Day": f"{day:%m %w}" == "05 1" and is_last,
        "Juneteenth National Independence Day": f"{day:%m-%d}" == "06-19" and day.year > 2020,
        "Independence Day": f"{day:%m-%d}" == "07-04",
        "Labor Day": f"{day:%m %w} {week}" == "09 1 1",
        "Columbus Day": f"{day:%m %w} {week}" == "10 1 2",
        "Veterans Day": f"{day:%m-%d}" == "11-11",
        "Thanksgiving Day": f"{day:%m %w} {week}" == "11 4 4",
        "Christmas Day": f"{day:%m-%d}" == "12-25",
    }
    return next((name for name, is_today in days.items() if is_today), None)


def address_part(text, part):
    """Only for addresses written `street, city, ST`, and texts with no comma and no state."""
    *street, city, state = ["", *text.split(", ")]
    if len(street) < 2 or any(map(str.isdigit, city)):
        return text if part == "street" else ""
    found = {"street": ", ".join(street[1:]), "city": city, "state": state, "country": "US"}
    return found.get(part, "")


OPERATIONS = {
    "not": operator.not_,
    "is": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "plus": lambda a, b: bounded(a + b),
    "minus": lambda a, b: bounded(a - b),
    "times": lambda a, b: bounded(a * b),
    "rounded down": lambda a, b: math.floor(ratio(a, b)),
    "rounded up": lambda a, b: math.ceil(ratio(a, b)),
    "rounded toward zero": lambda a, b: math.trunc(ratio(a, b)),
    "remainder": lambda a, b: a - b * math.floor(ratio(a, b)),
    "at least": max,
    "at most": min,
    "need": need,
    "within": within,
    "list": lambda *items: items,
    "join": lambda a, b: short(a + b),
    "through": lambda low, high: tuple(short(range(low, high + 1))),
    "count": len,
    "empty": lambda items: len(items) == 0,
    "sum": lambda items: bounded(sum(items)),
    "highest": lambda items: max(items) if items else None,
    "lowest": lambda items: min(items) if items else None,
    "first": lambda items: items[0] if items else None,
    "last": lambda items: items[-1] if items else None,
    "item": item,
    "place": lambda wanted, items: items.index(wanted) + 1 if wanted in items else None,
    "distinct": lambda items: tuple(x for at, x in enumerate(items) if x not in items[:at]),
    "without": lambda items, unwanted: tuple(x for x in items if x not in unwanted),
    "name": lambda value: value,
    "face up": lambda value: value,
    "plain": plain,
    "ending": lambda count: "" if count in (1, -1) else "s",
    "days after": days_after,
    "days before": lambda day, days: days_after(day, -days),
    "weekday": lambda day: calendar.day_name[day.weekday()],
    "holiday": holiday,
    "address part": address_part,
}
