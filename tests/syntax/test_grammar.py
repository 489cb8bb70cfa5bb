from rulec.syntax.parser import build_parser


def test_the_grammar_has_no_conflicts_and_no_priorities():
    parser = build_parser(strict=True)
    assert {rule.options.priority for rule in parser.rules} == {None}
    assert {terminal.priority for terminal in parser.terminals} == {0}
