"""Formulas to at-most rules.

"At least k of n" is "at most n - k of their negations". A formula nested where only a literal
can stand gets an atom of its own, defined in the one direction that is used.
"""

from __future__ import annotations

from collections.abc import Sequence

from kr.engine.demand import is_on_demand
from kr.engine.recipes import builds_terms
from kr.engine.rules import ABSURD, QUOTED, Counted, Nested, Rule, Signed
from kr.errors import InputError
from kr.formulas import arithmetic_in, atoms_in, bound_through, has_quantifier
from kr.matching import (
    bindable_variables,
    canonical,
    is_ground,
    solve_test,
    substitute,
    with_sorted_members,
    with_standard_names,
)
from kr.records import NamedTuple
from kr.syntax import show
from kr.terms import (
    ALL,
    ANDOR,
    BLANK,
    CONNECTIVES,
    ENTAILS,
    EQUAL,
    GROUP,
    NEXISTS,
    NOT,
    QUANTIFIERS,
    TESTS,
    THRESH,
    UNEQUAL,
    Bindings,
    Compound,
    Op,
    Term,
    TermSet,
    Var,
    bound_by,
    conjunction,
    disjunction,
    free_variables,
    functor_of,
    negate,
    parts_of,
    split_sign,
)

_MOST_DOUBLINGS = 6


def compile_formula(formula: Term, unless: Term | None = None) -> tuple[Rule, ...]:
    """The rules that hold exactly when the formula does, for all values of its free variables.

    They say nothing where the atom `unless` is true.
    """
    compiler = _Compiler(free_variables(formula))
    if _doublings(formula) > _MOST_DOUBLINGS:
        formula = compiler.abbreviated(formula)
    compiler.hold(formula, _Scope(() if unless is None else (Signed(unless, False),)))
    return tuple(compiler.rules)


def specialise(rule: Rule, bindings: Bindings) -> tuple[Rule, ...]:
    """A rule with values in place of the variables that stand for predicates or propositions."""

    def filled(literals: Sequence[Signed]) -> list[Term]:
        return [substitute(literal.formula, bindings) for literal in literals]

    compiler = _Compiler(list(rule.variables))
    tests = [substitute(test, bindings) for test in rule.tests]
    scope = compiler.given([*map(_quoted, filled(rule.antecedents)), *tests], _Scope(), True)
    others = [guard for guard in rule.guards if guard not in rule.antecedents]
    compiler.at_most(rule.bound, filled(rule.members), compiler.given(filled(others), scope))
    return tuple(compiler.rules)


def quote(quantified: Term) -> Compound:
    """The atom that is true when this very `all` or `nexists` is believed."""
    return (
        QUOTED,
        canonical(quantified) if is_ground(quantified) else with_standard_names(quantified),
    )


class _Scope(NamedTuple):
    """What must hold for the formula being compiled to apply."""

    guards: tuple[Signed, ...] = ()
    antecedents: tuple[Signed, ...] = ()
    tests: tuple[Term, ...] = ()


