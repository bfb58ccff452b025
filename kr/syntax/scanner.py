"""Finding where a statement ends, and its tokens, before the grammar sees it."""

from __future__ import annotations

import re

from kr.records import NamedTuple
from kr.syntax.lexicon import (
    BEFORE_BRACES,
    BEFORE_BRACKETS,
    COMMAND_TERMINALS,
    KEYWORDS,
    OPERAND_ENDS,
    PUNCTUATION,
    pattern,
    spellings,
)
from kr.syntax.nodes import Position
from kr.syntax.source import Source, skip_gap

_NAME = pattern("NAME")
_BLANKS = rf"[^\S\n]*+(?:{pattern('COMMENT')})?+"
_LINE_BREAK = rf"(?P<NEWLINE>\n|\Z)|(?P<CONTINUATION>\\{_BLANKS}(?:\n|\Z))"
_INFIX = (
    rf"(?:and|or)(?![\w/-]|\s*\{{)|[-+*/]\s|\*\*|[<>=&|]|!=|:[=-]|->"
    rf"|{pattern('ARROW')}"
)

_FORMULA_TOKEN = re.compile(
    rf"{_BLANKS}(?:(?P<ARROW>{pattern('ARROW')})"
    rf"|(?P<NUMBER>(?>{pattern('NUMBER')})(?!(?:-+|/)?\w))"
    rf"|(?P<NAME>\??{_NAME})"
    rf"|(?P<PUNCTUATION>{'|'.join(map(re.escape, PUNCTUATION))})"
    rf"|(?P<END>{pattern('END')})|(?P<STRING>{pattern('STRING')})"
    rf'|{_LINE_BREAK}|(?P<STRAY>".*|.))'
)
# The patterns that are left as text are compiled when a statement first needs them.
# A path takes no escapes.
_WORD_TOKEN = (
    rf'{_BLANKS}(?:(?P<STRING>"[^"\n]*")|(?P<WORD>{pattern("WORD")})|(?P<PUNCTUATION>,)'
    rf'|(?P<END>[.?])|{_LINE_BREAK}|(?P<STRAY>".*|.))'
)
# SNePS files wrap a frame's text over lines. One left unclosed must not swallow the next frame.
_WRAPPED_STRING = rf'"(?:[^"\\]|\\.)*+"(?=\.?{_BLANKS}(?:\n|\Z))'
_FRAME_TOKEN = (
    rf"{_BLANKS}(?:(?P<STRING>{pattern('STRING')}|{_WRAPPED_STRING})"
    r"|(?P<PUNCTUATION>[(),])|(?P<END>[.?])"
    rf'|{_LINE_BREAK}|(?P<WORD>[^\s,;"().]+)|(?P<STRAY>".*|.))'
)
_COMMAND_WORD = re.compile(
    rf"(activate!(?= +[^\s;])|[A-Za-z][\w-]*+)(?![(/]|[^\S\n]*+(?:{_INFIX}))"
)
# These words came after the first release. Each is a command only before an operand on its line,
# which never parsed, so that no older program changes its meaning.
_LATER_COMMANDS = frozenset(
    {"part", "random-state", "normally", "prefer", "abandon", "solutions", "best", "cost"}
    | {"plan", "planner", "likeliest", "draw", "background", "foreground"}
)
_OPERAND_FOLLOWS = r'[^\S\n]+(?:[?-]?["\w]|[~{\[])'
# But `normally (A) => B.` and `best or{B}.` did parse, so these are tried as formulas first.
_EITHER_WAY = re.compile(
    r"(?i:normally|solutions|best|cost|plan|likeliest)[^\S\n]+(?:\(|(?:and|or)\s*\{)"
    r"|(?i:why)[^\S\n]+(?:chance|all)[^\S\n]+(?:\(|(?:and|or)\s*\{)"
    rf"|planner{_BLANKS}(?:\n|\Z)"
)
_BEST = rf'[^\S\n]+(best)[^\S\n]+(?!{_INFIX})(?=\??["\w]|[~({{])'
_CHANCE = rf'[^\S\n]+(chance)[^\S\n]+(?:(?=(?:and|or)\s*\{{)|(?!{_INFIX})(?=\??["\w]|[~(]))'
_WHOLE = (
    rf'[^\S\n]+(all)(?:[^\S\n]+(?:(?=(?:and|or)\s*\{{)|(?!{_INFIX})(?=\??["\w]|[~({{]))'
    rf"|(?=[.?]?{_BLANKS}(?:\n|\Z)))"
)
_HOW_MANY = r"[^\S\n]+([0-9]{1,9}|all)[^\S\n]+(?=[\w\"?~({])"
_TABLE_WORDS = {"load": "as", "save": "from"}
_WFF_NAME = re.compile(r"wff[0-9]+")
# After a wff name and its `!`, what shows that the statement is not over.
_GOES_ON = r'[.!]|\?(?!\w)|(?:&|[0-9]+)?=>|[<>=]|(?:and|or)\s+[~("?\w]'
_LONE_MEMBER = rf'[^\S\n]*~|[^\S\n]+(?!{_INFIX}|(?:and|or)\s*\{{|{pattern("PICTURE")})\??["\w]'
_LINE_IS_OVER = rf"{_BLANKS}(?:\n|\Z)"

