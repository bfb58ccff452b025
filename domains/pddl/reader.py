"""Reading a domain and a problem. Sloppy declarations draw warnings, and the rest errors."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lark import Token, Tree

from domains.pddl.declarations import Declarations, Warn
from domains.pddl.formulas import FormulaReader, is_total_cost
from domains.pddl.model import (
    ActionSchema,
    DerivedRule,
    Doubt,
    PddlProblem,
    Row,
    SignedAtom,
    Wff,
    joined,
    literals_in,
    opposite,
    written,
)
from domains.pddl.parsing import Branch, PddlFile
from kr.errors import InputError, Place
from kr.limits import USUAL_LIMITS, Limits
from kr.syntax import read_text

_REFUSED = {
    ":durative-action": "durative actions",
    ":duration": "durative actions",
    ":process": "processes",
    ":event": "events",
    ":constraints": "trajectory constraints",
    ":axiom": "the axioms of PDDL 1.2, unlike :derived,",
    ":vars": "the local variables of PDDL 1.2",
    ":task": "hierarchical tasks",
    ":method": "hierarchical tasks",
    ":htn": "hierarchical tasks",
    ":sensor": "sensors, unlike :observe,",
}
_IGNORED = (":length", ":situation")

_Sections = dict[str, list[Branch]]


def open_pddl(path: str | os.PathLike[str], limits: Limits = USUAL_LIMITS) -> PddlFile:
    return PddlFile(os.fspath(path), read_text(path, limits))


def read_pddl(
    domain: PddlFile,
    problem: PddlFile,
    hidden: PddlFile | None = None,
    *,
    limits: Limits = USUAL_LIMITS,
    warn: Warn = lambda _message, _place: None,
) -> PddlProblem:
    """The hidden states are those of `hidden` if it is given, and otherwise the problem's own."""
    return _Reader(Declarations(domain, warn), limits).read(domain, problem, hidden)


