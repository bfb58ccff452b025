"""Keeps a fact for each way that the test of a default holds, as the beliefs change.

A test is done for each set of inputs that is wanted, and again when there is news of a literal that
it read. One that read what makes no news is done again after every change.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from kr.defaults.catalogue import Tester
from kr.defaults.default import BeliefTest, Default, OfTest
from kr.engine.hypothesis import Hypothesis
from kr.engine.indexes import ground_parts
from kr.engine.network import Atom
from kr.engine.questions import Questions
from kr.engine.reasoner import Onlooker, Reasoner
from kr.engine.relations import Triggers
from kr.errors import InputError
from kr.excerpts import abridged, unbound
from kr.formulas import signature
from kr.matching import is_ground, substitute
from kr.terms import Compound, Term, TermSet, Var, row_of, split_sign

_MOST_REVERSALS = 20


class Trial(Onlooker):
    """The test of a default, on the inputs in its `wanted` atom.

    One that `is_brief` is for the individuals of a question, and must not keep their atoms live.
    """

    __slots__ = ("default", "is_brief", "offers", "passed", "reads", "test", "wanted")

    def __init__(self, wanted: Compound, is_brief: bool) -> None:
        self.wanted, self.is_brief = wanted, is_brief
        self.default: Default = wanted[0].default
        assert self.default.test is not None
        self.test: BeliefTest = self.default.test
        self.passed: dict[Term, Term] = {}
        self.reads: list[_Read] = []
        self.offers: list[Term] = []


class _Read:
    __slots__ = ("key", "positions", "row", "trial")

    def __init__(self, atom: Term, positive: bool, trial: Trial) -> None:
        self.key, self.row, self.trial = (signature(atom), positive), row_of(atom), trial
        self.positions = tuple(ground_parts(self.row))


class Testing:
    """While a test is being done, whoever answers its questions adds them to `asked`."""

    def __init__(self, reasoner: Reasoner, tester: Tester) -> None:
        self._reasoner = reasoner
        self._tester = tester
        self._questions = Questions(reasoner)
        self.strata: Mapping[Default, int] = {}
        self.asked: list[Term] | None = None
        self._trials: dict[Term, Trial] = {}
        self._stirred: dict[Compound, None] = {}
        self._due: dict[Trial, None] = {}
        self._readers: dict[object, Triggers] = {}
        self._restless: dict[Trial, None] = {}
        self._calling_out: dict[Trial, None] = {}
        self._version = -1
        self._is_ranging = False
        self._warned: set[Default] = set()

    @property
    def calls_out(self) -> bool:
        return bool(self._calling_out)

    def notice(self, stirred: Iterable[Atom]) -> None:
        """These atoms may have become live, or dead."""
        for atom in stirred if self.strata or self._trials else ():
            name = atom.row[0]
            if type(name) is OfTest and name.label == "wanted":
                self._stirred[atom.row] = None

    def hear(self, literal: Term) -> None:
        atom, positive = split_sign(literal)
        for index in self._readers.get((signature(atom), positive), {}).values():
            for read in index.buckets.get(index.key(row_of(atom)), ()):
                self._due[read.trial] = None

    def doubt(self, everything: bool = False) -> None:
        """What Python says may have changed; or anything may have."""
        self._due |= dict.fromkeys(self._trials.values()) if everything else self._calling_out
        self._stirred |= {each.wanted: None for each in self._trials.values() if everything}

    def advance(self, reversals: Counter[Term]) -> bool:
        """Do the tests that are due in the lowest stratum. False if there are none."""
        reasoner = self._reasoner
        if self._is_ranging != bool(reasoner.grounder.ranging_rules):
            self._is_ranging = not self._is_ranging
            self.doubt(everything=True)
        if self._stirred and self._take_stock():
            return True
        if self._restless and self._version != reasoner.version:
            self._version = reasoner.version
            self._due |= self._restless
        if not self._due:
            return False
        lowest = min(self.strata[each.default] for each in self._due)
        trials = [each for each in self._due if self.strata[each.default] == lowest]
        # Nothing changes until all have been done, since questions need a settled reasoner.
        results = [self._run(each) for each in trials]
        for trial, (passed, asked) in zip(trials, results, strict=True):
            del self._due[trial]
            self._listen(trial, asked)
            for fact in self._keep(trial, passed):
                reversals[fact] += 1
                if reversals[fact] > _MOST_REVERSALS:
                    raise InputError(
                        f"what follows from this rule keeps reversing its test:\n  {trial.default}",
                        trial.default.place,
                    )
        return True

    def _take_stock(self) -> bool:
        """Begin and end trials. True if one has ended."""
        stirred, self._stirred, has_ended = self._stirred, {}, False
        for wanted in stirred:
            atom, trial = self._reasoner.ground.find(wanted), self._trials.get(wanted)
            if atom is not None and atom.source is not None:
                if trial is None:
                    trial = self._trials[wanted] = Trial(wanted, self._reasoner.has_guests)
                    self._due[trial] = None
                    if trial.test.reading.calls_out:
                        self._calling_out[trial] = None
            elif trial is not None:
                self._listen(trial, [])
                self._keep(trial, {})
                for table in (self._due, self._restless, self._calling_out):
                    table.pop(trial, None)
                del self._trials[wanted]
                has_ended = True
        return has_ended

    def _run(self, trial: Trial) -> tuple[dict[Term, Term], list[Term]]:
        test, passed = trial.test, {}
        inputs = dict(zip(test.wanted[1:], trial.wanted[1:], strict=True))
        asked = self.asked = list[Term]()
        try:
            for found in self._tester.solve(test.condition, inputs):
                if not is_ground(fact := substitute(test.passes, found)):
                    raise unbound(substitute(test.condition, found), "after the test")
                passed[fact] = self._tester.instance(test.condition, found)
        except InputError as error:
            if trial.default not in self._warned:
                self._warned.add(trial.default)
                rule = abridged(trial.default.statement.formula)
                message = f"the rule {rule} was not applied in full: {error.message}"
                self._reasoner.on_warning(message, trial.default.place)
        finally:
            self.asked = None
        return passed, asked

    def _keep(self, trial: Trial, passed: dict[Term, Term]) -> list[Term]:
        """Hold just these facts for a trial, and give those that that changes."""
        gone = [fact for fact in trial.passed if fact not in passed]
        new = [fact for fact in passed if fact not in trial.passed]
        for fact in gone:
            self._reasoner.restore(fact, None)
        for fact in new:
            hypothesis = Hypothesis(fact)
            # Proofs cite it as the test. With any logic, it would keep its individuals known.
            hypothesis.formula, hypothesis.logic = passed[fact], None
            self._reasoner.restore(fact, (hypothesis, 0))
        trial.passed = passed
        return gone + new

    def _listen(self, trial: Trial, asked: list[Term]) -> None:
        reasoner, offers = self._reasoner, []
        for read in trial.reads:
            self._readers[read.key].remove(read)
        trial.reads = []
        self._restless.pop(trial, None)
        literals = list(dict.fromkeys(asked))
        if trial.test.reading.reads_more or not all(self._makes_news(e, trial) for e in literals):
            self._restless[trial], literals = None, []
        for atom, positive in map(split_sign, literals):
            trial.reads.append(read := _Read(atom, positive, trial))
            self._readers.setdefault(read.key, Triggers()).add(read)
            reasoner.watch(atom, positive)
            if not positive:
                offers.append(atom)
                reasoner.offer(atom, trial)
        for atom in trial.offers:
            if atom not in offers:
                reasoner.withdraw_offer(atom, trial)
        trial.offers = offers

    def _makes_news(self, literal: Term, trial: Trial) -> bool:
        """A denial does only if its atom is kept live, which must not call for ever more tests.

        Rules that range over individuals give no news of a term that the test has built.
        """
        atom, positive = split_sign(literal)
        row = row_of(atom)
        if type(row[0]) is not str or TermSet in map(type, row):
            return False
        if self._reasoner.grounder.on_demand and self._questions.backward.concludes(literal):
            return False
        if positive and not self._is_ranging:
            return True
        if trial.is_brief and not positive:
            return False
        plain = (str, Var) if positive else (str,)
        return all(type(each) in plain or each in trial.wanted for each in row)
