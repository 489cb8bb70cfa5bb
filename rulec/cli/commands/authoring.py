"""`rulec fmt`, `clause` and `lsp`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rulec.cli.terminal import console
from rulec.diagnostics import RulecError, notice, problem
from rulec.english import counted
from rulec.files import replace_file
from rulec.syntax import formatted
from rulec.versions import assemble, locate, read_folder
from rulec.versions.consolidating import clause_called, consolidated
from rulec.versions.editions import texts_of
from rulec.versions.folders import SUFFIX, is_adopted, read_source


@click.command()
@click.argument("files", nargs=-1, required=True, type=console.FILE, metavar="FILE…")
@click.option(
    "--check", "only_check", is_flag=True, help="Write nothing; fail if any would change."
)
@console.json_option
@click.pass_context
def fmt(context: click.Context, files: Sequence[Path], only_check: bool, as_json: bool) -> None:
    """Lay out rule files, or all those in a folder. An adopted file is never rewritten."""
    found: dict[str, list[str]] = {"changed": [], "unchanged": [], "adopted": [], "failed": []}
    for path in _rule_files(files):
        try:
            outcome = _format(path, only_check)
        except RulecError as error:
            console.message(error)
            outcome = "failed"
        found[outcome].append(path.as_posix())
    if as_json:
        console.result_json(found)
    else:
        for each in found["changed"]:
            console.result(f"{'Would change' if only_check else 'Formatted'} {each}")
        if found["unchanged"]:
            console.message(f"{counted(len(found['unchanged']), 'file')} needed no change.")
    if found["failed"]:
        context.exit(console.BAD_INPUT)
    context.exit(console.FAILED if only_check and found["changed"] else console.DONE)


@click.command()
@click.argument("ruleset")
@click.argument("id")
@click.option("--tests", is_flag=True, help="Also print its checks from the test files.")
@console.json_option
def clause(ruleset: str, id: str, tests: bool, as_json: bool) -> None:
    """Print a clause's rule text, with its amendments worked in."""
    path, number = locate(ruleset)
    version = assemble(texts_of(read_folder(path), number))
    found = clause_called(version, id)
    if as_json:
        about = {"ruleset": version.header.name, "version": version.number, "clause": found.id}
        history = {"added_by": found.added_by, "amended_by": list(found.amended_by)}
        console.result_json(about | history | {"text": consolidated(found, tests)})
    else:
        console.result(consolidated(found, tests).rstrip("\n"))


@click.command()
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)
def lsp() -> None:
    """Serve an editor, on standard input and output."""
    from rulec.lsp.server import serve

    serve()


def _rule_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        inside = sorted(path.rglob(f"[!.]*{SUFFIX}")) if path.is_dir() else [path]
        if not inside:
            raise problem(f"This folder has no {SUFFIX} file.", place=str(path))
        yield from inside


def _format(path: Path, only_check: bool) -> str:
    source = read_source(path)
    if (text := formatted(source)) == source.text:
        return "unchanged"
    if only_check:
        return "changed"
    if is_adopted(path):
        message = "This file is adopted and locked, so it stays exactly as it is."
        console.message(notice(message, place=str(path)))
        return "adopted"
    # A file keeps the line ends that its editor gave it.
    ending = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    replace_file(path, text.replace("\n", ending).encode())
    return "changed"
