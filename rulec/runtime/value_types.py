"""What a value is while a game runs."""

from __future__ import annotations

import datetime

Value = bool | int | str | datetime.date | None | tuple["Value", ...]
"""A list is a tuple. A record is a named tuple, ending in `entry_id` if the dealer enters it."""
Values = tuple[Value, ...]
