"""SVG charts, drawn in the colour of the text: position and printed numbers carry the meaning.

They have attributes and no style, so they pass the pages' security policy and open anywhere.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from xml.etree import ElementTree

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator

from annotation.agreement import Statistic
from annotation.reports.wording import bounds, decimal
from core.text import printable

Series = Sequence[tuple[str, Statistic]]

_WIDTH = 680
_TOP = 40
_ROW = 24
_LETTER = 7.5
_LONGEST_NAME = 26
_LONGEST_LEGEND = 90
_SHADES = (0.04, 0.3, 0.14, 0.42)
_TICK = 0.25
_GRID = {"stroke_opacity": 0.15}
_DASHED = {"stroke_dasharray": "3 3", "stroke_opacity": 0.7}


def interval_chart(title: str, rows: Series, reference: float | None = None) -> SafeString:
    """One row a statistic, as a dot on its interval, and a dashed line at `reference`."""
    floor = axis_floor(statistic for _name, statistic in rows)
    left, right = _room_for(name for name, _statistic in rows) + 16, _WIDTH - 160
    bottom = _TOP + _ROW * len(rows)
    svg = _canvas(title, _WIDTH, bottom + 28)

    def x(value: float) -> float:
        return left + (value - floor) / (1 - floor) * (right - left)

    for tick in _ticks(floor):
        _line(svg, x(tick), _TOP, x(tick), bottom, **_GRID)
        _text(svg, decimal(tick), x(tick), bottom + 18, "middle", font_size=11)
    if reference is not None:
        _line(svg, x(reference), _TOP, x(reference), bottom, **_DASHED)
    for number, (name, statistic) in enumerate(rows):
        y = _TOP + _ROW * (number + 0.5)
        _text(svg, _short(name), left - 12, y + 4, "end")
        if numbers := _numbers(statistic):
            value, low, high = numbers
            _whisker(svg, (x(value), y), (x(low), y), (x(high), y))
            _text(svg, f"{decimal(value)} {bounds(statistic)}", right + 16, y + 4, "start")
        else:
            _text(svg, "—", right + 16, y + 4, "start")
    return _markup(svg)


def interval_bar(statistic: Statistic, floor: float, reference: float | None) -> SafeString:
    """A row of `interval_chart` alone, to stretch across the cell of a table."""
    svg = ElementTree.Element("svg", {"width": "100%", "height": "24", "aria-hidden": "true"})

    def x(value: float) -> str:
        return f"{2 + 96 * (value - floor) / (1 - floor):.1f}%"

    for tick in _ticks(floor):
        _line(svg, x(tick), 0, x(tick), 24, **_GRID)
    if reference is not None:
        _line(svg, x(reference), 0, x(reference), 24, **_DASHED)
    if numbers := _numbers(statistic):
        _whisker(svg, *((x(number), 12) for number in numbers))
    return _markup(svg)


def trend_chart(title: str, points: Series) -> SafeString:
    """Statistics from left to right, joined by a line. A name may hold line breaks."""
    floor = axis_floor(statistic for _name, statistic in points)
    left, bottom = 48, 210
    step = (_WIDTH - left) / len(points)
    svg = _canvas(title, _WIDTH, bottom + 42)

    def y(value: float) -> float:
        return bottom - (value - floor) / (1 - floor) * (bottom - _TOP)

    for tick in _ticks(floor):
        _line(svg, left, y(tick), _WIDTH, y(tick), **_GRID)
        _text(svg, decimal(tick), left - 8, y(tick) + 4, "end", font_size=11)
    previous = None
    for number, (name, statistic) in enumerate(points):
        x = left + step * (number + 0.5)
        for line, words in enumerate(name.splitlines()):
            _text(svg, words, x, bottom + 18 + 14 * line, "middle", font_size=11)
        numbers = _numbers(statistic)
        if numbers:
            _whisker(svg, *((x, y(each)) for each in numbers))
            if previous:
                _line(svg, x - step, y(previous[0]), x, y(numbers[0]), stroke_opacity=0.5)
        previous = numbers
    return _markup(svg)


def matrix_chart(
    title: str, names: Sequence[str], cells: Mapping[tuple[int, int], tuple[str, float]]
) -> SafeString:
    """A lower triangle. A cell, by row and column, has a text and a darkness from 0 to 1."""
    side, margin = 44, _room_for(names) + 12
    bottom = _TOP + side * len(names)
    svg = _canvas(title, max(margin + side * len(names) + 8, _LETTER * len(title)), bottom + margin)
    for number, name in enumerate(names):
        middle = side * (number + 0.5)
        _text(svg, _short(name), margin - 8, _TOP + middle + 4, "end")
        x, y = margin + middle + 4, bottom + 8
        if _LETTER * len(name) < side:
            _text(svg, name, x - 5, y + 8, "middle")
        else:
            _text(svg, _short(name), x, y, "end", transform=f"rotate(-90 {x} {y})")
        edge = _TOP + side * (number + 1) - 1
        _line(svg, margin, edge, margin + side * (number + 1), edge, **_GRID)
        left = margin + side * number - 1
        _line(svg, left, _TOP + side * number, left, bottom, **_GRID)
    for (row, column), (text, darkness) in cells.items():
        x, y = margin + side * column, _TOP + side * row
        _add(svg, "rect", x=x, y=y, width=side - 2, height=side - 2, fill_opacity=0.4 * darkness)
        _text(svg, text, x + side / 2 - 1, y + side / 2 + 3, "middle")
    return _markup(svg)


def share_chart(
    title: str, legend: Sequence[tuple[str, str]], rows: Sequence[tuple[str, Sequence[int]]]
) -> SafeString:
    """A bar for each row, cut in proportion to its counts, and its total.

    `legend` has a short mark and a name for each count. A part bears its mark where it fits.
    """
    left, right = _room_for(name for name, _counts in rows) + 16, _WIDTH - 64
    bottom = _TOP + _ROW * len(rows)
    svg = _canvas(title, _WIDTH, bottom + 36 + _ROW * len(legend))
    for tick in _ticks(0):
        _text(svg, decimal(tick), left + tick * (right - left), bottom + 14, "middle", font_size=11)
    for number, (name, counts) in enumerate(rows):
        x, y, total = left, _TOP + _ROW * number, sum(counts)
        _text(svg, _short(name), left - 12, y + 14, "end")
        _text(svg, f"n = {total}", right + 6, y + 14, "start", font_size=11)
        for place, count in enumerate(counts):
            if count:
                width = (right - left) * count / total
                _part(svg, place, legend[place][0], (x, y), width)
                x += width
    for place, (mark, name) in enumerate(legend):
        y = bottom + 32 + _ROW * place
        _part(svg, place, mark, (1, y), 40)
        _text(svg, Truncator(name).chars(_LONGEST_LEGEND), 50, y + 14, "start")
    return _markup(svg)


def _part(
    svg: ElementTree.Element, place: int, mark: str, corner: tuple[float, float], width: float
) -> None:
    (x, y), shade = corner, _SHADES[place % len(_SHADES)]
    outline = {"stroke": "currentColor", "stroke_width": 0.6}
    _add(svg, "rect", x=x, y=y, width=width, height=_ROW - 5, fill_opacity=shade, **outline)
    if _LETTER * len(mark) < width:
        _text(svg, mark, x + width / 2, y + 14, "middle", font_size=12)


def as_pdf(svg: str) -> bytes:
    """The chart as vectors, with its fonts embedded."""
    # Imported here, as it is large and few processes need it.
    import vl_convert

    return vl_convert.svg_to_pdf(svg)


def axis_floor(statistics: Iterable[Statistic]) -> float:
    """Return where an axis that ends at 1 must start: at 0, or lower to hold every interval."""
    lowest = min((statistic["low"] or 0 for statistic in statistics), default=0)
    return min(math.floor(lowest / _TICK), 0) * _TICK


def _ticks(floor: float) -> list[float]:
    return [_TICK * step for step in range(round(floor / _TICK), round(1 / _TICK) + 1)]


def _numbers(statistic: Statistic) -> tuple[float, float, float] | None:
    value, low, high = statistic["value"], statistic["low"], statistic["high"]
    return None if value is None or low is None or high is None else (value, low, high)


def _short(name: str) -> str:
    return Truncator(name).chars(_LONGEST_NAME)


def _room_for(names: Iterable[str]) -> float:
    return _LETTER * min(max(map(len, names), default=0) + 1, _LONGEST_NAME)


def _canvas(title: str, width: float, height: float) -> ElementTree.Element:
    size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
    svg = ElementTree.Element(
        "svg",
        {"font-family": "sans-serif", "font-size": "13", **size},
        xmlns="http://www.w3.org/2000/svg",
        viewBox="0 0 {width} {height}".format(**size),
        fill="currentColor",
        role="img",
    )
    _add(svg, "title").text = printable(title)
    _text(svg, title, 0, 16, "start")
    return svg


def _whisker(svg: ElementTree.Element, *points: tuple[Any, Any]) -> None:
    (x, y), low, high = points
    group = _add(svg, "g", **{"class": "estimate"}, fill="currentColor")
    _line(group, *low, *high, stroke_width=2, stroke_linecap="round")
    _add(group, "circle", cx=x, cy=y, r=4)


def _line(parent: ElementTree.Element, x1: Any, y1: Any, x2: Any, y2: Any, **more: Any) -> None:
    _add(parent, "line", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", **more)


def _text(
    svg: ElementTree.Element, text: str, x: float, y: float, anchor: str, **more: Any
) -> None:
    _add(svg, "text", x=x, y=y, text_anchor=anchor, **more).text = printable(text)


def _add(parent: ElementTree.Element, tag: str, **attributes: Any) -> ElementTree.Element:
    written = {
        name.replace("_", "-"): str(round(value, 2) if isinstance(value, float) else value)
        for name, value in attributes.items()
    }
    return ElementTree.SubElement(parent, tag, written)


def _markup(svg: ElementTree.Element) -> SafeString:
    # ElementTree has escaped every text and attribute.
    return mark_safe(ElementTree.tostring(svg, encoding="unicode"))
