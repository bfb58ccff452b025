"""The sections of the clingo program, from its heading to the choice of each atom."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product

from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import SOMEONE
from kr.engine.reasoner import Reasoner
from kr.engine.rules import Counted, Nested, Rule, Signed
from kr.matching import reductions, substitute
from kr.program.cases import Tabled, Tabulation
from kr.program.constraints import Constraints
from kr.program.spelling import Spelling, applied, one_line
from kr.syntax import show
from kr.terms import Compound, Term, TermSet, members_of, row_of

# Up to this many instances, the program opens every atom over the known individuals.
_SMALL = 20_000

_HEADING = """\
% A snapshot of a mind's hypotheses, without its beliefs about acts. To list its beliefs:
%
%     clingo THIS-FILE --enum-mode=cautious --quiet=1
%
% p(a) says that the proposition is true, and -p(a) that it is false. Each atom named by open/1
% is one or the other in every model. An atom that is not open is not believed, though it may be
% believed false: add open(ATOM) to see, or set `everything` to 1, which opens every atom over
% the known individuals, thing/1."""
_PARTIAL = """\
%
% Rules that build terms, calculate, match sets or have variables for predicates or propositions
% are written for the cases that the mind has met. A belief that needs another case is missed."""


def program_text(reasoner: Reasoner) -> str:
    """The program for a reasoner's hypotheses, which must be consistent."""
    return ClingoProgram(reasoner).text


class ClingoProgram:
    def __init__(self, reasoner: Reasoner) -> None:
        reasoner.settle()
        self._distinct = reasoner.distinct_variables
        self._cases = Tabulation(reasoner)
        self._spelling = Spelling()
        self._things = reasoner.grounder.individuals.known() or [SOMEONE]
        self._with_sets: dict[Compound, None] = {}
        self._tables = self._instances = 0
        hypotheses = list(self._hypotheses(reasoner.in_order()))
        sections = [hypotheses, list(self._sets()), self._individuals(), list(self._predicates())]
        sections[:0] = [self._heading(), list(self._legend())]
        self.text = "\n\n".join("\n".join(lines).strip() for lines in sections if lines) + "\n"

    def spell(self, atom: Term, positive: bool = True) -> str:
        """A ground literal as the program writes it."""
        return self._spelling.literal(Signed(atom, positive), {})

    def _heading(self) -> list[str]:
        arities = (arity for _, arity in self._spelling.predicates)
        size = self._instances + sum(len(self._things) ** arity for arity in arities)
        caveats = [_PARTIAL] if self._cases.is_partial else []
        setting = f"#const everything = {int(size <= _SMALL)}."
        return [_HEADING, *caveats, "", setting, "#defined open/1.", "#show."]

    def _legend(self) -> Iterator[str]:
        for name, original in self._spelling.renamed.items():
            yield f"% {name} is {original}"

    def _hypotheses(self, hypotheses: Iterable[Hypothesis]) -> Iterator[str]:
        after_rule = False
        for hypothesis in hypotheses:
            comment = f"% {one_line(str(hypothesis))}"
            if hypothesis.fact is None:
                rules = self._cases.rules_of(hypothesis)
                if lines := [line for rule in rules for line in self._rule(rule)]:
                    yield from ("", comment, *dict.fromkeys(lines))
                    after_rule = True
            elif self._cases.keeps_fact(atom := hypothesis.fact[0]):
                self._note_sets([atom])
                gap = "\n" * after_rule
                yield f"{gap}{self.spell(*hypothesis.fact)}. open({self.spell(atom)}).  {comment}"
                after_rule = False

    def _rule(self, rule: Rule | Tabled) -> Iterator[str]:
        if isinstance(rule, Tabled):
            yield from self._tabled(rule)
            return
        self._instances += len(self._things) ** len(rule.variables)
        self._note_sets(literal.atom for literal in rule.literals)
        yield from Constraints(rule, self._spelling, self._distinct).lines()

    def _tabled(self, tabled: Tabled) -> Iterator[str]:
        rule = tabled.rule
        self._tables += 1
        name = f"case{self._tables}"
        constraints = Constraints(rule, self._spelling, self._distinct, name)
        for term, variable in tabled.calculated.items():
            yield f"% In {name}, {constraints.names[variable]} is {show(term)}"
        yield from constraints.lines()
        if not tabled.rows:
            yield f"#defined {name}/{len(rule.variables)}."
        for row in tabled.rows:
            values = dict(zip(rule.variables, row, strict=True))
            self._note_sets(substitute(literal.atom, values) for literal in rule.literals)
            yield applied(name, [self._spelling.term(value, {}) for value in row]) + "."

    def _note_sets(self, atoms: Iterable[Term]) -> None:
        for atom in atoms:
            if type(atom) is tuple and TermSet in map(type, atom):
                self._with_sets[atom] = None

    def _sets(self) -> Iterator[str]:
        """An atom with a set entails those with its members, and with the subsets that occur."""
        holding: dict[tuple[Term, int, Term], list[Compound]] = {}
        for atom in self._with_sets:
            for member in members_of(atom[1]):
                holding.setdefault((atom[0], len(atom), member), []).append(atom)
        for whole in self._with_sets:
            keys = ((whole[0], len(whole), member) for member in members_of(whole[1]))
            similar = dict.fromkeys(atom for key in keys for atom in holding[key] if atom != whole)
            subsets = [atom for atom in similar if reductions(atom, whole, {})]
            parts = [self.spell(part) for part in (*product(*map(members_of, whole)), *subsets)]
            # A name of its own for the whole keeps the text linear in the size of the set.
            self._tables += 1
            name = f"case{self._tables}"
            yield f"\n% What the sets of {show(whole)} entail"
            yield f"{name} :- {self.spell(whole)}."
            yield from (f"open({part}). :- {name}, -{part}." for part in parts)

    def _individuals(self) -> list[str]:
        things = [f"thing({self._spelling.term(thing, {})})." for thing in self._things]
        rows = (" ".join(things[start : start + 5]) for start in range(0, len(things), 5))
        return ["% The known individuals. There is always at least one.", *rows]

    def _predicates(self) -> Iterator[str]:
        for (name, arity), sample in self._spelling.predicates.items():
            functor = row_of(sample)[0]
            variables = [f"X{position}" for position in range(1, arity + 1)]
            atom = applied(name, variables)
            yield f"\n% {name}/{arity}{_meaning(functor)}"
            if isinstance(functor, Counted):
                counted = variables[1 + functor.shared :]
                group = applied(name, [*variables[: 1 + functor.shared], *"_" * len(counted)])
                yield f":- {group}, #count {{ {', '.join(counted)}: {atom} }} > X1."
                continue
            yield f"{{ {atom}; -{atom} }} = 1 :- open({atom})."
            if type(functor) is str:
                ranges = "".join(f", thing({variable})" for variable in variables)
                if sample not in self._with_sets:
                    yield f"open({atom}) :- everything = 1{ranges}."
                yield f"#show {name}/{arity}. #show -{name}/{arity}."


def _meaning(functor: Term) -> str:
    if isinstance(functor, Counted):
        return f" counts the cases of {show(functor.formula)}, up to its first argument"
    return f" stands for {show(functor.formula)}" if isinstance(functor, Nested) else ""
