"""A mind, as Python programs use it.

>>> mind = Mind("all(x)(Owl(x) => Hunts(x)).")
>>> mind.tell("Owl(?name)", name="hoot")
>>> [answer["who"] for answer in mind.ask("Hunts(?who)")]
['hoot']
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from functools import lru_cache
from typing import Any, TypeVar, overload

from acting.answers import Answer, Answers, Explanation, WhyNot
from acting.events import Believed, Dropped, Event
from acting.executive.performing import hand_out, perceive
from acting.executive.primitives import PythonAct, PythonPredicate
from acting.executive.run import Run
from acting.form import control_form
from acting.planned import Planned
from acting.solutions import Solution
from acting.statements import chances, solutions, tables
from acting.statements.explaining import inquiry
from acting.statements.interpreter import parse_source
from acting.statements.questions import answers_to
from acting.statements.saving import save
from acting.values import check_used, fill_in, to_term
from acting.wiring import assemble
from acting.worked import WorkedChance
from kr.chance.working import Bounds
from kr.errors import InputError, ParseError, Place
from kr.limits import Limits
from kr.matching import substitute
from kr.statements import Statement, Tell, terms_of, with_terms
from kr.syntax import parse_term
from kr.terms import Term, members_of, split_given

F = TypeVar("F", bound=Callable[..., Any])
_TEXT = "<text>"
# Texts this short come again and again with other parameters, so their parses are kept.
_SHORT = 500


class Mind:
    """Beliefs, plans and policies, and an executive to act on them.

    A formula is text in the language. Keyword arguments give Python values to its `?variables`,
    and are never parsed. A call that raises, or that Ctrl-C stops, leaves the mind as it was.
    """

    def __init__(
        self,
        program: str = "",
        *,
        seed: int = 0,
        limits: Limits | None = None,
        library: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self._interpreter = assemble(seed, limits or Limits())
        for folder in library:
            self._interpreter.loader.files.add_to_library(folder)
        if program:
            self.tell(program)

    def __getstate__(self) -> dict[str, Any]:
        runtime = self._interpreter.runtime
        return vars(self) | {"_interpreter": (runtime.limits, runtime.journal.export())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        limits, exported = state["_interpreter"]
        vars(self).update(state, _interpreter=assemble(0, limits))
        self._interpreter.runtime.journal.adopt(exported)

    def tell(self, program: str, /, **values: object) -> None:
        """Run statements. One formula alone needs no full stop."""
        interpreter = self._interpreter
        is_short = len(program) <= _SHORT
        parse = _remembered_statements if is_short else _statements
        statements, has_names = parse(program, interpreter.kb.limits)

        def run() -> None:
            filled = self._filled(statements, has_names, values) if values else statements
            interpreter.run_all([*filled] if is_short else filled, has_names and not values)

        interpreter.atomically(run)

    def tell_rows(
        self, pattern: str, rows: Iterable[Mapping[Any, object]], /, **values: object
    ) -> None:
        """Tell some facts, with commas between them, for each row. A variable names a key."""
        interpreter, patterns = self._interpreter, members_of(self._term(f"{{{pattern}}}", values))
        interpreter.atomically(lambda: tables.tell_rows(interpreter, patterns, rows))

    def load(self, path: str | os.PathLike[str]) -> None:
        """Run a file, all or nothing."""
        self._interpreter.atomically(lambda: self._interpreter.load(os.fspath(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a program that makes this mind again. If that fails, the old file stays whole."""
        from pathlib import Path

        save(self._interpreter, str(Path(path)))

    def ask(self, question: str, /, **values: object) -> Answers:
        """The believed instances of a formula or condition, and those believed false."""
        interpreter = self._interpreter

        def ask() -> Answers:
            answers = answers_to(interpreter.executive, asked := self._question(question, values))
            if not answers.believed and not answers.denied:
                interpreter.hint(asked)
            return answers

        return interpreter.atomically(ask)

    def chance(self, formula: str, /, **values: object) -> Bounds:
        """The exact `low` and `high` bounds of a formula's chance, equal if priors settle it.

        Here and in the next three methods, the text may end in `given E`.
        """
        interpreter, asked = self._interpreter, self._conditional(formula, values)
        return interpreter.atomically(lambda: interpreter.conditions.chances.of(asked))

    def chances(self, pattern: str, /, **values: object) -> list[tuple[Answer, Bounds]]:
        """Each instance that a prior covers, with the bounds of its chance."""
        interpreter, asked = self._interpreter, self._conditional(pattern, values)
        return interpreter.atomically(lambda: chances.chances(interpreter, asked))

    def likeliest(self, pattern: str, /, *more: str, **values: object) -> Solution:
        """The instances that are true in the most probable draw, and their `chance`."""
        interpreter = self._interpreter
        *patterns, asked = self._terms([pattern, *more], values, takes_given=True)
        last, evidence = split_given(asked)
        return interpreter.atomically(
            lambda: chances.likeliest(interpreter, [*patterns, last], evidence)
        )

    def why_chance(self, formula: str, /, **values: object) -> WorkedChance:
        """The priors and evidence behind a chance and, in a small case, the whole sum."""
        interpreter, asked = self._interpreter, self._conditional(formula, values)
        return interpreter.atomically(lambda: chances.working(interpreter, asked))

    def solutions(self, pattern: str, /, *more: str, **values: object) -> Iterator[Solution]:
        """Each smallest set of instances that some model makes true, found as it is needed.

        They are those of the mind as it is now, whatever it is told meanwhile.
        """
        interpreter, patterns = self._interpreter, self._terms([pattern, *more], values)
        return interpreter.atomically(lambda: solutions.solutions(interpreter, patterns))

    def best(self, pattern: str, /, *more: str, **values: object) -> Solution:
        """A solution of least cost. At a limit or Ctrl-C it is the best so far, not `proven`."""
        interpreter, patterns = self._interpreter, self._terms([pattern, *more], values)
        return interpreter.atomically(lambda: solutions.best(interpreter, patterns))

    def plan(self, goal: str, /, best: bool = False, **values: object) -> Planned:
        """A plan for the goal, a cheapest one if `best`. It is false if there is none."""
        from acting.pursuit import planned

        interpreter = self._interpreter
        return interpreter.atomically(
            lambda: planned(interpreter.conditions, self._question(goal, values), best)
        )

    def why(self, question: str | None = None, /, **values: object) -> Explanation:
        """The proof of a belief, or what chose an act: by default the last one."""
        asked = None if question is None else self._question(question, values)
        return self._interpreter.atomically(lambda: inquiry(self._interpreter).why(asked))

    def whynot(self, question: str, /, **values: object) -> WhyNot:
        """What the rules that could give a formula lack, or what speaks against it."""
        asked = self._question(question, values)
        return self._interpreter.atomically(lambda: inquiry(self._interpreter).whynot(asked))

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
        return self._interpreter.executive.begin(self._term(act, values))

    def perceive(self, percepts: Iterable[str | tuple[Any, ...]]) -> None:
        """Believe percepts together with the effects of the external act just handed out."""
        terms = [self._parse(each) if isinstance(each, str) else to_term(each) for each in percepts]
        self._interpreter.atomically(lambda: perceive(self._interpreter.runtime, terms))

    def copy(self) -> Mind:
        """An independent mind in the same state, with the same Python functions attached."""
        return copy(self)

    def subscribe(
        self, callback: Callable[[Any], object], *kinds: type[Event]
    ) -> Callable[[], None]:
        """Call back on each event of these kinds, or of all. Call the result to unsubscribe."""
        kb = self._interpreter.kb

        def catch_up() -> None:
            kb.watch_everything()
            if kb.is_consistent():
                kb.settle()

        if not kinds or any(issubclass(each, kinds) for each in (Believed, Dropped)):
            self._interpreter.runtime.journal.atomically(catch_up)
        return self._interpreter.listeners.add(callback, *kinds)

    def external(self, *names: str) -> None:
        """Declare acts that a `Run` hands out instead of doing."""
        for name in names:
            self._interpreter.executive.repertoire.defined.put(name, hand_out)

    @overload
    def primitive(self, function: F, /) -> F: ...
    @overload
    def primitive(self, name: str, /) -> Callable[[F], F]: ...
    def primitive(self, target: F | str, /) -> F | Callable[[F], F]:
        """Decorate a function to make it an act, under its own name or the one given."""

        def attach(name: str, function: F) -> None:
            self._interpreter.executive.repertoire.defined.put(name, PythonAct(function))

        return self._decorate(target, attach)

    @overload
    def predicate(self, function: F, /) -> F: ...
    @overload
    def predicate(self, name: str, /) -> Callable[[F], F]: ...
    def predicate(self, target: F | str, /) -> F | Callable[[F], F]:
        """Decorate a function to make it a predicate that conditions can test."""

        def attach(name: str, function: F) -> None:
            self._interpreter.conditions.attach(name, PythonPredicate(name, function))

        return self._decorate(target, attach)

    @overload
    def control(self, function: F, /) -> F: ...
    @overload
    def control(self, name: str, /) -> Callable[[F], F]: ...
    def control(self, target: F | str, /) -> F | Callable[[F], F]:
        """Decorate a generator to make it a control act, which yields `doing.then(act)`."""

        def attach(name: str, function: F) -> None:
            self._interpreter.executive.repertoire.defined.put(name, control_form(name, function))

        return self._decorate(target, attach)

    def _decorate(self, target: F | str, attach: Callable[[str, F], None]) -> F | Callable[[F], F]:
        def decorator(function: F) -> F:
            name = target if isinstance(target, str) else function.__name__
            self._interpreter.runtime.journal.atomically(lambda: attach(name, function))
            return function

        return decorator if isinstance(target, str) else decorator(target)

    def _filled(
        self, statements: list[Statement], has_names: bool, values: dict[str, object]
    ) -> list[Statement]:
        """Names are resolved first, so that no value is ever taken for one."""
        if has_names:
            statements = list(map(self._interpreter.wffs.spell_out, statements))
        check_used(values, [term for each in statements for term in terms_of(each)])
        return [with_terms(each, lambda term: fill_in(term, values)) for each in statements]

    def _parse(self, text: str, takes_given: bool = False) -> Term:
        if not isinstance(text, str):
            raise InputError(f"expected text in the language, not {text!r}")
        return (parse_term if len(text) > _SHORT else _remembered_term)(
            text, _TEXT, self._interpreter.kb.limits, takes_given
        )

    def _term(self, text: str, values: dict[str, object], takes_given: bool = False) -> Term:
        term = self._parse(text, takes_given)
        if "wff" in text:
            term = self._interpreter.wffs.resolve(term)
        if values:
            check_used(values, [term])
            term = fill_in(term, values)
        return term

    def _terms(
        self, texts: list[str], values: dict[str, object], takes_given: bool = False
    ) -> list[Term]:
        terms = [self._term(text, {}) for text in texts[:-1]]
        terms.append(self._term(texts[-1], {}, takes_given))
        check_used(values, terms)
        return [fill_in(term, values) for term in terms]

    def _conditional(self, text: str, values: dict[str, object]) -> Term:
        return substitute(self._term(text, values, takes_given=True), {})

    def _question(self, text: str, values: dict[str, object]) -> Term:
        question = self._term(text.strip().rstrip("?"), values)
        self._interpreter.kb.read(question)
        return question

    def _perform(self, act: Term) -> None:
        self._interpreter.atomically(lambda: self._interpreter.executive.perform(act))


def _statements(program: str, limits: Limits) -> tuple[list[Statement], bool]:
    """The statements, and whether they may have `wffN` names in them."""
    try:
        return parse_source(program, _TEXT, limits)
    except ParseError as error:
        try:
            return [
                Tell(Place(_TEXT, 1, 1, program), parse_term(program, _TEXT, limits))
            ], "wff" in program
        except ParseError:
            raise error from None


_remembered_statements = lru_cache(maxsize=256)(_statements)
_remembered_term = lru_cache(maxsize=256)(parse_term)
