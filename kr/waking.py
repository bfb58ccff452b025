"""Schemas are kept from the reasoner until something reads their predicate as a plain belief.

From then on it has them as rules too. One whose antecedents test the beliefs is a default.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache

from kr.defaults.presumptions import Presumptions
from kr.engine.hypothesis import Hypothesis
from kr.engine.rules import Rule
from kr.errors import InputError, Place
from kr.formulas import Schema
from kr.journal import Table
from kr.matching import canonical
from kr.schema_index import SchemaIndex
from kr.schemas import FOR_PLANNING, POLICIES, as_seen, is_about_acts, is_for_planning
from kr.statements import Normally
from kr.terms import ENTAILS, GROUP, Term, TermSet, Var, functor_of, parts_of

_CHANGING = frozenset({"believe", "consider", "disbelieve"})


def _named_in(term: Term) -> list[Term]:
    names: list[Term] = []
    if type(term) is tuple and term[0] in _CHANGING:
        return names
    if type(term) is tuple and len(term) == 3:
        names += FOR_PLANNING if type(term[0]) is Var else FOR_PLANNING.intersection(term[:1])
    for part in parts_of(term):
        if type(part) is tuple or type(part) is TermSet:
            names += _named_in(part)
    return names


@lru_cache(maxsize=512)
def _read_by(rules: tuple[Rule, ...], schemas: tuple[Schema, ...]) -> list[Term]:
    names = [e for head, conditions in schemas for e in _named_in((GROUP, *head[1:], *conditions))]
    for rule in rules:
        for atom, positive in rule.literals:
            if not positive and (atom, positive) not in rule.antecedents:
                continue
            names += FOR_PLANNING if type(atom) is Var else _named_in(atom)
            if is_about_acts(atom) and functor_of(atom) not in POLICIES:
                names.append(functor_of(atom))
    return names


class Waking:
    """A predicate stays awake when its reader goes."""

    def __init__(
        self,
        awake: Table[Term, bool],
        schemas: Mapping[Term, SchemaIndex],
        defaults: Presumptions,
        warn: Callable[[str, Place | None], None],
    ) -> None:
        self._awake = awake
        self._schemas = schemas
        self._defaults = defaults
        self._warn = warn
        self._synced: object = None
        self._warned: set[Term] = set()

    def read(self, term: Term) -> None:
        """Wake `Cost` and `Reveals` if a question or a statement may be about them."""
        self.wake(_named_in(term))

    def note(self, hypothesis: Hypothesis) -> None:
        """Wake what a hypothesis reads, or could be contradicted by."""
        rules, schemas = hypothesis.rules, hypothesis.schemas
        if (rules or schemas) and (names := _read_by(rules, schemas)):
            self.wake(names)
        if (fact := hypothesis.fact) and not fact[1] and is_for_planning(fact[0]):
            self.read(fact[0])

    def wake(self, names: Iterable[Term]) -> None:
        for name in sorted(names, key=str):
            if name not in self._awake:
                self._awake.put(name, True)
                self.doubt()

    def doubt(self) -> None:
        """A rule with schemas has come or gone."""
        self._synced = None

    def catch_up(self) -> None:
        """Hold a default for each schema that is awake and tests the beliefs, and no others."""
        if not self._awake or self._synced == (setting := self._defaults.tester.setting()):
            return
        self._defaults.imply({canonical(each.formula): each for each in self._tested()})
        self._synced = setting

    def _tested(self) -> Iterator[Normally]:
        for held in (each for name in self._awake for each in self._schemas[name]):
            if (origin := held.origin) is None or origin.fact:
                continue
            antecedents, head = (GROUP, *held.conditions), as_seen(held.head, held.conditions)
            rule, refusal = (
                (ENTAILS, len(held.conditions), antecedents, (GROUP, head)),
                origin.refusal,
            )
            if held.conditions and self._defaults.is_tested(rule):
                statement, refusal = Normally(origin.place or Place("<told>", 1), rule), ""
                try:
                    self._defaults.compiled(statement)
                except InputError as error:
                    refusal = error.message
                else:
                    yield statement
            if refusal and origin.key not in self._warned:
                self._warned.add(origin.key)
                self._warn(f"this serves only for acting and planning, as {refusal}", origin.place)
