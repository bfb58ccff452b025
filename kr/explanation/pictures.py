"""Graphs as DOT, and as SVG with a layout of our own, so that Graphviz is never needed."""

from __future__ import annotations

from collections import defaultdict
from html import escape
from statistics import fmean

from kr.explanation.graphs import LINE_WIDTH, Edge, Graph, Node

# The kinds differ in outline as well as in colour.
_FILLS = {"hypothesis": "#fdf3d0", "derived": "#e0efff", "unknown": "#ffffff"}
_DOT_NODES = {"hypothesis": "filled", "derived": "filled,rounded", "unknown": "rounded,dashed"}
_DOT_EDGES = {"premise": "", "rule": " [style=dashed]", "mention": " [style=dotted, dir=none]"}
_SVG_NODES = {"hypothesis": "", "derived": ' rx="10"', "unknown": ' rx="10" stroke-dasharray="4 3"'}
_SVG_EDGES = {
    "premise": 'marker-end="url(#tip)"',
    "rule": 'marker-end="url(#tip)" stroke-dasharray="6 4"',
    "mention": 'stroke-dasharray="2 4"',
}
_WIDTH, _LINE, _PADDING, _GAP, _GUTTER = 8 * LINE_WIDTH, 17, 7, 14, 70


def as_dot(graph: Graph) -> str:
    lines = ["digraph beliefs {", "  rankdir=LR;", '  node [shape=box, fontname="Helvetica"];']
    for number, node in enumerate(graph.nodes):
        label = "\\n".join(map(_dot_text, filter(None, [*node.lines, node.note])))
        lines.append(
            f'  n{number} [label="{label}", tooltip="{_dot_text(node.formula)}", '
            f'style="{_DOT_NODES[node.kind]}", fillcolor="{_FILLS[node.kind]}"];'
        )
    lines += [
        f"  n{source} -> n{target}{_DOT_EDGES[kind]};" for source, target, kind in graph.edges
    ]
    return "\n".join([*lines, "}"])


def _dot_text(text: str) -> str:
    """Graphviz reads both backslash escapes and HTML entities in a quoted string."""
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def as_svg(graph: Graph) -> str:
    corners = _layout(graph)
    width = max((x + _WIDTH for x, _ in corners), default=0) + _GAP
    placed = list(zip(graph.nodes, corners, strict=True))
    height = max((y + _height(node) for node, (_, y) in placed), default=0) + _GAP
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
        'font-size="13" text-anchor="middle">',
        '<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" '
        'orient="auto"><path d="M0 0L8 4L0 8z" fill="#555"/></marker>',
        '<rect width="100%" height="100%" fill="#fff"/>',
        *(_svg_edge(edge, placed) for edge in graph.edges),
        *(_svg_node(node, *corner) for node, corner in placed),
        "</svg>",
    ])  # fmt: skip


def _height(node: Node) -> int:
    return _LINE * (len(node.lines) + bool(node.note)) + 2 * _PADDING


def _layout(graph: Graph) -> list[tuple[int, int]]:
    """Each node's top left corner: in the column before its nearest user, level with its users."""
    users: defaultdict[int, list[int]] = defaultdict(list)
    for edge in graph.edges:
        users[edge.source].append(edge.target)
    depths: dict[int, int] = {}
    columns: defaultdict[int, list[int]] = defaultdict(list)
    for number in reversed(range(len(graph.nodes))):
        depths[number] = max((depths[user] + 1 for user in users[number]), default=0)
        columns[depths[number]].append(number)
    corners = [(0, 0)] * len(graph.nodes)
    for depth in range(len(columns)):
        left, top = _GAP + (len(columns) - 1 - depth) * (_WIDTH + _GUTTER), _GAP
        levels = {n: round(fmean([corners[u][1] for u in users[n]] or [0])) for n in columns[depth]}
        for number in sorted(levels, key=lambda each: (levels[each], each)):
            top = max(top, levels[number])
            corners[number] = (left, top)
            top += _height(graph.nodes[number]) + _GAP
    return corners


def _svg_node(node: Node, left: int, top: int) -> str:
    rows = [(line, "") for line in node.lines]
    rows += [(node.note, ' font-size="11" fill="#555"')] * bool(node.note)
    texts = "".join(
        f'<text x="{left + _WIDTH // 2}" y="{top + _PADDING + _LINE * row - 4}"{style}>'
        f"{escape(text)}</text>"
        for row, (text, style) in enumerate(rows, 1)
    )
    return (
        f'<g><title>{escape(node.formula)}</title><rect x="{left}" y="{top}" width="{_WIDTH}" '
        f'height="{_height(node)}" fill="{_FILLS[node.kind]}" stroke="#333"'
        f"{_SVG_NODES[node.kind]}/>{texts}</g>"
    )


def _svg_edge(edge: Edge, placed: list[tuple[Node, tuple[int, int]]]) -> str:
    (source, (left, top)), (target, (end, end_top)) = placed[edge.source], placed[edge.target]
    start, y, end_y = left + _WIDTH, top + _height(source) // 2, end_top + _height(target) // 2
    bend = _GUTTER // 2
    path = f"M{start} {y}C{start + bend} {y} {end - bend} {end_y} {end} {end_y}"
    return f'<path d="{path}" fill="none" stroke="#555" {_SVG_EDGES[edge.kind]}/>'
