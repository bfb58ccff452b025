"""Running statements against a mind."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from acting.events import Hinted, Listed
from acting.executive.executive import Executive
from acting.statements.loader import FROM_PYTHON, Loader, is_network
from acting.statements.lookalikes import lookalikes, may_mislead, mock_defaults
from acting.statements.tracing import Tracer
from acting.statements.vocabulary import Vocabulary
from acting.statements.wffs import Wffs
from kr.errors import StackError, ThinkaloudError
from kr.journal import Cell, Fixture, Table
from kr.limits import Limits
from kr.records import NamedTuple
from kr.statements import ChangeContext, Draw, Replies, Statement, Taken, Tell, terms_of
from kr.syntax import parse_program, show_statement
from kr.syntax.saved import parse_saved
from kr.terms import Term

T = TypeVar("T")


class Handler(NamedTuple):
    """`rehearse` is all that can be done, and so refused, with no act, inference or output.
    It gives any facts that the statement brought in from elsewhere.

    A statement that `asks` does not set out to change the mind.
    """

    run: Callable[[Interpreter, Any], object]
    rehearse: Callable[[Interpreter, Any], Sequence[Tell] | None] | None = None
    asks: bool = False


class Interpreter:
    """`display` is how much is shown with a belief: see `Display`."""

    def __init__(self, executive: Executive, handlers: Mapping[type, Handler]) -> None:
        self.executive = executive
        self.handlers = handlers
        self.runtime = runtime = executive.runtime
        self.kb = runtime.kb
        self.conditions = runtime.conditions
        self.listeners = runtime.listeners
        self.loader = Loader(runtime.journal, runtime.limits)
        self.wffs = Wffs(runtime.journal, runtime.listeners.warn)
        self.vocabulary = Vocabulary(runtime.journal, runtime.conditions)
        self.tracer = Tracer(runtime)
        self.display = Cell(runtime.journal, "normal", minor=False)
        #: What `why` or `whynot` was last asked about, for a bare `why all`.
        self.last_question: Fixture[Term | None] = Fixture(runtime.journal, None)
        #: The `draw` statements by their text, each with its position.
        self.drawings: Table[str, tuple[int, Draw]] = Table(runtime.journal)

    def atomically(self, work: Callable[[], T]) -> T:
        """Do the work, and check what it told. If that raises, the mind is left as it was."""
        place = self.runtime.place

        def checked() -> T:
            outer = place.value
            try:
                self.kb.defaults.doubt_python()
                result = work()
                self.kb.check()
            except RecursionError:
                raise StackError("a term is nested too deeply to work with", place.value) from None
            if place.value is not outer:
                place.set(outer)
            return result

        return self.runtime.journal.atomically(checked)

    def load(self, name: str, naming_file: str = FROM_PYTHON, echo: bool = False) -> None:
        self.loader.load(name, naming_file, partial(self._run_text, echo=echo))

    def parse(self, text: str, file: str) -> tuple[list[Statement], bool]:
        return parse_source(text, file, self.kb.limits)

    def admit(self, statement: Statement, has_names: bool) -> Statement:
        """The statement with its names spelt out. Its terms get names of their own."""
        if has_names:
            statement = self.wffs.spell_out(statement)
        self.wffs.note(statement)
        return statement

    def run(self, statement: Statement, has_names: bool = True) -> None:
        """A run of hypotheses is checked as one, before the next statement of any other kind."""
        kind = type(statement)
        try:
            admitted = self.admit(statement, has_names)
            if kind is not Tell and kind is not Taken:
                for term in () if kind is ChangeContext else terms_of(admitted):
                    self.kb.read(term)
                if self.kb.is_manual:
                    self.kb.settle()
            self.runtime.place.set(statement.place)
            if self.listeners.want(Hinted) and (
                kind is not Tell or may_mislead(terms_of(admitted))
            ):
                for _, slip in (*lookalikes(admitted), *mock_defaults(admitted)):
                    self.listeners.emit(Hinted(slip, statement.place))
            handler = self.handlers[kind]
            handler.run(self, admitted)
            if handler.run is handler.rehearse and kind is not Taken:
                self.vocabulary.note(admitted)
        except ThinkaloudError as error:
            raise error.at(statement.place) from None

    def run_all(self, statements: list[Statement], has_names: bool, echo: bool = False) -> None:
        """Up to the last reply to SNePS's revision dialogue, the order decides in its place.

        It uses up the list, so that what a large file becomes can take the place of its statements.
        """
        if Replies in map(type, statements):
            end = 1 + max(i for i, each in enumerate(statements) if type(each) is Replies)
            answered, statements[:end] = statements[:end], []
            self.kb.order_decides.during(True, partial(self._run_each, answered, has_names, echo))
        self._run_each(statements, has_names, echo)

    def hint(self, question: Term) -> None:
        """Point out the likely slips in a question that has no answer."""
        for slip in self.vocabulary.slips(question) if self.listeners.want(Hinted) else ():
            self.listeners.emit(Hinted(slip, self.runtime.place.value))

    def _run_text(self, text: str, file: str, echo: bool) -> None:
        self.run_all(*self.parse(text, file), echo)

    def _run_each(self, statements: list[Statement], has_names: bool, echo: bool) -> None:
        statements.reverse()
        while statements:
            statement = statements.pop()
            if echo:
                self.listeners.emit(Listed([f": {show_statement(statement)}"]))
            self.run(statement, has_names)


def parse_source(text: str, file: str, limits: Limits) -> tuple[list[Statement], bool]:
    """The statements of a program, saved mind or network, and whether `wffN` is a name there."""
    if is_network(file):
        from kr.syntax.networks import parse_network

        return parse_network(text, file, limits), False
    if (saved := parse_saved(text, file, limits)) is not None:
        return saved, False
    return parse_program(text, file, limits), "wff" in text
