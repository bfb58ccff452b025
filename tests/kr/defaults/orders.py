"""Defaults by their definition: every order of the instances, and every model.

A program has unary predicates of two individuals, and a few propositions. A literal is a name with
a sign, and is about the rule's one variable unless it is a proposition.
"""

from itertools import product
from typing import NamedTuple

import networkx

PREDICATES, PROPOSITIONS, PEOPLE = "ABCD", ("p", "q", "r"), ("a", "b")
ATOMS = [*(f"{name}({who})" for name in PREDICATES for who in PEOPLE), *PROPOSITIONS]
EVERY = (1 << 2 ** len(ATOMS)) - 1
TRUE_IN = {
    atom: sum(1 << row for row in range(2 ** len(ATOMS)) if row >> position & 1)
    for position, atom in enumerate(ATOMS)
}


def denial(literal):
    return literal[1:] if literal[0] == "~" else f"~{literal}"


def said_of(literal, who):
    return f"{literal}({who})" if literal[-1] in PREDICATES else literal


def models(literal):
    return EVERY ^ TRUE_IN[literal[1:]] if literal[0] == "~" else TRUE_IN[literal]


def between(least, most, literals):
    """The models in which so many of the literals are true."""
    counts = [EVERY]
    for true in map(models, literals):
        counts = [a & ~true | b & true for a, b in zip([*counts, 0], [0, *counts], strict=True)]
    return sum(counts[least : most + 1])


class Arrow(NamedTuple):
    """If all the antecedents hold, one of the consequents does."""

    antecedents: tuple
    consequents: tuple

    @property
    def is_general(self):
        return any(each[-1] in PREDICATES for each in self.antecedents + self.consequents)

    def text(self):
        given, then = ([said_of(each, "?x") for each in side] for side in self)
        return f"{{{', '.join(given)}}} &=> " * bool(given) + f"({' or '.join(then)})"

    def models(self, who):
        literals = [*map(denial, self.antecedents), *self.consequents]
        return between(1, len(literals), [said_of(each, who) for each in literals])


def chained(known, arrows):
    known, size = set(known), -1
    while size < (size := len(known)):
        for antecedents, consequents in arrows:
            for position, each in enumerate(consequents if known.issuperset(antecedents) else ()):
                others = consequents[:position] + consequents[position + 1 :]
                if known.issuperset(map(denial, others)):
                    known.add(each)
    return known


def preferences(rules, defaults, stated):
    """For each instance, as a name and an individual, those that must come before it."""
    arrows = [*rules, *defaults.values()]
    told = networkx.transitive_closure(networkx.DiGraph(stated))
    instances = [
        (name, who) for name, each in defaults.items() for who in PEOPLE[: 1 + each.is_general]
    ]

    def gives(one, other):
        return chained(one.antecedents, arrows).issuperset(other.antecedents)

    graph = networkx.empty_graph(instances, networkx.DiGraph)
    for one, other in product(instances, repeat=2):
        own, rival = defaults[one[0]], defaults[other[0]]
        if not (own.antecedents and rival.antecedents):
            is_specific = bool(own.antecedents)
        else:
            is_specific = one[1] == other[1] and gives(own, rival) and not gives(rival, own)
        if told.has_edge(one[0], other[0]) or (is_specific and not told.has_edge(other[0], one[0])):
            graph.add_edge(one, other)
    return {
        each: networkx.ancestors(graph, each) - networkx.descendants(graph, each) for each in graph
    }


def presumed_models(certain, rules, defaults, stated):
    """The models of what is kept, under any order."""
    before = preferences(rules, defaults, stated)
    tables = {(name, who): defaults[name].models(who) for name, who in before}
    states = {(frozenset(), certain)}
    for _ in before:
        states = {
            (placed | {each}, kept & tables[each] or kept)
            for placed, kept in states
            for each in before
            if each not in placed and before[each] <= placed
        }
    union = 0
    for _, kept in states:
        union |= kept
    return union
