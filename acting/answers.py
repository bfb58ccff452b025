"""What a mind gives Python: answers, which may be true, false or unknown, and explanations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, NoReturn

from acting.displayed import Displayed
from acting.events import Event, Json
from acting.values import to_value
from kr.matching import substitute
from kr.records import dataclass, field
from kr.syntax import show
from kr.terms import Bindings, Compound, Term, Var

if TYPE_CHECKING:
    from kr.explanation.short import ProofLine


class Truth(Enum):
    """Three values, so it refuses to be used as a bool: compare it with `is`."""

    TRUE = "true"
    FALSE = "false"
    UNKNOWN = "unknown"

    def __bool__(self) -> NoReturn:
        raise TypeError("a Truth has three values; compare it, as in `truth is Truth.TRUE`")


class Answer(Mapping[str, Any]):
    """One believed instance: the values of the variables by name, and `str()` for the formula."""

    __slots__ = ("_positions", "_question", "_row")

    def __init__(self, question: Term, positions: dict[str, int], row: Compound) -> None:
        self._question = question
        self._positions = positions
        self._row = row

    def __getitem__(self, name: str) -> Any:
        value = self._row[self._positions[name]]
        return value if type(value) is str or type(value) is int else to_value(value)

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._row)

    def __bool__(self) -> bool:
        return True

    def written(self) -> list[str]:
        """The values, in the order of the variables, as the language writes them."""
        return [*map(show, self._row)]

    def __str__(self) -> str:
        return show(substitute(self._question, dict(zip(map(Var, self), self._row, strict=True))))

    def __repr__(self) -> str:
        return repr(dict(self))


def answer_of(pattern: Term, bindings: Bindings) -> Answer:
    positions = {variable.name: i for i, variable in enumerate(bindings)}
    return Answer(pattern, positions, tuple(bindings.values()))


class Answers(Displayed):
    """Iterating gives the believed instances; `denied` has those believed false.

    `presumed` has those of either kind that rest on defaults.
    """

    def __init__(
        self,
        believed: list[Answer],
        denied: list[Answer],
        truth: Truth,
        presumed: Sequence[Answer] = (),
    ) -> None:
        self.presumed = list(presumed)
        self.believed = believed
        self.denied = denied
        self.truth = truth

    def rows(self) -> list[dict[str, Any]]:
        """The believed instances as plain dicts, with None for a variable that has no value."""
        return [
            {name: None if type(value) is Var else value for name, value in answer.items()}
            for answer in self.believed
        ]

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.believed)

    def __len__(self) -> int:
        return len(self.believed)

    def __getitem__(self, index: int) -> Answer:
        return self.believed[index]

    def __bool__(self) -> NoReturn:
        raise TypeError("an answer may be true, false or unknown; test `.truth is Truth.TRUE`")

    def __repr__(self) -> str:
        listed = ", ".join(map(str, (*self.believed, *self.denied)))
        return f"<Answers {listed or 'unknown'}>"


@dataclass(slots=True, repr=False)
class Explanation(Event, Displayed):
    """`str()` is the English. `proof` is of what was asked if `truth` is true, and of its
    negation if false; `hypotheses` are the formulas that it rests on. For an act, `chain` has the
    plans, branches and policies that led to it.

    `short` is the English that `why` prints, and `lines` are its proof as a tree."""

    name = "why"
    question: str
    truth: Truth
    text: str
    hypotheses: Sequence[str] = ()
    proof: Sequence[Json] = ()
    chain: Sequence[Json] = ()
    short: str = field(default="", kw_only=True)
    lines: Sequence[ProofLine] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        self.short = self.short or self.text

    def details(self) -> Json:
        return {
            "question": self.question,
            "truth": self.truth.value,
            "text": self.text,
            "short": self.short,
            "hypotheses": list(self.hypotheses),
            "proof": list(self.proof),
            **({"chain": list(self.chain)} if self.chain else {}),
        }

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.name} {self.question}: {self.truth.value}>"


@dataclass(slots=True, repr=False)
class WhyNot(Explanation):
    """`rules` could give what was asked, but each lacks what it lists as missing."""

    name = "whynot"
    rules: Sequence[Json] = ()

    @property
    def missing(self) -> list[str]:
        """The formulas that the rules lack, all together."""
        return list(dict.fromkeys(formula for rule in self.rules for formula in rule["missing"]))

    def details(self) -> Json:
        return {**Explanation.details(self), "rules": list(self.rules)}