# A line that opens so never parsed as a statement of its own.
_EVIDENCE = rf'given[^\S\n]+(?!{_INFIX}|(?:and|or)\s*\{{)(?:\??["\w]|~)'

_INFIX_WORDS = {"and": "AND", "or": "OR"}
_PRIOR_WORDS = {"for": "FOR", "of": "OF"}
_OPERATOR_WORDS = spellings("DIVISION", "GIVEN")
SPECIAL_WORDS = frozenset({*KEYWORDS, *_PRIOR_WORDS, *_OPERATOR_WORDS, "one", "why"})
_CHAINING = frozenset({"ARROW", "ADDITION", "MULTIPLICATION", "DIVISION", "POWER", "TILDE"})
_SEPARATING = frozenset({"COMMA", "AND", "OR", "IFF"})
_NEEDS_MORE = _CHAINING.union(
    _SEPARATING, {"COMPARISON", "DEFINED_AS", "GIVEN", "FOR", "OF", "CONNECTIVE", "TABLE"}
)
_BRACKETS_AFTER = {"ALL": 2, "NEXISTS": 3}


class Token(str):
    """Its text, which is also its plain `value`. `type` is its terminal."""

    __slots__ = ("end", "offset", "start", "type", "value")
    type: str
    value: str
    offset: int
    start: Position
    end: Position


class Scanned(NamedTuple):
    """The tokens of one statement. It is `unfinished` if the text ran out in its middle."""

    tokens: list[Token]
    end: int
    unfinished: bool = False


def offset_of(token: Token) -> int:
    """Where a token starts in its source."""
    return token.offset


def scan_older_reading(source: Source, start: int) -> Scanned | None:
    """The statement with a symbol in place of an opening word that may or may not be a command."""
    if not (found := _EITHER_WAY.match(source.text, start)):
        return None
    scanner = _Scanner(source, start)
    if found[0].lower().startswith("why"):
        scanner.take_command_word(takes_second=False)
    return scanner.scan(stop_at_line_end=True)


def scan_statement(source: Source, start: int) -> Scanned:
    """The statement that starts at this offset."""
    scanner = _Scanner(source, start)
    scanner.take_command_word()
    return scanner.scan(stop_at_line_end=True)


def scan_term(source: Source) -> Scanned:
    """A text that is one term, laid out in any way."""
    return _Scanner(source, 0).scan(stop_at_line_end=False)


