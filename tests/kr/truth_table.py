"""The meaning of a formula by brute force: one bit for each assignment to the atoms."""

from itertools import product

from kr.matching import substitute
from kr.terms import ALL, ANDOR, BLANK, ENTAILS, NEXISTS, NOT, THRESH, UNEQUAL, conjunction
from tests.kr.generate import ATOMS, PEOPLE

ROWS = 1 << len(ATOMS)
EVERY = (1 << ROWS) - 1
COLUMNS = {
    atom: sum(1 << row for row in range(ROWS) if row >> position & 1)
    for position, atom in enumerate(ATOMS)
}


def between(least, most, tables):
    """The rows in which from `least` to `most` of the tables are true."""
    exactly = [EVERY]
    for table in tables:
        exactly = [
            (same & ~table) | (fewer & table)
            for same, fewer in zip([*exactly, 0], [0, *exactly], strict=True)
        ]
    return sum(exactly[least : most + 1])


def instances(variables, formula):
    return [
        models(substitute(formula, dict(zip(variables[1:], values, strict=True))))
        for values in product(PEOPLE, repeat=len(variables) - 1)
    ]


def models(formula):
    functor = formula[0]
    if functor is NOT:
        return EVERY & ~models(formula[1])
    if functor in (ANDOR, THRESH):
        within = between(formula[1], formula[2], map(models, formula[3:]))
        return within if functor is ANDOR else EVERY & ~within
    if functor is ENTAILS:
        applies = between(formula[1], len(formula[2]), map(models, formula[2][1:]))
        return (EVERY & ~applies) | models(conjunction(formula[3][1:]))
    if functor is ALL:
        cases = instances(formula[1], formula[2])
        return between(len(cases), len(cases), cases)
    if functor is NEXISTS:
        _, least, most, total, variables, (_, r), (_, q) = formula
        table = EVERY
        if most is not BLANK:
            table &= between(0, most, instances(variables, conjunction([r, q])))
        if least is not BLANK:
            table &= between(0, total - least, instances(variables, conjunction([r, (NOT, q)])))
        return table
    if functor is UNEQUAL:
        return EVERY * (formula[1] != formula[2])
    return EVERY if functor == "Known" else COLUMNS[formula]


def models_of_all(formulas):
    table = EVERY
    for formula in formulas:
        table &= models(formula)
    return table


def entails(table, formula):
    return table & ~models(formula) == 0


def greedy(ranked):
    """Each formula that is consistent with those kept before it."""
    kept, table = [], EVERY
    for formula in ranked:
        if table & models(formula):
            table &= models(formula)
            kept.append(formula)
    return kept
