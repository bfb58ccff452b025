"""Running the LALR tables that Lark builds. To import Lark takes longer than a short run does.

>>> table = tabulate('sum: sum "+" N | N\\nN: /[0-9]/', ["sum"])
>>> parse(table, "sum", ["N", "PLUS", "N"], "1+2", lambda name, children: children)
[['1'], '2']
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

_END = "$END"
# Each child of a node is the symbol at a position in the rule, or all the children of the symbol
# at its complement, or None for an optional part that is absent.
_Children = tuple[int | None, ...]
# The symbol that it makes, its length, the name of its node, and whether an only child replaces
# that. A rule that merely renames a symbol has no children, and one for a `_symbol` no node.
_Rule = tuple[str, int, str | None, bool, _Children | None]
# For each symbol, the number of the state to go to, or the `_Rule` to reduce by.
_State = dict[str, Any]
# Plain data, for `marshal`: the states, and the first and last of them for each start symbol.
ParseTable = tuple[list[_State], dict[str, tuple[int, int]]]


class Stuck(Exception):
    """After `accepted` tokens, only the `expected` terminals could have come."""

    def __init__(self, accepted: int, expected: set[str]) -> None:
        self.accepted, self.expected = accepted, expected


def tabulate(grammar: str, starts: list[str]) -> ParseTable:
    """No start symbol may be marked with `?`."""
    from lark import Lark

    parser = Lark(grammar, parser="lalr", lexer="basic", start=starts)
    table = parser.parse_interactive("", starts[0]).parser_state.parse_conf.parse_table
    rules = {rule: _plain(rule) for rule in parser.rules}
    states: list[_State] = [
        {str(symbol): rules.get(then, then) for symbol, (_, then) in table.states[number].items()}
        for number in range(len(table.states))
    ]
    return states, {each: (table.start_states[each], table.end_states[each]) for each in starts}


def _plain(rule: Any) -> _Rule:
    origin, options, symbols = str(rule.origin.name), rule.options, iter(enumerate(rule.expansion))
    children: list[int | None] = []
    for is_absent in options.empty_indices or [False] * len(rule.expansion):
        position, symbol = (None, None) if is_absent else next(symbols)
        if position is None or symbol is None:
            children.append(None)
        elif not symbol.is_term:
            children.append(~position if symbol.name.startswith("_") else position)
        elif options.keep_all_tokens or not symbol.filter_out:
            children.append(position)
    name = None if origin.startswith("_") else str(rule.alias or origin)
    gives_way = bool(options.expand1 and not rule.alias)
    renames = gives_way and len(rule.expansion) == 1 and children == [0]
    return origin, len(rule.expansion), name, gives_way, None if renames else tuple(children)


def parse(
    table: ParseTable,
    start: str,
    terminals: Sequence[str],
    tokens: Sequence[object],
    build: Callable[[str, list[Any]], object],
) -> Any:
    """What `build` makes of the whole. It is given the name and the children of each node."""
    states, (first, last) = table[0], table[1][start]
    stack, values = [states[first]], list[Any]()
    children: list[Any]
    for position, terminal in enumerate((*terminals, _END)):
        while type(action := stack[-1].get(terminal)) is tuple:
            origin, size, name, gives_way, places = action
            if places is None:
                stack[-1] = states[stack[-2][origin]]
                continue
            base, children = len(values) - size, []
            for place in places:
                if place is None or place >= 0:
                    children.append(None if place is None else values[base + place])
                elif children:
                    children += values[base + ~place]
                else:
                    children = values[base + ~place]  # Not copied, or repeats would be slow.
            if gives_way and len(children) == 1:
                values[base:] = children
            else:
                values[base:] = [children if name is None else build(name, children)]
            del stack[len(stack) - size :]
            if (goal := stack[-1][origin]) == last and terminal is _END:
                return values[-1]
            stack.append(states[goal])
        if type(action) is not int:
            raise Stuck(position, {e for e in stack[-1] if _fits(states, stack, e, last)})
        stack.append(states[action])
        values.append(tokens[position])
    raise AssertionError("the end is never shifted")


def _fits(states: list[_State], stack: list[_State], symbol: str, last: int) -> bool:
    """Whether the symbol is a terminal that can come next."""
    stack = stack.copy()
    while symbol.isupper() and type(action := stack[-1].get(symbol)) is tuple:
        del stack[len(stack) - action[1] :]
        if (goal := stack[-1][action[0]]) == last and symbol == _END:
            return True
        stack.append(states[goal])
    return symbol.isupper() and symbol in stack[-1]
