"""Signed checkpoints, in C2SP's ``tlog-checkpoint`` and ``signed-note`` formats, with Ed25519."""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ...domain.refusal import BadInput
from .merkle import HASH_BYTES

#: The longest note, and the longest list of keys, in characters.
MAX_LENGTH = 200_000

PUBLIC_BYTES = 32
ID_BYTES = 4
#: A public key's name, id and base64. Base64 may itself hold a ``+``.
KEY = re.compile(r"([^\s+]+)\+([0-9a-f]{8})\+(\S+)")

_ED25519 = b"\x01"
_ORIGIN = re.compile(r"croupier/([0-9a-f]{32})/([1-9][0-9]{0,8})")
_SIZE = re.compile(r"0|[1-9][0-9]{0,17}")
_SIGNATURE = re.compile(r"— ([^\s+]+) (\S+)")


def key_name(venue_id: str) -> str:
    return f"croupier/{venue_id}"


def origin_of(venue_id: str, epoch: int) -> str:
    return f"{key_name(venue_id)}/{epoch}"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """The first ``size`` events of a venue's log hash to ``root``."""

    origin: str
    size: int
    root: bytes

    @property
    def venue_id(self) -> str:
        return self.origin.split("/")[1]

    @property
    def epoch(self) -> int:
        """1 at first. It rises each time the venue records that sealed events were lost."""
        return int(self.origin.split("/")[2])


@dataclass(frozen=True, slots=True)
class VerifierKey:
    name: str
    public: bytes

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.public).digest()[:ID_BYTES]

    def verifies(self, signature: bytes, text: str) -> bool:
        try:
            Ed25519PublicKey.from_public_bytes(self.public).verify(signature, text.encode())
        except InvalidSignature:
            return False
        return True

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.public).decode()}"


