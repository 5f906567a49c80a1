"""Putting a schema back as the migrations made it. No row, and nothing of a user's, is dropped."""

import psycopg
from psycopg import sql

from ..errors import DamagedLog
from .database import Connection
from .definitions import Definitions, Difference, compare, read
from .sql import statements

_SQL = statements(__file__)
#: One repair can need another first, as when a view reads a view that is missing too.
_MOST_PASSES = 10
_MOST_NAMED = 10

#: How to remove each kind of part that no migration made.
_REMOVE = {
    "constraint": "ALTER TABLE {parent} DROP CONSTRAINT {name}",
    "default": "ALTER TABLE {parent} ALTER {name} DROP DEFAULT",
    "not-null rule": "ALTER TABLE {parent} ALTER {name} DROP NOT NULL",
    "policy": "DROP POLICY {name} ON {parent}",
    "rule": "DROP RULE {name} ON {parent}",
    "setting": "ALTER TABLE {parent} DISABLE ROW LEVEL SECURITY",
    "trigger": "DROP TRIGGER {name} ON {parent}",
}
#: How to set each kind of part right, whether it is missing or changed.
_RESTORE = {
    "ban on statistics": "ALTER TABLE {parent} ALTER {name} SET {wanted}",
    "constraint": "ALTER TABLE {parent} DROP CONSTRAINT IF EXISTS {name}, "
    "ADD CONSTRAINT {name} {wanted}",
    "default": "ALTER TABLE {parent} ALTER {name} SET DEFAULT {wanted}",
    "function": "CREATE OR REPLACE FUNCTION {parent} {wanted}",
    "index": "DROP INDEX IF EXISTS {name}; {wanted}",
    "not-null rule": "ALTER TABLE {parent} ALTER {name} SET {wanted}",
    "sequence": "ALTER SEQUENCE {name} {wanted}",
    "table": "ALTER TABLE {name} SET {wanted}",
    "trigger": "DROP TRIGGER IF EXISTS {name} ON {parent}; {wanted}",
    "view": "CREATE OR REPLACE VIEW {name} {wanted}",
}


def repair(connection: Connection, schema: str, wanted: Definitions) -> list[Difference]:
    """Mend every difference and return them, or raise. It runs in a migration's transaction."""
    ours = {part.parent for part in wanted}
    first = left = compare(wanted, read(connection, schema, ours))
    obstacles: dict[Difference, str | None] = {}
    for _ in range(_MOST_PASSES):
        obstacles = {each: _mend(connection, each, ours) for each in left}
        before, left = left, compare(wanted, read(connection, schema, ours))
        if not left:
            return first
        if left == before:
            break
    named = "; ".join(f"{each} ({obstacles.get(each)})" for each in left[:_MOST_NAMED])
    raise DamagedLog(
        "wrong_schema",
        f"{schema} cannot be mended, and is left as it was: {named}. "
        "Put that right by hand or restore a backup, then run `croupier db migrate` again",
    )


def _mend(connection: Connection, difference: Difference, ours: set[str]) -> str | None:
    """Returns what stood in the way, if anything did."""
    part = difference.part
    template = (_REMOVE if difference.wanted is None else _RESTORE).get(part.kind)
    if part.kind == "table" and difference.found is None:
        return "its rows cannot be made up"
    if template is None:
        return "changing that could lose data, or work of your own"
    parent = sql.Identifier(part.parent).as_string(connection)
    statement = template.format(parent=parent, name=part.name, wanted=difference.wanted)
    obstacle = _attempt(connection, statement)
    if obstacle and part.kind == "view":
        # Replacing cannot take a column away. Without CASCADE, a user's view stops the drop.
        readers = [name for (name,) in connection.execute(_SQL["views_on"], (part.name,))]
        if views := ", ".join(name for name in readers if name.strip('"') in ours):
            return _attempt(connection, f"DROP VIEW {views}; {statement}")
    if obstacle and part.kind == "function":
        return _attempt(connection, f"DROP FUNCTION IF EXISTS {part.name}; {statement}")
    if part.kind == "function":
        # They hold what the wrong function returned.
        for (index,) in connection.execute(_SQL["indexes_on"], (part.name,)).fetchall():
            connection.execute(f"REINDEX INDEX {index}".encode())
    return obstacle


def _attempt(connection: Connection, statement: str) -> str | None:
    try:
        with connection.transaction():
            connection.execute(statement.encode())
    except psycopg.errors.DependentObjectsStillExist as error:
        return "; ".join(str(error.diag.message_detail).splitlines())
    except psycopg.DatabaseError as error:
        if connection.broken:
            raise
        # The primary message alone: the detail can quote a row.
        return error.diag.message_primary
    return None
