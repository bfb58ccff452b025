"""A mind as the REPL, the worlds and other fronts use it: in terms and statements, not text.

This and `Mind` are the only ways in from outside `acting`. It is not part of the public offer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from acting.causes import Cause
from acting.events import Hinted
from acting.executive.mental import tell
from acting.executive.performing import perceive
from acting.executive.run import Run
from acting.form import Form, Kind
from acting.language import FORMS
from acting.mind import Mind
from acting.statements.declaring import drawings
from acting.statements.interpreter import parse_source
from acting.statements.loader import Files
from acting.statements.tracing import DEEPEST_INDENT, TOPICS, describe_link
from kr.chance.working import Bounds
from kr.errors import Place
from kr.journal import Snapshot
from kr.knowledge import Arbiter, Occasion
from kr.limits import Limits
from kr.statements import Draw, Perform, PriorTable, Statement, terms_of
from kr.terms import Bindings, Compound, Term, subterms

__all__ = ["DEEPEST_INDENT", "FORMS", "TOPICS", "Asker", "Driver", "Run", "describe_link"]

T = TypeVar("T")


class Asker(Protocol):
    """What a predicate that works on terms may ask of the mind that called it."""

    @property
    def limits(self) -> Limits: ...

    def holds(self, condition: Term, bindings: Bindings) -> bool: ...


class Driver:
    """It has no state of its own, so any number can drive one mind."""

    def __init__(self, mind: Mind) -> None:
        self._interpreter = mind._interpreter
        self._executive = self._interpreter.executive
        self._runtime = self._interpreter.runtime
        self._kb = self._interpreter.kb

    # Statements.

    def atomically(self, work: Callable[[], T]) -> T:
        return self._interpreter.atomically(work)

    def resolve(self, term: Term) -> Term:
        """The term with what each `wffN` in it stands for."""
        return self._interpreter.wffs.resolve(term)

    def spell_out(self, statement: Statement) -> Statement:
        return self._interpreter.wffs.spell_out(statement)

    def run(self, statement: Statement) -> None:
        """Run a statement whose names have been resolved."""
        self._interpreter.run(statement, has_names=False)

    def admit(self, statement: Perform) -> None:
        """Take note of a `perform` whose act the caller will begin."""
        self._interpreter.admit(statement, has_names=False)
        self._runtime.place.set(statement.place)

    def only_asks(self, statement: Statement) -> bool:
        return self._interpreter.handlers[type(statement)].asks

    def tell(self, formulas: Iterable[Term]) -> None:
        self.atomically(lambda: [self._kb.tell(formula) for formula in formulas])

    def retract(self, formulas: Iterable[Term]) -> None:
        if held := [each for formula in formulas for each in self._kb.stating(formula)]:
            self.atomically(lambda: self._kb.disbelieve(held))

    def run_text(self, program: str, file: str) -> None:
        """Run a program that is in no file. Messages cite it by this name."""
        statements, has_names = parse_source(program, file, self.limits)
        self.atomically(lambda: self._interpreter.run_all(statements, has_names))

    def snapshot(self) -> Snapshot:
        return self._runtime.journal.snapshot()

    def has_changed(self, snapshot: Snapshot) -> bool:
        """Whether more has changed than the memory of what was said, done and written."""
        return self._runtime.journal.has_changed(snapshot)

    def restore(self, snapshot: Snapshot) -> None:
        self._runtime.journal.restore(snapshot)

    def release(self, snapshot: Snapshot) -> None:
        self._runtime.journal.release(snapshot)

    # Surroundings.

    @property
    def limits(self) -> Limits:
        return self._kb.limits

    @property
    def files(self) -> Files:
        return self._interpreter.loader.files

    def hint(self, message: str, place: Place | None) -> None:
        """Give a warning that is no part of the run, so that transcripts leave it out."""
        self._runtime.listeners.emit(Hinted(message, place))

    def narrate(self, level: str) -> None:
        self._runtime.narration.set(level)

    def appoint(self, arbiter: Arbiter | None) -> None:
        self._kb.appoint(arbiter)

    def attach(
        self, name: str, rows: Callable[[Asker, Compound], Iterable[Sequence[Term]]]
    ) -> None:
        """Add a predicate that is given its arguments as terms, and gives the rows that hold."""
        self._interpreter.conditions.attach(name, rows)

    # Questions, which fire no policy and make no random choice.

    def solve(self, condition: Term) -> Iterable[Bindings]:
        return self._interpreter.conditions.solve(condition, {})

    def holds(self, condition: Term) -> bool:
        return self._interpreter.conditions.holds(condition, {})

    def chance(self, formula: Term) -> Bounds:
        return self._interpreter.conditions.chances.of(formula)

    def as_clingo(self) -> str:
        return self._kb.as_clingo()

    def setting(self, name: str) -> str:
        return self._kb.settings[name]

    @property
    def has_priors(self) -> bool:
        return bool(self._kb.priors)

    @property
    def version(self) -> int:
        """Grows with every change of the hypotheses."""
        return self._kb.version

    @property
    def is_settled(self) -> bool:
        """False while a conflict waits, as it may under `br-mode auto`."""
        return self._kb.is_settled

    def attached(self) -> list[str]:
        """The names of the acts and predicates that are this mind's own."""
        return [
            *map(str, (*self._executive.repertoire.defined, *self._runtime.conditions.attached))
        ]

    def symbols(self) -> dict[str, list[int]]:
        """Each symbol, with the numbers of arguments that it has been written with."""
        terms: list[Term] = [*self.attached(), *self._kb.fluents]
        terms += [hypothesis.formula for hypothesis in self._kb.hypotheses.values()]
        terms += [default.formula for default in self._kb.defaults.statements()]
        for prior in self._kb.priors.in_order():
            terms += terms_of(prior)
            terms += [member for member, _ in prior.shares] if type(prior) is PriorTable else []
        terms += [gloss.pattern for gloss in self._kb.glossary.glosses()]
        for definitions in self._runtime.conditions.named.values():
            terms += [part for each in definitions for part in (each.head, each.body)]
        symbols: dict[str, list[int]] = {}
        for part in (part for term in terms for part in subterms(term)):
            if type(part) is str:
                symbols.setdefault(part, [])
            elif type(part) is tuple and type(name := part[0]) is str:
                symbols[name] += [len(part) - 1] * (len(part) - 1 not in symbols[name])
        return symbols

    def drawings(self) -> list[Draw]:
        return drawings(self._interpreter)

    def default_names(self) -> list[str]:
        return [each.name for each in self._kb.defaults.statements() if each.name]

    # Acts.

    def can_do(self, name: Term) -> bool:
        return self._executive.repertoire.has(name)

    def kind_of(self, name: Term) -> Kind | None:
        """Whether the act of this name is mental or a control act, if it is either."""
        way = self._executive.repertoire.find(name)
        return way.kind if isinstance(way, Form) else None

    def begin(self, act: Term | None, cause: Cause | None = None) -> Run:
        return self._executive.begin(act, cause)

    def perceive(self, percepts: Sequence[Term]) -> None:
        self._runtime.journal.atomically(lambda: perceive(self._runtime, percepts))

    def start_clock(self) -> None:
        """What she takes on from now until her first percepts is of step 0."""
        self._runtime.kb.occasion.set(Occasion(step=0))

    def embody(
        self, body: Callable[[Run], None], deliver: Callable[[Term], None], clock: Callable[[], int]
    ) -> None:
        """Have `body` do the external acts of statements, and `deliver` what `tell` tells."""
        self._executive.body, self._runtime.deliver, self._runtime.clock = body, deliver, clock
        # `tell` is not a reserved word, so a program may have its own.
        if not self.can_do("tell"):
            self._executive.repertoire.defined.put("tell", tell)

    def serve(self, run: Run) -> None:
        """Have the body do the external act that a run is waiting on."""
        assert self._executive.body is not None
        self._executive.body(run)

    @property
    def awaits_percepts(self) -> bool:
        """Whether an external act is out, and the mind has yet to hear what came of it."""
        return self._runtime.effects_due.value is not None

    @property
    def has_firings(self) -> bool:
        return bool(self._runtime.policies.firings.value)

    def dwell(self) -> None:
        """Have a bare `why` mean the last act of any kind, until the next external one."""
        self._runtime.last_action.set(None)

    @property
    def last_act(self) -> Cause | None:
        return self._runtime.last_act
