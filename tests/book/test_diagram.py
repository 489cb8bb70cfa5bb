import re
from xml.etree import ElementTree

import pytest

from rulec import ir
from rulec.book.drawing.diagram import phase_diagram


@pytest.mark.parametrize("name", ["league", "footee"])
def test_the_arrows_join_exactly_the_phases_that_the_rules_join(name, request):
    ruleset = request.getfixturevalue(name).ruleset
    boxes, lines, tips = {}, [], []
    for shape in ElementTree.fromstring(phase_diagram(ruleset).svg):
        if shape.tag.endswith("rect"):
            extent = float(shape.get("y")), float(shape.get("y")) + float(shape.get("height"))
        elif shape.get("font-weight"):
            boxes[shape.text.lower()] = extent
        elif shape.tag.endswith("path"):
            y = float(re.match(r"M\S+ ([\d.]+)", shape.get("d"))[1])
            (lines if shape.get("fill") == "none" else tips).append(y)

    def box_at(y):
        return next(phase for phase, (top, bottom) in boxes.items() if top <= y <= bottom)

    def spoken(phase):
        return f"the {phase.lower().removeprefix('the ')}"

    moves = {(spoken(a), spoken(b)) for a, _, b in ir.Footprints(ruleset).transitions() if a != b}
    assert next(iter(boxes)) == spoken(ruleset.opening)
    assert {(box_at(start), box_at(end)) for start, end in zip(lines, tips, strict=True)} == moves
