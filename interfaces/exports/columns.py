"""Text in aligned columns for a terminal, written as it comes."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from rich.cells import cell_len

#: Widths are taken from this many rows. A longer cell further down pushes its own row along.
_SAMPLE = 1000


def harmless(text: str) -> str:
    """Typed text cannot move the cursor, change colours or start a line of its own."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+", " ", text)


def aligned(
    headings: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[int] = ()
) -> Iterator[str]:
    """Lines of a table. ``right`` has the numbers of the columns that are set to the right."""
    safe = ([cell if cell.isprintable() else harmless(cell) for cell in row] for row in rows)
    sample = list(islice(safe, _SAMPLE))
    widths = [max(map(cell_len, column)) for column in zip(headings, *sample, strict=True)]
    for row in chain([headings, ["─" * width for width in widths]], sample, safe):
        cells = []
        for number, (cell, width) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (width - cell_len(cell))
            cells.append(gap + cell if number in right else cell + gap)
        yield "  ".join(cells).rstrip()
