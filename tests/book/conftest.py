import io
import re
import shutil
import unicodedata
from pathlib import Path

import pytest
from pypdf import PdfReader


@pytest.fixture
def race(cli):
    """A small ruleset with two amendments, as `race` in the working folder."""
    return Path(shutil.copytree(Path(__file__).parent / "race", "rulesets/race"))


@pytest.fixture
def book(cli):
    """What `rulec book` prints, without the fingerprint unless it is wanted `whole`."""

    def printed(*arguments, whole=False):
        result = cli("book", *arguments)
        assert result.exit_code == 0, result.output
        return result.stdout if whole else re.sub(" · fingerprint [0-9a-f]{8}", "", result.stdout)

    return printed


@pytest.fixture
def draft(race):
    def write(changes, heading='"A change"'):
        (race / "amendments/draft.rules").write_text(f"draft amendment {heading}\n{changes}\n")

    return write


@pytest.fixture(scope="session")
def read_pdf():
    """The words of each page of a PDF, with single spaces and no ligatures."""

    def read(contents):
        texts = (page.extract_text() for page in PdfReader(io.BytesIO(contents)).pages)
        return [" ".join(unicodedata.normalize("NFKC", text).split()) for text in texts]

    return read
