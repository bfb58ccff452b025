"""An explanation as a tree that unfolds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from acting.answers import Explanation
from acting.worked import WorkedChance
from thinkaloud.notebook.markup import FAINT, Bundle, bundle, element

# Browsers flatten a page that nests much deeper.
_DEEPEST = 100
_UNDER = "margin-left:.35em;padding-left:1em;border-left:1px solid #8886"


@dataclass
class _Line:
    text: str
    margin: str = ""
    under: list[_Line] = field(default_factory=list)
    is_open: bool = True


def proof_tree(explanation: Explanation) -> Bundle:
    return bundle(explanation.text, _tree(_outline(explanation.text)))


def working_text(worked: WorkedChance) -> Bundle:
    return bundle(worked.text, element("pre", worked.text))


def _outline(text: str) -> list[_Line]:
    """Each line goes under the last that is indented less. A dash counts as indent."""
    root = _Line("")
    path = [(-1, root)]
    for row in text.split("\n"):
        words = row.lstrip(" ").removeprefix("- ")
        indent = len(row) - len(words)
        while path[-1][0] >= indent or len(path) > _DEEPEST:
            path.pop()
        path[-1][1].under.append(line := _Line(words))
        path.append((indent, line))
    return root.under


def _tree(lines: Sequence[_Line]) -> str:
    return "".join(map(_branch, lines))


def _branch(line: _Line) -> str:
    words = element("span", line.text)
    if line.margin:
        words += " " + element("small", line.margin, f"{FAINT};margin-left:1em")
    if not line.under:
        return f'<div style="margin:.2em 0 .2em 1.06em">{words}</div>'
    return (
        f"<details{' open' * line.is_open}>"
        f'<summary style="display:list-item;cursor:pointer;margin:.2em 0">{words}</summary>'
        f'<div style="{_UNDER}">{_tree(line.under)}</div></details>'
    )
