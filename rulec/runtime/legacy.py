"""What only the modules that rulec 1.0 generated still call, until `rulec build` renews them."""

from __future__ import annotations

from typing import TypeVar

T = TypeVar("T")


def paced(loop: T) -> T:
    """Such a module has no meter on its loops, and no limit may depend on a clock."""
    return loop


paced_calls = paced
