"""Diagnostics after an edit, through the language server, against checking the file afresh.

`python -m benchmarks.editing` prints these rows.
"""

from __future__ import annotations

import json
import os
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median
from threading import Thread

from acting.check import Rehearsal, check
from benchmarks.table import Figures, Row, measure
from benchmarks.timing import require, timed
from kr.limits import Limits

_PARTS = {
    "facts": """\
Room(hall{n}).
Door(hall{n}, hall{m}, {n}).
Label(hall{n}, "Hall number {n}").
~Locked(hall{n}).
""",
    "rules": """\
all(x, y, k)({{Door(x, y, k), ~Locked(y), k > {n}}} &=> Reaches{n}(x, y)).
all(x, y)(Reaches{n}(x, y) => xor{{Lit{n}(y), Dark{n}(y)}}).
normally Lit{n}(?r) => Safe{n}(?r)
condition Open{n}(?r) := Room(?r) and unless(Dark{n}(?r)) and Safe{n}(?r)
""",
    "plans": """\
; Hall {n} is searched once, and then left.
all(r)(ActPlan(search{n}(r), first(
  if(Room(r) and unless(Seen{n}(r)), snsequence(say("I search ", r, "."), believe(Seen{n}(r)))),
  else(withsome(?k, Door(r, ?to, ?k), search{n}(?to), noop()))))).
all(r)(whendo(Seen{n}(r), say("So ", Seen{n}(r), "."))).
gloss Seen{n}(r) "I have seen {{r}}"

""",
}


def program(mix: str, lines: int) -> str:
    """Of facts, rules, plans or all of them, with no mistake; or with a warning on each line."""
    if mix == "warnings":
        return "Room(porch).\n" + "".join(f"all(x)(P{n}(x) => Q{n}(x)).\n" for n in range(lines))
    part = "".join(_PARTS.values()) if mix == "mixed" else _PARTS[mix]
    parts = [part.format(n=n, m=n + 1) for n in range(lines // part.count("\n"))]
    return "Room(porch).  Door(porch, hall0, 0).  ~Locked(porch).\n" + "".join(parts)


# Each is typed as a new line, at the top and in the middle, and draws so many diagnostics.
_EDITS = {
    "Room(cellar{n}).": 0,
    "all(r)(Romo{n}(r) => Warm(r)).": 1,
    "condition Cosy{n}(?r) := Room(?r)": 0,
    "perform say(?who{n})": 1,
    "all(r)(Room(r) -> Warm{n}(r)).": 1,
}


def afresh(mix: str, lines: int) -> Figures:
    check(Rehearsal.from_text(program(mix, 40)))
    text, expected = program(mix, lines), lines * (mix == "warnings")
    return timed(lambda: require(len(check(Rehearsal.from_text(text))), expected))


def after_an_edit(mix: str, lines: int) -> Figures:
    """From the change being sent to its diagnostics being read, for the slowest kind of edit."""
    with closing(_Editor(program(mix, lines))) as editor:
        times = [
            median(editor.typing(line, edit.format(n=n), count) for n in range(3))
            for edit, count in _EDITS.items()
            for line in (0, editor.middle)
        ]
    return {"seconds": max(times)}


class _Editor:
    """The server runs in a thread, so that its time is this process's."""

    def __init__(self, text: str) -> None:
        from thinkaloud.lsp.features import new_server

        (requests, to_server), (from_server, replies) = os.pipe(), os.pipe()
        self._to, self._from = os.fdopen(to_server, "wb"), os.fdopen(from_server, "rb")
        streams = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        Thread(target=new_server(Limits()).start_io, args=streams, daemon=True).start()
        self._document = {"uri": Path(tempfile.gettempdir(), "big.snlog").as_uri(), "version": 0}
        self.middle = text.count("\n", 0, text.index(").\n", len(text) // 2)) + 1
        self._send("initialize", {"capabilities": {}}, id=1)
        item = {**self._document, "languageId": "snlog", "text": text}
        self._usual = len(self._send("textDocument/didOpen", {"textDocument": item})["diagnostics"])

    def typing(self, line: int, text: str, count: int) -> float:
        seconds = timed(lambda: require(self._change(line, line, f"{text}\n"), count))["seconds"]
        require(self._change(line, line + 1, ""), 0)
        return seconds

    def close(self) -> None:
        self._to.close()

    def _change(self, start: int, end: int, text: str) -> int:
        ends = {"start": {"line": start, "character": 0}, "end": {"line": end, "character": 0}}
        change = {"textDocument": self._document, "contentChanges": [{"range": ends, "text": text}]}
        return len(self._send("textDocument/didChange", change)["diagnostics"]) - self._usual

    def _send(self, method: str, params: object, **rest: int) -> dict:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
        self._to.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._to.flush()
        length = int(self._from.readline().split()[1])
        while self._from.readline().strip():
            pass
        return json.loads(self._from.read(length)).get("params", {})


def _row(mix: str, lines: int) -> Row:
    work, caps = f"editing after_an_edit {mix} {lines}", (("seconds", 0.2),) * (lines == 2_000)
    title = f"Diagnostics after an edit, {lines:,} lines, {mix}"
    return Row(title, work, f"editing afresh {mix} {lines}", "a fresh check", None, caps)


ROWS = [*(_row(mix, 2_000) for mix in (*_PARTS, "mixed", "warnings")), _row("mixed", 20_000)]

if __name__ == "__main__":
    print("| Work | Measured | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    for row in ROWS:
        print(measure(row, 1), flush=True)
