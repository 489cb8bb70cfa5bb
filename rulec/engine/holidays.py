"""The public holidays that rules can ask about."""

from __future__ import annotations

import calendar
import datetime
import functools

from rulec import runtime

# The eleven of 5 U.S.C. 6103(a). A library's list also has the days on which a president closed
# the offices, when the post is still carried, and it changes from one release to the next.
_ON_A_DATE = {
    "New Year's Day": (1, 1),
    "Juneteenth National Independence Day": (6, 19),
    "Independence Day": (7, 4),
    "Veterans Day": (11, 11),
    "Christmas Day": (12, 25),
}
_ON_A_WEEKDAY = {
    "Birthday of Martin Luther King, Jr.": (1, calendar.MONDAY, 2),
    "Washington's Birthday": (2, calendar.MONDAY, 2),
    "Memorial Day": (5, calendar.MONDAY, -1),
    "Labor Day": (9, calendar.MONDAY, 0),
    "Columbus Day": (10, calendar.MONDAY, 1),
    "Thanksgiving Day": (11, calendar.THURSDAY, 3),
}
_SINCE = {"Birthday of Martin Luther King, Jr.": 1986, "Juneteenth National Independence Day": 2021}


class HolidayDesk(runtime.Desk):
    def holiday(self, day: datetime.date, country: str) -> str | None:
        return _holidays(country, day.year).get(day)


@functools.lru_cache(maxsize=64)
def _holidays(country: str, year: int) -> dict[datetime.date, str]:
    """Holidays on their own dates. Which days are taken off in their place is for the rules."""
    if country == "US":
        return _federal(year)
    import holidays

    # The library finds a country by attribute, so only its own codes may reach it.
    if country not in holidays.list_supported_countries():
        raise runtime.Fault(f'There is no calendar for "{country}". Use a code such as "US".')
    return dict(holidays.country_holidays(country, years=year, observed=False))


def _federal(year: int) -> dict[datetime.date, str]:
    dates = dict(_ON_A_DATE)
    for name, (month, weekday, place) in _ON_A_WEEKDAY.items():
        days = calendar.Calendar().itermonthdays2(year, month)
        dates[name] = month, [day for day, each in days if day and each == weekday][place]
    return {
        datetime.date(year, *date): name
        for name, date in dates.items()
        if year >= _SINCE.get(name, 0)
    }
