"""One walk through a statement, noting how each act and proposition is used."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

from acting.check.findings import Finding
from acting.check.sites import Site
from acting.check.trials import Trials
from acting.check.uses import BOTH, Role, Signs, Use
from acting.conditions.aggregates import Aggregate, own_variables
from acting.executive.context import not_an_act
from acting.form import Form, Kind, Slot, in_words
from acting.language import CONDITIONS, FORMS
from acting.statements.interpreter import Interpreter
from kr.binding_tests import is_test, misfit
from kr.computed import flow_of
from kr.formulas import atoms_in, bound_through, flows_of
from kr.matching import bindable_variables, is_ground
from kr.statements import (
    Ask,
    AskChance,
    AskLikeliest,
    AskPlan,
    AskSolutions,
    AskWhy,
    AskWorking,
    Attach,
    ChangeContext,
    Cost,
    Draw,
    Emphasis,
    Expect,
    Fluent,
    Gloss,
    LoadTable,
    NamedCondition,
    Normally,
    Perform,
    Prior,
    PriorOne,
    PriorTable,
    SaveTable,
    Show,
    Taken,
    Tell,
)
from kr.terms import (
    ALL,
    ANDOR,
    BLANK,
    CONNECTIVES,
    ENTAILS,
    GIVEN,
    GROUP,
    NEXISTS,
    NOT,
    TEST,
    TESTS,
    THRESH,
    Compound,
    Term,
    TermList,
    TermSet,
    Var,
    conjuncts,
    free_variables,
    functor_of,
    members_of,
    negate,
    parts_of,
    split_given,
    split_sign,
    subterms,
)

Bound: TypeAlias = frozenset[Var]
_ACT_BELIEFS = FORMS.only(Kind.ABOUT_ACTS, Kind.POLICY)
_BRANCHES = FORMS.only(Kind.BRANCH)
_PLANNING = ("pursue", "Plan", "BestPlan")
_NONE: Bound = frozenset()


class StatementWalk:
    """What one statement does with each name. `mentions` are those in the arguments."""

    def __init__(self, site: Site, mind: Interpreter, trials: Trials) -> None:
        self.uses: list[tuple[Role, Use]] = []
        self.findings: list[Finding] = []
        self.primitives: tuple[str, ...] = ()
        self.operators: tuple[Term, ...] = ()
        self.acts_with_effects: tuple[Term, ...] = ()
        self.is_planning = False
        self._conditions, self._repertoire = mind.conditions, mind.executive.repertoire
        self._trials = trials
        self._whole: Term | None = None
        self._is_doubted = False
        self._statement(site)
        # A walk that is kept must not keep its mind.
        del self._conditions, self._repertoire, self._trials
        self.mentions = [
            Use.of(part, site)
            for _, use in self.uses
            for argument in parts_of(use.term)[1:]
            for part in ((argument,) if type(argument) is str else _named_parts(argument))
        ]

    def _statement(self, site: Site) -> None:
        self._site = site
        match site.statement:
            case Tell(_, formula) | Taken(_, formula) | Normally(_, formula):
                self._told(formula, (True,), _NONE)
            case Ask(_, formula, positive):
                self._asked(formula if positive else negate(formula))
            case AskChance(_, formula) | AskWorking(_, formula):
                subject, evidence = split_given(formula)
                self._asked(subject)
                self._supposed(evidence)
                self._misused(self._trials.chance(formula), formula)
            case AskLikeliest(_, patterns, evidence):
                self._tested_within((GROUP, *patterns))
                self._supposed(evidence)
                if evidence is not None:
                    self._misused(self._trials.chance((GIVEN, evidence, evidence)), evidence)
            case Gloss(_, pattern):
                self._note(Role.DESCRIBES, split_sign(pattern)[0])
            case NamedCondition(_, head, body):
                self._note(Role.GIVES, head)
                self._question(body, frozenset(free_variables(head)))
            case Prior(_, proposition, _, among, given):
                self._prior([proposition], among, given)
            case PriorOne(_, proposition, among):
                self._prior([proposition], among, None)
            case PriorTable(_, shares, among, given):
                self._prior([member for member, _ in shares], among, given)
            case Cost(_, proposition, _, among):
                self._pattern(proposition, _variables(proposition))
                if among is not None:
                    self._condition(among, _variables(proposition))
            case Draw(_, shape, among) if among is not None:
                self._needs(shape, self._question(among, _NONE), "a drawing")
            case AskSolutions(_, patterns):
                self._pattern((GROUP, *patterns), _NONE)
            case AskPlan(_, goal):
                self.is_planning = True
                self._question(goal, _NONE)
            case LoadTable(_, _, patterns):
                for pattern in patterns:
                    self._told(pattern, (True,), _variables(pattern))
            case SaveTable(_, _, condition):
                self._question(condition, _NONE)
            case Perform(_, act):
                self._act(act, _NONE)
            case Expect(_, condition):
                self._expected(condition)
            case AskWhy(_, question) if question is not None:
                self._doubted(question)
            case Show(_, subjects, True):
                for subject in subjects:
                    self._doubted(subject)
            case ChangeContext(_, _, formulas, "set-context" | "add-to-context"):
                for formula in formulas:
                    self._told(formula, (True,), _NONE)
            case Attach(_, names):
                self.primitives += names[::2]
            case Fluent(_, names) | Emphasis(_, names):
                for name in names:
                    self._note(Role.DESCRIBES, name)

    def _prior(self, propositions: list[Term], among: Term | None, given: Term | None) -> None:
        for proposition in propositions:
            self._told(proposition, BOTH, _NONE)
        if among is not None:
            self._question(among, _NONE)
        self._supposed(given)

    def _supposed(self, evidence: Term | None) -> None:
        """What follows `given` bears on no chance unless something else speaks of it."""
        if evidence is not None:
            self._tested_within(evidence)

    def _expected(self, condition: Term) -> None:
        bound = _NONE
        for part in conjuncts(condition):
            if functor_of(part) in ("said", "fails", "unless"):
                self._doubted(part, bound)
            else:
                bound = self._question(part, bound)

    def _doubted(self, term: Term, bound: Bound = _NONE) -> None:
        """Walk what may well be unknown, or impossible to do, for its shape alone."""
        self._note(Role.MENTIONS, term)
        self._is_doubted = True
        if functor_of(term) == "fails" and len(_arguments(term)) == 1:
            self._act(_arguments(term)[0], bound)
        else:
            self._question(term, bound)
        self._is_doubted = False

    def _asked(self, formula: Term) -> None:
        atom = split_sign(formula)[0]
        if functor_of(atom) in CONNECTIVES or self._is_built_in(atom):
            self._question(formula, _NONE)
        else:
            self._note(Role.TESTS, atom)
            self._needs(atom, frozenset(bindable_variables(atom)), "arithmetic")
            self._misused(self._trials.question(formula, True), formula)

    def _is_built_in(self, atom: Term) -> bool:
        """Whether this is a test or a form of condition. `count(apples, 3)` is neither."""
        return functor_of(atom) in TESTS or self._conditions.form_of(atom) is not None

    def _note(self, role: Role, term: Term, signs: Signs = BOTH) -> None:
        if not self._is_doubted and not (type(term) is str and re.fullmatch(r"wff\d+", term)):
            self.uses.append((role, Use.of(term, self._site, signs)))

    def _told(self, formula: Term, signs: Signs, bound: Bound) -> None:
        """Note what a believed formula can make true or false."""
        functor = functor_of(formula)
        if type(formula) is not tuple or functor not in CONNECTIVES:
            self._told_atom(formula, signs, bound)
        elif functor is NOT:
            self._told(formula[1], _opposite(signs), bound)
        elif functor is ALL:
            self._told(formula[2], signs, bound)
        elif functor is ENTAILS:
            self._rule(formula[2][1:], formula[3][1:], signs, signs, bound)
        elif functor is NEXISTS:
            affirms = formula[1] not in (BLANK, 0)
            self._rule(formula[5][1:], formula[6][1:], signs, BOTH if affirms else (False,), bound)
        else:
            bound = bound.union(free_variables(formula)) if functor is THRESH else bound
            for member in formula[3:]:
                self._told(member, _member_signs(formula, signs), bound)

    def _rule(
        self, ifs: Compound, thens: Compound, signs: Signs, gives: Signs, bound: Bound
    ) -> None:
        # Antecedents are solved in any order. Each can also be given, by contraposition.
        bound = bound.union(bindable_variables((GROUP, *ifs)))
        for antecedent in ifs:
            if True in signs:
                self._condition(antecedent, bound)
            self._told(antecedent, _opposite(signs), bound)
        for consequent in thens:
            self._told(consequent, gives, bound)

    def _told_atom(self, atom: Term, signs: Signs, bound: Bound) -> None:
        if functor_of(atom) in ("Effect", "Reveals"):
            self.operators += tuple(map(functor_of, _arguments(atom)[:1]))
        if self._is_built_in(atom):
            return
        if functor_of(atom) == "Effect":
            self.acts_with_effects += tuple(map(functor_of, _arguments(atom)[:1]))
        if functor_of(atom) not in _ACT_BELIEFS or type(atom) is not tuple:
            self._note(Role.GIVES, atom, signs)
            if functor_of(atom) == "Reveals" and len(_arguments(atom)) == 2 and True in signs:
                self._told(_arguments(atom)[1], BOTH, bound | _variables(atom))
        elif signs == (True,) and atom[0] == "Effect" and len(atom) == 4:
            _, act, effect, condition = atom
            self._slot(Slot.RESULT, act, bound)
            self._slot(Slot.BELIEF, effect, self._question(condition, bound | _variables(act)))
        elif signs == (True,):
            self._form(atom, _ACT_BELIEFS[atom[0]], bound)

    def _question(self, condition: Term, bound: Bound) -> Bound:
        """A condition that is asked, as the antecedent of an ordinary rule is not."""
        parts = conjuncts(condition)
        uses = Counter(variable for part in parts for variable in free_variables(part))
        for part in parts:
            is_closed = all(uses[each] == 1 and each not in bound for each in free_variables(part))
            # The walk finds the faults of forms and of open atoms, and more exactly.
            is_walked = (
                self._is_built_in(split_sign(part)[0]) or functor_of(part) not in CONNECTIVES
            )
            if not is_walked or (is_ground(part) and functor_of(part) not in CONDITIONS):
                self._misused(self._trials.question(part, is_closed), part)
        return self._condition(condition, bound)

    def _condition(self, condition: Term, bound: Bound) -> Bound:
        """Note what a condition tests, and give the variables that have values after it."""
        tests: list[Term] = []  # A test waits until the other parts have bound its variables.
        for atom, affirmed in map(split_sign, conjuncts(condition)):
            bound = frozenset(bound_through(tests, set(bound))) if tests else bound
            if functor_of(atom) in TESTS:
                tests.append(atom)
            elif type(atom) is tuple and self._conditions.is_binding_test(atom):
                if is_test(atom):
                    tests.append((TEST, atom) if affirmed else (GROUP, *flow_of(atom)[0]))
                else:
                    self._misused(misfit(atom).message, atom)
                    bound |= _variables(atom)
            elif functor_of(atom) in CONNECTIVES:
                self._tested_within(atom)
                bound |= _variables(atom)
            elif self._is_built_in(atom):
                bound = self._form(atom, CONDITIONS[functor_of(atom)], bound)
            else:
                self._note(Role.TESTS, atom, (affirmed,))
                bound = bound.union(bindable_variables(atom))
                self._needs(atom, bound, "arithmetic")
        bound = frozenset(bound_through(tests, set(bound)))
        for test in tests:
            is_binding = functor_of(test) is TEST
            self._note(Role.MENTIONS, _arguments(test)[0] if is_binding else test)
            self._needs(flows_of(test)[0][0] if is_binding else test, bound, "a test")
        return bound.union(*map(_variables, tests))

    def _tested_within(self, formula: Term) -> None:
        """A disjunction or rule can follow from what is known either way of its parts."""
        if type(formula) is tuple and (formula[0] in CONNECTIVES or formula[0] is GROUP):
            for part in formula[1:]:
                self._tested_within(part)
        elif isinstance(formula, str | tuple) and not self._is_built_in(formula):
            self._note(Role.TESTS, formula)

    def _pattern(self, pattern: Term, bound: Bound) -> None:
        """A solution takes for false each instance that nothing can make true."""
        tests = [atom for atom in atoms_in(pattern) if functor_of(atom) in TESTS]
        bound = frozenset(bound_through(tests, {*bound, *bindable_variables(pattern)}))
        for atom in atoms_in(pattern):
            if atom in tests:
                self._needs(atom, bound, "arithmetic")
            else:
                is_denied = negate(atom) in subterms(pattern)
                self._note(Role.GIVES, atom, (is_denied,))
                self._note(Role.TESTS, atom, (not is_denied,))

    def _act(self, act: Term, bound: Bound) -> None:
        name = functor_of(act)
        way = self._repertoire.find(name) if type(name) is str else None
        if isinstance(way, Form):
            found = len(self.findings)
            self._form(act, way, bound)
            # Of a mental act with a fault in it, the run would only say the same again.
            is_closed = len(self.findings) == found and bound.isdisjoint(_variables(act))
            if way.takes(len(_arguments(act))):
                self._misused(self._trials.act(act, way, is_closed), act)
        elif type(act) is TermSet:
            self._act(("do-all", act), bound)
        elif isinstance(name, str | Var):
            self._note(Role.PERFORMS, act)
            self._needs(act, bound, "an act")
        else:
            self._misused(not_an_act(act).message, act)

    def _form(self, term: Term, form: Form, bound: Bound) -> Bound:
        """Walk the arguments of a built-in form, and give the variables with values after it."""
        name, arguments, before = functor_of(term), _arguments(term), bound
        self.is_planning |= name in _PLANNING
        if not form.takes(len(arguments)):
            message = f"{name} takes {in_words(form.arities)}, not {len(arguments)}"
            self._report("arity", message, term)
            return bound
        if isinstance(form.run, Aggregate) and form.slot(0) is Slot.TOPIC:
            given = (bound - set(own_variables(arguments[0]))) | _variables(arguments[1])
            self._whole = term
            self._needs(arguments[0], given, form.name)
        for position, argument in enumerate(arguments):
            slot, self._whole = form.slot(position), term
            for member in members_of(argument):
                bound |= self._slot(slot, member, before if slot is Slot.FALLBACK else bound)
        return bound

    def _slot(self, slot: Slot, term: Term, bound: Bound) -> Bound:
        """Walk one argument, and give the variables that have values after it."""
        match slot:
            case Slot.CONDITION:
                return self._question(term, bound)
            case Slot.RESULT | Slot.PLANNED:
                self._note(Role.PLANS if slot is Slot.PLANNED else Role.DESCRIBES, term)
                return bound.union(bindable_variables(term))
            case Slot.PROBE:
                self._question(term, bound)
            case Slot.ACT | Slot.FALLBACK:
                self._act(term, bound)
            case Slot.BRANCH:
                if form := _BRANCHES.get(functor_of(term)):
                    self._form(term, form, bound)
                elif type(term) is Var:
                    self._needs(term, bound, "an act")
            case Slot.POLICY:
                self._told(term, (True,), bound)
            case Slot.BELIEF:
                self._told(term, (True,), bound | _variables(term))
                if not _may_be_general(term):
                    self._needs(term, bound, "an act")
            case Slot.GOAL:
                self._needs(term, self._question(term, bound), "an act")
            case Slot.VALUE:
                self._note(*_mention(term))
                if not _may_be_general(term):
                    self._needs(term, bound, "an act")
            case Slot.PATTERN:
                self._pattern(term, bound)
            case Slot.WEIGHED:
                subject, evidence = split_given(term)
                if bound.isdisjoint(_variables(term)):
                    self._misused(self._trials.chance(term), term)
                elif evidence is not None:
                    self._needs(evidence, bound, "`given`")
                self._note(*_mention(subject))
                self._supposed(evidence)
                return bound | _variables(subject)
            case Slot.TOPIC:
                self._note(*_mention(term))
        return bound

    def _needs(self, term: Term, bound: Bound, user: str) -> None:
        for variable in free_variables(term):
            if variable not in bound:
                message = f"nothing gives {variable.name} a value before {user} uses it"
                at = self._site.argument(variable, self._whole if term is variable else term)
                self.findings.append(self._site.finding("unbound", message, at))

    def _misused(self, refusal: str | None, term: Term) -> None:
        if refusal:
            self._report("misuse", refusal, term)

    def _report(self, kind: str, message: str, term: Term) -> None:
        self.findings.append(self._site.finding(kind, message, self._site.find(term)))


def _mention(term: Term) -> tuple[Role, Term]:
    """A mention is noted as the argument of something, like every other mentioned term."""
    return Role.MENTIONS, (GROUP, term)


def _named_parts(term: Term) -> Iterator[Term]:
    """The compounds in a term, and the symbols that are not their functors."""
    for whole in subterms(term):
        if type(whole) is tuple and type(whole[0]) is str:
            yield whole
        parts = whole if type(whole) is TermList else parts_of(whole)[type(whole) is tuple :]
        yield from (part for part in parts if type(part) is str)


def _arguments(term: Term) -> Compound:
    return term[1:] if type(term) is tuple else ()


def _variables(term: Term) -> Bound:
    return frozenset(free_variables(term))


def _may_be_general(belief: Term) -> bool:
    """Whether a free variable in this is likely to mean "for all", as it does in a rule."""
    functor = functor_of(belief)
    return functor in _ACT_BELIEFS or functor is ENTAILS or functor is THRESH


def _opposite(signs: Signs) -> Signs:
    return tuple(not sign for sign in signs)


def _member_signs(formula: Compound, signs: Signs) -> Signs:
    """The values that an `andor` or `thresh` can force on its members."""
    if formula[0] is not ANDOR or len(signs) != 1:
        return BOTH
    forced = (True,) * (formula[1] > 0) + (False,) * (formula[2] < len(formula) - 3)
    return forced if signs[0] else _opposite(forced)
