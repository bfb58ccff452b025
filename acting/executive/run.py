"""A resumable machine that runs mental and control acts until it reaches an external one.

The main act and each firing of a policy is a thread with its own stack. A thread waits for the
firings that it caused, and one that reaches an external act waits until no other can go on.
"""

from __future__ import annotations

from functools import partial
from types import GeneratorType
from typing import Any

from acting.causes import ActFailedError, Cause, describe_chain
from acting.events import Failed
from acting.executive.context import ActContext, Started, Steps, not_an_act
from acting.executive.performing import External, follow_plan, hand_out, perceive, perform
from acting.executive.repertoire import Primitive, Repertoire
from acting.executive.runtime import Runtime
from acting.form import Form, Kind
from kr.errors import LimitError, ThinkaloudError
from kr.excerpts import abridged, unbound
from kr.limits import how_to_raise
from kr.matching import is_too_big, substitute
from kr.syntax import show
from kr.terms import Compound, Term, TermList, TermSet, Var, functor_of

# Of acts that each ended in the next, the chain of causes keeps no more than this many links.
_LONGEST_TAIL = 100
_MENTAL = Kind.MENTAL


class _Thread:
    """`next` is the act to start, `children` the firings to wait for, and `generation` how many
    firings in a row have led to this one since the last external act."""

    __slots__ = (
        "cause",
        "children",
        "failure",
        "frames",
        "generation",
        "next",
        "parent",
        "unbegun",
    )

    def __init__(self, first: ActContext | None, parent: _Thread | None, generation: int) -> None:
        self.next = first
        self.parent = parent
        self.generation = generation
        self.cause = first.cause if first else None
        self.frames: list[tuple[Steps, ActContext]] = []
        self.children = 0
        self.unbegun = first.cause.origin if parent and first and first.cause else None
        self.failure: ActFailedError | None = None


