"""Random programs with a function, and two bounds on what they entail, found by brute force.

From above: a belief must hold in every model over two things, whichever function `f` names.
From below: the manual promises what follows from the instances over `a`, `b`, `f(a)` and `f(b)`,
where a rule that builds a term counts only once its antecedent follows.
"""

from itertools import product

from kr.matching import substitute
from kr.terms import ANDOR, ENTAILS, GROUP, THRESH, Var, free_variables, negate, subterms
from tests.kr.truth_table import TruthTable

X, Y = Var("x"), Var("y")
NAMED = ("a", "b")
BUILT = tuple(("f", name) for name in NAMED)
PAIRS = [("R", *pair) for pair in product(NAMED, repeat=2)]
SINGLES = [(name, thing) for name in "PQS" for thing in NAMED]
ATOMS = [*SINGLES, *PAIRS, *((name, thing) for name in "PQS" for thing in BUILT)]
SMALL, HERBRAND = TruthTable([*SINGLES, *PAIRS]), TruthTable(ATOMS)


def literal(rng, things, names="PPQQSSR"):
    name = rng.choice(names)
    plain = [each for each in things if type(each) is not tuple]
    atom = (
        (name, rng.choice(plain), rng.choice(plain)) if name == "R" else (name, rng.choice(things))
    )
    return negate(atom) if rng.random() < 0.3 else atom


def compound(rng, things, depth=2):
    def members(least, most):
        return [
            compound(rng, things, depth - 1)
            if depth > 1 and rng.random() < 0.2
            else literal(rng, things)
            for _ in range(rng.randint(least, most))
        ]

    listed, kind = members(2, 3), rng.random()
    least = rng.randint(0, len(listed))
    if kind < 0.3:
        formula = (ANDOR, 1, len(listed), *listed)
    elif kind < 0.6:
        given = listed[1:]
        formula = (ENTAILS, rng.randint(1, len(given)), (GROUP, *given), (GROUP, listed[0]))
    else:
        formula = (rng.choice([ANDOR, THRESH]), least, rng.randint(least, len(listed)), *listed)
    return negate(formula) if rng.random() < 0.15 else formula


def builder(rng):
    """A rule that affirms something of `f(x)`, and an instance of its antecedent to tell."""
    things = rng.choice([(X,), (X,), (X, Y)])
    given = [rng.choice([literal, compound])(rng, things) for _ in range(rng.choice([1, 1, 2, 3]))]
    needed = rng.randint(1, len(given))
    antecedent = (ANDOR, needed, len(given), *given)
    built = (rng.choice("PQS"), ("f", rng.choice(free_variables(antecedent))))
    example = substitute(antecedent, {each: rng.choice(NAMED) for each in things})
    return (ENTAILS, needed, (GROUP, *given), (GROUP, built)), example


def hypotheses(rng):
    kind = rng.random()
    if kind < 0.35:
        return builder(rng)[: rng.choice([1, 2, 2])]
    if kind < 0.6:
        return [rng.choice([literal, compound])(rng, rng.choice([(X,), (X,), (X, Y)]))]
    return [rng.choice([literal, compound])(rng, rng.choice([NAMED, NAMED + BUILT]))]


def instances(formula, things):
    variables = free_variables(formula)
    for values in product(things, repeat=len(variables)):
        yield substitute(formula, dict(zip(variables, values, strict=True)))


def interpreted(term, function):
    if type(term) is not tuple:
        return term
    parts = tuple(interpreted(part, function) for part in term)
    return function[parts[1]] if parts[0] == "f" else parts


def small_worlds(formulas):
    """Each meaning of `f`, with the models that the formulas then have."""
    for values in product(NAMED, repeat=len(NAMED)):
        function = dict(zip(NAMED, values, strict=True))
        cases = (each for formula in formulas for each in instances(formula, NAMED))
        yield function, SMALL.models_of_all(interpreted(each, function) for each in cases)


def may_believe(worlds, formula):
    return all(SMALL.entails(table, interpreted(formula, function)) for function, table in worlds)


def promised(formulas):
    """The models of the instances that the mind must use."""
    table, waiting = HERBRAND.every, []
    named = [each for each in BUILT if any(each in subterms(formula) for formula in formulas)]
    for formula in formulas:
        parts = list(subterms(formula))
        if ("f", X) in parts or ("f", Y) in parts:
            waiting += instances(formula, NAMED)
            continue
        things = NAMED if "R" in parts else (*NAMED, *named)
        table &= HERBRAND.models_of_all(instances(formula, things))
    while due := [
        rule
        for rule in waiting
        if HERBRAND.entails(table, (ANDOR, rule[1], len(rule[2]) - 1, *rule[2][1:]))
    ]:
        waiting = [rule for rule in waiting if rule not in due]
        table &= HERBRAND.models_of_all(due)
    return table
