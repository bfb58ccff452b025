"""The ways in which a formula could give a literal, and what each of them needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kr.arithmetic import is_arithmetic
from kr.matching import is_ground, matches, reductions
from kr.records import NamedTuple
from kr.terms import (
    ALL,
    ANDOR,
    BLANK,
    CONNECTIVES,
    ENTAILS,
    EQUAL,
    GROUP,
    NEXISTS,
    Bindings,
    Compound,
    Number,
    Op,
    Term,
    Var,
    conjunction,
    conjuncts,
    functor_of,
    negate,
    row_of,
    split_sign,
)


class Way(NamedTuple):
    """The literal follows where `needs` hold. Under `nexists` the others must be counted too."""

    bindings: Bindings
    needs: tuple[Term, ...]
    counts: bool = False
    backwards: bool = False


def ways_to(goal: Term, formula: Term) -> Iterator[Way]:
    """Forward and by contraposition. Arguments of the goal that have variables match anything."""
    body, affirmed = split_sign(formula)
    if type(body) is not tuple or body[0] not in CONNECTIVES:
        atom, positive = split_sign(goal)
        if positive == affirmed:
            yield from _fitting(body, atom)
    elif body[0] is ALL:
        yield from ways_to(goal, body[2])
    elif body[0] is NEXISTS:
        yield from _through_nexists(goal, body)
    elif body[0] is not ENTAILS:
        yield from _through_count(goal, body, within=(body[0] is ANDOR) == affirmed)
    elif affirmed:
        yield from _through_arrow(goal, body)


def _through_arrow(goal: Term, arrow: Compound) -> Iterator[Way]:
    _, needed, (_, *antecedents), (_, *consequents) = arrow
    for consequent in consequents:
        for way in ways_to(goal, consequent):
            yield from _needing(way, (needed, antecedents))
    for position, antecedent in enumerate(antecedents):
        for way in ways_to(goal, negate(antecedent)):
            others = antecedents[:position] + antecedents[position + 1 :]
            backwards = way._replace(backwards=True)
            yield from _needing(backwards, (needed - 1, others), (1, _denials(consequents)))


def _through_count(goal: Term, formula: Compound, within: bool) -> Iterator[Way]:
    _, least, most, *members = formula
    size = len(members)
    # How many of the other members must be true, and how many false, to leave one no choice.
    to_affirm = (0, size - least) if within else (least, size - 1 - most)
    to_deny = (most, 0) if within else (least - 1, size - most)
    for position, member in enumerate(members):
        for outcome, (true, false) in ((member, to_affirm), (negate(member), to_deny)):
            for way in ways_to(goal, outcome):
                others = members[:position] + members[position + 1 :]
                yield from _needing(way, (true, others), (false, _denials(others)))


def _through_nexists(goal: Term, nexists: Compound) -> Iterator[Way]:
    _, least, most, total, _, (_, *restrictions), (_, *claims) = nexists
    outcomes: list[Term] = [conjunction(claims)] * (BLANK not in (least, total))
    outcomes += [negate(conjunction(claims))] * (most is not BLANK)
    for outcome in outcomes:
        for way in ways_to(goal, outcome):
            others = [each for each in restrictions if each not in claims]
            yield from _needing(way._replace(counts=True), (len(others), others))


def _denials(formulas: Sequence[Term]) -> list[Term]:
    return [negate(formula) for formula in formulas]


def _needing(way: Way, *quotas: tuple[int, Sequence[Term]]) -> Iterator[Way]:
    """The way with more needs, each at least so many of some formulas, unless that cannot be."""
    if all(least <= len(formulas) for least, formulas in quotas):
        wanted = [
            (ANDOR, least, len(formulas), *formulas) for least, formulas in quotas if least > 0
        ]
        yield way._replace(needs=(*conjuncts(conjunction(wanted)), *way.needs))


def _fitting(head: Term, atom: Term) -> list[Way]:
    if type(head) is Var:
        return [Way({head: atom}, ())]
    if type(head) is not type(atom) or len(row_of(head)) != len(row_of(atom)):
        return []
    pairs = [pair for pair in zip(row_of(head), row_of(atom), strict=True) if is_ground(pair[1])]
    sums: list[Compound] = []
    pattern = (GROUP, *(_without_sums(part, sums) for part, _ in pairs))
    values = (GROUP, *(value for _, value in pairs))
    found = matches(pattern, values, {}) or reductions(pattern, values, {})
    if not found and is_ground(head):
        found = reductions(values, pattern, {})
    return [Way(_solved(sums, bindings), tuple(sums)) for bindings in found[:1]]


def _solved(equations: list[Compound], bindings: Bindings) -> Bindings:
    """From `x + 1 = 4`, that x is 3: so what is missing can be named."""
    for _, calculation, result in equations:
        value = bindings.get(result)
        if isinstance(value, Number):
            match calculation:
                case (Op.PLUS, Var() as unknown, int(step)) | (
                    Op.PLUS,
                    int(step),
                    Var() as unknown,
                ):
                    bindings.setdefault(unknown, value - step)
                case (Op.MINUS, Var() as unknown, int(step)):
                    bindings.setdefault(unknown, value + step)
    return bindings


def _without_sums(term: Term, equations: list[Compound]) -> Term:
    """`Num(x + 1)` can be matched only as `Num(v)`, with `x + 1 = v` among the needs."""
    if is_arithmetic(term):
        result = Var(f"={len(equations)}")
        equations.append((EQUAL, term, result))
        return result
    if type(term) is tuple and functor_of(term) not in CONNECTIVES:
        return tuple(_without_sums(part, equations) for part in term)
    return term
