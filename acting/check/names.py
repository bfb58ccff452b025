"""Checks on names: acts that cannot be done, tests that cannot pass, slips and clashes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import chain

from acting.check.findings import Arity, Finding, Given
from acting.check.nearness import Nearness
from acting.check.usage import Usage
from acting.check.uses import Role, Use
from acting.form import Kind
from acting.language import ACTS, FORMS
from kr.arithmetic import ARITHMETIC
from kr.spelling import is_blatant_slip
from kr.syntax import show
from kr.terms import Term, Var, members_of, parts_of

_PREDICATES = FORMS.only(Kind.ABOUT_ACTS, Kind.POLICY, Kind.CONDITION, Kind.RANKING)
# A program may use these names, or names like them, for predicates of its own.
_YIELDING = {name: form.usage for name, form in _PREDICATES.items() if form.gives_way}
_BUILT_IN_PREDICATES = (*(name for name in _PREDICATES if name not in _YIELDING), "said", "fails")
_BUILT_IN = frozenset({*_BUILT_IN_PREDICATES, *FORMS, *ARITHMETIC, "percent"}).difference(_YIELDING)
_NEED_BRACES = ("xor", "nor", "nand", "iff")


class Names:
    """The names of a program, by what is done with them."""

    def __init__(self, usage: Usage, given: Given) -> None:
        self._uses, self._given = usage.uses, given
        self._primitives = {**given.acts, **dict.fromkeys(usage.primitives, frozenset[Arity]())}
        # The planner may choose any act that has an effect.
        self._operators = _symbols(usage.operators if usage.is_planning else ())
        self._gives = _by_name(usage.uses[Role.GIVES])
        self._tests = _by_name(usage.uses[Role.TESTS])
        self._plans = _by_name(usage.uses[Role.PLANS])
        self._mentions = _by_name(use for walk in usage.walks for use in walk.mentions)

    def findings(self) -> Iterator[Finding]:
        yield from self._impossible_acts()
        yield from self._hopeless_tests()
        yield from self._clashing_arities()
        yield from self._stray_predicates()
        yield from self._stray_symbols()
        yield from self._stray_descriptions()

    def _impossible_acts(self) -> Iterator[Finding]:
        speller = Nearness([*self._plans, *self._primitives, *ACTS])
        for use in missing_acts(self._uses, self._primitives):
            arities = [plan.arity for plan in self._plans.get(use.name, ())]
            if arities := arities + _fewest_first(self._primitives.get(str(use.name), ())):
                message = f"the act {show(use.name)} {_takes(use.arity)} here, but "
                yield _at(use, "arity", message + f"{_takes(arities[0])} where it is defined")
            else:
                message = f"the act {show(use.name)} has neither a plan nor a primitive"
                yield _at(use, "no-plan", message + _suggestion(speller, use.name))

    def _hopeless_tests(self) -> Iterator[Finding]:
        # Through a variable, as in `Claims(w, p) => p`, whatever is mentioned may be given.
        by_mention = _has_variable(self._uses[Role.GIVES])
        for name, tests in self._tests.items():
            if name in self._given.predicates or name in _BUILT_IN_PREDICATES:
                continue
            if by_mention and name in self._mentions:
                continue
            signs = {sign for use in self._gives.get(name, ()) for sign in use.signs}
            for use in tests:
                if signs.isdisjoint(use.signs):
                    yield _at(use, "never-given", self._why_hopeless(use, True in signs))
                    break

    def _why_hopeless(self, use: Use, can_be_true: bool) -> str:
        name = show(use.name)
        if can_be_true:
            return (
                f"~{name} is tested, but nothing can make {name} false, and unknown is not false; "
                "in a condition, unless(...) holds when something is not believed"
            )
        if use.name in _NEED_BRACES:
            return f"{name}(...) is an ordinary predicate; the connective is {name}{{...}}"
        value = "false" if use.signs == (False,) else "true"
        suggestion = _suggestion(self._predicate_speller, use.name)
        if use.name in _YIELDING:
            suggestion = f"; it does not fit the built-in {_YIELDING[use.name]}"
        return f"{name} is tested, but nothing can make it {value}{suggestion}"

    @cached_property
    def _predicate_speller(self) -> Nearness:
        # What is only ever given by contraposition is no better a spelling than the name at hand.
        affirmed = [
            name for name, uses in self._gives.items() if any(True in u.signs for u in uses)
        ]
        known = [*_BUILT_IN_PREDICATES, *self._given.predicates, *affirmed, *_YIELDING]
        return Nearness(known)

    def _clashing_arities(self) -> Iterator[Finding]:
        for name in {**self._gives, **self._tests, **self._mentions}:
            if name in _BUILT_IN or name in self._plans or name in self._primitives:
                continue
            uses = [*self._gives.get(name, ()), *self._tests.get(name, ())]
            uses = uses or [use for use in self._mentions[name] if use.arity is not None]
            if supplied := self._given.predicates.get(str(name)):
                usual = _fewest_first(supplied)[0]
                where = "in the world"
                uses = [use for use in uses if use.arity not in supplied]
            elif len({use.arity for use in uses}) < 2:
                continue
            else:
                counts = Counter(
                    arity for arity, _ in dict.fromkeys((u.arity, u.site) for u in uses)
                )
                commonest = max(uses, key=lambda use: counts[use.arity])
                usual, where = commonest.arity, f"at {commonest.site.statement.place}"
            odd = {use.arity: use for use in reversed(uses) if use.arity != usual}
            for use in odd.values():
                message = f"{show(name)} {_takes(use.arity)} here, but {_takes(usual)} {where}"
                yield _at(use, "arity", message)

    def _stray_predicates(self) -> Iterator[Finding]:
        """Predicates that one statement gives and none tests, spelt almost like a busier one."""
        known = [*_BUILT_IN_PREDICATES, *self._given.predicates]
        busy = [name for name, uses in self._gives.items() if len(uses) > 1 or name in self._tests]
        speller = Nearness([*known, *busy, *self._gives])
        order = {name: position for position, name in enumerate([*self._gives])}
        for name, uses in self._gives.items():
            if name in self._tests or name in known or type(name) is not str:
                continue
            if name in _NEED_BRACES and all(
                type(part) is tuple for part in parts_of(uses[0].term)[1:]
            ):
                message = f"{name}(...) is an ordinary predicate; the connective is {name}{{...}}"
                yield _at(uses[0], "spelling", message)
            other = speller.near(name)
            if other is None or not is_blatant_slip(name, other):
                continue
            others = self._gives.get(other, [])
            if other in self._tests and not any(True in use.signs for use in others):
                continue  # The test is reported instead, with this name as its suggestion.
            is_rarer = (len(uses), -order[name]) < (len(others), -order.get(other, 0))
            if other in known or other in self._tests or is_rarer:
                message = f"nothing tests {show(name)}; did you mean {show(other)}?"
                yield _at(uses[0], "spelling", message)

    def _stray_symbols(self) -> Iterator[Finding]:
        """Arguments that a single statement has, spelt almost like another in the same place."""
        columns: dict[tuple[Term, int], dict[str, Use]] = defaultdict(dict)
        tested = set()
        for role in (Role.GIVES, Role.TESTS):
            for use in self._uses[role]:
                for position, argument in enumerate(parts_of(use.term)[1:]):
                    for symbol in () if type(argument) is Var else members_of(argument):
                        if type(symbol) is str:
                            columns[use.name, position].setdefault(symbol, use)
                            if role is Role.TESTS:
                                tested.add(symbol)
        for column in columns.values():
            if len(column) > 1:
                yield from self._strays_among(column, tested)

    def _strays_among(self, column: dict[str, Use], tested: set[str]) -> Iterator[Finding]:
        first_by_case: dict[str, str] = {}
        speller = Nearness(column)
        for symbol, use in column.items():
            other: str | None = first_by_case.setdefault(symbol.lower(), symbol)
            if other == symbol:
                mentions = self._mentions[symbol][:9] if symbol in tested else ()
                is_lone = len({mention.site for mention in mentions}) == 1
                other = speller.near(symbol) if is_lone and len(symbol) >= 4 else None
            if other is not None and len(symbol) > 1:
                message = f"{show(symbol)} and {show(other)} are different things; is that meant?"
                yield use.site.finding("spelling", message, use.site.find(symbol, use.term))

    def _stray_descriptions(self) -> Iterator[Finding]:
        """Glosses, effects and the like that miss what they were meant to describe."""
        performed = _by_name(self._uses[Role.PERFORMS])
        tables = (self._gives, self._tests, self._plans, performed, self._mentions)
        built_in = sorted(_symbols([*_BUILT_IN, *_YIELDING]))
        outside = [*self._given.predicates, *self._primitives, *built_in, *self._operators]
        compounds = (name for name, uses in self._mentions.items() if uses[0].arity is not None)
        speller = Nearness(chain(outside, self._gives, self._tests, performed, compounds))
        known = {*outside, "main"}  # A world performs it, and another file may have its plan.

        @cache
        def arities_of(name: str) -> list[Arity]:
            return [*{other.arity: None for table in tables for other in table.get(name, ())}]

        for use in self._uses[Role.DESCRIBES]:
            if type(use.name) is not str or use.name in known:
                continue
            arities = arities_of(use.name)
            if arities and use.arity is not None and use.arity not in arities:
                message = f"{show(use.name)} {_takes(use.arity)} here, but "
                yield _at(use, "arity", message + f"{_takes(arities[0])} where it is used")
            elif not arities and (hint := _suggestion(speller, use.name)):
                yield _at(use, "spelling", f"nothing uses {show(use.name)}{hint}")


def missing_acts(
    uses: Mapping[Role, list[Use]], primitives: Mapping[str, frozenset[Arity]]
) -> list[Use]:
    """The first performance of each act that has neither plan nor primitive."""
    if _has_variable(uses[Role.PLANS]):
        return []
    planned = {(use.name, use.arity) for use in uses[Role.PLANS]}
    missing: dict[tuple[Term, Arity], Use] = {}
    for use in uses[Role.PERFORMS]:
        if type(use.name) is str and (act := (use.name, use.arity)) not in planned:
            missing.setdefault(act, use)
    return [use for use in missing.values() if not _offers(primitives, use)]


def _by_name(uses: Iterable[Use]) -> dict[Term, list[Use]]:
    table: dict[Term, list[Use]] = {}
    for use in uses:
        if type(name := use.name) is str:
            table.setdefault(name, []).append(use)
    return table


def _symbols(terms: Iterable[Term]) -> list[str]:
    return [term for term in terms if type(term) is str]


def _has_variable(uses: list[Use]) -> bool:
    return any(type(use.name) is Var for use in uses)


def _offers(table: Mapping[str, frozenset[Arity]], use: Use) -> bool:
    arities = table.get(str(use.name))
    return arities is not None and (not arities or (use.arity or 0) in arities)


def _fewest_first(arities: Iterable[Arity]) -> list[Arity]:
    return sorted(arities, key=lambda arity: -1 if arity is None else arity)


def _takes(arity: Arity) -> str:
    return "has no brackets" if arity is None else f"has {arity} argument{'s' * (arity != 1)}"


def _suggestion(speller: Nearness, name: Term) -> str:
    other = speller.near(str(name))
    return "" if other is None else f"; did you mean {show(other)}?"


def _at(use: Use, kind: str, message: str) -> Finding:
    return use.site.finding_at(use.term, kind, message)
