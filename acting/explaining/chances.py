"""`why chance`: the priors, the evidence, the ways that things could be, and the quotient."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import TYPE_CHECKING, TypeVar

from acting.conditions.solver import Conditions
from acting.explaining.conditions import ConditionEnglish, prover_of
from acting.worked import WorkedChance
from kr.chance.working import Arrangement, PriorUsed, Working
from kr.explanation.english import listed
from kr.explanation.outline import outline
from kr.figures import figure, significant, span
from kr.formulas import has_quantifier
from kr.syntax import show
from kr.terms import Term, negate, row_of, split_given, split_sign

if TYPE_CHECKING:
    from pathlib import Path

T = TypeVar("T")

_UNNAMED = " something not yet named"
_MOST_LINES = 20
_MOST_FACTORS = 16
_WIDEST_WAY = 60
_VERDICTS = {True: "It holds in", None: "It may or may not hold in", False: "It fails in"}


def worked_chance(conditions: Conditions, library: Sequence[Path], question: Term) -> WorkedChance:
    working, given = conditions.chances.working(question), split_given(question)[1]
    if given is not None:
        held = conditions.kb.hypotheses
        working = working._replace(evidence=tuple(e for e in working.evidence if e.key in held))
    lines = _Account(conditions, library, question, working).lines()
    return WorkedChance(question, working, "\n".join(lines))


class _Account:
    def __init__(
        self, conditions: Conditions, library: Sequence[Path], question: Term, working: Working
    ) -> None:
        self._conditions = conditions
        self._english = ConditionEnglish(conditions, library)
        self._subject, self._given = split_given(question)
        self._working = working

    def lines(self) -> Iterator[str]:
        working = self._working
        given = "" if self._given is None else f", given {self._named(self._given, '')},"
        yield f"The chance {self._named(self._subject, 'of ')}{given} is {span(*working.bounds)}."
        if working.is_decided:
            yield from self._certainty()
        elif not working.priors:
            yield "I have no prior that bears on it, and I do not guess."
        else:
            yield "I start from these priors:"
            yield from _cut(working.priors, self._prior)
            yield from self._evidence()
            yield from self._too_many() if working.ways is None else self._ways(working.ways)
            yield from self._quotient()

    def _named(self, formula: Term, preposition: str) -> str:
        """English needs a `that`, and a formula as it is written does not."""
        clause = self._english.clause(formula)
        return f"{preposition}{clause}" if clause == show(formula) else f"that {clause}"

    def _certainty(self) -> Iterator[str]:
        """A presumption would prove nothing about a chance."""
        sure = self._subject if self._working.bounds.low else negate(self._subject)
        prover, leaving_out = prover_of(self._conditions), self._conditions.kb.defaults.leaving_out
        can_be_believed = self._working.bounds.low or not has_quantifier(sure)
        if can_be_believed and leaving_out(lambda: prover.believes(sure)):
            yield from leaving_out(lambda: outline(prover.proof([sure]), self._english))
        else:
            yield from self._evidence()
            yield "That settles it by logic alone."

    def _prior(self, prior: PriorUsed) -> str:
        possible = [(member, share) for member, share in prior.shares if share] or prior.shares
        shares = [f"{_amount(share, 6)} {self._named(p, 'for ')}" for p, share in possible]
        if len(shares) > _MOST_FACTORS:
            shares[3:] = [f"so on for {len(shares) - 3:,} more"]
        given = "" if prior.given is None else f", if {self._english.clause(prior.given)}"
        return f"{listed(shares)}{given}{self._english.cite(prior.place)}"

    def _evidence(self) -> Iterator[str]:
        english = self._english
        if known := self._working.evidence:
            yield "I know that:"
            yield from _cut(known, lambda e: english.clause(e.formula) + english.cite(e.place))
        if self._given is not None:
            yield f"I suppose that {english.clause(self._given)}."

    def _too_many(self) -> Iterator[str]:
        total = _amount(self._working.total)
        yield f"I do not list the ways that things could be. Together they weigh {total}."

    def _ways(self, ways: Sequence[Arrangement]) -> Iterator[str]:
        names, legend = self._short_names(ways)
        yield from legend
        count = "is one way" if len(ways) == 1 else f"are {len(ways)} ways"
        yield f"There {count} that things could be. I weigh each by multiplying its chances."
        rows = _aligned([[_literal(e, names) for e in way.literals] or [_UNNAMED] for way in ways])
        products = _aligned([[_product(way.factors)] for way in ways])
        table = list(zip(ways, rows, products, strict=True))
        for verdict, words in _VERDICTS.items():
            if some := [each for each in table if each[0].holds is verdict]:
                weight = _amount(sum((way.weight for way, _, _ in some), Fraction()))
                yield f"{words} {len(some)}, of weight {weight}{' in all' * (len(some) > 1)}:"
            for way, row, product in some:
                working = f"{product} = " * (len(way.factors) > 1)
                yield f"  {row}   {working}{_amount(way.weight)}"

    def _short_names(self, ways: Sequence[Arrangement]) -> tuple[dict[Term, str], list[str]]:
        """Names for the atoms, unless they are short already, and the lines that explain them."""
        literals = dict.fromkeys(each for way in ways for each in way.literals)
        atoms = dict.fromkeys(split_sign(each)[0] for each in literals)
        is_glossed = any(map(self._english.glossary.gloss, atoms))
        width = max(sum(len(show(each)) + 2 for each in way.literals) for way in ways)
        if width <= _WIDEST_WAY and not is_glossed:
            return {}, []
        rows = {each: row_of(each) for each in literals}
        (functor, size), *others = {(row[0], len(row)) for row in rows.values()}
        if size == 3 and not others and not is_glossed:
            pairs = {atom: f"{show(row[1])}={show(row[2])}" for atom, row in rows.items()}
            return pairs, [f"I write x=y for {show((functor, 'x', 'y'))}."]
        if len(atoms) > len(ascii_uppercase):
            return {}, []
        letters = dict(zip(atoms, ascii_uppercase, strict=False))
        legend = [f"  {letter}: {self._english.clause(atom)}" for atom, letter in letters.items()]
        return letters, ["I use these letters, with ~ for not:", *legend]

    def _quotient(self) -> Iterator[str]:
        (low, high), total = self._working.bounds, self._working.total

        def quotient(chance: Fraction) -> str:
            if total == 1:
                return figure(chance)
            return f"{_operand(chance * total)} / {_operand(total)} = {figure(chance)}"

        if low == high:
            yield f"So the chance is {quotient(low)}."
        else:
            yield f"So the chance is at least {quotient(low)}, and at most {quotient(high)}."
            what = "something that"
            if missing := self._working.missing:
                what = f"whether {self._english.clause(missing[0])}, which"
            yield f"It also turns on {what} has no prior, and I do not guess."


def _amount(value: Fraction, digits: int = 4) -> str:
    """A simple fraction stays one, and a near certainty gets more digits."""
    if value.denominator < 100 and 10**digits % value.denominator:
        return f"{value.numerator}/{value.denominator}"
    return significant(value, 12 if value > Fraction(9999, 10000) else digits)


def _operand(value: Fraction, digits: int = 4) -> str:
    return f"({text})" if "/" in (text := _amount(value, digits)) else text


def _product(factors: Sequence[Fraction]) -> str:
    """A long one is written with powers, and then cut short."""
    if len(factors) <= _MOST_FACTORS:
        return " * ".join([_amount(factor, 6) for factor in factors])
    powers = [_operand(each, 6) + f" ** {n}" * (n > 1) for each, n in Counter(factors).items()]
    return " * ".join([*powers[:_MOST_FACTORS], *["..."] * (len(powers) > _MOST_FACTORS)])


def _literal(literal: Term, names: dict[Term, str]) -> str:
    atom, is_true = split_sign(literal)
    return f"{' ' if is_true else '~'}{names.get(atom) or show(atom)}"


def _aligned(rows: list[list[str]]) -> list[str]:
    widths: dict[int, int] = {}
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths.get(column, 0), len(cell))
    texts = [" ".join(map(str.ljust, row, widths.values())) for row in rows]
    width = max(map(len, texts))
    return [text.ljust(width) for text in texts]


def _cut(items: Sequence[T], describe: Callable[[T], str]) -> Iterator[str]:
    shown = items if len(items) <= _MOST_LINES else items[: _MOST_LINES - 1]
    yield from (f"  {describe(item)}" for item in shown)
    if hidden := len(items) - len(shown):
        yield f"  and {hidden:,} more"