class Signer:
    """One of a venue's ``seal`` keys."""

    def __init__(self, venue_id: str, secret: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(secret)
        self.key = VerifierKey(key_name(venue_id), self._private.public_key().public_bytes_raw())

    def sign_text(self, text: str) -> str:
        """A signed note of any text that ends with a newline."""
        signature = self.key.id + self._private.sign(text.encode())
        return f"{text}\n{signature_line(self.key.name, signature)}"

    def sign(self, checkpoint: Checkpoint) -> str:
        root = b64encode(checkpoint.root).decode()
        return self.sign_text(f"{checkpoint.origin}\n{checkpoint.size}\n{root}\n")


def read_keys(text: str) -> list[VerifierKey]:
    """Parse public keys, one a line, as ``croupier keys public`` prints them."""
    advice = "give the lines that `croupier keys public` prints"
    if len(text) > MAX_LENGTH:
        raise BadInput("bad_public_key", f"this is too long for a list of keys; {advice}")
    keys = []
    for number, line in enumerate(_lines(text), 1):
        if not line:
            continue
        match = KEY.fullmatch(line) if line.isprintable() else None
        data = from_base64(match[3]) if match else b""
        if not match or len(data) != 1 + PUBLIC_BYTES or data[:1] != _ED25519:
            raise BadInput("bad_public_key", f"line {number} is not an Ed25519 key; {advice}")
        keys.append(VerifierKey(match[1], data[1:]))
        if keys[-1].id.hex() != match[2]:
            raise BadInput("bad_public_key", f"the key on line {number} is garbled; {advice}")
    if not keys:
        raise BadInput("bad_public_key", f"there is no key; {advice}")
    return keys


def parse_note(text: str) -> Checkpoint:
    """Parse a checkpoint without checking its signature."""
    return _checkpoint(split_note(text)[0])


def open_note(text: str, keys: Sequence[VerifierKey]) -> Checkpoint:
    """Parse a checkpoint, which one of these keys must have signed for its own venue."""
    return parse_note(own_note(text, keys))


def own_note(text: str, keys: Sequence[VerifierKey]) -> str:
    """The note as the venue issued it, without added whitespace or others' signatures."""
    name = key_name(parse_note(text).venue_id)
    if all(key.name != name for key in keys):
        raise BadInput("other_venue", f"the checkpoint is of {name}, and the key is another's")
    body, signatures = _verified(text, [key for key in keys if key.name == name])
    return f"{body}\n{signatures}"


def with_origin_signature(text: str, keys: Sequence[VerifierKey]) -> str:
    """The venue's own note, with each signature repeated under the name of the origin.

    Witnesses and policies expect a log's key to be named as its origin, and a venue's keys are
    named without the epoch. Ed25519 does not sign the name, so no private key is needed.
    """
    note, origin = own_note(text, keys), parse_note(text).origin
    renamed = {key.id: VerifierKey(origin, key.public) for key in keys}
    return note + "".join(
        signature_line(origin, renamed[signature[:ID_BYTES]].id + signature[ID_BYTES:])
        for _, signature in split_note(note)[1]
    )


def open_text(text: str, keys: Sequence[VerifierKey]) -> str:
    """The text of any signed note, if one of these keys signed it."""
    return _verified(text, keys)[0]


def _verified(text: str, keys: Sequence[VerifierKey]) -> tuple[str, str]:
    body, signatures = split_note(text)
    known, good = {(key.name, key.id): key for key in keys}, ""
    for name, signature in dict.fromkeys(signatures):
        if key := known.get((name, signature[:ID_BYTES])):
            if not key.verifies(signature[ID_BYTES:], body):
                raise BadInput(
                    "bad_signature", "the note does not match its signature: it has been altered"
                )
            good += signature_line(name, signature)
    if not good:
        raise BadInput(
            "unknown_signer",
            "none of the keys signed the note; if the venue has rotated its key, get the new one",
        )
    return body, good


def signature_line(name: str, signature: bytes) -> str:
    return f"— {name} {b64encode(signature).decode()}\n"


def _lines(text: str) -> list[str]:
    """Split into lines, dropping any byte-order mark, carriage returns and outer spaces."""
    return [line.strip() for line in text.removeprefix("\ufeff").strip().split("\n")]


def from_base64(text: str) -> bytes:
    """The bytes, or none at all unless the text is their one standard encoding."""
    try:
        data = b64decode(text, validate=True)
    except ValueError:
        return b""
    return data if b64encode(data).decode() == text else b""


def _malformed(why: str) -> BadInput:
    return BadInput("bad_checkpoint", f"{why}; give all that `croupier checkpoint` printed")


def split_note(text: str) -> tuple[str, list[tuple[str, bytes]]]:
    """A note's body, and each signature line's name and bytes. Nothing is verified."""
    if len(text) > MAX_LENGTH:
        raise _malformed(f"a note has at most {MAX_LENGTH:,} characters")
    body, blank, rest = "\n".join(_lines(text)).rpartition("\n\n")
    if not blank or re.search("[\x00-\x09\x0b-\x1f\ud800-\udfff]", body + rest):
        raise _malformed("a note is plain text, an empty line and a signature")
    signatures = []
    for line in rest.split("\n"):
        match = _SIGNATURE.fullmatch(line)
        signature = from_base64(match[2]) if match else b""
        if not match or len(signature) <= ID_BYTES:
            raise _malformed("a signature is an em dash, a key's name and base64, on one line")
        signatures.append((match[1], signature))
    return body + "\n", signatures


def _checkpoint(body: str) -> Checkpoint:
    lines = body.removesuffix("\n").split("\n")
    if len(lines) < 3 or not all(lines):
        raise _malformed("a checkpoint has an origin, a size and a root, each on its own line")
    if not _ORIGIN.fullmatch(lines[0]):
        raise _malformed("the first line is not a venue's origin")
    if not _SIZE.fullmatch(lines[1]):
        raise _malformed("the second line is not a number of events")
    if len(root := from_base64(lines[2])) != HASH_BYTES:
        raise _malformed("the third line is not a SHA-256 hash in base64")
    return Checkpoint(lines[0], int(lines[1]), root)
