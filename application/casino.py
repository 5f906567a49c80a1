"""The library's entry: one venue, opened."""

import shutil
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any, Self, TypeVar

from ..domain.account import Account
from ..domain.bank import Bank
from ..domain.events import Aggregate
from ..domain.refusal import BadInput, NotFound, Refusal
from ..domain.staff import Staff
from ..domain.table.state import Table
from ..infrastructure.errors import DamagedLog
from ..infrastructure.settings import Settings
from ..projections.follower import Progress
from . import venues, views
from .allowed import allowed
from .commands.staff import FoundVenue
from .context import Clock, Context
from .coup_records import find_coups
from .filters import CoupFilters, ReportFilters
from .replay.story import replay
from .reports.catalogue import run_report
from .reports.report import Report
from .session import Session
from .tokens import THE_SYSTEM, actor_of, claim_of, holder_kind
from .views import View
from .writer import Writer

A = TypeVar("A", bound=Aggregate)


def _settings(home: str | Path | None, database_url: str | None) -> Settings:
    given = {"home": home, "database_url": database_url}
    return Settings(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]


class Casino:
    """One venue. Reading needs only access to the database; writing needs a token.

    Threads may share it. Close it, or use it in a ``with`` block.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._writer = Writer(context)

    @classmethod
    def create(
        cls,
        name: str,
        *,
        currency: str,
        time_zone: str,
        cutoff: str | time = "06:00",
        administrator: str = "Administrator",
        retention_years: int = 10,
        simulation: bool = False,
        home: str | Path | None = None,
        database_url: str | None = None,
        clock: Clock | None = None,
        seed: int | None = None,
    ) -> tuple[Self, str]:
        """Create a venue. Returns it with its first administrator's token, which is shown once."""
        charter = venues.draft_charter(
            name, currency, time_zone, cutoff, retention_years, simulation=simulation
        )
        founding = FoundVenue(full_name=administrator, grant=("administrator",))
        casino = cls(venues.prepare(_settings(home, database_url), charter, clock, seed))
        try:
            answer = Session(casino._context, casino._writer, THE_SYSTEM).do(founding)
        except (DamagedLog, Refusal):
            # Another creation won the race, and its first event has a tag from other keys.
            casino.close()
            shutil.rmtree(casino._context.folder)
            raise Refusal("venue_exists", f"the venue {name} exists already") from None
        except BaseException:
            casino.close()
            raise
        return casino, answer["token"]

    @classmethod
    def open(
        cls,
        name: str | None = None,
        *,
        home: str | Path | None = None,
        database_url: str | None = None,
        clock: Clock | None = None,
        seed: int | None = None,
        keyless: bool = False,
    ) -> Self:
        """Open a venue. ``keyless`` is for an auditor who reads without the venue's keys."""
        return cls(venues.find(_settings(home, database_url), name, clock, seed, keyless=keyless))

    def close(self) -> None:
        self._writer.close()
        self._context.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def sign_in(self, token: str) -> Session:
        session = Session(self._context, self._writer, claim_of(token))
        session.actor()
        return session

    def venue(self) -> View:
        return self._context.charter.model_dump(mode="json")

    def table(self, name: str, *, at: datetime | None = None, version: int | None = None) -> View:
        """A table now, or as it was at a time or a version."""
        if at is not None or version is not None:
            return views.table_view(self._context, self._load(Table, name, at, version))
        with self._context.tables.current(name) as table:
            return views.table_view(self._context, table)

    def allowed(self, table: str, person: str) -> list[View]:
        """The commands that a customer or member of staff could send to a table now."""
        actor = actor_of(self._load(holder_kind(person.upper()), person, None, None))
        with self._context.tables.current(table) as state:
            return allowed(self._context, state, actor, for_themselves=False)

    def tables(self) -> list[str]:
        """The name of every table that has ever opened."""
        return self._context.tables.names()

    def bank(
        self,
        table: str,
        tenure: int | None = None,
        *,
        at: datetime | None = None,
        version: int | None = None,
    ) -> View:
        """One tenure's bank: by default the table's latest at that time."""
        tenure = tenure or self._load(Table, table, at, None).tenures
        return views.bank_view(self._context, self._load(Bank, f"{table}:{tenure}", at, version))

    def account(self, customer: str) -> View:
        return views.account_view(self._context, self._load(Account, customer, None, None))

    def customers(self, query: str = "") -> Iterator[View]:
        """Identities that hold every word of the query, whatever its case and accents."""
        for customer, identity in self._context.texts.search(query):
            yield {"customer": customer, **identity}

    def staff(self) -> list[View]:
        return [
            {"staff": staff, "full_name": name, "roles": self._load(Staff, staff, None, None).roles}
            for staff, name in self._context.texts.staff_names().items()
        ]

    def coups(self, **filters: Any) -> Iterator[View]:
        """Coup records in the order played. docs/library.md lists the filters."""
        return find_coups(self._context, CoupFilters(**filters))

    def replay(self, coup: str) -> View:
        """One coup told from its events, and decided again."""
        return replay(self._context, coup)

    def report(self, name: str, **filters: Any) -> Report:
        """Iterate over the result for its rows."""
        return run_report(self._context, name, ReportFilters(**filters))

    def rebuild(self, progress: Progress | None = None) -> int:
        """Build the projections again from the log. Returns the position reached."""
        return self._context.follower.rebuild(progress)

    def _load(self, kind: type[A], name: str, at: datetime | None, version: int | None) -> A:
        if at is not None and (version is not None or at.tzinfo is None):
            raise BadInput("bad_request", "give a time with its offset, or a version, not both")
        name, aggregates = name.strip().upper(), self._context.aggregates
        if not name.isprintable():
            raise NotFound(f"unknown_{kind.kind}", f"there is no such {kind.kind}")
        found = (
            aggregates.load_as_of(kind, name, at) if at else aggregates.load(kind, name, version)
        )
        if not found.version:
            then = " at that point" if at or version is not None else ""
            raise NotFound(f"unknown_{kind.kind}", f"there is no {kind.kind} {name[:40]}{then}")
        if version is not None and found.version < version:
            raise NotFound("unknown_version", f"{kind.kind} {name} is at version {found.version}")
        return found
