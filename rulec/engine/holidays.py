"""The public holidays that rules can ask about."""

from __future__ import annotations

import datetime
import functools

from rulec import runtime


class HolidayDesk(runtime.Desk):
    def holiday(self, day: datetime.date, country: str) -> str | None:
        return _holidays(country, day.year).get(day)


@functools.lru_cache(maxsize=64)
def _holidays(country: str, year: int) -> dict[datetime.date, str]:
    """Holidays on their own dates. Which days are taken off in their place is for the rules."""
    import holidays

    # The library finds a country by attribute, so only its own codes may reach it.
    if country not in holidays.list_supported_countries():
        raise runtime.Fault(f'There is no calendar for "{country}". Use a code such as "US".')
    categories = "government" if country == "US" else None
    return dict(
        holidays.country_holidays(country, years=year, observed=False, categories=categories)
    )
