"""The knowledge base: the one door to the reasoner. It settles itself whenever it is read.

>>> from kr.journal import Journal
>>> from kr.limits import Limits
>>> from kr.syntax import parse_term
>>> kb = KnowledgeBase(Limits(), Journal())
>>> _ = kb.tell(parse_term("all(x)(Owl(x) => Hunts(x))"))
>>> _ = kb.tell(parse_term("Owl(hoot)"))
>>> kb.solutions(parse_term("Hunts(?who)"), {})
[{?who: 'hoot'}]
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from kr.believer import SETTINGS, Believer, Change, IncredibleError
from kr.chance.coverage import Coverage, Solve
from kr.defaults.catalogue import Reading
from kr.engine.anatomy import Test
from kr.engine.compiler import compile_formula
from kr.engine.demand import is_on_demand
from kr.engine.hypothesis import Hypothesis, Occasion
from kr.engine.reasoner import Reasoner
from kr.engine.row_questions import RowQuestions
from kr.engine.rules import Rule
from kr.formulas import unify
from kr.matching import substitute
from kr.prospects.influence import Influence, sort_of
from kr.revision.revise import Loss
from kr.revision.reviser import Arbiter
from kr.schemas import (
    FOR_PLANNING,
    as_seen,
)
from kr.terms import (
    GROUP,
    Bindings,
    Compound,
    Term,
    Var,
    functor_of,
    negate,
    row_of,
    sort_key,
    split_sign,
)

if TYPE_CHECKING:
    from kr.chance.odds import Odds
    from kr.engine.questions import Questions
    from kr.explanation.prover import Extension, Prover
    from kr.prospects.possibilities import Possibilities
    from kr.solutions.space import Space

__all__ = [
    "SETTINGS",
    "Arbiter",
    "Change",
    "Hypothesis",
    "IncredibleError",
    "Influence",
    "KnowledgeBase",
    "Loss",
    "Occasion",
    "Reading",
    "Rule",
    "compile_formula",
    "is_on_demand",
    "sort_of",
]


class KnowledgeBase(Believer):
    """A believer that can be asked what it believes, and why."""

    def rebuild(self) -> None:
        self._plain = RowQuestions(self._reasoner)
        super().rebuild()

    def _believing(self) -> Reasoner:
        """The settled reasoner whose beliefs count, presumptions among them if there are any."""
        reasoner, defaults = self._current(), self.defaults
        return defaults.presumer() if defaults.held and not defaults.left_out.value else reasoner

    def _of_the_certain(self) -> Questions | RowQuestions:
        return self._plain if self._current().rows else self._plain.of_the_network

    def _asking(self, *patterns: Term) -> Questions:
        """Who answers these. A test that asks them is done again when the answers change."""
        self._current()
        if not self.defaults.held or self.defaults.left_out.value:
            return self._plain.of_the_network
        presumer = self.defaults.presumer()
        if presumer.testing.asked is not None:
            presumer.testing.asked += patterns
        return presumer.questions

    def _asking_plainly(self, pattern: Term) -> Questions | RowQuestions:
        return self._asking(pattern) if self.defaults.held else self._of_the_certain()

    @property
    def version(self) -> int:
        """Grows with every change of the hypotheses."""
        return self._current().version

    def solutions(self, pattern: Term, bindings: Bindings) -> list[Bindings]:
        """Each way to extend the bindings so that the pattern is believed."""
        if self._may_sleep:
            self._wake_for(substitute(pattern, bindings))
        if self.defaults.held:
            return self._asking(substitute(pattern, bindings)).solutions(pattern, bindings)
        reasoner, plain = self._reasoner, self._plain
        if self._announced != reasoner.version or not reasoner.settled:
            self.settle()
        return (plain if reasoner.rows else plain.of_the_network).solutions(pattern, bindings)

    def holds_of_many(self, predicate: Term, fewest: int) -> bool:
        """Whether a predicate is believed of at least so many things, at the cost of that many."""
        pattern = (predicate, Var("x"))
        forced = self._asking_plainly(pattern).forced_like(pattern)
        is_plain = len([*islice(forced, fewest)]) == fewest
        return is_plain or len(self.solutions(pattern, {})) >= fewest

    def test_for(self, literal: Term, bound: Container[Var]) -> Test | None:
        """A quick way to ask whether a literal has a solution, for many values of the variables.

        The values must be ground. None if there is no quicker way than `solutions`.
        """
        if self._may_sleep or self.defaults.held:
            return None
        reasoner = self._current()
        test = self._of_the_certain().test_for(literal, bound)
        if test is None:
            return None
        version, builds = reasoner.version, reasoner.builds

        def guarded(bindings: Bindings) -> bool:
            if reasoner.version == version and reasoner.settled and reasoner.builds == builds:
                return test(bindings)
            return bool(self.solutions(literal, bindings))

        return guarded

    def _wake_for(self, question: Term) -> None:
        if type(split_sign(question)[0]) is Var:
            self._waking.wake(FOR_PLANNING)
        self.read(question)

    def concluded(self, question: Compound, holds: Callable[[Term, Bindings], bool]) -> list[Term]:
        """The instances of a belief about acts that follow, but for how rules see its schemas."""
        found = [substitute(question, each) for each in self.solutions(question, {})]
        if question[0] not in self._own.awake:
            return found
        seen = [
            (as_seen(each.head, each.conditions), each.condition)
            for each in self.schemas[question[0]].like(question[1])
            if not (each.origin and each.origin.fact)
        ]
        return [
            belief
            for belief in found
            if not any(
                condition is None or holds(condition, given)
                for head, condition in seen
                for given in unify(head, belief)
                if len(row_of(head)) == len(question)
            )
        ]

    def may_hold_of_strangers(self, formula: Term) -> bool:
        """Whether an instance may be believed that asking with variables would not find."""
        return self._of_the_certain().may_hold_of_strangers(formula)

    def denials(self, pattern: Term) -> list[Bindings]:
        """The instances believed false among the propositions that facts and rules have reached."""
        self._wake_for(pattern)
        return self._asking_plainly(negate(pattern)).denials(pattern)

    def in_order(self) -> list[Hypothesis]:
        """The hypotheses from old to new."""
        return self._reasoner.in_order()

    def rules(self) -> Iterator[Rule]:
        """What the hypotheses and defaults have been compiled to."""
        reasoner = self._believing() if self.defaults.held else self._reasoner
        held = sorted(reasoner.with_rules, key=lambda hypothesis: hypothesis.age)
        return (rule for hypothesis in held for rule in hypothesis.rules)

    @property
    def concludes_about_acts(self) -> bool:
        """Whether beliefs about acts can follow like any other, as from `A or ActPlan(...)`."""
        reasoner = self._reasoner
        if self._announced != reasoner.version or not reasoner.settled:
            self.settle()
        return not reasoner.rows and reasoner.grounder.has_opaque_rules

    def derived_literals(self) -> list[Term]:
        """What open questions on every predicate would give, beyond the hypotheses."""
        derived: list[Term] = []
        self._waking.wake(FOR_PLANNING)
        for name, size, *sets in list(self._believing().ground.relations):
            if type(name) is str and not sets:
                atom = (name, *(Var(f"x{n}") for n in range(1, size))) if size else name
                derived += [substitute(atom, each) for each in self.solutions(atom, {})]
                derived += [negate(substitute(atom, each)) for each in self.denials(atom)]
        derived = [each for each in derived if each not in self.hypotheses]
        return sorted(derived, key=lambda literal: sort_key(split_sign(literal)[0]))

    def announced_literals(self) -> list[Term]:
        """The literals that have been news, and are still believed."""
        from kr.explanation.forced import is_hidden

        relations = self._believing().ground.relations.values()
        known = (atom.known for relation in relations for atom in relation.atoms.values())
        return [literal.formula for literal in known if literal and not is_hidden(literal)]

    def prover(self, extension: Extension | None = None) -> Prover:
        """Proofs from the hypotheses and defaults as they are now."""
        from kr.explanation.prover import Prover

        is_in_a_game = self.occasion.value.step is not None
        if (reasoner := self._believing()) is self._reasoner:
            return Prover(reasoner, extension, is_in_a_game)
        from kr.explanation.presuming import PresumingProver

        return PresumingProver(self.defaults.presumer(), extension, is_in_a_game)

    def prover_from(self, hypotheses: Iterable[Hypothesis]) -> Prover:
        """Proofs from these alone, which need not be held."""
        from kr.explanation.prover import Prover
        from kr.explanation.refuting import set_apart

        return Prover(set_apart(hypotheses, self._reasoner, ()))

    def odds(self, solve: Solve) -> Odds:
        """Chances on the beliefs and priors as they are now. `solve` finds a prior's range."""
        from kr.chance.odds import Odds

        self._current()
        coverage = Coverage(self.priors.catalogue(), self._for_certain(solve))
        return Odds(self._plain.of_the_network, coverage)

    def space(self, patterns: Sequence[Term], solve: Solve, with_costs: bool) -> Space:
        """The solutions on the hypotheses as they are now. `solve` finds a cost's range."""
        from kr.solutions.space import Space

        self.read((GROUP, *patterns))
        costs = self.costs.in_order() if with_costs else ()
        return Space(self._current(), patterns, costs, self._for_certain(solve))

    def _for_certain(self, solve: Solve) -> Solve:
        if not self.defaults.held:
            return solve
        return lambda *question: self.defaults.leaving_out(lambda: list(solve(*question)))

    def influence(self, effects: Iterable[Term], revealed: Iterable[Term]) -> Influence:
        """What could change if literals like these were taken on by acts, or observed."""
        held = self._believing().hypotheses.values()
        return Influence(held, {*map(sort_of, effects)}, {*map(sort_of, revealed)}, self.fluents)

    def possibilities(self, without: Iterable[Term]) -> Possibilities:
        from kr.prospects.possibilities import Possibilities

        gone = set(without)
        return Possibilities(self._current(), [e for e in self.in_order() if e.key not in gone])

    def as_clingo(self) -> str:
        """One program whose cautious consequences are the beliefs."""
        from kr.program import program_text

        self._waking.wake(FOR_PLANNING)
        return program_text(self._current())

    def follow(self, literals: Sequence[Term]) -> Callable[[], bool]:
        """Make news of these literals' instances. The result says whether none can be missed.

        Rules can come to deny an atom, or to affirm it of a stranger, with no news of that.
        """
        reasoner = self._reasoner
        facts = [split_sign(literal) for literal in literals]

        @lru_cache(maxsize=1)
        def is_complete(_newest_rule: Hypothesis | None, is_ranging: bool) -> bool:
            doubtful = {functor_of(atom) for atom, positive in facts if is_ranging or not positive}
            ruled = (functor_of(each.atom) for rule in self.rules() for each in rule.literals)
            return not doubtful or not any(type(name) is Var or name in doubtful for name in ruled)

        def is_followed() -> bool:
            questions = self._asking()
            is_ranging = bool(questions.reasoner.grounder.ranging_rules)
            if any(map(questions.backward.concludes, literals)):
                return False
            return is_complete(next(reversed(questions.reasoner.with_rules), None), is_ranging)

        for atom, positive in facts if is_followed() else ():
            reasoner.watch(atom, positive)
        return is_followed

    @property
    def waits_for_questions(self) -> bool:
        """Whether some rule is only read backward, as of when the beliefs were last settled."""
        return not self._reasoner.rows and bool(self._reasoner.grounder.on_demand)

    def makes_no_news(self, literal: Term) -> bool:
        """Whether such a rule may give instances of the literal, which only asking finds."""
        return self._plain.of_the_network.backward.alone_concludes(literal)
