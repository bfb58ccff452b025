"""A resumable machine that runs mental and control acts until it reaches an external one.

The main act and each firing of a policy is a thread with its own stack. A thread waits for the
firings that it caused, and one that reaches an external act waits until no other can go on.
"""

from __future__ import annotations

import re
from types import GeneratorType
from typing import TYPE_CHECKING

from acting.causes import ActFailedError, Cause, describe_chain
from acting.conditions import unbound
from acting.controls import BUILTINS, Builtin
from acting.doing import Doing, Steps
from acting.events import Acted, Failed
from acting.performing import External, follow_plan, perform
from kr.errors import InputError, LimitError, ThinkaloudError
from kr.excerpts import abridged
from kr.limits import how_to_raise
from kr.matching import is_too_big, substitute
from kr.syntax import show
from kr.terms import Term, TermSet, Var, functor_of

if TYPE_CHECKING:
    from acting.core import Core

# Of acts that each ended in the next, the chain of causes keeps no more than this many links.
_LONGEST_TAIL = 100
_NUMBERED_SEQUENCE = re.compile(r"snsequence/?\d+")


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

    def __init__(self, first: Doing | None, parent: _Thread | None, generation: int) -> None:
        self.next = first
        self.parent = parent
        self.generation = generation
        self.cause = first.cause if first else None
        self.frames: list[tuple[Steps, Doing]] = []
        self.children = 0
        self.unbegun = first.cause.origin if parent and first and first.cause else None
        self.failure: ActFailedError | None = None


