"""A mind, as Python programs use it.

>>> mind = Mind("all(x)(Owl(x) => Hunts(x)).")
>>> mind.tell("Owl(?name)", name="hoot")
>>> [answer["who"] for answer in mind.ask("Hunts(?who)")]
['hoot']
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, overload

from acting.answers import Answers, answers_to
from acting.attaching import as_predicate, as_primitive
from acting.commands.explaining import inquiry
from acting.commands.files import load_file
from acting.controls import Builtin, arities_of
from acting.core import Core
from acting.doing import Control
from acting.events import Believed, Dropped, Event
from acting.executive import Run, hand_out
from acting.explaining.events import Explanation, WhyNot
from acting.interpreter import all_or_nothing, run_statements, terms_of, with_terms
from acting.saving import save
from acting.values import check_used, fill_in, to_term
from kr.chance.odds import Bounds
from kr.errors import InputError, ParseError, Place
from kr.limits import Limits
from kr.matching import substitute
from kr.statements import Statement, Tell
from kr.syntax import parse_program, parse_term
from kr.terms import Term

F = TypeVar("F", bound=Callable[..., Any])
_TEXT = "<text>"
# Texts this short come again and again with other parameters, so their parses are kept.
_SHORT = 500


class Mind:
    """Beliefs, plans and policies, and an executive to act on them.

    A formula is text in the language. Keyword arguments give Python values to its `?variables`,
    and are never parsed. A call that raises leaves the mind as it was. `core` is for the rest of
    this project, and may change.
    """

    def __init__(
        self,
        program: str = "",
        *,
        seed: int = 0,
        limits: Limits | None = None,
        library: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self.core = Core(seed, limits or Limits())
        self.core.library += map(Path, library)
        if program:
            self.tell(program)

    def tell(self, program: str, /, **values: object) -> None:
        """Run statements. One formula alone needs no full stop."""
        parse = _statements if len(program) > _SHORT else _remembered_statements
        statements = parse(program, self.core.limits)
        with all_or_nothing(self.core):
            if "wff" in program:
                if not values:
                    run_statements(self.core, statements)
                    return
                statements = [with_terms(each, self.core.wffs.resolve) for each in statements]
            if values:
                check_used(values, [term for each in statements for term in terms_of(each)])
                statements = [with_terms(each, lambda t: fill_in(t, values)) for each in statements]
            run_statements(self.core, statements, has_names=False)

    def load(self, path: str | os.PathLike[str]) -> None:
        """Run a file, all or nothing."""
        with all_or_nothing(self.core):
            load_file(self.core, os.fspath(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a program that makes this mind again. If that fails, the old file stays whole."""
        save(self.core, Path(path))

    def ask(self, question: str, /, **values: object) -> Answers:
        """The believed instances of a formula or condition, and those believed false."""
        with all_or_nothing(self.core):
            return answers_to(self.core, self._question(question, values))

    def chance(self, formula: str, /, **values: object) -> Bounds:
        """The exact `low` and `high` bounds of a formula's chance, equal if priors settle it."""
        with all_or_nothing(self.core):
            self.core.beliefs.catch_up()
            return self.core.chances.of(substitute(self._term(formula, values), {}))

    def why(self, question: str | None = None, /, **values: object) -> Explanation:
        """The proof of a belief, or what chose an act: by default the last one."""
        with all_or_nothing(self.core):
            asked = None if question is None else self._question(question, values)
            return inquiry(self.core).why(asked)

    def whynot(self, question: str, /, **values: object) -> WhyNot:
        """What the rules that could give a formula lack, or what speaks against it."""
        with all_or_nothing(self.core):
            return inquiry(self.core).whynot(self._question(question, values))

    def believe(self, formula: str, /, **values: object) -> None:
        """Rank a formula first, give up what conflicts with it, and let policies fire."""
        self._perform(("believe", self._term(formula, values)))

    def disbelieve(self, formula: str, /, **values: object) -> None:
        """Drop a hypothesis. It stays believed if it follows from the others."""
        self._perform(("disbelieve", self._term(formula, values)))

    def perform(self, act: str, /, **values: object) -> None:
        """Do an act to its end. Raises `ActFailedError` if it fails."""
        self._perform(self._term(act, values))

    def begin(self, act: str, /, **values: object) -> Run:
        """Start an act whose external acts the caller will do: see `Run.advance`."""
        return self.core.begin(self._term(act, values))

    def perceive(self, percepts: Iterable[str | tuple[Any, ...]]) -> None:
        """Believe percepts together with the effects of the external act just handed out."""
        terms = [self._parse(each) if isinstance(each, str) else to_term(each) for each in percepts]
        with all_or_nothing(self.core):
            self.core.perceive(terms)

    def copy(self) -> Mind:
        """An independent mind in the same state, with the same Python functions attached."""
        twin = object.__new__(type(self))
        twin.core = self.core.copy()
        return twin

    def subscribe(
        self, callback: Callable[[Any], object], *kinds: type[Event]
    ) -> Callable[[], None]:
        """Call back on each event of these kinds, or of all. Call the result to unsubscribe."""
        core = self.core
        if not kinds or any(issubclass(each, kinds) for each in (Believed, Dropped)):
            core.reasoner.watch_everything()
            if core.reasoner.settle() is None:
                core.beliefs.catch_up()
        return core.listeners.add(callback, *kinds)

    def external(self, *names: str) -> None:
        """Declare acts that a `Run` hands out instead of doing."""
        for name in names:
            self.core.primitives[name] = hand_out
            self.core.builtins.pop(name, None)

    @overload
    def primitive(self, function: F, /) -> F: ...
    @overload
    def primitive(self, name: str, /) -> Callable[[F], F]: ...
    def primitive(self, target: F | str, /) -> F | Callable[[F], F]:
        """Decorate a function to make it an act, under its own name or the one given."""

        def attach(name: str, function: F) -> None:
            self.core.primitives[name] = as_primitive(function)
            self.core.builtins.pop(name, None)

        return _decorate(target, attach)

    @overload
    def predicate(self, function: F, /) -> F: ...
    @overload
    def predicate(self, name: str, /) -> Callable[[F], F]: ...
    def predicate(self, target: F | str, /) -> F | Callable[[F], F]:
        """Decorate a function to make it a predicate that conditions can test."""

        def attach(name: str, function: F) -> None:
            self.core.conditions.attached[name] = as_predicate(name, function)
            self.core.policies.reconsider(name)

        return _decorate(target, attach)

    @overload
    def control(self, function: F, /) -> F: ...
    @overload
    def control(self, name: str, /) -> Callable[[F], F]: ...
    def control(self, target: F | str, /) -> F | Callable[[F], F]:
        """Decorate a generator to make it a control act, which yields `doing.then(act)`."""

        def attach(name: str, function: Control) -> None:
            self.core.builtins[name] = Builtin(function, arities_of(function, skip=1), False)

        return _decorate(target, attach)

    def _parse(self, text: str) -> Term:
        if not isinstance(text, str):
            raise InputError(f"expected text in the language, not {text!r}")
        return (parse_term if len(text) > _SHORT else _remembered_term)(
            text, _TEXT, self.core.limits
        )

    def _term(self, text: str, values: dict[str, object]) -> Term:
        term = self._parse(text)
        if "wff" in text:
            term = self.core.wffs.resolve(term)
        if values:
            check_used(values, [term])
            term = fill_in(term, values)
        return term

    def _question(self, text: str, values: dict[str, object]) -> Term:
        return self._term(text.strip().rstrip("?"), values)

    def _perform(self, act: Term) -> None:
        with all_or_nothing(self.core):
            self.core.finish(self.core.begin(act))


def _statements(program: str, limits: Limits) -> list[Statement]:
    try:
        return parse_program(program, _TEXT, limits)
    except ParseError as error:
        try:
            return [Tell(Place(_TEXT, 1, 1, program), parse_term(program, _TEXT, limits))]
        except ParseError:
            raise error from None


_remembered_statements = lru_cache(maxsize=256)(_statements)
_remembered_term = lru_cache(maxsize=256)(parse_term)


def _decorate(target: F | str, attach: Callable[[str, F], None]) -> F | Callable[[F], F]:
    def decorator(function: F) -> F:
        attach(target if isinstance(target, str) else function.__name__, function)
        return function

    return decorator if isinstance(target, str) else decorator(target)
