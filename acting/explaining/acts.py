"""Why an act was done: the plans, branches and policies that chose it, and on which beliefs."""

from __future__ import annotations

from acting.causes import Cause
from acting.events import Json
from acting.executive.runtime import Runtime
from kr.excerpts import shortened
from kr.explanation.english import English
from kr.explanation.prover import Prover
from kr.explanation.steps import By, Proof, Step, held
from kr.matching import matches
from kr.syntax import show
from kr.terms import Term, conjuncts, functor_of, parts_of, row_of


def recalled(runtime: Runtime, act: Term | None) -> Cause | None:
    """The last action, or failing that the last act; or the latest that fits a pattern or name."""
    if act is None:
        return runtime.last_action.value or runtime.last_act
    # An act that began long ago may still be under way, above the last one.
    under_way = runtime.last_act.upward() if runtime.last_act else ()
    for cause in (*reversed(runtime.recent_acts.value), *under_way):
        if cause.kind == "act" and (
            act == functor_of(cause.subject) or matches(row_of(act), row_of(cause.term), {})
        ):
            return cause
    return None


class ActAccount:
    """`proof` has the plans and policies, and the beliefs that they were chosen on: with their
    own proofs if they are still held, and otherwise as memories."""

    def __init__(self, cause: Cause, prover: Prover, english: English) -> None:
        self._english = english
        links = _links_above(cause)
        known = {link.origin.formula: held(link.origin) for link in links if link.origin}
        beliefs = dict.fromkeys(each for link in links for each in _beliefs_of(link))
        goals = [*known, *beliefs]
        known |= {each: Step(each, By.MEMORY) for each in beliefs if not prover.believes(each)}
        self.proof = Proof(goals, lambda formula: known.get(formula) or prover.step(formula))
        self.chain: list[Json] = [_as_json(link) for link in (cause, *links)]
        act = english.name(cause.term)
        reasons = [self._reason(link) for link in links]
        # Nobody asks for `main()`: it is what an agent is for.
        if not links or not (links[-1].kind == "policy" or links[-1].term == ("main",)):
            reasons.append("because I was asked to")
        self.lines = (
            [f"I did {act} {reasons[0]}."]
            if len(reasons) == 1
            else [f"I did {act}:", *(f"- {reason}" for reason in reasons)]
        )

    def _reason(self, link: Cause) -> str:
        english, beliefs = self._english, _beliefs_of(link)
        place = english.cite(link.origin.place if link.origin else None)
        grounds = english.joined(beliefs) if beliefs else ""
        plan = f", by my plan{place}" if link.origin else ""
        plan += f", which applied because {grounds}" if beliefs else ""
        match link.kind:
            case "act":
                return f"{'as part of' if link.origin else 'for'} {english.name(link.term)}{plan}"
            case "goal":
                return f"to see to it that {english.clause(link.term)}{plan}"
            case "precondition":
                return f"to meet the precondition that {english.clause(link.term)}"
            case "step":
                _, need, *later = row_of(link.term)
                from acting.explaining.plans import is_plain_need, needed_by

                if later and is_plain_need(need):
                    return f"so that {english.clause(need)}, {needed_by(later[0], english)}"
                user = english.name(later[0]) if later else "my goal"
                so = f"so that {english.clause(need)}, which" if is_plain_need(need) else "because"
                return f"{so} {user} needs{' it' * (so == 'because')}"
            case "choice":
                return f"in a branch that I chose because {grounds}"
            case "failure":
                _, tried, reason = row_of(link.term)
                is_plain = functor_of(tried) != "fail" and not any(map(parts_of, row_of(tried)))
                plain = show(tried) if is_plain else "what I tried first"
                what = english.glossary.gloss(tried) or plain
                return f"because {what} failed: {str(reason).rstrip('.')}"
        return (
            f"because my policy{place} fired when I {_occasion(link)} {english.clause(link.term)}"
        )


def _links_above(cause: Cause) -> list[Cause]:
    """Up to the policy, if one fired: what was going on at the time is not why it did."""
    links: list[Cause] = []
    for link in cause.parent.upward() if cause.parent else ():
        # `pursue` notes its goal, which a `GoalPlan` that led to it has already.
        if links and link.kind == links[-1].kind == "goal" and link.term == links[-1].term:
            links.pop()
        # An act whose precondition was being met had no plan yet, whatever it has been given since.
        is_waiting = bool(links) and links[-1].kind == "precondition" and link.kind == "act"
        links.append(Cause("act", link.term, None) if is_waiting else link)
        if link.kind == "policy":
            break
    return links


def _occasion(policy: Cause) -> str:
    if policy.condition is None:
        return "wondered whether"
    schemas = policy.origin.schemas if policy.origin else ()
    dropping = all(schema.head[0] == "whendropped" for schema in schemas)
    return "gave up believing that" if dropping else "came to believe that"


def _beliefs_of(link: Cause) -> list[Term]:
    return [] if link.grounds is None else conjuncts(link.grounds)


def _as_json(link: Cause) -> Json:
    place = link.origin.place if link.origin else None
    return {
        "kind": link.kind,
        "subject": show(shortened(link.term)),
        "rule": show(link.origin.formula) if link.origin else None,
        "file": place.file if place else None,
        "line": place.line if place else None,
        "beliefs": [show(shortened(belief)) for belief in _beliefs_of(link)],
    }
