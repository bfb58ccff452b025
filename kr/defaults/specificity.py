"""Whether one instance is more specific than another: its antecedents give the other's, and not
the reverse. The values of the two are replaced by strangers, so one verdict serves for many."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from kr.arithmetic import NUMBERS
from kr.defaults.chaining import Closure, Rulebook, Stranger, has_stranger, stranger
from kr.defaults.default import Default
from kr.engine.questions import Questions
from kr.engine.reasoner import Reasoner
from kr.engine.rules import Signed
from kr.errors import InputError
from kr.formulas import atoms_in
from kr.matching import solve_test
from kr.records import NamedTuple
from kr.terms import (
    ANDOR,
    GROUP,
    TESTS,
    Bindings,
    Compound,
    Op,
    Term,
    conjunction,
    functor_of,
    negate,
    replaced,
    row_of,
    split_sign,
    subterms,
)

_MOST_CASES = 64
# For each comparison of a stranger with a number: its direction, and whether it is strict.
_BOUNDS = {
    Op.MORE: (1, True),
    Op.AT_LEAST: (1, False),
    Op.LESS: (-1, True),
    Op.AT_MOST: (-1, False),
}


class Valued(NamedTuple):
    default: Default
    values: Compound

    def cases(self) -> list[tuple[Signed, ...]]:
        values = dict(zip(self.default.variables, self.values, strict=True))
        return _cases(replaced(conjunction(self.default.antecedents), values))


class Specificity:
    """What it has worked out holds while the rules do, and the facts that it has looked up."""

    def __init__(self, rules: Rulebook, certain: Reasoner) -> None:
        self._rules = rules
        self._facts = Questions(certain)
        self._looked_up: dict[Term, list[Bindings]] = {}
        self._constants: dict[Default, set[Term]] = {}
        self._closures: dict[tuple[tuple[Signed, ...], bool], Closure] = {}
        self._verdicts: dict[tuple[Valued, Valued], bool] = {}

    def is_current(self) -> bool:
        return all(self._facts.solutions(key, {}) == old for key, old in self._looked_up.items())

    def _look_up(self, literal: Term) -> list[Bindings]:
        if literal not in self._looked_up:
            self._looked_up[literal] = self._facts.solutions(literal, {})
        return self._looked_up[literal]

    def favours(self, one: Valued, other: Valued) -> bool:
        if not (one.default.antecedents and other.default.antecedents):
            return bool(one.default.antecedents)
        pair = self._masked(one, other)
        if pair not in self._verdicts:
            self._verdicts[pair] = self._gives(*pair) and not self._gives(pair[1], pair[0])
        return self._verdicts[pair]

    def _masked(self, one: Valued, other: Valued) -> tuple[Valued, Valued]:
        """A value stays if the other default names it, and has no variable for it."""
        names: dict[Term, Term] = {}
        for own, rival in ((one, other), (other, one)):
            named = self._constants_of(rival.default)
            names |= {e: e for e in own.values if e in named and e not in rival.values}
        for value in (*one.values, *other.values):
            if value not in names:
                names[value] = stranger(len(names))
        first, second = (tuple([names[value] for value in each.values]) for each in (one, other))
        return Valued(one.default, first), Valued(other.default, second)

    def _constants_of(self, default: Default) -> set[Term]:
        if default not in self._constants:
            self._constants[default] = constants_of(default)
        return self._constants[default]

    def _gives(self, one: Valued, other: Valued) -> bool:
        wanted = other.cases()
        return all(
            any(all(self._follows(literal, given) for literal in case) for case in wanted)
            for given in one.cases()
        )

    def _follows(self, literal: Signed, given: tuple[Signed, ...]) -> bool:
        """The facts are set aside for an antecedent that is about no stranger."""
        if literal in given:
            return True
        if functor_of(literal.atom) in TESTS:
            return _passes(literal, given)
        return literal in self._closure(given, with_facts=has_stranger(literal.atom))

    def _closure(self, given: tuple[Signed, ...], with_facts: bool) -> Closure:
        if (given, with_facts) not in self._closures:
            look_up = self._look_up if with_facts else None
            self._closures[given, with_facts] = Closure(given, self._rules, look_up)
        return self._closures[given, with_facts]

    def more_general(self, default: Default, others: Sequence[Default]) -> Iterator[Default]:
        """Those with an instance that the default's instance for strangers is preferred to."""
        own = Valued(default, tuple(map(stranger, range(len(default.variables)))))
        for given in own.cases()[:1]:
            closure = self._closure(given, with_facts=bool(own.values))
            for other in others:
                rivals = islice(self._rivals(other, closure), _MOST_CASES)
                if any(self.favours(own, each) for each in rivals):
                    yield other

    def _rivals(self, default: Default, closure: Closure) -> Iterator[Valued]:
        for case in _cases(conjunction(default.antecedents)):
            needs = [each for each in case if functor_of(each.atom) not in TESTS]
            for found in closure.matching(needs):
                values = (found.get(each, stranger(-1)) for each in default.variables)
                yield Valued(default, tuple(values))


def constants_of(default: Default) -> set[Term]:
    """The values that are no strangers to it."""
    rows = map(row_of, atoms_in(default.body))
    return {each for row in rows for each in subterms((GROUP, *row[1:]))}


def _passes(test: Signed, given: Sequence[Signed]) -> bool:
    """Of a stranger, only a bound is known to hold, and only if a tighter one is given."""
    if not has_stranger(test.atom):
        with suppress(InputError):
            return bool(solve_test(test.formula, {}))
    wanted = _bound(test)
    bounds = filter(None, map(_bound, given))
    return wanted is not None and any(each[0] == wanted[0] and each >= wanted for each in bounds)


def _bound(test: Signed) -> Compound | None:
    """What is bounded and from which side, and then what grows as the bound tightens."""
    row = row_of(test.atom)
    if row[0] not in _BOUNDS:
        return None
    (direction, is_strict), (subject, limit) = _BOUNDS[row[0]], row[1:]
    if type(subject) in NUMBERS:
        subject, limit, direction = limit, subject, -direction
    if type(subject) is not Stranger or type(limit) not in NUMBERS:
        return None
    if not test.positive:
        direction, is_strict = -direction, not is_strict
    return (subject, direction), direction * limit, is_strict


def _cases(formula: Term) -> list[tuple[Signed, ...]]:
    """The ways that a formula can hold. One that has too many stands for itself."""
    body, affirmed = split_sign(formula)
    whole: list[tuple[Signed, ...]] = [(Signed(body, affirmed),)]
    if type(body) is not tuple or body[0] is not ANDOR:
        return whole
    _, least, most, *members = body
    size, denials = len(members), [negate(each) for each in members]
    if most >= size:
        wanted, parts = (least, members) if affirmed else (size - least + 1, denials)
    elif least == 0:
        wanted, parts = (size - most, denials) if affirmed else (most + 1, members)
    else:
        return whole
    choices = (product(*chosen) for chosen in combinations(map(_cases, parts), wanted))
    cases = list(islice((sum(each, ()) for choice in choices for each in choice), _MOST_CASES + 1))
    return whole if len(cases) > _MOST_CASES else cases
