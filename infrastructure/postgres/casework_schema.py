"""The schema of a venue's casework log. Only the role ``casework`` has any right in it."""

from pathlib import Path

from ..errors import Unavailable
from .database import Database
from .sql import statements

_SQL = statements(__file__)
_HERE = Path(__file__).parent

GRANT = _SQL["grant"]
MIGRATIONS = [
    _HERE / "migrations" / "0001_log.sql",
    _HERE / "migrations" / "0006_append.sql",
    *sorted((_HERE / "casework_migrations").glob("[0-9]*.sql")),
]


def name_for(venue_schema: str) -> str:
    """``croupier_demo`` has ``casework_demo``, which is no longer."""
    return "casework_" + venue_schema.partition("_")[2]


def was_ever_written(venue: Database) -> bool:
    """It goes by the table's size on disk, which PostgreSQL tells any login."""
    return bool(venue.rows(_SQL["holds_events"], (name_for(venue.schema),)))


def require_usable(venue: Database, database: Database) -> None:
    """What it raises depends on the installation alone, and never on what the log holds."""
    # Asked of the venue's pool: a connection made before the grant could go on hiding the schema.
    found = venue.rows(_SQL["may_use"], (database.schema,))
    if found and not found[0][0]:
        advice = "run `croupier db admit LOGIN --role casework`"
        raise Unavailable("casework_forbidden", f"this database login lacks a role; {advice}")
    applied = database.rows(_SQL["applied"])[0][0] if found else 0
    if applied < len(MIGRATIONS):
        raise Unavailable("schema_behind", "the schema is out of date; run `croupier db migrate`")
    if applied > len(MIGRATIONS):
        raise Unavailable("schema_ahead", "a later release has migrated it; upgrade Croupier")
