"""Saying what went wrong in a statement that the grammar refused, and the likely fix."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeAlias

from kr.errors import ParseError
from kr.syntax.lexicon import (
    CLOSERS,
    COMMAND_TERMINALS,
    COMMANDS,
    MISPLACED_GIVEN,
    OPERAND_ENDS,
    PUNCTUATION,
)
from kr.syntax.scanner import Token, offset_of
from kr.syntax.source import Source

_Diagnosis: TypeAlias = tuple[str, int] | None

_COMMENT = "a comment starts with `;`"
_SKOLEM = "there is no `exists`; name the thing with a Skolem function, as in "
_SKOLEM += "all(x)(Person(x) => Mother(mother-of(x), x))"
_FOR_ALL = "write all(x)(...) for a rule about every x"
_NEGATION = "write `~` for negation, as in ~P"
_ARROW = "write `=>` for an implication"

# Spellings from other notations, longest first, and what to write instead.
_FOREIGN_SIGNS = {
    ":-": "a rule is written forwards: all(x)({A(x), B(x)} &=> C(x)); `:=` names a condition",
    "?-": "a question ends in `?`, as in P(?x)?",
    **dict.fromkeys(("<->", "<==>", "\u2194", "\u21d4"), "write `<=>` for an equivalence"),
    **dict.fromkeys(("-->", "==>", "->", "= >", "\u2192", "\u21d2", "\u2283"), _ARROW),
    "<-": "a rule is written forwards, as A => B",
    "& =>": "write `&=>` with no space",
    **dict.fromkeys(("&", "/\\", "\u2227"), "write `and` for a conjunction"),
    "^": "write `and` for a conjunction, or `**` for a power",
    **dict.fromkeys(("|", "\\/", "\u2228"), "write `or` for a disjunction"),
    **dict.fromkeys(("\\+", "\u00ac", "\u223c", "\u02dc"), _NEGATION),
    **dict.fromkeys(("\\=", "<>", "/=", "~=", "\u2260"), "write `!=` for `is not equal to`"),
    "==": "write `=` to compare",
    **dict.fromkeys(("=<", "\u2264"), "write `<=` for `at most`"),
    "\u2265": "write `>=` for `at least`",
    **dict.fromkeys(("#", "/*"), _COMMENT),
    "//": f"{_COMMENT}, and whole division is written n div 2",
    "%": f"{_COMMENT}, a remainder is written n mod 2, and a percentage as a fraction, 0.2",
    "* *": "write `**` with no space",
    **dict.fromkeys("'`\u2018\u2019", 'text goes in double quotes, as in "it\'s"'),
    **dict.fromkeys("\u2013\u2014\u2212", "write a plain hyphen, `-`"),
    "\x1b": "this is a terminal's colour code, so copy the text again without colours",
    "$": "a variable is written ?x",
    "\u2200": _FOR_ALL,
    "\u2203": _SKOLEM,
}
_FOREIGN_WORDS = {
    "not": _NEGATION,
    **dict.fromkeys(("forall", "every", "all"), _FOR_ALL),
    **dict.fromkeys(("exists", "exist", "some"), _SKOLEM),
    **dict.fromkeys(("implies", "then", "if"), "write a rule as A => B"),
    **dict.fromkeys(("and", "or"), "write `{word}` in lower case, between two formulas"),
    **dict.fromkeys(("xor", "nor", "nand", "iff"), "write {word}{{A, B}}"),
    **dict.fromkeys(("andor", "thresh"), "write {word}(i, j){{A, B}}"),
    "nexists": "write nexists(i, j, k)(x)({{R(x)}}: {{Q(x)}})",
    **dict.fromkeys(("mod", "div"), "write `{word}` in lower case, between two numbers"),
    **dict.fromkeys(("rem", "modulo"), "write n mod 2 for a remainder"),
    "v": "write `or` for a disjunction, or `v=>` with no space",
}
_ACTS = ("believe", "disbelieve", "say", "adopt", "unadopt", "achieve")
_DESCRIPTIONS = {
    "STRING": "text in double quotes",
    "WORD": "a name",
    "DEFINED_AS": "`:=`",
    "FOR": "`for`",
    "OF": "`of`",
    "COLON": "`:`",
    "COMMA": "`,`",
    "RPAR": "`)`",
    "RBRACE": "`}`",
    "RSQB": "`]`",
}
_OPENING = ("LPAR", "LBRACE", "LSQB")
_CLOSING = ("RPAR", "RBRACE", "RSQB")
_PYTHON = (
    r"(?m)^(?:#!.*python|import [\w.]+(?: as \w+)?$|from [\w.]+ import "
    r"|def \w+\(.*:$|class \w+.*:$)"
)
_LONGEST_QUOTED = 30


def diagnose(
    source: Source, tokens: list[Token], accepted: int, expected: Collection[str]
) -> ParseError:
    """The error for a statement whose first `accepted` tokens were all that would parse."""
    failure = _Failure(source.text, tokens, accepted, expected)
    diagnosis = (
        failure.unclosed_string()
        or failure.misplaced_given()
        or failure.list_trouble()
        or failure.foreign_sign()
        or failure.foreign_word()
        or failure.misspelt_command()
        or failure.bracket_trouble()
        or failure.operator_trouble()
        or failure.unexpected()
    )
    return source.error(*diagnosis)


def foreign_comment(source: Source, start: int) -> tuple[ParseError, int]:
    """The error for another language's comment, and where that comment ends."""
    end = source.line_end(start)
    for opener, closer in (("/*", "*/"), ("#|", "|#")):
        if source.text.startswith(opener, start):
            end = max(end, source.text.find(closer, start) + len(closer))
    sign = source.text[start : start + (1 if source.text[start] in "#%" else 2)]
    return source.error(f"{_COMMENT}, not `{sign}`", start), end


