"""The chances that a mind's priors give, whose ranges are conditions."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Protocol, TypeVar

from kr.chance.working import Bounds, Working
from kr.errors import InputError
from kr.excerpts import unbound
from kr.formulas import atoms_in, fact_of
from kr.journal import Journal, Scratch
from kr.knowledge import KnowledgeBase
from kr.matching import is_ground
from kr.schemas import POLICIES
from kr.statements import NamedCondition
from kr.syntax import show
from kr.terms import (
    GIVEN,
    GROUP,
    TESTS,
    Bindings,
    Compound,
    Op,
    Term,
    functor_of,
    split_given,
    split_sign,
    subterms,
)

if TYPE_CHECKING:
    from kr.chance.odds import Odds

T = TypeVar("T")

_SUPPOSITIONS_KEPT = 32


class _Solver(Protocol):
    """What chances need of the solver of conditions, which holds them."""

    kb: KnowledgeBase
    on_asked: Scratch[Callable[[Term], None] | None]

    @property
    def named(self) -> Mapping[Compound, Sequence[NamedCondition]]: ...
    @property
    def attached(self) -> Mapping[Term, object]: ...
    def solve(self, condition: Term, bindings: Bindings) -> Iterable[Bindings]: ...
    def setting(self) -> object: ...
    def is_special(self, atom: Term) -> bool: ...


class Chances:
    """What has been worked out is kept until anything that a range could read has changed."""

    def __init__(self, journal: Journal, solver: _Solver) -> None:
        self._solver = solver
        self._kb = solver.kb
        self._named = solver.named
        self._attached = solver.attached
        self._is_weighing = Scratch(journal, False)
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self._state: object = None
        self._is_fickle = False
        self._odds: dict[Term | None, Odds] = {}

    def of(self, question: Term) -> Bounds:
        """The bounds on the chance of a formula, or of `P given E`."""
        formula, evidence = split_given(question)
        self.vet(question)
        return self._weigh(lambda odds: odds.of(formula), formula, evidence)

    def of_each(self, question: Term) -> list[tuple[Term, Bounds]]:
        """For each instance of a literal that a prior covers; or for a formula, if it is ground."""
        pattern, evidence = split_given(question)
        if is_ground(pattern):
            return [(pattern, self.of(question))]
        self.vet(question, may_be_open=True)
        return self._weigh(lambda odds: odds.of_each(pattern), pattern, evidence)

    def likeliest(
        self, patterns: Sequence[Term], evidence: Term | None = None
    ) -> tuple[list[Term], Fraction]:
        """The instances that are true in the most probable draw, and the chance of just those."""
        for pattern in patterns:
            self.vet(pattern if evidence is None else (GIVEN, pattern, evidence), True)
        return self._weigh(lambda odds: odds.likeliest(patterns), (GROUP, *patterns), evidence)

    def working(self, question: Term) -> Working:
        formula, evidence = split_given(question)
        self.vet(question)
        return self._weigh(lambda odds: odds.working(formula), formula, evidence)

    def _weigh(self, ask: Callable[[Odds], T], topic: Term, evidence: Term | None) -> T:
        """No `ifdo` fires for a chance, or for a range."""
        if self._is_weighing.value:
            raise InputError("the range of a prior cannot depend on a chance")
        self._kb.read(topic)
        consult = partial(self._consult, ask, evidence)
        return self._solver.on_asked.during(None, partial(self._is_weighing.during, True, consult))

    def vet(self, question: Term, may_be_open: bool = False) -> None:
        """If it `may_be_open`, P can be a literal with variables."""
        formula, evidence = split_given(question)
        atom = split_sign(formula)[0]
        is_pattern = type(atom) is tuple and type(atom[0]) is not Op
        if not (is_ground(formula) or (may_be_open and is_pattern)):
            raise unbound(formula, "in the chance of")
        if evidence is not None and not is_ground(evidence):
            raise unbound(evidence, "in the evidence")
        for atom in atoms_in(formula if evidence is None else (GROUP, formula, evidence)):
            if self._solver.is_special(atom):
                raise InputError(f"{show(atom)} is a condition, and only a belief has a chance")
            is_proposition = fact_of(atom) and functor_of(atom) not in POLICIES
            if is_ground(atom) and not is_proposition and functor_of(atom) not in TESTS:
                raise InputError(f"{show(atom)} is not a proposition, so it has no chance")

    def _consult(self, ask: Callable[[Odds], T], evidence: Term | None) -> T:
        """Ask the odds as they are, or as they would be if the evidence were told."""
        kb, setting = self._kb, self._solver.setting()
        catalogue = kb.priors.catalogue()
        if self._state != (kb.version, catalogue, setting):
            self._odds = {}
            # An attached predicate may change its answers with no change of belief.
            self._is_fickle = bool(self._attached) and self._ranges_use(self._attached)
        elif evidence not in self._odds and len(self._odds) > _SUPPOSITIONS_KEPT:
            self._odds = {key: odds for key, odds in self._odds.items() if key is None}
        kept = self._odds

        def answer() -> T:
            if evidence not in kept:
                odds = kb.odds(self._solver.solve)
                if evidence is not None:
                    odds.check_possible(evidence)
                kept[evidence] = odds
            return ask(kept[evidence])

        self._state = None
        result = answer() if evidence is None else kb.as_if(evidence, answer)
        # A supposition that has been taken back still counts as a change.
        self._state = None if self._is_fickle else (kb.version, catalogue, setting)
        return result

    def _ranges_use(self, predicates: Container[Term]) -> bool:
        bodies = list(self._kb.priors.catalogue().ranges)
        names: set[Term] = set()
        for body in bodies:
            new = {part for part in subterms(body) if type(part) is str} - names
            names |= new
            called = (each for key, each in self._named.items() if key[0] in new)
            bodies += [definition.body for definitions in called for definition in definitions]
        return any(name in predicates for name in names)
