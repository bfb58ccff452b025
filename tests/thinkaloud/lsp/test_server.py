"""The language server, through the protocol. One process serves all the tests."""

import asyncio
import os
import re
import sys

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, client_capabilities

from tests import ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")

RULES = """\
gloss Hunts(x) "{x} hunts 🦉" "{x} does not hunt"
all(x)(Owl(x) => Hunts(x)).
condition Busy(?who) := Hunts(?who) and unless(Asleep(?who))
"""
MAIN = """\
load lib/rules
Says(hoot, "🦉🦉"). Owl(hoot). Asleep("hoot").
perform withsome(?x, Busy(?x), say("hoot", Hunts(?x)))
"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client(tmp_path_factory):
    command, env = (
        [sys.executable, "-m", "thinkaloud", "lsp"],
        {**os.environ, "PYTHONPATH": str(ROOT)},
    )
    client = await ClientServerConfig(command, server_env=env).start()
    client.root = tmp_path_factory.mktemp("workspace")
    capabilities = client_capabilities("visual-studio-code")
    await client.initialize_session(
        types.InitializeParams(capabilities, root_uri=client.root.as_uri())
    )
    yield client
    await client.shutdown_session()
    await client.stop()


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Editor:
    """Files are named from the test's folder, and a place by the text round a `@`."""

    def __init__(self, client, folder):
        self.client, self.folder, self.texts, self.opened = client, folder, {}, {}

    def uri(self, name):
        # No two tests share one, or the empty list that follows a close could answer the next open.
        return f"{name}-{self.folder.name}" if ":" in name else (self.folder / name).as_uri()

    def name(self, uri):
        return next(name for name in self.texts if self.uri(name) == uri)

    def save(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())
        self.texts[name] = text

    async def open(self, name, text=None):
        self.texts[name], self.opened[name] = self.texts[name] if text is None else text, 1
        item = types.TextDocumentItem(self.uri(name), "snlog", 1, self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics(name)

    async def replace(self, name, old, new, heard=None):
        span = types.Range(self.position(name, f"@{old}"), self.position(name, f"{old}@"))
        self.texts[name] = self.texts[name].replace(old, new, 1)
        self.opened[name] += 1
        document = types.VersionedTextDocumentIdentifier(self.opened[name], self.uri(name))
        change = types.TextDocumentContentChangePartial(span, new)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return await self.diagnostics(heard or name)

    def close(self, name):
        del self.opened[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))

    async def diagnostics(self, name):
        """The next that come for this file, each as its kind and the text under it."""
        self.client.diagnostics.pop(self.uri(name), None)
        async with asyncio.timeout(60):
            while self.uri(name) not in self.client.diagnostics:
                await self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        return [
            (e.code, self.under(name, e.range)) for e in self.client.diagnostics[self.uri(name)]
        ]

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def position(self, name, marked):
        text = self.texts[name]
        lines = re.split("\r\n|\n", text[: text.index(marked.replace("@", "")) + marked.index("@")])
        return types.Position(len(lines) - 1, units(lines[-1]))

    def offset(self, name, position):
        *before, line = re.findall(".*\n?", self.texts[name])[: position.line + 1]
        start = line.encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return len("".join(before) + start)

    def under(self, name, span):
        return self.texts[name][self.offset(name, span.start) : self.offset(name, span.end)]

    def edited(self, name, edits):
        text = self.texts[name]
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = (self.offset(name, each) for each in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text

    def places(self, locations):
        found = [(self.name(each.uri), each.range) for each in locations or ()]
        return sorted((name, span.start.line + 1, self.under(name, span)) for name, span in found)

    async def ask(self, method, name, marked=None, **rest):
        place = {"position": self.position(name, marked)} if marked else {}
        params = types.METHOD_TO_TYPES[method := f"textDocument/{method}"][2]
        return await self.client.protocol.send_request_async(
            method, params(text_document=self.document(name), **place, **rest)
        )

    async def rename(self, name, marked, new):
        changes = (await self.ask("rename", name, marked, new_name=new)).changes
        return {self.name(uri): self.edited(self.name(uri), e) for uri, e in changes.items()}


@pytest_asyncio.fixture(loop_scope="module")
async def editor(client, tmp_path):
    editor = Editor(client, client.root / tmp_path.name)
    editor.save("main.snlog", MAIN)
    editor.save("lib/rules.snlog", RULES)
    yield editor
    for name in list(editor.opened):
        editor.close(name)
    assert not client.messages


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_all_errors_and_warnings_come_at_once_with_their_ranges(editor, newline):
    text = """\
\ufeffSays(a, "🦉").  all(x)(Owl(x) -> Bird(x)).
Says(𠀀, "\ufb01e\u0301\u00ad\f"). all(x, 𠀁)(Syas(x, x) => Cat(x)).
; 🦉\u2028~all(x)(Cat(x)).
load nowhere
Cat(tom) Cat(bo).
perform say("🦉", ?who)
Bird(?x)?""".replace("\n", newline)
    assert await editor.open("untitled:one", text) == [
        ("error", "->"),
        ("unused", "𠀁"),
        ("never-given", "Syas(x, x)"),
        ("refused", "~all(x)(Cat(x))."),
        ("error", "load nowhere"),
        ("error", "Cat"),
        ("unbound", "?who"),
    ]
    severities = [each.severity for each in editor.client.diagnostics[editor.uri("untitled:one")]]
    assert severities == [1, 2, 2, 1, 1, 1, 2]
    assert (await editor.replace("untitled:one", "Syas", "Says"))[1:3] == [
        ("unused", "𠀁"),
        ("refused", "~all(x)(Cat(x))."),
    ]


async def test_what_is_unsaved_counts_across_loads(editor):
    assert await editor.open("main.snlog") == []
    assert await editor.open("lib/rules.snlog") == []
    found = await editor.replace("lib/rules.snlog", "Busy", "Active", heard="main.snlog")
    assert found == [("never-given", "Busy(?x)")]
    found = await editor.replace("lib/rules.snlog", ":=", ":-", heard="main.snlog")
    assert found[0] == ("error", "load lib/rules")
    editor.close("lib/rules.snlog")
    assert await editor.diagnostics("main.snlog") == []

    assert await editor.replace("main.snlog", "Owl(hoot).", "\nload new\n") == [
        ("error", "load new")
    ]
    await editor.ask("documentSymbol", "main.snlog")
    assert editor.client.diagnostics[editor.uri("lib/rules.snlog")][0].code == "never-given"
    await editor.open("new.snlog", "Owl(hoot).")
    await editor.ask("documentSymbol", "new.snlog")
    assert not any(editor.client.diagnostics[editor.uri(name)] for name in editor.texts)


@pytest.mark.parametrize(
    ("marked", "word", "expected"),
    [
        ("with@some", "withsome", "Does A for one solution of C"),
        ("@Hunts", "Hunts", 'gloss Hunts(x) "{x} hunts 🦉"'),
        ("Bu@sy", "Busy", "condition Busy(?who) := Hunts(?who)"),
        ("@Owl", "Owl", "Owl(hoot)."),
        ("perfor@m", "perform", "`perform A` does the act A."),
    ],
)
async def test_hover(editor, marked, word, expected):
    await editor.open("main.snlog")
    hover = await editor.ask("hover", "main.snlog", marked)
    assert expected in hover.contents.value
    assert editor.under("main.snlog", hover.range) == word


@pytest.mark.parametrize(
    ("typed", "begun", "expected"),
    [
        ('Says(a, "🦉") => hun', "hun", ["Hunts"]),
        ("perform do-", "do-", ["do-all", "do-one"]),
        ("perf", "perf", ["perform"]),
        ("P(?first, ?other) => Q(?f", "?f", ["?first"]),
        ("load lib/r", "r", ["rules.snlog"]),
        ("br-mode ", "", ["auto", "manual"]),
        ("; Hun", "", []),
        ('perform say("Hun', "", []),
        ("Owl(?x)?", "", []),
    ],
)
async def test_completion(editor, typed, begun, expected):
    await editor.open("main.snlog", f"{MAIN}{typed}\n")
    items = (await editor.ask("completion", "main.snlog", f"\n{typed}@\n")).items
    assert [each.label for each in items] == expected
    assert all(editor.under("main.snlog", each.text_edit.range) == begun for each in items)


async def test_definition_and_references_go_both_ways_across_loads(editor):
    async def definition(name, marked):
        return editor.places(await editor.ask("definition", name, marked))

    await editor.open("lib/rules.snlog")
    assert await definition("lib/rules.snlog", "O@wl") == [("main.snlog", 2, "Owl")]
    everywhere = types.ReferenceContext(include_declaration=True)
    found = await editor.ask("references", "lib/rules.snlog", "@Hunts", context=everywhere)
    rules = [("lib/rules.snlog", line, "Hunts") for line in (1, 2, 3)]
    assert editor.places(found) == [*rules, ("main.snlog", 3, "Hunts")]

    await editor.open("main.snlog")
    assert await definition("main.snlog", "Busy@") == [("lib/rules.snlog", 3, "Busy")]
    assert await definition("main.snlog", "lib/@rules") == [("lib/rules.snlog", 1, "")]
    assert await definition("main.snlog", "s@ay") == []


async def test_rename_reaches_every_program_that_shares_the_name(editor):
    editor.save("other.snlog", "load lib/rules.snlog\nfluent Hunts\nHunts(rex). ; Hunts\n")
    editor.save("apart.snlog", "Hunts(rex).\n")
    await editor.open("main.snlog")
    assert await editor.rename("main.snlog", "Hun@ts", "Preys") == {
        "main.snlog": MAIN.replace("Hunts", "Preys"),
        "lib/rules.snlog": RULES.replace("Hunts", "Preys"),
        "other.snlog": "load lib/rules.snlog\nfluent Preys\nPreys(rex). ; Hunts\n",
    }
    assert await editor.rename("main.snlog", "Owl(h@oot)", "wol") == {
        "main.snlog": MAIN.replace("hoot", "wol", 3)
    }


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('gloss P(@x) "🦉 {x}" "not {?x}"\nP(x).', 'gloss P(new) "🦉 {new}" "not {?new}"\nP(x).'),
        ("all(x)(P(@x, ?x)) and all(x)(Q(x)).", "all(new)(P(new, ?new)) and all(x)(Q(x))."),
        ("P(@?x) => Q(?x). R(?x)?", "P(?new) => Q(?new). R(?x)?"),
        ("all(r)(M(r) => @r(a)).", "all(new)(M(new) => new(a))."),
        (
            "normally @d: d\nnormally e: q\nprefer e to d",
            "normally new: d\nnormally e: q\nprefer e to new",
        ),
        (
            "set-context @c {c}\nset-default-context c",
            "set-context new {c}\nset-default-context new",
        ),
        ("@length(nile, 6650). M(length).", "new(nile, 6650). M(new)."),
    ],
)
async def test_rename_knows_scopes(editor, marked, expected):
    await editor.open("a.snlog", marked.replace("@", ""))
    assert await editor.rename("a.snlog", marked, "new") == {"a.snlog": expected}


