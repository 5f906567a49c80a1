"""Encrypting what is kept where others can write: in a cookie, or in the table of sign-ins."""

import json
import re
import secrets
from base64 import urlsafe_b64encode
from typing import Any

from cryptography.fernet import Fernet, InvalidToken

from ...domain.framing import frame
from ...infrastructure.crypto.keys import MissingKey
from ..context import Context

_ENCRYPTED = re.compile(r"([0-9]{1,9})\.([A-Za-z0-9_-]+)")


class Cipher:
    """Fernet, which also authenticates, under a key derived from the venue's tag key.

    A process that has no keys makes one up, so only it can read what it wrote.
    """

    def __init__(self, context: Context, purpose: str) -> None:
        self._context = context
        self._label = frame(b"croupier-sign-in-v1", purpose.encode())
        self._own_key = secrets.token_bytes(32) if context.keyless else None

    def _fernet(self, key_id: int) -> Fernet:
        key = self._own_key or self._context.keys.mac("tag", key_id, self._label)
        return Fernet(urlsafe_b64encode(key))

    def encrypt(self, value: Any) -> str:
        key_id = 0 if self._own_key else self._context.keys.current("tag")
        token = self._fernet(key_id).encrypt(json.dumps(value).encode())
        return f"{key_id}.{token.decode().rstrip('=')}"

    def decrypt(self, text: str, most_seconds: int | None = None) -> Any:
        """None if it is forged, too old, or was made for another purpose or venue."""
        match = _ENCRYPTED.fullmatch(text)
        if not match:
            return None
        padded = match[2] + "=" * (-len(match[2]) % 4)
        try:
            return json.loads(self._fernet(int(match[1])).decrypt(padded, most_seconds))
        except (InvalidToken, MissingKey):
            return None
