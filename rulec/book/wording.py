"""Says a rule's expressions aloud. The author's words stay; brackets and quotes become English."""

from __future__ import annotations

import datetime
import itertools
import re
from collections.abc import Sequence

from rulec import ir
from rulec.book.provenance import long_date
from rulec.english import is_plural, joined, numeral, singular
from rulec.syntax import Node, ast, unescape_braces


def is_plural_noun(name: str) -> bool:
    """Such as `prizes won`."""
    return any(is_plural(word) for word in name.lower().split() if word.isalpha())


def with_unit(number: str, plural: str) -> str:
    return f"{number} {singular(plural) if number == '1' else plural}"


class Speaker:
    def __init__(self, ruleset: ir.Ruleset) -> None:
        examples = " ".join(
            each.source
            for clause in ruleset.clauses
            for each in clause.logic
            if each.sort == "example"
        )
        # If the examples say `the Bills`, then every team is `the` something.
        self._takes_the: set[str] = set()
        self._values: set[str] = set()
        for table in ruleset.tables:
            values = [str(value) for value in table.row_of] if table.is_kind else []
            self._values.update(values)
            names = [re.escape(value) for value in values if value[:1].isupper()]
            if names and re.search(rf"(?:to|for|be) the (?:{'|'.join(names)})$", examples, re.M):
                self._takes_the.update(values)

    def say(self, node: Node) -> str:
        match node:
            case ast.Brackets():
                return self.say(node.inner)
            case ast.Literal(kind="text"):
                return self._text(_as_typed(node))
            case ast.Literal(kind="number"):
                return numeral(node.token.text)
            case ast.Literal(token=day):
                return f"{datetime.date.fromisoformat(day.text):%A}, {long_date(day.text)}"
            case ast.Reference(kind="reference") if node.words in self._takes_the:
                return f"the {node.words}"
            case ast.List():
                return self._list(node.items)
            case ast.Make():
                return self._record(node, node.record.words if node.record else "")
            case ast.Attribute(owners=[_, _, *_]):
                return f"{node.lead.words} of {joined([self.say(each) for each in node.owners])}"
        return self._spliced(node)

    def value(self, node: Node, type: ir.Type) -> str:
        """Says a value whose type names a record that the words leave unnamed."""
        if type.core.form == "record" and isinstance(node, ast.Make):
            return self._record(node, type.core.described)
        if type.core.form == "record" and node.kind == "list" and node.children:
            return joined([self.value(each, type) for each in node.children])
        return self.say(node)

    def is_plural(self, node: Node) -> bool:
        """Judges by the noun that the expression starts with."""
        if node.kind == "list":
            return len(node.children) > 1
        head = node.named if node.kind == "owned" else node
        while head.children and head.kind not in ("name", "owned"):
            head = head.lead
        if head.kind == "owned":
            return self.is_plural(head)
        return is_plural_noun(head.text)

    def _text(self, words: str) -> str:
        if words in self._takes_the:
            return f"the {words}"
        if words in self._values and not words.isdigit():
            return words
        return f"“{words}”" if words else "blank"

    def _list(self, items: Sequence[Node]) -> str:
        if all(each.kind == "number" for each in items):
            return joined([self.say(each) for each in items]) or "none"
        runs = itertools.groupby(map(self.say, items))
        said = [words + _times(len(list(run))) for words, run in runs]
        if said and all(each.startswith("the ") for each in said):
            said[1:] = [each.removeprefix("the ") for each in said[1:]]
        return joined(said)

    def _record(self, node: ast.Make, noun: str) -> str:
        return f"{noun} ({', '.join(map(self._setting, node.settings))})".lstrip()

    def _setting(self, setting: ast.Setting) -> str:
        name, value = setting.name, setting.value
        is_count = is_plural_noun(name)
        if value.kind in ("yes", "no"):
            return name if value.kind == "yes" else f"not {name}"
        if value.kind == "number" and is_count:
            return with_unit(self.say(value), name)
        if value.kind == "list" and len(value.children) == 1 and is_count:
            name = singular(name)
        items = value.children if value.kind == "list" else (value,)
        if items and all(each.kind == "text" for each in items):
            return f"{name}: {joined([_as_typed(each) for each in items])}"
        return f"{name}: {self.say(value).removeprefix('the ')}"

    def _spliced(self, node: Node) -> str:
        written, position, said = node.span.source.text, node.span.start, ""
        for child in node.children:
            if child.span.start >= position:
                said += _one_line(written[position : child.span.start]) + self.say(child)
                position = child.span.end
        return said + _one_line(written[position : node.span.end])


def _as_typed(text: Node) -> str:
    return unescape_braces(text.title)


def _times(count: int) -> str:
    return {1: "", 2: " (twice)"}.get(count, f" ({count} times)")


def _one_line(between: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r"#.*\n", " ", between))
