"""Random small knowledge bases, as terms."""

from itertools import product

from kr.terms import (
    ALL,
    ANDOR,
    BLANK,
    ENTAILS,
    GROUP,
    NEXISTS,
    THRESH,
    UNEQUAL,
    Var,
    free_variables,
    negate,
)

X, Y = Var("x"), Var("y")
PEOPLE = ("a", "b")
ARITIES = {"p": 0, "q": 0, "P": 1, "Q": 1, "S": 1, "R": 2}
# Told first, so that the individuals stay the same whatever else is dropped.
CAST = [("Known", person) for person in PEOPLE]
ATOMS = [
    (name, *arguments)
    for name, arity in ARITIES.items()
    for arguments in product(PEOPLE, repeat=arity)
]


def atom(rng, variables=()):
    name = rng.choice(list(ARITIES))
    choices = [*variables, *variables, *PEOPLE] if variables else PEOPLE
    return (name, *(rng.choice(choices) for _ in range(ARITIES[name])))


def literal(rng, variables=()):
    chosen = atom(rng, variables)
    return negate(chosen) if rng.random() < 0.35 else chosen


def compound(rng, variables=(), depth=2):
    """A formula with no quantifier."""

    def members(least, most):
        return [
            compound(rng, variables, depth - 1)
            if depth > 1 and rng.random() < 0.25
            else literal(rng, variables)
            for _ in range(rng.randint(least, most))
        ]

    kind = rng.random()
    if kind < 0.5:
        antecedents = members(1, 3)
        needed = rng.choice([1, len(antecedents), rng.randint(1, len(antecedents))])
        formula = (ENTAILS, needed, (GROUP, *antecedents), (GROUP, *members(1, 2)))
    else:
        listed = members(2, 4)
        least = rng.randint(0, len(listed))
        formula = (
            ANDOR if kind < 0.85 else THRESH,
            least,
            rng.randint(least, len(listed)),
            *listed,
        )
    return negate(formula) if rng.random() < 0.08 else formula


def closed(formula):
    variables = free_variables(formula)
    return (ALL, (GROUP, *variables), formula) if variables else formula


def numerical(rng, outer=()):
    def about_y():
        found = literal(rng, (*outer, Y))
        return found if Y in free_variables(found) else about_y()

    least, most, total = rng.choice(
        [(BLANK, 1, BLANK), (BLANK, 0, BLANK), (1, 1, 2), (1, 2, 2), (1, BLANK, 2), (2, BLANK, 2)]
    )
    return (NEXISTS, least, most, total, (GROUP, Y), (GROUP, about_y()), (GROUP, about_y()))


def hypothesis(rng):
    kind = rng.random()
    if kind < 0.4:
        return literal(rng)
    if kind < 0.6:
        return compound(rng)
    if kind < 0.83:
        return closed(compound(rng, rng.choice([(X,), (X, Y)])))
    if kind < 0.88:
        antecedents = (GROUP, ("R", X, Y), (UNEQUAL, X, Y))
        return closed((ENTAILS, 2, antecedents, (GROUP, literal(rng, (X, Y)))))
    if kind < 0.95:
        return numerical(rng)
    return closed((ENTAILS, 1, (GROUP, literal(rng, (X,))), (GROUP, numerical(rng, (X,)))))
