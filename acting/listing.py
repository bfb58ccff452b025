"""What a mind believes, and how a listing shows it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kr.formulas import signature
from kr.matching import substitute
from kr.schemas import is_about_acts
from kr.syntax import show
from kr.terms import CONNECTIVES, Term, Var, functor_of, negate, sort_key, split_sign

if TYPE_CHECKING:
    from acting.core import Core

# How much is shown with a belief: its name; its name and its support; neither.
DISPLAYS = ("normal", "expert", "unlabeled")


def beliefs_of(core: Core) -> list[Term]:
    """The hypotheses from old to new, then the literals that open questions would add."""
    core.beliefs.catch_up()
    reasoner, questions = core.reasoner, core.questions
    derived: list[Term] = []
    for name, size, *sets in list(reasoner.ground.relations):
        if type(name) is str and not sets:
            atom = (name, *(Var(f"x{n}") for n in range(1, size))) if size else name
            derived += [substitute(atom, each) for each in questions.solutions(atom, {})]
            derived += [negate(substitute(atom, each)) for each in questions.denials(atom)]
    derived = [each for each in derived if each not in reasoner.hypotheses]
    derived.sort(key=lambda literal: sort_key(split_sign(literal)[0]))
    return [*(each.formula for each in reasoner.in_order()), *derived]


def is_proposition(core: Core, term: Term) -> bool:
    """Whether the term is of a kind that the mind's hypotheses assert or deny."""
    if functor_of(term) in CONNECTIVES or is_about_acts(term):
        return True
    return signature(term) in core.reasoner.ground.relations


def labelled(core: Core, term: Term, believed: bool = False) -> str:
    """The term after its name, if it has one, which ends in `!` for a belief."""
    name = None if core.settings["display"] == "unlabeled" else core.wffs.name_of(term)
    return f"{name}{'!' * believed}: {show(term)}" if name else show(term)


def supports(core: Core, beliefs: Iterable[Term]) -> list[list[Term]] | None:
    """For each belief the hypotheses that it rests on, if `expert` has asked for them."""
    if core.settings["display"] != "expert":
        return None
    from acting.explaining.conditions import ConditionProver

    prover = ConditionProver(core)
    return [prover.proof([belief]).hypotheses for belief in beliefs]


def support_lines(belief: Term, support: list[Term]) -> list[str]:
    if support == [belief]:
        return ["  a hypothesis"]
    return [f"  from {show(hypothesis)}" for hypothesis in support]
