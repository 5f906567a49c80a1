"""The files of a day pack and their limits, as docs/guides/day-packs.md describes them."""

import json
import re
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import Self

from ....infrastructure.eventstore.rows import Row

#: The manifest's first line, which neither a checkpoint nor a coup's manifest can start with.
LABEL = "croupier-day-pack-v1"

LOG = "log.jsonl"
COPIES = "copies.jsonl"

MOST_DAYS = 366
MOST_PACKED = 4 * 2**30
MOST_UNPACKED = 32 * 2**30
LONGEST_LINE = 64 * 2**20

_DAY = r"2[0-9]{3}-[0-9]{2}-[0-9]{2}|19[0-9]{2}-[0-9]{2}-[0-9]{2}"
_MANIFEST = re.compile(
    rf"{LABEL}\nvenue ([0-9a-f]{{32}})\nfrom ({_DAY})\n"
    rf"leaves((?: [0-9]{{1,18}}){{2,{MOST_DAYS + 1}}})\n"
    r"((?:[0-9a-f]{64} [0-9]{1,18} [a-z.]{1,40}\n)*)"
)
_as_json = json.JSONEncoder(separators=(",", ":")).encode


@dataclass(frozen=True)
class DayManifest:
    venue_id: str
    first_day: date
    #: The size of the tree before the first day, and then at the end of each day.
    sizes: list[int]
    #: Each file's SHA-256 and size.
    files: dict[str, tuple[str, int]]

    @property
    def days(self) -> list[date]:
        return [self.first_day + timedelta(days=n) for n in range(len(self.sizes) - 1)]

    @classmethod
    def read(cls, text: str) -> Self | None:
        if not (match := _MANIFEST.fullmatch(text)):
            return None
        venue_id, day, leaves, listed = match.groups()
        sizes, lines = list(map(int, leaves.split())), map(str.split, listed.splitlines())
        files = {name: (hashed, int(size)) for hashed, size, name in lines}
        try:
            manifest = cls(venue_id, date.fromisoformat(day), sizes, files)
        except ValueError:
            return None
        return manifest if all(one <= later for one, later in pairwise(sizes)) else None

    def __str__(self) -> str:
        lines = (f"{hashed} {size} {name}\n" for name, (hashed, size) in sorted(self.files.items()))
        head = f"{LABEL}\nvenue {self.venue_id}\nfrom {self.first_day}\n"
        return f"{head}leaves {' '.join(map(str, self.sizes))}\n{''.join(lines)}"


def event_line(row: Row, position_before: int) -> bytes:
    """A position is written as the step from the one before, which compresses far better."""
    # A quarantined row's body need not be UTF-8.
    body = row.state.decode(errors="surrogateescape")
    fields = [row.id - position_before, row.originator_id, row.originator_version, row.topic, body]
    return _as_json(fields).encode() + b"\n"


def subtree_line(height: int, root: bytes) -> bytes:
    return _as_json([height, root.hex()]).encode() + b"\n"