class Run:
    """One performance of an act. `pending` is the external act that it is waiting on."""

    def __init__(self, core: Core, first: Doing | None, steps: Steps | None = None) -> None:
        self._core = core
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
            self._core.effects_due = self._out = self.pending = None
            self._fail(thread, ActFailedError(reason), external.cause)

    def _go(self, stepping: bool) -> Term | None:
        core = self._core
        try:
            core.beliefs.catch_up()
            if self._out is not None:
                thread = self._out[0]
                self._out = self.pending = None
                if core.effects_due is not None:
                    core.perceive(())
                if self._work(thread, stepping):
                    return None
            while self._threads:
                runnable = self._runnable()
                if runnable is None:
                    return self._hand_out()
                if self._work(runnable, stepping):
                    break
        except BaseException:
            self._threads.clear()
            core.policies.firings.clear()
            core.wondering.clear()
            raise
        return None

    def _runnable(self) -> _Thread | None:
        for thread in self._threads:
            if not thread.children and type(thread.next) is not External:
                return thread
        return None

    def _hand_out(self) -> Term:
        core = self._core
        thread = next(each for each in self._threads if not each.children)
        external, thread.next = thread.next, None
        assert isinstance(external, External) and external.cause is not None
        self._acts = thread.generation = 0
        self._out, self.pending = (thread, external), external.act
        core.effects_due = external.effects
        core.external_acts += 1
        self._announce(external.cause)
        return external.act

    def _work(self, thread: _Thread, stepping: bool) -> bool:
        """Run a thread until it must wait or is done. True if it stopped early, for `stepping`."""
        core, frames = self._core, thread.frames
        firings, last_act = core.policies.firings, core.last_act
        # An earlier firing may have unadopted the policy that this one was waiting to begin.
        if thread.unbegun and thread.unbegun not in core.policies.adopted:
            thread.next = None
        thread.unbegun = None
        while True:
            doing = thread.next
            if firings and (doing or not frames or not frames[-1][1].closing):
                self._spawn(thread)
                return stepping and core.last_act is not last_act
            if type(doing) is External:
                return False
            if doing is None and not frames:
                self._finish(thread)
                return stepping and core.last_act is not last_act
            if stepping and core.last_act is not last_act:
                return True
            try:
                if doing is not None:
                    thread.next = None
                    thread.next = self._start(doing, thread)
                else:
                    self._resume(thread)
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

    def _start(self, doing: Doing, thread: _Thread) -> Doing | None:
        """Begin an act. Give what takes its place, unless it is done or has left a frame."""
        core, act = self._core, doing.act
        thread.cause = doing.cause
        self._acts += 1
        if self._acts > core.limits.acts or len(thread.frames) > core.limits.act_depth:
            raise self._past_limit(thread.frames[-1][1] if thread.frames else doing)
        name = act[0] if type(act) is tuple else act
        if type(name) is not str:
            return _resolved(doing)
        builtin = core.builtins.get(name)
        # `remark` is not a SNeRE word, so a program may have its own.
        if builtin and not (name == "remark" and name in core.knowhow["ActPlan"].functors):
            started = self._start_builtin(doing, name, builtin)
        elif name.startswith("snsequence") and _NUMBERED_SEQUENCE.fullmatch(name):
            started = self._start_builtin(doing, name, BUILTINS["snsequence"])
        else:
            started = self._start_named(doing, thread)
        if type(started) is GeneratorType:
            thread.frames.append((started, doing))
            return None
        assert started is None or isinstance(started, Doing)
        return started

    def _start_builtin(self, doing: Doing, name: str, builtin: Builtin) -> Steps | Doing | None:
        core, act = self._core, doing.act
        arguments = act[1:] if type(act) is tuple else ()
        if len(arguments) not in builtin.arities:
            raise doing.misused(builtin.arities)
        if builtin.mental:
            self._announce(Cause("act", act, doing.cause, doing.bindings))
        if not core.knowhow.qualifies(name):
            return builtin.run(doing, *arguments)
        doing.act = substitute(act, doing.bindings)
        return perform(doing, lambda doing: builtin.run(doing, *arguments))

    def _start_named(self, doing: Doing, thread: _Thread) -> Steps | Doing | None:
        """Begin an act that is external, a Python primitive, or has plans."""
        core = self._core
        act = doing.act = substitute(doing.act, doing.bindings)
        name = functor_of(act)
        if type(act) is tuple:
            kinds = [*map(type, act)]
            if Var in kinds:
                raise unbound(act, "in the act")
            if tuple in kinds and is_too_big(act, depth := core.limits.term_depth * 2):
                message = f"an argument of {name} nests more than {depth // 2} deep"
                raise LimitError(f"{message}; {how_to_raise('term_depth')}")
        floor = thread.frames[-1][1].cause if thread.frames else None
        cause = thread.cause = doing.cause = Cause(
            "act", act, _without_loop(doing.cause, name, floor)
        )
        itself = core.primitives.get(name, follow_plan)
        if itself is not hand_out:
            self._announce(cause)
        if core.knowhow.qualifies(name, in_general=True) or core.reasoner.grounder.has_opaque_rules:
            return perform(doing, itself)
        return itself(doing)

    def _announce(self, cause: Cause) -> None:
        core = self._core
        core.last_act = cause
        core.recent_acts.append(cause)
        if core.listeners.want(Acted):
            core.listeners.emit(Acted(cause.term, cause))

    def _past_limit(self, doing: Doing) -> LimitError:
        limits = self._core.limits
        links = doing.cause.upward() if doing.cause else ()
        culprit = next((str(link) for link in links if link.kind != "choice"), abridged(doing.act))
        if self._acts > limits.acts:
            problem, name = f"did {limits.acts} acts without acting on a world", "acts"
        else:
            problem, name = f"is more than {limits.act_depth} acts deep", "act_depth"
        return LimitError(f"{culprit} {problem}, and may never end; {how_to_raise(name)}")

    def _spawn(self, thread: _Thread) -> None:
        """Put the waiting firings ahead of the thread that caused them."""
        core = self._core
        firings = core.policies.firings
        position = self._threads.index(thread)
        parent, replaced = thread, 0
        if thread.parent and not (thread.next or thread.frames or thread.failure):
            parent, replaced = thread.parent, 1
        if thread.generation >= core.limits.act_depth:
            origin = firings[0].policy.origin
            raise LimitError(
                f"policies have fired each other {thread.generation} times, most lately "
                f"{show(origin.formula)}, and may never stop; {how_to_raise('act_depth')}",
                origin.place,
            )
        children = []
        for firing in firings:
            policy, instance, bindings = firing
            cause = Cause("policy", instance, self._main.cause, bindings, policy.origin, instance)
            first = Doing(core, policy.act, bindings, cause)
            children.append(_Thread(first, parent, thread.generation + 1))
        firings.clear()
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
            self._core.listeners.emit(Failed(failure.reason, cause))


def hand_out(doing: Doing) -> External:
    """What an external act does in place of a plan."""
    external = External(doing.core, doing.value(doing.act), {}, doing.cause)
    external.effects = ()
    return external


def _resolved(doing: Doing) -> Doing:
    """The act that a variable stands for or names. A set stands for all of its members."""
    act = doing.act
    head = functor_of(act)
    if type(act) is TermSet:
        return doing.then(("do-all", act))
    if type(head) is not Var:
        raise InputError(f"{show(substitute(act, doing.bindings))} is not an act")
    if head not in doing.bindings:
        raise unbound(act, "in the act")
    if type(act) is tuple:
        return doing.then((doing.bindings[head], *act[1:]))
    return doing.then(doing.bindings[head], {})


def _without_loop(cause: Cause | None, name: Term, floor: Cause | None) -> Cause | None:
    """A plan that ends by calling itself takes the place of the earlier call in the chain."""
    link = cause
    for _ in range(_LONGEST_TAIL):
        if link is None or link is floor or link.kind == "policy":
            return cause
        if link.kind == "act" and functor_of(link.subject) == name:
            return link.parent
        link = link.parent
    return floor
