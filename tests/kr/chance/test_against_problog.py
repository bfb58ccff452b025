"""Seeded random Bayesian networks, too large to enumerate, against ProbLog."""

import json
import os
import platform
import random
import subprocess
import sys
from itertools import product

import pytest

from thinkaloud import Mind

pytestmark = pytest.mark.skipif(
    platform.machine() not in ("x86_64", "AMD64"), reason="ProbLog's compiler is built for x86"
)
SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "5")))
# In a process of its own, since importing it changes the limit on recursion and the PATH.
ORACLE = """
import json, sys
from problog import get_evaluatable
from problog.program import PrologString

programs = map(PrologString, json.load(sys.stdin))
answers = (get_evaluatable().create_from(each).evaluate() for each in programs)
json.dump([{str(atom): chance for atom, chance in each.items()} for each in answers], sys.stdout)
"""


class Network:
    """Nodes of two or three states, with some zeros, and evidence taken from one draw."""

    def __init__(self, seed, size=16):
        dice = random.Random(seed)
        self.states = [range(dice.choice([2, 2, 3])) for _ in range(size)]
        self.parents = [dice.sample(range(n), min(n, dice.randint(0, 2))) for n in range(size)]
        self.tables, drawn = [], []
        for states, parents in zip(self.states, self.parents, strict=True):
            cases = product(*(self.states[parent] for parent in parents))
            table = {case: self.row(dice, len(states)) for case in cases}
            drawn += dice.choices(states, table[tuple(drawn[parent] for parent in parents)])
            self.tables.append(table)
        seen, denied, one, other = dice.sample(range(size), 4)
        self.seen, self.denied = (seen, drawn[seen]), (denied, int(not drawn[denied]))
        self.one, self.other = (one, drawn[one]), (other, 0)

    @staticmethod
    def row(dice, size):
        cuts = [0, *sorted(dice.choices(range(17), k=size - 1)), 16]
        return [(cuts[i + 1] - cuts[i]) / 16 for i in range(size)]

    def as_bif(self):
        for node, states in enumerate(self.states):
            yield f"variable {node} {{ type discrete [{len(states)}] {set(states)}; }}"
            yield f"probability ({node} | {' '.join(map(str, self.parents[node]))}) {{"
            for case, row in self.tables[node].items():
                yield f"{case or 'table'} {' '.join(map(str, row))};"
            yield "}"

    def as_problog(self):
        for node, table in enumerate(self.tables):
            for case, row in table.items():
                head = "; ".join(f"{p}::value({node}, {state})" for state, p in enumerate(row) if p)
                body = [f"value{pair}" for pair in zip(self.parents[node], case, strict=True)]
                yield f"{head} :- {', '.join(body) or 'true'}."
        yield f"either :- value{self.one}. either :- value{self.other}. evidence(either)."
        yield f"evidence(value{self.seen}). evidence(value{self.denied}, false)."
        yield "query(value(_, _))."

    def evidence(self):
        return (
            f"Value{self.seen} and ~Value{self.denied} and (Value{self.one} or Value{self.other})"
        )


def test_every_marginal_agrees(tmp_path):
    networks = list(map(Network, SEEDS))
    programs = json.dumps(["\n".join(network.as_problog()) for network in networks])
    oracle = subprocess.run(
        [sys.executable, "-c", ORACLE],
        input=programs,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    for seed, network, answers in zip(SEEDS, networks, json.loads(oracle.stdout), strict=True):
        (tmp_path / "net.bif").write_text("\n".join(network.as_bif()))
        mind = Mind()
        mind.load(tmp_path / "net.bif")
        supposed = mind.chances(f"Value(?node, ?state) given {network.evidence()}")
        mind.tell(network.evidence())
        assert mind.chances("Value(?node, ?state)") == supposed, seed
        assert len(supposed) == sum(map(len, network.states)), seed
        for each, (low, high) in supposed:
            expected = answers.get(f"value({each['node']},{each['state']})", 0)
            assert float(low) == float(high) == pytest.approx(expected, abs=1e-9), (seed, each)
        assert mind.chance(str(supposed[seed % 9][0])) == supposed[seed % 9][1], seed
