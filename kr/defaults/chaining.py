"""What follows from a few literals by chaining forwards, through rules and defaults alike.

No antecedent is concluded, and a contradiction is no obstacle. A `Stranger` is an individual of
whom nothing else is known.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, islice

from kr.engine.hypothesis import Hypothesis
from kr.engine.rules import Assumed, Rule, Signed
from kr.errors import InputError
from kr.matching import is_ground, is_too_big, matches, solve_test, substitute
from kr.terms import Bindings, Private, Term, Var, functor_of, row_of, subterms

# The instances of a literal that the facts give.
LookUp = Callable[[Term], list[Bindings]]

# A rule that builds terms could go on for ever.
_DEEPEST = 6
_MOST_LITERALS = 20_000
_MOST_CHOICES = 200


class Stranger(Private):
    __slots__ = ()


@cache
def stranger(number: int) -> Stranger:
    return Stranger(f"stranger {number}")


def has_stranger(term: Term) -> bool:
    return Stranger in map(type, subterms(term))


def _filing(literal: Signed) -> Hashable:
    row = row_of(literal.atom)
    return None if type(row[0]) is Var else row[0], len(row), literal.positive


class Rulebook:
    """The rules by the literals that set them off. Those that need none are `unconditional`."""

    def __init__(self, hypotheses: Iterable[Hypothesis]) -> None:
        self._rules: dict[Hashable, list[tuple[Rule, Signed]]] = {}
        self.unconditional: list[Signed] = []
        for rule in (rule for each in hypotheses for rule in each.rules):
            literals = _own(rule.literals)
            if len(literals) == 1 and not rule.antecedents and not rule.tests:
                # One without variables that is no default is only a fact.
                if rule.variables or len(rule.literals) > 1:
                    self.unconditional.append(Signed(literals[0].atom, not literals[0].positive))
                continue
            for literal in literals:
                key = literal if is_ground(literal.atom) else _filing(literal)
                self._rules.setdefault(key, []).append((rule, literal))

    def set_off_by(self, literal: Signed) -> Iterator[tuple[Rule, Signed]]:
        for key in (literal, _filing(literal), (None, len(row_of(literal.atom)), literal.positive)):
            yield from self._rules.get(key, ())


def _own(literals: Sequence[Signed]) -> list[Signed]:
    return [each for each in literals if not isinstance(functor_of(each.atom), Assumed)]


class Closure:
    """With `look_up`, the facts count too, in conclusions about strangers."""

    def __init__(self, given: Iterable[Signed], rules: Rulebook, look_up: LookUp | None) -> None:
        self._look_up = look_up
        self._known: dict[Signed, None] = {}
        self._filed: dict[Hashable, list[Term]] = {}
        self._pending: list[Signed] = []
        given = list(given)
        parts = (part for each in given for part in row_of(each.atom)[1:])
        things = [each for each in dict.fromkeys(parts) if is_ground(each)]
        for literal in [*given, *_of_things(rules.unconditional, things)]:
            self._add(literal)
        for literal in islice(self._pending, _MOST_LITERALS):
            for rule, trigger in rules.set_off_by(literal):
                for bindings in matches(trigger.atom, literal.atom, {}):
                    self._apply(rule, trigger, bindings)

    def __contains__(self, literal: Signed) -> bool:
        return literal in self._known

    def _add(self, literal: Signed) -> None:
        if literal not in self._known and not is_too_big(literal.atom, _DEEPEST):
            self._known[literal] = None
            self._filed.setdefault(_filing(literal), []).append(literal.atom)
            self._pending.append(literal)

    def _apply(self, rule: Rule, trigger: Signed, bindings: Bindings) -> None:
        for denied, needs in _uses(rule, trigger):
            for found in list(self._solutions(needs, rule.tests, bindings)):
                with suppress(InputError):
                    atom = substitute(denied.atom, found)
                    if is_ground(atom):
                        self._add(Signed(atom, not denied.positive))

    def matching(self, needs: Sequence[Signed]) -> list[Bindings]:
        """The ways that these are all among its literals."""
        found: list[Bindings] = [{}]
        for need in needs:
            atoms = self._filed.get(_filing(need), ())
            found = [new for old in found for e in atoms for new in matches(need.atom, e, old)]
        return found

    def _solutions(
        self, needs: Sequence[Signed], tests: Sequence[Term], bindings: Bindings
    ) -> Iterator[Bindings]:
        """A calculation on a stranger has no value, and so gives none."""
        with suppress(InputError):
            for position, test in enumerate(tests):
                if (passing := solve_test(test, bindings)) is not None:
                    for found in passing:
                        rest = [*tests[:position], *tests[position + 1 :]]
                        yield from self._solutions(needs, rest, found)
                    return
            if not needs:
                yield from () if tests else [bindings]
                return
            filled = [Signed(substitute(atom, bindings), positive) for atom, positive in needs]
            first = max(filled, key=lambda each: (is_ground(each.atom), has_stranger(each.atom)))
            filled.remove(first)
            for found in self._instances(first):
                yield from self._solutions(filled, tests, bindings | found)

    def _instances(self, literal: Signed) -> Iterator[Bindings]:
        atom = literal.atom
        if literal in self._known:
            yield {}
            return
        for known in () if is_ground(atom) else self._filed.get(_filing(literal), ()):
            yield from matches(atom, known, {})
        is_public = type(functor_of(atom)) is str and not has_stranger(atom)
        if self._look_up and is_public and (literal.positive or is_ground(atom)):
            yield from self._look_up(literal.formula)


def _of_things(general: list[Signed], things: list[Term]) -> Iterator[Signed]:
    """What holds of everything, said of each of these."""
    for atom, positive in general:
        variables = [each for each in row_of(atom) if type(each) is Var]
        for thing in things if variables else [0]:
            with suppress(InputError):
                if is_ground(said := substitute(atom, dict.fromkeys(variables, thing))):
                    yield Signed(said, positive)


def _uses(rule: Rule, trigger: Signed) -> Iterator[tuple[Signed, list[Signed]]]:
    """Each literal that the rule could deny, with what it then needs besides the trigger."""
    guards, members = _own(rule.guards), list(rule.members)
    for denied in (*guards, *members):
        if denied is not trigger and denied not in rule.antecedents:
            needs = [each for each in guards if each is not denied and each is not trigger]
            others = [each for each in members if each is not denied and each is not trigger]
            wanted = rule.bound + 1 - (len(members) - len(others))
            for chosen in islice(combinations(others, max(wanted, 0)), _MOST_CHOICES):
                yield denied, [*needs, *chosen]
