"""What the parser gives: one typed, immutable value for each statement of a program.

A command keeps the `word` that it was written with.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

from kr.errors import Place
from kr.records import NamedTuple
from kr.terms import Term

# A term that gets a `wffN` name, and in which such names and Python's values are filled in.
Written: TypeAlias = Term
# What follows a command without being a term.
Word: TypeAlias = str
USUAL_SOLUTIONS = 10
# Where an argument goes in a gloss.
HOLE = r"\{\??([\w/-]+)\}"

# For each question word: positive instances, negative instances, and whether to show bindings.
QUESTIONS = {
    "ask": (True, False, False),
    "askifnot": (False, True, False),
    "askwh": (True, False, True),
    "askwhnot": (False, True, True),
}


class Tell(NamedTuple):
    """`P.`, or `P!` when `forward`."""

    place: Place
    formula: Written
    forward: bool = False


class Ask(NamedTuple):
    """`P?`, `P?(n)`, `P??`, `ask`, `askifnot`, `askwh` and `askwhnot`."""

    place: Place
    formula: Written
    positive: bool = True
    negative: bool = True
    show_bindings: bool = False
    most: int | None = None


class Gloss(NamedTuple):
    """English for a term and its negation. `{name}` holes name the pattern's variables."""

    place: Place
    pattern: Term
    affirmed: str
    denied: str | None = None


class NamedCondition(NamedTuple):
    """`condition Head(?x) := body`."""

    place: Place
    head: Term
    body: Term


class Prior(NamedTuple):
    """`prior P 0.2 [given G] [for C]`."""

    place: Place
    proposition: Written
    chance: Written
    range: Written | None = None
    given: Written | None = None


class PriorOne(NamedTuple):
    """`prior one P for C [of n]`."""

    place: Place
    proposition: Written
    range: Written
    size: Written | None = None


class PriorTable(NamedTuple):
    """`prior one {P: 0.4, Q: 0.6} [given G] [for C]`."""

    place: Place
    shares: tuple[tuple[Term, Term], ...]
    range: Written | None = None
    given: Written | None = None


class CaseFrame(NamedTuple):
    """`define-frame Name(slot ...) ["text with [slot] holes"]`; `nil` stays in `slots`."""

    place: Place
    name: str
    slots: tuple[str, ...]
    text: str | None = None


class Draw(NamedTuple):
    """`draw SHAPE [for C]`."""

    place: Place
    shape: Term
    range: Term | None = None


class Skipped(NamedTuple):
    """Something of SNePS's that is not run; `reason` becomes a warning."""

    place: Place
    reason: str
    makes_terms: bool = False


class Replies(NamedTuple):
    """What a file answers to SNePS's questions about a contradiction, such as `r`, `d` and `1`."""

    place: Place
    words: tuple[str, ...]


class Perform(NamedTuple):
    place: Place
    act: Written
    word: str = "perform"


class Expect(NamedTuple):
    place: Place
    condition: Written
    word: str = "expect"


class Taken(NamedTuple):
    place: Place
    formula: Written
    word: str = "taken"


class Spent(NamedTuple):
    place: Place
    policy: Written
    instance: Written
    word: str = "spent"


class AskChance(NamedTuple):
    place: Place
    formula: Written
    word: str = "chance"


class AskLikeliest(NamedTuple):
    """`likeliest P, Q [given E]`."""

    place: Place
    patterns: tuple[Written, ...]
    evidence: Written | None = None
    word: str = "likeliest"


class AskWorking(NamedTuple):
    place: Place
    formula: Written
    word: str = "why chance"


class AskWhy(NamedTuple):
    """`why`, `why all` or `whynot`. With no question, it asks about the last act."""

    place: Place
    question: Written | None = None
    word: str = "why"


class Show(NamedTuple):
    place: Place
    subjects: tuple[Written, ...]
    of_proof: bool
    picture: str | None
    word: str = "show"


class ListTerms(NamedTuple):
    """`list-terms`, `describe-terms` or `list-wffs`."""

    place: Place
    patterns: tuple[Written, ...] = ()
    word: str = "list-terms"


class ListBeliefs(NamedTuple):
    """`list-asserted-wffs`, which may name a context, or `beliefs-about` some subjects."""

    place: Place
    context: Word | None = None
    subjects: tuple[Written, ...] = ()
    word: str = "list-asserted-wffs"


class ChangeContext(NamedTuple):
    """`set-context`, `add-to-context` or `remove-from-context`."""

    place: Place
    context: Word
    formulas: tuple[Written, ...]
    word: str


class EnterContext(NamedTuple):
    place: Place
    context: Word
    word: str = "set-default-context"


class ListContexts(NamedTuple):
    """`list-contexts`, or `describe-context`, which may name one."""

    place: Place
    context: Word | None = None
    word: str = "list-contexts"


