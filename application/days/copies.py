"""The stored copies of prepared days' figures and records, each found by its hash."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...domain.days.closing_state import digest_of
from ...domain.days.figures import Figures, HashedRecord
from ...domain.days.record import DayRecord, encode
from ...infrastructure.errors import DamagedLog
from ...infrastructure.postgres.database import Connection
from ...infrastructure.postgres.sql import statements
from ..context import Context

_SQL = statements(__file__)


class Copies:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def keep(self, value: Figures | DayRecord) -> None:
        encoded = encode(value)
        self._connection.execute(_SQL["keep"], (digest_of(encoded), encoded))

    def has(self, digest: str) -> bool:
        return self._find(digest) is not None

    def figures(self, digest: str) -> Figures:
        return Figures.model_validate_json(self._encoded(digest))

    def record(self, digest: str) -> HashedRecord:
        return HashedRecord(DayRecord.model_validate_json(self._encoded(digest)), digest)

    def _find(self, digest: str) -> bytes | None:
        rows = self._connection.execute(_SQL["copy"], (digest,), binary=True)
        return next((copy for (copy,) in rows if digest_of(copy) == digest), None)

    def _encoded(self, digest: str) -> bytes:
        if found := self._find(digest):
            return found
        raise DamagedLog(
            "day_figures_lost",
            "the stored figures of a prepared day are missing or altered; "
            "`croupier rebuild` works them out again",
        )


@contextmanager
def copies_of(context: Context) -> Iterator[Copies]:
    with context.database.get_connection() as connection:
        yield Copies(connection)


def stored_figures(context: Context, digest: str | None) -> Figures | None:
    if digest is None:
        return None
    with copies_of(context) as copies:
        return copies.figures(digest)
