"""From an edit of a league draft to the language server's answer, over its real pipes.

Run it with `python -m tests.benchmarks.editor_latency`.
"""

import asyncio
import statistics
import sys
import time

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from rulec.versions import bundled_rulesets

EDITS = 40
BETWEEN_EDITS = 0.15
DRAFT = """language 2

draft amendment "Parallels"
    amend clause II-I
        > A signed card scores {worth}.

        except that the value of a card is {worth} if the card is signed, despite amendment 1.2
"""


async def measure():
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda x: published.put_nowait(x))
    await client.start_io(sys.executable, "-m", "rulec", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    uri = (bundled_rulesets() / "league" / "amendments" / "draft-unsaved.rules").as_uri()
    seconds = {"first diagnostics": [], "diagnostics": [], "completions": []}

    def change(version, text):
        document = types.VersionedTextDocumentIdentifier(version, uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))
        return time.perf_counter()

    start = time.perf_counter()
    opened = types.TextDocumentItem(uri, "rulec", 0, DRAFT.format(worth=20))
    client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
    await published.get()
    seconds["first diagnostics"].append(time.perf_counter() - start)
    await asyncio.sleep(2)
    for edit in range(1, EDITS + 1):
        await asyncio.sleep(BETWEEN_EDITS)
        text = DRAFT.format(worth=edit + 20)
        start = change(2 * edit - 1, text)
        assert not (await published.get()).diagnostics
        seconds["diagnostics"].append(time.perf_counter() - start)
        await asyncio.sleep(BETWEEN_EDITS)
        lines = text.partition("the card is signed")[0].split("\n")
        start = change(2 * edit, "\n".join(lines))
        place = types.Position(len(lines) - 1, len(lines[-1]))
        asked = types.CompletionParams(types.TextDocumentIdentifier(uri), place)
        items = (await client.text_document_completion_async(asked)).items
        seconds["completions"].append(time.perf_counter() - start)
        assert "the card is signed" in [each.label for each in items]
        await published.get()
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return seconds


if __name__ == "__main__":
    for name, times in asyncio.run(asyncio.wait_for(measure(), 90)).items():
        median, most = 1000 * statistics.median(times), 1000 * max(times)
        print(f"{name}: median {median:.0f} ms, slowest {most:.0f} ms, of {len(times)}")
