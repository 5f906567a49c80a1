"""The bytes of an Angel Eye shoe as frames, each once, with a mark wherever some were lost."""

import re
from dataclasses import dataclass, field
from functools import reduce
from operator import xor

#: Start, sequence digit, type letter, data, end, checksum.
_FRAME = re.compile(rb"\x05(([0-9])([A-Za-z])([\x80-\xff]{0,2})\x03)([0-9A-F]{2})")
_LONGEST_FRAME = 8
_SEQUENCE_LENGTH = 9
POWER_ON = "S"


@dataclass(frozen=True, slots=True)
class Frame:
    sequence: int
    kind: str
    #: It may hold the face of a card that nobody has seen.
    data: bytes = field(default=b"", repr=False)


@dataclass(frozen=True, slots=True)
class Gap:
    """The sequence skipped. It wraps, so nine more may be missing, or a power-on."""

    missing: int


class Decoder:
    """Give it reads of any size. ``sequence`` and ``kind`` are those of the last frame heard."""

    def __init__(self, sequence: int | None = None, kind: str = "") -> None:
        self.sequence, self.kind = sequence, kind
        self.bad_checksums = 0
        self._data: bytes | None = None
        self._rest = b""

    def feed(self, data: bytes) -> list[Frame | Gap]:
        data, end = self._rest + data, 0
        found: list[Frame | Gap] = []
        for match in _FRAME.finditer(data):
            end = match.end()
            body, sequence, kind, content, checksum = match.groups()
            frame = Frame(int(sequence), kind.decode(), content)
            if reduce(xor, body) != int(checksum, 16):
                self.bad_checksums += 1
            elif not self._is_repeat(frame):
                if missing := self._missing_before(frame):
                    found.append(Gap(missing))
                found.append(frame)
                self.sequence, self.kind, self._data = frame.sequence, frame.kind, frame.data
        self._rest = data[max(end, len(data) - _LONGEST_FRAME + 1) :]
        return found

    def _is_repeat(self, frame: Frame) -> bool:
        # A decoder that continues from an earlier one is not told the data, which may be secret.
        same_data = self._data in (None, frame.data)
        return (frame.sequence, frame.kind) == (self.sequence, self.kind) and same_data

    def _missing_before(self, frame: Frame) -> int:
        if self.sequence is None or frame.kind == POWER_ON:
            return 0
        return (frame.sequence - self.sequence - 1) % _SEQUENCE_LENGTH


def has_frame(data: bytes) -> bool:
    return bool(Decoder().feed(data))
