"""Terms as plain Python values, so that they hash, compare and pickle at C speed.

A symbol is a `str`, a number an `int` or a non-whole `Fraction`, and a compound a tuple that
starts with its functor: `Owl(hoot)` is `("Owl", "hoot")` and `Rain()` is `("Rain",)`. The
functor of a connective is an `Op`, which no symbol can equal:

    (NOT, p)
    (ANDOR, i, j, member, ...)
    (THRESH, i, j, member, ...)
    (ENTAILS, k, (GROUP, antecedent, ...), (GROUP, consequent, ...))
    (ALL, (GROUP, variable, ...), body)
    (NEXISTS, i, j, k, (GROUP, variable, ...), (GROUP, r, ...), (GROUP, q, ...))   BLANK for `_`
    (PLUS, a, b), (LESS, a, b) and the other infix operators
    (TEST, atom)   `member(x, l)` or its like, in a compiled rule of a mind that has none of its own
    (GIVEN, p, e)   `p given e`, which is no formula: only a chance is asked of it
    (LIST, item, ..., rest)   a list with variables; `rest` is a variable or a `TermList`

A list without variables is a `TermList`, which is a constant to all that walks a term by its parts.
"""

from __future__ import annotations

from _thread import RLock, allocate_lock
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import reduce, total_ordering
from operator import itemgetter
from typing import Any, ClassVar, TypeAlias
from weakref import WeakValueDictionary


class Op(Enum):
    """The functors that the language reserves."""

    NOT = "~"
    ANDOR = "andor"
    THRESH = "thresh"
    ENTAILS = "=>"
    ALL = "all"
    NEXISTS = "nexists"
    GROUP = "group"
    BLANK = "_"
    LIST = "list"
    PLUS = "+"
    MINUS = "-"
    TIMES = "*"
    DIVIDE = "/"
    MOD = "mod"
    DIV = "div"
    POWER = "**"
    LESS = "<"
    AT_MOST = "<="
    MORE = ">"
    AT_LEAST = ">="
    EQUAL = "="
    UNEQUAL = "!="
    TEST = "test"
    GIVEN = "given"

    # Enum's own hash runs in Python, and every formula lookup would pay for it.
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return self._name_


NOT, ANDOR, THRESH, ENTAILS = Op.NOT, Op.ANDOR, Op.THRESH, Op.ENTAILS
ALL, NEXISTS, GROUP, BLANK = Op.ALL, Op.NEXISTS, Op.GROUP, Op.BLANK
EQUAL, UNEQUAL, TEST, LIST, GIVEN = Op.EQUAL, Op.UNEQUAL, Op.TEST, Op.LIST, Op.GIVEN
QUANTIFIERS = frozenset({ALL, NEXISTS})
CONNECTIVES = frozenset({NOT, ANDOR, THRESH, ENTAILS, ALL, NEXISTS})
OPERATORS = frozenset({Op.PLUS, Op.MINUS, Op.TIMES, Op.DIVIDE, Op.MOD, Op.DIV, Op.POWER})
TESTS = frozenset({Op.LESS, Op.AT_MOST, Op.MORE, Op.AT_LEAST, EQUAL, UNEQUAL, TEST})

# Acts and conditions whose first argument names the variables that they bind.
BINDING_FORMS = frozenset(
    {"withsome", "withsome/3", "withall", "withall/3", "withleast", "count", "sum"}
)
BINDERS = QUANTIFIERS | BINDING_FORMS


class Var:
    """A variable. There is one object for each name, so identity is equality."""

    __slots__ = ("__weakref__", "name")
    _named: ClassVar[WeakValueDictionary[str, Var]] = WeakValueDictionary()
    # Minds in two threads must not each make their own.
    _naming = allocate_lock()
    name: str

    def __new__(cls, name: str) -> Var:
        variable = cls._named.get(name)
        if variable is None:
            made = super().__new__(cls)
            made.name = name
            with cls._naming:
                variable = cls._named.setdefault(name, made)
        return variable

    def __reduce__(self) -> tuple[type[Var], tuple[str]]:
        return Var, (self.name,)

    def __repr__(self) -> str:
        return f"?{self.name}"


