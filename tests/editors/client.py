"""An editor's side of the Language Server Protocol, on python-lsp-server's JSON-RPC library."""

import re
import subprocess
import threading
from collections import defaultdict
from queue import Queue

from pylsp_jsonrpc.endpoint import Endpoint
from pylsp_jsonrpc.streams import JsonRpcStreamReader, JsonRpcStreamWriter

from tests.support import script

PATIENCE = 120


def server(project, capabilities=None):
    return Client(project, script("mlint-lsp"), capabilities)


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def edited(text, edits):
    """The text after edits, counting columns in UTF-16 as the protocol does."""
    lines = re.findall(r".*\n|.+", text)

    def offset(position):
        before = "".join(lines[: position["line"]])
        return len(before.encode("utf-16-le")) + 2 * position["character"]

    data = text.encode("utf-16-le")
    for edit in sorted(edits, key=lambda edit: -offset(edit["range"]["start"])):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        data = data[:start] + edit["newText"].encode("utf-16-le") + data[end:]
    return data.decode("utf-16-le")


class Client:
    def __init__(self, project, command, capabilities=None):
        self._root = project.root
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([command], stdin=pipe, stdout=pipe, env=project.env)
        self._published = defaultdict(Queue)
        self._latest = {}
        self._version = 0
        handlers = {"textDocument/publishDiagnostics": self._receive}
        self._endpoint = Endpoint(handlers, JsonRpcStreamWriter(self._process.stdin).write)
        listen = JsonRpcStreamReader(self._process.stdout).listen
        threading.Thread(target=listen, args=[self._endpoint.consume], daemon=True).start()
        root = self._root.as_uri()
        hello = {"processId": None, "rootUri": root, "capabilities": capabilities or {}}
        self.offers = self.request("initialize", **hello)["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        try:
            self.request("shutdown")
            self.notify("exit")
            assert self._process.wait(PATIENCE) == 0
        finally:
            self._process.kill()

    def request(self, method, **params):
        return self._endpoint.request(method, params or None).result(PATIENCE)

    def notify(self, method, **params):
        self._endpoint.notify(method, params)

    def open(self, name, text):
        uri = name if ":" in name else (self._root / name).as_uri()
        self._published[uri] = Queue()
        document = {"uri": uri, "languageId": "python", "version": self._version, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)
        return uri

    def change(self, uri, text):
        self._version += 1
        document = {"uri": uri, "version": self._version}
        self.notify(
            "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}]
        )

    def diagnostics(self, uri):
        """The next ones that are published for the newest text."""
        while True:
            published = self._published[uri].get(timeout=PATIENCE)
            if published.get("version") in (None, self._version):
                return published["diagnostics"]

    def shown(self, uri):
        """What the editor shows for a buffer once the server has caught up."""
        self.hover(uri, 0, 0)  # Its answer waits for the check.
        return self._latest[uri]

    def hover(self, uri, line, character):
        position = {"line": line, "character": character}
        return self.request("textDocument/hover", textDocument={"uri": uri}, position=position)

    def actions(self, uri, line, only=None):
        place = {"line": line, "character": 0}
        return self.request(
            "textDocument/codeAction",
            textDocument={"uri": uri},
            range={"start": place, "end": place},
            context={"diagnostics": [], **({"only": only} if only else {})},
        )

    def _receive(self, published):
        self._latest[published["uri"]] = published["diagnostics"]
        self._published[published["uri"]].put(published)


class Notebook:
    """A notebook as VS Code synchronises it. A cell is Python code, or (language, text)."""

    def __init__(self, client, uri, *cells):
        self._client, self._uri = client, uri
        self._version = 0
        self._items = {}
        self.uris = [self._new(cell) for cell in cells]
        document = {**self._name(), "notebookType": "jupyter-notebook"}
        client.notify(
            "notebookDocument/didOpen",
            notebookDocument={**document, "cells": self._cells(self.uris)},
            cellTextDocuments=list(self._items.values()),
        )

    @property
    def texts(self):
        return [self._items[uri]["text"] for uri in self.uris]

    @property
    def codes(self):
        return [codes(self._client.shown(uri)) for uri in self.uris]

    def splice(self, start, count, *cells):
        """Replace cells by new ones, or by those with the given indexes."""
        new = [self.uris[cell] if isinstance(cell, int) else self._new(cell) for cell in cells]
        old, self.uris[start : start + count] = self.uris[start : start + count], new
        structure = {
            "array": {"start": start, "deleteCount": count, "cells": self._cells(new)},
            "didOpen": [self._items[uri] for uri in new if uri not in old],
            "didClose": [{"uri": uri} for uri in old if uri not in new],
        }
        self._change(structure=structure)

    def type(self, index, line, start, end, text):
        place = [{"line": line, "character": each} for each in (start, end)]
        self._edit(
            self.uris[index], [{"range": {"start": place[0], "end": place[1]}, "newText": text}]
        )

    def apply(self, action):
        for uri, edits in action["edit"]["changes"].items():
            self._edit(uri, edits)

    def execute(self, index):
        [cell] = self._cells([self.uris[index]])
        self._change(data=[{**cell, "executionSummary": {"executionOrder": 1}}])

    def close(self):
        self._client.notify(
            "notebookDocument/didClose",
            notebookDocument={"uri": self._uri},
            cellTextDocuments=[{"uri": uri} for uri in self.uris],
        )

    def _edit(self, uri, edits):
        item = self._items[uri]
        item.update(text=edited(item["text"], edits), version=item["version"] + 1)
        edits = sorted(edits, key=lambda edit: [-n for n in edit["range"]["start"].values()])
        changes = [{"range": edit["range"], "text": edit["newText"]} for edit in edits]
        document = {"uri": uri, "version": item["version"]}
        self._change(textContent=[{"document": document, "changes": changes}])

    def _change(self, **cells):
        self._version += 1
        params = {"notebookDocument": self._name(), "change": {"cells": cells}}
        self._client.notify("notebookDocument/didChange", **params)

    def _name(self):
        return {"uri": self._uri, "version": self._version}

    def _new(self, cell):
        language, text = ("python", cell) if isinstance(cell, str) else cell
        uri = f"vscode-notebook-cell:{self._uri.partition(':')[2]}#W{len(self._items)}s%3D"
        self._items[uri] = {"uri": uri, "languageId": language, "version": 1, "text": text}
        return uri

    def _cells(self, uris):
        kinds = [1 if self._items[uri]["languageId"] == "markdown" else 2 for uri in uris]
        return [{"kind": kind, "document": uri} for kind, uri in zip(kinds, uris, strict=True)]
