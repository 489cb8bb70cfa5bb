"""How an amendment names the rule that it replaces or repeals."""

from __future__ import annotations

from rulec.syntax import Node, as_typed, first_line, fold

_ARTICLES = {"the", "a", "an"}
_TITLED = ("strategy", "generator", "example", "always", "sometimes", "statistic")
_SORTS = {
    "flag": "state",
    "adjusted": "definition",
    "adjustment": "adjust",
    "opening": "start",
}


def sort_of(node: Node) -> str:
    return _SORTS.get(node.kind, node.kind)


def label(node: Node) -> str:
    """What a rule is called. A replacement has the same sort and label as what it replaces."""
    match node.kind:
        case "definition" | "adjusted":
            return _subject(node)
        case "exception" | "settlement":
            return f"exception to {_subject(node)}"
        case "adjustment":
            return f"adjust the {node[0].text} for {node[1].text}: {_operation(node)}"
        case "state":
            per = node.find("per")
            return f"{node.name} of each {_keys(per)}" if per else node.name
        case "flag":
            return f"{node[0].name} may be {node[1].text}"
        case "when" | "procedure" | "strategy" | "generator":
            words = first_line(node.span)
            return words[0].span.to(words[-1].span).text
        case "show":
            return f"show {node[0].text} as {node[1].text}"
        case "example" | "always" | "sometimes" | "statistic":
            return node.title
        case "opening":
            return "the game starts"
        case "sheet":
            return "sheet"
    return node.name


def _keys(per: Node) -> str:
    return " and ".join(each.text for each in per.children)


def identity(node: Node) -> object:
    """Equal for a rule and its replacement. A name in quotes counts whole."""
    titles = node.all("STRING") if node.kind in _TITLED else []
    return sort_of(node), bare(label(node)), [spelling(each.text) for each in titles]


def loose_label(node: Node) -> str:
    """What rulec 1.0 matched rules by, which adopted amendments may rely on."""
    is_cut = node.kind in ("strategy", "generator")
    return bare(label(node).split("#")[0] if is_cut else label(node))


def predicate_name(node: Node) -> Node | None:
    """`signed`, if this is `a card is signed if …` or an exception to it."""
    head = node.one("head")
    if head.find("parameter"):
        return None
    if node.kind == "definition":
        is_one_line = len(node.children) == 2 and node[1].span.line == head.span.line
        if not is_one_line or node[1].kind != "case":
            return None
        result = node[1][0]
    elif node.kind == "adjusted":
        return None
    else:
        result = node[1][0] if node[1].kind == "not" else node[1]
    return result[0] if result.kind in ("reference", "indefinite") else None


def bare(text: str) -> str:
    """`text` without case, articles or extra spaces, for comparing labels."""
    return " ".join(word for word in spelling(text).split() if word not in _ARTICLES)


def spelling(text: str) -> str:
    return " ".join(fold(as_typed(text)).split())


def _subject(node: Node) -> str:
    head = node.one("head")
    predicate = predicate_name(node)
    if predicate and (node.kind == "definition" or head[0].kind == "indefinite"):
        return f"{head[0].name} is {predicate.text}"
    types = " and ".join(f"a {parameter[0].words}" for parameter in head.all("parameter"))
    return f"{head[0].name} of {types}" if types else head[0].name


def _operation(node: Node) -> str:
    verbs = {
        "raised": "add",
        "lowered": "subtract",
        "halved": "halve it",
        "floored": "keep it at least",
        "capped": "keep it at most",
    }
    return verbs[node.one(*verbs).kind]
