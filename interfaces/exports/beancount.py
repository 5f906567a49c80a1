"""The ledger in Beancount's language, where a debit is positive and a credit negative."""

from datetime import timedelta
from functools import lru_cache
from typing import TextIO

from ...application import BadInput
from ...application.reports import ledger
from ...application.reports.report import Definition, Report
from .readable import NO_ACTIVITY, facts, filters_of, venue_of

_DAY = timedelta(days=1)
_BROUGHT_FORWARD = "Equity:Brought-Forward"
#: By an account's name, or else by its first part. The rest is money held for someone.
_ROOTS = {
    "cage": "Assets",
    "debt": "Assets",
    "drop": "Assets",
    "marker": "Assets",
    "house": "Expenses",
    "house:commission": "Income",
    "house:cagnotte": "Income",
    "house:vault": "Equity",
    "house:opening_balances": "Equity",
}


def check_ledger(definition: Definition) -> None:
    if definition.name != ledger.LEDGER.name:
        raise BadInput(
            "bad_format", f"only the ledger can be written as Beancount, not {definition.name}"
        )


def write_beancount(report: Report, out: TextIO) -> bool:
    check_ledger(report.definition)
    _write_heading(report, out)
    _write_openings(report, out)
    any_rows = _write_transfers(report, out)
    _write_closings(report, out)
    return any_rows


@lru_cache(4096)
def _account(name: str) -> str:
    parts = name.replace("_", "-").split(":")
    root = _ROOTS.get(name) or _ROOTS.get(parts[0], "Liabilities")
    return ":".join([root, *(part[0].upper() + part[1:] for part in parts)])


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _posting(report: Report, account: str, debit: int) -> str:
    money = report.context.money
    return f"  {account:<40} {money.plain(debit):>16} {money.code}\n"


def _write_heading(report: Report, out: TextIO) -> None:
    lines = [f"{name}: {fact}" for name, fact in facts(report).items()] + report.notices
    if filters_of(report):
        lines.append("Balances count only the transfers that pass the filters.")
    out.writelines(f"; {line}\n" for line in lines)
    title = _quoted(f"Ledger of {venue_of(report)}")
    out.write(f'\noption "title" {title}\n')
    out.write(f'option "operating_currency" "{report.context.money.code}"\n\n')


def _write_openings(report: Report, out: TextIO) -> None:
    """An entry for each account, so that no list of accounts need be held."""
    currency, eve = report.context.money.code, report.filters.first_day - _DAY
    any_brought = False
    for row in ledger.accounts(report):
        account, opening = _account(row["account"]), int(row["opening"])
        if opening and not any_brought:
            out.write(f"{eve} open {_BROUGHT_FORWARD} {currency}\n")
            any_brought = True
        out.write(f"{max(row['first_day'], eve)} open {account} {currency}\n")
        if opening:
            out.write(f'{eve} * "Opening balance"\n')
            out.write(_posting(report, account, -opening))
            out.write(_posting(report, _BROUGHT_FORWARD, opening) + "\n")


def _write_transfers(report: Report, out: TextIO) -> bool:
    any_rows = False
    for row in ledger.transfers(report):
        link = f" ^{row['coup']}" if row["coup"] else ""
        slip = f"  reference: {_quoted(row['reference'])}\n" if row["reference"] else ""
        out.write(
            f'\n{row["gaming_day"]} * "{row["kind"]}"{link}\n'
            f'  transfer: "{row["transfer"]}"\n'
            f'  time: "{report.context.local(row["time"])}"\n'
            f"  event: {row['event']}\n"
            f"  actor: {_quoted(row['actor'])}\n{slip}"
            + _posting(report, _account(row["debit_account"]), row["amount"])
            + _posting(report, _account(row["credit_account"]), -row["amount"])
        )
        any_rows = True
    if not any_rows:
        out.write(f"\n; {NO_ACTIVITY}\n")
    return any_rows


def _write_closings(report: Report, out: TextIO) -> None:
    money, filters = report.context.money, report.filters
    out.write("\n")
    for row in ledger.accounts(report):
        last_day = filters.day or filters.until or max(row["last_day"], filters.first_day)
        # A balance is checked as its day begins. Without "~ 0" it may be a minor unit out.
        out.write(
            f"{last_day + _DAY} balance {_account(row['account']):<40} "
            f"{money.plain(-int(row['closing'])):>16} ~ 0 {money.code}\n"
        )
