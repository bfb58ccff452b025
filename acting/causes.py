"""Why an act is being done: a chain that leads up to the act that was first asked for."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any, Literal

from kr.errors import Place, ThinkaloudError
from kr.excerpts import abridged, shortened
from kr.formulas import as_tested
from kr.knowledge import Hypothesis
from kr.matching import substitute
from kr.syntax import show
from kr.terms import Bindings, Term

Link = Literal["act", "goal", "precondition", "choice", "failure", "policy", "step"]


class Cause:
    """One link. Its `subject` is an act, a goal, a precondition, the condition of the branch
    that was chosen, `failed(act, reason)` for the handler of a `try`, the belief that fired a
    policy, or for a step of a plan `need(P, later act)`.

    `origin` is the hypothesis with the plan or policy, and `condition` what had to hold for it,
    with its variables' values in `bindings`.
    """

    __slots__ = ("bindings", "condition", "kind", "origin", "parent", "progress", "subject")

    def __init__(
        self,
        kind: Link,
        subject: Term,
        parent: Cause | None,
        bindings: Bindings | None = None,
        origin: Hypothesis | None = None,
        condition: Term | None = None,
    ) -> None:
        self.kind = kind
        self.subject = subject
        self.parent = parent
        self.bindings = bindings
        self.origin = origin
        self.condition = condition
        # For a precondition: how far the mind had come when it set out to meet it.
        self.progress: tuple[int, int] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """As a flat list, since a chain can be longer than pickle can recur."""
        return _linked, (
            [(c.kind, c.subject, c.bindings, c.origin, c.condition) for c in self.upward()],
        )

    def upward(self) -> Iterator[Cause]:
        link: Cause | None = self
        while link is not None:
            yield link
            link = link.parent

    @property
    def is_branch(self) -> bool:
        """Whether it only says which way an act went."""
        return self.kind in ("choice", "failure")

    @property
    def term(self) -> Term:
        """The subject with its variables' values."""
        return substitute(self.subject, self.bindings) if self.bindings else self.subject

    @property
    def grounds(self) -> Term | None:
        """The condition as it held."""
        return None if self.condition is None else as_tested(self.condition, self.bindings or {})

    @property
    def place(self) -> Place | None:
        """Where the nearest plan or policy was written."""
        link: Cause | None = self
        while link is not None and link.origin is None:
            link = link.parent
        return link.origin.place if link and link.origin else None

    def chain(self) -> list[str]:
        """The acts, goals and policies from the outermost down to this one."""
        return [str(link) for link in self.upward() if not link.is_branch][::-1]

    def __str__(self) -> str:
        return _WORDING[self.kind].format(show(shortened(self.term)))


def _linked(links: list[tuple[Any, ...]]) -> Cause | None:
    cause = None
    for kind, subject, *rest in reversed(links):
        cause = Cause(kind, subject, cause, *rest)
    return cause


_WORDING = {
    "act": "{}",
    "goal": "achieve({})",
    "precondition": "the precondition {}",
    "choice": "the branch for {}",
    "failure": "the handler for {}",
    "policy": "the policy on {}",
    "step": "the step for {}",
}
_LINKS_SHOWN = 12


def describe_chain(cause: Cause | None) -> str:
    """Lines that say what was being done, innermost first, to follow a message."""
    links = (link for link in (cause.upward() if cause else ()) if not link.is_branch)
    lines: list[str] = []
    for line, repeats in groupby(map(_line, links)):
        if len(lines) == _LINKS_SHOWN:
            return "".join(lines) + "\n  and more"
        count = sum(1 for _ in repeats)
        lines.append(line if count == 1 else f"{line}, {count} times over")
    return "".join(lines)


def _line(link: Cause) -> str:
    place = link.origin.place if link.origin else None
    return f"\n  in {_WORDING[link.kind].format(abridged(link.term))}" + (
        f"  ({place})" if place else ""
    )


class ActFailedError(ThinkaloudError):
    """An act could not be done. It rises to the nearest `try`."""

    exit_status = 1

    def __init__(self, reason: str, place: Place | None = None) -> None:
        super().__init__(reason, place)
        self.reason = reason
        self.traced = False
