import json
import os
import re
import subprocess
from pathlib import Path

from lsp_client import Client


def codes(diagnostics):
    return [d["code"] for d in diagnostics]


fault = "void f() { cudaSetDevice(0); }\n"
client = Client(["cuda-tidy", "--lsp"])

# A file that was never saved. Edits that arrive during an analysis are dropped but for the last.
new = Path("new.cu").resolve()
client.open(new, "")
for number in range(200):
    client.change(new, "\n" * number + fault)
assert client.diagnostics(new)[0]["range"]["start"]["line"] == 199
assert client.published < 100, client.published

# A request waits for the text that it was made on.
client.change(new, fault)
place = {"textDocument": {"uri": new.as_uri()}, "position": {"line": 0, "character": 12}}
assert (
    "cuda-unchecked-error"
    in client.call("textDocument/hover", place)["result"]["contents"]["value"]
)

# Saving a header refreshes its includers.
header = Path("a.cuh").resolve()
header.write_text("#error not yet\n")
client.change(new, '#include "a.cuh"\n')
assert codes(client.diagnostics(new)) == ["incomplete-analysis"]
header.write_text("\n")
client.notify("textDocument/didSave", {"textDocument": {"uri": header.as_uri()}})
assert client.diagnostics(new) == []

# Nonsense gets an error, and the server goes on.
assert "error" in client.call("textDocument/hover", {"position": "nowhere"})
assert "error" in client.call("textDocument/unknown", {})
client.notify("textDocument/didOpen", {"textDocument": {"uri": "untitled:1", "text": 3}})
client.send(b"{not json")
assert (
    client.call("textDocument/hover", {**place, "textDocument": {"uri": "file:///no"}})["result"]
    is None
)

# A broken build is named.
os.mkdir("broken")
Path("broken/compile_commands.json").write_text("[{")
other = Path("broken/b.cu").resolve()
client.open(other, fault)
(only,) = client.diagnostics(other)
assert only["code"] == "incomplete-analysis" and "compile_commands.json" in only["message"], only
assert client.close() == 0

# A baseline applies to unsaved text too.
new.write_text(fault)
assert os.system("cuda-tidy --write-baseline=known new.cu") == 0
client = Client(["cuda-tidy", "--lsp", "--baseline=known"])
client.open(new, "void g() { cudaSetDevice(1); }\n" + fault)
assert [d["range"]["start"]["line"] for d in client.diagnostics(new)] == [0]
assert client.close() == 0

# A file may be named through this host.
client = Client(["cuda-tidy", "--lsp"])
uri = f"file://localhost{new}"
header.write_text(fault)
item = {"uri": uri, "languageId": "cuda", "version": 1, "text": '#include "a.cuh"\n'}
client.notify("textDocument/didOpen", {"textDocument": item})
published = client.receive()["params"]
assert published["uri"] == uri and "incomplete-analysis" not in codes(published["diagnostics"])
assert client.close() == 0

# Requests are refused before `initialize` and after `shutdown`.
methods = ["textDocument/hover", "initialize", "initialize", "shutdown", "textDocument/hover"]
messages = [{"id": n, "method": method, "params": place} for n, method in enumerate(methods)]
bodies = [json.dumps({"jsonrpc": "2.0", **m}) for m in [*messages, {"method": "exit"}]]
sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
got = subprocess.check_output(["cuda-tidy", "--lsp"], input=sent, text=True)
replies = map(json.loads, re.split(r"Content-Length: \d+\s+", got)[1:])
errors = [reply.get("error", {}).get("code") for reply in replies]
assert errors == [-32002, None, -32600, None, -32600], errors
