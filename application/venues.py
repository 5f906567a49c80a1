"""Creating, finding and migrating venues."""

import secrets
import shutil
from contextlib import suppress
from datetime import time
from zoneinfo import available_timezones

import iso4217

from ..domain.refusal import BadInput, Refusal
from ..domain.venue.venue import VenueCreated
from ..infrastructure.crypto.keys import MissingKey
from ..infrastructure.postgres import schemas
from ..infrastructure.postgres.database import connect
from ..infrastructure.settings import Settings
from .context import Clock, Context, check_simulation

_MAX_RETENTION_YEARS = 100
#: No ISO 4217 currency has more.
_MAX_CURRENCY_DIGITS = 4


def draft_charter(
    name: str,
    currency: str,
    time_zone: str,
    cutoff: str | time,
    retention_years: int,
    *,
    simulation: bool,
    currency_digits: int | None = None,
) -> VenueCreated:
    """Check a new venue's settings, and make the event that will record them."""
    schemas.schema_of(name)
    if not name.isprintable() or len(name) > 100:
        raise BadInput("bad_venue_name", "a venue's name is one line of at most 100 characters")
    currency = currency.strip().upper()
    digits = _currency_digits(currency, currency_digits)
    if time_zone not in available_timezones() - {"localtime"}:
        raise BadInput(
            "bad_time_zone", f"{time_zone[:60]!r} is not an IANA time zone, such as Europe/Paris"
        )
    if not 0 <= retention_years <= _MAX_RETENTION_YEARS:
        raise BadInput("bad_retention", f"retention is from 0 to {_MAX_RETENTION_YEARS} years")
    return VenueCreated(
        venue_id=secrets.token_hex(16),
        name=name.strip(),
        currency=currency,
        currency_digits=digits,
        time_zone=time_zone,
        cutoff=_cutoff(cutoff),
        simulation=simulation,
        retention_years=retention_years,
    )


def _currency_digits(code: str, chosen: int | None) -> int:
    """How many decimal places amounts have: those chosen, or else ISO 4217's."""
    try:
        standard = iso4217.Currency(code).exponent
    except ValueError:
        raise BadInput(
            "bad_currency", f"{code[:20]!r} is not a current ISO 4217 code, such as EUR"
        ) from None
    if standard is None:
        raise BadInput(
            "bad_currency", f"{code} has no minor unit in ISO 4217; name a currency, such as EUR"
        )
    if chosen is None:
        return standard
    if type(chosen) is not int or not 0 <= chosen <= _MAX_CURRENCY_DIGITS:
        raise BadInput(
            "bad_currency_digits", f"amounts have from 0 to {_MAX_CURRENCY_DIGITS} decimal places"
        )
    return chosen


def _cutoff(given: str | time) -> time:
    try:
        cutoff = time.fromisoformat(given.zfill(5)) if isinstance(given, str) else given
    except ValueError:
        cutoff = None
    if cutoff is None or cutoff.tzinfo or cutoff.second or cutoff.microsecond:
        raise BadInput("bad_cutoff", "the cut-off is a local time of day, such as 06:00")
    return cutoff


def prepare(
    settings: Settings, charter: VenueCreated, clock: Clock | None, seed: int | None
) -> Context:
    """Make the schema and the keys. The venue exists once its first event is in the log."""
    check_simulation(charter.simulation, clock, seed)
    url, schema = settings.url(), schemas.schema_of(charter.name)
    with connect(url) as connection:
        if schema in schemas.list_schemas(connection):
            raise Refusal("venue_exists", f"the venue {charter.name} exists already")
        schemas.migrate(connection, schema)
    context = Context(settings, url, schema, charter, clock=clock, seed=seed)
    context.keys.create()
    context.casework.make_first_key()
    return context


def find(
    settings: Settings, name: str | None, clock: Clock | None, seed: int | None, *, keyless: bool
) -> Context:
    url = settings.url()
    with connect(url) as connection:
        found = schemas.describe(connection, schemas.choose(connection, name or settings.venue))
    context = Context(
        settings, url, found.schema, found.charter, clock=clock, seed=seed, keyless=keyless
    )
    try:
        context.store.records.checked(found.row)
    except BaseException:
        context.store.close()
        raise
    return context


def list_venues(settings: Settings) -> list[VenueCreated]:
    with connect(settings.url()) as connection:
        return [
            schemas.describe(connection, schema, any_version=True).charter
            for schema in schemas.list_schemas(connection)
        ]


def migrate(settings: Settings) -> dict[str, list[str]]:
    """Bring every venue, or the one that is set, up to date. Gives the migrations applied."""
    with connect(settings.url()) as connection:
        found = schemas.list_schemas(connection)
        if settings.venue and found:
            found = [schemas.choose(connection, settings.venue)]
        applied = {schema: schemas.migrate(connection, schema) for schema in found}
        for schema in found:
            _enrol_keys(settings, schemas.describe(connection, schema), applied[schema])
    return applied


def _enrol_keys(settings: Settings, venue: schemas.Found, applied: list[str]) -> None:
    """If the keys are not on this host, each is enrolled when it is first used."""
    context = Context(settings, settings.url(), venue.schema, venue.charter)
    with context.store, suppress(MissingKey):
        context.keys.enrol_files(unused_too="0007_key_fingerprints" in applied)
        context.casework.make_first_key()


def admit(settings: Settings, role: schemas.DatabaseRole, login: str) -> str:
    with connect(settings.url()) as connection:
        return schemas.admit(connection, schemas.choose(connection, settings.venue), role, login)


def drop_simulation(settings: Settings, name: str) -> None:
    """Remove a simulation venue and its keys, if there is one. A real venue is never removed."""
    schema = schemas.schema_of(name)
    with connect(settings.url()) as connection:
        if schema not in schemas.list_schemas(connection):
            return
        charter = schemas.describe(connection, schema, any_version=True).charter
        if not charter.simulation:
            raise Refusal("not_a_simulation", f"the venue {name} is real, and is left as it is")
        schemas.drop(connection, schema)
    shutil.rmtree(settings.folder_of(charter.venue_id), ignore_errors=True)
