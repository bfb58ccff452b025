"""Whether a proof rests on counting only the individuals that have names.

Most counts hold however many nameless things there are. But `all(x)(P(x))` with "at most two are P"
can be true only because the count stops at the named ones.
"""

from __future__ import annotations

from contextlib import suppress

from kr.engine.hypothesis import Hypothesis, mention
from kr.engine.reasoner import Reasoner
from kr.engine.recipes import THING
from kr.errors import ThinkaloudError
from kr.explanation.steps import Proof
from kr.limits import Limits
from kr.terms import GROUP, NEXISTS, Private, functor_of, subterms

# A remark is not worth more work than this.
_LIMITS = Limits(instances=50_000, solver_conflicts=20_000)


def counts_only_the_named(proof: Proof) -> bool:
    """Whether the proof's hypotheses would contradict each other, given enough strangers."""
    parts = list(subterms((GROUP, *proof.hypotheses)))
    if NEXISTS not in map(functor_of, parts):
        return False
    # More than both bounds of any `nexists` have room for.
    enough = min(2 * max(each for each in (0, *parts) if type(each) is int) + 1, _LIMITS.instances)
    reasoner = Reasoner(_LIMITS)
    with suppress(ThinkaloudError):
        for formula in proof.hypotheses:
            reasoner.add(Hypothesis(formula))
        reasoner.settle()
        if reasoner.grounder.ranging_rules:
            reasoner.welcome(mention((THING, *(Private("stranger") for _ in range(enough)))))
        return reasoner.settle() is not None
    return False
