"""Choosing the paper, the size of type and the columns' widths, so that every figure fits."""

from dataclasses import dataclass

from ...application.reports.report import Column
from .typesetter import Typesetter

#: In points.
MARGIN = 30
_A4_UPRIGHT, A4_WIDE, _A3 = (595.28, 841.89), (841.89, 595.28), (1190.55, 841.89)
_LARGEST, _COMFORTABLE, _SMALLEST = 8.0, 7.0, 6.0
#: In ems: the space between columns, the longest word of text kept whole, and a line of text that
#: is worth smaller type.
GAP, _LONGEST_WORD, _SHORT_LINE = 1.1, 16.0, 11.0


@dataclass(frozen=True)
class Layout:
    paper: tuple[float, float]
    size: float
    #: In ems, as is the gap between one column and the next.
    widths: list[float]
    gap: float


def lay_out(
    setter: Typesetter,
    columns: list[Column],
    rows: list[list[str]],
    smallest: tuple[float, float] = _A4_UPRIGHT,
    only: tuple[float, float] | None = None,
) -> Layout:
    """The paper is at least as wide as ``smallest``. Given ``only``, the type must fit that."""
    needs = [
        _needs(setter, column, [row[number] for row in rows])
        for number, column in enumerate(columns)
    ]
    least, most = (sum(widths) + GAP * len(columns) for widths in zip(*needs, strict=True))
    if most * _LARGEST <= _room(_A4_UPRIGHT):
        paper = _A4_UPRIGHT
    elif least * _SMALLEST <= _room(A4_WIDE):
        paper = A4_WIDE
    else:
        paper = (max(_A3[0], least * _SMALLEST + 2 * MARGIN), _A3[1])
    paper = only or max(paper, smallest)
    unwrapped = _room(paper) / most
    size = min(_LARGEST, unwrapped if unwrapped >= _COMFORTABLE else _room(paper) / least)
    spare = _room(paper) / size - least
    widths = [narrow for narrow, _ in needs]
    # Those that need little more are served first, so that as few columns as possible wrap.
    by_want = sorted((wide - narrow, number) for number, (narrow, wide) in enumerate(needs))
    for served, (want, number) in enumerate(by_want):
        given = min(want, spare / (len(columns) - served))
        widths[number] += given
        spare -= given
    return Layout(paper, size, widths, GAP + spare / max(1, len(columns) - 1))


def _room(paper: tuple[float, float]) -> float:
    return paper[0] - 2 * MARGIN


def _needs(setter: Typesetter, column: Column, cells: list[str]) -> tuple[float, float]:
    """The least width that the column can do with, and the width at which nothing wraps."""
    distinct = set(cells)
    whole = max(map(setter.width, distinct), default=0)
    # The last rows can be subtotals and the total, in bold.
    whole = least = max([whole, *(setter.width(cell, bold=True) for cell in cells[-3:])])
    if column.kind in ("id", "text") and whole > _SHORT_LINE:
        words = {word for cell in distinct for word in cell.split()}
        longest = max(map(setter.width, words), default=0)
        least = max(_SHORT_LINE, min(longest, _LONGEST_WORD))
    heading = max(setter.width(word, bold=True) for word in column.heading.split())
    return max(least, heading), max(whole, setter.width(column.heading, bold=True))
