"""A venue's keys: one series for each purpose, kept outside the database."""

import logging
import re
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from ...domain.refusal import Refusal
from .. import private_files
from ..errors import Unavailable
from ..postgres.database import NotPermitted
from .fingerprints import Fingerprints, KnownKey

#: ``tag`` authenticates events, ``shoe`` encrypts seeds, ``request`` hashes requests and derives
#: tokens, and ``seal`` signs checkpoints.
Purpose = Literal["tag", "shoe", "request", "seal"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)

#: Whether a key made what the venue holds under that purpose and id, or None if it holds nothing.
Trial = Callable[[Purpose, int, bytes], bool | None]

_KEY_BYTES = 32
_log = logging.getLogger("croupier.keys")


class MissingKey(Unavailable):
    """A key that the venue has used is not there. No new key can stand in for it."""


class UnknownKey(MissingKey):
    """The venue never had a key with that id, so whatever names it is forged."""


class Keyring:
    """Keys are files named ``PURPOSE-ID.key``, each checked against its fingerprint before use.

    The venue's newest key signs, and every key of the venue still checks.
    """

    def __init__(self, folder: Path, fingerprints: Fingerprints, trial: Trial) -> None:
        self.folder = folder
        self._fingerprints, self._trial = fingerprints, trial
        self._keys: dict[tuple[Purpose, int], bytes] = {}
        self._macs: dict[tuple[Purpose, int], HMAC] = {}
        #: The newest ids when this process first asked, so a rotation elsewhere does not stop it.
        self._newest: dict[Purpose, int] = {}
        self._current: dict[Purpose, int] = {}

    def create(self, purposes: Iterable[Purpose] = PURPOSES) -> None:
        """Make the first keys. A file that a crash or a restore left unenrolled is taken up."""
        for purpose in purposes:
            if not self._path(purpose, 1).exists():
                self._make(purpose, 1)
            self._fingerprints.enrol(purpose, 1, self.unchecked(purpose, 1))

    def rotate(self, purpose: Purpose) -> int:
        """Add a key. Other processes take it up when they next start.

        The file is written before it is enrolled, so the venue never has a key that nobody holds.
        A file with the next id, left by a crash or by a restore of the database, is that key.
        """
        newest = _newest_id(self._known(), purpose)
        if not self.is_lost(purpose, newest):
            self.key(purpose, newest)
        key_id = newest + 1
        path = self._path(purpose, key_id)
        if is_new := not path.exists():
            self._make(purpose, key_id)
        try:
            if not self._fingerprints.enrol(purpose, key_id, self.unchecked(purpose, key_id)):
                why = f"another host has just made {path.name}; copy it to {self.folder}"
                raise Refusal("key_exists", why)
        except (Refusal, NotPermitted):
            # After any other error the enrolment may have committed, so the file must stay.
            if is_new:
                path.unlink()
            raise
        self._current[purpose] = key_id
        return key_id

    def enrol_files(self, *, unused_too: bool) -> None:
        """Enrol each file that proves to be the venue's key. A wrong one is refused when used.

        ``unused_too`` is for keys that were made before fingerprints, and have made nothing yet.
        """
        self.key("tag", 1)
        for purpose in PURPOSES:
            for key_id in self.ids(purpose):
                try:
                    self.key(purpose, key_id)
                except UnknownKey:
                    with suppress(MissingKey):
                        key = self.unchecked(purpose, key_id)
                        if unused_too and self._trial(purpose, key_id, key) is None:
                            self._fingerprints.enrol(purpose, key_id, key)
                except MissingKey as error:
                    _log.warning("%s", error)

    def declare_lost(self, key_id: int) -> None:
        """Record that no host has this shoe key, so that its shoes may be abandoned."""
        try:
            self.key("shoe", key_id)
        except UnknownKey as error:
            raise Refusal(error.code, error.message) from None
        except MissingKey:
            self._fingerprints.declare_shoe_key_lost(key_id)
        else:
            raise Refusal("key_not_lost", f"{self._path('shoe', key_id)} is the venue's key")

    def is_lost(self, purpose: Purpose, key_id: int) -> bool:
        known = self._known().get((purpose, key_id))
        return known is not None and known.lost

    def ids(self, purpose: Purpose) -> list[int]:
        """The ids of the files here, whether or not they are the venue's keys."""
        try:
            names = [path.name for path in self.folder.iterdir()]
        except OSError:
            return []
        found = (re.fullmatch(rf"{purpose}-([0-9]{{1,9}})\.key", name) for name in names)
        return sorted(int(match[1]) for match in found if match)

    def current(self, purpose: Purpose) -> int:
        if purpose not in self._current:
            if not self._newest:
                self._known()
            key_id = self._newest[purpose]
            for later in [found for found in self.ids(purpose) if found > key_id]:
                try:
                    self.key(purpose, later)
                    key_id = later
                except UnknownKey:
                    _log.warning(
                        "%s is not used, because the venue does not know it. If a restore or a "
                        "crash undid its rotation, `croupier keys rotate %s` takes it up",
                        self._path(purpose, later),
                        purpose,
                    )
            self.key(purpose, key_id)
            self._current[purpose] = key_id
        return self._current[purpose]

    def key(self, purpose: Purpose, key_id: int) -> bytes:
        if (purpose, key_id) not in self._keys:
            self._keys[purpose, key_id] = self._checked(purpose, key_id)
        return self._keys[purpose, key_id]

    def _known(self) -> dict[tuple[str, int], KnownKey]:
        known = self._fingerprints.known()
        self._newest = self._newest or {name: _newest_id(known, name) for name in PURPOSES}
        return known

    def _checked(self, purpose: Purpose, key_id: int) -> bytes:
        known = self._known().get((purpose, key_id))
        unknown = UnknownKey("unknown_key", f"the venue has no {purpose} key {key_id}")
        if known is None and key_id not in self.ids(purpose):
            raise unknown
        key = self.unchecked(purpose, key_id)
        if known and known.fingerprint:
            is_right = known.fingerprint == self._fingerprints.of(purpose, key_id, key)
        else:
            fits = self._trial(purpose, key_id, key)
            if known is None and not fits:
                raise unknown
            is_right = fits is not False
            with suppress(NotPermitted):  # A reader leaves the enrolment to a writer.
                is_right = is_right and self._fingerprints.enrol(purpose, key_id, key)
        if not is_right:
            wrong = f"{self._path(purpose, key_id)} is not this venue's {purpose} key {key_id}"
            raise MissingKey("key_wrong", f"{wrong}; {_advice(purpose, key_id)}")
        return key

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

    def unchecked(self, purpose: Purpose, key_id: int) -> bytes:
        """What the file holds, which may not be the venue's key. Never write with it."""
        path, advice = self._path(purpose, key_id), _advice(purpose, key_id)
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


def _newest_id(known: dict[tuple[str, int], KnownKey], purpose: Purpose) -> int:
    return max((key_id for name, key_id in known if name == purpose), default=1)


def _advice(purpose: Purpose, key_id: int) -> str:
    advice = "restore it from a backup or another host, or point CROUPIER_HOME at this venue's keys"
    if purpose == "shoe":
        return f"{advice}. If it is lost for good, run `croupier keys rotate shoe --lost {key_id}`"
    return advice
