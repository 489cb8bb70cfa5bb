import ast
from collections import Counter
from pathlib import Path

import rulec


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
