"""Draws ratios as an SVG chart of horizontal bars."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

WIDTH, LEFT, LONGEST, ROW, TOP = 720, 270, 300, 26, 48


@dataclass(frozen=True)
class Bar:
    group: str
    label: str
    ratio: float
    note: str


def bar_chart(title: str, bars: Sequence[Bar]) -> str:
    unit = LONGEST / max(bar.ratio for bar in bars)
    parts = [f'<text x="16" y="28" font-weight="bold">{escape(title)}</text>']
    y = TOP - ROW // 2
    for previous, bar in zip([None, *bars], bars, strict=False):
        if previous is None or previous.group != bar.group:
            y += ROW // 2
            parts.append(f'<text x="16" y="{y + 14}" font-family="monospace">{escape(bar.group)}</text>')
        length = round(unit * bar.ratio)
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{escape(bar.label)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{length}" height="{ROW - 7}" fill="#2f6fb3"/>',
            f'<text x="{LEFT + length + 8}" y="{y + 14}">{escape(bar.note)}</text>',
        ]
        y += ROW
    level = round(LEFT + unit)
    parts += [
        f'<line x1="{level}" x2="{level}" y1="{TOP - 6}" y2="{y}" stroke="#222" stroke-dasharray="4 3"/>',
        f'<text x="{level}" y="{y + 16}" text-anchor="middle">the library</text>',
    ]
    frame = f'viewBox="0 0 {WIDTH} {y + 28}" width="{WIDTH}" font-family="sans-serif" font-size="14" fill="#222"'
    background = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', background, *parts, "</svg>", ""])
