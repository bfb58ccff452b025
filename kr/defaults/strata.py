"""Which defaults could feed the test of which, as far as the text of the rules tells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from kr.defaults.default import Default
from kr.engine.hypothesis import Hypothesis
from kr.engine.rules import Assumed, Rule, Signed
from kr.errors import InputError
from kr.excerpts import abridged
from kr.terms import Bindings, Compound, Term, Var, functor_of, parts_of, row_of, split_sign

_ANY = Var("#any")
# The row of a literal with `_ANY` for all but its simple constants, and its sign.
_Goal = tuple[Compound, bool]
# The hypotheses by which a default feeds a test, starting with itself, and what the test reads.
_Path = tuple[list[Hypothesis], Term]


class Strata:
    """`feeders` are those of each default that has a test. `levels` put the fed ones later."""

    def __init__(self, hypotheses: Iterable[Hypothesis]) -> None:
        held = list(hypotheses)
        tested = [each for each in held if isinstance(each, Default) and each.test]
        self._givers: dict[tuple[Term, bool], list[tuple[Hypothesis, Rule, Signed]]] = {}
        for origin in held if tested else ():
            is_tested = isinstance(origin, Default) and origin.test
            for rule in origin.rules:
                for literal in rule.literals:
                    if not (is_tested and literal in rule.antecedents):
                        key = _simple(functor_of(literal.atom), {}), not literal.positive
                        self._givers.setdefault(key, []).append((origin, rule, literal))
        self._paths = {each: self._paths_to(each) for each in tested}
        self.feeders = {each: list(paths) for each, paths in self._paths.items()}
        self.levels: dict[Default, int] = {}
        try:
            for each in TopologicalSorter(self.feeders).static_order():
                below = (self.levels[feeder] + 1 for feeder in self.feeders.get(each, ()))
                self.levels[each] = max(below, default=0)
        except CycleError as error:
            raise self._refusal(error.args[1]) from None

    def _paths_to(self, default: Default) -> dict[Default, _Path]:
        assert default.test is not None
        read = [(Signed(*split_sign(each)), each) for each in default.test.reading.literals]
        ways: dict[_Goal, _Path] = {_goal(literal, {}): ([], each) for literal, each in read}
        paths: dict[Default, _Path] = {}
        pending = list(ways)
        for goal in pending:
            later, literal = ways[goal]
            for origin, needs in self._ways_to(goal):
                path = [origin, *later[:3]], literal
                if isinstance(origin, Default):
                    paths.setdefault(origin, path)
                for need in needs:
                    if need not in ways:
                        ways[need] = path
                        pending.append(need)
        return paths

    def _ways_to(self, goal: _Goal) -> Iterator[tuple[Hypothesis, list[_Goal]]]:
        row, positive = goal
        names = [name for name, _ in self._givers] if row[0] is _ANY else [row[0], _ANY]
        for name in dict.fromkeys(names):
            for origin, rule, denied in self._givers.get((name, positive), ()):
                if (bindings := _fitted(row_of(denied.atom), row)) is not None:
                    needs = [each for each in rule.literals if each is not denied]
                    own = (each for each in needs if not isinstance(functor_of(each.atom), Assumed))
                    yield origin, [_goal(each, bindings) for each in own]

    def _refusal(self, cycle: list[Default]) -> InputError:
        lines: list[str] = []
        for feeder, fed in pairwise(cycle):
            path, literal = self._paths[fed][feeder]
            lines += [
                *(f"\n  {each}" for each in path),
                f"\n  {abridged(literal)}, which is tested in",
            ]
        return InputError(
            "this rule could feed its own test, so that it might hold only if it did not. "
            f"Each of these can give the next:{''.join(lines)}\n  {cycle[0]}\n"
            "For a rule that has exceptions, write `normally` and leave the test out",
            cycle[0].place,
        )


def _simple(part: Term, bindings: Bindings) -> Term:
    return bindings.get(part, _ANY) if type(part) is Var else _ANY if parts_of(part) else part


def _goal(literal: Signed, bindings: Bindings) -> _Goal:
    return tuple([_simple(part, bindings) for part in row_of(literal.atom)]), literal.positive


def _fitted(head: Compound, goal: Compound) -> Bindings | None:
    if len(head) != len(goal):
        return None
    bindings: Bindings = {}
    for part, value in zip(head, goal, strict=True):
        if value is _ANY or parts_of(part):
            continue
        if (bindings.setdefault(part, value) if type(part) is Var else part) != value:
            return None
    return bindings
