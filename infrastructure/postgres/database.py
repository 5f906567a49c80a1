"""Connections to one venue's schema, and PostgreSQL's failures in Croupier's terms."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from eventsourcing.persistence import IntegrityError
from eventsourcing.postgres import PostgresDatastore
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row, tuple_row

from ...domain.refusal import BadInput
from ..errors import Unavailable
from .connections import VenueConnection

Connection = psycopg.Connection[Any]
Parameters = Mapping[str, Any] | Sequence[Any] | None

_POOL_SIZE = 24
_CONNECT_SECONDS = 10
#: Left to itself, PostgreSQL reads a whole table wherever that touches fewer pages than an index.
_PLAN_BY_ROWS = (
    b"SET LOCAL enable_seqscan = off; SET LOCAL seq_page_cost = 0.01; "
    b"SET LOCAL random_page_cost = 0.01"
)
_STREAMED_ROWS = 2000
#: A host that loses power closes nothing, and the system's defaults would wait for hours.
_SILENCE = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}


class NotPermitted(Unavailable):
    """This database user, or this server, cannot do that: a read-only role, or a replica."""


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except (errors.InsufficientPrivilege, errors.ReadOnlySqlTransaction) as error:
        raise NotPermitted("database_forbids", f"PostgreSQL refused: {_cause(error)}") from error
    except psycopg.IntegrityError as error:
        raise IntegrityError(_cause(error)) from error
    except (psycopg.OperationalError, psycopg.InterfaceError) as error:
        raise Unavailable("database_unavailable", f"PostgreSQL: {_cause(error)}") from error
    except psycopg.InternalError as error:
        # psycopg raises its own, with no code, when a dying server and a pooler both report it.
        if error.sqlstate and not isinstance(error, errors.IdleInTransactionSessionTimeout):
            raise
        raise Unavailable("database_unavailable", f"PostgreSQL: {_cause(error)}") from error
    except psycopg.DataError as error:
        if error.sqlstate:
            raise
        raise BadInput("bad_request", f"a value cannot be sent: {_cause(error)}") from error
    except (errors.UndefinedTable, errors.UndefinedFunction, errors.UndefinedColumn) as error:
        raise Unavailable("schema_damaged", f"PostgreSQL: {_cause(error)}") from error


def _cause(error: psycopg.Error) -> str:
    # The primary message alone: the detail can quote a row.
    return error.diag.message_primary or " ".join(str(error).split())


def parameters_of(url: str) -> dict[str, Any]:
    """Everything that the URL says, ``sslmode`` and several hosts included."""
    try:
        given = conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        # libpq's own message may quote the password.
        raise BadInput(
            "bad_database_url", "CROUPIER_DATABASE_URL must look like postgresql://user@host/name"
        ) from None
    defaults = {"connect_timeout": _CONNECT_SECONDS, "application_name": "croupier"}
    return {**defaults, **_SILENCE, **given, "client_encoding": "UTF8"}


def connect(url: str, schema: str = "pg_catalog") -> Connection:
    with translated():
        connection = VenueConnection.connect(**parameters_of(url))
        connection.work_in(schema)
    return connection


def _is_alive(connection: Connection) -> bool:
    try:
        connection.execute(b"", prepare=False)
    except psycopg.OperationalError:
        connection.close()
    return not connection.closed


class Database(PostgresDatastore):
    """eventsourcing's datastore, opened from a whole URL. Rows are tuples unless asked for."""

    def __init__(self, url: str, schema: str) -> None:
        self.url, self.schema = url, schema
        super().__init__(
            "",
            "",
            "",
            "",
            "",
            connect_timeout=_CONNECT_SECONDS,
            pool_size=1,
            max_overflow=_POOL_SIZE - 1,
            schema=schema,
            originator_id_type="text",
        )
        self.pool.kwargs, self.pool.connection_class = parameters_of(url), VenueConnection
        # Give up soon: a long back-off would keep the pool empty after the server is back.
        self.pool.reconnect_timeout = 1

    def after_connect_func(self) -> Callable[[Any], None]:
        schema = self.schema
        return lambda connection: connection.work_in(schema)

    def register_type_adapters(self) -> None:
        """The insert takes plain arrays, so there is no composite type to look up."""

    @contextmanager
    def get_connection(self) -> Iterator[Connection]:
        with translated():
            self.pool.open()
            # The pool's own check backs off after each dead connection, so a handful left by a
            # restart would use up its time limit while the server is well.
            for left in range(_POOL_SIZE, -1, -1):
                with self.pool.connection() as connection:
                    if not left or _is_alive(connection):
                        yield connection
                        return

    def connect(self) -> Connection:
        """A connection outside the pool, for a writer or a long read."""
        return connect(self.url, self.schema)

    def rows(self, query: bytes, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        with self.get_connection() as connection:
            return connection.cursor(row_factory=tuple_row).execute(query, parameters).fetchall()

    def dicts(self, query: bytes, parameters: Parameters = None) -> list[dict[str, Any]]:
        """Planned afresh each time, so that a filter left null costs nothing."""
        with self.get_connection() as connection:
            cursor = connection.cursor(row_factory=dict_row)
            return cursor.execute(query, parameters, prepare=False).fetchall()

    def stream(
        self, query: bytes, parameters: Parameters = None, *, fewest_rows: bool = False
    ) -> Iterator[dict[str, Any]]:
        """Any number of rows, in bounded memory. ``fewest_rows`` suits a small part of history."""
        with (
            self.get_connection() as connection,
            connection.transaction(),
            connection.cursor("streamed", row_factory=dict_row) as cursor,
        ):
            if fewest_rows:
                connection.execute(_PLAN_BY_ROWS, prepare=False)
            cursor.itersize = _STREAMED_ROWS
            yield from cursor.execute(query, parameters)
