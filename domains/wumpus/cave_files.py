"""Cave files in three formats, told apart by their content: a grid, UCI's and WSU's.

>>> parse_cave("size 2\\nwumpus 2 2\\ngold 1 2").cave.rows()
['. .', 'G W']
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from domains.lookup import find_file
from domains.wumpus.cave import HOME, Cave, Room, check_size
from kr.errors import InputError, Place, ThinkaloudError
from kr.limits import USUAL_LIMITS, Limits
from kr.syntax import read_text

SHIPPED_CAVES = Path(__file__).with_name("caves")

_COMMENT = re.compile(r"#|//|%|(?:^|\s);(?!(?:[\s;]|\b[pwg]+\b|\.)*$)", re.IGNORECASE)
_WORD = re.compile(r"[^\s,;|]+")
_ROOM = re.compile(r"[.\-_]|[pwg]{1,3}", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")
_RULE = re.compile(r"[-=*_~]{3,}")
_FRAME = re.compile(r"\+(?:[-=]+\+)+")
_START = re.compile(r"[as@>]", re.IGNORECASE)
# What word processors and PDFs make of dots, dashes and spaces.
_TYPESET = str.maketrans(
    {"\u2026": "...", "\u00b7": ".", "\u2022": ".", "\u2013": "-", "\u2014": "-", "\u2212": "-"}
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad", "")
)
_WSU_WORDS = ("size", "wumpus", "gold", "pit")


class CaveFile(NamedTuple):
    """A cave, and where its file listed pits that lie outside it."""

    cave: Cave
    ignored_pits: tuple[Place, ...] = ()


class _Line(NamedTuple):
    place: Place
    words: list[str]
    columns: list[int]

    def error(self, message: str, word: int = 0) -> InputError:
        return InputError(message, self.place._replace(column=self.columns[word]))

    def numbers(self, count: int, meaning: str, start: int = 0) -> list[int]:
        for index, word in enumerate(self.words[start:], start):
            if index >= start + count or not _NUMBER.fullmatch(word):
                raise self.error(f"expected {meaning}, but found {word[:20]!r}", index)
        if len(self.words) < start + count:
            raise self.error(f"expected {meaning}, but the line ends early", -1)
        return [int(word) for word in self.words[start:]]


def load_cave(name: str | Path, limits: Limits = USUAL_LIMITS) -> CaveFile:
    """The cave in a file, or the shipped cave of that name."""
    path = find_file(name, "cave", SHIPPED_CAVES.glob("*.cave"), ".cave")
    return parse_cave(read_text(path, limits), str(path), limits)


def parse_cave(text: str, file: str = "<cave>", limits: Limits = USUAL_LIMITS) -> CaveFile:
    """The cave that this text describes, in whichever format."""
    lines = _data_lines(text, file)
    first = lines[0].words[0]
    if _NUMBER.fullmatch(first):
        return _read_uci(lines, limits)
    if first.lower() in _WSU_WORDS or _is_keyed(lines[0]):
        return _read_wsu(lines, limits)
    return CaveFile(_read_grid(lines, limits))


def is_meant_as_cave(text: str) -> bool:
    """Whether this begins as some format does, however faulty the rest: notes or code do not."""
    try:
        first = _data_lines(text, "")[0]
    except InputError:
        return False
    words = first.words
    if _NUMBER.fullmatch(words[0]):
        return sum(not _NUMBER.fullmatch(word) for word in words) <= 1
    rooms = [word for word in words if _ROOM.fullmatch(word) or _is_unspaced_row(word)]
    return words[0].lower() in _WSU_WORDS or _is_keyed(first) or 2 * len(rooms) >= len(words)


def describe_ignored(pits: Sequence[Place]) -> str:
    """One warning for all of the ignored pits of any number of files."""
    files = len(dict.fromkeys(place.file for place in pits))
    counted = "1 pit that lies" if len(pits) == 1 else f"{len(pits)} pits that lie"
    return f"ignored {counted} outside the cave" + (f", in {files} files" if files > 1 else "")


def _data_lines(text: str, file: str) -> list[_Line]:
    """The lines that are neither blank, nor comments, nor a frame, nor a title above the data."""
    lines: list[_Line] = []
    title = None
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", text.translate(_TYPESET)), 1):
        words = list(_WORD.finditer(_COMMENT.split(whole, maxsplit=1)[0]))
        if all(_FRAME.fullmatch(word[0]) for word in words):
            continue
        place = Place(file, number, 1, whole)
        line = _Line(place, [word[0] for word in words], [word.start() + 1 for word in words])
        if lines or not _is_title(line):
            lines.append(line)
        title = title or place
    if not lines:
        raise InputError(
            "no cave here: expected rows of . P W G, or a cave in UCI's or WSU's format",
            title or Place(file, 1),
        )
    return lines


def _is_keyed(line: _Line) -> bool:
    return len(line.words) == 3 and all(map(_NUMBER.fullmatch, line.words[1:]))


def _is_unspaced_row(word: str) -> bool:
    return 2 * sum(letter in ".pwg" for letter in word.lower()) > len(word)


def _is_title(line: _Line) -> bool:
    """Whether this is prose. A mistyped line of data must not pass for it, or it would be lost."""
    first, *rest = line.words
    if _is_keyed(line) or (first.lower() in _WSU_WORDS and rest and _NUMBER.match(rest[0])):
        return False
    if all(map(_RULE.fullmatch, line.words)):
        return True
    prose = [word for word in line.words if re.search(r"(?![pwg]+\b)[^\W\d_]{2}", word, re.I)]
    rooms = [word for word in line.words if _ROOM.fullmatch(word) and word != "-"]
    return len(prose) > len(rooms) and "." not in rooms


def _read_grid(lines: list[_Line], limits: Limits) -> Cave:
    unspaced = [line.words[0] for line in lines if len(line.words) == 1]
    if len(unspaced) == len(lines) and any("." in row and row != "." for row in unspaced):
        lines = [_spread(line) for line in lines]
    width = len(lines[0].words)
    _check_size(lines[0], width, len(lines), limits)
    found: dict[str, list[Room]] = {"p": [], "w": [], "g": []}
    for y, line in enumerate(lines):
        for x, word in enumerate(line.words):
            if (x, y) == HOME and _START.fullmatch(word):
                continue
            if not _ROOM.fullmatch(word):
                raise line.error(
                    f"{word[:20]!r} is not a room: write . for an empty one, "
                    "or any of P (pit), W (wumpus) and G (gold)",
                    x,
                )
            for letter in word.lower().strip(".-_"):
                if letter != "p" and found[letter]:
                    thing = "wumpus" if letter == "w" else "heap of gold"
                    raise line.error(f"a cave has one {thing}, and this is the second", x)
                if letter != "g" and (x, y) == HOME:
                    raise line.error("home, at the top left, can hold no pit and no wumpus")
                found[letter].append((x, y))
        if len(line.words) != width:
            raise line.error(
                f"rows must be equally long: this one has {len(line.words)} and the first {width}",
                min(width, len(line.words) - 1),
            )
    wumpus, gold = (next(iter(found[letter]), None) for letter in "wg")
    return Cave(width, len(lines), tuple(found["p"]), wumpus, gold)


def _spread(line: _Line) -> _Line:
    """A row written without spaces, such as `..P.`, as one word a room."""
    (word,), (column,) = line.words, line.columns
    return _Line(line.place, list(word), list(range(column, column + len(word))))


def _read_uci(lines: list[_Line], limits: Limits) -> CaveFile:
    width, height = lines[0].numbers(2, "the columns and rows of a UCI cave")
    _check_size(lines[0], width, height, limits)
    if len(lines) < 4:
        missing = ("the wumpus's x and y", "the gold's x and y", "the number of pits")
        raise lines[-1].error(f"the file ends here, before {missing[len(lines) - 1]}", -1)
    empty = Cave(width, height)
    wumpus = _read_room(lines[1], "wumpus", empty, origin=0)
    gold = _read_room(lines[2], "gold", empty, origin=0)
    (count,) = lines[3].numbers(1, "the number of pits")
    pits = [(line, _read_room(line, "pit", None, origin=0)) for line in lines[4:]]
    if count != len(pits):
        raise lines[3].error(f"the number of pits is {count}, but the file lists {len(pits)}")
    return CaveFile(
        Cave(width, height, tuple(room for _, room in pits if room in empty), wumpus, gold),
        tuple(line.place for line, room in pits if room not in empty),
    )


def _read_wsu(lines: list[_Line], limits: Limits) -> CaveFile:
    keyed: dict[str, list[_Line]] = {word: [] for word in _WSU_WORDS}
    for line in lines:
        word = line.words[0].lower()
        if word not in keyed:
            raise line.error(f"expected size, wumpus, gold or pit, but found {word[:20]!r}")
        if word != "pit" and keyed[word]:
            raise line.error(f"{word} was already given on line {keyed[word][0].place.line}")
        keyed[word].append(line)
    for word in ("size", "wumpus", "gold"):
        if not keyed[word]:
            raise lines[-1].error(f"a WSU cave needs a line that starts with {word}")
    (size,) = keyed["size"][0].numbers(1, "one number, the size", start=1)
    _check_size(keyed["size"][0], size, size, limits)
    empty = Cave(size, size)
    wumpus, gold, *pits = (
        _read_room(line, thing, empty, origin=1, start=1)
        for thing in ("wumpus", "gold", "pit")
        for line in keyed[thing]
    )
    return CaveFile(Cave(size, size, tuple(pits), wumpus, gold))


def _read_room(line: _Line, thing: str, inside: Cave | None, origin: int, start: int = 0) -> Room:
    x, y = line.numbers(2, f"the {thing}'s x and y", start)
    room = (x - origin, y - origin)
    if inside is not None and room not in inside:
        raise line.error(
            f"the {thing} lies outside the {inside.width}x{inside.height} cave, "
            f"whose rooms this format counts from {origin}",
            start,
        )
    if room == HOME and thing != "gold":
        raise line.error(f"the {thing} cannot be at home, where the agent starts", start)
    return room


def _check_size(line: _Line, width: int, height: int, limits: Limits) -> None:
    try:
        check_size(width, height, limits)
    except ThinkaloudError as error:
        raise error.at(line.place) from None
