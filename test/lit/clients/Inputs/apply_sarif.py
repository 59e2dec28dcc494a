"""Applies the fixes of a SARIF log, as a review tool that knows only the standard would."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

edits = defaultdict(set)
for result in json.load(sys.stdin)["runs"][0]["results"]:
    for fix in result.get("fixes", []):
        for change in fix["artifactChanges"]:
            for edit in change["replacements"]:
                r = edit["deletedRegion"]
                edits[unquote(change["artifactLocation"]["uri"])].add(
                    (
                        (r["startLine"], r["startColumn"]),
                        (r["endLine"], r["endColumn"]),
                        edit["insertedContent"]["text"],
                    )
                )
for name, todo in edits.items():
    lines = [line.decode().encode("utf-16-le") for line in Path(name).read_bytes().splitlines(True)]
    text = b"".join(lines)
    for *ends, new in sorted(todo, reverse=True):
        begin, end = (sum(map(len, lines[: line - 1])) + 2 * (column - 1) for line, column in ends)
        text = text[:begin] + new.encode("utf-16-le") + text[end:]
    Path(name).write_bytes(text.decode("utf-16-le").encode())
