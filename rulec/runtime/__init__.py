"""All that generated code imports. It needs only the standard library."""

from rulec.runtime.addresses import address_part
from rulec.runtime.desks import Desk
from rulec.runtime.machine import (
    GAME_OVER,
    Advice,
    Input,
    Machine,
    Maker,
    Parameter,
    Property,
    Report,
    Rows,
    disagreement,
)
from rulec.runtime.stops import Fault, NeedsRuling, Question, Refusal
from rulec.runtime.value_types import Value, Values
from rulec.runtime.values import (
    LARGEST_NUMBER,
    LAST_DAY,
    LONGEST,
    WEEKDAYS,
    Random,
    bounded,
    date,
    days_after,
    distinct,
    divisor,
    draw,
    ending,
    first,
    item,
    last,
    maybe,
    need,
    or_else,
    pick,
    pick_by,
    pick_weighted,
    place_of,
    plain,
    removed,
    running_weights,
    short,
    show,
    through,
    toward_zero,
    weekday,
    with_best,
    within,
    without,
)
