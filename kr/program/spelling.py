"""Terms in clingo's syntax. Different terms always get different spellings."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeAlias

from kr.engine.rules import Nested, Signed
from kr.formulas import signature
from kr.syntax import show
from kr.syntax.lexicon import quote
from kr.terms import Op, Private, Term, TermList, TermSet, Var, bound_by, row_of, sort_key

LARGEST = 2**31 - 1
Names: TypeAlias = Mapping[Var, str]

_IDENTIFIER = re.compile(r"[a-z][A-Za-z0-9_]*")
# Clingo's own word, and those that the program uses for itself.
_RESERVED = re.compile(r"not|open|thing|everything|number|formula|set|case\d+")


def fits_clingo(number: Term) -> bool:
    return type(number) is int and abs(number) <= LARGEST


def is_opaque(term: Term) -> bool:
    """Whether a compound is written as a string, so that clingo cannot match its parts."""
    return type(term) is tuple and (type(term[0]) in (Op, Var) or bool(bound_by(term)))


def applied(name: str, arguments: Iterable[str]) -> str:
    listed = ", ".join(arguments)
    return f"{name}({listed})" if listed else name


def one_line(text: str) -> str:
    return text if text.isprintable() else quote(text)


def variable_names(variables: Iterable[Var]) -> dict[Var, str]:
    names: dict[Var, str] = {}
    for variable in variables:
        word = _plain(variable.name, "v")
        name = word[0].upper() + word[1:]
        while name in names.values():
            name += "'"
        names[variable] = name
    return names


class Spelling:
    """`predicates` has a sample atom for each name and arity that has been written."""

    def __init__(self) -> None:
        self.predicates: dict[tuple[str, int], Term] = {}
        self.renamed: dict[str, str] = {}
        self._names: dict[Hashable, str] = {}
        self._taken: set[tuple[str, int]] = set()
        self._opaque: dict[Term, str] = {}
        self._helpers = 0

    def literal(self, literal: Signed, names: Names) -> str:
        return ("" if literal.positive else "-") + self.atom(literal.atom, names)

    def atom(self, atom: Term, names: Names) -> str:
        arguments = row_of(atom)[1:]
        name = self._name(atom)
        self.predicates.setdefault((name, len(arguments)), atom)
        return applied(name, [self.term(argument, names) for argument in arguments])

    def term(self, term: Term, names: Names) -> str:
        if type(term) is str:
            is_plain = _IDENTIFIER.fullmatch(term) and self._name(term) == term
            return term if is_plain else _string(term)
        if type(term) is Var:
            return names[term]
        if type(term) is TermSet:
            members = sorted(term.members, key=sort_key)
            return applied("set", [self.term(member, names) for member in members])
        if type(term) is TermList:
            items = [self.term(item, names) for item in term]
            return f"({', '.join(items)}{',' * (len(items) == 1)})"
        if is_opaque(term):
            return self._opaque.setdefault(term, f"formula({_string(show(term))})")
        if type(term) is tuple:
            return applied(self._name(term), [self.term(part, names) for part in term[1:]])
        if isinstance(term, Private):
            return self._name(term)
        return str(term) if fits_clingo(term) else f'number("{show(term)}")'

    def _name(self, term: Term) -> str:
        """The identifier that a symbol is, or that a compound starts with."""
        functor, *arguments = row_of(term)
        arity = len(arguments)
        # A compound with sets is named apart, so that no variable can take a set as its value.
        key: Hashable = signature(term)
        if isinstance(functor, Nested):
            key = (functor.label, functor.formula, functor.variables, arity)
        if key not in self._names:
            name = self._preferred(functor) + "_set" * (TermSet in map(type, arguments))
            while (name, arity) in self._taken or _RESERVED.fullmatch(name):
                name += "'"
            self._taken.add((name, arity))
            self._names[key] = name
            if type(functor) is str and name != functor[:1].lower() + functor[1:]:
                brackets = "()" * (type(term) is tuple and not arity)
                self.renamed[f"{name}/{arity}"] = show(functor) + brackets
        return self._names[key]

    def _preferred(self, functor: Term) -> str:
        if isinstance(functor, Nested):
            self._helpers += 1
            return f"{functor.label}{self._helpers}"
        return functor.label if isinstance(functor, Private) else _plain(str(functor), "p")


def _plain(name: str, prefix: str) -> str:
    """The identifier that comes closest to a name."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    word = re.sub(r"\W+", "_", letters).strip("_")
    return word[0].lower() + word[1:] if word[:1].isalpha() else prefix + word


def _string(text: str) -> str:
    """Clingo has three escapes, so any other of ours is kept as plain characters."""

    def escape(found: re.Match[str]) -> str:
        return found[0] if found[1] in '"n' else found[0].replace("\\", "\\\\")

    return re.sub(r"\\(.)", escape, quote(text))
