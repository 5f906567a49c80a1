"""The body of an ``add-checkpoint`` request, in C2SP's ``tlog-witness`` format."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import NamedTuple

from ...domain.refusal import BadInput

MOST_BYTES = 65_536
MOST_PROOF_LINES = 63

_OLD = re.compile(r"old (0|[1-9][0-9]{0,17})")
_HASH = re.compile(r"[A-Za-z0-9+/]{43}=")


class Submission(NamedTuple):
    #: The size that the sender believes the witness cosigned last.
    old: int
    proof: list[bytes]
    note: str

    @property
    def origin(self) -> str:
        return self.note.partition("\n")[0]


def read_submission(body: bytes) -> Submission:
    if len(body) > MOST_BYTES:
        raise BadInput("too_large", f"a request has at most {MOST_BYTES:,} bytes")
    try:
        text = body.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise BadInput("bad_request", "the request is not UTF-8 text") from None
    head, _, note = text.partition("\n\n")
    first, _, proof = head.partition("\n")
    if not (old := _OLD.fullmatch(first)):
        raise BadInput("bad_request", "the first line is not `old SIZE`")
    if "\n\n" not in note:
        raise BadInput("bad_request", "an empty line and a signed checkpoint must follow the proof")
    return Submission(int(old[1]), read_proof(proof), note)


def read_proof(text: str) -> list[bytes]:
    lines = text.split("\n") if text else []
    if len(lines) > MOST_PROOF_LINES:
        raise BadInput("bad_request", f"a proof has at most {MOST_PROOF_LINES} lines")
    for number, line in enumerate(lines, 1):
        if not _HASH.fullmatch(line):
            raise BadInput(
                "bad_request", f"line {number} of the proof is not a base64 SHA-256 hash"
            )
    return [b64decode(line) for line in lines]


def proof_text(proof: Iterable[bytes]) -> str:
    return "\n".join(b64encode(step).decode() for step in proof)
