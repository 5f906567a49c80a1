"""Where a report's figure leads: to a page that has the same figure at its foot.

A figure that no page adds up to leads nowhere. Where reversals or losses are deducted, the page
is the ledger of one account, whose foot has the net change.
"""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from ...application.reports.report import Report, Row
from ...domain import ledger
from ...domain.days.customer_money import KINDS
from ...domain.table.bank import HOUSE
from .wording import address

_LEVY = "commission,cagnotte"
_PLAY = "winnings,stake_lost"
_FILLS, _CREDITS = "fill,fill_reversal", "credit,credit_reversal"
_ADJUSTMENTS = "correction,reversal,adjustment,write_off,debt_repayment,opening_balance,forfeiture"
#: By a request's action, the kinds of transfer that approving it posts. Others post corrections.
REQUEST_KINDS = {
    "reverse": "reversal,fill_reversal,credit_reversal",
    "adjust": "adjustment",
    "write_off": "write_off",
    "account.bring-forward": "opening_balance",
    "account.import": "opening_balance",
    "account.forfeit": "forfeiture",
    "table.open": "opener",
    "marker.reverse": "marker_reversal",
    "marker.reverse-payment": "reversal",
    "bank.fill": "fill",
    "bank.credit": "credit",
}


def _page(report: str, /, **filters: Any) -> str:
    return address(f"/reports/{report}", **filters)


def _one_transfer(report: Report, row: Row, column: str) -> str | None:
    is_its_amount = column in ("debit", "credit", "amount")
    return _page("ledger", transfer=row["transfer"]) if is_its_amount else None


def _trial_balance(report: Report, row: Row, column: str) -> str | None:
    filters = report.filters
    since, until = filters.day or filters.since, filters.day or filters.until
    if column == "opening":
        since, until = None, filters.first_day - timedelta(days=1)
    others = filters.model_dump(include={"table", "game", "customer"})
    since = None if column == "closing" else since
    return _page("ledger", account=row["account"], since=since, until=until, **others)


def _daily(report: Report, row: Row, column: str) -> str | None:
    whose = {"day": row["gaming_day"], "customer": report.filters.customer}
    balances = _page("customer-balances", **whose)
    return {
        "deposits": _page("ledger", **whose, kind="deposit"),
        "withdrawals": _page("ledger", **whose, kind="withdrawal"),
        # A banker's gains are transfers of the punters, so only the statement has them all.
        "win_or_loss": _page("statement", **whose, kind=",".join(KINDS["win_or_loss"])),
        "brought_in": _page("statement", **whose, kind=",".join(KINDS["brought_in"])),
        "markers": _page("statement", **whose, kind=",".join(KINDS["markers"])),
        "adjustments": _page("statement", **whose, kind=_ADJUSTMENTS),
        **dict.fromkeys(("opening", "closing", "in_accounts", "on_tables", "debt"), balances),
    }.get(column)


def _tables(report: Report, row: Row, column: str) -> str | None:
    place = {"day": row["gaming_day"], "table": row["table"]}
    is_tracked = row["bets"] == "tracked"
    # A drop that was counted, or is net of a reversal, is the total of no page.
    is_gross = not row["has_reversed_drop"]
    drop = "buy_in,cash_drop,marker" if row["cash_drop"] or row["markers"] else "buy_in"
    return {
        "fills": _page("ledger", **place, account=ledger.VAULT, kind=_FILLS),
        "credits": _page("ledger", **place, account=ledger.VAULT, kind=_CREDITS),
        "drop": _page("ledger", **place, kind=drop) if is_tracked and is_gross else None,
        "buy_ins": _page("ledger", **place, kind="buy_in"),
        "cash_drop": _page("ledger", **place, kind="cash_drop") if is_gross else None,
        "markers": _page("ledger", **place, kind="marker") if is_gross else None,
        "turnover": _page("turnover", **place),
        "win": _page("turnover", **place) if is_tracked and not row["mispays"] else None,
        "corrections": None if row["has_late_mispay"] else _page("voids", **place),
    }.get(column)


def _levies(report: Report, row: Row, column: str) -> str | None:
    place = {"day": row["gaming_day"], "table": row["table"], "game": row["game"]}
    if column in ("corrections", "net"):
        kind = "correction" if column == "corrections" else None
        return row["account"] and _page("ledger", **place, account=row["account"], kind=kind)
    kind = {"commission": "commission", "cagnotte": "cagnotte", "total": _LEVY}.get(column)
    return kind and _page("ledger", **place, customer=report.filters.customer, kind=kind)


def _cash_log(report: Report, row: Row, column: str) -> str | None:
    return _page("cash-transactions", day=row["gaming_day"], customer=row["customer"])


def _rotation(report: Report, row: Row, column: str) -> str | None:
    bank = ledger.bank(row["table"], row["tenure"])
    if column in ("won", "lost", "levy"):
        day_of = report.context.calendar.day_of
        days = {"since": day_of(row["started"]), "until": row["ended"] and day_of(row["ended"])}
        return _page("bank-history", **days, table=row["table"], account=bank)
    kind = {
        "opening": "opener",
        "added": f"addition,raise,top_up,refill,{_FILLS}",
        "withdrawn": f"garage,{_CREDITS}",
        # While the tenure runs, its closing sum is the net of all the bank's transfers.
        "closing": "closer" if row["ended"] else None,
    }[column]
    return _page("ledger", account=bank, kind=kind)


def _bank_history(report: Report, row: Row, column: str) -> str | None:
    if column == "levy":
        return _page("ledger", coup=row["coup"], kind=_LEVY)
    # The house's result includes commission, which does not pass through its bank.
    if column not in ("won", "lost") or (row["banker"] == HOUSE and row["levy"]):
        return None
    bank = ledger.bank(row["table"], row["tenure"])
    return _page("ledger", coup=row["coup"], account=bank, kind=_PLAY)


_LINKS: dict[str, Callable[[Report, Row, str], str | None]] = {
    "ledger": _one_transfer,
    "statement": _one_transfer,
    "trial-balance": _trial_balance,
    "daily": _daily,
    "tables": _tables,
    "levies": _levies,
    "cash-log": _cash_log,
    "rotation": _rotation,
    "bank-history": _bank_history,
}


def drilldown_link(report: Report, row: Row, column: str) -> str | None:
    """The address behind one cell of a raw row, if it is an amount that has one."""
    link_of = _LINKS.get(report.definition.name)
    is_money = any(one.name == column and one.kind == "money" for one in report.definition.columns)
    return link_of(report, row, column) if link_of and is_money and row[column] else None
