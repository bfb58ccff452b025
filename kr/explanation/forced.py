"""Steps that counting took, read off the network with the reasoner's own atoms left out."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import is_of_someone
from kr.engine.instances import Instance
from kr.engine.network import Constraint, Literal, premises
from kr.engine.reasoner import Reasoner
from kr.explanation.steps import By, Step
from kr.records import NamedTuple
from kr.terms import Term, Var


class Push(NamedTuple):
    """A constraint that leaves a literal no choice, once these others hold."""

    constraint: Constraint
    given: Sequence[Literal]


def literal_in(reasoner: Reasoner, fact: tuple[Term, bool]) -> Literal | None:
    atom = reasoner.ground.find(fact[0])
    return None if atom is None else atom.yes if fact[1] else atom.no


def is_hidden(literal: Literal) -> bool:
    """Whether no text could name the literal."""
    atom = literal.atom
    return atom.relation.private or is_of_someone(atom.row)


def forcing(literal: Literal) -> Push | None:
    """What makes a literal true by counting alone, though it may be too wide to have forced it."""
    if literal.forced and literal.atom.reason is not None:
        return Push(literal.atom.reason, premises(literal))
    if literal.atom.reason is None and (wide := literal.opposite.is_ruled_out()):
        return Push(wide, wide.true_literals())
    return None


def unfolded(
    pushes: Sequence[Push],
    push_for: Callable[[Literal], Push | None],
    is_shown: Callable[[Literal], bool],
) -> tuple[list[Literal], list[Hypothesis]]:
    """The shown literals and the hypotheses behind some pushes, looking through other literals."""
    shown: list[Literal] = []
    origins = dict.fromkeys(push.constraint.origin for push in pushes)
    pending = [literal for push in pushes for literal in push.given][::-1]
    seen: set[Literal] = set()
    while pending:
        literal = pending.pop()
        if literal in seen:
            continue
        seen.add(literal)
        if is_shown(literal):
            shown.append(literal)
        elif push := push_for(literal):
            origins[push.constraint.origin] = None
            pending += reversed(push.given)
    return shown, [origin for origin in origins if origin is not None]


def step_by(formula: Term, push: Push, push_for: Callable[[Literal], Push | None]) -> Step:
    """The step that a push amounts to."""
    shown, origins = unfolded([push], push_for, lambda each: not is_hidden(each))
    given = tuple(each.formula for each in shown)
    rules = tuple(origin.formula for origin in origins)
    return Step(formula, By.RULE if rules else By.SET, given, rules, values=values_in(push))


def values_in(push: Push) -> tuple[tuple[Var, Term], ...]:
    """Those of a rule's variables, if the push is by an instance and a text could name them."""
    instance = push.constraint
    if not isinstance(instance, Instance) or is_of_someone(instance.values):
        return ()
    return tuple(instance.bindings.items())