@pytest.mark.parametrize(
    ("marked", "new", "reason"),
    [
        ("perform @say(a)", "tell", "say is built in"),
        ("@P(a).", "believe", "believe is built in"),
        ("L([a]). L(?l) and @member(a, ?l)?", "In", "member is built in"),
        ("@P(a).", "two words", "is no name"),
        ("load lib/rules\n@P(a).", "Owl", "already used, at rules.snlog:2"),
        ("all(x)(P(x, @a)).", "x", "would mean something else"),
        ("@p.", "clearkb", "would mean something else"),
        ("P(?@x, ?y)?", "y", "already has y"),
        ("@P(a).\nP(b) Q.", "R", "mistake, at a.snlog:2"),
        ("load t.csv as P(?@name)", "other", "names a column"),
        ("load t.csv as P(?name)\nP(@ann)?", "anne", "ann is also in t.csv"),
        ("^(setf *fluents* '(P))\n@P(a).", "Q", "also in the Lisp"),
        ("; check --given ring\nperform @ring()", "buzz", "the world or Python knows"),
        ("load team\n@Spared(a)?", "Fine", "comes with thinkaloud"),
    ],
)
async def test_an_unsafe_rename_is_refused_with_its_reason(editor, marked, new, reason):
    editor.save("t.csv", "name\nann\n")
    await editor.open("a.snlog", marked.replace("@", ""))
    with pytest.raises(JsonRpcException, match=reason):
        await editor.rename("a.snlog", marked, new)


