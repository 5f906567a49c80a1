"""A witness's key file: its public key on the first line, and its secret on the second."""

import secrets
from pathlib import Path

from ...domain.refusal import BadInput
from ..crypto.cosignatures import Cosigner, read_witness_key
from ..errors import Unavailable

MOST_NAME = 200

_SECRET_BYTES = 32


def generate(name: str) -> bytes:
    """The content of a file with a new key."""
    # A policy calls the witness by this name. There, # begins a comment and none is reserved.
    if len(name) > MOST_NAME or "#" in name or name == "none":
        raise BadInput(
            "bad_witness_name",
            f"a witness's name has up to {MOST_NAME} characters and no #, and is not `none`",
        )
    secret = secrets.token_bytes(_SECRET_BYTES)
    return f"{Cosigner(name, secret).key}\n{secret.hex()}\n".encode()


def read(path: Path) -> Cosigner:
    damaged = Unavailable("key_damaged", f"{path} is not a witness's key; restore it from a copy")
    try:
        public, secret = path.read_text(encoding="utf-8-sig").split()
        key = read_witness_key(public)
        cosigner = Cosigner(key.name, bytes.fromhex(secret))
    except OSError as error:
        raise Unavailable(
            "key_missing",
            f"cannot read {path}: {error.strerror}. For a new witness, run `croupier witness init`",
        ) from None
    except (ValueError, BadInput):
        raise damaged from None
    if cosigner.key != key:
        raise damaged
    return cosigner
