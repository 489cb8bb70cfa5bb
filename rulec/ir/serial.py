"""The IR as JSON."""

from __future__ import annotations

import functools
import json
import typing
from types import UnionType

import attrs
from cattrs.preconf.json import JsonConverter, make_converter

from rulec import ir
from rulec.diagnostics import Span

FORMAT = 2


def to_json(ruleset: ir.Ruleset) -> str:
    return json.dumps({"format": FORMAT, "ruleset": _converter().unstructure(ruleset)})


def from_json(text: str) -> ir.Ruleset:
    document = json.loads(text)
    if document["format"] != FORMAT:
        raise ValueError(f"IR format {document['format']} is not format {FORMAT}")
    return _converter().structure(document["ruleset"], ir.Ruleset)


@functools.cache
def _converter() -> JsonConverter:
    """A node in a union carries its class's name, looked up late as the IR is recursive."""
    converter = make_converter()
    classes = {
        each.__name__: attrs.resolve_types(each)
        for each in vars(ir).values()
        if isinstance(each, type) and attrs.has(each)
    }

    def is_union_of_nodes(annotation: object) -> bool:
        is_union = isinstance(annotation, UnionType)
        members = typing.get_args(annotation)
        return is_union and Span not in members and any(map(attrs.has, members))

    def unstructure(node: object) -> object:
        return (
            None if node is None else {"node": type(node).__name__, **converter.unstructure(node)}
        )

    def structure(data: typing.Any, _: object) -> object:
        return None if data is None else converter.structure(data, classes[data["node"]])

    # A span is written without its file's text, and so is not read back.
    converter.register_unstructure_hook(Span, lambda span: [span.source.path, span.start, span.end])
    converter.register_structure_hook(Span, lambda *_: None)
    converter.register_unstructure_hook_func(is_union_of_nodes, unstructure)
    converter.register_structure_hook_func(is_union_of_nodes, structure)
    return converter
