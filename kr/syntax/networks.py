"""A Bayesian network as statements: `prior one {Value(variable, state): p, ...} given ...`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod

from lark import Token

from kr.errors import ParseError
from kr.limits import Limits
from kr.statements import PriorTable, Statement
from kr.syntax.bif import ProbabilityBlock, VariableBlock, blocks_of
from kr.syntax.source import Source
from kr.terms import Number, Term, conjunction, number

# A row whose sum is within one part in this many of 1 was rounded, and is scaled to add up to 1.
_TOLERANCE = 100
_DECIMAL = re.compile(r"\+?(?=\.?[0-9])([0-9]{0,9})(?:\.([0-9]{0,400}))?(?:[eE]([-+]?[0-9]{1,3}))?")
_NUMERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,18})?")
_COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_BETWEEN_COMMAS = re.compile(r'"[^"\n]*"|[^\s,"](?:[^,"]*[^\s,"])?')
_BETWEEN_SPACES = re.compile(r'"[^"\n]*"|[^\s,"]+')
_MOST_NAMED = 8


def parse_network(text: str, file: str, limits: Limits) -> list[Statement]:
    return _Network(Source(text, file, limits)).statements()


class _Network:
    def __init__(self, source: Source) -> None:
        self._source = source
        #: For each variable, the atom of each state.
        self._atoms: dict[str, dict[str, Term]] = {}
        self._declared: dict[str, Token] = {}
        self._tables: dict[str, ProbabilityBlock] = {}
        # Large networks repeat a few numbers and rows very many times.
        self._decimals: dict[str, tuple[int, int]] = {}
        self._rows: dict[tuple[str, ...], list[Number]] = {}

    def statements(self) -> list[Statement]:
        blocks = blocks_of(self._source)
        for block in blocks:
            if isinstance(block, VariableBlock):
                self._declare(block)
        if not self._atoms:
            raise self._source.error("this network has no `variable`", 0)
        tables = [block for block in blocks if isinstance(block, ProbabilityBlock)]
        priors: list[Statement] = [prior for block in tables for prior in self._priors(block)]
        for name, token in self._declared.items():
            if name not in self._tables:
                raise self._error(f"{name} has no `probability` block", token)
        self._refuse_a_cycle()
        return priors

    def _error(self, message: str, token: Token) -> ParseError:
        return self._source.error(message, token.start_pos or 0)

    def _declare(self, block: VariableBlock) -> None:
        name = _bare(block.name)
        if first := self._declared.get(name):
            raise self._error(f"{name} is declared twice; see line {first.line}", block.name)
        if len(block.types) != 1:
            example = "type discrete [ 2 ] { yes, no };"
            raise self._error(f"{name} needs one type, such as {example}", block.name)
        count, listed = block.types[0]
        states = _names_in(listed, int(count))
        if len(states) != int(count) or not states:
            raise self._error(f"{name} should have {count} states, but lists {len(states)}", listed)
        atoms: dict[str, Term] = {state: ("Value", _term(name), _term(state)) for state in states}
        if len(set(atoms.values())) < len(states):
            raise self._error(f"{name} has the same state twice", listed)
        self._declared[name], self._atoms[name] = block.name, atoms

    def _priors(self, block: ProbabilityBlock) -> Iterator[PriorTable]:
        name, *parents = self._family(block)
        members = list(self._atoms[name].values())
        rows: dict[tuple[str, ...] | None, tuple[Token, list[str]]] = {}
        for opening, *runs in block.entries:
            figures = " ".join(runs).replace(",", " ").split()
            for states, row in self._spread(opening, figures, name, parents):
                if states in rows:
                    first = rows[states][0].line
                    raise self._error(f"{name} has this row twice; see line {first}", opening)
                rows[states] = opening, row
        if None in rows:
            # Of two priors that apply, the later counts.
            rows = {None: rows.pop(None), **rows}
        elif missing := next((each for each in self._cases(parents) if each not in rows), None):
            raise self._error(f"{name} has no row for ({', '.join(missing)})", block.name)
        elif not rows:
            raise self._error(f"{name} has no `table`", block.name)
        for states, (opening, row) in rows.items():
            given = [self._atoms[p][state] for p, state in zip(parents, states or (), strict=False)]
            yield PriorTable(
                self._source.place(opening.start_pos or 0, opening.end_pos),
                tuple(zip(members, self._shares(row, opening), strict=True)),
                given=conjunction(given) if given[1:] else given[0] if given else None,
            )

    def _family(self, block: ProbabilityBlock) -> list[str]:
        names: dict[str, None] = {}
        for token in (block.name, *block.parents):
            if (name := _bare(token)) not in self._atoms:
                raise self._error(f"no `variable` block declares {name}", token)
            if name in names:
                raise self._error(f"{name} stands twice between these brackets", token)
            names[name] = None
        if (first := self._tables.setdefault(_bare(block.name), block)) is not block:
            message = f"{_bare(block.name)} has two `probability` blocks"
            raise self._error(f"{message}; see line {first.name.line}", block.name)
        return list(names)

    def _cases(self, parents: Sequence[str]) -> Iterator[tuple[str, ...]]:
        return product(*(self._atoms[parent] for parent in parents))

    def _spread(
        self, opening: Token, figures: list[str], name: str, parents: Sequence[str]
    ) -> list[tuple[tuple[str, ...] | None, list[str]]]:
        """The rows of an entry, each after its parents' states, or after None for the default."""
        size = len(self._atoms[name])
        cases = prod(len(self._atoms[p]) for p in parents) if opening.type == "TABLE" else 1
        if len(figures) != size * cases:
            each = f" for each of {cases:,} cases of its parents" * (cases > 1)
            message = f"{name} has {size} states{each}, but here are {len(figures)} numbers"
            raise self._error(message, opening)
        if opening.type == "TABLE":
            # The variable's own state changes slowest, and its last parent's fastest.
            return [(states, figures[i::cases]) for i, states in enumerate(self._cases(parents))]
        return [(self._states(opening, parents) if opening.type == "ROW" else None, figures)]

    def _states(self, row: Token, parents: Sequence[str]) -> tuple[str, ...]:
        states = _names_in(row, len(parents))
        if len(states) != len(parents):
            wanted = f"one state for each of {_some(parents)}" if parents else "`table`"
            raise self._error(f"expected {wanted}", row)
        for parent, state in zip(parents, states, strict=True):
            if state not in self._atoms[parent]:
                known = _some(list(self._atoms[parent]))
                raise self._error(f"{parent} has no state {state}; it has {known}", row)
        return tuple(states)

    def _shares(self, row: list[str], opening: Token) -> list[Number]:
        if shares := self._rows.get(key := tuple(row)):
            return shares
        decimals = [self._decimals.get(text) or self._decimal(text, opening) for text in row]
        whole = max(scale for _, scale in decimals)
        parts = [digits * (whole // scale) for digits, scale in decimals]
        total = sum(parts)
        if abs(total - whole) * _TOLERANCE > whole:
            order = "; a `table` gives all the chances of the first state, then of the next"
            message = f"the chances {_some(row)} add up to {total / whole:.6g}, not 1"
            raise self._error(message + order * (opening.type == "TABLE"), opening)
        shares = [Fraction(part, total) if part % total else part // total for part in parts]
        self._rows[key] = shares
        return shares

    def _decimal(self, text: str, opening: Token) -> tuple[int, int]:
        """A numerator, and the power of ten that it is over."""
        if found := _DECIMAL.fullmatch(text.removeprefix("-")):
            whole, part, exponent = found.groups("")
            digits, places = int(whole + part), len(part) - int(exponent or 0)
            digits, scale = digits * 10 ** max(-places, 0), 10 ** max(places, 0)
            if digits < 2 * scale and not (digits and text[0] == "-"):
                self._decimals[text] = digits, scale
                return digits, scale
        raise self._error(f"a probability is a number from 0 to 1, not {text[:30]}", opening)

    def _refuse_a_cycle(self) -> None:
        parents = {name: list(map(_bare, block.parents)) for name, block in self._tables.items()}
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            cycle = error.args[1]
            message = f"a network has no cycle, but here is one: {_some(cycle, ' -> ')}"
            raise self._error(message, self._tables[cycle[0]].name) from None


def _names_in(listed: Token, expected: int) -> list[str]:
    """Commas part the names if there are any, and then a name may hold spaces."""
    text = listed[1:-1]
    if "/" in text:
        text = _COMMENT.sub(lambda found: found[1] or " ", text)
    names = _BETWEEN_COMMAS.findall(text)
    if len(names) != expected and "," not in text:
        names = _BETWEEN_SPACES.findall(text)
    return list(map(_bare, names)) if '"' in text else names


def _bare(name: str) -> str:
    return name.strip('"')


def _term(name: str) -> Term:
    return number(Fraction(name)) if _NUMERAL.fullmatch(name) else name


def _some(names: Sequence[str], joint: str = ", ") -> str:
    return joint.join([*names[:_MOST_NAMED], *["..."] * (len(names) > _MOST_NAMED)])