class _Scanner:
    def __init__(self, source: Source, start: int) -> None:
        self.source = source
        self.text = source.text
        self.offset = start
        self.tokens: list[Token] = []
        self.token_pattern = _FORMULA_TOKEN
        self.command = ""
        self.last = ""
        self.depth = 0
        self.brackets_owed = 0
        self.bounds_depth = -1
        self.chained = 0

    def _sees(self, rare: str, offset: int) -> re.Match[str] | None:
        return re.compile(rare).match(self.text, offset)

    def take_command_word(self, takes_second: bool = True) -> None:
        found = _COMMAND_WORD.match(self.text, self.offset)
        if not found or found[1].lower() not in COMMAND_TERMINALS:
            return
        word, after = found[1].lower(), self.text[found.end() : found.end() + 2]
        # `Normal.` and `Expert (ann).` are facts; only lower case is surely a command.
        if word != found[1] and after.lstrip(" ").startswith((".", "!", "?", "(")):
            return
        if word in _LATER_COMMANDS and not (
            self._sees(_OPERAND_FOLLOWS, found.end()) or _EITHER_WAY.match(self.text, self.offset)
        ):
            return
        self.command = COMMAND_TERMINALS[word]
        self._add(self.command, word, self.offset)
        self.offset = found.end()
        if self.command == "WORD_COMMAND":
            self.token_pattern = re.compile(_WORD_TOKEN)
        elif word == "solutions" and (number := self._sees(_HOW_MANY, self.offset)):
            self._add("HOW_MANY", number[1], number.start(1))
            self.offset = number.end()
        elif word == "plan" and (best := self._sees(_BEST, self.offset)):
            self._add("BEST", best[1], best.start(1))
            self.offset = best.end()
        elif word == "why" and takes_second:
            for terminal, second in (("CHANCE", _CHANCE), ("WHOLE", _WHOLE)):
                if found := self._sees(second, self.offset):
                    self._add(terminal, found[1], found.start(1))
                    self.offset = found.end()
                    break
        elif self.command == "DEFINE_FRAME":
            self.token_pattern = re.compile(_FRAME_TOKEN)

    def scan(self, stop_at_line_end: bool) -> Scanned:
        while True:
            if self.command == "SHOW" and not self.depth:
                self._take_picture()
            found = self.token_pattern.match(self.text, self.offset)
            assert found and found.lastgroup, "STRAY and NEWLINE leave nothing unmatched"
            kind = found.lastgroup
            value, (start, self.offset) = found[kind], found.span(kind)
            if kind == "PUNCTUATION":
                self._add_punctuation(value, start)
            elif kind == "NAME":
                is_wff = value[:3] == "wff"
                if is_wff and self._follows_wff_name(value):
                    self._add("COMMA", ",", start)
                self._add(self._kind_of_name(value), value, start)
                if is_wff and self._is_marked(value, stop_at_line_end):
                    self.offset += 1
                    self.tokens[-1].end = self.source.position(self.offset)
            elif (
                kind == "WORD"
                and len(self.tokens) == 2
                and _TABLE_WORDS.get(self.tokens[0]) == value
            ):
                self._add("TABLE", value, start)
                self.command, self.token_pattern = "TABLE", _FORMULA_TOKEN
            elif kind == "NEWLINE":
                following = skip_gap(self.source, start)
                if following == len(self.text):
                    return Scanned(self.tokens, following, self._is_open())
                if stop_at_line_end and not self._continues_at(following):
                    return Scanned(self.tokens, following)
                self.offset = following
            elif kind == "CONTINUATION":
                if self.offset == len(self.text):
                    return Scanned(self.tokens, self.offset, unfinished=True)
            elif kind == "ARROW" and self.last not in OPERAND_ENDS and value[0] not in "=&":
                # With no antecedent before it, the `2` of `x > 2=> P` is an operand.
                self._add("NAME" if value[0] == "v" else "NUMBER", value[:-2], start)
                self.offset -= 2
            else:
                self._add(kind, value, start)
                if stop_at_line_end and self._ends_statement(kind, value):
                    return Scanned(self.tokens, self.offset)

    def _add(self, kind: str, value: str, start: int) -> None:
        token = Token(value)
        token.type, token.value, token.offset = kind, value, start
        token.start, token.end = self.source.span(start, start + len(value))
        self.tokens.append(token)
        self.last = kind
        if kind in _CHAINING:
            # Such a chain is too deep however it parses, and need not be read to its end.
            self.chained += 1
            if self.chained > self.source.limits.nesting**2:
                raise self.source.too_deep(start)
        elif kind in _SEPARATING:
            self.chained = 0

    def _add_punctuation(self, value: str, start: int) -> None:
        if value in "({[":
            if not self.depth:
                self.brackets_owed = max(0, _BRACKETS_AFTER.get(self.last, self.brackets_owed) - 1)
            if self.last in ("ANDOR", "THRESH"):
                self.bounds_depth = self.depth
            self.depth += 1
            # Some forms spend two brackets on one level; the exact depth is checked later.
            if self.depth > 2 * self.source.limits.nesting + 2:
                raise self.source.too_deep(start)
        elif self.depth and value in ")}]":
            self.depth -= 1
        self._add(PUNCTUATION[value], value, start)
        if self.depth == self.bounds_depth:
            # With its bounds, `andor` is a connective like `nor`, and its members are to come.
            self.last, self.bounds_depth = "CONNECTIVE", -1

    def _take_picture(self) -> None:
        found = re.compile(rf"[^\S\n]++({pattern('PICTURE')})").match(self.text, self.offset)
        if found:
            self._add("PICTURE", found[1], found.start(1))
            self.offset = found.end()

    def _follows_wff_name(self, name: str) -> bool:
        """SNePS lists the members of a context with only spaces between them: `(wff1 wff2)`."""
        if self.command != "CONTEXT_COMMAND" or not self.depth:
            return False
        return bool(_WFF_NAME.fullmatch(name) and _WFF_NAME.fullmatch(self.tokens[-1]))

    def _is_marked(self, name: str, in_statement: bool) -> bool:
        """Whether a `!` follows that only marks a belief, as SNePS prints it, and ends nothing."""
        after = self.text[self.offset : self.offset + 3]
        if not _WFF_NAME.fullmatch(name) or not re.match("!(?!=(?!>))", after):
            return False
        if self.depth or not in_statement or (self.command and self.tokens[0] != "activate!"):
            return True
        return bool(self._sees(_GOES_ON, skip_gap(self.source, self.offset + 1)))

    def _opens_lone_member(self, name: str) -> bool:
        """In `gloss xor "..."` and `prior xor ?p`, the word is a symbol with more after it."""
        if self.last in OPERAND_ENDS or (self.command in ("GLOSS", "PRIOR") and not self.depth):
            return False
        if name in _INFIX_WORDS and self.last in _INFIX_WORDS.values():
            return False  # `a and or b` is a slip.
        return bool(self._sees(_LONE_MEMBER, self.offset))

    def _kind_of_name(self, name: str) -> str:
        if name not in SPECIAL_WORDS:
            return "VARIABLE" if name[0] == "?" else "NAME"
        following = skip_gap(self.source, self.offset)
        bracket = self.text[following : following + 1]
        opens_members = self.command == "CONTEXT_COMMAND" and len(self.tokens) == 2
        if self.last in OPERAND_ENDS and not opens_members:
            if name in _INFIX_WORDS:
                return _INFIX_WORDS[name]
            if name in _OPERATOR_WORDS:
                return _OPERATOR_WORDS[name]
            if name in _PRIOR_WORDS and self.command in ("PRIOR", "DRAW"):
                return _PRIOR_WORDS[name]
        if bracket == "(" and name in BEFORE_BRACKETS:
            return BEFORE_BRACKETS[name]
        is_connective = name in BEFORE_BRACES and self.last != "CONTEXT_COMMAND"
        if is_connective and (bracket == "{" or self._opens_lone_member(name)):
            return "CONNECTIVE"
        is_modifier = (self.last, name) in (("PRIOR", "one"), ("SHOW", "why"))
        is_modifier = is_modifier and self.tokens[0] != "cost"
        return (
            name.upper() if is_modifier and not self.text.startswith("(", self.offset) else "NAME"
        )

    def _ends_statement(self, kind: str, value: str) -> bool:
        if kind == "END":
            # Inside brackets it is a mistake; at a line's end, the mistake is a missing bracket.
            return not self.depth or bool(self._sees(_LINE_IS_OVER, self.offset))
        return kind == "STRAY" and value[0] == '"'

    def _is_open(self) -> bool:
        return bool(self.depth or self.brackets_owed) or self._needs_more()

    def _needs_more(self) -> bool:
        return self.last in _NEEDS_MORE or (self.last, self.command) == ("COLON", "NORMALLY")

    def _takes_evidence(self, offset: int) -> bool:
        """`given (a).` and `given => b.` are statements; with no ending, they would not be."""
        if not self.command or self.tokens[0] not in ("prior", "chance", "likeliest", "why"):
            return False
        if self._sees(_EVIDENCE, offset):
            return True
        tokens = _Scanner(self.source, offset).scan(stop_at_line_end=True).tokens
        return tokens[0] == "given" and tokens[-1].type != "END"

    def _continues_at(self, offset: int) -> bool:
        """Whether the line whose first token is at this offset belongs to the statement."""
        first = self.text[offset]
        if self.command == "WORD_COMMAND":
            return self.last == "COMMA"
        if self._sees(_INFIX, offset):
            return True
        indented = self.text[offset - 1] != "\n"
        if self.depth:
            # Two operands in a row never parse, so a bracket was left open: start afresh.
            return indented or self.last not in OPERAND_ENDS or not first.isalnum()
        if self.command == "PRIOR" and re.match(r"(for|of)\s", self.text[offset : offset + 4]):
            return True
        if self.text.startswith("given", offset) and self._takes_evidence(offset):
            return True
        if self.command in ("GLOSS", "DEFINE_FRAME") and first == '"' and indented:
            return True
        if self.command == "DRAW" and re.match(r"for\s", self.text[offset : offset + 4]):
            return True
        if self.brackets_owed:
            return first in "({"
        return self._needs_more() or (first in ".!" and not self.command)
