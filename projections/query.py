"""A query on the projections: a statement of a .sql file, and the type of its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, Generic, TypeVar, cast

from ..infrastructure.postgres.database import Database
from ..infrastructure.postgres.sql import statements

RowT = TypeVar("RowT")

_GAME_AT = statements(__file__)["game_at"]
_TABLE_NAMES = b"(%b)" % statements(__file__)["table_names"]


def statements_of(module_file: str) -> dict[str, bytes]:
    """The statements of the module's .sql file, which may use ``{game_at(t.table_name, t.event)}``.

    It becomes the subquery in query.sql. PostgreSQL would not inline a function with that body.
    ``{table_names}`` becomes the other subquery there.
    """
    call = re.compile(rb"\{game_at\((\w+\.\S+), (\w+\.\S+)\)\}")
    return {
        name: call.sub(_game_at, text).replace(b"{table_names}", _TABLE_NAMES)
        for name, text in statements(module_file).items()
    }


def _game_at(call: re.Match[bytes]) -> bytes:
    return b"(%b)" % _GAME_AT.replace(b"{table}", call[1]).replace(b"{event}", call[2])


@dataclass(frozen=True)
class Scope:
    """What a report covers: the log up to a position, a period, and the filters that are set."""

    position: int
    first_day: date
    last_day: date
    table: str | None = None
    game: str | None = None
    customer: str | None = None
    banker: str | None = None
    account: str | None = None
    coup: str | None = None
    #: Kinds of transfer, separated by commas.
    kind: str | None = None
    transfer: str | None = None


@dataclass(frozen=True)
class Query(Generic[RowT]):
    """``row_type`` is a TypedDict of the columns that callers may use. A sum is a Decimal."""

    sql: bytes
    row_type: type[RowT]

    def __call__(self, database: Database, scope: Scope, **more: Any) -> Iterator[RowT]:
        """Stream the rows. The statement's parameters are the scope's fields, and ``more``."""
        is_one_day = scope.first_day == scope.last_day
        rows = database.stream(self.sql, vars(scope) | more, fewest_rows=is_one_day)
        return cast("Iterator[RowT]", rows)

    def fetch(self, database: Database, **parameters: Any) -> list[RowT]:
        """All the rows at once, for a result that is known to be small."""
        return cast("list[RowT]", database.dicts(self.sql, parameters))
