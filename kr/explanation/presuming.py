"""The reason for a presumption, and the two sides of an exception or a tie."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from kr.defaults.conflicts import Conflict, Lemma
from kr.defaults.default import Default, default_of, values_of
from kr.defaults.presumer import Presumer
from kr.defaults.search import behind
from kr.engine.hypothesis import Hypothesis
from kr.engine.network import Atom, Constraint, Literal
from kr.explanation.forced import Push, forcing, is_hidden, literal_in, unfolded
from kr.explanation.prover import Extension, Prover
from kr.explanation.refuting import enough_in_general
from kr.explanation.steps import By, Dispute, Side, Step
from kr.formulas import fact_of, key_of
from kr.terms import Term, conjuncts, replaced

_MOST_SEARCHED = 500
_MOST_SIDES = 3


class PresumingProver(Prover):
    """What is certain is proved without defaults."""

    def __init__(self, presumer: Presumer, extension: Extension | None) -> None:
        super().__init__(presumer, extension)
        self._presumer = presumer
        self._certain = Prover(presumer.certain)
        self._defaults = {each.formula: each for each in presumer.defaults.values()}

    def believes(self, formula: Term) -> bool:
        return formula in self._defaults or super().believes(formula)

    def told(self) -> list[Term]:
        return [*self._certain.told(), *self._defaults]

    def _as_hypothesis(self, formula: Term) -> Step | None:
        if default := self._defaults.get(formula):
            return Step(formula, By.DEFAULT, place=default.place)
        return super()._as_hypothesis(formula)

    def _by_logic(self, formula: Term) -> Step:
        is_certain = self._certain.believes(formula)
        return self._certain.step(formula) if is_certain else super()._by_logic(formula)

    def _counted(self, formula: Term, fact: tuple[Term, bool]) -> Step | None:
        literal = literal_in(self.reasoner, fact)
        if literal is None or (push := forcing(literal)) is None:
            return None
        kept: list[Atom] = []

        def push_for(hidden: Literal) -> Push | None:
            if not hidden.atom.relation.assumed:
                return forcing(hidden)
            kept.append(hidden.atom)
            return None

        shown, origins = unfolded([push], push_for, lambda each: not is_hidden(each))
        step = _resting_on(formula, [each.formula for each in shown], origins)
        beaten = dict.fromkeys(side for each in kept for side in self._beaten_by(each))
        return step._replace(
            by=By.RULE if step.rules else By.SET, beats=tuple(islice(beaten, _MOST_SIDES))
        )

    def _refuted(self, formula: Term) -> Step:
        step = _resting_on(formula, [], enough_in_general(formula, self.reasoner, minimal=False))
        return step._replace(by=By.RULE) if fact_of(formula) and len(step.rules) == 1 else step

    def _by_supposing(self, formula: Term) -> Step:
        return self._refuted(formula)

    def _beaten_by(self, winner: Atom) -> Iterator[Side]:
        for conflict in self._presumer.conflicts.of.get(winner, ()):
            for loser in conflict.excuses:
                if loser is not winner and self._presumer.preferences.beats(winner, loser):
                    yield self._side(loser, self._reason(winner, loser))

    def _reason(self, winner: Atom, loser: Atom) -> str:
        is_stated = self._presumer.preferences.is_stated(default_of(winner), default_of(loser))
        return "preferred" if is_stated else "more specific"

    def _side(self, instance: Atom, standing: str = "") -> Side:
        default, values = default_of(instance), values_of(instance)
        given = tuple(replaced(each, values) for each in default.written_antecedents)
        return Side(default.formula, default.place, default.statement.name, given, standing)

    def disputes(self, goal: Term) -> list[Dispute]:
        """The nearest instances that would give a literal, and what stands against each."""
        if (fact := fact_of(goal)) is None or key_of(goal) in self.reasoner.hypotheses:
            return []
        with self.reasoner.meeting(goal):
            level = list(filter(None, [literal_in(self.reasoner, fact)]))
            seen = set(level)
            while level and len(seen) < _MOST_SEARCHED:
                ways = {way: each for each in level for way in _ways_to(each)}
                if found := list(islice(self._disputes_in(ways), _MOST_SIDES)):
                    return found
                needs = (each for way in ways for each in way.literals if not each.forced)
                level = [e for e in dict.fromkeys(needs) if not {e, e.opposite} & seen]
                level = [each for each in level if not each.atom.relation.assumed]
                seen.update(level)
        return []

    def _disputes_in(self, ways: dict[Constraint, Literal]) -> Iterator[Dispute]:
        instances = {e.atom: way for way in ways for e in way.literals if e.atom.relation.assumed}
        for instance, way in instances.items():
            conflicts = self._presumer.conflicts.of.get(instance, ())
            excusing = [each for each in conflicts if self._could_excuse(each, instance)]
            if excusing and not instance.no.forced:
                conflict = min(excusing, key=lambda each: len(each.members))
                against, side = self._against(instance, way, conflict), self._side(instance)
                yield Dispute(ways[way].formula, side, against, is_tie=len(conflict.excuses) > 1)

    def _could_excuse(self, conflict: Conflict, instance: Atom) -> bool:
        rivals = (each for each in conflict.members if each is not instance)
        return instance in conflict.excuses and not any(each.yes.forced for each in rivals)

    def _against(self, instance: Atom, way: Constraint, conflict: Conflict) -> tuple[Side, ...]:
        given = [each for each in way.true_literals() if each.formula in self._side(instance).given]
        allies, own = behind([], given)
        beats = self._presumer.preferences.beats
        against = [
            self._side(each, self._reason(each, instance) if beats(each, instance) else "tied")
            for each in conflict.members
            if each is not instance and each not in allies
        ]
        applied = {each for side in against for each in side.given}
        told = [
            Side(each.formula, each.place, None, (), "certain")
            for each in conflict.grounds
            if type(each) is Hypothesis and each.key in self._presumer.certain.hypotheses
            if each not in own and each.formula not in applied
        ]
        return (*against, *told)


def _ways_to(literal: Literal) -> list[Constraint]:
    return [each for each in literal.opposite.occurs if not isinstance(each, Lemma)]


def _resting_on(formula: Term, premises: list[Term], hypotheses: list[Hypothesis]) -> Step:
    """The fact that a test has passed has that test as its formula."""
    facts = [part for each in hypotheses if each.fact for part in conjuncts(each.formula)]
    rules = sorted((each for each in hypotheses if not each.fact), key=lambda e: type(e) is Default)
    given = tuple(dict.fromkeys([*premises, *facts]))
    return Step(formula, By.SUPPOSITION, given, tuple(each.formula for each in rules))
