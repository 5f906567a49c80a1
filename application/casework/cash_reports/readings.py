"""The list of reports, a report's worksheet, and the multiple transaction log."""

import json
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any

from pydantic import Field

from ....domain.casework import filings
from ....domain.casework.filings import THE_SETTINGS, CashReport, CashReportSettings, limits_on
from ....domain.guests.guest import Guest
from ....domain.ledger import is_guest
from ....domain.refusal import NotFound
from ....projections.cash import queries
from ....projections.query import Scope
from ...fields import OptionalPatronId
from ...queries.filters import Day, ReportFilters
from ...queries.guest_file import description_of
from ...replies import cash_reports as replies
from ...request import Request
from ..session import Casework
from .commands import ReportId
from .figures import (
    PersonsCash,
    cash_of,
    everyones_cash,
    person_and_day,
    report_id,
    transfer_view,
    whole_log,
)
from .form import check_filer, check_person


class CashFilters(Request):
    day: Day | None = Field(default=None, description="One gaming day: YYYY-MM-DD.")
    since: Day | None = Field(default=None, description="The period's first gaming day.")
    until: Day | None = Field(default=None, description="The period's last gaming day.")
    customer: OptionalPatronId = None


class _Named(Request):
    report: ReportId


class CashReports:
    """Cash reports as they stand when this is made. Make a new one for each piece of work."""

    def __init__(self, officer: Casework) -> None:
        self._officer, self._context = officer, officer.context
        self._settings = officer.load(CashReportSettings, THE_SETTINGS)
        #: The last event of the venue's log that is covered.
        self.position = whole_log(officer.context)
        calendar, now = self._context.calendar, self._context.now()
        self.today, self._open_day = calendar.local(now).date(), calendar.day_of(now)

    def settings(self) -> replies.CashSettingsView:
        limits, plain = self._limits(self._open_day), self._context.money.plain
        hashed = self._settings.filer
        filer = json.loads(self._officer.log.store.texts.content(hashed)) if hashed else {}
        return {
            "threshold": plain(limits.threshold),
            "log_from": plain(limits.log_from),
            "due_days": limits.due_days,
            "filer": filer,
            "lacks": check_filer(filer).lacks,
        }

    def reports(self, **filters: Any) -> list[replies.CashReportView]:
        """Every report that is due or has been filed, oldest first."""
        scope = self._scope(filters)
        filed = {one.name: one for one in self._officer.all(CashReport) if one.filings}
        views = []
        for cash in everyones_cash(self._context, scope):
            report = filed.pop(cash.report, None)
            if report or cash.above(self._limits(cash.day).threshold).categories:
                views.append(self._view(cash, report or CashReport(name=cash.report)))
        for report in filed.values():  # None of their cash is left.
            customer, day = person_and_day(report.name)
            if scope.first_day <= day <= scope.last_day and scope.customer in (None, customer):
                views.append(self._view(PersonsCash(customer, day), report))
        return sorted(views, key=lambda view: view["gaming_day"])

    def worksheet(self, report: str) -> replies.CashWorksheet:
        """For a person and a gaming day, such as ``C12.2026-03-14``."""
        context, name = self._context, _Named(report=report).report
        cash, record = cash_of(context, name, self.position), self._officer.load(CashReport, name)
        if not cash.categories and not record.exists:
            raise NotFound("unknown_cash_report", f"{cash.customer} has no cash on {cash.day}")
        scope = Scope(self.position, cash.day, cash.day, customer=cash.customer)
        rows, standing = list(queries.transactions(context.database, scope)), cash.transfers
        identity = dict(context.texts.identities([cash.customer])).get(cash.customer, {})
        checked = check_person(identity)
        self._officer.guard.note("identity_lookup", f"cash report {name}")
        return {
            **self._view(cash, record),
            "as_of": self.position,
            "provisional": cash.day >= self._open_day,
            "threshold": context.money.plain(self._threshold(cash, record)),
            "identity": identity,
            "lacks": checked.lacks,
            "faults": checked.faults,
            "changes": list(self._changes(cash, record.filings[-1])) if record.filings else [],
            "amends": self._amends(cash, record),
            "categories": [
                {
                    "direction": one["direction"],
                    "place": "tables" if one["category"] == "cash_drop" else "cage",
                    "category": one["category"],
                    "amount": context.money.plain(int(one["amount"])),
                }
                for one in cash.categories
            ],
            "transactions": [
                transfer_view(context, row) for row in rows if row["transfer"] in standing
            ],
            "history": list(self._history(name)),
        }

    def multiple_transactions(self, **filters: Any) -> list[replies.CashLogEntry]:
        """The transfers of each person whose cash in, or cash out, reached the log's threshold."""
        context, scope, plain = self._context, self._scope(filters), self._context.money.plain
        listed = {
            transfer: cash
            for cash in everyones_cash(context, scope)
            if max(cash.total("in"), cash.total("out")) >= self._limits(cash.day).log_from
            for transfer in cash.transfers
        }
        who = self._names({cash.customer for cash in listed.values()})
        self._officer.guard.note("identity_lookup", "multiple transaction log")
        entries: list[replies.CashLogEntry] = [
            {
                "gaming_day": cash.day.isoformat(),
                "customer": cash.customer,
                "who": who.get(cash.customer),
                "day_in": plain(cash.total("in")),
                "day_out": plain(cash.total("out")),
                **transfer_view(context, row),
            }
            for row in queries.transactions(context.database, scope)
            if (cash := listed.get(row["transfer"]))
        ]
        return sorted(entries, key=lambda e: (e["gaming_day"], len(e["customer"]), e["customer"]))

    def _scope(self, filters: dict[str, Any]) -> Scope:
        wanted = ReportFilters(**CashFilters(**filters).model_dump())
        return Scope(self.position, wanted.first_day, wanted.last_day, customer=wanted.customer)

    def _limits(self, day: date) -> filings.LimitsSet:
        return limits_on(self._settings, day, self._context.money.digits)

    def _threshold(self, cash: PersonsCash, report: CashReport) -> int:
        """A filed report keeps the threshold under which it was filed."""
        return (report.filings[-1] if report.filings else self._limits(cash.day)).threshold

    def _names(self, people: Iterable[str]) -> dict[str, str | None]:
        context = self._context
        names = {name: one["full_name"] for name, one in context.texts.identities(people)}
        guests = (context.aggregates.load(Guest, name) for name in people if is_guest(name))
        return names | {guest.name: description_of(context, guest) for guest in guests}

    def _view(self, cash: PersonsCash, report: CashReport) -> replies.CashReportView:
        plain, reported = self._context.money.plain, cash.above(self._threshold(cash, report))
        due = cash.day + timedelta(days=self._limits(cash.day).due_days)
        last = report.filings[-1] if report.filings else None
        status: replies.Status = "overdue" if self.today > due else "due"
        if last:
            status = "changed" if cash.differs_from(last) else "filed"
        elif not reported.categories:
            status = "not_due"
        return {
            "report": cash.report,
            "gaming_day": cash.day.isoformat(),
            "customer": cash.customer,
            "status": status,
            "cash_in": plain(cash.total("in")),
            "cash_out": plain(cash.total("out")),
            "reported_in": plain(reported.total("in")),
            "reported_out": plain(reported.total("out")),
            "due": due.isoformat(),
            "number": last.number if last else None,
            "filed_on": last.filed_on.isoformat() if last else None,
        }

    def _changes(self, cash: PersonsCash, filed: filings.ReportFiled) -> Iterator[str]:
        if not cash.differs_from(filed):
            return
        then = cash_of(self._context, cash.report, filed.position).transfers
        day = everyones_cash(self._context, Scope(self.position, cash.day, cash.day))
        owners = {transfer: one.customer for one in day for transfer in one.transfers}
        for transfer in sorted(then - cash.transfers):
            owner = owners.get(transfer)
            yield f"{transfer} counts for {owner}" if owner else f"{transfer} was reversed"
        for transfer in sorted(cash.transfers - then):
            yield f"{transfer} was added"

    def _amends(self, cash: PersonsCash, record: CashReport) -> str | None:
        """Its own filing, or one made for a guest before they were identified as this person."""
        guests = sorted({guest for one in cash.categories for guest in one["guests"]})
        theirs = (self._officer.load(CashReport, report_id(guest, cash.day)) for guest in guests)
        for report in (record, *theirs):
            if report.filings:
                return report.filings[-1].number
        return None

    def _history(self, report: str) -> Iterator[replies.FilingStep]:
        plain, standing = self._context.money.plain, 0
        for recorded in self._officer.history(CashReport, report):
            event = recorded.event
            step: replies.FilingStep = {
                "step": "taken_back",
                "time": self._context.local(recorded.time),
                "actor": recorded.actor,
                "number": None,
                "filed_on": None,
                "reported_in": None,
                "reported_out": None,
                "reason": None,
            }
            if isinstance(event, filings.FilingTakenBack):
                standing -= 1
                yield step | {"reason": self._officer.notes([event.reason]).get(event.reason)}
            elif isinstance(event, filings.ReportFiled):
                standing += 1
                yield step | {
                    "step": "filed" if standing == 1 else "amended",
                    "number": event.number,
                    "filed_on": event.filed_on.isoformat(),
                    "reported_in": plain(event.cash_in),
                    "reported_out": plain(event.cash_out),
                }
