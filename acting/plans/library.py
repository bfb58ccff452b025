"""The plans, preconditions and effects that are believed of an act."""

from __future__ import annotations

from collections.abc import Collection

from acting.conditions.solver import Conditions
from kr.formulas import Schema
from kr.knowledge import KnowledgeBase
from kr.schema_index import HeldSchema
from kr.schemas import FOR_PLANNING
from kr.terms import Bindings, Compound, Term, Var, row_of

# A schema, with values under which it applies.
Applicable = tuple[HeldSchema, Bindings]


class PlanLibrary:
    def __init__(self, kb: KnowledgeBase, conditions: Conditions) -> None:
        self._kb = kb
        self._conditions = conditions

    @property
    def planned(self) -> Collection[Term]:
        """The names of the acts that have some plan, whether or not it applies now."""
        return self._kb.schemas["ActPlan"].functors

    def qualifies(self, name: Term, in_general: bool = False) -> bool:
        """Whether acts of this name may have preconditions or effects.

        `in_general` also counts what is said of every act, and what may follow by inference.
        """
        schemas = self._kb.schemas
        if name in schemas["Precondition"].functors or name in schemas["Effect"].functors:
            return True
        return in_general and bool(
            schemas["Precondition"].for_any
            or schemas["Effect"].for_any
            or self._kb.concludes_about_acts
        )

    def about(self, predicate: str, subject: Term) -> list[Applicable]:
        """The believed plans, preconditions or effects of an act, or the plans for a goal."""
        kb = self._kb
        may_follow, found = kb.concludes_about_acts, []
        for schema in kb.schemas[predicate].about(subject):
            for given in schema.match(subject):
                if kb.distinct_variables and len(set(given.values())) < len(given):
                    continue
                if schema.condition is None:
                    found.append((schema, given))
                else:
                    for each in self._conditions.solve(schema.condition, given):
                        found.append((schema, each))
        if may_follow and predicate not in FOR_PLANNING:
            found += self._concluded(predicate, subject, [schema.head for schema, _ in found])
        return found

    def _concluded(self, predicate: str, subject: Term, known: list[Compound]) -> list[Applicable]:
        question = (predicate, subject, Var("what"))
        heads = map(row_of, self._kb.concluded(question, self._conditions.holds))
        return [(HeldSchema(Schema(head, ()), None), {}) for head in heads if head not in known]
