"""The protocol's notifications and requests."""

from __future__ import annotations

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kr.errors import InputError, ThinkaloudError
from kr.limits import Limits
from kr.statements import Loading
from kr.syntax.nodes import Position
from thinkaloud.editing import assistance, colours, renaming
from thinkaloud.editing.formatting import formatted
from thinkaloud.editing.occurrences import (
    Occurrence,
    Rank,
    Sort,
    definitions,
    occurrence_at,
    references,
)
from thinkaloud.editing.project import Project
from thinkaloud.lsp.server import SnlogServer
from thinkaloud.process.exits import INTERRUPTED

F = TypeVar("F", bound=Callable[..., Any])

_MOST_SUGGESTIONS = 300
_ITEMS, _SYMBOLS = types.CompletionItemKind, types.SymbolKind
_ITEM_KINDS = {
    **dict.fromkeys(("command", "keyword"), _ITEMS.Keyword),
    **dict.fromkeys(("form", "functor"), _ITEMS.Function),
    "symbol": _ITEMS.Constant,
    "variable": _ITEMS.Variable,
    "file": _ITEMS.File,
}
_SYMBOL_KINDS = {
    **dict.fromkeys(("rule", "default"), _SYMBOLS.Property),
    "condition": _SYMBOLS.Function,
    "plan": _SYMBOLS.Method,
    "policy": _SYMBOLS.Event,
    "fact": _SYMBOLS.Constant,
    "prior": _SYMBOLS.Number,
    "load": _SYMBOLS.File,
}
_TOKEN_TYPES = {
    **{kind: kind for kind in ("comment", "string", "operator", "number")},
    "command": "keyword",
    "logic": "keyword",
    "variable": "parameter",
    "form": "macro",
    "functor": "function",
}
_LEGEND = sorted(set(_TOKEN_TYPES.values()))
_FEATURES: list[tuple[str, object, Callable[..., Any]]] = []


def new_server(limits: Limits) -> SnlogServer:
    server = SnlogServer(limits)
    for method, options, handler in _FEATURES:
        server.feature(method, options)(handler)
    return server


def serve(limits: Limits) -> NoReturn:
    """Speak on the standard streams until the editor leaves."""
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    # pygls would wait for another line of input first.
    signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)
    new_server(limits).start_io(stdout=output)
    # A check that is under way holds nothing worth waiting for.
    os._exit(0)


