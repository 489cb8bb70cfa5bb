from collections import Counter
from pathlib import Path

import rulec


def test_no_package_has_over_twenty_modules():
    root = Path(rulec.__file__).parent
    sizes = Counter(each.parent.relative_to(root) for each in root.rglob("*.py"))
    assert {folder: size for folder, size in sizes.items() if size > 20} == {}