def python_program(source: Source) -> ParseError | None:
    """One error in place of many, if a text that does not parse is Python."""
    found = re.search(_PYTHON, source.text)
    if not found and not source.file.endswith(".py"):
        return None
    message = "this looks like Python, not the belief language; run it with `python`"
    return source.error(message, found.start() if found else 0)


@dataclass
class _Failure:
    text: str
    tokens: list[Token]
    accepted: int
    expected: Collection[str]

    def __post_init__(self) -> None:
        self.before = self.tokens[: self.accepted]
        self.previous = self.before[-1] if self.before else _nothing_at(0)
        after_last = offset_of(self.previous) + len(self.previous)
        nothing = _nothing_at(after_last)
        self.found = self.tokens[self.accepted] if self.accepted < len(self.tokens) else nothing
        self.offset = offset_of(self.found)
        self.is_command = self.tokens[0].type in COMMAND_TERMINALS.values()
        self.opened: list[Token] = []
        for token in self.before:
            if token.type in _OPENING:
                self.opened.append(token)
            elif token.type in _CLOSING:
                self.opened.pop()

    def unclosed_string(self) -> _Diagnosis:
        last = self.tokens[-1]
        if last.type == "STRAY" and last[0] == '"':
            return 'this text has no closing `"` on its line', offset_of(last)
        return None

    def misplaced_given(self) -> _Diagnosis:
        if self.found.type != "GIVEN":
            return None
        kinds = [token.type for token in self.before]
        if self.tokens[0] != "prior" or "GIVEN" in kinds or self.opened:
            return MISPLACED_GIVEN, self.offset
        if "ONE" in kinds and "COLON" not in kinds:
            return "only a table takes `given`: `prior one {A: 0.4, B: 0.6} given G`", self.offset
        order = "`prior P 0.9 given G for R`"
        return f"`given` comes after the probability and before `for`: {order}", self.offset

    def list_trouble(self) -> _Diagnosis:
        if self.found == "[" and self.text[self.offset - 1] == self.previous[-1:]:
            return "arguments go in round brackets, as in P(a); a list is [a, b]", self.offset
        is_in_list = bool(self.opened) and self.opened[-1] == "["
        has_extra = self.found == "," and self.previous.type in OPERAND_ENDS
        if is_in_list and ("|" in (self.previous, self.found) or has_extra):
            return (
                "`|` comes before the rest of a list, as in [a, b | ?rest]",
                self.offset,
            )
        return None

    def foreign_sign(self) -> _Diagnosis:
        # The sign may have begun with a token that parsed, as the `-` of `->` does.
        for token in (self.previous, self.found):
            for sign, fix in _FOREIGN_SIGNS.items():
                if token and self.text.startswith(sign, offset_of(token)):
                    return f"`{sign}` is not in the language; {fix}", offset_of(token)
        if self.found in ("!", "-") and "NAME" in self.expected:
            return _NEGATION + ", or `0 - x` to negate a number" * (self.found == "-"), self.offset
        if self.found.type == "STRAY":
            name = unicodedata.name(self.found[0], f"U+{ord(self.found[0]):04X}").lower()
            fix = "a name that holds it needs double quotes"
            return f"unexpected character `{self.found}` ({name}); {fix}", self.offset
        return None

    def foreign_word(self) -> _Diagnosis:
        if not self.found or self.found.type in ("END", "COMMA", *_CLOSING):
            return None
        for token in (self._last_functor(), self.previous, self.found):
            word = token.lower()
            if token.type == "NAME" and word in _FOREIGN_WORDS:
                if token is self.found and self.previous.type not in OPERAND_ENDS:
                    continue
                return _FOREIGN_WORDS[word].format(word=word), offset_of(token)
        return None

    def _last_functor(self) -> Token:
        """The word before the brackets just closed, as the `forall` of `forall(x)(...)`."""
        depth = 0
        for index in range(self.accepted - 1, 0, -1):
            depth += (self.tokens[index].type == "RPAR") - (self.tokens[index].type == "LPAR")
            if depth <= 0:
                if self.tokens[index].type == "LPAR" and not depth:
                    return self.tokens[index - 1]
                break
        return self.previous

    def misspelt_command(self) -> _Diagnosis:
        first = self.tokens[0]
        if self.accepted != 1 or first.type != "NAME":
            return None
        if first in _ACTS:
            return f"`{first}` is an act; write `perform {first}(...)`", offset_of(first)
        if first in ("tell", "assert"):
            return f"leave out `{first}`: a formula and a full stop tell it", offset_of(first)
        if first.lower() in COMMANDS:
            return f"`{first}` needs more on its line; see `help {first.lower()}`", offset_of(first)
        close = get_close_matches(first.lower()[:_LONGEST_QUOTED], COMMANDS, n=1, cutoff=0.7)
        if close:
            return f"{_quoted(first)} is not a command; did you mean `{close[0]}`?", offset_of(
                first
            )
        if self.found.type == "NAME":
            message = f"{_quoted(first)} is not a command; a fact is written as in Owl(hoot)."
            return message, offset_of(first)
        return None

    def bracket_trouble(self) -> _Diagnosis:
        opened, is_closer = self.opened, self.found.type in _CLOSING
        if not opened:
            return (f"this `{self.found}` closes nothing", self.offset) if is_closer else None
        opener, closer = opened[-1], CLOSERS[opened[-1]]
        at_end = not self.found or (self.found.type == "END" and self.found is self.tokens[-1])
        could_close = PUNCTUATION[closer] in self.expected
        if (at_end or (is_closer and self.found != closer)) and could_close:
            lines_up = self.text.count("\n", offset_of(opener), self.offset)
            column = offset_of(opener) - self.text.rfind("\n", 0, offset_of(opener))
            where = f", {lines_up} line{'s' * (lines_up > 1)} up" if lines_up else ""
            return (
                f"expected `{closer}` to close the `{opener}` in column {column}{where}",
                self.offset,
            )
        if self.found == "." and not at_end:
            return 'unexpected `.`; write 0.5 for a number, and "a.b" for such a name', self.offset
        return None

    def operator_trouble(self) -> _Diagnosis:
        kind = self.found.type
        if self.previous.type not in OPERAND_ENDS:
            return None
        if kind in ("AND", "OR", "IFF") and "ARROW" in self.expected:
            return "mixing `and`, `or` and `<=>` needs brackets: (A and B) or C", self.offset
        if kind == "COMPARISON" and "AND" in self.expected:
            return "tests do not chain; write a < b and b < c", self.offset
        if kind == "NUMBER" and self.found[0] == "-":
            return f"to subtract, put a space after the minus: - {self.found[1:]}", self.offset
        if kind == "NUMBER" and self.text.startswith(" =>", self.offset + len(self.found)):
            return f"write `{self.found}=>` with no space", self.offset
        if kind == "COMMA" and not self.is_command and "END" in self.expected:
            return "a comma does not join formulas; write `and`, or {A, B} &=> C", self.offset
        return None

    def unexpected(self) -> tuple[str, int]:
        found = _quoted(self.found) if self.found else "the end of the line"
        if "END" in self.expected and "$END" not in self.expected:
            fix = "`.` (or `!` or `?`) to end the formula"
            if not self.found and self.tokens[0] in _ACTS:
                return f"`{self.tokens[0]}` is an act; put `perform` before it", self.offset
            if not self.found:
                return f"a full stop is missing: expected {fix}", self.offset
            return f"expected {fix}, but found {found}", self.offset
        return f"expected {self._wanted()}, but found {found}", self.offset

    def _wanted(self) -> str:
        if "NUMBER" in self.expected:
            if self.tokens[0].type == "PRIOR" and self.previous.type in OPERAND_ENDS:
                if self.tokens[0] == "cost":
                    return "an amount, as in `cost Late(?x) 3`"
                return "a probability, as in `prior Rain() 0.2`"
            is_name = self.previous.type == "CONTEXT_COMMAND"
            wanted = "the name of a context" if is_name else "a term or formula"
            return f"{wanted} after {_quoted(self.previous)}" if self.previous else wanted
        choices = [words for kind, words in _DESCRIPTIONS.items() if kind in self.expected]
        if "$END" in self.expected:
            choices.append("the end of the line")
        if not choices:
            return "`{`" if "LBRACE" in self.expected else "an opening bracket, `(`"
        return " or ".join(choices)


def _quoted(token: str) -> str:
    return f"`{token[:_LONGEST_QUOTED]}{'...' * (len(token) > _LONGEST_QUOTED)}`"


def _nothing_at(offset: int) -> Token:
    nothing = Token()
    nothing.type, nothing.value, nothing.offset = "", "", offset
    return nothing