class Run:
    """One performance of an act. `pending` is the external act that it is waiting on."""

    def __init__(
        self,
        runtime: Runtime,
        repertoire: Repertoire,
        first: ActContext | None,
        steps: Steps | None = None,
    ) -> None:
        self._runtime = runtime
        self._repertoire = repertoire
        self._main = _Thread(None if steps else first, None, 0)
        if steps and first:
            self._main.frames.append((steps, first))
        self._threads = [self._main]
        self._acts = 0
        self._out: tuple[_Thread, External] | None = None
        self.pending: Term | None = None

    @property
    def finished(self) -> bool:
        return not self._threads

    @property
    def cause(self) -> Cause | None:
        """The chain of acts under way."""
        if self._out:
            return self._out[1].cause
        thread = self._runnable() or next(iter(self._threads), None)
        if thread is None:
            return None
        return thread.next.cause if thread.next else thread.cause

    def advance(self) -> Term | None:
        """Go on to the next external act and give it, or give None when all is done."""
        return self._go(stepping=False)

    def step(self) -> Term | None:
        """The same, but stop after one act other than a control act has begun."""
        return self._go(stepping=True)

    def fail(self, reason: str) -> None:
        """The pending external act could not be done, so it has no effects."""
        if self._out is not None:
            thread, external = self._out
            self._runtime.effects_due.set(None)
            self._out = self.pending = None
            self._fail(thread, ActFailedError(reason), external.cause)

    def _go(self, stepping: bool) -> Term | None:
        runtime = self._runtime
        try:
            # What a run did before it failed stays done, as what it did to a world does.
            return runtime.journal.atomically(lambda: self._proceed(stepping), undo_errors=False)
        except BaseException:
            self._threads.clear()
            runtime.policies.firings.set(())
            runtime.policies.consulting.set(frozenset())
            raise

    def _proceed(self, stepping: bool) -> Term | None:
        runtime = self._runtime
        runtime.kb.settle()
        if self._out is not None:
            thread = self._out[0]
            self._out = self.pending = None
            if runtime.effects_due.value is not None:
                perceive(runtime, ())
            if self._work(thread, stepping):
                return None
        while self._threads:
            runnable = self._runnable()
            if runnable is None:
                return self._hand_out()
            if self._work(runnable, stepping):
                break
        return None

    def _runnable(self) -> _Thread | None:
        for thread in self._threads:
            if not thread.children and type(thread.next) is not External:
                return thread
        return None

    def _hand_out(self) -> Term:
        runtime = self._runtime
        thread = next(each for each in self._threads if not each.children)
        external, thread.next = thread.next, None
        assert isinstance(external, External) and external.cause is not None
        self._acts = thread.generation = 0
        self._out, self.pending = (thread, external), external.act
        runtime.effects_due.set(external.effects)
        runtime.external_acts.set(runtime.external_acts.value + 1)
        runtime.last_action.set(external.cause)
        runtime.announce(external.cause)
        return external.act

    def _work(self, thread: _Thread, stepping: bool) -> bool:
        """Run a thread until it must wait or is done. True if it stopped early, for `stepping`."""
        runtime, frames = self._runtime, thread.frames
        firings, last_act = runtime.policies.firings, runtime.last_act if stepping else None
        # An earlier firing may have unadopted the policy that this one was waiting to begin.
        if thread.unbegun and thread.unbegun not in runtime.policies.adopted:
            thread.next = None
        thread.unbegun = None
        limits, find = runtime.limits, self._repertoire.find
        started: Any
        while True:
            context = thread.next
            if firings.value and (context or not frames or not frames[-1][1].closing):
                self._spawn(thread)
                return stepping and runtime.last_act is not last_act
            if type(context) is External:
                return False
            if context is None and not frames:
                self._finish(thread)
                return stepping and runtime.last_act is not last_act
            if stepping and runtime.last_act is not last_act:
                return True
            try:
                if context is None:
                    self._resume(thread)
                    continue
                act, thread.next, thread.cause = context.act, None, context.cause
                self._acts += 1
                if self._acts > limits.acts or len(frames) > limits.act_depth:
                    raise self._past_limit(frames[-1][1] if frames else context)
                name = act[0] if type(act) is tuple else act
                if type(name) is not str:
                    started = _resolved(context)
                elif isinstance(way := find(name), Form):
                    started = _start_form(context, name, way)
                else:
                    started = self._start_named(context, thread, way)
                if type(started) is GeneratorType:
                    frames.append((started, context))
                else:
                    thread.next = started
            except ActFailedError as failure:
                self._fail(thread, failure, thread.cause)
            except ThinkaloudError as error:
                if error.place is None:
                    error.message += describe_chain(thread.cause)
                raise error.at(thread.cause.place if thread.cause else None) from None

    def _resume(self, thread: _Thread) -> None:
        frame = steps, owner = thread.frames.pop()
        failure, thread.failure, thread.cause = thread.failure, None, owner.cause
        try:
            thread.next = next(steps) if failure is None else steps.throw(failure)
        except StopIteration as end:
            thread.next = end.value
        else:
            thread.frames.append(frame)

    def _start_named(
        self, context: ActContext, thread: _Thread, primitive: Primitive | None
    ) -> Started:
        """Begin an act that is external, a Python primitive, or has plans."""
        runtime = self._runtime
        act = context.act = substitute(context.act, context.bindings)
        name = act[0] if type(act) is tuple else act
        for argument in act if type(act) is tuple else ():
            if type(argument) is not str and type(argument) is not int:
                _vet(act, runtime.limits.term_depth)
                break
        floor = thread.frames[-1][1].cause if thread.frames else None
        cause = thread.cause = context.cause = Cause(
            "act", act, _without_loop(context.cause, name, floor)
        )
        if primitive is not hand_out:
            runtime.announce(cause)
        if runtime.plans.qualifies(name, in_general=True):
            return perform(context, primitive or partial(follow_plan, repertoire=self._repertoire))
        return primitive(context) if primitive else follow_plan(context, self._repertoire)

    def _past_limit(self, context: ActContext) -> LimitError:
        limits = self._runtime.limits
        links = context.cause.upward() if context.cause else ()
        culprit = next((str(link) for link in links if not link.is_branch), abridged(context.act))
        if self._acts > limits.acts:
            problem, name = f"did {limits.acts} acts without acting on a world", "acts"
        else:
            problem, name = f"is more than {limits.act_depth} acts deep", "act_depth"
        return LimitError(f"{culprit} {problem}, and may never end; {how_to_raise(name)}")

    def _spawn(self, thread: _Thread) -> None:
        """Put the waiting firings ahead of the thread that caused them."""
        runtime = self._runtime
        firings = runtime.policies.firings.value
        position = self._threads.index(thread)
        parent, replaced = thread, 0
        if thread.parent and not (thread.next or thread.frames or thread.failure):
            parent, replaced = thread.parent, 1
        if thread.generation >= runtime.limits.act_depth:
            origin = firings[0].origin
            raise LimitError(
                f"policies have fired each other {thread.generation} times, most lately "
                f"{show(origin.formula)}, and may never stop; {how_to_raise('act_depth')}",
                origin.place,
            )
        children = []
        for act, origin, instance, bindings in firings:
            # A fork has hypotheses of its own, and firings that name those of its original.
            held = runtime.kb.hypotheses.get(origin.key, origin)
            cause = Cause("policy", instance, self._main.cause, bindings, held, instance)
            first = ActContext(runtime, act, bindings, cause)
            children.append(_Thread(first, parent, thread.generation + 1))
        runtime.policies.firings.set(())
        parent.children += len(children) - replaced
        self._threads[position : position + replaced] = children

    def _finish(self, thread: _Thread) -> None:
        self._threads.remove(thread)
        parent = thread.parent
        if parent is not None:
            parent.children -= 1
            if thread.failure and not parent.failure:
                parent.failure, parent.next = thread.failure, None
        elif thread.failure:
            raise thread.failure

    def _fail(self, thread: _Thread, failure: ActFailedError, cause: Cause | None) -> None:
        thread.failure = failure
        if not failure.traced:
            failure.traced = True
            failure.message += describe_chain(cause)
            self._runtime.listeners.emit(Failed(failure.reason, cause))


