"""A day's figures as replies hold them: decimal amounts, with their totals."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, cast

from ...domain.days.figures import Counted, Figures, Period, Sums, over_short
from ...domain.days.record import AccountDay, DayRecord, Slip, TableRecord
from ...domain.money import Currency
from ..context import Context
from ..replies.days import (
    BalanceRow,
    CustomerRow,
    DayFigures,
    GameResult,
    RegisterEntry,
    TableResult,
    ToDate,
)

_RESULT = ("opener", "fills", "credits", "closer", "drop", "win", "computed_win", "over_short")


def figures_view(
    context: Context, record: DayRecord, figures: Figures, *, is_final: bool
) -> DayFigures:
    money, total, fees, found = context.money, Counter[str](), 0, 0
    for table in record.tables:
        result = _result(table, figures.counts.get(table.table))
        found += result["over_short"]
        if table.house_banked:
            total.update(result)
        else:
            fees += result["win"]
    accounts = record.accounts
    sums = {
        name: sum(getattr(account, name) for account in accounts.values())
        for name in AccountDay.model_fields
    }
    return {
        "hash": figures.digest if is_final else None,
        "tables": [_table(money, table, figures) for table in record.tables],
        "total": _game_result(money, total),
        "fees": money.plain(fees),
        "revenue": money.plain(total["win"] + fees),
        "over_short": money.plain(found),
        "amendments": money.plain(sum(table.amended for table in record.tables)),
        "month_to_date": _to_date(money, figures.month),
        "year_to_date": _to_date(money, figures.year),
        "register": [_entry(context, slip) for slip in record.slips],
        "customers": [
            cast(CustomerRow, {"customer": who, **_plain(money, record.customers[who])})
            for who in sorted(record.customers, key=lambda who: (len(who), who))
        ],
        "customers_total": _plain(money, record.all_customers),
        "trial_balance": [
            cast(BalanceRow, {"account": name, **_plain(money, accounts[name])})
            for name in sorted(accounts)
        ],
        "trial_balance_total": _plain(money, sums.items()),
    }


def _plain(money: Currency, amounts: Iterable[tuple[str, int]]) -> Any:
    return {name: money.plain(amount) for name, amount in amounts}


def _hold(win: int, drop: int) -> str | None:
    if not drop:
        return None
    return str((Decimal(100 * win) / drop).quantize(Decimal("0.01"), ROUND_HALF_UP) + 0)


def _result(table: TableRecord, counted: Counted | None) -> dict[str, int]:
    found = over_short(table, counted)
    return {
        "opener": table.opener,
        "fills": table.fills,
        "credits": table.credits,
        "closer": (counted or table).closer,
        "drop": (counted or table).drop,
        "win": table.win + found,
        "computed_win": table.win,
        "over_short": found,
    }


def _game_result(money: Currency, result: dict[str, int]) -> GameResult:
    amounts = _plain(money, ((name, result[name]) for name in _RESULT))
    return cast(GameResult, amounts | {"hold": _hold(result["win"], result["drop"])})


def _table(money: Currency, table: TableRecord, figures: Figures) -> TableResult:
    counted = figures.counts.get(table.table)
    result = _game_result(money, _result(table, counted))
    if not table.house_banked:
        result["hold"] = None
    return {
        "table": table.table,
        "house_banked": table.house_banked,
        "has_activity": table.moved or bool(over_short(table, counted)),
        "counted": counted is not None,
        **result,
        "turnover": money.plain(table.turnover),
        "computed_closer": money.plain(table.closer),
        "computed_drop": money.plain(table.drop),
        "counted_closer": money.plain(counted.closer) if counted else None,
        "counted_drop": money.plain(counted.drop) if counted else None,
        "month_to_date": _to_date(money, figures.month, table.table),
        "year_to_date": _to_date(money, figures.year, table.table),
    }


def _to_date(money: Currency, period: Period, table: str | None = None) -> ToDate:
    sums = period.tables[table] if table else sum(period.tables.values(), Sums())
    return {
        "since": str(period.since),
        "drop": money.plain(sums.drop),
        "win": money.plain(sums.win),
        "hold": _hold(sums.win, sums.drop),
        "fees": money.plain(sums.fees),
        "revenue": money.plain(sums.win + sums.fees),
        "over_short": money.plain(sums.over_short),
    }


def _entry(context: Context, slip: Slip) -> RegisterEntry:
    is_reversal = slip.kind.endswith("_reversal")
    return {
        "transfer": slip.transfer,
        "time": context.local(datetime.fromisoformat(slip.time)),
        "table": slip.table,
        "kind": slip.kind,
        "amount": context.money.plain(slip.amount),
        "slip": None if is_reversal else slip.reference,
        "reverses": slip.reference if is_reversal else None,
        "actor": slip.actor,
        "event": slip.event,
    }
