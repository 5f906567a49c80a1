"""Trying a key that has no fingerprint yet on what the venue has made with a key of that id."""

import hmac
from contextlib import suppress

from ...domain.table.shoe_events import ShoeShuffled
from ...infrastructure.crypto.checkpoints import Signer
from ...infrastructure.crypto.keys import Purpose
from ...infrastructure.crypto.seeds import open_seed
from ...infrastructure.errors import DamagedLog
from ...infrastructure.eventstore.bodies import decode
from ...infrastructure.eventstore.records import Records
from ...infrastructure.eventstore.rows import make_row, row_statements
from ...infrastructure.postgres.database import Database

_SQL = row_statements(__file__)


def try_key(
    database: Database, venue_id: str, purpose: Purpose, key_id: int, key: bytes
) -> bool | None:
    """Whether it is the key that was used. None if there is nothing to try it on.

    A request key can never be tried, because the requests that it hashed are not kept.
    """
    if purpose == "tag":
        records = Records(venue_id, None)
        rows = map(make_row, database.rows(_SQL["tagged"], (key_id,)))
        fits = [row.tag == hmac.digest(key, records.record_of(row), "sha256") for row in rows]
        return any(fits) if fits else None
    if purpose == "seal":
        published = [text for (text,) in database.rows(_SQL["published"], (key_id,))]
        return str(Signer(venue_id, key).key) in published if published else None
    if purpose == "shoe" and (fits := _seeds_opened(database, venue_id, key_id, key)):
        # A wrong key may have sealed some seeds. The venue's is the one that opens most of them,
        # or in a tie the earliest.
        return 2 * sum(fits) + fits[0] > len(fits)
    return None


def _seeds_opened(database: Database, venue_id: str, key_id: int, key: bytes) -> list[bool]:
    opened = []
    wanted = (ShoeShuffled.topic, b'"sealed_seed":"%d:' % key_id)
    for row in map(make_row, database.rows(_SQL["shuffles"], wanted)):
        with suppress(DamagedLog):
            if isinstance(made := decode(row).event, ShoeShuffled):
                table = row.originator_id.partition(":")[2]
                opened.append(bool(open_seed(key, venue_id, table, made.shoe, made.sealed_seed)))
    return opened