async def test_the_outline(editor):
    more = "P(a).\nP(b).\nbad bad.\nall(x)(ActPlan(go(x),\n  noop())).\nwhendo(P(?x), go(?x))."
    await editor.open("a.snlog", RULES + more)
    symbols = await editor.ask("documentSymbol", "a.snlog")
    assert [(e.name, e.detail, e.range.start.line, e.range.end.line) for e in symbols] == [
        ("Hunts", "rule", 1, 1),
        ("Busy", "condition", 2, 2),
        ("P", "2 facts", 3, 4),
        ("go", "plan", 6, 7),
        ("whendo P(?x)", None, 8, 8),
    ]


async def test_formatting(editor):
    options = types.FormattingOptions(tab_size=4, insert_spaces=True)
    await editor.open("a.snlog", "P( a,b ).\r\nq . ;🦉")
    edits = await editor.ask("formatting", "a.snlog", options=options)
    assert editor.edited("a.snlog", edits) == "P(a, b).\r\nq.  ;🦉\r\n"
    await editor.replace("a.snlog", "q", "q(")
    assert not await editor.ask("formatting", "a.snlog", options=options)


async def test_colours(editor):
    await editor.open("a.snlog", '\nP("🦉", ?x)?')
    data = (await editor.ask("semanticTokens/full", "a.snlog")).data
    assert [tuple(data[at : at + 3]) for at in (0, 5, 10)] == [(1, 0, 1), (0, 2, 4), (0, 6, 2)]
