"""The parts of a mind. Each owns its state, and is handed only the part beneath it."""

from __future__ import annotations

from acting.conditions.presumptions import ConditionTester
from acting.conditions.solver import Conditions
from acting.events import Listeners
from acting.executive.executive import Executive
from acting.executive.runtime import Runtime
from acting.language import ACTS, CONDITIONS
from acting.planned import Searching
from acting.statements.interpreter import Interpreter
from acting.statements.table import HANDLERS
from kr.journal import Journal
from kr.knowledge import KnowledgeBase
from kr.limits import Limits


def assemble(seed: int, limits: Limits, kind: type[KnowledgeBase] = KnowledgeBase) -> Interpreter:
    """A new mind, by its topmost part."""
    journal, listeners = Journal(), Listeners()
    kb = kind(limits, journal)
    kb.hooks.warn = listeners.warn
    kb.hooks.searching = lambda states: listeners.emit(Searching(states))
    kb.hooks.announce.append(listeners.announce)
    conditions = Conditions(journal, kb, CONDITIONS)
    kb.defaults.tester = ConditionTester(conditions)
    executive = Executive(Runtime(journal, listeners, conditions, seed), ACTS)
    return Interpreter(executive, HANDLERS)
