import json
import random

import pytest

from rulec.codegen import Build
from rulec.compiler import emitted
from rulec.ir.serial import from_json, to_json
from tests.reference.generating import Writer
from tests.reference.writing import compiled


@pytest.mark.parametrize("name", ["league", "footee"])
def test_a_ruleset_survives_json(name, request):
    ruleset = request.getfixturevalue(name).ruleset
    assert from_json(to_json(ruleset)) == ruleset


def test_the_copy_gives_the_same_code():
    """Equality alone would take 1 for yes."""
    ruleset = compiled(Writer(random.Random(1)).ruleset()).ruleset
    assert (
        emitted(from_json(to_json(ruleset)), Build.PLAIN).source
        == emitted(ruleset, Build.PLAIN).source
    )


def test_another_format_is_refused():
    with pytest.raises(ValueError, match="format 99"):
        from_json(json.dumps({"format": 99}))
