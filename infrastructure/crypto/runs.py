"""The tree's hashes as rows of the database, each of which holds a run of neighbours."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

#: The most hashes in a row. The tables' constraints and verification's queries have it too.
LONGEST_RUN = 62


def leaf_runs(
    first: int, events: Sequence[int], hashes: Sequence[bytes]
) -> list[tuple[int, int, bytes]]:
    """Each run's first leaf, first event and hashes, for leaves numbered from ``first``."""
    return [
        (first + start, events[start], b"".join(hashes[start:end])) for start, end in _runs(events)
    ]


def node_runs(nodes: Iterable[tuple[int, int, bytes]]) -> list[tuple[int, int, bytes]]:
    """Each run's height, first place and hashes, given each node's height, place and hash."""
    runs = []
    for height, level in groupby(sorted(nodes), itemgetter(0)):
        _, places, hashes = zip(*level, strict=True)
        for start, end in _runs(places):
            runs.append((height, places[start], b"".join(hashes[start:end])))
    return runs


def _runs(numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The bounds of each slice whose numbers follow one another."""
    start = 0
    for end in range(1, len(numbers) + 1):
        if end in (len(numbers), start + LONGEST_RUN) or numbers[end] != numbers[end - 1] + 1:
            yield start, end
            start = end
