"""A statement as it was written: a typed tree, each node of which knows where it starts and ends.

The tree keeps brackets, abbreviations and spellings. `formulas.py` lowers it to terms.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from kr.errors import Position as Position
from kr.records import NamedTuple


class Word(NamedTuple):
    """A token that is no term, such as a command, a file name or an operator."""

    start: Position
    end: Position
    text: str
    terminal: str


class Symbol(NamedTuple):
    """Unless it is quoted, a binder round it can make it a variable."""

    start: Position
    end: Position
    name: str
    is_quoted: bool = False


class Variable(NamedTuple):
    start: Position
    end: Position
    name: str


class Numeral(NamedTuple):
    start: Position
    end: Position
    text: str


class Application(NamedTuple):
    start: Position
    end: Position
    functor: Symbol | Variable
    arguments: tuple[Node, ...]


class Set(NamedTuple):
    start: Position
    end: Position
    members: tuple[Node, ...]


class Listing(NamedTuple):
    """`rest` is what follows the `|`, if there is one."""

    start: Position
    end: Position
    items: tuple[Node, ...]
    rest: Node | None


class Brackets(NamedTuple):
    start: Position
    end: Position
    members: tuple[Node, ...]


class Operation(NamedTuple):
    """Arithmetic, or a test such as `x < 3`."""

    start: Position
    end: Position
    left: Node
    operator: Word
    right: Node


class Negation(NamedTuple):
    start: Position
    end: Position
    operand: Node


class Junction(NamedTuple):
    """Members joined by `and`, `or` or `<=>`, whose `word` is `iff`."""

    start: Position
    end: Position
    word: str
    members: tuple[Node, ...]


class Connective(NamedTuple):
    """`xor{...}` and its like. Only `andor` and `thresh` have `bounds`."""

    start: Position
    end: Position
    word: str
    bounds: Brackets | None
    body: Node


class Entailment(NamedTuple):
    start: Position
    end: Position
    antecedents: Node
    arrow: Word
    consequents: Node


class Conditional(NamedTuple):
    """`P given E`."""

    start: Position
    end: Position
    subject: Node
    word: Word
    evidence: Node


class Universal(NamedTuple):
    start: Position
    end: Position
    variables: Brackets
    body: Brackets


class Numerical(NamedTuple):
    """`nexists(bounds)(variables)(restrictions: claims)`."""

    start: Position
    end: Position
    bounds: Brackets
    variables: Brackets
    restrictions: tuple[Node, ...]
    claims: tuple[Node, ...]


Compound: TypeAlias = (Application | Set | Listing | Operation) | (
    Negation | Junction | Connective | Entailment | Conditional | Universal | Numerical
)
Node: TypeAlias = Symbol | Variable | Numeral | Brackets | Compound


class Sentence(NamedTuple):
    """A whole statement, under the name of its `rule` in the grammar."""

    start: Position
    end: Position
    rule: str
    words: tuple[Word, ...]
    parts: tuple[Node, ...]
    ending: Word | None


def members(node: Node) -> tuple[Node, ...]:
    """What stands between braces; any other node is the one member of its set."""
    return node.members if isinstance(node, Set) else (node,)


def walk(root: Node) -> Iterator[Node]:
    """A node and all that is inside it, in the order of writing."""
    stack: list[object] = [root]
    while stack:
        part = stack.pop()
        if isinstance(part, Node):
            yield part
        if isinstance(part, tuple):
            stack += reversed(part)
