"""What each kind of statement does. `run` and `check` both read this."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from acting.statements import (
    asking,
    chances,
    contexts,
    declaring,
    defaults,
    explaining,
    listing,
    planning,
    saving,
    solutions,
    tables,
)
from acting.statements.interpreter import Handler, Interpreter
from kr import statements as kinds

_DECLARATIONS: dict[type, Callable[[Interpreter, Any], None]] = {
    kinds.Taken: declaring.taken,
    kinds.Spent: declaring.spent,
    kinds.Gloss: declaring.gloss,
    kinds.Draw: declaring.draw,
    kinds.CaseFrame: declaring.case_frame,
    kinds.NamedCondition: declaring.condition,
    kinds.Prior: declaring.prior,
    kinds.PriorOne: declaring.prior,
    kinds.PriorTable: declaring.prior,
    kinds.Normally: defaults.normally,
    kinds.Prefer: defaults.prefer,
    kinds.Abandon: defaults.abandon,
    kinds.Cost: solutions.cost,
    kinds.Fluent: declaring.fluent,
    kinds.Emphasis: declaring.prominence,
    kinds.Setting: declaring.setting,
    kinds.Display: declaring.display,
    kinds.Trace: declaring.trace,
    kinds.Attach: declaring.attach,
    kinds.Clear: declaring.clear,
    kinds.Skipped: declaring.skipped,
    kinds.Save: saving.save_beside,
    kinds.Format: saving.check_version,
    kinds.Part: saving.stray_part,
    kinds.RandomState: saving.random_state,
    kinds.ChangeContext: contexts.change,
    kinds.EnterContext: contexts.enter,
}

HANDLERS: dict[type, Handler] = {
    **{kind: Handler(run, rehearse=run) for kind, run in _DECLARATIONS.items()},
    kinds.Tell: Handler(asking.tell, declaring.hypothesis),
    kinds.Replies: Handler(declaring.replies),
    kinds.Perform: Handler(asking.perform),
    kinds.Load: Handler(saving.load),
    kinds.LoadTable: Handler(tables.load, rehearse=tables.load),
    kinds.SaveTable: Handler(tables.save, tables.vet_save, asks=True),
    kinds.AskSolutions: Handler(solutions.ask, solutions.vet, asks=True),
    kinds.AskPlan: Handler(planning.ask, planning.vet, asks=True),
    kinds.Ask: Handler(asking.ask, asks=True),
    kinds.Expect: Handler(asking.expect, asks=True),
    kinds.AskChance: Handler(chances.ask, chances.vet, asks=True),
    kinds.AskLikeliest: Handler(chances.ask_likeliest, chances.vet_likeliest, asks=True),
    kinds.AskWorking: Handler(chances.ask_working, chances.vet_working, asks=True),
    kinds.AskWhy: Handler(explaining.why, asks=True),
    kinds.Show: Handler(listing.draw, asks=True),
    kinds.ListTerms: Handler(listing.list_terms, asks=True),
    kinds.ListBeliefs: Handler(listing.list_beliefs, contexts.vet, asks=True),
    kinds.ListContexts: Handler(contexts.describe, contexts.vet, asks=True),
}
