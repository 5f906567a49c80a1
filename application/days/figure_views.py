"""A day's figures as replies hold them: decimal amounts, with their totals."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, cast

from ...domain.days.figures import Figures, Period, Sums, over_short, win_of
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
    unknown = []
    for table in record.tables:
        result = _result(table, figures)
        found += result["over_short"] or 0
        if result["win"] is None:
            unknown.append(table.table)
        elif table.house_banked:
            total.update({name: amount or 0 for name, amount in result.items()})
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
        "unknown_wins": unknown,
        "fees": money.plain(fees),
        "revenue": money.plain(total["win"] + fees),
        "over_short": money.plain(found),
        "amendments": money.plain(
            sum(table.amended + table.amended_win for table in record.tables)
        ),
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


def _plain(money: Currency, amounts: Iterable[tuple[str, int | None]]) -> Any:
    return {name: None if amount is None else money.plain(amount) for name, amount in amounts}


def _hold(win: int | None, drop: int | None) -> str | None:
    if win is None or not drop:
        return None
    return str((Decimal(100 * win) / drop).quantize(Decimal("0.01"), ROUND_HALF_UP) + 0)


def _result(table: TableRecord, figures: Figures) -> dict[str, int | None]:
    counted, last_closer = figures.counts.get(table.table), figures.last_closers.get(table.table)
    known = counted or (table if table.tracks_bets else None)
    return {
        "opener": last_closer if table.opens_with_count else table.opener,
        "fills": table.fills,
        "credits": table.credits,
        "closer": known.closer if known else None,
        "drop": known.drop if known else None,
        "win": win_of(table, counted, last_closer),
        "computed_win": table.win if table.tracks_bets else None,
        "over_short": over_short(table, counted) if table.tracks_bets else None,
    }


def _game_result(money: Currency, result: Mapping[str, int | None]) -> GameResult:
    amounts = _plain(money, ((name, result[name]) for name in _RESULT))
    return cast(GameResult, amounts | {"hold": _hold(result["win"], result["drop"])})


def _table(money: Currency, table: TableRecord, figures: Figures) -> TableResult:
    counted = figures.counts.get(table.table)
    result = _game_result(money, _result(table, figures))
    if not table.house_banked:
        result["hold"] = None
    return {
        "table": table.table,
        "house_banked": table.house_banked,
        "tracks_bets": table.tracks_bets,
        "has_activity": table.moved or bool(over_short(table, counted)),
        "counted": counted is not None,
        **result,
        "turnover": money.plain(table.turnover),
        "cash_drop": money.plain(table.cash_drop),
        "markers": money.plain(table.markers),
        "mispays": money.plain(table.mispays),
        "computed_closer": money.plain(table.closer) if table.tracks_bets else None,
        "computed_drop": money.plain(table.drop) if table.tracks_bets else None,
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
