"""What the names in a condition mean."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from acting.form import Form, Forms
from kr.binding_tests import TEST_NAMES
from kr.statements import NamedCondition
from kr.terms import TESTS, Compound, Term, functor_of


class Lexicon:
    """`forms` are the built-in conditions that have not given way to a meaning of the mind's own.
    `attached` has the names of the predicates from Python."""

    def __init__(
        self,
        forms: Forms,
        named: Mapping[Compound, Sequence[NamedCondition]],
        attached: Container[Term],
    ) -> None:
        self.forms = forms
        self.named = named
        self.attached = attached

    def form_of(self, atom: Term) -> Form | None:
        """The built-in condition that this is."""
        if type(atom) is tuple and (form := self.forms.get(atom[0])) and form.fits(atom):
            return form
        return None

    def is_special(self, atom: Term) -> bool:
        """Whether this is a condition form, a named condition or an attached predicate."""
        row = atom if type(atom) is tuple else (atom,)
        if row[0] in self.forms and self.form_of(atom):
            return True
        return (row[0], len(row)) in self.named or row[0] in self.attached

    def is_binding_test(self, atom: Term) -> bool:
        return functor_of(atom) in TEST_NAMES and self.form_of(atom) is not None

    def is_worked_out(self, atom: Term) -> bool:
        """Whether this is a test or is special, and so holds or fails but is never believed."""
        return functor_of(atom) in TESTS or self.is_special(atom)
