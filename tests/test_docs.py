"""Follows each page of the manual from top to bottom, in an empty folder.

- A block with `title="PATH"` is written to that path.
- A `rules` block is a whole ruleset or a file of one, which must compile, or else a quotation from
  a bundled ruleset or an earlier block.
- Each `$ rulec` line of a `console` block must exit with 0 or 3, or with N after `# exits N`.
"""

import os
import re
import shlex
import textwrap
from pathlib import Path

import pytest
from attrs import evolve

from rulec import RulecError
from rulec.codegen import Build
from rulec.compiler import CompiledRules
from rulec.diagnostics import Source
from rulec.engine.prose import prose_of
from rulec.versions import Texts, bundled_rulesets, locate, read_folder

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

FENCE = re.compile(r"^( *)(`{3,}) *(\w*)([^\n]*)\n(.*?)^\1\2 *$", re.M | re.S)
TITLE = re.compile(r'title="([^"]+)"')
WHOLE_RULESET = re.compile(r"(?:\s|#.*\n|language \d+)*ruleset ")


@pytest.fixture
def follow(cli, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("RULEC_CONFIG", str(tmp_path_factory.mktemp("config")))
    # Made-up games have tests of their own.
    monkeypatch.setattr("rulec.checking.suite._USUAL_WORK", 2000)
    monkeypatch.setattr("rulec.checking.suite._SWEEP_TIMES", 10)
    monkeypatch.setattr("rulec.comparison.paired_statistics._USUAL_WORK", 1)

    def follow_page(page, name="page.md"):
        quotable = set()
        for path in bundled_rulesets().rglob("*.rules"):
            quotable.update(lines_of(path.read_text("utf-8")))
        for block in FENCE.finditer(page):
            language, title, text = block[3], TITLE.search(block[4]), textwrap.dedent(block[5])
            path = title and Path(title[1])
            try:
                if path:
                    write(path, text)
                # A common part is compiled with the file that uses it.
                if language == "rules" and not (path and path.parent.name == "common"):
                    check_rules(text, path, quotable)
                elif language == "console":
                    run_commands(text, cli)
            except (AssertionError, RulecError) as error:
                line = page.count("\n", 0, block.start()) + 1
                raise AssertionError(f"{name}:{line}: {error}") from None
            quotable.update(lines_of(text))

    return follow_page


def lines_of(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def write(path, text):
    assert path.resolve().is_relative_to(Path.cwd().resolve()), f"{path} is outside the folder"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def check_rules(text, path, quotable):
    if path:
        texts = version_with(path, text)
    elif WHOLE_RULESET.match(text):
        texts = Texts((Source("sample.rules", text),))
    else:
        invented = [line for line in lines_of(text) if line not in quotable]
        assert not invented, f"No ruleset or earlier block has the line: {invented[0]}"
        return
    rules = CompiledRules(texts)
    rules.loaded(Build.PLAIN)
    prose_of(rules)


def version_with(path, text):
    """The version that a file belongs to. An amendment needs no `rulec init` before it."""
    if path.parent.name != "amendments":
        return read_folder(path.parent).texts("draft")
    home = path.parent.parent
    if any(home.glob("*.rules")):
        return read_folder(home).texts("draft")
    bundled = read_folder(locate(home.name)[0]).texts()
    return evolve(bundled, drafts=(Source(path.as_posix(), text),))


def run_commands(text, cli):
    for line in text.replace("\\\n", " ").splitlines():
        if line.startswith("$ cd "):
            os.chdir(shlex.split(line)[2])
        elif line.startswith("$ rulec"):
            run_command(line, cli)


def run_command(line, cli):
    words = shlex.split(line, comments=True)[2:]
    end = next((at for at, word in enumerate(words) if word in (">", "|")), len(words))
    assert words[:1] != ["table"] or "--help" in words, f"`{line}` never ends: use a text block"
    result = cli(*words[:end], input="")
    if words[end : end + 1] == [">"]:
        write(Path(words[end + 1]), result.stdout)
    stated = re.search(r"# exits (\d+)\s*$", line)
    allowed = [int(stated[1])] if stated else [0, 3]
    assert result.exit_code in allowed, f"`{line}` exits {result.exit_code}:\n{result.output}"


def _marked(page):
    is_slow = page.name in ("amending-in-the-terminal.md", "proving.md")
    return pytest.param(page, id=page.name, marks=[pytest.mark.long] * is_slow)


@pytest.mark.parametrize("page", [*map(_marked, PAGES)])
def test_the_samples_of_a_page_work(page, follow):
    follow(page.read_text("utf-8"), page.name)


DRAFT = 'rules title="rulesets/league/amendments/draft-x.rules"\ndraft amendment "X"\n    > Why.\n'


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("console\n$ rulec check nowhere", "exits 2"),
        ("console\n$ rulec check league  # exits 2", "exits 0"),
        ("rules\nplain points is 1000", "plain points is 1000"),
        ('rules\nruleset pig "Pig" version', "sample.rules"),
        (DRAFT + "    repeal clause XX-Z", "XX-Z"),
    ],
)
def test_a_wrong_sample_is_reported_with_its_line(block, complaint, follow):
    with pytest.raises(AssertionError, match=rf"(?s)page\.md:3: .*{complaint}"):
        follow(f"# A page\n\n```{block}\n```\n")
