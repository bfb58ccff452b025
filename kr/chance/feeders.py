"""Which atoms with priors must be live before the network has every instance on some atom.

The network makes an instance only when its triggers are live, and an atom that nothing but a
prior speaks of is not. Reading the rules backward from an atom finds the few that matter to it.
"""

from __future__ import annotations

from collections.abc import Iterator

from kr.chance.coverage import Coverage
from kr.engine.grounder import Grounder
from kr.engine.joins import Query
from kr.engine.recipes import Recipe
from kr.formulas import Signature, arithmetic_in, signature, unify
from kr.matching import is_ground, is_too_big, substitute
from kr.records import NamedTuple
from kr.terms import Bindings, Term, Var

ANYTHING = Var("#anything")

# An argument any deeper is left open, so that `P(f(x)) => P(x)` is not read backward for ever.
_DEEPEST_ARGUMENT = 4


class _Use(NamedTuple):
    """A literal of a rule, and the rule's other triggers: those that priors can wake, and not."""

    atom: Term
    offers: bool
    dormant: list[Term]
    steady: Query


class Feeders:
    """`wakeable` predicates are those of priors, and those that their atoms can make live.

    Unless `traceable`, the rules are beyond this reading and every prior's atoms must be offered.
    """

    def __init__(self, grounder: Grounder, coverage: Coverage) -> None:
        self._grounder = grounder
        self._coverage = coverage
        self._uses: dict[Signature, list[_Use]] = {}
        self._traced: set[Term] = set()
        self.wakeable = dict.fromkeys(coverage.predicates())
        recipes = self._spread()
        atoms = (signature(each.atom) for recipe in recipes for each in recipe.literals)
        self.traceable = not (
            grounder.ranging_rules
            or any(recipe.specialises for recipe in recipes)
            or any(len(predicate) > 2 for predicate in (*self.wakeable, *atoms))
        )
        for recipe in recipes if self.traceable else ():
            self._file(recipe)

    def _spread(self) -> list[Recipe]:
        """The rules with a wakeable trigger, whose offers are wakeable in their turn."""
        grounder, pending = self._grounder, list(self.wakeable)
        recipes: dict[int, Recipe] = {}
        for predicate in pending:
            for trigger in grounder.ground.relation(predicate).triggers.all():
                recipe = trigger.owner.recipe
                recipes[id(recipe)] = recipe
                for atom, positive in recipe.literals:
                    offered = signature(atom)
                    if positive == grounder.default_of(atom) and offered not in self.wakeable:
                        self.wakeable[offered] = None
                        pending.append(offered)
        return list(recipes.values())

    def _file(self, recipe: Recipe) -> None:
        wakeable = [each for each in recipe.triggers if signature(each) in self.wakeable]
        steady = [each for each in recipe.triggers if each not in wakeable]
        for atom, positive in recipe.literals:
            offers = positive == self._grounder.default_of(atom)
            if dormant := wakeable if offers else [each for each in wakeable if each != atom]:
                others = steady if offers else [each for each in steady if each != atom]
                use = _Use(atom, offers, dormant, Query(others, (), self._grounder.ground))
                self._uses.setdefault(signature(atom), []).append(use)

    def around(self, atom: Term) -> list[Term]:
        """The atoms to offer for the sake of the instances that have this one, or one like it."""
        uses = self._uses.get(signature(atom))
        if not uses:
            return []
        wanted: list[Term] = []
        sketches = [sketch for use in uses for sketch in self._triggers(use, atom)]
        for sketch in sketches:
            if sketch not in self._traced and not self._is_live(sketch):
                self._traced.add(sketch)
                wanted += self._coverage.like(sketch)
                for use in self._uses.get(signature(sketch), ()):
                    sketches += self._triggers(use, sketch) if use.offers else ()
        return wanted

    def _is_live(self, sketch: Term) -> bool:
        atom = self._grounder.ground.find(sketch)
        return atom is not None and atom.source is not None

    def _triggers(self, use: _Use, sketch: Term) -> Iterator[Term]:
        """The dormant triggers of the instances that have an atom like the sketch."""
        for bindings in unify(use.atom, sketch):
            if not all(self._is_live(_sketch(trigger, bindings)) for trigger in use.dormant):
                for found in use.steady.solutions(bindings):
                    yield from [_sketch(trigger, found) for trigger in use.dormant]


def _sketch(trigger: Term, bindings: Bindings) -> Term:
    """The atom with each argument either ground or `ANYTHING`."""
    if type(trigger) is not tuple:
        return trigger
    return (trigger[0], *[_argument(argument, bindings) for argument in trigger[1:]])


def _argument(argument: Term, bindings: Bindings) -> Term:
    if type(argument) is Var:
        return bindings.get(argument, ANYTHING)
    if is_ground(argument):
        return argument
    if arithmetic_in(argument):
        return ANYTHING
    value = substitute(argument, bindings)
    return value if is_ground(value) and not is_too_big(value, _DEEPEST_ARGUMENT) else ANYTHING
