"""Typed records as JSON values."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, get_args

if TYPE_CHECKING:
    from cattrs import Converter

Json = None | bool | int | float | str | Sequence["Json"] | Mapping[str, "Json"]
JsonObject = dict[str, Json]


def to_json(record: object) -> JsonObject:
    """An attrs record, with its fields' names as keys. So renaming a field changes the output."""
    fields: JsonObject = _converter().unstructure(record)
    return fields


@functools.cache
def _converter() -> Converter:
    import cattrs

    converter = cattrs.Converter(unstruct_collection_overrides={Sequence: list, tuple: list})
    converter.register_unstructure_hook_func(is_json, lambda value: value)
    return converter


def is_json(annotation: object) -> bool:
    """Whether a field is declared as `Json`, which cattrs cannot follow as it is recursive."""
    return {float, str} <= set(get_args(annotation))


def short_digest(*parts: object) -> str:
    """Sixteen hex digits that stand for some plain values."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def texts_of(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_of(each)
