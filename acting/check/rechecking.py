"""Checking a program again after an edit, at little more than the cost of what has changed.

Whether a belief can be told, and what it uses, turns only on its text and on which of its names
the mind has a meaning for. While neither changes it is not compiled again, and the mind is given
it only if some later statement looks at what is held.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Protocol, TypeGuard, cast

from acting.check.findings import Finding
from acting.check.program import Rehearsal, Unreasoning
from acting.check.sites import Site
from acting.language import ACTS, FORMS
from acting.statements.loader import FROM_PYTHON, Loader, is_network
from kr.defaults.default import Default
from kr.defaults.strata import Strata
from kr.errors import Place, ThinkaloudError
from kr.formulas import atoms_in
from kr.journal import Journal
from kr.knowledge import Hypothesis
from kr.limits import Limits
from kr.records import NamedTuple
from kr.statements import (
    AskPlan,
    ChangeContext,
    Clear,
    Draw,
    EnterContext,
    Format,
    Gloss,
    LoadTable,
    NamedCondition,
    Normally,
    Part,
    Save,
    Statement,
    Taken,
    Tell,
)
from kr.syntax import pattern
from kr.syntax.passages import Passage, Script
from kr.syntax.saved import END
from kr.terms import GROUP, Compound, Term, Var, functor_of, parts_of, row_of, subterms

_YIELDING = frozenset(name for name, form in FORMS.items() if form.gives_way)
_SELF_CONTAINED = frozenset({Tell, Normally, Gloss, Draw, LoadTable})
_TELLING = frozenset({Tell, Normally, Taken})
_LOOKING = frozenset({AskPlan, ChangeContext, EnterContext, Save})
_WFF_NAME = re.compile(r"wff\d")


class Drafts(Protocol):
    """The files as an editor has them."""

    def has(self, path: Path) -> bool:
        """Whether it is open, and so exists even if it was never saved."""

    def text(self, path: Path) -> str: ...

    def table(self, path: Path) -> str: ...

    def script(self, path: Path) -> Script: ...


class Carryover:
    """What one check of a program leaves for the next.

    While a check runs it is `at` some statement. One that is `too_slow` is passed over.
    """

    def __init__(self) -> None:
        self.sites: dict[Passage, list[Site]] = {}
        self.at: Site | None = None
        self.too_slow: set[tuple[object, ...]] = set()


class _Traits(NamedTuple):
    """`names` are a statement's symbols, alone and with their arities. One that `is_wild` could
    give the mind its own meaning for a built-in name that it does not state outright."""

    names: frozenset[Term]
    is_wild: bool
    has_wff: bool


class _Outcome:
    """What a statement came to. If it `has_passed`, it can be replayed instead of rehearsed."""

    def __init__(self, _site: Site) -> None:
        self.has_passed = False
        self.sites: Sequence[Site] = ()
        self.made: Hypothesis | Normally | None = None


class _Deferring(Unreasoning):
    """`made` is what the last statement became. `owed` is told, but not yet held."""

    def __init__(self, limits: Limits, journal: Journal) -> None:
        super().__init__(limits, journal)
        self.made: Hypothesis | Normally | None = None
        self.owed: list[tuple[Hypothesis | Normally | None, Statement]] = []

    def hypothesis(self, formula: Term, place: Place | None, taken: bool = False) -> Hypothesis:
        self.made = super().hypothesis(formula, place, taken)
        return self.made

    def presume(self, statement: Normally) -> None:
        super().presume(statement)
        self.made = statement

    @property
    def awake(self) -> Collection[Term]:
        """The beliefs about acts that some rule reads, which may imply defaults."""
        return self._own.awake

    def catch_up(self) -> None:
        owed, self.owed = self.owed, []
        for made, _ in owed:
            if isinstance(made, Hypothesis) and self.hypotheses.get(made.key) is made:
                self._reasoner.remove(made)
        for made, statement in owed:
            if isinstance(made, Normally):
                self._waking.read(made.formula)
                self.defaults.declare(made._replace(place=statement.place))
            elif made is not None:
                made.place = statement.place
                self._waking.note(made)
                self._reasoner.add(made)
            elif isinstance(statement, Gloss):
                self.glossary.add(statement)


class DraftLoader(Loader):
    def __init__(self, journal: Journal, limits: Limits, drafts: Drafts) -> None:
        super().__init__(journal, limits)
        self._drafts = drafts

    def locate(self, name: str, naming_file: str, suffix: str = ".snlog") -> Path:
        # An editor can hold characters that no path can.
        path = Path(self._find(re.sub("[\0\ud800-\udbff]", "?", name), naming_file, suffix))
        longer = Path(f"{path}{suffix}")
        return longer if not os.path.isfile(path) and self._drafts.has(longer) else path

    def _read(self, name: str, naming_file: str, suffix: str, tidy: bool) -> tuple[str, str]:
        path = self.locate(name, naming_file, suffix)
        read = self._drafts.text if tidy else self._drafts.table
        return self._unwritten(path) or read(path), str(path)


class Recheck(Rehearsal):
    """Nothing stops it: what could not be read is among the `refusals`, as of the kind `error`."""

    _knowledge_base = _Deferring

    def __init__(
        self, drafts: Drafts, carryover: Carryover, limits: Limits, library: Iterable[Path]
    ) -> None:
        self._drafts = drafts
        super().__init__(limits, library)
        self._kb = cast(_Deferring, self._interpreter.kb)
        self._carryover, self._sites = carryover, dict[Passage, list[Site]]()
        self._meanings: set[Term] = set()
        self._told: list[tuple[Site, Hypothesis | Normally]] = []
        self._latest: Statement | None = None
        self._has_contexts = False

    def read(self, path: Path) -> None:
        try:
            self._interpreter.loader.load(str(path), FROM_PYTHON, self._add)
        except ThinkaloudError as error:
            self._note_error(error.at(Place(str(path), 1)))
        self._finish()
        self._carryover.sites, self._carryover.at = self._sites, None

    def _loader(self) -> Loader:
        interpreter = self._interpreter
        return DraftLoader(interpreter.runtime.journal, interpreter.kb.limits, self._drafts)

    def _catch_up(self) -> None:
        self._kb.catch_up()

    def _setting(self, site: Site) -> object:
        self._carryover.at = site
        meanings = site.kept(_traits_of).names & self._meanings
        attached = self._interpreter.executive.repertoire.defined
        return (meanings, dict(attached)) if attached else meanings

    def _sites_in(self, text: str, file: str) -> tuple[list[Site], bool]:
        if is_network(file) or os.path.realpath(file) in (self._files.unwritten or ()):
            return super()._sites_in(text, file)
        script, sites = self._drafts.script(Path(file)), list[Site]()
        for line, passage in script.passages:
            if (known := self._carryover.sites.get(passage)) is None:
                document = script.document(passage)
                known = [Site(statement, document) for statement in passage.statements]
            self._sites[passage] = self._carryover.sites[passage] = known
            for site in known:
                site.move(line - passage.line)
            sites += known
            if passage.errors:
                # The statement that is being typed may be the one that gives a name.
                self.vouched_for += re.findall(pattern("NAME"), re.sub(";.*", "", passage.text))
        errors = script.errors()
        for error in errors:
            self._note_error(error)
        if errors and self._latest:
            self._stop(errors[0], self._latest)
        if errors or not sites or type(sites[0].statement) is not Format:
            return sites, "wff" in text
        # A saved mind is read whole if it has terms in parts, or may have been cut short.
        if sites[-1].statement[1:2] != (END,) or Part in (type(e.statement) for e in sites):
            return super()._sites_in(script.text, file)
        return sites, False

    def _stop(self, error: ThinkaloudError, statement: Statement) -> None:
        self._note_error(error)
        if error.place and error.place.file != statement.place.file:
            message = f"{os.path.basename(error.place.file)}:{error.place.line}: {error.message}"
            self.refusals.append(Finding(statement.place, "error", message))

    def _note_error(self, error: ThinkaloudError) -> None:
        assert error.place is not None
        self.refusals.append(Finding(error.place, "error", error.message))

    def _rehearse(self, site: Site, has_names: bool) -> Sequence[Site]:
        statement = self._latest = site.statement
        traits, self._carryover.at = site.kept(_traits_of), site
        if self._carryover.too_slow and statement[1:] in self._carryover.too_slow:
            self.vouched_for += [name for name in traits.names if type(name) is str]
            self.refusals.append(Finding(statement.place, "slow", "this takes too long to check"))
            return ()
        outcome = site.kept(_Outcome, (traits.names & self._meanings, self._table_of(statement)))
        kind = type(statement)
        looks = kind in _LOOKING or (kind is NamedCondition and self._kb.awake)
        if outcome.has_passed and not looks:
            self._replay(statement)
        else:
            if looks:
                self._kb.catch_up()
            refused, self._kb.made = len(self.refusals), None
            outcome.sites = super()._rehearse(site, has_names and traits.has_wff)
            is_sound = len(self.refusals) == refused
            outcome.made = self._kb.made if is_sound and kind in _TELLING else None
            is_replayable = self._note_meanings(statement, traits) and not traits.has_wff
            outcome.has_passed = is_replayable and is_sound
        self._has_contexts |= kind is ChangeContext or kind is EnterContext
        if outcome.made is not None:
            self._told.append((outcome.sites[0], outcome.made))
        # What was rehearsed is owed as well, so that all comes to be held in its order.
        if kind is Gloss or (outcome.made and not _is_named_default(statement)):
            self._kb.owed.append((outcome.made, statement))
        return outcome.sites

    def _replay(self, statement: Statement) -> None:
        self._interpreter.admit(statement, has_names=False)
        if isinstance(statement, NamedCondition):
            self._interpreter.conditions.named.put(key := _key_of(statement), (statement,))
            self._meanings.add(key)
        elif _is_named_default(statement):
            self._kb.defaults.declare(statement)

    def _table_of(self, statement: Statement) -> tuple[str, str] | None:
        if isinstance(statement, LoadTable):
            with suppress(ThinkaloudError):
                return self._interpreter.loader.read_table(statement.file, statement.place.file)
        return None

    def _note_meanings(self, statement: Statement, traits: _Traits) -> bool:
        """Whether `_replay` would do all that the statement has just done."""
        meanings, is_simple = self._meanings, type(statement) in _SELF_CONTAINED
        if isinstance(statement, Clear):
            meanings.clear()
            meanings.update(self._interpreter.conditions.named)
        elif isinstance(statement, NamedCondition):
            is_simple = _key_of(statement) not in meanings
            meanings.add(_key_of(statement))
        is_sweeping = traits.is_wild or isinstance(statement, Clear) or traits.has_wff
        find, before = self._interpreter.executive.repertoire.find, len(meanings)
        for name in _YIELDING if is_sweeping else _YIELDING & traits.names:
            if self._kb.tells(name) or (name in ACTS and not find(name)):
                meanings.add(name)
        meanings.update(self._kb.awake)
        return is_simple and not traits.is_wild and len(meanings) == before

    def _vet_defaults(self) -> None:
        if self._kb.awake or self._has_contexts or not self._is_stratified():
            self._kb.catch_up()
            super()._vet_defaults()
        self._kb.owed, self._told = [], []

    def _is_stratified(self) -> bool:
        """If all that was ever told is, then so is whatever part of it the mind holds."""
        named = self._interpreter.conditions.named.values()
        definitions = [each[1:] for clauses in named for each in clauses]
        try:
            Strata(self._compiled(site, made, definitions) for site, made in self._told)
        except ThinkaloudError:
            return False
        return True

    def _compiled(self, site: Site, made: Hypothesis | Normally, definitions: object) -> Hypothesis:
        if not isinstance(made, Normally):
            return made
        setting, make = self._setting(site), partial(self._kb.defaults.compiled, made)
        return site.kept(_default_of, setting and (setting, definitions), make)


def _is_named_default(statement: Statement) -> TypeGuard[Normally]:
    """`prefer` and `abandon` look for it, so it is held at once."""
    return type(statement) is Normally and statement.name is not None


def _key_of(condition: NamedCondition) -> Compound:
    return functor_of(condition.head), len(row_of(condition.head))


def _default_of(_site: Site, make: partial[Default]) -> Default:
    return make()


def _traits_of(site: Site) -> _Traits:
    statement = site.statement
    parts = list(subterms((GROUP, *(each for each in statement[1:] if each is not None))))
    symbols = {part for part in parts if type(part) is str}
    compounds = (part for part in parts if type(part) is tuple and part)
    rows = {(part[0], len(part)) for part in compounds if type(part[0]) is str}
    is_wild = False
    if isinstance(statement, Tell | Normally):
        atoms = list(atoms_in(statement.formula))
        arguments = (each for atom in atoms for each in parts_of(atom)[1:])
        is_wild = any(type(functor_of(atom)) is Var for atom in atoms) or (
            not _YIELDING.isdisjoint(arguments)
        )
    names = frozenset[Term]({*symbols, *rows, *((symbol, 1) for symbol in symbols)})
    return _Traits(names, is_wild, any(map(_WFF_NAME.match, symbols)))
