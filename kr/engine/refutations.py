"""Whether the hypotheses rule a formula out, found by supposing it.

A supposition is followed as far as it leads, so asking about each link of a chain would walk the
chain once for each. When suppositions keep proving costly, those likely to come next are made
live together instead, and the solver decides them all at once. Each such attempt is allowed about
as much work as has been spent so far, so it never costs many times what it could save.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from math import inf

from kr.engine.compiler import compile_formula
from kr.engine.hypothesis import Hypothesis, mention
from kr.engine.network import Literal
from kr.engine.reasoner import Reasoner
from kr.engine.rules import Nested, Rule, Signed
from kr.errors import InputError, LimitError
from kr.formulas import fact_of, has_quantifier, signature
from kr.terms import (
    CONNECTIVES,
    GROUP,
    Term,
    conjuncts,
    disjunction,
    functor_of,
    negate,
    row_of,
    split_sign,
)

# In units of `Network.work`: what one supposition may take on average, and all of them at first.
_COSTLY = 40
_PATIENCE = 2_000
_FEWEST_SUPPOSITIONS = 4
_FIRST_BATCH = 64


class Refutations:
    """What it remembers holds only while nothing else touches the network."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner = reasoner
        self._expected: Iterator[Term] | None = None
        self._state: tuple[int, ...] = ()
        self._last: Term = ""
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._verdicts: dict[Term, bool] = {}
        self._count = self._spent = 0
        self._patience: float = _PATIENCE

    def _present_state(self) -> tuple[int, ...]:
        grounder = self._reasoner.grounder
        return id(grounder), self._reasoner.version, len(grounder.rules), grounder.network.work

    @contextmanager
    def expecting(self, formulas: Iterable[Term]) -> Iterator[None]:
        """These may be asked about next. They are read only if that comes to matter."""
        earlier, self._expected = self._expected, iter(formulas)
        try:
            yield
        finally:
            self._expected = earlier

    def refutes(self, formula: Term) -> bool:
        literals = [self._literal(part) for part in conjuncts(formula)]
        if all(literal and literal.guessed for literal in literals):
            return False
        if any(literal and literal.opposite.forced for literal in literals):
            return True
        if self._state != self._present_state():
            self._start_afresh()
        if formula in self._verdicts:
            return self._verdicts[formula]
        network = self._reasoner.grounder.network
        before = network.work
        refuted = self._reasoner.conflict_with(Hypothesis(formula), explain=None) is not None
        self._count += 1
        self._spent += network.work - before
        is_costly = self._spent > max(self._patience, _COSTLY * self._count)
        if is_costly and self._count >= _FEWEST_SUPPOSITIONS:
            self._decide_together(self._expected or self._fellows(formula))
        self._state, self._last = self._present_state(), formula
        return refuted

    def _literal(self, formula: Term) -> Literal | None:
        if (fact := fact_of(formula)) and (atom := self._reasoner.ground.find(fact[0])):
            return atom.yes if fact[1] else atom.no
        return None

    def _fellows(self, formula: Term) -> Iterator[Term]:
        """Literals with the same predicate and sign: those in the network, if this one is."""
        if (fact := fact_of(formula)) is None:
            return
        atoms = list(self._reasoner.ground.relation(signature(fact[0])).atoms)
        row, last = row_of(fact[0]), row_of(split_sign(self._last)[0])
        if not self._literal(formula) and (row[0], len(row)) == (last[0], len(last)):
            # Go on changing the argument that has just changed.
            changed = [i for i, part in enumerate(row) if part != last[i]][-1:]
            known = self._reasoner.grounder.individuals.known()
            atoms = [(*row[:i], each, *row[i + 1 :]) for i in changed for each in known]
        yield from atoms if fact[1] else map(negate, atoms)

    def _decide_together(self, formulas: Iterator[Term]) -> None:
        reasoner, network = self._reasoner, self._reasoner.grounder.network
        before, size = network.work, _FIRST_BATCH
        waiting = filter(self._is_worth_deciding, formulas)
        stand_ins: dict[Term, Signed] = {}
        with ExitStack() as guests:
            while batch := {each: _stand_in(each) for each in islice(waiting, size)}:
                if guests.enter_context(reasoner.supposing(self._guest(batch))):
                    stand_ins |= batch
                size *= 2
                is_crowded = reasoner.grounder.instance_count > reasoner.limits.instances // 4
                if is_crowded or network.work - before > 2 * self._spent:
                    break
            self._spent += network.work - before
            self._patience = 2 * self._spent
            try:
                for formula, (atom, positive) in stand_ins.items():
                    opposite = reasoner.ground.literal(atom, not positive)
                    self._verdicts[formula] = self._follows(opposite)
            except LimitError:
                self._patience = inf

    def _is_worth_deciding(self, formula: Term) -> bool:
        if formula in self._verdicts or self._reasoner.grounder.individuals.are_new_in(formula):
            return False
        if (literal := self._literal(formula)) and literal.atom.reason is not None:
            # It may be forced only for as long as the others are live.
            self._verdicts[formula] = not literal.forced
            return False
        if fact_of(formula):
            return True
        with suppress(InputError):
            is_plain = functor_of(formula) in CONNECTIVES and not has_quantifier(formula)
            return is_plain and bool(compile_formula(formula))
        return False

    def _guest(self, batch: dict[Term, Signed]) -> Hypothesis:
        """A hypothesis that makes each stand-in live, and says only that it entails its formula."""
        rules: list[Rule] = []
        for formula, literal in batch.items():
            usual = Signed(literal.atom, self._reasoner.grounder.default_of(literal.atom))
            rules.append(Rule((), (), (), (), (usual,), 1))
            if literal.formula != formula:
                rules += compile_formula(disjunction([negate(literal.atom), formula]))
        guest = mention((GROUP,))
        guest.rules = tuple(rules)
        return guest

    def _follows(self, literal: Literal) -> bool:
        return literal.forced or (literal.guessed and self._reasoner.cases.follows(literal))


def _stand_in(formula: Term) -> Signed:
    """A literal that can be true exactly when the formula can."""
    return Signed(*fact_of(formula) or ((Nested(formula, ()),), True))
