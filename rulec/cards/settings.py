"""The files that a dealer has chosen once for all games."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from rulec.diagnostics import problem
from rulec.files import failed, json_bytes, replace_file, stored_json

KINDS = ("players", "checklist", "trades")
_MOST_BYTES = 100_000


def settings_file() -> Path:
    if folder := os.environ.get("RULEC_CONFIG"):
        return Path(folder, "cards.json")
    from platformdirs import user_config_path

    return user_config_path("rulec", appauthor=False) / "cards.json"


def chosen(kind: str) -> Path | None:
    """`RULEC_PLAYERS` and its like come before the saved setting; an empty one turns it off."""
    variable = f"RULEC_{kind.upper()}"
    name = os.environ[variable] if variable in os.environ else _saved().get(kind)
    if not name:
        return None
    path = Path(name).expanduser()
    if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
        if variable in os.environ:
            raise problem(f"{variable} names a file that is not there.", place=name)
        hint = f"Run `rulec cards --{kind} FILE --remember`, or `rulec cards --forget`."
        raise problem(f"The remembered {kind} file is not there.", place=name, hint=hint)
    return path


def remembered() -> dict[str, Path]:
    return {kind: Path(name) for kind, name in _saved().items() if kind in KINDS}


def remember(files: Mapping[str, Path]) -> None:
    """Use these files, by their kind, in every later game."""
    saved = _saved() | {kind: str(path.resolve()) for kind, path in files.items()}
    target = settings_file()
    try:
        replace_file(target, json_bytes(saved))
    except OSError as error:
        raise failed("The setting was not saved", error, target) from None


def forget() -> None:
    try:
        settings_file().unlink(missing_ok=True)
    except OSError as error:
        raise failed("The setting was not removed", error, settings_file()) from None


def _saved() -> dict[str, str]:
    path = settings_file()
    if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
        return {}
    hint = "Run `rulec cards --forget`, then remember the files again."
    damaged = problem("This settings file is damaged.", place=str(path), hint=hint)
    with stored_json(path, _MOST_BYTES, damaged) as saved:
        if not all(isinstance(name, str) for name in saved.values()):
            raise damaged
        return dict(saved)
