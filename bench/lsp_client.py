"""Just enough of a language client to time and to test `cuda-tidy --lsp`."""

import json
import subprocess
from pathlib import Path
from typing import Any


class Client:
    def __init__(self, command: list[str]) -> None:
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.version = 0
        self.published = 0
        self.call("initialize", {"capabilities": {}})

    def send(self, body: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Any:
        assert self.server.stdout
        length = int(self.server.stdout.readline().removeprefix(b"Content-Length: "))
        self.server.stdout.readline()
        message = json.loads(self.server.stdout.read(length))
        self.published += "method" in message
        return message

    def notify(self, method: str, params: Any, **more: int) -> None:
        self.send(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        )

    def call(self, method: str, params: Any) -> Any:
        self.notify(method, params, id=1)
        while "id" not in (reply := self.receive()):
            pass
        return reply

    def document(self, file: Path) -> dict[str, Any]:
        self.version += 1
        return {"uri": file.as_uri(), "version": self.version}

    def open(self, file: Path, text: str) -> None:
        item = {**self.document(file), "languageId": "cuda", "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, file: Path, text: str) -> None:
        params = {"textDocument": self.document(file), "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", params)

    def diagnostics(self, file: Path) -> Any:
        """Waits for those of the text that was sent last."""
        while True:
            params = self.receive().get("params", {})
            if (params.get("uri"), params.get("version")) == (file.as_uri(), self.version):
                return params["diagnostics"]

    def close(self) -> int:
        self.call("shutdown", None)
        self.notify("exit", None)
        return self.server.wait()
