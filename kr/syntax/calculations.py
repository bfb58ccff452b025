"""How this language writes the calculations that others write as functions."""

from __future__ import annotations

from kr.terms import Term

_OF_TWO = {
    "mod modulo rem remainder": "?a mod ?b",
    "div idiv floordiv quot quotient": "?a div ?b",
    "pow power exp expt": "?a ** ?b",
    "plus add sum": "?a + ?b",
    "minus sub subtract difference": "?a - ?b",
    "times mul mult multiply product": "?a * ?b",
    "divide": "?a / ?b",
}
_OF_ONE = {
    "floor": "?a div 1",
    "ceil ceiling": "0 - (0 - ?a) div 1",
    "square sqr": "?a ** 2",
    "succ": "?a + 1",
    "neg": "0 - ?a",
    "length len size": "length(?a, ?result)",
    "min": "least(?item, member(?item, ?a), ?result)",
    "max": "most(?item, member(?item, ?a), ?result)",
}
_SPELLINGS = {
    (name, arity): spelling
    for arity, table in ((1, _OF_ONE), (2, _OF_TWO))
    for names, spelling in table.items()
    for name in names.split()
}


def usual_spelling(term: Term) -> str | None:
    """What a compound such as `mod(n, 2)` is likely to mean, with ?a and ?b for its arguments."""
    if type(term) is not tuple or type(term[0]) is not str:
        return None
    return _SPELLINGS.get((term[0].lower(), len(term) - 1))
