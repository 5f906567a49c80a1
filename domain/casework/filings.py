"""What was filed about one person's cash on one gaming day, and the settings of cash reports."""

from dataclasses import dataclass, field
from datetime import date

from ..events import Aggregate, Event

THE_SETTINGS = "main"


@dataclass(kw_only=True)
class CashReport(Aggregate):
    """Named for the person and the gaming day: ``C12.2026-03-14``."""

    kind = "cash_report"

    #: Oldest first, without those taken back. Each after the first amends the one before.
    filings: list["ReportFiled"] = field(default_factory=list)
    #: The position in the venue's log at which it went into a batch file, since its last filing.
    exported_at: int | None = None


class ReportExported(Event):
    """The report went into a batch file, as it stood at this position in the venue's log."""

    topic = "cash_report.exported"

    position: int

    def apply(self, report: CashReport) -> None:
        report.exported_at = self.position


class ReportFiled(Event):
    """Somebody filed the report, or an amendment, as it stood at a position in the venue's log."""

    topic = "cash_report.filed"

    number: str
    filed_on: date
    position: int
    threshold: int
    #: Each is 0 unless it was above the threshold.
    cash_in: int
    cash_out: int
    transfers: tuple[str, ...]

    def apply(self, report: CashReport) -> None:
        report.filings.append(self)
        report.exported_at = None


class FilingTakenBack(Event):
    """The latest filing was keyed in error. ``reason`` is a salted hash."""

    topic = "cash_report.filing_taken_back"

    reason: str

    def apply(self, report: CashReport) -> None:
        # Keyed again, it is still the same figures that were filed.
        report.exported_at = report.filings.pop().position


@dataclass(kw_only=True)
class CashReportSettings(Aggregate):
    kind = "cash_report_settings"

    limits: list["LimitsSet"] = field(default_factory=list)
    #: The salted hash of the filer's details.
    filer: str | None = None


class LimitsSet(Event):
    """The thresholds and the period for filing, for every gaming day from ``since``."""

    topic = "cash_report_settings.limits_set"

    since: date
    threshold: int
    log_from: int
    due_days: int

    def apply(self, settings: CashReportSettings) -> None:
        settings.limits.append(self)


class FilerSet(Event):
    """Who files the reports. ``details`` is a salted hash."""

    topic = "cash_report_settings.filer_set"

    details: str

    def apply(self, settings: CashReportSettings) -> None:
        settings.filer = self.details


def limits_on(settings: CashReportSettings, day: date, digits: int) -> LimitsSet:
    """The last that were set for this day, or else those of the United States."""
    for limits in reversed(settings.limits):
        if limits.since <= day:
            return limits
    unit = 10**digits
    return LimitsSet(since=date.min, threshold=10_000 * unit, log_from=3_000 * unit, due_days=15)
