"""The five roads: a shoe's results, laid out as the scoreboards show them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

ROWS = 6
TIE = "tie"
#: How many runs back each derived road looks.
DERIVED = {"big_eye_boy": 1, "small_road": 2, "cockroach_pig": 3}


@dataclass(frozen=True, slots=True)
class Entry:
    coup: str
    #: The winning hand or ``tie``; on a derived road, ``red`` or ``blue``.
    mark: str
    #: On the big road, the tied coups that mark this entry.
    ties: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Cell:
    """Columns and rows count from 1."""

    column: int
    row: int
    entry: Entry


def roads(results: Sequence[Entry]) -> dict[str, list[Cell]]:
    runs = _runs(_decided(results))
    return {
        "bead_plate": [Cell(n // ROWS + 1, n % ROWS + 1, entry) for n, entry in enumerate(results)],
        "big_road": _lay_out(runs),
        **{name: _lay_out(_runs(_derived(runs, back))) for name, back in DERIVED.items()},
    }


def _decided(results: Iterable[Entry]) -> list[Entry]:
    """A tie marks the latest decided coup, and opening ties the first."""
    decided: list[tuple[Entry, list[str]]] = []
    ties: list[str] = []
    for result in results:
        if result.mark == TIE:
            ties.append(result.coup)
            continue
        if decided:
            ties = []
        decided.append((result, ties))
    return [Entry(result.coup, result.mark, tuple(ties)) for result, ties in decided]


def _runs(entries: Iterable[Entry]) -> list[list[Entry]]:
    return [list(run) for _, run in groupby(entries, lambda entry: entry.mark)]


def _derived(runs: Sequence[Sequence[Entry]], back: int) -> Iterator[Entry]:
    length = {c: len(run) for c, run in enumerate(runs, 1)}
    for c, run in enumerate(runs, 1):
        for r, entry in enumerate(run, 1):
            if r == 1 and c >= back + 2:
                yield Entry(entry.coup, "red" if length[c - 1] == length[c - 1 - back] else "blue")
            elif r >= 2 and c >= back + 1:
                yield Entry(entry.coup, "blue" if length[c - back] == r - 1 else "red")


def _lay_out(runs: Iterable[Sequence[Entry]]) -> list[Cell]:
    taken: dict[tuple[int, int], Entry] = {}
    start = 1
    for run in runs:
        while (start, 1) in taken:
            start += 1
        column, row = start, 0
        for entry in run:
            if column > start or row == ROWS or (column, row + 1) in taken:
                column += 1
            else:
                row += 1
            taken[column, row] = entry
    return [Cell(column, row, entry) for (column, row), entry in taken.items()]
