"""An event's record, which is the bytes that are tagged and sealed, and its tag."""

import hmac
from collections.abc import Mapping
from functools import lru_cache

from ...domain.events import Event, Recorded
from ...domain.framing import frame
from ...domain.registry import EVENTS
from ..crypto.keys import Keyring, MissingKey, UnknownKey
from ..errors import DamagedLog
from .bodies import decode, is_current
from .rows import Row

EVENT_LABEL = b"croupier-event-v1"


def missing_version(stream: str, version: int, before: int) -> DamagedLog:
    return DamagedLog(
        "missing_event", f"version {version} of {stream} is missing before event {before}"
    )


def _bad_tag(row: Row, wrong: str) -> str:
    return (
        f"{row} {wrong}. Run `croupier verify`;"
        f" if the row is junk, `croupier venue quarantine --event {row.id}` sets it aside"
    )


@lru_cache(1024)
def _framed(topic: str) -> bytes:
    return frame(topic.encode())


class UnknownKeyTag(DamagedLog):
    """A bad tag, under a key that the venue never had."""


class Records:
    """Builds one venue's records and, given its keys, tags them and checks their tags."""

    def __init__(
        self,
        venue_id: str,
        keys: Keyring | None,
        label: bytes = EVENT_LABEL,
        known: Mapping[str, type[Event]] = EVENTS,
    ) -> None:
        self._known = known
        self.venue_id = venue_id
        self.keys = keys
        self._start = frame(label, venue_id.encode())

    def record(self, stream: str, version: int, topic: str, body: bytes) -> bytes:
        """``frame`` of the six fields, written out because every event passes here."""
        name, number = stream.encode(), b"%d" % version
        return b"".join(
            (
                self._start,
                len(name).to_bytes(4),
                name,
                len(number).to_bytes(4),
                number,
                _framed(topic),
                len(body).to_bytes(4),
                body,
            )
        )

    def require_keys(self) -> Keyring:
        if self.keys is None:
            raise MissingKey("opened_without_keys", "open the venue with its keys to write to it")
        return self.keys

    def tag(self, record: bytes) -> tuple[int, bytes]:
        keys = self.require_keys()
        key_id = keys.current("tag")
        return key_id, keys.mac("tag", key_id, record)

    def record_of(self, row: Row) -> bytes:
        return self.record(row.originator_id, row.originator_version, row.topic, row.state)

    def checked(self, row: Row) -> bytes:
        """The row's record, if its tag is good or there are no keys to check it with."""
        stream, version, topic, state, _, key_id, tag, _ = row
        record = self.record(stream, version, topic, state)
        if self.keys is None:
            return record
        try:
            # A row without a key id was never tagged: it is forged, and no key is missing.
            if key_id > 0 and hmac.compare_digest(tag, self.keys.mac("tag", key_id, record)):
                return record
        except UnknownKey:
            wrong = f"is tagged with key {key_id}, which is not among this venue's keys"
            raise UnknownKeyTag("bad_tag", _bad_tag(row, wrong)) from None
        except MissingKey as error:
            raise MissingKey(error.code, f"{row} cannot be checked: {error.message}") from None
        wrong = "does not match its tag: it was altered, moved or forged"
        raise DamagedLog("bad_tag", _bad_tag(row, wrong))

    def has_good_tag(self, row: Row) -> bool:
        try:
            self.checked(row)
        except DamagedLog:
            return False
        return True

    def pass_over(self, row: Row) -> None:
        """Stop where ``read`` would at a bad tag, name or schema version, without parsing."""
        self.checked(row)
        if not is_current(row):
            decode(row)

    def read(self, row: Row) -> Recorded:
        self.checked(row)
        return decode(row, self._known)
