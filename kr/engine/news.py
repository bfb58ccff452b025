"""Which literals have become believed or ceased to be, for policies, rules and listeners."""

from __future__ import annotations

from collections.abc import Container, Iterable
from itertools import repeat
from typing import TYPE_CHECKING

from kr.engine.individuals import is_of_someone
from kr.engine.network import Atom, Constraint, Literal
from kr.engine.recipes import BELIEVED
from kr.formulas import Signature
from kr.terms import Term

if TYPE_CHECKING:
    from kr.engine.cases import Cases
    from kr.engine.ground import Ground


class News(dict[Term, bool]):
    """Literals gained (True) and lost (False). One that comes and goes again is no news."""

    def record(self, formula: Term, gained: bool) -> None:
        if self.pop(formula, gained) == gained:
            self[formula] = gained

    def take(self) -> dict[Term, bool]:
        taken = self.copy()
        self.clear()
        return taken


class Watcher:
    """Keeps `Atom.known` current for the watched predicates, or for `everything`.

    Reasoning by cases is spent only on watched literals and those already known. The other
    undecided atoms wait in `_unjudged` until someone asks for a thorough look.
    """

    def __init__(self, ground: Ground, cases: Cases, news: News) -> None:
        self._ground = ground
        self._cases = cases
        self._news = news
        self._pending: dict[Atom, None] = {}
        self._unjudged: dict[Atom, None] = {}
        self._stand_ins: dict[Literal, Constraint] = {}
        self.by_cases: dict[Literal, None] = {}
        self.everything = self.is_watching = False

    def watch(self, predicate: Signature, positive: bool, for_a_rule: bool = False) -> None:
        relation = self._ground.relation(predicate)
        if relation.watched[positive] and relation.awaited[positive] >= for_a_rule:
            return
        relation.watched[positive] = self.is_watching = True
        relation.awaited[positive] |= for_a_rule
        self._pending.update(dict.fromkeys(relation.atoms.values()))
        if not positive:
            self._ground.tallies.force_all_denials(predicate)

    def watch_everything(self) -> None:
        self.everything = self.is_watching = True
        for relation in self._ground.relations.values():
            self.notice(relation.atoms.values())

    def notice(self, atoms: Iterable[Atom]) -> None:
        pending = self._pending
        for atom in atoms:
            relation = atom.relation
            if True in relation.watched or (self.everything and not relation.private):
                pending[atom] = None

    def look(self, thoroughly: bool = False) -> bool:
        """Record what has changed. True if rules that build terms now have more or less to do."""
        if thoroughly:
            self._pending.update(self._unjudged)
        if not self._pending:
            return False
        pending, self._pending = self._pending, {}
        beliefs = [*map(self._belief, pending, repeat(thoroughly))]
        rules_affected = False
        for atom, belief in zip(pending, beliefs, strict=True):
            if belief is not atom.known:
                if atom.known:
                    _report(self._news, atom.known, False)
                if belief:
                    _report(self._news, belief, True)
                atom.known = belief
            if True in atom.relation.awaited:
                rules_affected |= self._stand_for(atom, belief)
        return rules_affected

    def retract(self, withdrawn: Iterable[Literal]) -> bool:
        """Stop telling rules of what is no longer forced, until the next `look`. True if any."""
        told = [*filter(self._stand_ins.__contains__, withdrawn)]
        return bool(told) and self._retract([each for each in told if each not in self.by_cases])

    def doubt_cases(self, trusted: Container[Literal]) -> bool:
        """The same for what held by cases near a loss, since the instances that waited for such a
        belief may be all that proves it now."""
        near = (each for each in self.by_cases if each.atom in self._pending)
        return self._retract([each for each in near if each not in trusted])

    def _retract(self, literals: list[Literal]) -> bool:
        steps = [self._stand_for(each.atom, None) for each in literals if not each.forced]
        return any(steps)

    def glance(self, forced: Iterable[Literal]) -> bool:
        """Pass on what counting has forced, without cases. True if a rule was waiting for it.

        It takes nothing away, since that could hide a conflict that has yet to be looked for.
        """
        rules_affected = False
        for literal in forced:
            if literal.forced and True in literal.atom.relation.awaited:
                rules_affected |= self._stand_in(literal)
        return rules_affected

    def report_all(self, news: News, gained: bool) -> None:
        """Report all that is known. As lost, it cancels out the gains of another network."""
        for relation in self._ground.relations.values():
            for atom in relation.atoms.values():
                _report(news, atom.known, gained)

    def _belief(self, atom: Atom, thoroughly: bool) -> Literal | None:
        self._unjudged.pop(atom, None)
        if atom.reason is not None or atom.source is None:
            return atom.value
        guess = atom.yes if atom.yes.guessed else atom.no
        if thoroughly or guess is atom.known or atom.relation.watched[guess is atom.yes]:
            return guess if self._cases.follows(guess) else None
        if self.everything:
            self._unjudged[atom] = None
        return None

    def _stand_for(self, atom: Atom, belief: Literal | None) -> bool:
        """Keep the private atom that tells rules what is believed, and say if it has changed."""
        changed = belief is not None and self._stand_in(belief)
        for literal in (atom.yes, atom.no):
            if literal is not belief and literal in self._stand_ins:
                self._ground.discard(self._stand_ins.pop(literal))
                self.by_cases.pop(literal, None)
                changed = True
        return changed

    def _stand_in(self, belief: Literal) -> bool:
        atom, positive = belief.atom, belief.positive
        if not atom.relation.awaited[positive]:
            return False
        if not belief.forced:
            self.by_cases[belief] = None
        if belief in self._stand_ins:
            return False
        self._stand_ins[belief] = self._ground.state((BELIEVED[positive], *atom.row), True, None)
        return True


def _report(news: News, literal: Literal | None, gained: bool) -> None:
    if literal and not literal.atom.relation.private and not is_of_someone(literal.atom.row):
        news.record(literal.formula, gained)
