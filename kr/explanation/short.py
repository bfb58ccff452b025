"""The short form of a proof: a tutor's lines, opened as far as a few lines have room for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from kr.excerpts import shortened
from kr.explanation.english import English
from kr.explanation.reasons import Kind, Reason
from kr.records import dataclass, field
from kr.syntax import show
from kr.terms import Term

LINES = 8
# What was asked about is always opened, but only to so many lines.
_MOST_AT_ONCE = 16
# So many more are made ready, for a page on which they unfold.
_TO_UNFOLD = 60
_WIDTH = 79
_GAP = "   "
_LONGEST_HINT = 48


@dataclass(slots=True)
class ProofLine:
    """A line of a short proof. The lines `under` it are printed only if it `is_open`.

    `kind` is belief, rule, case, beaten or note. A belief has its `formula`. `margin` has the step
    of an observation, a file and line, or how to see the proof of a belief that is left closed.
    """

    kind: Kind
    text: str
    margin: str = ""
    formula: str | None = None
    under: list[ProofLine] = field(default_factory=list)
    is_open: bool = False
    _belief: Term | None = field(default=None, repr=False, compare=False)

    def visible(self, depth: int = 0) -> Iterator[tuple[int, ProofLine]]:
        """It and what is printed under it, each with its depth."""
        yield depth, self
        for line in self.under if self.is_open else ():
            yield from line.visible(depth + 1)


def margin_of(reason: Reason, english: English) -> str:
    return english.where(reason.place) if reason.step is None else f"step {reason.step}"


def laid_out(lines: Iterable[ProofLine]) -> str:
    """Indented, with the margins in one column, which pushes none off a narrow terminal."""
    rows = [("  " * depth + e.text, e.margin) for line in lines for depth, e in line.visible()]
    column = widest = 0
    for width, margin in sorted((len(text), len(margin)) for text, margin in rows if margin):
        widest = max(widest, margin)
        column = width if width + len(_GAP) + widest <= _WIDTH else column
    return "\n".join(f"{text:{column}}{_GAP}{margin}" if margin else text for text, margin in rows)


def _hint(line: ProofLine) -> str:
    """What to ask for the lines under a closed one."""
    first = line if line.formula else line.under[0]
    is_told = first is not line and bool(first.margin)
    if is_told or first.formula is None or len(first.formula) >= _LONGEST_HINT:
        return "why all"
    return f"why {first.formula}" + ", ..." * (first is not line)


class ShortForm:
    """Makes the lines for several beliefs, among all of which nothing is proved twice."""

    def __init__(self, reasons_for: Callable[[Term], list[Reason]], english: English) -> None:
        self._reasons_for = reasons_for
        self._english = english
        self._proved_at: dict[Term, ProofLine] = {}

    def lines(self, claims: Sequence[Reason], room: int = LINES) -> list[ProofLine]:
        roots = [self._line(each) for each in claims]
        for root in roots:
            self._take_over(root)
            self._open(root, room)
        shown = [line for root in roots for _, line in root.visible()]
        self._annotate(shown)
        self._prepare(shown)
        return roots

    def _line(self, reason: Reason) -> ProofLine:
        line = ProofLine(reason.kind, reason.text, margin_of(reason, self._english))
        line.under, line.is_open = self._lines(reason.under), reason.kind == "case"
        if reason.kind == "belief":
            line._belief, line.formula = reason.about[0], show(shortened(reason.about[0]))
        return line

    def _lines(self, reasons: Sequence[Reason]) -> list[ProofLine]:
        if len(reasons) <= _MOST_AT_ONCE:
            return [*map(self._line, reasons)]
        kept = reasons[: _MOST_AT_ONCE - 1]
        more = ProofLine("note", f"There are {len(reasons) - len(kept):,} more.", "why all")
        return [*map(self._line, kept), more]

    def _fill(self, line: ProofLine) -> None:
        """Put a belief's reasons under it, unless another line has them."""
        belief = line._belief
        if belief is not None and self._proved_at.setdefault(belief, line) is line:
            line.under = line.under or self._lines(self._reasons_for(belief))

    def _take_over(self, root: ProofLine) -> None:
        """Move a claim's reasons under it, from an earlier line that had no room to show them."""
        if root._belief in self._proved_at and not self._proved_at[root._belief].is_open:
            earlier = self._proved_at[root._belief]
            root.under, earlier.under = earlier.under, []
            self._proved_at[root._belief] = root

    def _open(self, root: ProofLine, room: int) -> None:
        """Breadth first, so that the nearer a reason is the likelier it is to be seen."""
        queue, room = [root], room - 1
        for line in queue:
            self._fill(line)
            added = [each for child in line.under for _, each in child.visible()]
            # To list conclusions again, with no room for their reasons, would add nothing.
            is_bare_list = line.kind == "note" and not all(each.margin for each in line.under)
            fits = len(added) <= room and not is_bare_list
            if added and not line.is_open and (fits or line is root):
                line.is_open, room = True, room - len(added)
                queue += added

    def _annotate(self, shown: Sequence[ProofLine]) -> None:
        """Say where to find the proof of each belief that is left closed."""
        above = set()
        for line in shown:
            proved = line if line._belief is None else self._proved_at[line._belief]
            if line.is_open:
                above.add(line._belief)
            elif proved.is_open:
                line.margin = "see above" if line._belief in above else "see below"
            elif proved.under and (line.formula or not line.margin):
                line.margin = _hint(line)

    def _prepare(self, shown: Sequence[ProofLine]) -> None:
        hidden = [each for line in shown if not line.is_open for each in line.under]
        for line in hidden:
            if len(hidden) >= _TO_UNFOLD:
                break
            self._fill(line)
            hidden += line.under
