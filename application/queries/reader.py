"""Everything that can be read, with the check and the record that each reading needs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

from ...domain.accounts.account import Account
from ...domain.events import Aggregate
from ...domain.refusal import BadInput, NotFound
from ...domain.table.bank import Bank
from ...domain.table.state import Table
from ...domain.venue.access import Activity
from ...domain.venue.staff import Staff
from ...projections.follower import Progress
from ..auth import privacy
from ..context import Context
from ..proof import sealing
from ..replay.story import replay
from ..reports.catalogue import definition_of, run_report
from ..reports.report import Report
from . import cases, table_feed, views
from .coup_records import find_coups
from .filters import CoupFilters, ReportFilters
from .shoe_story import shoe_story
from .views import View

A = TypeVar("A", bound=Aggregate)

#: More than this many identities in one look-up are recorded as "many".
_NAMED_LOOKUPS = 1000


class Reader(ABC):
    """A Casino reads by its access to the database, and a Session by its holder's roles."""

    _context: Context

    @abstractmethod
    def _permit(self, reading: str, about: str | None = None) -> str | None:
        """Raise Denied unless allowed. Returns the customer to whom the reading is confined."""

    @abstractmethod
    def _note(self, activity: Activity, subject: str) -> None: ...

    def venue(self) -> View:
        self._permit("venue")
        return self._context.charter.model_dump(mode="json")

    def tables(self) -> list[str]:
        """The name of every table that has ever opened."""
        self._permit("tables")
        return self._context.tables.names()

    def table(self, name: str, *, at: datetime | None = None, version: int | None = None) -> View:
        """A table now, or as it was at a time or a version."""
        only = self._permit("tables")
        if at is not None or version is not None:
            view = views.table_view(self._context, self._load(Table, name, at, version))
        else:
            with self._context.tables.current(name) as table:
                view = views.table_view(self._context, table)
        return privacy.table_for(only, view)

    def table_events(self, name: str, *, after: int = 0, limit: int = 1000) -> list[View]:
        """A table's events past a version, as the table itself could see them."""
        only = self._permit("tables")
        return table_feed.events_after(self._context, name, after, limit, only)

    def bank(
        self,
        table: str,
        tenure: int | None = None,
        *,
        at: datetime | None = None,
        version: int | None = None,
    ) -> View:
        """One tenure's bank: by default the table's latest at that time."""
        only = self._permit("tables")
        tenure = tenure or self._load(Table, table, at).tenures
        view = views.bank_view(self._context, self._load(Bank, f"{table}:{tenure}", at, version))
        return privacy.without_exclusions(view) if only else view

    def account(self, customer: str) -> View:
        self._permit("accounts", customer.strip().upper())
        return views.account_view(self._context, self._load(Account, customer))

    def customers(
        self, query: str = "", *, limit: int | None = None, after: str = ""
    ) -> list[View]:
        """Identities that hold every word of the query, whatever its case and accents."""
        self._permit("identities")
        matches = self._context.texts.search(query)
        later = (match for match in matches if (len(match[0]), match[0]) > (len(after), after))
        found = [{"customer": customer, **identity} for customer, identity in islice(later, limit)]
        seen = " ".join(str(view["customer"]) for view in found) or "none"
        self._note("identity_lookup", seen if len(found) <= _NAMED_LOOKUPS else "many")
        return found

    def staff(self) -> list[View]:
        self._permit("staff")
        return [
            {"staff": staff, "full_name": name, "roles": self._load(Staff, staff).roles}
            for staff, name in self._context.texts.staff_names().items()
        ]

    def coups(self, **filters: Any) -> Iterator[View]:
        """Coup records in the order played. docs/reading.md lists the filters."""
        wanted = CoupFilters(**filters)
        if only := self._permit("coups", wanted.customer):
            wanted = wanted.model_copy(update={"customer": only})
        return find_coups(self._context, wanted)

    def replay(self, coup: str) -> View:
        """One coup told from its events, and decided again."""
        return replay(self._context, coup, self._permit("coups"))

    def shoe(self, shoe: str) -> View:
        """A shoe's coups, its roads, and the proof of its shuffle."""
        self._permit("proof")
        return shoe_story(self._context, shoe)

    def disputes(self, **filters: Any) -> list[View]:
        self._permit("cases")
        return cases.find_disputes(self._context, cases.DisputeFilters(**filters))

    def dispute(self, dispute: str) -> View:
        """A dispute with its notes and corrections."""
        self._permit("cases")
        return cases.dispute_file(self._context, dispute)

    def corrections(self, **filters: Any) -> list[View]:
        self._permit("cases")
        return cases.find_corrections(self._context, cases.CorrectionFilters(**filters))

    def correction(self, correction: str) -> View:
        """A correction with its preview by customer."""
        self._permit("cases")
        return cases.correction_file(self._context, correction)

    def report(self, name: str, *, export: bool = False, **filters: Any) -> Report:
        """Iterate over the result for its rows. With ``export``, taking it is recorded."""
        definition, wanted = definition_of(name), ReportFilters(**filters)
        if only := self._permit(definition.reading, wanted.customer):
            wanted = wanted.model_copy(update={"customer": only})
        report = run_report(self._context, definition, wanted)
        if export or definition.shows_identities:
            given = wanted.model_dump(mode="json", exclude_defaults=True)
            subject = " ".join([definition.name, *(f"{k}={v}" for k, v in given.items())])
            self._note("export" if export else "identity_lookup", subject)
        return report

    def checkpoint(self) -> str:
        """Seal everything so far, and give the signed note."""
        self._permit("proof")
        return sealing.seal(self._context)

    def public_key(self) -> str:
        """What checks this venue's checkpoints and evidence packs: one line a key."""
        self._permit("venue")
        return sealing.public_keys(self._context)

    def evidence(self, coup: str, *, checkpoint: str | None = None) -> bytes:
        """A coup's evidence pack, which is a zip. Taking it is recorded."""
        from ..proof.evidence.export import (
            export,  # Here, so that other commands start without Jinja2.
        )

        self._permit("proof")
        pack = export(self._context, coup, checkpoint)
        self._note("export", f"evidence {coup.strip().upper()}")
        return pack

    def verify(
        self,
        *,
        checkpoints: Sequence[str] = (),
        public_key: str | None = None,
        progress: Progress | None = None,
    ) -> View:
        """Check the whole venue from its events. It writes nothing."""
        from ..proof.verification.verify import verify

        self._permit("proof")
        return verify(
            self._context, checkpoints=checkpoints, public_key=public_key, progress=progress
        )

    def _load(
        self, kind: type[A], name: str, at: datetime | None = None, version: int | None = None
    ) -> A:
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