class _Compiler:
    def __init__(self, variables: list[Var]) -> None:
        self.rules: list[Rule] = []
        self._taken = set(variables)

    def hold(self, formula: Term, scope: _Scope) -> None:
        """Add rules that make the formula true within the scope."""
        body, affirmed = split_sign(formula)
        functor = functor_of(body)
        if type(body) is not tuple or functor not in CONNECTIVES:
            self._forbid([negate(formula)], scope)
        elif functor is ANDOR or functor is THRESH:
            count = self._between if (functor is ANDOR) == affirmed else self._outside
            count(body[1], body[2], body[3:], scope)
        elif functor is ENTAILS:
            antecedents = [_quoted(antecedent) for antecedent in body[2][1:]]
            if affirmed:
                self._entail(body[1], antecedents, body[3][1:], scope)
            else:
                self._between(body[1], len(antecedents), antecedents, scope)
                self.at_most(len(body[3]) - 2, body[3][1:], scope)
        elif affirmed:
            self._quantify(body, scope)
        else:
            raise _negated_quantifier(body)

    def abbreviated(self, formula: Term) -> Term:
        """With an atom, defined once in both directions, for each part that doubles the work."""
        if type(formula) is not tuple or not (formula[0] is GROUP or formula[0] in CONNECTIVES):
            return formula
        formula = tuple(map(self.abbreviated, formula))
        if (
            _doublings(formula) < 2
            or has_quantifier(formula)
            or any(map(_is_test, atoms_in(formula)))
        ):
            return formula
        literal = self._literal(formula, _Scope())
        self.hold(formula, _Scope((literal,)))
        return literal.formula

    def at_most(self, bound: int, members: Sequence[Term], scope: _Scope) -> None:
        if bound >= len(members):
            return
        if bound < 0:
            self._emit(scope, (), -1)
        elif bound == 0:
            for member in members:
                self.hold(negate(member), scope)
        elif bound == len(members) - 1:
            self._forbid(members, scope)
        else:
            self._emit(scope, tuple(self._literal(member, scope) for member in members), bound)

    def given(self, formulas: Sequence[Term], scope: _Scope, written: bool = False) -> _Scope:
        """The scope narrowed to where all the formulas hold."""
        parts = [part for formula in formulas for part in _all_of(formula)]
        tests = [part for part in parts if _is_test(part)]
        scope = scope._replace(tests=(*scope.tests, *map(_plain_test, tests)))
        # Literals come first, so that they can bind the variables of the nested formulas.
        for part in sorted((part for part in parts if not _is_test(part)), key=_is_nested):
            guard = self._literal(part, scope)
            antecedents = (*scope.antecedents, guard) if written else scope.antecedents
            scope = _Scope((*scope.guards, guard), antecedents, scope.tests)
        return scope

    def _forbid(self, members: Sequence[Term], scope: _Scope) -> None:
        """Not all of the members hold."""
        parts = [part for member in members for part in _all_of(member)]
        nested = [i for i, part in enumerate(parts) if _is_nested(part)]
        if nested:
            last = parts.pop(nested[-1])
            self.hold(negate(last), self.given(parts, scope))
            return
        scope = self.given([part for part in parts if _is_test(part)], scope)
        literals = tuple(Signed(*split_sign(part)) for part in parts if not _is_test(part))
        self._emit(scope, literals, len(literals) - 1)

    def _between(self, least: int, most: int, members: Sequence[Term], scope: _Scope) -> None:
        self.at_most(most, members, scope)
        self.at_most(len(members) - least, [negate(member) for member in members], scope)

    def _outside(self, least: int, most: int, members: Sequence[Term], scope: _Scope) -> None:
        size = len(members)
        if most >= size:
            self.at_most(least - 1, members, scope)
        elif least <= 0:
            self._between(most + 1, size, members, scope)
        elif least == 1 and most == size - 1:
            for member, following in zip(members, [*members[1:], members[0]], strict=True):
                self._entail(1, [_quoted(member)], [following], scope)
        else:
            enough = self.given([(ANDOR, least, size, *members)], scope)
            self._between(most + 1, size, members, enough)

    def _entail(
        self, needed: int, antecedents: Sequence[Term], consequents: Sequence[Term], scope: _Scope
    ) -> None:
        if needed == 1:
            alternatives = [case for each in antecedents for case in _any_of(each)]
        else:
            alternatives = [(ANDOR, needed, len(antecedents), *antecedents)]
        first = len(self.rules)
        for alternative in alternatives:
            self._conclude(alternative, consequents, scope)
        # A rule that builds terms waits for belief, and an `or` can be believed when no part is.
        if len(alternatives) > 1 and any(map(builds_terms, self.rules[first:])):
            self._conclude(disjunction(alternatives), consequents, scope)

    def _conclude(self, antecedent: Term, consequents: Sequence[Term], scope: _Scope) -> None:
        narrowed = self.given([antecedent], scope, written=True)
        for consequent in consequents:
            self.hold(consequent, narrowed)

    def _quantify(self, formula: Compound, scope: _Scope) -> None:
        bound = {v for guard in scope.guards if guard.positive for v in free_variables(guard.atom)}
        if bound.issuperset(free := free_variables(formula)):
            # An antecedent with free variables cannot be put in order, and matches as written.
            written = with_standard_names(formula)
            ordered = written if free else with_sorted_members(written)
            for each in dict.fromkeys([ordered, written]):
                self._emit(scope, (Signed((QUOTED, each), False),), 0)
        names: Bindings = {old: self._fresh(old) for old in bound_by(formula)}
        if any(old is not new for old, new in names.items()):
            formula = tuple(substitute(part, names) for part in formula)
        if formula[0] is ALL:
            self.hold(formula[2], scope)
            return
        _, least, most, total, _, restrictions, claims = formula
        scope = self.given([_quoted(each) for each in restrictions[1:]], scope, written=True)
        claim = conjunction(claims[1:])
        ceilings: list[tuple[Term, Term]] = [] if most is BLANK else [(most, claim)]
        if least is not BLANK and total is not BLANK:
            ceilings.append((substitute((Op.MINUS, total, least), {}), negate(claim)))
        self._count(ceilings, formula, scope)

    def _count(self, ceilings: list[tuple[Term, Term]], nexists: Compound, scope: _Scope) -> None:
        """Each ceiling is a bound, and the claim that at most so many of the things make true."""
        both_ways: dict[Term, Term] = {}
        if sum(bound != 0 for bound, _ in ceilings) == 2 and _is_compound(claim := ceilings[0][1]):
            # With one atom for the claim, the solver can see that each thing counts just once.
            literal = self._literal(claim, scope)
            self.hold(claim, scope._replace(guards=(*scope.guards, literal)))
            both_ways = {claim: literal.formula, ceilings[1][1]: negate(literal.formula)}
        name = None
        for bound, claim in ceilings:
            if bound == 0:
                self.hold(negate(claim), scope)
                continue
            described = conjunction([*nexists[5][1:], claim])
            name = Counted(described, free_variables(nexists), bound_by(nexists), name)
            counted = Signed((name, bound, *name.variables), False)
            self._emit(self.given([both_ways.get(claim, claim)], scope), (counted,), 0)

    def _fresh(self, variable: Var) -> Var:
        while variable in self._taken:
            variable = Var(variable.name + "'")
        self._taken.add(variable)
        return variable

    def _literal(self, formula: Term, scope: _Scope) -> Signed:
        """A literal that is true whenever the formula is."""
        if not _is_nested(formula) and not _is_test(formula):
            return Signed(*split_sign(formula))
        # The new atom is false when all others are, so that it needs no instances until they do.
        positive = not true_by_default(formula)
        name = Nested(formula if positive else negate(formula), tuple(free_variables(formula)))
        atom = (name, *name.variables)
        self.hold(
            negate(formula), scope._replace(guards=(*scope.guards, Signed(atom, not positive)))
        )
        return Signed(atom, positive)

    def _emit(self, scope: _Scope, members: tuple[Signed, ...], bound: int) -> None:
        atoms = [literal.atom for literal in (*scope.guards, *members)]
        variables = tuple(free_variables((GROUP, *atoms, *scope.tests)))
        if not variables and not all(solve_test(test, {}) for test in scope.tests):
            return
        tests = (*scope.tests, *_members_differ(scope.guards, members)) if variables else ()
        if not atoms and not variables:
            # Plain falsehood, as two rules, so that every constraint has an atom to be found by.
            for sign in (True, False):
                self._emit(scope, (Signed(ABSURD, sign),), 0)
            return
        rule = Rule(variables, tests, scope.guards, scope.antecedents, members, bound)
        if variables:
            _check_arithmetic(rule)
        self.rules.append(rule)