class _Reader:
    def __init__(self, declared: Declarations, limits: Limits) -> None:
        self._declared, self._pddl = declared, PddlProblem(limits)
        self._derived: frozenset[str] = frozenset()
        self._actions: set[tuple[str, int]] = set()
        self._false: set[Row] = set()
        self._stated: list[tuple[Row, Branch]] = []

    def read(self, domain: PddlFile, problem: PddlFile, hidden: PddlFile | None) -> PddlProblem:
        declared, pddl = self._declared, self._pddl
        name, general = self._definition(domain, "domain")
        title, particular = self._definition(problem, "problem")
        pddl.name = str(title)
        # The objects come first, as some domains use those of their problems.
        for declared.file, sections in ((domain, general), (problem, particular)):
            self._declare(sections)
        for named in _contents(particular["domain"]):
            if named != name:
                declared.warn(f"this problem is for the domain {named}, not {name}", named)
        declared.file = domain
        self._read_rules(general["derived"])
        for tree in general["action"]:
            self._read_action(tree)
        declared.file = problem
        self._read_problem(title, particular)
        self._read_hidden(hidden, particular["hidden"])
        return pddl

    def _definition(self, file: PddlFile, kind: str) -> tuple[Token, _Sections]:
        self._declared.file, top = file, file.parse(self._pddl.limits)
        found = [each for each in top if each.data == "definition"]
        ours = [each for each in found if each.children[0] == kind]
        if not ours:
            place = file.place(found[0]) if found else Place(file.name, 1)
            advice = "; give the domain first, and then the problem" * bool(found)
            raise InputError(f"expected `(define ({kind} NAME) ...)`{advice}", place)
        if len(ours) > 1:
            self._declared.warn(f"only the first {kind} in this file is read", ours[1])
        _, name, *parts = ours[0].children
        sections: _Sections = defaultdict(list)
        for tree in (*parts, *top):
            sections[tree.data].append(tree)
        for tree in top:
            if tree.data not in ("definition", "hidden") and tree.children[:1] != ["in-package"]:
                raise file.error(
                    "this is outside the `(define ...)`; is there a `)` too many?", tree
                )
        misplaced = ("init", "goal", "metric") if kind == "domain" else ("action", "derived")
        for each in misplaced:
            for tree in sections[each]:
                raise file.error(f":{each} does not belong in a {kind}", tree)
        for keyword in _contents(sections["requirements"]):
            self._declared.require(keyword)
        self._refuse(sections["other"])
        return name, sections

    def _refuse(self, others: list[Branch]) -> None:
        for keyword in (tree.children[0] for tree in others):
            if keyword in _REFUSED:
                raise self._declared.refusal(_REFUSED[keyword], keyword)
            if keyword not in _IGNORED:
                raise self._declared.file.error(f"`{keyword}` has no meaning here", keyword)

    def _declare(self, sections: _Sections) -> None:
        declared = self._declared
        for listing in _contents(sections["types"]):
            declared.add_types(listing)
        for listing in _contents(sections["objects"]):
            declared.add_objects(listing)
        for signature in _contents(sections["predicates"]):
            declared.add_signature(signature, declared.predicates)
        for part in _contents(sections["functions"]):
            if not isinstance(part, Token):
                declared.add_signature(part, declared.functions)
            elif part not in ("-", "number", "int", "integer", "float"):
                raise declared.refusal("object fluents", part)

    def _read_rules(self, trees: list[Branch]) -> None:
        rules, declared = [], self._declared
        for signature, body in (tree.children for tree in trees):
            (name, variables), formulas = signature.children, FormulaReader(declared)
            declared.use("derived-predicates", name)
            parameters, scope = formulas.bind(variables, {})
            declared.signature(name, len(parameters))
            condition = formulas.condition(body, scope)
            rules.append(DerivedRule(str(name), parameters, condition, declared.file.place(name)))
        self._pddl.strata = _stratified(rules)
        self._derived = frozenset(self._pddl.derived)

    def _read_action(self, tree: Branch) -> None:
        (name, *rest), declared = tree.children, self._declared
        parts: _Sections = defaultdict(list)
        for part in rest:
            parts[part.data].append(part)
        self._refuse(parts["other_part"])
        if len(parts["parameters"]) > 1:
            raise declared.file.error(f"{name} has :parameters twice", name)
        formulas = FormulaReader(declared, self._derived)
        listed: Branch = next(_contents(parts["parameters"]), Tree("variables", []))
        parameters, scope = formulas.bind(listed, {})
        needs = [formulas.condition(each, scope) for each in _contents(parts["precondition"])]
        updates = [u for each in _contents(parts["effect"]) for u in formulas.updates(each, scope)]
        sensed = [formulas.literal(e, scope).atom for e in _conjuncts(_contents(parts["observe"]))]
        if (name, len(parameters)) in self._actions:
            raise declared.file.error(f"there is already an action {name}", name)
        self._actions.add((name, len(parameters)))
        rows = tuple(updates), tuple(sensed), tuple(formulas.costs)
        self._pddl.actions.append(ActionSchema(str(name), parameters, joined(True, needs), *rows))

    def _read_problem(self, title: Token, sections: _Sections) -> None:
        declared, pddl = self._declared, self._pddl
        formulas = FormulaReader(declared, self._derived)
        for tree in _conjuncts(_contents(sections["init"])):
            self._read_initial(tree, formulas)
        settled = pddl.facts.keys() | self._false
        pddl.unknown = {atom: None for atom in pddl.unknown if atom not in settled}
        if not sections["goal"]:
            raise declared.file.error("this problem has no :goal", title)
        goals = [each for tree in sections["goal"] for each in tree.children[1:]]
        pddl.goal = joined(True, [formulas.condition(each, {}) for each in goals])
        for way, measure in (tree.children for tree in sections["metric"]):
            is_time = getattr(measure, "children", [measure]) == ["total-time"]
            if way != "minimize" or not (is_time or is_total_cost(measure)):
                raise declared.refusal("numeric metrics other than the least total-cost", way)
            pddl.has_costs = not is_time
        if not sections["metric"] and any(action.costs for action in pddl.actions):
            declared.warn(
                "there is no (:metric minimize (total-cost)), so each step costs 1", title
            )
        pddl.members = declared.members()
        self._check_types()

    def _read_initial(self, tree: Branch, formulas: FormulaReader) -> None:
        pddl, (word, *parts) = self._pddl, tree.children
        is_nested = bool(parts) and not isinstance(parts[0], Token)
        if word == "=" and parts and is_total_cost(parts[0]):
            formulas.amount(word, parts[1:])
        elif word == "=" and is_nested:
            function = formulas.atom(parts[0], {}, is_function=True)
            value = formulas.amount(word, parts[1:])
            if pddl.values.setdefault(function, value) != value:
                raise self._declared.file.error(f"{written(function)} has two values", word)
        elif word == "unknown" and is_nested:
            for part in parts:
                self._possibility(part, formulas)
        elif word == "or" or (word == "oneof" and is_nested):
            members = tuple([self._possibility(part, formulas) for part in parts])
            pddl.doubts.append(Doubt(word == "oneof", members, self._declared.file.place(word)))
        else:
            atom, positive = formulas.literal(tree, {})
            if atom in (self._false if positive else pddl.facts):
                raise self._declared.file.error(f"{written(atom)} is both true and false", word)
            self._stated.append((atom, tree))
            if positive:
                pddl.facts[atom] = None
            else:
                self._false.add(atom)

    def _possibility(self, tree: Token | Branch, formulas: FormulaReader) -> Wff:
        """A ground formula, whose atoms are unknown unless they are stated too."""
        if isinstance(tree, Token):
            raise self._declared.file.error(f"expected an atom in brackets, not `{tree}`", tree)
        if tree.data not in ("junction", "negation"):
            literal = formulas.literal(tree, {})
            self._pddl.unknown[literal.atom] = None
            return literal
        word, *parts = tree.children
        members = [self._possibility(part, formulas) for part in parts]
        return opposite(members[0]) if word == "not" else joined(word == "and", members)

    def _check_types(self) -> None:
        declared, members = self._declared, self._pddl.members
        for atom, tree in self._stated:
            for name, types in zip(atom[1:], declared.predicates[atom[0]], strict=True):
                if not any(name in members[each] for each in types):
                    declared.warn(f"{name} is not of type {' or '.join(types)}", tree)

    def _read_hidden(self, file: PddlFile | None, trees: list[Branch]) -> None:
        declared, pddl = self._declared, self._pddl
        if file:
            declared.file, top = file, file.parse(pddl.limits)
            trees = [
                each for each in (*top, *_contents(top)) if getattr(each, "data", "") == "hidden"
            ]
            if not trees:
                raise InputError("expected `(:hidden ATOM ...)`", Place(file.name, 1))
        for word, *parts in (tree.children for tree in trees):
            literals: list[SignedAtom] = []
            for part in _conjuncts(parts):
                atom, positive = literal = FormulaReader(declared).literal(part, {})
                if atom not in pddl.unknown and positive != (atom in pddl.facts):
                    truth = "false" if positive else "true"
                    raise declared.file.error(f"in the problem, {written(atom)} is {truth}", part)
                literals += [literal] * (atom in pddl.unknown)
            pddl.hidden.append((literals, declared.file.place(word)))


def _contents(sections: list[Branch]) -> Iterator[Any]:
    return (child for tree in sections for child in tree.children)


def _conjuncts(trees: Iterable[Branch]) -> Iterator[Branch]:
    for tree in trees:
        if tree.children[:1] == ["and"]:
            yield from _conjuncts(tree.children[1:])
        elif tree.children:
            yield tree


def _stratified(rules: list[DerivedRule]) -> list[list[DerivedRule]]:
    levels = dict.fromkeys((rule.name for rule in rules), 0)
    uses = [(rule, e) for rule in rules for e, _ in literals_in(rule.body) if e.atom[0] in levels]
    is_settled = False
    while not is_settled:
        is_settled = True
        for rule, (atom, positive) in uses:
            if (least := levels[atom[0]] + (not positive)) > levels[rule.name]:
                if least >= len(levels):
                    raise InputError(f"{rule.name} rests on a cycle through `not`", rule.place)
                levels[rule.name], is_settled = least, False
    return [[e for e in rules if levels[e.name] == level] for level in sorted(set(levels.values()))]