class TermSet(frozenset["Term"]):
    """A set argument. `members` keeps the written order, so no result depends on hashing."""

    __slots__ = ("members",)
    members: tuple[Term, ...]

    def __new__(cls, members: Iterable[Term]) -> TermSet:
        ordered = tuple(dict.fromkeys(members))
        made = super().__new__(cls, ordered)
        made.members = ordered
        return made

    def __reduce__(self) -> tuple[type[TermSet], tuple[tuple[Term, ...]]]:
        return TermSet, (self.members,)

    def __repr__(self) -> str:
        return f"TermSet({self.members!r})"


@total_ordering
class TermList:
    """A list without variables, as a chain of cells. `kr.lists.list_of` makes one.

    There is one object for each list, so to hash or compare one takes no time, however long it is.
    `depth` is how far it nests, and `size` counts its items and all their parts. Only one that
    `has_private` need be searched for a symbol of the reasoner's own.
    """

    __slots__ = ("__weakref__", "depth", "has_private", "head", "length", "size", "tail")
    _made: ClassVar[WeakValueDictionary[tuple[Term, TermList], TermList]] = WeakValueDictionary()
    _making = RLock()
    head: Term
    tail: TermList

    def __init__(self, length: int, depth: int, size: int) -> None:
        self.length, self.depth, self.size = length, depth, size
        self.has_private = False

    def after(self, head: Term) -> TermList:
        """`[head | self]`."""
        cell = self._made.get((head, self))
        if cell is None:
            head, depth, size = _measured(head)
            made = TermList(self.length + 1, max(self.depth, depth + 1), self.size + size)
            made.head, made.tail = head, self
            made.has_private = self.has_private or _has_private(head)
            with self._making:
                cell = self._made.setdefault((head, self), made)
        return cell

    def __iter__(self) -> Iterator[Term]:
        cell = self
        while cell.length:
            yield cell.head
            cell = cell.tail

    def __lt__(self, other: TermList) -> bool:
        cell = self
        while cell is not other and cell.length and other.length:
            if cell.head != other.head:
                return sort_key(cell.head) < sort_key(other.head)
            cell, other = cell.tail, other.tail
        return cell.length < other.length

    def __reduce__(self) -> tuple[Any, ...]:
        return _chained, (tuple(self),)

    def __repr__(self) -> str:
        return f"TermList({tuple(self)!r})"


EMPTY = TermList(0, 1, 1)


def _chained(items: tuple[Term, ...]) -> TermList:
    return reduce(TermList.after, reversed(items), EMPTY)


def _measured(item: Term) -> tuple[Term, int, int]:
    """An item, its depth and its size. Its sets are sorted, as all equal lists will share it."""
    if type(item) is TermList:
        return item, item.depth, item.size
    if not parts_of(item):
        return item, 0, 1
    parts, depths, sizes = zip(*map(_measured, parts_of(item)), strict=True)
    whole = parts if type(item) is tuple else TermSet(sorted(parts, key=sort_key))
    return whole, 1 + max(depths), sum(sizes)


def _has_private(item: Term) -> bool:
    if type(item) is TermList:
        return item.has_private
    return type(item) is Private or any(map(_has_private, parts_of(item)))


class Private:
    """A symbol that the reasoner makes for itself, and that no text can name."""

    __slots__ = ("label",)

    def __init__(self, label: str) -> None:
        self.label = label

    def __repr__(self) -> str:
        return f"<{self.label}>"


Number: TypeAlias = int | Fraction
Compound: TypeAlias = tuple[Any, ...]
Term: TypeAlias = str | int | Fraction | Var | Op | Private | TermSet | TermList | Compound
Bindings: TypeAlias = dict[Var, Term]


def number(value: Number) -> Number:
    """The one term for this value: whole numbers are `int`."""
    return value.numerator if value.denominator == 1 else value


def set_of(members: Iterable[Term]) -> Term:
    """A set argument. A set of one is its member."""
    made = TermSet(members)
    return made.members[0] if len(made) == 1 else made


def members_of(term: Term) -> tuple[Term, ...]:
    """The members of a set argument; any other term stands for the set of itself."""
    return term.members if type(term) is TermSet else (term,)


def functor_of(term: Term) -> Term:
    """What a compound starts with; any other term is its own functor."""
    return term[0] if type(term) is tuple else term


def negate(formula: Term) -> Term:
    """The negation, with no doubled `~`."""
    return formula[1] if type(formula) is tuple and formula[0] is NOT else (NOT, formula)


def split_sign(formula: Term) -> tuple[Term, bool]:
    """The formula under any `~`s, and whether it is affirmed."""
    affirmed = True
    while type(formula) is tuple and formula[0] is NOT:
        formula, affirmed = formula[1], not affirmed
    return formula, affirmed