def _doublings(formula: Term) -> int:
    """How deeply connectives nest that, like `xor`, compile each member once for each sign."""
    if type(formula) is not tuple or not (formula[0] is GROUP or formula[0] in CONNECTIVES):
        return 0
    is_two_way = formula[0] in (ANDOR, THRESH) and formula[1] > 0 and formula[2] < len(formula) - 3
    return is_two_way + max(map(_doublings, formula))


def true_by_default(formula: Term) -> bool:
    """The formula's value when every atom is false."""
    if type(formula) is not tuple or formula[0] not in CONNECTIVES:
        return False
    functor = formula[0]
    if functor is NOT:
        return not true_by_default(formula[1])
    if functor is ENTAILS:
        applies = sum(map(true_by_default, formula[2][1:])) >= formula[1]
        return not applies or all(map(true_by_default, formula[3][1:]))
    if functor in QUANTIFIERS:
        return False
    within: bool = formula[1] <= sum(map(true_by_default, formula[3:])) <= formula[2]
    return within == (functor is ANDOR)


def _is_test(formula: Term) -> bool:
    return functor_of(split_sign(formula)[0]) in TESTS


def _is_nested(formula: Term) -> bool:
    return functor_of(split_sign(formula)[0]) in CONNECTIVES


def _is_compound(formula: Term) -> bool:
    """Whether it is more than one literal or test, once any `and` of one is seen through."""
    parts = _all_of(formula)
    return len(parts) > 1 or any(map(_is_nested, parts))


