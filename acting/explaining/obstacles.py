"""What stands between a mind and a belief: the rules that could give it, and what they lack."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from acting.conditions.aggregates import Aggregate
from acting.conditions.solver import Conditions
from acting.events import Json
from acting.explaining.solutions import why_no_solution
from kr.errors import InputError, LimitError, Place
from kr.explanation.english import English
from kr.explanation.normality import the_default
from kr.explanation.prover import Prover
from kr.explanation.ways import Way, ways_to
from kr.formulas import key_of, unify
from kr.matching import is_ground
from kr.syntax import show
from kr.terms import (
    ANDOR,
    CONNECTIVES,
    EQUAL,
    TESTS,
    Bindings,
    Term,
    Var,
    conjuncts,
    free_variables,
    functor_of,
    negate,
    parts_of,
    row_of,
    split_sign,
)

# How many ways of meeting a rule's first antecedents are tried against the later ones.
_ATTEMPTS = 200
_RESULT = Var("the result")
_INAPPLICABLE = "it does not apply to these values"
_EXCEPTION = "this may be an exception to it"


class Obstacles:
    """`lines` say in English what `rules` have as JSON. `missing` is all that they lack."""

    def __init__(
        self, conditions: Conditions, prover: Prover, english: English, goal: Term
    ) -> None:
        from acting.conditions.sharing import SharedTables

        self._conditions = conditions
        self._tables = SharedTables(conditions)
        self._prover = prover
        self._english = english
        self.lines: list[str] = []
        self.rules: list[Json] = []
        self.missing: list[Term] = []
        for part in self._lacking_parts(goal):
            if part != goal:
                self.lines.append(f"{self._status(part)}.")
            elif finding := self._finding(part):
                self.lines.append(f"{finding}.")
            self.lines += why_no_solution(conditions, english, part)
            found = len(self.rules)
            for rule, words, place, way in sorted(
                self._candidates(part), key=lambda each: each[3].backwards
            ):
                self._add(rule, words, place, way)
            if len(self.rules) == found and not self._conditions.is_worked_out(split_sign(part)[0]):
                is_literal = functor_of(split_sign(part)[0]) not in CONNECTIVES
                self.lines.append(
                    "No rule that I know could give it."
                    if is_literal
                    else "Nothing that I believe settles it."
                )

    def _lacking_parts(self, goal: Term) -> list[Term]:
        """The members of an `and` or an `or` that are not believed."""
        if parts_of(goal)[:3] == (ANDOR, 1, len(parts_of(goal)) - 3):
            return [part for member in parts_of(goal)[3:] for part in self._lacking_parts(member)]
        return self._missing(Way({}, tuple(conjuncts(goal))))[0]

    def _candidates(self, goal: Term) -> Iterator[tuple[Term, str, Place | None, Way]]:
        row = row_of(goal)
        for definition in self._conditions.named.get((row[0], len(row)), ()):
            for given in unify(definition.head, goal):
                cases = self._conditions.cases(definition.body)
                for number, case in enumerate(cases, 1):
                    words = f"{f'case {number} of ' if cases[1:] else ''}its definition"
                    way = Way(given, tuple(conjuncts(case)))
                    yield definition.head, words, definition.place, way
        for hypothesis in self._conditions.kb.in_order():
            for way in () if hypothesis.fact else ways_to(goal, hypothesis.formula):
                words = f"the rule that {self._english.clause(hypothesis.formula)}"
                yield hypothesis.formula, words, hypothesis.place, way
        for statement in self._conditions.kb.defaults.statements():
            default = ("normally", statement.formula)
            words = the_default(default, self._english)
            for way in ways_to(goal, statement.formula):
                yield default, words, statement.place, way

    def _add(self, rule: Term, words: str, place: Place | None, way: Way) -> None:
        missing, has_rivals = self._missing(way)
        self.missing += missing
        # A test of a value that something missing would have given has not failed.
        tried = [each for each in missing if is_ground(each) or not self._conditions.is_test(each)]
        lacks = [self._status(each) for each in tried or missing]
        if lacks and has_rivals and all(map(self._conditions.is_test, missing)):
            lacks[-1] += ", and it is no better in any other case that I tried"
        if not lacks:
            counting = "I do not know enough about the other things that it counts"
            other = _EXCEPTION if functor_of(rule) == "normally" else _INAPPLICABLE
            lacks = [counting if way.counts else other]
        how = "follow backwards from" if way.backwards else "follow from"
        self.lines.append(f"It could {how} {words}{self._english.cite(place)}, but:")
        self.lines += [f"- {lack}" for lack in lacks]
        self.rules.append({
            "rule": show(rule),
            "file": place.file if place else None,
            "line": place.line if place else None,
            "missing": [show(each) for each in missing],
        })  # fmt: skip

    def _missing(self, way: Way) -> tuple[list[Term], bool]:
        """What is left unmet after meeting all that can be, and whether other attempts got as far.

        What can bind goes first.
        """
        attempts, unmet = [way.bindings], []
        needs = sorted(way.needs, key=self._waits_for_values)
        is_waiting = self._conditions.is_waiting
        while needs:
            equations = (each for each in needs if functor_of(each) is EQUAL)
            solved = (each for each in equations if self._meeting(each, attempts))
            ready = (each for each in needs if not is_waiting(each, attempts[0]))
            need = next(chain(solved, ready), needs[0])
            needs.remove(need)
            if met := self._meeting(need, attempts):
                attempts = met
            else:
                unmet.append(need)
        missing = dict.fromkeys(self._conditions.as_tested(need, attempts[0]) for need in unmet)
        return list(missing), len(attempts) > 1

    def _waits_for_values(self, need: Term) -> bool:
        name = functor_of(need)
        return name in CONNECTIVES or name in TESTS or name in ("unless", "unknown")

    def _meeting(self, need: Term, attempts: list[Bindings]) -> list[Bindings]:
        met: list[Bindings] = []
        # Most attempts differ only in variables that this need does not have.
        names, failed = free_variables(need), set[tuple[Term | None, ...]]()
        try:
            for attempt in attempts:
                if (values := tuple(map(attempt.get, names))) in failed:
                    continue
                if found := self._tables.solve(need, attempt, _ATTEMPTS - len(met)):
                    met += found
                else:
                    failed.add(values)
                if len(met) == _ATTEMPTS:
                    break
        except (InputError, LimitError):
            # It lacks a value that a missing antecedent would have given it.
            return []
        return met

    def _finding(self, need: Term) -> str | None:
        """What an aggregate comes to, where another result was wanted, or what is uncertain."""
        form, row = self._conditions.form_of(need), row_of(need)
        if form and form.name == "certain":
            for found in self._meeting(row[1], [{}])[:1]:
                presumed = self._conditions.instance(row[1], found)
                return f"I only presume that {self._english.clause(presumed)}"
        if not form or not isinstance(form.run, Aggregate):
            return None
        for found in self._meeting((*row[:-1], _RESULT), [{}]):
            return f"I find that {self._english.clause((*row[:-1], found[_RESULT]))}"
        if self._meeting(row[2], [{}]):
            return None
        return self._english.no_case(row[2])

    def _status(self, need: Term) -> str:
        clause = self._english.clause
        if functor_of(need) == "unless" and self._conditions.is_worked_out(split_sign(need)[0]):
            barring = parts_of(need)[1]
            for found in self._meeting(barring, [{}])[:1]:
                barring = self._conditions.as_tested(barring, found)
            return f"I believe that {clause(barring)}"
        if finding := self._finding(need):
            return finding
        if not is_ground(need):
            return self._english.no_case(need)
        if self._conditions.is_worked_out(split_sign(need)[0]):
            return f"I find that {clause(negate(need))}"
        if self._prover.believes(negate(need)):
            return f"I believe that {clause(negate(need))}"
        if key_of(need) in self._conditions.kb.given_up.value:
            return f"I gave up believing that {clause(need)}"
        return f"I do not know {'whether' if split_sign(need)[1] else 'that'} {clause(need)}"
