"""A network and its rows as factors, with things that no row tells apart counted together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import comb, lcm, prod
from operator import getitem

from kr.chance.counting import Entries, Factor, Summation
from kr.chance.network import BayesNet, ConditionalTable
from kr.chance.rows import groups
from kr.chance.unfolding import Layer
from kr.chance.variables import MOST_VALUES, RandomVariable
from kr.engine.problems import Row
from kr.records import NamedTuple

# A sum over more sets of values than this is tallied instead of tabled.
_LARGEST_TABLE = 256


class Band(NamedTuple):
    """The coefficients of the true atoms add up to from `least` to `most`."""

    terms: tuple[tuple[int, int], ...]
    least: int
    most: int


class Share(NamedTuple):
    """An atom is true in `part` out of `whole` of the cases where a variable has this value.

    With no value, the variable is the number of true atoms among `whole` that are alike, of
    which this is number `part`.
    """

    variable: int
    value: int | None
    part: int = 1
    whole: int = 1


class Factors:
    """Variables are numbers here. An atom with no place is false.

    The chance of the rows is the product of the `constants` and the count, over the `divisors`.
    """

    def __init__(
        self, network: BayesNet, rows: Sequence[Row], diagrams: Sequence[list[Layer]], best: bool
    ) -> None:
        self.sizes: list[int] = []
        self.tallies: dict[int, Summation] = {}
        self.factors: list[Factor] = []
        self.places: dict[int, Share] = {}
        self.constants: list[int] = []
        self.divisors: list[int] = []
        self._network, self._best = network, best
        self._bands = _bands(rows)
        self._roles: defaultdict[int, list[Hashable]] = defaultdict(list)
        for position, band in enumerate(self._bands):
            for atom, coefficient in band.terms:
                self._roles[atom] += (position, coefficient)
        for atom in (atom for layers in diagrams for layer in layers for atom in layer.atoms):
            self._roles[atom].append((atom,))
        self._add_variables()
        for band in self._bands:
            self._add_band(band)
        for layers in diagrams:
            self._add_diagram(layers)

    def _new(self, size: int) -> int:
        self.sizes.append(size)
        return len(self.sizes) - 1

    def _add(self, scope: Sequence[int], entries: Entries) -> None:
        varying = [
            i for i, each in enumerate(scope) if self.sizes[each] > 1 or each in self.tallies
        ]
        if not varying or not entries:
            self.constants.append(entries[0][1] if entries else 0)
            return
        if len(varying) < len(scope):
            entries = tuple([(tuple([key[i] for i in varying]), n) for key, n in entries])
        self.factors.append(Factor(tuple([scope[i] for i in varying]), entries))

    def _weigh(self, weights: Sequence[int]) -> int:
        variable = self._new(len(weights))
        self._add([variable], tuple([((i,), n) for i, n in enumerate(weights) if n]))
        return variable

    def _add_variables(self) -> None:
        network = self._network
        linked = {each for table in network.conditionals.values() for each in table.parents}
        numbers: dict[RandomVariable, int] = {}
        alike: dict[Hashable, list[RandomVariable]] = {}
        for variable, values in network.values.items():
            if variable in network.conditionals:
                numbers[variable] = self._new(len(values))
                self._add_conditional(variable, network.conditionals[variable], numbers)
            elif variable in linked:
                _, weights, total = variable.cases[0]
                numbers[variable] = self._weigh([weights[value] for value in values])
                self.divisors.append(total)
            elif len(variable.atoms) == 1 and len(values) == 2:
                role = tuple(self._roles.get(variable.atoms[0], ()))
                alike.setdefault((role, variable.cases[0]), []).append(variable)
            else:
                self._add_lumped(variable, values)
        for variable, number in numbers.items():
            for position, value in enumerate(network.values[variable]):
                if value < len(variable.atoms):
                    self.places[variable.atoms[value]] = Share(number, position)
        for variables in alike.values():
            self._add_alike(variables)

    def _add_conditional(
        self, variable: RandomVariable, table: ConditionalTable, numbers: dict[RandomVariable, int]
    ) -> None:
        values = self._network.values
        total = lcm(*[case.total for case in variable.cases])
        positions = [{v: i for i, v in enumerate(values[parent])} for parent in table.parents]
        entries = []
        for given, case in table.cases.items():
            key = tuple(map(getitem, positions, given))
            for position, value in enumerate(values[variable]):
                if weight := total if case is None else case.weights[value] * (total // case.total):
                    entries.append(((*key, position), weight))
        self._add([numbers[each] for each in (*table.parents, variable)], tuple(entries))
        self.divisors.append(total)

    def _add_alike(self, variables: list[RandomVariable]) -> None:
        """Atoms with the same chance and the same role become the number of them that are true."""
        _, (true, false), total = variables[0].cases[0]
        atoms, size = [variable.atoms[0] for variable in variables], len(variables)
        if size == 1:
            self.places[atoms[0]] = Share(self._weigh([true, false]), 0)
        elif atoms[0] not in self._roles:
            number = self._weigh([true, false])
            self.places.update(dict.fromkeys(atoms, Share(number, 0)))
            size = 1
        else:
            counts = range(self._most_true(atoms) + 1)
            ways = [1 if self._best else comb(size, k) for k in counts]
            number = self._weigh([ways[k] * true**k * false ** (size - k) for k in counts])
            self.places.update({atom: Share(number, None, i, size) for i, atom in enumerate(atoms)})
        self.divisors.append(total**size)

    def _most_true(self, atoms: list[int]) -> int:
        most, role = len(atoms), self._roles[atoms[0]]
        for position, coefficient in zip(role[::2], role[1::2], strict=True):
            assert isinstance(position, int) and isinstance(coefficient, int)
            band = self._bands[position]
            low, high = _reach(band.terms)
            room = band.most - low if coefficient > 0 else high - band.least
            most = min(most, max(room // abs(coefficient), 0))
        return most

    def _add_lumped(self, variable: RandomVariable, values: list[int]) -> None:
        """The values with the same role become one."""
        _, weights, total = variable.cases[0]
        atoms = (*variable.atoms, 0)
        lumps: dict[Hashable, list[int]] = {}
        for value in values:
            lumps.setdefault(tuple(self._roles.get(atoms[value], ())), []).append(value)
        kinds = list(lumps.values())
        if self._best:
            kinds = [[max(group, key=weights.__getitem__)] for group in kinds]
        sums = [sum([weights[value] for value in group]) for group in kinds]
        if len(kinds) > MOST_VALUES + 1:
            spots = [(self._weigh([each, 1]), 0) for each in sums]
            self._add_sum({number: [1, 0] for number, _ in spots}, 1, 1)
        else:
            number = self._weigh(sums)
            spots = [(number, position) for position in range(len(kinds))]
        for spot, group, whole in zip(spots, kinds, sums, strict=True):
            self.places.update({atoms[v]: Share(*spot, weights[v], whole) for v in group})
        self.divisors.append(total)

    def _add_band(self, band: Band) -> None:
        amounts: dict[int, list[int]] = {}
        for atom, coefficient in band.terms:
            if (place := self.places.get(atom)) is None:
                continue
            variable, value = place[:2]
            if value is not None:
                amounts.setdefault(variable, [0] * self.sizes[variable])[value] = coefficient
            elif variable not in amounts:
                amounts[variable] = [coefficient * k for k in range(self.sizes[variable])]
        self._add_sum(amounts, band.least, band.most)

    def _add_sum(self, amounts: dict[int, list[int]], least: int, most: int) -> None:
        """What each variable adds, by its values, must come to within the bounds."""
        if len(amounts) <= 1 or prod(map(len, amounts.values())) <= _LARGEST_TABLE:
            self._add(list(amounts), _within(tuple(map(tuple, amounts.values())), least, most))
            return
        low, high = (sum(map(extreme, amounts.values())) for extreme in (min, max))
        # Counting down from the greatest sum may take fewer numbers than up from the least.
        up = Summation(max(least - low, 0), most - low if most < high else None)
        down = Summation(max(high - most, 0), high - least if least > low else None)
        tally = min(up, down, key=lambda each: each.ceiling)
        if tally.ceiling < 0:
            self.constants.append(0)
            return
        number = self._new(tally.ceiling + 1)
        self.tallies[number] = tally
        for variable, own in amounts.items():
            start = min(own) if tally is up else max(own)
            steps = [abs(amount - start) for amount in own]
            entries = [
                ((value, min(step, tally.ceiling)), 1)
                for value, step in enumerate(steps)
                if tally.most is None or step <= tally.most
            ]
            self._add([variable, number], tuple(entries))

    def _add_diagram(self, layers: list[Layer]) -> None:
        states = [self._new(len(layer.moves)) for layer in layers] + [self._new(1)]
        for (atoms, moves), before, after in zip(layers, states, states[1:], strict=False):
            spots = {self.places[a][:2]: i for i, a in enumerate(atoms) if a in self.places}
            variable = next(iter(spots))[0] if spots else self._new(1)
            entries = [
                ((state, value, following), 1)
                for state, move in enumerate(moves)
                for value in range(self.sizes[variable])
                if (following := move[spots.get((variable, value), -1)]) is not None
            ]
            self._add([before, variable, after], tuple(entries))

    def components(self) -> Iterator[list[Factor]]:
        """The factors in groups that share no variable."""
        for group in groups([factor.scope for factor in self.factors]):
            yield [self.factors[position] for position in group]


def _reach(terms: Iterable[tuple[int, int]]) -> tuple[int, int]:
    coefficients = [coefficient for _, coefficient in terms]
    return sum([c for c in coefficients if c < 0]), sum([c for c in coefficients if c > 0])


def _bands(rows: Sequence[Row]) -> list[Band]:
    """A row and its opposite, as in "exactly three", make one band."""
    bounds: dict[tuple[tuple[int, int], ...], tuple[int, int]] = {}
    for capacity, weighted in rows:
        terms = tuple(sorted([(each, n) if each > 0 else (-each, -n) for each, n in weighted]))
        least, _ = _reach(terms)
        most = least + capacity
        if terms and terms[0][1] < 0:
            terms, least, most = tuple([(atom, -n) for atom, n in terms]), -most, -least
        low, high = bounds.get(terms, (least, most))
        bounds[terms] = max(low, least), min(high, most)
    return [Band(terms, *each) for terms, each in bounds.items()]


@lru_cache(maxsize=1024)
def _within(amounts: tuple[tuple[int, ...], ...], least: int, most: int) -> Entries:
    keys = product(*[range(len(each)) for each in amounts])
    sums = map(sum, product(*amounts))
    return tuple([(key, 1) for key, n in zip(keys, sums, strict=True) if least <= n <= most])
