"""HTML in which users' text stays text.

Styles are inline, since a notebook that is not trusted loses its style sheets. They set no
colours, so that they suit any theme.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

from thinkaloud.views.output import printable

MOST_ROWS = 1000
FAINT = "opacity:.7"
_TEXT = "text-align:left;white-space:pre-wrap;overflow-wrap:break-word"

#: What a notebook is given to choose from, by media type.
Bundle = dict[str, str]


def bundle(plain: str, html: str) -> Bundle:
    # Without these classes, MathJax would typeset whatever lies between two dollar signs.
    classes = "thinkaloud tex2jax_ignore mathjax_ignore"
    marked = f'<div class="{classes}" style="margin:.4em">{html}</div>'
    return {"text/plain": printable(plain), "text/html": marked}


def element(tag: str, text: object, style: str = "") -> str:
    return f'<{tag} style="{_TEXT};{style}">{escape(printable(str(text)))}</{tag}>'


def table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], caption: str = "", footnote: str = ""
) -> str:
    """The first `MOST_ROWS` rows, in a box that scrolls if they are many."""
    head = "".join(element("th", each) for each in headings)
    cells = ("".join(element("td", each) for each in row) for row in islice(rows, MOST_ROWS))
    body = "".join(f"<tr>{each}</tr>" for each in cells)
    return (
        f"{element('div', caption, FAINT) if caption else ''}"
        '<div style="max-height:24em;overflow:auto">'
        '<table style="margin:0;table-layout:auto">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        f"{element('div', footnote, FAINT) if footnote else ''}"
    )
