"""The types, objects, predicates and requirements, of which real files leave many undeclared."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches

from lark import Token

from domains.pddl.model import OBJECT, Row
from domains.pddl.parsing import Branch, PddlFile
from kr.errors import InputError, Place

Warn = Callable[[str, Place], object]

_MOST_WARNINGS = 20
_CONDITIONS = "negative-preconditions disjunctive-preconditions equality"
_QUANTIFIERS = "existential-preconditions universal-preconditions"
_IMPLIED = {
    "adl": f"typing conditional-effects {_CONDITIONS} {_QUANTIFIERS}",
    "ucpop": f"typing conditional-effects {_CONDITIONS} {_QUANTIFIERS}",
    "quantified-preconditions": _QUANTIFIERS,
    "disjunctive-preconditions": "negative-preconditions",
    "domain-axioms": "derived-predicates",
    "fluents": "action-costs",
    "numeric-fluents": "action-costs",
    "partial-observability": "contingent",
}
_SUPPORTED = f"strips derived-predicates action-costs contingent {_IMPLIED['adl']}".split()


class Declarations:
    """`file` is the one being read. What is used undeclared draws one warning, and is declared."""

    def __init__(self, file: PddlFile, warn: Warn) -> None:
        self.file = file
        self.parents: dict[str, dict[str, None]] = {"object": {}}
        self.objects: dict[str, dict[str, None]] = {}
        self.predicates: dict[str, list[tuple[str, ...]]] = {"=": [OBJECT, OBJECT]}
        self.functions: dict[str, list[tuple[str, ...]]] = {}
        self._requirements: set[str] = set()
        self._warn = warn
        self._warned: set[str] = set()

    def warn(self, message: str, where: Token | Branch) -> None:
        if message not in self._warned and len(self._warned) <= _MOST_WARNINGS:
            self._warned.add(message)
            is_last = len(self._warned) > _MOST_WARNINGS
            self._warn("there are more warnings" if is_last else message, self.file.place(where))

    def refusal(self, features: str, where: Token) -> InputError:
        return self.file.error(f"{features} are not supported (`{where}`)", where)

    def require(self, keyword: Token) -> None:
        name = keyword.lstrip(":")
        if name not in _SUPPORTED and name not in _IMPLIED:
            self.warn(f"the requirement :{name} is not supported, and is ignored", keyword)
        self._requirements.update([name, *_IMPLIED.get(name, "").split()])

    def use(self, requirement: str, where: Token | Branch) -> None:
        if requirement not in self._requirements:
            self.warn(f"this needs :{requirement}, which is not among the requirements", where)

    def typed(self, listing: Branch, declares: bool = False) -> Iterator[tuple[Token, Row]]:
        """Each name of a typed list, with its types."""
        waiting: list[Token] = []
        for child in listing.children:
            if not isinstance(child, Token):
                self.use("typing", child)
                for name in child.children:
                    if name not in self.parents and not declares:
                        self._undeclared("type", name, self.parents)
                    self.parents.setdefault(str(name), {})
                yield from ((name, tuple(map(str, child.children))) for name in waiting)
                waiting = []
            elif child != "-":
                waiting.append(child)
        yield from ((name, OBJECT) for name in waiting)

    def add_types(self, listing: Branch) -> None:
        for name, parents in self.typed(listing, declares=True):
            self.parents.setdefault(str(name), {}).update(dict.fromkeys(parents))

    def add_objects(self, listing: Branch) -> None:
        for name, types in self.typed(listing):
            if "," in name:
                raise self.file.error("names are separated by spaces, not commas", name)
            if name in self.objects:
                self.warn(f"the object {name} is declared twice", name)
            self.objects.setdefault(str(name), {}).update(dict.fromkeys(types))

    def add_signature(self, signature: Branch, table: dict[str, list[Row]]) -> None:
        name, variables = signature.children
        types = [each for _, each in self.typed(variables)]
        if name in table:
            self.warn(f"{name} is declared twice", name)
        self._check_arity(name, table.setdefault(str(name), types), len(types))

    def signature(self, name: Token, count: int, is_function: bool = False) -> list[Row]:
        """The types of the arguments of a predicate or function that is used with so many."""
        table = self.functions if is_function else self.predicates
        if name not in table:
            self._undeclared("function" if is_function else "predicate", name, table)
            table[str(name)] = [OBJECT] * count
        self._check_arity(name, table[name], count)
        return table[name]

    def object(self, name: Token, types: Row) -> str:
        """One that is undeclared takes the type that is wanted where it first stands."""
        if name not in self.objects:
            self._undeclared("object", name, self.objects)
            self.objects[str(name)] = {types[0]: None}
        return str(name)

    def members(self) -> dict[str, dict[str, None]]:
        members: dict[str, dict[str, None]] = {name: {} for name in self.parents}
        for name, types in self.objects.items():
            pending = [*types, *OBJECT]
            while pending:
                if name not in members[kind := pending.pop()]:
                    members[kind][name] = None
                    pending += self.parents[kind]
        return members

    def _check_arity(self, name: Token, types: list[Row], count: int) -> None:
        if len(types) != count:
            arguments = f"{len(types)} argument{'s' * (len(types) != 1)}"
            raise self.file.error(f"{name} takes {arguments}, not {count}", name)

    def _undeclared(self, kind: str, name: Token, known: Iterable[str]) -> None:
        if len(self._warned) <= _MOST_WARNINGS:
            close = get_close_matches(str(name), known, n=1, cutoff=0.8)
            hint = f"; did you mean {close[0]}?" if close else ""
            self.warn(f"the {kind} {name} is not declared{hint}", name)
