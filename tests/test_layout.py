import ast
from collections import Counter, defaultdict
from pathlib import Path
from typing import get_args

import rulec
from rulec import ir


def test_no_package_has_over_twenty_modules():
    root = Path(rulec.__file__).parent
    sizes = Counter(each.parent.relative_to(root) for each in root.rglob("*.py"))
    assert {folder: size for folder, size in sizes.items() if size > 20} == {}


def test_seeded_work_draws_only_on_random_itself():
    """Python keeps the stream of `random()` from version to version, and nothing built on it."""
    unstable = {"sample", "shuffle", "choice", "randint", "randrange", "getrandbits"}
    root = Path(rulec.__file__).parent
    found = [
        f"{path.relative_to(root)}:{node.lineno}"
        for path in root.rglob("*.py")
        if "\nimport random\n" in (source := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and node.attr in unstable
    ]
    assert found == []


def classes_in(pattern):
    if isinstance(pattern, ast.MatchOr):
        return {name for each in pattern.patterns for name in classes_in(each)}
    return (
        {ast.unparse(pattern.cls).removeprefix("ir.").removeprefix("nodes.")}
        if isinstance(pattern, ast.MatchClass)
        else set()
    )


def test_every_pass_over_the_ir_is_exhaustive():
    """A match on fewer forms than these looks for one shape, and is right to pass over the rest."""
    forms = {3: get_args(ir.Statement), 7: get_args(ir.Expr)}
    root, passes = Path(rulec.__file__).parent, {}
    for path in root.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            cases = node.cases if isinstance(node, ast.Match) else ()
            named = {name for each in cases for name in classes_in(each.pattern)}
            if any(len(named & {x.__name__ for x in all}) >= n for n, all in forms.items()):
                passes[f"{path.relative_to(root)}:{node.lineno}"] = ast.unparse(cases[-1])
    assert len(passes) > 15
    ends = "assert_never(", "not_lowered_yet("
    assert [place for place, last in passes.items() if not any(x in last for x in ends)] == []


def test_a_class_name_has_one_meaning():
    """The nodes of the two trees, the runtime and `wat` are always named with their package."""
    root, homes = Path(rulec.__file__).parent, defaultdict(list)
    for path in root.rglob("*.py"):
        if {"ir", "ast", "runtime", "wat.py"}.isdisjoint(path.relative_to(root).parts):
            for node in ast.parse(path.read_text("utf-8")).body:
                if isinstance(node, ast.ClassDef):
                    homes[node.name].append(path.name)
    assert len(homes) > 300
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
