"""How a chance comes about, as data for an explanation."""

from __future__ import annotations

from fractions import Fraction

from kr.arithmetic import is_too_long
from kr.engine.hypothesis import Hypothesis
from kr.errors import Place
from kr.records import NamedTuple
from kr.syntax import show
from kr.terms import Term


class Bounds(NamedTuple):
    """The least and the greatest chance that the priors allow: equal when they settle it."""

    low: Fraction
    high: Fraction

    def __repr__(self) -> str:
        # Python refuses to print a whole number of thousands of digits.
        low, high = (show(each) if is_too_long(each) else repr(each) for each in self)
        return f"Bounds(low={low}, high={high})"


class PriorUsed(NamedTuple):
    """One instance of the `prior` statement at `place`.

    It has one share, unless it is a `prior one`. Things not yet named may hold the rest of that.
    """

    place: Place
    shares: tuple[tuple[Term, Fraction], ...]
    given: Term | None


class Arrangement(NamedTuple):
    """One way that things could be, with its chance before the evidence rules any way out.

    `literals` has one entry for each prior's undecided atom, and for a `prior one` only the true
    member, if that has a name. `factors` multiply to the weight: one for each literal, and then
    one for each observed atom with a conditional prior. `holds` says whether the formula is true
    this way, or is None if the way leaves that open.
    """

    literals: tuple[Term, ...]
    factors: tuple[Fraction, ...]
    weight: Fraction
    holds: bool | None


class Working(NamedTuple):
    """`evidence` is the hypotheses that bear on the formula, from old to new.

    `ways` is None if there are too many to list. `total` is the weight of all the ways, listed or
    not, so that `bounds.low * total` is that of the ways in which the formula holds. If the
    formula is believed or believed false, `is_decided` is set, and there are no priors or ways.
    `missing` has the atoms that a prior is given, and that nothing settles.
    """

    bounds: Bounds
    priors: tuple[PriorUsed, ...]
    evidence: tuple[Hypothesis, ...]
    ways: tuple[Arrangement, ...] | None
    total: Fraction
    is_decided: bool = False
    missing: tuple[Term, ...] = ()
