"""A connection that works in one venue's schema, whether or not a pooler lies in between."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

import psycopg
from psycopg import sql
from psycopg.abc import RV, PQGen
from psycopg.errors import Diagnostic
from psycopg.pq import TransactionStatus

#: The insert reads after taking its lock, which only READ COMMITTED shows afresh.
_ISOLATION = psycopg.IsolationLevel.READ_COMMITTED
_SETTINGS = {"timezone": "UTC", "datestyle": "ISO", "jit": "off", "client_min_messages": "warning"}
#: The function in PostgreSQL that waits for a standby. Its messages vary with the language.
_STANDBY_WAIT = "SyncRepWaitForLSN"


class VenueConnection(psycopg.Connection[Any]):
    """Behind a pooler such as PgBouncer, each transaction may get another client's session.

    There the settings are made again in every transaction and end with it, and every statement
    runs in a transaction. On a direct connection they are made once.
    """

    _each_transaction: sql.Composed | None = None
    #: The warnings that PostgreSQL stopped waiting for a standby.
    _unconfirmed: Sequence[str] = ()

    def work_in(self, schema: str) -> None:
        self.autocommit, self.isolation_level = True, _ISOLATION
        unconfirmed = self._unconfirmed = list[str]()
        self.add_notice_handler(partial(_note_unconfirmed, unconfirmed))
        with self.transaction():
            [(pid, commits)] = self.execute(
                "SELECT pg_backend_pid(), current_setting('synchronous_commit')", prepare=False
            ).fetchall()
        # An answer promises a durable commit, whatever the server's default.
        durable = "on" if commits == "off" else commits
        settings = _SETTINGS | {"search_path": schema, "synchronous_commit": durable}
        # A pooler gives its clients made-up process ids.
        if pid == self.info.backend_pid:
            settings["default_transaction_isolation"] = "read committed"
            self.execute(_setting("SESSION", settings))
        else:
            self._each_transaction = _setting("LOCAL", settings)
            self.prepare_threshold, self.cursor_factory = None, _PooledCursor

    def wait(self, gen: PQGen[RV], *interval: Any, **options: Any) -> RV:
        """If its wait for a standby is cancelled, PostgreSQL warns and reports a good commit.

        A failover could still lose that commit, so it counts as a lost connection.
        """
        result = super().wait(gen, *interval, **options)
        if self._unconfirmed:
            self.close()
            raise psycopg.OperationalError(self._unconfirmed[0])
        return result

    @property
    def is_idle(self) -> bool:
        return self.pgconn.transaction_status == TransactionStatus.IDLE

    @contextmanager
    def transaction(
        self, savepoint_name: str | None = None, force_rollback: bool = False
    ) -> Iterator[psycopg.Transaction]:
        settings = self._each_transaction if self.is_idle else None
        with super().transaction(savepoint_name, force_rollback) as transaction:
            if settings:
                self.execute(settings)
            yield transaction


def _note_unconfirmed(warnings: list[str], notice: Diagnostic) -> None:
    if notice.source_function == _STANDBY_WAIT:
        warnings.append(f"no standby confirmed the commit: {notice.message_primary}")


class _PooledCursor(psycopg.Cursor[Any]):
    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        connection = self.connection
        if query and isinstance(connection, VenueConnection) and connection.is_idle:
            with connection.transaction():
                return super().execute(query, params, **options)
        return super().execute(query, params, **options)


def _setting(scope: str, settings: dict[str, str]) -> sql.Composed:
    """Only SET statements: a query would fix the transaction's snapshot too soon for verify."""
    return sql.SQL("; ").join(
        sql.SQL("SET {} {} = {}").format(sql.SQL(scope), sql.Identifier(name), value)
        for name, value in settings.items()
    )
