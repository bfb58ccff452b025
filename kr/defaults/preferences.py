"""Which instance beats which: by `prefer`, by feeding the other's test, or by being more specific.

These chain, and the members of a cycle tie.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from kr.defaults.chaining import Rulebook
from kr.defaults.default import Default, default_of
from kr.defaults.specificity import Specificity, Valued
from kr.engine.network import Atom
from kr.engine.reasoner import Reasoner

# Among more members than this, the defaults are compared before their instances.
_FEW = 8


class Preferences:
    """`stated` has, for a default, those that all its instances are put before."""

    def __init__(self, reasoner: Reasoner, certain: Reasoner) -> None:
        self._reasoner = reasoner
        self._certain = certain
        self.limits = certain.limits
        self.stated: Mapping[Default, Sequence[Default]] = {}
        self._version = -1
        self.forget()

    def forget(self) -> None:
        """A rule, a default or a stated preference has changed."""
        self._has_changed = True
        self._specificity: Specificity | None = None
        self._general: dict[Default, list[Default]] = {}
        self._told: dict[Default, dict[Default, None]] = {}
        self._chained: dict[Default, dict[Default, None]] = {}

    def have_changed(self) -> bool:
        """Since this was last asked."""
        if self._version != self._certain.version:
            self._version = self._certain.version
            if self._specificity and not self._specificity.is_current():
                self.forget()
        has_changed, self._has_changed = self._has_changed, False
        return has_changed

    def weakest(self, members: Sequence[Atom]) -> list[Atom]:
        """Those that beat no other, and so can come last."""
        if len(members) <= _FEW:
            return [e for e in members if not any(self.beats(e, o) for o in members if o is not e)]
        instances: dict[Default, list[Atom]] = {}
        for member in members:
            instances.setdefault(default_of(member), []).append(member)
        beaten = {e: [o for o in self.may_beat(e) if o in instances] for e in instances}
        return [
            member
            for member in members
            if not any(
                self.beats(member, other)
                for default in beaten[default_of(member)]
                for other in instances[default]
            )
        ]

    def beats(self, one: Atom, other: Atom) -> bool:
        return self._precedes(one, other) and not self._precedes(other, one)

    def _precedes(self, one: Atom, other: Atom) -> bool:
        own, rival = default_of(one), default_of(other)
        if self.is_stated(own, rival):
            return True
        if own in self._told_below(rival):
            return False
        return self._judge().favours(Valued(own, one.row[1:]), Valued(rival, other.row[1:]))

    def is_stated(self, better: Default, worse: Default) -> bool:
        return bool(self.stated) and worse in self._through_stated(better)

    def may_beat(self, default: Default) -> Iterable[Default]:
        """The defaults that have an instance below one of this."""
        below = self._through_stated(default) if self.stated else {}
        return below | dict.fromkeys(self._more_general(default))

    def _told_below(self, default: Default) -> dict[Default, None]:
        if default not in self._told:
            self._told[default] = _reached([default], lambda each: self.stated.get(each, ()))
        return self._told[default]

    def _through_stated(self, default: Default) -> dict[Default, None]:
        """The defaults that a chain leads to, with a stated preference among its links."""
        if default not in self._chained:
            near = [default, *_reached([default], self._more_general)]
            firsts = [each for one in near for each in self.stated.get(one, ())]
            self._chained[default] = dict.fromkeys(firsts) | _reached(
                firsts, lambda each: [*self.stated.get(each, ()), *self._more_general(each)]
            )
        return self._chained[default]

    def _more_general(self, default: Default) -> list[Default]:
        if default not in self._general:
            defaults = [each for each in self._reasoner.with_rules if isinstance(each, Default)]
            general = self._judge().more_general(default, defaults)
            self._general[default] = [e for e in general if default not in self._told_below(e)]
        return self._general[default]

    def _judge(self) -> Specificity:
        if self._specificity is None:
            self._specificity = Specificity(Rulebook(self._reasoner.with_rules), self._certain)
        return self._specificity


def _reached(
    starts: list[Default], after: Callable[[Default], Iterable[Default]]
) -> dict[Default, None]:
    """In one step or more."""
    reached: dict[Default, None] = {}
    pending = list(starts)
    while pending:
        new = [each for each in after(pending.pop()) if each not in reached]
        reached |= dict.fromkeys(new)
        pending += new
    return reached
