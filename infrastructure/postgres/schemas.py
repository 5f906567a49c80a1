"""Venues as PostgreSQL schemas: finding them, migrating them, and their roles."""

import re
import secrets
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, get_args

from psycopg import errors, sql

from ...domain.refusal import BadInput, NotFound
from ...domain.venue.venue import VenueCreated
from ..errors import DamagedLog, Unavailable
from ..eventstore.bodies import decode
from ..eventstore.rows import Row, make_row, row_statements
from . import casework_schema, definitions
from .database import Connection, NotPermitted, translated
from .repair import repair

DatabaseRole = Literal["application", "auditor", "casework"]

_SQL = row_statements(__file__)
_PREFIX = "croupier_"
_MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9]*.sql"))
_OLDEST_SERVER = 150000
_LONGEST_NAME = 63


@dataclass(frozen=True)
class Found:
    schema: str
    charter: VenueCreated
    #: The stored first event, whose tag the caller checks once it has the keys.
    row: Row


def schema_of(venue: str) -> str:
    """``Casino Élysée`` lives in ``croupier_casino_elysee``."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", venue) if not unicodedata.combining(c))
    slug = re.sub(r"[\W_]+", "_", plain.casefold()).strip("_")
    if not slug or len((_PREFIX + slug).encode()) > _LONGEST_NAME:
        raise BadInput("bad_venue_name", "a venue's name needs from 1 to 54 letters or digits")
    return _PREFIX + slug


def list_schemas(connection: Connection) -> list[str]:
    """The schemas that hold a venue which this database user may read."""
    with translated():
        names = [name for (name,) in connection.execute(_SQL["list"])]
    return [name for name in names if has_events(connection, name)]


def has_events(connection: Connection, schema: str) -> bool:
    """A venue whose view of the log is missing or replaced counts, so that it can be mended."""
    with translated(), suppress(errors.UndefinedTable, errors.DataError), connection.transaction():
        if _run(connection, "has_events", schema=sql.Identifier(schema))[0][0]:
            return True
    return bool(definitions.check(connection, schema, ["records"]))


def choose(connection: Connection, venue: str | None) -> str:
    schemas = list_schemas(connection)
    names = ", ".join(schema.removeprefix(_PREFIX) for schema in schemas)
    if not schemas:
        raise NotFound("no_venue", "there is no venue yet; run `croupier demo` or `venue create`")
    if venue is None and len(schemas) > 1:
        raise BadInput("several_venues", f"choose one of {names} with --venue or CROUPIER_VENUE")
    if venue is not None and schema_of(venue) not in schemas:
        raise NotFound("unknown_venue", f"there is no venue {venue!r}; there is {names}")
    return schemas[0] if venue is None else schema_of(venue)


def describe(connection: Connection, schema: str, *, any_version: bool = False) -> Found:
    try:
        return _describe(connection, schema, any_version)
    except (DamagedLog, Unavailable, errors.ProgrammingError, errors.DataError) as error:
        # A later release may have changed these views, and a lost connection can check nothing.
        if getattr(error, "code", None) not in ("schema_ahead", "database_unavailable"):
            for difference in definitions.check(connection, schema, ["records", "schema_versions"]):
                advice = "run `croupier db migrate`"
                raise DamagedLog("wrong_schema", f"in {schema}, {difference}; {advice}") from error
        raise


def _describe(connection: Connection, schema: str, any_version: bool) -> Found:
    with translated():
        rows = _run(connection, "describe", schema=sql.Identifier(schema))
    if not rows:
        raise DamagedLog("missing_event", "event 1, which creates the venue, is missing")
    applied, *columns = rows[0]
    row = make_row(columns)
    if applied != len(_MIGRATIONS) and not any_version:
        raise _wrong_version(applied)
    charter = decode(row).event
    if not isinstance(charter, VenueCreated) or not re.fullmatch("[0-9a-f]{32}", charter.venue_id):
        raise DamagedLog("unreadable_event", f"event {row.id} does not describe a venue")
    return Found(schema, charter, row)


def _wrong_version(applied: int) -> Unavailable:
    if applied < len(_MIGRATIONS):
        return Unavailable("schema_behind", "the schema is out of date; run `croupier db migrate`")
    return Unavailable("schema_ahead", "a later release has migrated this venue; upgrade Croupier")


def migrate(connection: Connection, schema: str) -> list[str]:
    """Apply the missing migrations and mend the schema, in one transaction. Names what it did."""
    with translated(), connection.transaction():
        _check_server(connection)
        connection.execute(_SQL["lock"])
        _run(connection, "start", schema=sql.Identifier(schema))
        applied = _run(connection, "applied")[0][0]
        if applied > len(_MIGRATIONS):
            raise _wrong_version(applied)
        _apply(connection, applied, _MIGRATIONS)
        mended = []
        if applied and definitions.check(connection, schema):
            mended = repair(connection, schema, freshly_migrated(connection))
        _grant(connection, schema, "application")
        _grant(connection, schema, "auditor")
        _migrate_casework(connection, schema)
    repairs = [f"a repair of the {difference.part}" for difference in mended]
    return [path.stem for path in _MIGRATIONS[applied:]] + repairs


def _migrate_casework(connection: Connection, schema: str) -> None:
    """Every venue has a casework log, used or not, so that its presence says nothing."""
    _run(connection, "start", schema=sql.Identifier(casework_schema.name_for(schema)))
    _apply(connection, _run(connection, "applied")[0][0], casework_schema.MIGRATIONS)
    _grant(connection, schema, "casework")


def _apply(connection: Connection, applied: int, migrations: list[Path]) -> None:
    for number, path in enumerate(migrations[applied:], applied + 1):
        try:
            connection.execute(path.read_bytes())
        except (errors.FeatureNotSupported, errors.DependentObjectsStillExist) as error:
            raise Unavailable(
                "migration_blocked",
                f"{path.stem} cannot be applied: {error.diag.message_primary} "
                f"({error.diag.message_detail}). Drop that object, migrate, and make it again",
            ) from error
        connection.execute(_SQL["note"], (number, path.stem))


def freshly_migrated(connection: Connection) -> definitions.Definitions:
    """What the migrations make on this server, from a schema that is never committed."""
    schema = f"scratch_{secrets.token_hex(8)}"
    with translated(), connection.transaction(force_rollback=True):
        _run(connection, "start", schema=sql.Identifier(schema))
        _apply(connection, 0, _MIGRATIONS)
        return definitions.read(connection, schema)


def _check_server(connection: Connection) -> None:
    version, encoding, _ = _run(connection, "server")[0]
    if version < _OLDEST_SERVER:
        raise Unavailable("server_too_old", "Croupier needs PostgreSQL 15 or newer")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise Unavailable("wrong_encoding", f"the database is in {encoding}; create it in UTF8")


def role_name(connection: Connection, schema: str, role: DatabaseRole) -> str:
    """Roles belong to the whole server, so the name holds the database's as well as the venue's."""
    # No schema's name has two underscores in a row, so no two venues can come to share a role.
    stem = f"{_run(connection, 'server')[0][2]}__{schema.removeprefix(_PREFIX)}".encode()
    room = _LONGEST_NAME - len("_application")
    if len(stem) > room:
        stem = stem[: room - 9] + b"_" + sha256(stem).hexdigest()[:8].encode()
    return f"{stem.decode(errors='ignore')}_{role}"


def role_exists(connection: Connection, name: str) -> bool:
    return bool(connection.execute(_SQL["role_exists"], (name,)).fetchall()[0][0])


def _grant(connection: Connection, schema: str, role: DatabaseRole) -> None:
    name = role_name(connection, schema, role)
    if not role_exists(connection, name):
        try:
            with connection.transaction():
                connection.execute(sql.SQL("CREATE ROLE {}").format(sql.Identifier(name)))
        except errors.InsufficientPrivilege:
            return  # Once someone who may has made the role, admit or migrate grants to it.
    if role == "casework":
        own = sql.Identifier(casework_schema.name_for(schema))
        grants = sql.SQL(casework_schema.GRANT.decode())
        connection.execute(grants.format(schema=own, role=sql.Identifier(name)))
        return
    ours = definitions.expected_names()
    groups: dict[str, list[sql.Identifier]] = {"views": [], "projections": [], "append_only": []}
    for relation, group in _run(connection, "relations"):
        if group and relation in ours:
            groups[group].append(sql.Identifier(relation))
    _run(
        connection,
        f"grant_{role}",
        schema=sql.Identifier(schema),
        role=sql.Identifier(name),
        **{group: sql.SQL(", ").join(names) for group, names in groups.items()},
    )


def admit(connection: Connection, schema: str, role: DatabaseRole, login: str) -> str:
    """Make an existing PostgreSQL login a member of one of the venue's roles."""
    with translated(), connection.transaction():
        name = role_name(connection, schema, role)
        for needed in (name, login):
            if not role_exists(connection, needed):
                raise NotFound(
                    "unknown_database_role", f"create the role {needed} in PostgreSQL first"
                )
        home = casework_schema.name_for(schema) if role == "casework" else schema
        given = {"schema": home, "role": name, "login": login}
        if not (found := connection.execute(_SQL["admission"], given).fetchall()):
            raise _wrong_version(0)
        [(has_rights, is_owner, is_member)] = found
        # The role has no rights if it was made by hand, for an owner who may not create roles.
        if not has_rights:
            if not is_owner:
                raise NotPermitted(
                    "database_forbids",
                    f"the role {name} has no rights yet; run this as the owner of {schema}",
                )
            connection.execute(_SQL["lock"])
            _run(connection, "enter", schema=sql.Identifier(home))
            _grant(connection, schema, role)
        if not is_member:
            connection.execute(
                sql.SQL("GRANT {} TO {}").format(sql.Identifier(name), sql.Identifier(login))
            )
    return name


def drop(connection: Connection, schema: str) -> None:
    """Remove a schema and its roles. The caller has made sure that it is a simulation."""
    with translated(), connection.transaction():
        connection.execute(_SQL["lock"])
        for name in (schema, casework_schema.name_for(schema)):
            connection.execute(
                sql.SQL("DROP SCHEMA IF EXISTS {} CASCADE").format(sql.Identifier(name))
            )
        for role in get_args(DatabaseRole):
            name = role_name(connection, schema, role)
            if role_exists(connection, name):
                connection.execute(sql.SQL("DROP ROLE {}").format(sql.Identifier(name)))


def _run(connection: Connection, name: str, **parts: sql.Composable) -> list[Any]:
    cursor = connection.execute(sql.SQL(_SQL[name].decode()).format(**parts))
    return cursor.fetchall() if cursor.description else []