def split_given(question: Term) -> tuple[Term, Term | None]:
    """What a chance is asked of, and the evidence after its `given` if it has one."""
    if type(question) is tuple and question[0] is GIVEN:
        return question[1], question[2]
    return question, None


def conjunction(members: Iterable[Term]) -> Compound:
    """`and{...}`."""
    listed = tuple(members)
    return (ANDOR, len(listed), len(listed), *listed)


def disjunction(members: Iterable[Term]) -> Compound:
    """`or{...}`."""
    listed = tuple(members)
    return (ANDOR, 1, len(listed), *listed)


def conjuncts(formula: Term) -> list[Term]:
    """The members of an `and`, nested ones included; any other formula is its own conjunct."""
    if type(formula) is tuple and formula[0] is ANDOR and formula[1] == len(formula) - 3:
        return [part for member in formula[3:] for part in conjuncts(member)]
    return [formula]


def parts_of(term: Term) -> tuple[Term, ...]:
    """The terms directly inside this one, its functor included."""
    if type(term) is tuple:
        return term
    return term.members if type(term) is TermSet else ()


def subterms(term: Term) -> Iterator[Term]:
    """Every term inside this one, parts before the whole."""
    for part in term if type(term) is TermList else parts_of(term):
        yield from subterms(part)
    yield term


def replaced(term: Term, values: Mapping[Var, Term]) -> Term:
    """The term with these values wherever their variables stand, and nothing worked out."""
    if type(term) is tuple:
        parts = [replaced(part, values) for part in term]
        return prefixed(parts[1:-1], parts[-1]) if term[0] is LIST else tuple(parts)
    if type(term) is TermSet:
        return TermSet([replaced(member, values) for member in term.members])
    return values.get(term, term) if type(term) is Var else term


def prefixed(items: list[Term], rest: Term) -> Term:
    """`[item, ... | rest]`, in the one form that equal lists share. It uses up `items`."""
    if type(rest) is tuple and rest[0] is LIST:
        return (LIST, *items, *rest[1:])
    while type(rest) is TermList and items:
        last = items[-1]
        if type(last) is Var or (parts_of(last) and free_variables(last)):
            break
        rest = rest.after(items.pop())
    return (LIST, *items, rest) if items else rest


def bound_by(term: Compound) -> tuple[Var, ...]:
    """The variables that a quantifier, `withsome` or the like binds."""
    functor = term[0]
    if functor is ALL:
        return tuple(term[1][1:])
    if functor is NEXISTS:
        return tuple(term[4][1:])
    if functor in BINDING_FORMS and len(term) > (4 if functor == "sum" else 3):
        return tuple(member for member in members_of(term[1]) if type(member) is Var)
    return ()


def free_variables(term: Term) -> list[Var]:
    """The variables that nothing in the term binds, in order of first appearance."""
    if type(term) is Var:
        return [term]
    found: dict[Var, None] = {}
    if type(term) is tuple or type(term) is TermSet:
        _collect_free(term, (), found)
    return list(found)


def _collect_free(term: Any, bound: tuple[Var, ...], found: dict[Var, None]) -> None:
    if type(term) is TermSet:
        term = term.members
    elif type(term) is tuple and term[0] in BINDERS:
        bound += bound_by(term)
    for part in term:
        kind = type(part)
        if kind is Var:
            if part not in bound:
                found[part] = None
        elif kind is tuple or kind is TermSet:
            _collect_free(part, bound, found)


def sort_key(term: Term) -> tuple[Any, ...]:
    """A total order on terms: numbers, symbols, variables, compounds, sets, lists."""
    if type(term) is str:
        return (1, term)
    if type(term) is tuple:
        return (3, *map(sort_key, term))
    if type(term) is int or type(term) is Fraction:
        return (0, term)
    if type(term) is TermSet:
        return (4, *sorted(map(sort_key, term.members)))
    return (5, term) if type(term) is TermList else (2, repr(term))


def row_of(atom: Term) -> Compound:
    """An atom as a tuple, which a bare symbol is not."""
    return atom if type(atom) is tuple else (atom,)


def tuple_picker(keys: Sequence[Any]) -> Callable[[Any], Compound]:
    """`itemgetter`, but with a tuple for any number of keys."""
    if len(keys) == 1:
        key = keys[0]
        return lambda values: (values[key],)
    return itemgetter(*keys) if keys else lambda _values: ()
