"""The cheap `NamedTuple` and `dataclass` are held to the standard ones."""

import copy
import dataclasses
import inspect
import pickle
import typing

import pytest

from acting.answers import Truth, WhyNot
from acting.events import Believed, Hinted, Said, Warned
from kr import records
from kr.errors import Place
from kr.limits import Limits


def shapes(library):
    @library.dataclass(slots=True)
    class Base:
        size: int
        note: str = library.field(default="", kw_only=True)

    @library.dataclass(slots=True, eq=False, repr=False)
    class Derived(Base):
        parts: list[int] = library.field(default_factory=list)
        colour: str | None = None
        memo: int = library.field(default=0, init=False)

        def __post_init__(self):
            self.note = self.note or "none"

    @library.dataclass(frozen=True, slots=True)
    class Fixed:
        size: int
        depth: int = 2
        memo: int = library.field(default=0, compare=False, repr=False)

    return Base, Derived, Fixed


def attempt(work, *arguments):
    try:
        return repr(work(*arguments))
    except (TypeError, AttributeError) as error:
        return type(error)


@pytest.mark.parametrize(
    "use",
    [
        lambda kind: kind(1),
        lambda kind: kind(),
        lambda kind: kind(1, 2, 3, 4),
        lambda kind: dataclasses.astuple(kind(1, note="n")),
        lambda kind: (kind(1) == kind(1), kind(1) != kind(2), kind(1) == (1,)),
        lambda kind: kind(1, memo=1) == kind(1, memo=2),
        lambda kind: len({kind(1), kind(1), kind(2)}),
        lambda kind: setattr(kind(1), "size", 2),
        lambda kind: delattr(kind(1), "size"),
        lambda kind: kind(1).parts is kind(1).parts,
        lambda kind: (kind.__slots__, kind.__match_args__, kind.__qualname__),
        lambda kind: dataclasses.asdict(copy.deepcopy(dataclasses.replace(kind(1), size=5))),
        lambda kind: [(e.name, e.type, e.default, e.kw_only) for e in dataclasses.fields(kind)],
        lambda kind: [(e.name, e.kind) for e in inspect.signature(kind).parameters.values()],
        lambda kind: dataclasses.make_dataclass("Own", [("more", int, 7)], bases=(kind,))(1),
    ],
)
def test_a_dataclass_behaves_as_a_standard_one(use):
    ours, theirs = ([attempt(use, kind) for kind in shapes(of)] for of in (records, dataclasses))
    assert ours == theirs


def test_replace_gives_what_the_standard_one_does():
    for kind in shapes(records):
        ours, theirs = (of.replace(kind(1), size=2) for of in (records, dataclasses))
        assert dataclasses.astuple(ours) == dataclasses.astuple(theirs)


def test_a_named_tuple_behaves_as_a_standard_one():
    def seen(base):
        class Span(base):
            start: int
            end: int = 9

        span = Span(1)
        return [
            (span, span.end, span == (1, 9), hash(span), Span(end=2, start=1), Span._make([3, 4])),
            (span._replace(end=2), span._asdict(), copy.copy(span), hasattr(span, "__dict__")),
            (Span._fields, Span._field_defaults, Span.__match_args__, type(Span)),
            (attempt(Span), attempt(Span, 1, 2, 3), attempt(setattr, span, "end", 0)),
        ]

    assert repr(seen(records.NamedTuple)) == repr(seen(typing.NamedTuple))


def test_public_values_are_matched_replaced_and_pickled():
    warning, whynot = Hinted("slip", Place("f", 2)), WhyNot("P", Truth.UNKNOWN, "No.")
    for value in (Limits(acts=5), Said("hi"), Believed(("P", 1)), warning, whynot):
        assert dataclasses.is_dataclass(value)
        assert pickle.loads(pickle.dumps(value)) == value == records.replace(value)
    match warning:
        case Warned(message, Place(_, line)):
            assert (message, line, whynot.short) == ("slip", 2, "No.")
        case _:
            pytest.fail("it matches no pattern")
