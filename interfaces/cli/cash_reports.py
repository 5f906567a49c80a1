"""Currency transaction reports. The subcommands that write come from their models."""

from pathlib import Path
from typing import Any

import click

from ...application.casework.cash_reports.batch import export_batch
from ...application.casework.cash_reports.readings import CashFilters, CashReports
from .casework_group import casework_group, open_casework
from .options import format_option, given, request_options, token_option, venue_option
from .printing import output, print_view, print_views, say

cash_report = casework_group("cash-report", "Currency transaction reports and their filings.")

_one = format_option("text", "json")
_many = format_option("table", "json", "jsonl")


@cash_report.command("list", params=request_options(CashFilters))
@venue_option
@token_option
@_many
def list_reports(form: str, **filters: Any) -> None:
    """List the reports that are due or filed."""
    print_views(CashReports(open_casework()).reports(**given(filters)), form, "No report is due.")


@cash_report.command("show")
@click.argument("report")
@venue_option
@token_option
@_one
def show_worksheet(report: str, form: str) -> None:
    """Show the worksheet of a person and gaming day, such as C12.2026-03-14."""
    sheet: dict[str, Any] = dict(CashReports(open_casework()).worksheet(report))
    if form != "json":
        sheet |= {name: "; ".join(sheet[name]) or None for name in ("lacks", "faults", "changes")}
    print_view(sheet, form)


@cash_report.command("log", params=request_options(CashFilters))
@venue_option
@token_option
@_many
def show_log(form: str, **filters: Any) -> None:
    """Print the multiple transaction log."""
    entries = CashReports(open_casework()).multiple_transactions(**given(filters))
    print_views(entries, form, "No activity")


@cash_report.command("settings")
@venue_option
@token_option
@_one
def show_settings(form: str) -> None:
    """Show the thresholds, the period for filing, and the filer's details."""
    print_view(CashReports(open_casework()).settings(), form)


@cash_report.command("export", params=request_options(CashFilters))
@click.argument("reports", nargs=-1)
@click.option("--output", "path", type=click.Path(path_type=Path, dir_okay=False))
@click.option("--mark-unknown", is_flag=True, help="Mark what an identity lacks as unknown.")
@venue_option
@token_option
def export(reports: tuple[str, ...], path: Path | None, mark_unknown: bool, **filters: Any) -> None:
    """Write FinCEN's batch XML for these reports, or for all that wait. It files nothing."""
    with output(path) as out:
        batch = export_batch(open_casework(), reports, mark_unknown=mark_unknown, **given(filters))
        out.write(batch.content)
    say(f"The file holds {', '.join(batch.reports)}. Record each filing once you have made it.")
