"""Holds a version to a story, which is written as an example is."""

from rulec.diagnostics import Source
from rulec.engine.examples.running import run_example
from rulec.syntax import indented


def assert_plays(rules, *lines):
    script = indented(indented("\n".join(['example "As said"', *map(indented, lines)])))
    clause = f'language 3\ndraft amendment "T"\n    add clause Z-1 "T", machinery\n{script}\n'
    rules = rules.plus(Source("test", clause))
    assert run_example(rules, rules.ruleset.example["As said"]).failure is None
