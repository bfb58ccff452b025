"""An explanation as a tree that unfolds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from acting.answers import Explanation
from acting.worked import WorkedChance
from kr.explanation.short import ProofLine
from thinkaloud.notebook.markup import FAINT, Bundle, bundle, element

# Browsers flatten a page that nests much deeper.
_DEEPEST = 100
_ROW = "margin:.2em 0 .2em 1.1em"
_FOLDS = "display:list-item;list-style-position:outside;cursor:pointer"
_UNDER = "margin-left:.35em;padding-left:1em;border-left:1px solid #8886"


def proof_tree(explanation: Explanation) -> Bundle:
    """The short form, open as far as `why` prints it, and then the whole, folded."""
    whole = _nested(ProofLine("note", row) for row in explanation.text.split("\n"))
    lines = _nested(explanation.lines) or whole
    if explanation.lines and len(explanation.proof) > 1:
        lines.append(ProofLine("note", "", "Every step", under=whole))
    return bundle(explanation.short, _tree(lines))


def working_text(worked: WorkedChance) -> Bundle:
    return bundle(worked.text, element("pre", worked.text, "margin:0"))


def _nested(lines: Iterable[ProofLine]) -> list[ProofLine]:
    """Each line goes under the last that is indented less. A dash counts as indent."""
    root = ProofLine("note", "")
    path = [(-1, root)]
    for line in lines:
        words = line.text.lstrip(" ").removeprefix("- ")
        indent = len(line.text) - len(words)
        while path[-1][0] >= indent or len(path) > _DEEPEST:
            path.pop()
        is_open = line.is_open or not line.under
        placed = replace(line, text=words, under=list(line.under), is_open=is_open)
        path[-1][1].under.append(placed)
        path.append((indent, placed))
    return root.under


def _tree(lines: Iterable[ProofLine]) -> str:
    return "".join(map(_branch, lines))


def _branch(line: ProofLine) -> str:
    words = element("span", line.text)
    # There is no need to say how to ask for what a click unfolds.
    if line.margin and not (line.under and line.margin.startswith("why ")):
        words += element("small", f"{'   ' * bool(line.text)}{line.margin}", FAINT)
    if not line.under:
        return f'<div style="{_ROW}">{words}</div>'
    return (
        f"<details{' open' * line.is_open}>"
        f'<summary style="{_ROW};{_FOLDS}">{words}</summary>'
        f'<div style="{_UNDER}">{_tree(line.under)}</div></details>'
    )
