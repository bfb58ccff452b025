"""The reason for a presumption, and the two sides of an exception or a tie."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from kr.defaults.conflicts import Conflict, Lemma
from kr.defaults.default import Default, default_of, values_of
from kr.defaults.presumer import Presumer
from kr.defaults.search import behind
from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import is_of_someone
from kr.engine.network import Atom, Constraint, Literal
from kr.explanation.forced import Push, forcing, is_hidden, literal_in, unfolded, values_in
from kr.explanation.prover import Extension, Prover
from kr.explanation.refuting import enough_in_general
from kr.explanation.steps import OVERRULED, By, Dispute, Side, Step
from kr.formulas import fact_of, key_of
from kr.syntax import show
from kr.terms import GROUP, Term, conjunction, conjuncts, free_variables, replaced

_MOST_SEARCHED = 500
_MOST_SIDES = 3
_DEEPEST = 50


class PresumingProver(Prover):
    """What is certain is proved without defaults."""

    def __init__(
        self, presumer: Presumer, extension: Extension | None, is_in_a_game: bool = False
    ) -> None:
        super().__init__(presumer, extension)
        self._presumer = presumer
        self._certain = Prover(presumer.certain, is_in_a_game=is_in_a_game)
        self._splits = self._certain._splits
        self._defaults = {each.formula: each for each in presumer.defaults.values()}
        self._pushes: dict[Literal, Push | None] = {}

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
        if literal is None or (push := self._push_to(literal)) is None:
            return None
        push = next(self._winning_pushes(literal), push)
        kept: list[Atom] = []

        def push_for(hidden: Literal) -> Push | None:
            if not hidden.atom.relation.assumed:
                return self._push_to(hidden)
            kept.append(hidden.atom)
            return None

        shown, origins = unfolded([push], push_for, lambda each: not is_hidden(each))
        step = _resting_on(formula, [each.formula for each in shown], origins)
        sides = [side for each in kept for side in self._beaten_by(each)]
        beaten: dict[Term, Side] = {}
        for side in sorted(sides, key=lambda each: each.standing == OVERRULED):
            beaten.setdefault(side.formula, side)
        beats = tuple(islice(beaten.values(), _MOST_SIDES))
        by = By.RULE if step.rules else By.SET
        return step._replace(by=by, beats=beats, values=values_in(push))

    def _winning_pushes(self, literal: Literal) -> Iterator[Push]:
        """By an instance that has beaten another. What is certain cannot rest on the literal."""
        for way in islice(_ways_to(literal), _MOST_SEARCHED):
            instances = (each.atom for each in way.literals if each.atom.relation.assumed)
            sides = (side for each in instances for side in self._beaten_by(each))
            if any(each.standing != OVERRULED for each in sides) and (
                push := self._push_by(way, literal, 0)
            ):
                premises = [each for each in push.given if not each.atom.relation.assumed]
                if all(not is_hidden(e) and self._certain.believes(e.formula) for e in premises):
                    yield push

    def _push_to(self, literal: Literal, depth: int = 0) -> Push | None:
        """Counting, from instances that every order keeps, though it may take cases to see that.

        The first way that is found stands, and rests on earlier ones, so they form no circle.
        """
        if push := forcing(literal):
            return push
        if literal not in self._pushes and depth < _DEEPEST and self._holds(literal):
            self._pushes[literal] = None
            pushes = (self._push_by(way, literal, depth) for way in _ways_to(literal))
            self._pushes[literal] = next(filter(None, islice(pushes, _MOST_SEARCHED)), None)
        return self._pushes.get(literal)

    def _push_by(self, way: Constraint, literal: Literal, depth: int) -> Push | None:
        given = [
            each
            for each in dict.fromkeys(way.literals)
            if each.atom is not literal.atom
            if (self._holds(each) if each.atom.relation.assumed else self._push_to(each, depth + 1))
        ]
        weight = sum(each.occurs[way] for each in (literal.opposite, *given))
        return Push(way, given) if weight > way.capacity else None

    def _holds(self, literal: Literal) -> bool:
        # Asking about a dead atom would rewire the network under us.
        if literal.atom.source is None:
            return literal.forced
        return self._presumer.questions.believes_literal(literal)

    def _refuted(self, formula: Term) -> Step:
        step = _resting_on(formula, [], enough_in_general(formula, self.reasoner, minimal=False))
        if (fact := fact_of(formula)) and len(step.rules) == 1:
            # With a live atom, counting would have found a step that takes no cases.
            atom = self.reasoner.ground.find(fact[0])
            if atom is None or atom.source is None:
                return step._replace(by=By.RULE)
        return step

    def _by_supposing(self, formula: Term) -> Step:
        return self._refuted(formula)

    def _beaten_by(self, winner: Atom) -> Iterator[Side]:
        for conflict in self._presumer.conflicts.of.get(winner, ()):
            for loser in conflict.members:
                if loser in conflict.excuses and self._presumer.preferences.beats(winner, loser):
                    yield self._side(loser, self._reason(winner, loser))
                elif loser is not winner and self._holds(loser.yes):
                    yield self._side(loser, OVERRULED)

    def _reason(self, winner: Atom, loser: Atom) -> str:
        is_stated = self._presumer.preferences.is_stated(default_of(winner), default_of(loser))
        return "preferred" if is_stated else "more specific"

    def _side(self, instance: Atom, standing: str = "") -> Side:
        default, values = default_of(instance), values_of(instance)
        given = tuple(replaced(each, values) for each in default.written_antecedents)
        side = Side(default.formula, default.place, default.statement.name, given, standing)
        named = {name: value for name, value in values.items() if not is_of_someone([value])}
        telling = named.keys() & free_variables((GROUP, *default.written_antecedents))
        if telling == values.keys() and all(map(self._holds, self._literals(given))):
            return side
        return side._replace(instance=("normally", replaced(default.body, named)))

    def _literals(self, formulas: Iterable[Term]) -> list[Literal]:
        facts = filter(None, map(fact_of, formulas))
        return list(filter(None, (literal_in(self.reasoner, each) for each in facts)))

    def disputes(self, goal: Term) -> list[Dispute]:
        """The nearest instances that would give a literal, and what stands against each."""
        if (fact := fact_of(goal)) is None or key_of(goal) in self.reasoner.hypotheses:
            return []
        with self.reasoner.meeting(goal):
            level = list(filter(None, [literal_in(self.reasoner, fact)]))
            seen = set(level)
            while level and len(seen) < _MOST_SEARCHED:
                ways = {way: each for each in level for way in _ways_to(each)}
                if found := list(islice(self._disputes_in(ways, goal), _MOST_SIDES)):
                    return found
                needs = (each for way in ways for each in way.literals if not each.forced)
                level = [e for e in dict.fromkeys(needs) if not {e, e.opposite} & seen]
                level = [each for each in level if not each.atom.relation.assumed]
                seen.update(level)
        return []

    def _disputes_in(self, ways: dict[Constraint, Literal], goal: Term) -> Iterator[Dispute]:
        instances = {e.atom: way for way in ways for e in way.literals if e.atom.relation.assumed}
        shown: set[Conflict] = set()
        for instance, way in instances.items():
            conflicts = self._presumer.conflicts.of.get(instance, ())
            excusing = [each for each in conflicts if self._could_excuse(each, instance)]
            if excusing and not self._holds(instance.no):
                conflict = min(excusing, key=lambda each: len(each.members))
                if conflict not in shown:
                    shown.add(conflict)
                    against, side = self._against(instance, way, conflict), self._side(instance)
                    claim = goal if is_hidden(ways[way]) else ways[way].formula
                    yield Dispute(claim, side, against, len(conflict.excuses) > 1)

    def _could_excuse(self, conflict: Conflict, instance: Atom) -> bool:
        rivals = (each for each in conflict.members if each is not instance)
        return instance in conflict.excuses and not any(each.yes.forced for each in rivals)

    def _against(self, instance: Atom, way: Constraint, conflict: Conflict) -> tuple[Side, ...]:
        """The rival instances, and the hypotheses that do more than make some instance apply."""
        own = self._side(instance).given
        allies, applying = behind([], [each for each in way.true_literals() if each.formula in own])
        beats = self._presumer.preferences.beats
        rivals = [
            self._side(each, self._reason(each, instance) if beats(each, instance) else "tied")
            for each in conflict.members
            if each is not instance and each not in allies
        ]
        literals = self._literals(each for side in rivals for each in side.given)
        applying += behind([], [each for each in literals if each.forced])[1]
        held, applied = self._presumer.certain.hypotheses, set(applying)
        grounds = [each for each in conflict.grounds if type(each) is Hypothesis]
        told = [
            Side(each.formula, each.place, None, (), "certain")
            for each in sorted(grounds, key=lambda each: each.age)
            if each.key in held and each not in applied
        ]
        return (*sorted(rivals, key=_in_the_text), *told)


def _in_the_text(side: Side) -> tuple[int, str]:
    return side.place.line if side.place else 0, show(side.instance or conjunction(side.given))


def _ways_to(literal: Literal) -> list[Constraint]:
    return [each for each in literal.opposite.occurs if not isinstance(each, Lemma)]


def _resting_on(formula: Term, premises: list[Term], hypotheses: list[Hypothesis]) -> Step:
    """The fact that a test has passed has that test as its formula."""
    facts = [part for each in hypotheses if each.fact for part in conjuncts(each.formula)]
    rules = sorted((each for each in hypotheses if not each.fact), key=lambda e: type(e) is Default)
    given = tuple(dict.fromkeys([*premises, *facts]))
    return Step(formula, By.SUPPOSITION, given, tuple(each.formula for each in rules))
