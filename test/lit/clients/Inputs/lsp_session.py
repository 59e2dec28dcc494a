import os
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
