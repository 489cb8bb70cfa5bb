import pytest

from rulec.syntax.reader import build_parser


@pytest.mark.parametrize("language", [1, 2])
def test_the_grammar_has_no_conflicts_and_no_priorities(language):
    parser = build_parser(language, strict=True)
    assert {rule.options.priority for rule in parser.rules} == {None}
    assert {terminal.priority for terminal in parser.terminals} == {0}
