"""Python functions as primitive acts and as predicates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from acting.causes import ActFailedError
from acting.conditions.solver import Conditions
from acting.executive.context import ActContext
from acting.form import arities_of
from acting.values import to_term, to_value
from kr.errors import InputError, ThinkaloudError
from kr.matching import is_ground
from kr.syntax import show
from kr.terms import Compound, Term, parts_of, sort_key


class PythonAct:
    """An exception fails the act, and undoes what the function did to the mind."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self._arities = arities_of(function)

    def __call__(self, context: ActContext) -> None:
        arguments = parts_of(context.value(context.act))[1:]
        if len(arguments) not in self._arities:
            raise context.misused(self._arities)

        def call() -> None:
            try:
                self._function(*map(to_value, arguments))
            except ActFailedError:
                raise
            except Exception as error:
                raise _failure(context.act, error) from error

        context.runtime.journal.atomically(call)
        context.runtime.kb.settle()


class PythonPredicate:
    """The function gets None for each argument without a value. It returns a bool, or else the
    rows of arguments that it holds of; with one argument, the values themselves."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self._name = name
        self._function = function

    def __call__(self, _conditions: Conditions, arguments: Compound) -> Iterator[Sequence[Term]]:
        try:
            result = self._function(*[to_value(a) if is_ground(a) else None for a in arguments])
            if not isinstance(result, Iterable):
                yield from [arguments] if result else []
                return
            found: Iterable[Compound] = (_row(each, len(arguments)) for each in result)
            yield from sorted(found, key=sort_key) if isinstance(result, set | frozenset) else found
        except ActFailedError:
            raise
        except Exception as error:
            raise _failure((self._name, *arguments), error) from error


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
