"""What the house made at each table on each gaming day."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from ...domain.table.floor_events import RulesChanged
from ...domain.table.game import Game, edition_of
from ...domain.table.rules import Spot
from ...domain.table.state import Table
from ...projections.coups import play
from ...projections.coups.turnover import settled_coups
from ...projections.ledger import results
from ..replay.dossier import expect
from .report import PERIOD, Column, Definition, Group, Report, Row, summed

_SUMS = ("staked", "returned", "fills", "credits", "levy", "corrections", "mispays")
_DROP = ("buy_ins", "cash_drop", "markers")
_HOUSE_BANKS = Group("House banks")
_FROM_COUNT = Group("Tracks no bets")
_NOT_KNOWN = Group("Win unknown", ("opener", "closer"))
#: With no tray, the win is the cagnotte, and follows from none of these columns.
_CUSTOMERS_BANK = Group(
    "Customers bank", ("opener", "fills", "credits", "closer", "theoretical_win", "difference")
)


@lru_cache(64)
def _edges(game: Game, rules_json: str) -> dict[Spot, Fraction] | None:
    odds = game.odds(game.rules.model_validate_json(rules_json))
    return odds.house_edge() if odds else None


def _play(report: Report, day: date) -> tuple[Counter[str], dict[str, Fraction]]:
    """Each table's turnover, and what the house should expect from it."""
    context, turnover = report.context, Counter[str]()
    expected: dict[str, Fraction] = {}
    for row in play.stakes_by_spot(context.database, day, report.position, report.filters.table):
        table, stakes = row["table_name"], int(row["stakes"])
        turnover[table] += stakes
        recorded = context.aggregates.event(Table.stream_of(table), row["rules_version"])
        rules = expect(recorded, RulesChanged).rules
        if edges := _edges(edition_of(rules), rules.model_dump_json()):
            expected[table] = expected.get(table, 0) + stakes * edges[row["spot"]]
    return turnover, expected


def _result(row: Row, turnover: int, expected: Fraction) -> Row:
    sums = {name: int(row[name] or 0) for name in (*_SUMS, *_DROP, "at_start", "at_end")}
    opener, theoretical = sums["at_start"] + sums["staked"], round(expected)
    drop = sum(sums[name] for name in _DROP)
    closer = sums["at_end"] + sums["returned"] + sums["levy"]
    win = closer + sums["credits"] - opener - sums["fills"]
    # The chips that a table sells leave its tray. One with no house bank has no tray to sell from.
    has_tray = row["is_house_banked"] or bool(opener)
    closer -= drop if has_tray else 0
    counted = row["counted_by"] and row["counted_closer"] + row["counted_drop"]
    result = {
        **row,
        **sums,
        "bets": "tracked",
        "drop": drop,
        # A customer's bank bears its own mispays.
        "mispays": sums["mispays"] if has_tray else 0,
        "has_tray": has_tray,
        "opener": opener,
        "closer": closer,
        "turnover": turnover,
        "win": win,
        "hold": Decimal(100 * win) / drop if drop else None,
        "theoretical_win": theoretical if has_tray else None,
        "difference": win - theoretical if has_tray else None,
        "over_short": None if counted is None else counted - closer - drop,
    }
    return result if row["opens_with_count"] is None else _from_count(result)


def _from_count(row: Row) -> Row:
    """A table that tracks no bets. It reopens with the tray that it closed with."""
    opener = row["at_start"] or row["first_opener"] or 0
    if row["opens_with_count"]:
        opener = row["last_closer"]
    closer, drop, win = row["counted_closer"], row["counted_drop"], None
    if opener is not None and closer is not None:
        win = closer + row["credits"] + drop - opener - row["fills"]
    return {
        **row,
        **dict.fromkeys(("theoretical_win", "difference", "over_short")),
        "bets": "not_tracked",
        "opener": opener,
        "closer": closer,
        "drop": drop,
        "turnover": row["turnover"] or None,
        "win": win,
        "hold": Decimal(100 * win) / drop if win is not None and drop else None,
    }


def _group(row: Row) -> Group:
    if row["bets"] == "not_tracked":
        return _NOT_KNOWN if row["win"] is None else _FROM_COUNT
    return _HOUSE_BANKS if row["has_tray"] else _CUSTOMERS_BANK


def _tables(report: Report) -> Iterator[Row]:
    today = max(report.context.calendar.day_of(report.generated), report.reach.open_day or date.min)
    rows = results.table_days(report.context.database, report.scope, latest_day=today)
    for day, of_day in groupby(rows, itemgetter("gaming_day")):
        turnover, expected = _play(report, day)
        for row in of_day:
            yield _result(row, turnover[row["table"]], expected.get(row["table"], Fraction()))


TABLES = Definition(
    "tables",
    "Table results",
    (
        Column("gaming_day", "day"),
        Column("table"),
        Column("game"),
        Column("opener", "money", total=True, one_day_only=True),
        *summed("fills", "credits"),
        Column("closer", "money", total=True, one_day_only=True),
        *summed("drop", "turnover", "win"),
        Column("hold", "percent"),
        *summed("theoretical_win", "difference", "corrections"),
        Column("counted_closer", "money"),
        Column("counted_drop", "money"),
        Column("over_short", "money", total=True, label="Over or short"),
        Column("counted_by"),
        Column("bets"),
        Column("buy_ins", "money", total=True, label="Buy-ins"),
        *summed("cash_drop", "markers", "mispays"),
    ),
    (*PERIOD, "table", "game"),
    _tables,
    group_of=_group,
)

TURNOVER = Definition(
    "turnover",
    "Turnover and win by coup",
    (
        Column("gaming_day", "day"),
        Column("time", "time"),
        *map(Column, ("table", "game", "coup", "banker")),
        Column("wagers", "count", total=True),
        *summed("turnover", "win"),
    ),
    (*PERIOD, "table", "game"),
    lambda report: report.select(settled_coups),
)

LEVIES = Definition(
    "levies",
    "Commission and cagnotte",
    (
        Column("gaming_day", "day"),
        Column("table"),
        Column("game"),
        Column("coups", "count", total=True),
        *summed("commission", "cagnotte", "total", "corrections", "net"),
    ),
    (*PERIOD, "table", "game", "customer"),
    lambda report: report.select(results.levies),
)
