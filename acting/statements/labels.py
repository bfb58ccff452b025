"""What is shown with a belief in a listing or an answer: its name, and what it rests on."""

from __future__ import annotations

from collections.abc import Iterable

from acting.statements.interpreter import Interpreter
from kr.syntax import show
from kr.terms import Term


def labelled(interpreter: Interpreter, term: Term, believed: bool = False) -> str:
    """The term after its name, if it has one, which ends in `!` for a belief."""
    name = None if interpreter.display.value == "unlabeled" else interpreter.wffs.name_of(term)
    return f"{name}{'!' * believed}: {show(term)}" if name else show(term)


def supports(interpreter: Interpreter, beliefs: Iterable[Term]) -> list[list[Term]] | None:
    """The hypotheses and defaults that each belief rests on, if `expert` has asked for them."""
    if interpreter.display.value != "expert":
        return None
    from acting.explaining.conditions import prover_of

    prover = prover_of(interpreter.conditions)
    proofs = (prover.proof([belief]) for belief in beliefs)
    return [proof.hypotheses + proof.defaults for proof in proofs]
