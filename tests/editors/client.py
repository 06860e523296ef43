"""An editor's side of the Language Server Protocol, on python-lsp-server's JSON-RPC library."""

import subprocess
import threading
from collections import defaultdict
from queue import Queue

from pylsp_jsonrpc.endpoint import Endpoint
from pylsp_jsonrpc.streams import JsonRpcStreamReader, JsonRpcStreamWriter

PATIENCE = 120


class Client:
    def __init__(self, project, command, capabilities=None):
        self._root = project.root
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([command], stdin=pipe, stdout=pipe, env=project.env)
        self._published = defaultdict(Queue)
        self._version = 0
        handlers = {"textDocument/publishDiagnostics": lambda p: self._published[p["uri"]].put(p)}
        self._endpoint = Endpoint(handlers, JsonRpcStreamWriter(self._process.stdin).write)
        listen = JsonRpcStreamReader(self._process.stdout).listen
        threading.Thread(target=listen, args=[self._endpoint.consume], daemon=True).start()
        root = self._root.as_uri()
        self.request("initialize", processId=None, rootUri=root, capabilities=capabilities or {})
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

    def actions(self, uri, line, only=None):
        place = {"line": line, "character": 0}
        return self.request(
            "textDocument/codeAction",
            textDocument={"uri": uri},
            range={"start": place, "end": place},
            context={"diagnostics": [], **({"only": only} if only else {})},
        )