def _start_form(context: ActContext, name: str, form: Form) -> Started:
    runtime, act = context.runtime, context.act
    arguments = act[1:] if type(act) is tuple else ()
    if len(arguments) != len(form.slots) and not form.takes(len(arguments)):
        raise context.misused(form.arities)
    if form.kind is _MENTAL:
        runtime.announce(Cause("act", act, context.cause, context.bindings))
    if not runtime.plans.qualifies(name):
        started: Started = form.run(context, *arguments)
        return started
    context.act = substitute(act, context.bindings)
    return perform(context, partial(_run, form, arguments))


def _run(form: Form, arguments: Compound, context: ActContext) -> Any:
    return form.run(context, *arguments)


def _vet(act: Any, depth: int) -> None:
    is_nested = False
    for argument in act:
        if type(argument) is Var:
            raise unbound(act, "in the act")
        is_nested = is_nested or type(argument) is tuple or type(argument) is TermList
    if is_nested and is_too_big(act, 2 * depth):
        message = f"an argument of {act[0]} nests more than {depth} deep"
        raise LimitError(f"{message}; {how_to_raise('term_depth')}")


def _resolved(context: ActContext) -> ActContext:
    """The act that a variable stands for or names. A set stands for all of its members."""
    act = context.act
    head = functor_of(act)
    if type(act) is TermSet:
        return context.then(("do-all", act))
    if type(head) is not Var:
        raise not_an_act(substitute(act, context.bindings))
    if head not in context.bindings:
        raise unbound(act, "in the act")
    if type(act) is tuple:
        return context.then((context.bindings[head], *act[1:]))
    return context.then(context.bindings[head], {})


def _without_loop(cause: Cause | None, name: Term, floor: Cause | None) -> Cause | None:
    """A plan that ends by calling itself takes the place of the earlier call in the chain."""
    link, room = cause, _LONGEST_TAIL
    while room:
        if link is None or link is floor or link.kind == "policy":
            return cause
        if link.kind == "act":
            subject = link.subject
            if (subject[0] if type(subject) is tuple else subject) == name:
                return link.parent
        link, room = link.parent, room - 1
    return floor