class Load(NamedTuple):
    """`load` or `demo`."""

    place: Place
    file: Word
    word: str = "load"


class Save(NamedTuple):
    place: Place
    file: Word
    word: str = "save"


class Format(NamedTuple):
    place: Place
    version: Word
    word: str = "format"


class Normally(NamedTuple):
    """`normally [name:] P`."""

    place: Place
    formula: Written
    name: Word | None = None
    word: str = "normally"


class Prefer(NamedTuple):
    place: Place
    better: Word
    worse: Word
    word: str = "prefer"


class Abandon(NamedTuple):
    place: Place
    name: Word
    word: str = "abandon"


class LoadTable(NamedTuple):
    """`load FILE as P, Q`."""

    place: Place
    file: Word
    patterns: tuple[Written, ...]
    word: str = "load"


class SaveTable(NamedTuple):
    """`save FILE from C`."""

    place: Place
    file: Word
    condition: Written
    word: str = "save"


class AskSolutions(NamedTuple):
    """`solutions [n | all] P, Q`, where `most` is None for all; or `best P, Q`."""

    place: Place
    patterns: tuple[Written, ...]
    most: int | None = USUAL_SOLUTIONS
    word: str = "solutions"


class AskPlan(NamedTuple):
    """`plan G`, or `plan best G`."""

    place: Place
    goal: Written
    is_best: bool = False
    word: str = "plan"


class Cost(NamedTuple):
    """`cost P amount [for C]`."""

    place: Place
    proposition: Written
    amount: Written
    range: Written | None = None
    word: str = "cost"


class Part(NamedTuple):
    """`part ?name = TERM`, with which a saved mind spells out what it could not write whole."""

    place: Place
    definition: Written
    word: str = "part"


class RandomState(NamedTuple):
    place: Place
    state: Word
    word: str = "random-state"


class Fluent(NamedTuple):
    place: Place
    names: tuple[Word, ...]
    word: str = "fluent"


class Emphasis(NamedTuple):
    """`background` or `foreground`: whether short proofs leave these predicates out."""

    place: Place
    names: tuple[Word, ...]
    word: str


class Attach(NamedTuple):
    """The names of acts, each followed by that of the function which does it."""

    place: Place
    names: tuple[Word, ...]
    word: str = "attach-primaction"


class Setting(NamedTuple):
    """`br-mode` and its like. With no value, it asks for the one in force."""

    place: Place
    values: tuple[Word, ...]
    word: str


class Trace(NamedTuple):
    """`trace` or `untrace`."""

    place: Place
    topics: tuple[Word, ...]
    word: str


class Display(NamedTuple):
    """`expert`, `normal` or `unlabeled`."""

    place: Place
    word: str


class Clear(NamedTuple):
    """`clearkb`, `clear-infer` or `set-mode-N`."""

    place: Place
    word: str


Command: TypeAlias = (
    (Perform | Expect | Taken | Spent | AskChance | AskWhy | Show | ListTerms | ListBeliefs)
    | (ChangeContext | EnterContext | ListContexts | Load | Save | Format | Part | RandomState)
    | (Normally | Prefer | Abandon | LoadTable | SaveTable | AskSolutions | AskPlan | Cost)
    | (AskLikeliest | AskWorking | Fluent | Attach | Setting | Trace | Display | Clear)
    | Emphasis
)
Loading: TypeAlias = Load | LoadTable
Declaration: TypeAlias = Gloss | NamedCondition | Prior | PriorOne | PriorTable | CaseFrame
Statement: TypeAlias = Tell | Ask | Declaration | Draw | Command | Skipped | Replies
S = TypeVar("S", bound=Statement)


@cache
def _fields_of(kind: Any, alias: str) -> list[tuple[str, bool]]:
    """The fields that are declared with this alias, and whether each holds several."""
    declared = kind.__annotations__.items()
    return [(name, text.startswith("tuple[")) for name, text in declared if alias in text]


def _values_of(statement: Statement, alias: str) -> list[Any]:
    values: list[Any] = []
    for name, are_several in _fields_of(cast(Any, type(statement)), alias):
        if (value := getattr(statement, name)) is not None:
            values += value if are_several else [value]
    return values


def terms_of(statement: Statement) -> list[Term]:
    return [statement.formula] if type(statement) is Tell else _values_of(statement, "Written")


def words_of(command: Command) -> list[str]:
    return _values_of(command, "Word")


def with_terms(statement: S, change: Callable[[Term], Term]) -> S:
    changed: dict[str, Any] = {
        name: tuple(map(change, value)) if are_several else change(value)
        for name, are_several in _fields_of(cast(Any, type(statement)), "Written")
        if (value := getattr(statement, name)) is not None
    }
    return statement._replace(**changed)  # type: ignore[return-value]
