"""The meaning of a formula by brute force: one bit for each assignment to the atoms."""

from itertools import product

from kr.matching import substitute
from kr.terms import ALL, ANDOR, BLANK, ENTAILS, NEXISTS, NOT, THRESH, UNEQUAL, conjunction
from tests.kr.generate import ATOMS, PEOPLE


class TruthTable:
    def __init__(self, atoms):
        self.every = (1 << (1 << len(atoms))) - 1
        # Column i has 2**i ones after every 2**i zeros.
        self.columns = {
            atom: self.every // ((1 << (1 << i)) + 1) << (1 << i) for i, atom in enumerate(atoms)
        }

    def between(self, least, most, tables):
        """The rows in which from `least` to `most` of the tables are true."""
        exactly = [self.every]
        for table in tables:
            exactly = [
                (same & ~table) | (fewer & table)
                for same, fewer in zip([*exactly, 0], [0, *exactly], strict=True)
            ]
        return sum(exactly[least : most + 1])

    def instances(self, variables, formula):
        return [
            self.models(substitute(formula, dict(zip(variables[1:], values, strict=True))))
            for values in product(PEOPLE, repeat=len(variables) - 1)
        ]

    def models(self, formula):
        functor, every, models, between = formula[0], self.every, self.models, self.between
        if functor is NOT:
            return every & ~models(formula[1])
        if functor in (ANDOR, THRESH):
            within = between(formula[1], formula[2], map(models, formula[3:]))
            return within if functor is ANDOR else every & ~within
        if functor is ENTAILS:
            applies = between(formula[1], len(formula[2]), map(models, formula[2][1:]))
            return (every & ~applies) | models(conjunction(formula[3][1:]))
        if functor is ALL:
            cases = self.instances(formula[1], formula[2])
            return between(len(cases), len(cases), cases)
        if functor is NEXISTS:
            _, least, most, total, variables, (_, r), (_, q) = formula
            table = every
            if most is not BLANK:
                table &= between(0, most, self.instances(variables, conjunction([r, q])))
            if least is not BLANK:
                others = self.instances(variables, conjunction([r, (NOT, q)]))
                table &= between(0, total - least, others)
            return table
        if functor is UNEQUAL:
            return every * (formula[1] != formula[2])
        return every if functor == "Known" else self.columns[formula]

    def models_of_all(self, formulas):
        table = self.every
        for formula in formulas:
            table &= self.models(formula)
        return table

    def entails(self, table, formula):
        return table & ~self.models(formula) == 0


USUAL = TruthTable(ATOMS)
EVERY, COLUMNS = USUAL.every, USUAL.columns
models, models_of_all, entails = USUAL.models, USUAL.models_of_all, USUAL.entails


def greedy(ranked):
    """Each formula that is consistent with those kept before it."""
    kept, table = [], EVERY
    for formula in ranked:
        if table & models(formula):
            table &= models(formula)
            kept.append(formula)
    return kept
