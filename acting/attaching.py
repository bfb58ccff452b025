"""Python functions as primitive acts and as predicates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from acting.causes import ActFailedError
from acting.conditions import Attached
from acting.controls import arities_of
from acting.doing import Doing
from acting.values import to_term, to_value
from kr.errors import InputError, ThinkaloudError
from kr.matching import is_ground
from kr.syntax import show
from kr.terms import Compound, Term, parts_of, sort_key

if TYPE_CHECKING:
    from acting.core import Core


def as_primitive(function: Callable[..., object]) -> Callable[[Doing], None]:
    """An exception fails the act, and undoes what the function did to the mind."""
    arities = arities_of(function)

    def run(doing: Doing) -> None:
        arguments = parts_of(doing.value(doing.act))[1:]
        if len(arguments) not in arities:
            raise doing.misused(arities)
        try:
            with doing.core.journal.transaction():
                function(*map(to_value, arguments))
        except ActFailedError:
            raise
        except Exception as error:
            raise _failure(doing.act, error) from error
        doing.core.beliefs.catch_up()

    return run


def as_predicate(name: str, function: Callable[..., Any]) -> Attached:
    """The function gets None for each argument without a value. It returns a bool, or else the
    rows of arguments that it holds of; with one argument, the values themselves."""

    def rows(_core: Core, arguments: Compound) -> Iterator[Sequence[Term]]:
        call = (name, *arguments)
        try:
            result = function(*[to_value(each) if is_ground(each) else None for each in arguments])
            if not isinstance(result, Iterable):
                yield from [arguments] if result else []
                return
            found: Iterable[Compound] = (_row(each, len(arguments)) for each in result)
            yield from sorted(found, key=sort_key) if isinstance(result, set | frozenset) else found
        except ActFailedError:
            raise
        except Exception as error:
            raise _failure(call, error) from error

    return rows


def _row(found: Any, size: int) -> Compound:
    if size == 1 and not (type(found) is tuple and len(found) == 1):
        return (to_term(found),)
    if not isinstance(found, tuple | list) or len(found) != size:
        raise InputError(f"expected a tuple of {size} values, not {found!r}")
    return tuple(map(to_term, found))


def _failure(call: Term, error: Exception) -> ActFailedError:
    cause = (
        error.message if isinstance(error, ThinkaloudError) else f"{type(error).__name__}: {error}"
    )
    return ActFailedError(f"{show(call)} raised {cause}")
