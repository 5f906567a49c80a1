"""Where a report's figure leads: to the transfers behind it.

A figure that is worked out, and not a sum of transfers, leads nowhere.
"""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from ...application.reports.report import Report, Row
from .wording import address

_LEVY = "commission,cagnotte"
_PLAY = "winnings,stake_lost"
#: By a request's action, the kinds of transfer that approving it posts. Others post corrections.
REQUEST_KINDS = {
    "reverse": "reversal,fill_reversal,credit_reversal",
    "adjust": "adjustment",
    "write_off": "write_off",
    "account.bring-forward": "opening_balance",
    "account.import": "opening_balance",
    "account.forfeit": "forfeiture",
    "table.open": "opener",
    "bank.fill": "fill",
    "bank.credit": "credit",
}
#: By column, the kinds of transfer that it sums.
_KINDS = {
    "daily": {
        "deposits": "deposit",
        "withdrawals": "withdrawal",
        "win_or_loss": f"{_PLAY},{_LEVY}",
        "adjustments": (
            "correction,reversal,adjustment,write_off,debt_repayment,opening_balance,forfeiture"
        ),
    },
    "tables": {
        "fills": "fill,fill_reversal",
        "credits": "credit,credit_reversal",
        "drop": "buy_in",
        "win": f"{_PLAY},{_LEVY}",
        "corrections": "correction",
    },
    "levies": {"commission": "commission", "cagnotte": "cagnotte", "total": _LEVY},
    "cash-log": {
        "cash_in": "deposit,debt_repayment",
        "cash_out": "withdrawal",
        "reversed_in": "reversal",
        "reversed_out": "reversal",
    },
    "rotation": {
        "opening": "opener",
        "added": "addition,raise,top_up,refill,fill,fill_reversal",
        "won": _PLAY,
        "lost": _PLAY,
        "levy": "cagnotte",
        "withdrawn": "garage,credit,credit_reversal",
        "closing": "",
    },
    "bank-history": {"won": _PLAY, "lost": _PLAY, "levy": _LEVY},
}


def _ledger(**filters: Any) -> str:
    return address("/reports/ledger", **filters)


def _one_transfer(report: Report, row: Row, column: str) -> str | None:
    is_this_transfer = column in ("debit", "credit", "amount", "change")
    return _ledger(transfer=row["transfer"]) if is_this_transfer else None


def _trial_balance(report: Report, row: Row, column: str) -> str | None:
    filters = report.filters
    since, until = filters.day or filters.since, filters.day or filters.until
    if column == "opening":
        since, until = None, filters.first_day - timedelta(days=1)
    others = filters.model_dump(include={"table", "game", "customer"})
    since = None if column == "closing" else since
    return _ledger(account=row["account"], since=since, until=until, **others)


def _daily(report: Report, row: Row, column: str) -> str | None:
    day, customer = row["gaming_day"], report.filters.customer
    # A banker's gains are transfers of the punters, so only the statement has them all.
    if column not in _KINDS["daily"] or (customer and column == "win_or_loss"):
        return address("/reports/statement", day=day, customer=customer)
    return _ledger(day=day, customer=customer, kind=_KINDS["daily"][column])


def _tables(report: Report, row: Row, column: str) -> str | None:
    place = {"day": row["gaming_day"], "table": row["table"]}
    if column == "turnover":
        return address("/coups", **place)
    if column == "win" and row["theoretical_win"] is None:
        return _ledger(**place, kind=_LEVY)
    kind = _KINDS["tables"].get(column)
    return kind and _ledger(**place, kind=kind)


def _levies(report: Report, row: Row, column: str) -> str | None:
    place = {"day": row["gaming_day"], "table": row["table"], "game": row["game"]}
    return _ledger(**place, customer=report.filters.customer, kind=_KINDS["levies"][column])


def _cash_log(report: Report, row: Row, column: str) -> str | None:
    kind = _KINDS["cash-log"][column]
    return _ledger(day=row["gaming_day"], customer=row["customer"], account="cage:cash", kind=kind)


def _voids(report: Report, row: Row, column: str) -> str | None:
    kind = REQUEST_KINDS.get(row["action"], "correction")
    customer = None if kind == "correction" else row["customers"]
    return _ledger(
        day=row["gaming_day"], table=row["table"], coup=row["coup"], customer=customer, kind=kind
    )


def _rotation(report: Report, row: Row, column: str) -> str | None:
    if column == "levy" and row["acquired_by"] == "table_opened":
        # Where the house banks from the opening, punters pay commission and the bank pays no levy.
        return None
    return _ledger(account=f"bank:{row['table']}:{row['tenure']}", kind=_KINDS["rotation"][column])


def _bank_history(report: Report, row: Row, column: str) -> str | None:
    kind = _KINDS["bank-history"].get(column)
    return kind and _ledger(coup=row["coup"], kind=kind)


_LINKS: dict[str, Callable[[Report, Row, str], str | None]] = {
    "ledger": _one_transfer,
    "statement": _one_transfer,
    "trial-balance": _trial_balance,
    "daily": _daily,
    "tables": _tables,
    "levies": _levies,
    "cash-log": _cash_log,
    "voids": _voids,
    "rotation": _rotation,
    "bank-history": _bank_history,
}


def drilldown_link(report: Report, row: Row, column: str) -> str | None:
    """The address behind one cell of a raw row, if it is an amount that has one."""
    link_of = _LINKS.get(report.definition.name)
    is_money = any(one.name == column and one.kind == "money" for one in report.definition.columns)
    return link_of(report, row, column) if link_of and is_money and row[column] else None
