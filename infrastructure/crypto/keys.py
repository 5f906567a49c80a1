"""A venue's keys: one series for each purpose, kept outside the database."""

import re
import secrets
from pathlib import Path
from typing import Literal, get_args

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from .. import private_files
from ..errors import Unavailable

#: ``tag`` authenticates events, ``shoe`` encrypts seeds, ``request`` hashes requests and derives
#: tokens, and ``seal`` signs checkpoints.
Purpose = Literal["tag", "shoe", "request", "seal"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)

_KEY_BYTES = 32


class MissingKey(Unavailable):
    """A key that the venue has used is not there. No new key can stand in for it."""


class Keyring:
    """Keys are files named ``PURPOSE-ID.key``. The highest id signs; every id still checks."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._keys: dict[tuple[Purpose, int], bytes] = {}
        self._macs: dict[tuple[Purpose, int], HMAC] = {}
        self._current: dict[Purpose, int] = {}

    def create(self) -> None:
        """Make a new venue's first keys."""
        for purpose in PURPOSES:
            self._make(purpose, 1)

    def rotate(self, purpose: Purpose) -> int:
        """Add a key. Other processes take it up when they next start."""
        self._current.pop(purpose, None)
        key_id = self.current(purpose) + 1
        self._make(purpose, key_id)
        self._current[purpose] = key_id
        return key_id

    def ids(self, purpose: Purpose) -> list[int]:
        try:
            names = [path.name for path in self.folder.iterdir()]
        except OSError:
            return []
        found = (re.fullmatch(rf"{purpose}-([0-9]+)\.key", name) for name in names)
        return sorted(int(match[1]) for match in found if match)

    def current(self, purpose: Purpose) -> int:
        if purpose not in self._current:
            key_id = max(self.ids(purpose), default=1)
            self.key(purpose, key_id)
            self._current[purpose] = key_id
        return self._current[purpose]

    def key(self, purpose: Purpose, key_id: int) -> bytes:
        if (purpose, key_id) not in self._keys:
            self._keys[purpose, key_id] = self._read(self._path(purpose, key_id))
        return self._keys[purpose, key_id]

    def mac(self, purpose: Purpose, key_id: int, message: bytes) -> bytes:
        """HMAC-SHA-256. The key is prepared once, since every event passes here."""
        prepared = self._macs.get((purpose, key_id))
        if prepared is None:
            prepared = HMAC(self.key(purpose, key_id), SHA256())
            self._macs[purpose, key_id] = prepared
        mac = prepared.copy()
        mac.update(message)
        return mac.finalize()

    def _path(self, purpose: Purpose, key_id: int) -> Path:
        return self.folder / f"{purpose}-{key_id}.key"

    def _make(self, purpose: Purpose, key_id: int) -> None:
        content = secrets.token_hex(_KEY_BYTES) + "\n"
        private_files.write(self._path(purpose, key_id), content.encode())

    @staticmethod
    def _read(path: Path) -> bytes:
        advice = "restore it from a backup, or point CROUPIER_HOME at this venue's keys"
        try:
            key = bytes.fromhex(path.read_text())
        except OSError as error:
            raise MissingKey(
                "key_missing", f"cannot read the key {path} ({error.strerror}); {advice}"
            ) from None
        except ValueError:
            key = b""
        if len(key) != _KEY_BYTES:
            raise MissingKey("key_damaged", f"{path} is not a key; {advice}")
        return key
