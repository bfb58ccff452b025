"""A proof, or the whole network of beliefs, as a graph to draw."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Sequence

from kr.engine.questions import Questions
from kr.excerpts import shortened
from kr.explanation.english import English
from kr.explanation.forced import forcing, is_hidden
from kr.explanation.prover import Prover
from kr.explanation.steps import By, Proof, Step
from kr.formulas import atoms_in, fact_of
from kr.matching import matches
from kr.records import NamedTuple
from kr.syntax import show
from kr.terms import Term, negate, subterms

LINE_WIDTH = 34
_MOST_LINES = 8
# Each proof by cases is a search of its own, so a network with more leaves them all out.
_MOST_SEARCHES = 20
_UNDRAWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NOTES = {By.CASES: "by cases", By.SUPPOSITION: "by supposing otherwise", By.CHECK: "checked"}


class Node(NamedTuple):
    """`kind` is "hypothesis", "derived" or "unknown". `note` is a smaller line under the rest."""

    lines: list[str]
    note: str
    formula: str
    kind: str


class Edge(NamedTuple):
    """`kind` is "premise", "rule" or "mention". The source is earlier among the nodes."""

    source: int
    target: int
    kind: str


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def graph_of(proof: Proof, english: English) -> Graph:
    numbers = {formula: number for number, formula in enumerate(proof.steps)}
    graph = Graph([], [])
    for number, step in enumerate(proof.steps.values()):
        place = step.place
        note = f"{os.path.basename(place.file)}:{place.line}" if place else _NOTES.get(step.by, "")
        kind = "hypothesis" if step.is_hypothesis or step.by is By.DEFAULT else "derived"
        note = note or "presumed" * (step.formula in proof.presumed)
        graph.nodes.append(_node(step.formula, english, note, kind))
        graph.edges.extend(Edge(numbers[each], number, "premise") for each in step.premises)
        graph.edges.extend(Edge(numbers[each], number, "rule") for each in step.rules)
    return graph


def network(prover: Prover, english: English, about: Sequence[Term] = ()) -> Graph:
    """The hypotheses and the literals that follow, with their proofs, and the propositions that
    the hypotheses leave open. With `about`, only those that mention one of these terms."""

    def is_wanted(formula: Term) -> bool:
        return not about or any(matches(t, part, {}) for part in subterms(formula) for t in about)

    reasoner = prover.reasoner
    told = list(filter(is_wanted, prover.told()))
    atoms = [
        atom
        for relation in reasoner.ground.relations.values()
        for atom in relation.atoms.values()
        if (atom.source or atom.reason) and not is_hidden(atom.yes) and is_wanted(atom.term)
    ]
    believes = Questions(reasoner).believes_literal
    literals = [each for atom in atoms for each in (atom.yes, atom.no) if believes(each)]
    searched = {each.formula for each in literals if forcing(each) is None}
    unproved = searched if len(searched) > _MOST_SEARCHES else ()
    proof = Proof(
        [*told, *(each.formula for each in literals)],
        lambda formula: Step(formula, By.CHECK) if formula in unproved else prover.step(formula),
    )
    graph = graph_of(proof, english)
    _add_unknowns(graph, proof, prover, english)
    return graph


def _add_unknowns(graph: Graph, proof: Proof, prover: Prover, english: English) -> None:
    unknown: dict[Term, int] = {}
    for number, step in enumerate(proof.steps.values()):
        mentioned = filter(fact_of, atoms_in(step.formula)) if step.is_hypothesis else ()
        for atom in dict.fromkeys(mentioned):
            if atom in unknown or not (prover.believes(atom) or prover.believes(negate(atom))):
                if atom not in unknown:
                    unknown[atom] = len(graph.nodes)
                    graph.nodes.append(_node(atom, english, "unknown", "unknown"))
                graph.edges.append(Edge(number, unknown[atom], "mention"))


def _node(formula: Term, english: English, note: str, kind: str) -> Node:
    text = _drawable(english.clause(formula)[: 2 * LINE_WIDTH * _MOST_LINES])
    lines = textwrap.wrap(text, LINE_WIDTH, max_lines=_MOST_LINES, placeholder="...")
    note = _drawable(note)
    if len(note) > LINE_WIDTH:
        note = "..." + note[3 - LINE_WIDTH :]
    return Node(lines, note, _drawable(show(shortened(formula))[:1000]), kind)


def _drawable(text: str) -> str:
    return _UNDRAWABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