def _plain_test(test: Term) -> Term:
    """`~(x != y)` as `x = y`, which can bind."""
    body, affirmed = split_sign(test)
    return (EQUAL, *parts_of(body)[1:]) if functor_of(body) is UNEQUAL and not affirmed else test


def _all_of(formula: Term) -> list[Term]:
    """The parts that must all hold for the formula to: of an `and`, a `nor` or a denied `or`."""
    body, affirmed = split_sign(formula)
    if type(body) is not tuple or body[0] is not ANDOR:
        return [formula]
    least, most, members = body[1], body[2], body[3:]
    size = len(members)
    if (least == size) if affirmed else (least, most) == (0, size - 1):
        return [part for member in members for part in _all_of(member)]
    if (most == 0) if affirmed else (least, most) == (1, size):
        return [part for member in members for part in _all_of(negate(member))]
    return [formula]


def _any_of(formula: Term) -> list[Term]:
    return [negate(part) for part in _all_of(negate(formula))]


def _quoted(antecedent: Term, affirmed: bool = True) -> Term:
    """An antecedent with an atom in place of each quantified formula in it."""
    if type(antecedent) is not tuple or antecedent[0] not in CONNECTIVES | {GROUP}:
        return antecedent
    functor = antecedent[0]
    if functor in QUANTIFIERS:
        if not affirmed:
            raise _negated_quantifier(antecedent)
        return quote(antecedent)
    only_gains = functor is ANDOR and antecedent[2] >= len(antecedent) - 3
    return tuple(_quoted(part, affirmed and only_gains) for part in antecedent)


def _negated_quantifier(formula: Compound) -> InputError:
    name = "nexists" if formula[0] is NEXISTS else "all"
    return InputError(
        f"`{name}` cannot be negated, as it is here: {show(formula)}. "
        "To say that something exists, name it with a Skolem constant or function"
    )


def _members_differ(guards: Sequence[Signed], members: Sequence[Signed]) -> list[Term]:
    """Tests that keep apart the members of each set that the rule matches."""
    matched = [literal.atom for literal in members if literal.positive]
    return [
        (UNEQUAL, one, other)
        for atom in (*(guard.atom for guard in guards), *matched)
        for argument in parts_of(atom)
        if type(argument) is TermSet and free_variables(argument)
        for i, one in enumerate(argument.members)
        for other in argument.members[:i]
    ]


def _check_arithmetic(rule: Rule) -> None:
    atoms = [parts_of(literal.atom)[1:] for literal in rule.literals]
    sums = arithmetic_in((GROUP, *((GROUP, *arguments) for arguments in atoms), *rule.tests))
    if not sums:
        return
    binders = [each for each in rule.literals if each.positive or each in rule.antecedents]
    if is_on_demand(rule):
        binders = list(rule.literals)  # The question gives values too.
    bound = {variable for each in binders for variable in bindable_variables(each.atom)}
    bound = bound_through(rule.tests, bound)
    for sum_ in sums:
        for variable in free_variables(sum_):
            if variable not in bound:
                raise InputError(
                    f"nothing gives {variable.name} a value for {show(sum_)}; "
                    "add an antecedent that binds it"
                )
