"""The server's state, and its answer to each request."""

from __future__ import annotations

import asyncio
import gc
import importlib.metadata
from pathlib import Path

from lsprotocol import types
from pygls import uris
from pygls.exceptions import PyglsError
from pygls.lsp.server import LanguageServer

from rulec import ide
from rulec.diagnostics import Diagnostic, RulecError, Span
from rulec.lsp import convert
from rulec.lsp.positions import Positions
from rulec.syntax import formatted
from rulec.versions.folders import is_adopted

# Seconds after an edit: in which a request goes first; before all is checked.
_PAUSE, _REST = 0.01, 0.6


class Server(LanguageServer):
    def __init__(self) -> None:
        version, whole = importlib.metadata.version("rulec"), types.TextDocumentSyncKind.Full
        super().__init__("rulec", version, text_document_sync_kind=whole)
        self.files = ide.Workspace()
        self._open: dict[Path, tuple[str, Positions]] = {}
        self._checking: asyncio.Task[None] | None = None
        self._stale: dict[Path, None] = {}
        self._quick: set[Path] = set()
        """The files whose quick check found, last time, all that the whole one did."""

    def changed(self, uri: str) -> None:
        path, written = _path(uri), self.workspace.get_text_document(uri).source
        positions = Positions(written, self.workspace.position_codec)
        self._open[path] = uri, positions
        self.files.edit(path, positions.text)
        self.check_soon(path)

    def closed(self, uri: str) -> None:
        self._open.pop(path := _path(uri), None)
        self.files.close(path)
        self._quick.discard(path)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self.check_soon(path)

    def check_soon(self, path: Path) -> None:
        self._stale = dict.fromkeys(self.files.neighbours(path)) | self._stale
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.get_running_loop().create_task(self._check(path))
        self._checking.add_done_callback(self._report_crash)

    def views(self, document: types.TextDocumentIdentifier) -> list[ide.EditorView]:
        return self.files.views(_path(document.uri)) if _path(document.uri) in self._open else []

    def positions(self, document: types.TextDocumentIdentifier) -> Positions:
        return self._open[_path(document.uri)][1]

    def locate(self, span: Span) -> types.Location:
        path = Path(span.source.path)
        uri, positions = self._open.get(path) or (
            uris.from_fs_path(str(path)) or "",
            Positions(span.source.text, self.workspace.position_codec),
        )
        return types.Location(uri, positions.range(span))

    def _report_crash(self, check: asyncio.Task[None]) -> None:
        if not check.cancelled() and isinstance(error := check.exception(), Exception):
            self.report_server_error(error, PyglsError)

    async def _check(self, edited: Path) -> None:
        await asyncio.sleep(_PAUSE)
        if edited in self._quick:
            shown = {edited: self._publish(edited, self.files.diagnostics(edited, is_quick=True))}
            await asyncio.sleep(_PAUSE)
            _collect()
            await asyncio.sleep(_REST)
        else:
            shown = {}
        for path in list(self._stale):
            if path in self._open and (found := self.files.diagnostics(path)) != shown.get(path):
                self._publish(path, found)
            del self._stale[path]
            await asyncio.sleep(_PAUSE)
        if edited in self._open:
            is_same = self.files.diagnostics(edited) == self.files.diagnostics(edited, True)
            self._quick = self._quick | {edited} if is_same else self._quick - {edited}
        _collect()

    def _publish(self, path: Path, found: list[Diagnostic]) -> list[Diagnostic]:
        uri, shown = self._open[path][0], [convert.diagnostic(x, self.locate) for x in found]
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, shown, version))
        return found


server = Server()


def serve() -> None:
    # A collection in the middle of a request would double its time, so they follow each check.
    gc.disable()
    server.start_io()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    server.check_soon(_path(params.text_document.uri))


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.closed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([" ", '"', "{"]))
def _completion(params: types.CompletionParams) -> types.CompletionList:
    items: list[types.CompletionItem] = []
    for view in server.views(params.text_document)[-1:]:
        positions = server.positions(params.text_document)
        found = ide.completions(view, cursor := positions.offset(params.position))
        items += (convert.completion(x, rank, cursor, positions) for rank, x in enumerate(found))
    return types.CompletionList(True, items)


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    for view in server.views(params.text_document):
        positions = server.positions(params.text_document)
        if found := ide.hover(view, positions.offset(params.position)):
            return convert.hover(found, positions)
    return None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    for view in server.views(params.text_document):
        offset = server.positions(params.text_document).offset(params.position)
        if span := ide.definition(view, offset):
            return server.locate(span)
    return None


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    for view in server.views(params.text_document):
        offset = server.positions(params.text_document).offset(params.position)
        if spans := ide.references(view, offset, params.context.include_declaration):
            return [server.locate(each) for each in spans]
    return []


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    headings = (
        x for view in server.views(params.text_document)[:1] for x in ide.outline(view.tree)
    )
    return [convert.symbol(each, server.positions(params.text_document)) for each in headings]


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, convert.LEGEND)
def _tokens(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
    for view in server.views(params.text_document)[-1:]:
        return convert.tokens(ide.colours(view.quick), server.positions(params.text_document))
    return None


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    for view in server.views(params.text_document)[:1]:
        try:
            text = formatted(view.source)
            if text == view.source.text:
                break
            if not is_adopted(Path(view.source.path)):
                return [types.TextEdit(server.positions(params.text_document).whole(), text)]
            cause = "This file is adopted, so it stays exactly as it is."
        except RulecError as error:
            cause = f"This file was not formatted. {error.message}"
        server.window_show_message(types.ShowMessageParams(types.MessageType.Info, cause))
    return []


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def _fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, actions = params.text_document.uri, []
    for each in server.files.diagnostics(_path(uri)) if server.views(params.text_document) else ():
        shown = convert.diagnostic(each, server.locate)
        is_here = (
            shown.range.start.line <= params.range.end.line
            and params.range.start.line <= shown.range.end.line
        )
        if is_here and (fix := ide.fix_for(each)):
            span, text = fix
            edit = types.WorkspaceEdit({uri: [types.TextEdit(server.locate(span).range, text)]})
            title, kind = f"Change `{span.text}` to `{text}`", types.CodeActionKind.QuickFix
            actions.append(types.CodeAction(title, kind, [shown], is_preferred=True, edit=edit))
    return actions


def _collect() -> None:
    gc.collect()
    if not gc.get_freeze_count():
        gc.freeze()  # The parser's tables and the base's trees stay for good.


def _path(uri: str) -> Path:
    """Text that has no file yet is a ruleset of its own."""
    if uris.uri_scheme(uri) == "file":
        return Path(uris.to_fs_path(uri) or "")
    return Path("/", "unsaved", uri.replace("/", "-"), "text.rules")
