"""The ground acts that could ever be done, with their conditions and effects, as terms."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from acting.conditions.solver import Conditions
from acting.plans.operators import ActSource, Operators, kind_of
from acting.plans.reachability import Reachability, Reached
from acting.plans.task import Effort
from acting.plans.translating import (
    Body,
    Disjunct,
    Helper,
    Terms,
    Translator,
    UnmodelledError,
    members,
)
from kr.excerpts import abridged
from kr.knowledge import sort_of
from kr.matching import is_ground, matches
from kr.schema_index import HeldSchema
from kr.terms import (
    EQUAL,
    GROUP,
    Compound,
    Term,
    TermSet,
    Var,
    conjunction,
    free_variables,
    functor_of,
    negate,
    parts_of,
    replaced,
    row_of,
    split_sign,
    subterms,
)

# Acts that calculate may reach ever more values, of which a search meets only a few.
_MOST_ROUNDS_OF_CALCULATING = 1_000
_MOST_ROWS_OF_CALCULATING = 1_000_000
_ROWS_A_STATE = 20
_BLOCKED = Helper("blocked")


class GroundAct:
    """It is possible in any of its `ways`. The rest is filed under the way that makes it apply."""

    __slots__ = ("costs", "effects", "forgets", "reveals", "ways")

    def __init__(self) -> None:
        self.ways: dict[Disjunct, None] = {}
        self.effects: list[tuple[Disjunct, Terms]] = []
        self.forgets: list[tuple[Disjunct, Terms]] = []
        self.reveals: list[tuple[Disjunct, Terms]] = []
        self.costs: list[tuple[Disjunct, Terms]] = []


def blocked(act: Term) -> Term:
    """Holds where a precondition that only some instances have is unmet."""
    return (_BLOCKED, act)


def changes_in(effect: Term, conditions: Conditions) -> tuple[list[Term], list[Term]]:
    """The literals that an effect gives, and the atoms that it forgets."""
    given, forgotten = list[Term](), list[Term]()
    for part in members(effect):
        is_forgetting = conditions.forgotten_by(part) is not None
        literal = parts_of(part)[1] if is_forgetting else part
        row = row_of(split_sign(literal)[0])
        if type(row[0]) is not str or TermSet in map(type, row):
            raise UnmodelledError(f"the effect {abridged(part)} is not a plain literal")
        (forgotten if is_forgetting else given).append(literal)
    return given, forgotten


class Grounding:
    """`held` are the facts that acts may change, and `goal` the ways that the goal could hold."""

    def __init__(
        self, conditions: Conditions, operators: Operators, goal: Term, effort: Effort
    ) -> None:
        self._conditions, self._operators, self._effort = conditions, operators, effort
        kb = conditions.kb
        changes = [changes_in(each.head[2], conditions) for each in kb.schemas["Effect"]]
        effects = [each for given, gone in changes for each in (*given, *gone, *map(negate, gone))]
        shown = [e for s in kb.schemas["Reveals"] for e in changes_in(s.head[2], conditions)[0]]
        self.influence = influence = kb.influence(effects, [*shown, *map(negate, shown)])
        if influence.is_higher_order or kb.distinct_variables or kb.concludes_about_acts:
            raise UnmodelledError("some rule could bear on anything")
        acts = (each.act for each in operators.generators)
        self._calculates = (
            any(map(_builds, effects))
            or any(EQUAL in subterms((GROUP, *each.parts)) for each in operators.generators)
            or any(map(_builds, acts))
        )
        self._rows = 0
        self._engine = engine = Reachability(conditions.solve, self._spend)
        self.translator = Translator(conditions, influence, engine)
        self.acts: dict[Term, GroundAct] = {}
        self.goal: dict[Disjunct, None] = {}
        facts = [each.formula for each in kb.in_order() if each.fact]
        self.held = [each for each in facts if sort_of(each) in influence.volatile]
        changing = [each for each in facts if sort_of(each) in influence.changing]
        self.lasting = set(changing).difference(self.held)
        has_sets = any(TermSet in map(type, row_of(split_sign(each)[0])) for each in changing)
        self.theory = kb.possibilities(self.held) if influence.is_ruled or has_sets else None
        self._translate(goal)
        self._reach(changing)

    def is_volatile(self, hypothesis: Term) -> bool:
        return sort_of(hypothesis) in self.influence.volatile

    def may_come_to_hold(self, literal: Term) -> bool:
        if (sort := sort_of(literal)) not in self.influence.changing:
            return False
        if not sort[2] and sort in self.influence.derived:
            return True
        return any(matches(literal, each, {}) for each in self._engine.reached)

    def _spend(self, rows: int) -> None:
        before, self._rows = self._rows, self._rows + rows
        if self._calculates and self._rows > _MOST_ROWS_OF_CALCULATING:
            raise UnmodelledError("the acts may reach ever more values")
        self._effort.spend(self._rows // _ROWS_A_STATE - before // _ROWS_A_STATE)

    def _translate(self, goal: Term) -> None:
        translator = self.translator
        translator.each_way(translator.body(goal, ()), (), lambda _, w: self.goal.setdefault(w))
        kinds: dict[tuple[Term, int], list[ActSource]] = {}
        for source in self._operators.generators:
            kinds.setdefault(kind_of(source.act), []).append(source)
        for (name, size), sources in kinds.items():
            possible = Helper("possible")
            for source in sources:
                body = translator.body(conjunction(source.parts), free_variables(source.act))
                translator.each_way(body, [source.act], partial(self._allow, possible))
            general = (name, *(Var(f"#{i}") for i in range(1, size))) if size else name
            self._translate_kind(general, possible, sources)

    def _allow(self, possible: Helper, terms: Terms, way: Disjunct) -> None:
        act = terms[0]
        if act not in self.acts:
            self._effort.spend()
            self.acts[act] = GroundAct()
            self._engine.add([(possible, *row_of(act)[1:])])
        self.acts[act].ways[way] = None

    def _translate_kind(self, general: Term, possible: Helper, sources: list[ActSource]) -> None:
        about, translator = self._operators.about, self.translator

        def applying(schema: HeldSchema, *more: Term) -> tuple[Compound, Body]:
            subject = schema.head[1]
            names = {subject: general} if type(subject) is Var else {}
            parts = more if schema.condition is None else (schema.condition, *more)
            head, condition = replaced(schema.head, names), replaced(conjunction(parts), names)
            act = row_of(head)[1]
            given = [Reached((possible, *row_of(act)[1:]), of_state=False)]
            return row_of(head), translator.body(condition, free_variables(act), given)

        for schema in about("Precondition", general):
            if not all(schema in each.covered for each in sources):
                head, body = applying(schema, ("unless", schema.head[2]))
                translator.define(blocked(head[1]), body)
        for schema in about("Effect", general):
            head, body = applying(schema, *schema.head[3:])
            given, forgotten = changes_in(head[2], self._conditions)
            for literals, note in ((given, self._give), (forgotten, self._forget)):
                if literals:
                    translator.each_way(body, [head[1], *literals], note)
        for schema in about("Reveals", general):
            head, body = applying(schema)
            atoms = [split_sign(each)[0] for each in members(head[2])]
            translator.each_way(body, [head[1], *atoms], self._reveal)
        for schema in about("Cost", general):
            head, body = applying(schema)
            translator.each_way(body, head[1:], self._charge)

    def _give(self, terms: Terms, way: Disjunct) -> None:
        self.acts[terms[0]].effects.append((way, terms[1:]))
        self._engine.add(terms[1:])

    def _forget(self, terms: Terms, way: Disjunct) -> None:
        self.acts[terms[0]].forgets.append((way, terms[1:]))

    def _reveal(self, terms: Terms, way: Disjunct) -> None:
        self.acts[terms[0]].reveals.append((way, terms[1:]))
        self._engine.add([*terms[1:], *map(negate, terms[1:])])

    def _charge(self, terms: Terms, way: Disjunct) -> None:
        self.acts[terms[0]].costs.append((way, terms[1:]))

    def _reach(self, facts: Iterable[Term]) -> None:
        engine, theory, changing = self._engine, self.theory, self.influence.changing
        engine.add(facts)
        rounds = 0
        while engine.new or not rounds:
            if theory:
                derived = theory.reach(filter(is_belief, engine.new))
                engine.add(each for each in derived if sort_of(each) in changing)
            engine.advance()
            rounds += 1
            if self._calculates and rounds > _MOST_ROUNDS_OF_CALCULATING:
                raise UnmodelledError("the acts may reach ever more values")
        if theory:
            theory.reach(filter(is_belief, self.translator.read))


def is_belief(literal: Term) -> bool:
    return type(functor_of(split_sign(literal)[0])) is str


def _builds(literal: Term) -> bool:
    arguments = row_of(split_sign(literal)[0])[1:]
    return any(type(each) is tuple and not is_ground(each) for each in arguments)
