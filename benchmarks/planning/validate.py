"""Checking a plan against its PDDL files. It shares no code with the planner or its reader."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import networkx as nx

Values = dict[str, str]


def read(text: str) -> list[Any]:
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", re.sub(r";.*", "", text.lower())):
        if token == "(":
            stack.append([])
        else:
            item = stack.pop() if token == ")" else token
            stack[-1].append(item)
    return stack[0]


def _typed(words: list[Any]) -> list[tuple[str, Any]]:
    if "-" not in words:
        return [(word, "object") for word in words]
    dash = words.index("-")
    return [(word, words[dash + 1]) for word in words[:dash]] + _typed(words[dash + 2 :])


def _heads(form: Any) -> Iterator[str]:
    if isinstance(form, list) and form:
        if isinstance(form[0], str):
            yield form[0]
        for part in form:
            yield from _heads(part)


class Validator:
    def __init__(self, domain: Path, problem: Path) -> None:
        sections = defaultdict(list)
        self._actions = {}
        rules = defaultdict(list)
        for word, *rest in read(domain.read_text())[0][2:] + read(problem.read_text())[0][2:]:
            if word == ":action":
                self._actions[rest[0]] = dict(zip(rest[1::2], rest[2::2], strict=True))
            elif word == ":derived":
                rules[rest[0][0]].append((rest[0][1:], rest[1]))
            else:
                sections[word] += rest
        self._initial = {tuple(fact) for fact in sections[":init"] if fact[0] not in ("=", "not")}
        self._goal = sections[":goal"][0]
        kinds = nx.DiGraph(_typed(sections[":types"]))
        self._members = defaultdict(set)
        for name, kind in _typed(sections[":constants"]) + _typed(sections[":objects"]):
            for each in (kind, "object", *(nx.descendants(kinds, kind) if kind in kinds else ())):
                self._members[each].add(name)
        uses = nx.DiGraph()
        uses.add_edges_from((used, name) for name in rules for used in _heads(rules[name][0][1]))
        uses.add_edges_from((u, n) for n in rules for _, body in rules[n][1:] for u in _heads(body))
        circles = nx.condensation(uses)
        self._strata = [
            [(name, *rule) for name in circles.nodes[circle]["members"] for rule in rules[name]]
            for circle in nx.topological_sort(circles)
        ]

    def is_plan(self, steps: list[list[str]]) -> bool:
        state = self._initial
        for name, *arguments in steps:
            action, facts = self._actions[name], self._derive(state)
            parameters = _typed(action.get(":parameters", []))
            values = {}
            for (variable, kind), argument in zip(parameters, arguments, strict=True):
                values[variable] = argument
                if argument not in self._of(kind):
                    return False
            if not self._holds(action.get(":precondition", []), values, facts):
                return False
            changes = list(self._changes(action[":effect"], values, facts))
            state = state - {fact for is_added, fact in changes if not is_added}
            state |= {fact for is_added, fact in changes if is_added}
        return self._holds(self._goal, {}, self._derive(state))

    def _of(self, kind: Any) -> set[str]:
        if isinstance(kind, str):
            return self._members[kind]
        return set().union(*map(self._of, kind[1:]))

    def _each(self, variables: list[Any], values: Values) -> Iterator[Values]:
        typed = dict(_typed(variables))
        for chosen in product(*map(self._of, typed.values())):
            yield values | dict(zip(typed, chosen, strict=True))

    def _derive(self, state: set[Any]) -> set[Any]:
        facts = set(state)
        for stratum in self._strata:
            count = -1
            while count < len(facts):
                count = len(facts)
                for name, variables, body in stratum:
                    for values in self._each(variables, {}):
                        fact = (name, *values.values())
                        if fact not in facts and self._holds(body, values, facts):
                            facts.add(fact)
        return facts

    def _holds(self, form: list[Any], values: Values, facts: set[Any]) -> bool:
        match form or ["and"]:
            case ["and" | "or" as word, *parts]:
                return (all if word == "and" else any)(self._holds(p, values, facts) for p in parts)
            case ["not", part]:
                return not self._holds(part, values, facts)
            case ["imply", given, then]:
                return not self._holds(given, values, facts) or self._holds(then, values, facts)
            case ["forall" | "exists" as word, variables, body]:
                cases = (self._holds(body, each, facts) for each in self._each(variables, values))
                return (all if word == "forall" else any)(cases)
            case ["=", one, other]:
                return values.get(one, one) == values.get(other, other)
        return tuple([values.get(word, word) for word in form]) in facts

    def _changes(self, form: list[Any], values: Values, facts: set[Any]) -> Iterator[Any]:
        match form or ["and"]:
            case ["and", *parts]:
                for part in parts:
                    yield from self._changes(part, values, facts)
            case ["forall", variables, body]:
                for each in self._each(variables, values):
                    yield from self._changes(body, each, facts)
            case ["when", condition, body]:
                if self._holds(condition, values, facts):
                    yield from self._changes(body, values, facts)
            case ["increase", *_]:
                pass
            case ["not", atom]:
                yield False, tuple(values.get(word, word) for word in atom)
            case atom:
                yield True, tuple(values.get(word, word) for word in atom)
