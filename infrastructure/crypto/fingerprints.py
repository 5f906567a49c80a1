"""The database's record of which keys are the venue's."""

from hashlib import sha256
from typing import NamedTuple

from ...domain.framing import frame
from ..postgres.database import Database
from ..postgres.sql import statements

_SQL = statements(__file__)
_LABEL = b"croupier-key-v1"


class KnownKey(NamedTuple):
    #: None for a key from before fingerprints were kept, until a host that has it enrols it.
    fingerprint: bytes | None
    lost: bool


class Fingerprints:
    def __init__(self, database: Database, venue_id: str) -> None:
        self._database, self._venue_id = database, venue_id

    def of(self, purpose: str, key_id: int, key: bytes) -> bytes:
        place = (self._venue_id.encode(), purpose.encode(), b"%d" % key_id)
        return sha256(frame(_LABEL, *place, key)).digest()

    def known(self) -> dict[tuple[str, int], KnownKey]:
        """The venue's keys as they are now, by purpose and id."""
        rows = self._database.rows(_SQL["known"], (self._venue_id,))
        return {
            (purpose, key_id): KnownKey(fingerprint, lost)
            for purpose, key_id, fingerprint, lost in rows
        }

    def enrol(self, purpose: str, key_id: int, key: bytes) -> bool:
        """False if another key has that id. Of two hosts that try at once, one wins."""
        fingerprint = self.of(purpose, key_id, key)
        if self._database.rows(_SQL["enrol"], (self._venue_id, purpose, key_id, fingerprint)):
            return True
        return self.known()[purpose, key_id].fingerprint == fingerprint

    def declare_shoe_key_lost(self, key_id: int) -> None:
        self._database.rows(_SQL["declare_lost"], (key_id,))
