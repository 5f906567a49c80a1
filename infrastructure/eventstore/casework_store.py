"""A venue's second eventsourcing Application, with a schema and a key of its own."""

from pathlib import Path

from ...domain.casework.registry import CASEWORK_EVENTS
from ..crypto.fingerprints import Fingerprints
from ..crypto.keys import Keyring
from ..errors import DamagedLog
from ..postgres import casework_schema
from ..postgres.database import Database
from ..postgres.texts import Texts
from .records import Records
from .rows import Row
from .store import Store

_LABEL = b"croupier-casework-v1"


class _CaseworkRecords(Records):
    def checked(self, row: Row) -> bytes:
        try:
            return super().checked(row)
        except DamagedLog as error:  # Its advice is for the venue's log.
            wrong = "does not match its tag: it was altered, moved or forged"
            raise DamagedLog(error.code, f"in the casework log, {row} {wrong}") from None


class CaseworkStore(Store):
    """One series of keys, ``tag``, both tags its events and hashes its requests."""

    def __init__(self, venue: Database, venue_id: str, key_folder: Path) -> None:
        database = Database(venue.url, casework_schema.name_for(venue.schema))
        self.texts = Texts(database)
        self._fingerprints = Fingerprints(database, venue_id)
        # Every key has had a fingerprint from the start, so none needs trying on the events.
        self.keys = Keyring(key_folder, self._fingerprints, _untried)
        super().__init__(database, _CaseworkRecords(venue_id, self.keys, _LABEL, CASEWORK_EVENTS))

    def make_first_key(self) -> None:
        """Does nothing if any host has made one, or if the log has events."""
        if not self._fingerprints.known() and not self.recorder.head():
            self.keys.create(["tag"])


def _untried(purpose: str, key_id: int, key: bytes) -> None:
    return None