def _is_fault(record: logging.LogRecord) -> bool:
    """A refusal is an answer, and wants no traceback in the editor's log."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


def _feature(method: str, options: object = None) -> Callable[[F], F]:
    """pygls passes the server to a handler whose first parameter is named `ls`."""

    def register(handler: F) -> F:
        _FEATURES.append((method, options, handler))
        return handler

    return register


def _unless_unreadable(handler: F) -> F:
    """The diagnostics say what is wrong with the file, so there is simply no answer."""

    @wraps(handler)
    def answer(ls: SnlogServer, params: Any) -> Any:
        with suppress(ThinkaloudError):
            return handler(ls, params)
        return None

    return answer  # type: ignore[return-value]


@_feature(types.INITIALIZE)
def _initialize(ls: SnlogServer, params: types.InitializeParams) -> None:
    ls.documents.encoding = types.PositionEncodingKind(ls.workspace.position_encoding).value


@_feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: SnlogServer, params: types.DidOpenTextDocumentParams) -> None:
    ls.documents.open(params.text_document)
    ls.recheck()


@_feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: SnlogServer, params: types.DidCloseTextDocumentParams) -> None:
    ls.documents.buffers.pop(path := ls.documents.path(params.text_document.uri), None)
    ls.shelf.forget(path)
    ls.recheck()


@_feature(types.TEXT_DOCUMENT_DID_SAVE)
@_feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(ls: SnlogServer, params: object) -> None:
    ls.recheck()


def _cursor(ls: SnlogServer, params: Any) -> tuple[Project, Path, Position]:
    project, path = ls.project(), ls.documents.path(params.text_document.uri)
    return project, path, ls.documents.position(project.buffer(path), params.position)


def _target(ls: SnlogServer, params: Any) -> tuple[Project, Path, Occurrence]:
    project, path, position = _cursor(ls, params)
    script = project.script(path)
    if target := occurrence_at(script, position):
        return project, path, target
    is_broken = script.passage_at(position.line)[1].errors
    raise InputError(
        "this statement has a mistake; fix it first" if is_broken else "no name is here"
    )


def _locations(
    ls: SnlogServer, project: Project, found: Iterable[tuple[Path, Occurrence]]
) -> list[types.Location]:
    documents = ls.documents
    return [
        types.Location(documents.uri(path), documents.range(project.buffer(path), e.start, e.end))
        for path, e in found
    ]


@_feature(types.TEXT_DOCUMENT_HOVER)
@_unless_unreadable
def _hover(ls: SnlogServer, params: types.HoverParams) -> types.Hover | None:
    project, path, position = _cursor(ls, params)
    if (tip := assistance.tip_at(project, path, position)) is None:
        return None
    contents = types.MarkupContent(types.MarkupKind.Markdown, tip.markdown)
    return types.Hover(contents, ls.documents.range(project.buffer(path), tip.start, tip.end))


@_feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["?"]))
@_unless_unreadable
def _completion(ls: SnlogServer, params: types.CompletionParams) -> types.CompletionList:
    project, path, position = _cursor(ls, params)
    length, offered = assistance.suggestions(project, path, position)
    start = position._replace(column=position.column - length)
    replaced = ls.documents.range(project.buffer(path), start, position)
    items = [
        types.CompletionItem(
            text,
            kind=_ITEM_KINDS[kind],
            detail=detail or None,
            documentation=documentation or None,
            text_edit=types.TextEdit(replaced, text),
        )
        for text, kind, detail, documentation in offered[:_MOST_SUGGESTIONS]
    ]
    return types.CompletionList(is_incomplete=len(offered) > len(items), items=items)


@_feature(types.TEXT_DOCUMENT_DEFINITION)
@_unless_unreadable
def _definition(ls: SnlogServer, params: types.DefinitionParams) -> list[types.Location] | None:
    project, path, target = _target(ls, params)
    if target.sort is Sort.FILE and isinstance(target.statement, Loading):
        file, top = project.target(target.statement), types.Position(0, 0)
        exists = project.has(file) or file.is_file()
        return [types.Location(ls.documents.uri(file), types.Range(top, top))] if exists else None
    if renaming.is_built_in(target):
        return None
    found = definitions(references(project, path, target, project.around(path)))
    if target.sort is not Sort.VARIABLE and all(each.rank > Rank.STATES for _, each in found):
        found = definitions(references(project, path, target, project.around(path, on_disk=True)))
    return _locations(ls, project, found)


@_feature(types.TEXT_DOCUMENT_REFERENCES)
@_unless_unreadable
def _references(ls: SnlogServer, params: types.ReferenceParams) -> list[types.Location]:
    project, path, target = _target(ls, params)
    found = list(references(project, path, target, project.around(path, on_disk=True)))
    left_out = set() if params.context.include_declaration else set(definitions(found))
    return _locations(ls, project, (pair for pair in found if pair not in left_out))


@_feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(ls: SnlogServer, params: types.PrepareRenameParams) -> types.Range:
    try:
        project, path, target = _target(ls, params)
        renaming.vet_target(target)
    except ThinkaloudError as error:
        raise _refusal(error) from None
    return _locations(ls, project, [(path, target)])[0].range


@_feature(types.TEXT_DOCUMENT_RENAME)
async def _rename(ls: SnlogServer, params: types.RenameParams) -> types.WorkspaceEdit:
    try:
        project, path, target = _target(ls, params)
        edits = await ls.with_checker(
            lambda: renaming.rename(project, ls.checker, path, target, params.new_name)
        )
        if project.opened != ls.documents.buffers:
            raise InputError("the text changed meanwhile; try again")
    except ThinkaloudError as error:
        raise _refusal(error) from None
    return types.WorkspaceEdit(
        {
            ls.documents.uri(file): [
                types.TextEdit(ls.documents.range(project.buffer(file), each.start, each.end), text)
                for each, text in changes
            ]
            for file, changes in edits.items()
        }
    )


def _refusal(error: ThinkaloudError) -> JsonRpcException:
    return JsonRpcException(
        f"Not renamed: {error.message}", types.LSPErrorCodes.RequestFailed.value
    )


@_feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
@_unless_unreadable
def _outline(ls: SnlogServer, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    project, path = ls.project(), ls.documents.path(params.text_document.uri)
    symbols = []
    for name, kind, detail, place in assistance.outline(project.script(path)):
        whole = ls.documents.extent(project.buffer(path), place)
        start = types.Range(whole.start, whole.start)
        symbols.append(
            types.DocumentSymbol(name, _SYMBOL_KINDS[kind], whole, start, detail or None)
        )
    return symbols


@_feature(types.TEXT_DOCUMENT_FORMATTING)
@_unless_unreadable
def _format(ls: SnlogServer, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    project, path = ls.project(), ls.documents.path(params.text_document.uri)
    buffer = project.buffer(path)
    text = formatted(buffer.text, str(path), project.limits)
    end = types.Position(len(buffer.lines) - 1, ls.documents.width(buffer.lines[-1]))
    return [types.TextEdit(types.Range(types.Position(0, 0), end), text)] * (text != buffer.text)


@_feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(_LEGEND, []))
@_unless_unreadable
def _colours(ls: SnlogServer, params: types.SemanticTokensParams) -> types.SemanticTokens:
    """For editors that read no TextMate grammar."""
    data: list[int] = []
    buffer, last_line = ls.project().buffer(ls.documents.path(params.text_document.uri)), 0
    for number, line in enumerate(buffer.lines):
        column = last_column = 0
        for _, kind, text in colours.tokens(line):
            width = ls.documents.width(text)
            if kind in _TOKEN_TYPES:
                index = _LEGEND.index(_TOKEN_TYPES[kind])
                data += (number - last_line, column - last_column, width, index, 0)
                last_line, last_column = number, column
            column += width
    return types.SemanticTokens(data)
