"""The files of a pack, as docs/guides/evidence.md describes them."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

#: The manifest's first line. No checkpoint starts with it, so a signed manifest and a signed
#: checkpoint cannot be mistaken for each other.
LABEL = "croupier-evidence-v1"

MANIFEST = "manifest.txt"
CHECKPOINT = "checkpoint.txt"
EVENTS = "events.jsonl"
CONSISTENCY = "consistency.jsonl"
PAGE = "coup.html"
#: Names the layout that the page was drawn in. Format 1's packs do not have this file.
LAYOUT = "layout.txt"

MOST_LINES = 250_000

_MANIFEST = re.compile(
    rf"{LABEL}\nvenue ([0-9a-f]{{32}})\ncoup ([A-Z0-9_-]{{1,60}})\n"
    r"((?:[0-9a-f]{64} [0-9]{1,18} [a-z.]{1,40}\n)*)"
)

Number = Annotated[int, Field(ge=0, lt=2**63)]
Name = Annotated[str, Field(pattern=r"^[!-~]{1,100}$")]


@dataclass(frozen=True)
class Manifest:
    venue_id: str
    coup: str
    #: Each file's SHA-256 and size.
    files: dict[str, tuple[str, int]]

    @classmethod
    def of(cls, venue_id: str, coup: str, files: Mapping[str, bytes]) -> Self:
        return cls(venue_id, coup, {name: fingerprint(data) for name, data in files.items()})

    @classmethod
    def read(cls, text: str) -> Self | None:
        if not (match := _MANIFEST.fullmatch(text)):
            return None
        lines = map(str.split, match[3].splitlines())
        return cls(match[1], match[2], {name: (hashed, int(size)) for hashed, size, name in lines})

    def __str__(self) -> str:
        lines = (f"{hashed} {size} {name}\n" for name, (hashed, size) in sorted(self.files.items()))
        return f"{LABEL}\nvenue {self.venue_id}\ncoup {self.coup}\n{''.join(lines)}"


def fingerprint(content: bytes) -> tuple[str, int]:
    return sha256(content).hexdigest(), len(content)


class ProofLine(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)

    proof: list[Annotated[str, Field(pattern=r"^[A-Za-z0-9+/]{43}=$")]] = Field(max_length=64)

    def hashes(self) -> list[bytes]:
        return [b64decode(step) for step in self.proof]


class EventLine(ProofLine):
    """A stored event, with the proof that it is leaf ``leaf`` under the pack's checkpoint."""

    #: Its position in the log. Used only in messages, since the proof does not cover it.
    event: Number
    leaf: Number
    stream: Name
    version: Number
    name: Name
    body: str


class ConsistencyLine(ProofLine):
    """The proof that the pack's checkpoint extends the venue's earlier one of ``size`` events."""

    size: Number


def in_base64(hashes: Iterable[bytes]) -> list[str]:
    return [b64encode(step).decode() for step in hashes]


def as_jsonl(lines: Iterable[ProofLine]) -> bytes:
    return "".join(line.model_dump_json() + "\n" for line in lines).encode()
