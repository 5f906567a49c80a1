"""Witnesses' keys and cosignatures, in C2SP's ``tlog-cosignature`` format, with Ed25519."""

import re
from base64 import b64encode
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from ...domain.refusal import BadInput
from .checkpoints import (
    ID_BYTES,
    KEY,
    PUBLIC_BYTES,
    VerifierKey,
    from_base64,
    signature_line,
    split_note,
)

_COSIGNATURE = b"\x04"
#: Some witnesses publish their key under the type of a plain Ed25519 key.
_PLAIN = b"\x01"
_TIME_BYTES = 8
_LINE_BYTES = ID_BYTES + _TIME_BYTES + 64
#: The last second of the year 9999, after which a time cannot be written as a date.
_LAST_SECOND = 253_402_300_799


@dataclass(frozen=True, slots=True)
class Cosignature:
    """A good cosignature: when the witness made it, and its signature line with the newline."""

    time: datetime
    line: str


@dataclass(frozen=True, slots=True)
class WitnessKey:
    name: str
    public: bytes

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _COSIGNATURE + self.public).digest()[:ID_BYTES]

    def cosignature(self, note: str) -> Cosignature | None:
        """This witness's earliest good cosignature on a signed note. Other lines are ignored."""
        body, signatures = split_note(note)
        # Times are big-endian and follow the id, so the earliest sorts first.
        for data in sorted({data for name, data in signatures if name == self.name}):
            if len(data) != _LINE_BYTES or data[:ID_BYTES] != self.id:
                continue
            seconds = int.from_bytes(data[ID_BYTES : ID_BYTES + _TIME_BYTES])
            signature = data[ID_BYTES + _TIME_BYTES :]
            verifier = VerifierKey(self.name, self.public)
            if 0 < seconds <= _LAST_SECOND and verifier.verifies(
                signature, _message(body, seconds)
            ):
                time = datetime.fromtimestamp(seconds, UTC)
                return Cosignature(time, signature_line(self.name, data))
        return None

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_COSIGNATURE + self.public).decode()}"


class Cosigner:
    """A witness's private key. ``secret`` is the 32 bytes of an Ed25519 seed."""

    def __init__(self, name: str, secret: bytes) -> None:
        if not (name.isprintable() and re.fullmatch(r"[^\s+]+", name)):
            raise BadInput(
                "bad_witness_name",
                "a witness's name has no space and no +; one such as example.org/witness is usual",
            )
        self._private = Ed25519PrivateKey.from_private_bytes(secret)
        self.key = WitnessKey(name, self._private.public_key().public_bytes_raw())

    def cosign(self, body: str, seconds: int) -> str:
        """The signature line, with its newline, for a note's body at a POSIX time."""
        signature = self._private.sign(_message(body, seconds).encode())
        return signature_line(
            self.key.name, self.key.id + seconds.to_bytes(_TIME_BYTES) + signature
        )


def read_witness_key(text: str) -> WitnessKey:
    """Parse ``NAME+ID+BASE64``, whether it was published with the type 0x04 or 0x01."""
    match = KEY.fullmatch(text) if text.isprintable() else None
    data = from_base64(match[3]) if match else b""
    if not match or len(data) != 1 + PUBLIC_BYTES or data[:1] not in (_COSIGNATURE, _PLAIN):
        raise BadInput("bad_witness_key", "the witness's key is not Ed25519, as NAME+ID+BASE64")
    key = WitnessKey(match[1], data[1:])
    published = key if data[:1] == _COSIGNATURE else VerifierKey(key.name, key.public)
    if match[2] not in (key.id.hex(), published.id.hex()):
        raise BadInput("bad_witness_key", "the witness's key is garbled: it does not match its id")
    return key


def _message(body: str, seconds: int) -> str:
    return f"cosignature/v1\ntime {seconds}\n{body}"
