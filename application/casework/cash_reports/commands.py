"""Recording what was filed, and the settings of cash reports. Croupier itself files nothing."""

from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ....domain.casework import filings
from ....domain.casework.filings import THE_SETTINGS, CashReport, CashReportSettings, limits_on
from ....domain.refusal import BadInput, Refusal
from ...fields import Amount, Line, Prose, Upper
from ...queries.filters import Day
from ...replies.cash_reports import CashLimitsView, FilerReply, FilingReply
from ..command import CaseworkCommand
from ..unit_of_work import CaseworkUnit
from .figures import cash_of, person_and_day, whole_log
from .form import check_filer


def _has_a_real_day(report: str) -> str:
    if not 1970 <= person_and_day(report)[1].year < 9000:
        raise ValueError("its year is out of range")
    return report


ReportId = Annotated[
    str,
    Field(
        pattern=r"^[CG][1-9][0-9]{0,8}\.[0-9]{4}-[0-9]{2}-[0-9]{2}$",
        description="The person and the gaming day, such as C12.2026-03-14.",
    ),
    Upper,
    AfterValidator(_has_a_real_day),
]


class _AboutReport(CaseworkCommand):
    reply = FilingReply
    argument = "report"

    report: ReportId

    def answer(self, report: CashReport) -> FilingReply:
        last = report.filings[-1] if report.filings else None
        return {
            "report": report.name,
            "number": last.number if last else None,
            "filed_on": last.filed_on.isoformat() if last else None,
        }

    def filed_report(self, work: CaseworkUnit) -> CashReport:
        report = work.load(CashReport, self.report)
        if not report.filings:
            raise Refusal("not_filed", f"no filing of {self.report} is recorded")
        return report


class _Files(_AboutReport):
    number: str = Field(
        pattern=r"^[A-Za-z0-9][A-Za-z0-9./-]{0,39}$",
        description="The number that the authority gave it: up to 40 letters, digits and ./-",
    )
    filed_on: Day | None = Field(default=None, description="YYYY-MM-DD. Without it, today.")
    as_of: int | None = Field(
        default=None,
        ge=1,
        description="The event number on the worksheet that was filed. Without it, that of the "
        "report's last batch file, or else the latest.",
    )

    def filing(self, work: CaseworkUnit, report: CashReport) -> filings.ReportFiled:
        day, today = person_and_day(self.report)[1], work.context.calendar.local(work.now).date()
        earliest = report.filings[-1].filed_on if report.filings else day
        if not earliest <= (filed_on := self.filed_on or today) <= today:
            raise BadInput("bad_request", f"filed_on must be from {earliest} to today")
        latest = whole_log(work.context)
        if (position := self.as_of or report.exported_at or latest) > latest:
            raise BadInput("bad_request", f"as_of is past the venue's last event, {latest}")
        settings = work.load(CashReportSettings, THE_SETTINGS)
        limits = (
            report.filings[-1] if report.filings else limits_on(settings, day, work.money.digits)
        )
        cash = cash_of(work.context, self.report, position).above(limits.threshold)
        return filings.ReportFiled(
            number=self.number,
            filed_on=filed_on,
            position=position,
            threshold=limits.threshold,
            cash_in=cash.total("in"),
            cash_out=cash.total("out"),
            transfers=tuple(sorted(cash.transfers)),
        )


class RecordFiling(_Files):
    """Record that a report was filed, when, and under what number."""

    name = "cash-report.record-filing"

    def decide(self, work: CaseworkUnit) -> FilingReply:
        report = work.load(CashReport, self.report)
        if report.filings:
            why = f"{self.report} is filed; record an amendment, or take the filing back"
            raise Refusal("already_filed", why)
        filing = self.filing(work, report)
        if not filing.transfers:
            limit = work.money.show(filing.threshold)
            raise Refusal("no_report_due", f"{self.report} has no cash in or out above {limit}")
        work.record(report, filing)
        return self.answer(report)


class RecordAmendment(_Files):
    """Record that a filed report was amended, when, and under what number."""

    name = "cash-report.record-amendment"

    def decide(self, work: CaseworkUnit) -> FilingReply:
        report = self.filed_report(work)
        filing = self.filing(work, report)
        last = report.filings[-1]
        if (filing.number, filing.transfers) == (last.number, last.transfers):
            raise Refusal("already_filed", f"{self.report} is filed so under that number")
        work.record(report, filing)
        return self.answer(report)


class TakeBackFiling(_AboutReport):
    """Take back the latest filing or amendment of a report, which was keyed in error."""

    name = "cash-report.take-back"

    reason: Prose

    def decide(self, work: CaseworkUnit) -> FilingReply:
        report = self.filed_report(work)
        reason = work.keep("reason", person_and_day(self.report)[0], self.reason)
        work.record(report, filings.FilingTakenBack(reason=reason))
        return self.answer(report)


class SetCashLimits(CaseworkCommand):
    """Set the thresholds and the period for filing. What is left out stays as it is."""

    name = "cash-report.set-limits"
    reply = CashLimitsView

    threshold: Amount | None = Field(default=None, description="A report is due above this.")
    log_from: Amount | None = Field(
        default=None, description="The multiple transaction log starts at this."
    )
    due_days: int | None = Field(default=None, ge=1, le=366, description="Days allowed to file.")
    since: Day | None = Field(default=None, description="The first gaming day. Without it, today.")

    def decide(self, work: CaseworkUnit) -> CashLimitsView:
        settings, money = work.load(CashReportSettings, THE_SETTINGS), work.money
        since: date = self.since or work.day
        before = limits_on(settings, since, money.digits)
        limits = filings.LimitsSet(
            since=since,
            threshold=money.parse(self.threshold) if self.threshold else before.threshold,
            log_from=money.parse(self.log_from) if self.log_from else before.log_from,
            due_days=self.due_days or before.due_days,
        )
        if limits.log_from > limits.threshold:
            raise BadInput("bad_request", "log_from cannot be above the threshold")
        work.record(settings, limits)
        return {
            "threshold": money.plain(limits.threshold),
            "log_from": money.plain(limits.log_from),
            "due_days": limits.due_days,
        }


class SetFiler(CaseworkCommand):
    """Replace the casino's details for FinCEN's batch file with these, which are given in full."""

    name = "cash-report.set-filer"
    reply = FilerReply

    legal_name: Line
    trade_name: Line | None = None
    casino_kind: Literal["state_licensed", "tribal", "card_club"] | None = None
    employer_number: Line | None = Field(default=None, description="The EIN.")
    street: Line | None = None
    city: Line | None = None
    state: Line | None = Field(default=None, description="Its code, such as NV.")
    postcode: Line | None = None
    contact_office: Line | None = Field(
        default=None, description="The office to ask about a report."
    )
    contact_name: Line | None = Field(default=None, description="Who sends the batch file.")
    phone: Line | None = None
    transmitter_code: Line | None = Field(default=None, description="The TCC from FinCEN.")

    def decide(self, work: CaseworkUnit) -> FilerReply:
        checked = check_filer(self.model_dump())
        if checked.faults:
            raise BadInput("bad_request", "; ".join(checked.faults))
        details = work.keep("note", "filer", self.model_dump_json(exclude_none=True))
        work.record(work.load(CashReportSettings, THE_SETTINGS), filings.FilerSet(details=details))
        return {"lacks": checked.lacks}
