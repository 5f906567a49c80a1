"""Everything that can be read, with the check and the record that each reading needs."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import islice
from typing import Any, BinaryIO, TypeVar, cast

from ...domain.accounts.account import Account
from ...domain.events import Aggregate
from ...domain.exclusion.entries import Entry
from ...domain.guests.guest import Guest
from ...domain.refusal import BadInput, NotFound
from ...domain.table.bank import Bank
from ...domain.table.state import Table
from ...domain.venue.staff import Staff
from ...projections.follower import Progress
from ..auth import privacy
from ..auth.guards import Guard
from ..commands.exclusions import ImportExclusions
from ..context import Context
from ..days import views as day_views
from ..exclusion import views as register
from ..proof import sealing
from ..replay.story import replay
from ..replies.accounts import AccountView, CustomerIdentity
from ..replies.cases import CorrectionFile, CorrectionView
from ..replies.coups import CoupRecord
from ..replies.customer_data import CustomerData
from ..replies.customer_file import CustomerFile
from ..replies.days import DayBook, DaySummary, DayView
from ..replies.disputes import CorrectionNotice, DisputeFile, DisputeStatement, DisputeView
from ..replies.exclusions import EntryFile, EntryView, ImportPreview, MatchView, SafeguardsView
from ..replies.guests import GuestFile
from ..replies.markers import CreditFile
from ..replies.replays import Replay
from ..replies.shoes import ShoeView
from ..replies.staff import StaffMember
from ..replies.tables import BankView, TableEvent, TableView
from ..replies.venue import VenueView, Verification
from ..reports.catalogue import definition_of, run_report
from ..reports.report import Report
from . import cases, disputes, table_feed, views
from .coup_records import find_coups
from .customer_data import customer_data
from .customer_file import customer_file
from .dispute_statement import dispute_statement
from .filters import CoupFilters, ReportFilters
from .guest_file import guest_file
from .markers import credit_file
from .notices import correction_notice, customers_to_notify
from .past_tables import past_table
from .shoe_story import shoe_story

A = TypeVar("A", bound=Aggregate)

#: More than this many identities in one look-up are recorded as "many".
_NAMED_LOOKUPS = 1000


class Reader:
    """A Casino may read everything, and a Session what its holder's roles allow.

    ``context`` and ``guard`` are for Croupier's own interfaces, and may change in any release.
    """

    context: Context
    guard: Guard

    def venue(self) -> VenueView:
        self.guard.permit("venue")
        return views.venue_view(self.context)

    def tables(self) -> list[str]:
        """The name of every table that has ever opened."""
        self.guard.permit("tables")
        return self.context.tables.names()

    def table(
        self, name: str, *, at: datetime | None = None, version: int | None = None
    ) -> TableView:
        """A table now, or as it was at a time or a version."""
        only = self.guard.permit("tables")
        if at is not None or version is not None:
            view = views.table_view(self.context, self._load(Table, name, at, version))
        else:
            with self.context.tables.current(name) as table:
                view = views.table_view(self.context, table)
        return privacy.table_for(only, view)

    def table_events(self, name: str, *, after: int = 0, limit: int = 1000) -> list[TableEvent]:
        """A table's events past a version, without anything hidden from the table."""
        only = self.guard.permit("tables")
        return table_feed.events_after(self.context, name, after, limit, only)

    def bank(
        self,
        table: str,
        tenure: int | None = None,
        *,
        at: datetime | None = None,
        version: int | None = None,
    ) -> BankView:
        """One tenure's bank: by default the table's latest at that time."""
        only = self.guard.permit("tables")
        tenure = tenure or self._load(Table, table, at).tenures
        view = views.bank_view(self.context, self._load(Bank, f"{table}:{tenure}", at, version))
        return privacy.bank_for(only, view)

    def account(self, customer: str) -> AccountView:
        self.guard.permit("accounts", customer.strip().upper())
        return views.account_view(self.context, self._load(Account, customer))

    def customer_file(self, customer: str) -> CustomerFile:
        """An account with its money at tables, its holds, exclusions and changes of identity."""
        account = self.account(customer)
        return customer_file(self.context, account, self.guard)

    def customer_data(self, customer: str) -> CustomerData:
        """The answer to a customer's request for their own data. Taking it is recorded."""
        self.guard.permit("own_data", customer.strip().upper())
        account = self._load(Account, customer)
        self.guard.note("export", f"customer data {account.name}")
        return customer_data(self.context, account)

    def credit(self, customer: str) -> CreditFile:
        """A customer's credit line, and their outstanding markers."""
        self.guard.permit("accounts", customer.strip().upper())
        return credit_file(self.context, self._load(Account, customer))

    def guest(self, guest: str) -> GuestFile:
        """A guest's description, tables and identifications."""
        self.guard.permit("identities")
        found = self._load(Guest, guest)
        self._note_lookup([found.name])
        return guest_file(self.context, found, with_reasons=self.guard.allows("safeguards"))

    def customers(
        self, query: str = "", *, limit: int | None = None, after: str = ""
    ) -> list[CustomerIdentity]:
        """Identities that hold every word of the query, whatever its case and accents."""
        self.guard.permit("identities")
        matches = self.context.texts.search(query)
        later = (
            (name, identity)
            for name, identity in matches
            if (len(name), name) > (len(after), after)
        )
        found = [{"customer": customer, **identity} for customer, identity in islice(later, limit)]
        self._note_lookup([str(view["customer"]) for view in found])
        # An identity is stored as JSON, which the type checker cannot see into.
        return cast(list[CustomerIdentity], found)

    def safeguards(self, customer: str) -> SafeguardsView:
        """The entries and likely matches that bar a customer. ``customer_file`` has the history."""
        self.guard.permit("safeguards")
        return register.safeguards(self.context, self._load(Account, customer))

    def exclusions(self, query: str = "", **filters: Any) -> list[EntryView]:
        """Entries of the register. ``status="due"`` gives the ended terms and the removals."""
        self.guard.permit("exclusions")
        found = register.find_entries(self.context, register.EntryFilters(query=query, **filters))
        self._note_lookup([view["entry"] for view in found])
        return found

    def exclusion(self, entry: str) -> EntryFile:
        """One entry of the register, with its history."""
        self.guard.permit("exclusions")
        file = register.entry_file(self.context, self._load(Entry, entry))
        self._note_lookup([file["entry"]])
        return file

    def likely_matches(self) -> list[MatchView]:
        """The matches that wait for compliance, oldest first, with both people's details."""
        self.guard.permit("exclusions")
        found = register.likely_matches(self.context)
        self._note_lookup([name for view in found for name in (view["customer"], view["listed"])])
        return found

    def preview_exclusions(self, command: ImportExclusions) -> ImportPreview:
        """What importing a regulator's list would add, change and mark for removal."""
        self.guard.permit("exclusions")
        preview = register.import_preview(self.context, command.people, command.list_name)
        self._note_lookup([view["entry"] for view in preview["removed"]])
        return preview

    def _note_lookup(self, ids: Sequence[str]) -> None:
        seen = " ".join(ids) or "none"
        self.guard.note("identity_lookup", seen if len(ids) <= _NAMED_LOOKUPS else "many")

    def staff(self) -> list[StaffMember]:
        self.guard.permit("staff")
        names = self.context.texts.staff_names()
        people = [(self._load(Staff, staff), name) for staff, name in names.items()]
        return [
            {"staff": one.name, "full_name": name, "roles": list(one.roles), "removed": one.removed}
            for one, name in people
        ]

    def coups(self, **filters: Any) -> Iterator[CoupRecord]:
        """Coup records in the order played. docs/guides/reading.md lists the filters."""
        wanted = CoupFilters(**filters)
        if only := self.guard.permit("coups", wanted.customer):
            wanted = wanted.model_copy(update={"customer": only})
        return find_coups(self.context, wanted)

    def replay(self, coup: str) -> Replay:
        """One coup told from its events, and decided again."""
        return replay(self.context, coup, self.guard.permit("coups"))

    def shoe(self, shoe: str) -> ShoeView:
        """A shoe's coups, its roads, and the proof of its shuffle."""
        self.guard.permit("proof")
        return shoe_story(self.context, shoe)

    def disputes(self, **filters: Any) -> list[DisputeView]:
        self.guard.permit("cases")
        return disputes.find_disputes(self.context, disputes.DisputeFilters(**filters))

    def dispute(self, dispute: str) -> DisputeFile:
        """A dispute with its notes and corrections."""
        self.guard.permit("cases")
        return disputes.dispute_file(self.context, dispute)

    def dispute_statement(self, dispute: str, *, for_customer: bool = False) -> DisputeStatement:
        """A dispute with its money, coups and corrections. A customer's copy names nobody else."""
        return dispute_statement(self.context, self.dispute(dispute), for_customer=for_customer)

    def correction_notices(
        self, correction: str, customer: str | None = None
    ) -> list[CorrectionNotice]:
        """What a correction did to each customer whose money it moved, or to one."""
        self.guard.permit("cases")
        if customer:
            customers = [self._load(Account, customer).name]
        else:
            customers = customers_to_notify(self.context, correction)
        return [correction_notice(self.context, correction, one) for one in customers]

    def corrections(self, **filters: Any) -> list[CorrectionView]:
        self.guard.permit("cases")
        return cases.find_corrections(self.context, cases.CorrectionFilters(**filters))

    def correction(self, correction: str) -> CorrectionFile:
        """A correction with its preview by customer."""
        self.guard.permit("cases")
        return cases.correction_file(self.context, correction, self.guard)

    def report(self, name: str, *, export: bool = False, **filters: Any) -> Report:
        """Iterate over the result for its rows. With ``export``, taking it is recorded."""
        definition, wanted = definition_of(name), ReportFilters(**filters)
        if only := self.guard.permit(definition.reading, wanted.customer):
            wanted = wanted.model_copy(update={"customer": only})
        report = run_report(self.context, definition, wanted)
        if export or definition.shows_identities:
            given = wanted.model_dump(mode="json", exclude_defaults=True)
            subject = " ".join([definition.name, *(f"{k}={v}" for k, v in given.items())])
            self.guard.note("export" if export else "identity_lookup", subject)
        return report

    def days(self) -> list[DaySummary]:
        """Every gaming day up to that of the last event, oldest first."""
        self.guard.permit("reports")
        return day_views.list_days(self.context)

    def day(self, day: date | str) -> DayView:
        """A day's figures, counts and exceptions, and what stands between it and a signature."""
        self.guard.permit("reports")
        return day_views.day_view(self.context, day)

    def day_book(self, day: date | str) -> DayBook:
        """All that an ended day's book prints. A signed day's never changes."""
        self.guard.permit("reports")
        return day_views.day_book(self.context, day)

    def checkpoint(self) -> str:
        """Seal everything so far, and give the signed note with any witnesses' cosignatures."""
        self.guard.permit("proof")
        return self.context.cosigned(sealing.seal(self.context))

    def public_key(self) -> str:
        """What checks this venue's checkpoints and evidence packs: one line a key."""
        self.guard.permit("venue")
        return sealing.public_keys(self.context)

    def evidence(self, coup: str, *, checkpoint: str | None = None) -> bytes:
        """A coup's evidence pack, which is a zip. Taking it is recorded."""
        from ..proof.evidence.export import (
            export,  # Here, so that other commands start without Jinja2.
        )

        self.guard.permit("proof")
        pack = export(self.context, coup, checkpoint)
        self.guard.note("export", f"evidence {coup.strip().upper()}")
        return pack

    def day_pack(
        self,
        day: date | str,
        out: BinaryIO,
        *,
        until: date | str | None = None,
        checkpoint: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Write the pack of an ended day, or of the days up to ``until``. Taking it is recorded."""
        from ..proof.day_packs.export import prepare

        self.guard.permit("day_packs")
        days = ReportFilters.model_validate({"since": day, "until": until or day})
        first, last = days.first_day, days.last_day
        with prepare(self.context, first, last, checkpoint, progress) as write:
            self.guard.note("export", f"day pack {first}" + (f" to {last}" if last > first else ""))
            write(out)

    def verify(
        self,
        *,
        checkpoints: Sequence[str] = (),
        public_key: str | None = None,
        progress: Progress | None = None,
        day: date | str | None = None,
        since: date | str | None = None,
        policy: str | None = None,
    ) -> Verification:
        """Check the whole venue from its events, or one gaming day, or all since one.

        It writes nothing. ``policy`` is the text of a policy, whose quorum must have cosigned.
        """
        from ..proof.verification.verify import verify

        self.guard.permit("proof")
        period = ReportFilters.model_validate({"day": day, "since": since})
        return verify(
            self.context,
            checkpoints=checkpoints,
            public_key=public_key,
            progress=progress,
            first_day=period.day or period.since,
            last_day=period.day,
            policy=policy,
        )

    def _load(
        self, kind: type[A], name: str, at: datetime | None = None, version: int | None = None
    ) -> A:
        if at is not None and (version is not None or at.tzinfo is None):
            raise BadInput("bad_request", "give a time with its offset, or a version, not both")
        name, aggregates = name.strip().upper(), self.context.aggregates
        if not name.isprintable():
            raise NotFound(f"unknown_{kind.kind}", f"there is no such {kind.kind}")
        if kind is Table and (at or version is not None):
            found = cast(A, past_table(self.context, name, at, version))
        elif at:
            found = aggregates.load_as_of(kind, name, at)
        else:
            found = aggregates.load(kind, name, version)
        if not found.exists:
            then = " at that point" if at or version is not None else ""
            raise NotFound(f"unknown_{kind.kind}", f"there is no {kind.kind} {name[:40]}{then}")
        if version is not None and found.version < version:
            raise NotFound("unknown_version", f"{kind.kind} {name} is at version {found.version}")
        return found
