import pytest

from rulec import ide

HEADING = 'language 2\n\ndraft amendment "Test"\n'


@pytest.fixture(scope="session")
def workspace():
    return ide.Workspace()


@pytest.fixture
def drafted(workspace, league):
    """Opens a league draft that is not on disk. A `‸` in its text is the cursor."""
    path = league.folder / "amendments" / "draft-unsaved.rules"

    def open(changes):
        text = HEADING + "".join(f"    {line}\n" for line in changes.split("\n"))
        workspace.edit(path, text.replace("‸", ""))
        return workspace.views(path)[0], text.find("‸")

    return open
