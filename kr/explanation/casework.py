"""The cases behind a step by cases: what to suppose, and what counting then gives.

The solver only says that every model agrees. Here the network is searched again, for a split that a
person would make.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from kr.engine.network import Constraint, Literal
from kr.engine.reasoner import Reasoner
from kr.engine.regions import Region
from kr.engine.rules import ABSURD
from kr.explanation.forced import Push, forcing, is_hidden, literal_in, step_by, unfolded
from kr.explanation.steps import Step
from kr.formulas import fact_of
from kr.records import NamedTuple
from kr.terms import ANDOR, Term, disjunction, negate, parts_of

# A case with no more stages than this can be said in one line.
FEW_STAGES = 2
_MOST_ATOMS = 200
_DEEPEST = 3
# Visits to constraints and their members, for one step.
_EFFORT = 100_000


class Supposition(NamedTuple):
    """What follows from a supposition: `steps` up to the goal or to `ABSURD`, or else a `split`."""

    supposed: Term
    steps: tuple[Step, ...]
    split: Split | None = None

    def stages(self) -> list[list[Step]]:
        """Its steps, with those by the same rule from the same premises together."""

        def stage_of(step: Step) -> object:
            return step.rules, frozenset(step.premises), step.formula == ABSURD

        return [list(same) for _, same in groupby(self.steps, key=stage_of)]


class Split(NamedTuple):
    """`cover` shows that the goal or one of the cases must hold, unless that is plain logic."""

    cover: tuple[Step, ...]
    cases: tuple[Supposition, ...]
    #: What the cover sums up: how to deny all that it offers leads to `ABSURD`.
    otherwise: Supposition = Supposition(ABSURD, ())

    def steps(self) -> Iterator[Step]:
        yield from self.cover
        for case in self.cases:
            yield from case.steps
            yield from case.split.steps() if case.split else ()

    def known(self) -> tuple[Term, ...]:
        """The premises that it takes from outside."""
        own = {*self._suppositions(), *(each.formula for each in self.steps())}
        return tuple(
            dict.fromkeys(e for step in self.steps() for e in step.premises if e not in own)
        )

    def _suppositions(self) -> Iterator[Term]:
        for case in self.cases:
            yield case.supposed
            yield from case.split._suppositions() if case.split else ()


def alternatives(formula: Term) -> list[Term]:
    """The literals of which any one gives the formula: itself, or the members of an `or`."""
    parts = parts_of(formula)
    members = parts[3:] if parts[:3] == (ANDOR, 1, len(parts) - 3) else (formula,)
    return [each for each in members if fact_of(each)]


def cases_for(formula: Term, reasoner: Reasoner) -> Split | None:
    """From all that a settled reasoner has forced. None if it takes too many."""
    facts = filter(None, map(fact_of, alternatives(formula)))
    goals = [*filter(None, (literal_in(reasoner, each) for each in facts))]
    if not goals or any(map(forcing, goals)):
        return None
    try:
        return _Search(goals).split(None, _DEEPEST)
    except _ExhaustedError:
        return None


class _ExhaustedError(Exception):
    pass


class _Trial:
    """Counting under suppositions, beside the network and without changing it."""

    def __init__(self, search: _Search, outer: _Trial | None) -> None:
        self._search = search
        self.pushes: dict[Literal, Push | None] = dict(outer.pushes) if outer else {}
        self._spent: Counter[Constraint] = outer._spent.copy() if outer else Counter()
        self._inherited = len(self.pushes)
        self.reached: Literal | None = None
        self.broken: Push | None = None
        search.spend(len(self.pushes) + len(self._spent))

    @property
    def is_closed(self) -> bool:
        return self.reached is not None or self.broken is not None

    def is_open(self, literal: Literal) -> bool:
        return not (literal.atom.value or literal in self.pushes or literal.opposite in self.pushes)

    def run(self, start: dict[Literal, Push | None], goals: Collection[Literal]) -> _Trial:
        self.pushes |= start
        queue = list(start)
        for literal in queue:
            for constraint, weight in literal.occurs.items():
                self._spent[constraint] += weight
                left = constraint.slack - self._spent[constraint]
                self._search.spend(len(constraint.literals) if left < constraint.heaviest else 1)
                if left >= constraint.heaviest:
                    continue
                members = dict.fromkeys(constraint.literals)
                push = Push(constraint, [e for e in members if e.forced or e in self.pushes])
                if left < 0:
                    self.broken = push
                    return self
                for member in members:
                    if member.occurs[constraint] > left and self.is_open(member):
                        self.pushes[member.opposite] = push
                        queue.append(member.opposite)
                        if member.opposite in goals:
                            self.reached = member.opposite
                            return self
        return self

    def _push_for(self, literal: Literal) -> Push | None:
        return self.pushes.get(literal) or forcing(literal)

    def used(self, ends: Sequence[Push]) -> list[Literal]:
        """Its own suppositions and conclusions that lie behind some pushes, in their order."""
        own = dict.fromkeys(list(self.pushes)[self._inherited :])
        pending, met = list(ends), set()
        for push in pending:
            for literal in unfolded([push], self._push_for, lambda each: not is_hidden(each))[0]:
                if literal in own and literal not in met:
                    met.add(literal)
                    pending += filter(None, [self.pushes[literal]])
        return [each for each in own if each in met]

    def steps(self) -> tuple[Step, ...]:
        """Those that it took to close, or if it is open all of them."""
        if self.is_closed:
            end = self.pushes[self.reached] if self.reached else self.broken
            assert end is not None
            last = [step_by(self.reached.formula if self.reached else ABSURD, end, self._push_for)]
            literals = self.used([end])
        else:
            last, literals = (
                [],
                [e for e in list(self.pushes)[self._inherited :] if not is_hidden(e)],
            )
        pushes = ((each.formula, self.pushes[each]) for each in literals)
        return (*(step_by(each, push, self._push_for) for each, push in pushes if push), *last)


class _Search:
    def __init__(self, goals: list[Literal]) -> None:
        self._goals = goals
        self._effort = _EFFORT
        atoms = Region([each.atom for each in goals], most=_MOST_ATOMS, totals=False).atoms
        aimed_at = {each.atom for each in goals}
        self._options = [a.yes for a in atoms if not (is_hidden(a.yes) or a in aimed_at)]

    def spend(self, effort: int) -> None:
        self._effort -= effort
        if self._effort < 0:
            raise _ExhaustedError

    def _suppose(self, literals: Iterable[Literal], outer: _Trial | None) -> _Trial:
        return _Trial(self, outer).run(dict.fromkeys(literals), self._goals)

    def _start(self) -> _Trial:
        """A wide constraint leaves unforced what it rules out."""
        literals = (each for option in self._options for each in (option, option.opposite))
        implied = {each: push for each in literals if (push := forcing(each))}
        return _Trial(self, None).run({**implied}, ())

    def split(self, outer: _Trial | None, depth: int) -> Split | None:
        """Best of all, brief cases of what may be so. Else the briefest of what counting can
        finish, the goal's denial included; and failing that, in two and again."""
        outer = outer or self._start()
        options = [each for each in self._options if outer.is_open(each)]
        closing: dict[Literal, Supposition] = {}
        for literals in (options, [each.opposite for each in options]):
            trials = ((each, self._suppose([each], outer)) for each in literals)
            closing |= {
                e: Supposition(e.formula, trial.steps()) for e, trial in trials if trial.is_closed
            }
            found = []
            for split in self._splits_among(closing, outer):
                if _is_brief(split):
                    return split
                found.append(split)
            if found := [*found, *filter(None, [self._covering({}, outer)])]:
                return min(found, key=_size)
        for pivot in options[:1] if depth > 1 else ():
            cases = []
            for literal in (pivot, pivot.opposite):
                trial = self._suppose([literal], outer)
                inner = None if trial.is_closed else self.split(trial, depth - 1)
                if not (trial.is_closed or inner):
                    return None
                cases.append(Supposition(literal.formula, trial.steps(), inner))
            return Split((), tuple(cases))
        return None

    def _splits_among(self, closing: dict[Literal, Supposition], outer: _Trial) -> Iterator[Split]:
        """Among the briefest of the cases, and then among more and more of them."""
        lengths = {literal: len(case.stages()) for literal, case in closing.items()}
        for most in sorted(set(lengths.values())):
            brief = {each: case for each, case in closing.items() if lengths[each] <= most}
            for literal in [each for each in brief if each.opposite in brief][:1]:
                yield Split((), (brief[literal], brief[literal.opposite]))
            yield from filter(None, [self._covering(brief, outer)])

    def _covering(self, closing: dict[Literal, Supposition], outer: _Trial) -> Split | None:
        """The cases among these of which one must hold, since to deny them all breaks a rule."""
        goals = [each for each in self._goals if outer.is_open(each)]
        denials = self._suppose([each.opposite for each in (*closing, *goals)], outer)
        if denials.broken is None:
            return None
        used = denials.used([denials.broken])
        steps = denials.steps()
        as_written = {each: n for n, each in enumerate(steps[-1].premises)}
        used.sort(key=lambda each: as_written.get(each.formula, 0))
        denied = [each.opposite for each in used if denials.pushes[each] is None]
        if not (cases := {each: closing[each] for each in denied if each in closing}):
            otherwise = [each.opposite.formula for each in denied]
            return Split((), (Supposition(otherwise[0], steps),)) if len(otherwise) == 1 else None
        own = {each.formula for each in used}
        cover = Step(
            disjunction([each.formula for each in denied]) if denied[1:] else denied[0].formula,
            steps[-1].by,
            tuple(dict.fromkeys(e for step in steps for e in step.premises if e not in own)),
            tuple(dict.fromkeys(rule for step in reversed(steps) for rule in step.rules)),
        )
        return Split((cover,), tuple(cases.values()), Supposition(negate(cover.formula), steps))


def _is_brief(split: Split) -> bool:
    return len(split.otherwise.stages()) <= 1 and all(
        len(each.stages()) <= FEW_STAGES for each in split.cases
    )


def _size(split: Split) -> int:
    """A cover that takes several stages is harder to follow than a case that does."""
    return 2 * len(split.otherwise.stages()) + sum(len(each.stages()) for each in split.cases)
