"""What a table's count means for the ledger: over or short, the drop box, and a counted win."""

from collections.abc import Mapping
from typing import NamedTuple

from ..events import Value
from .record import DayRecord, Minor, TableRecord


class Counted(Value):
    """``drop`` is all that was in the boxes: cash, markers and the slips of buy-ins."""

    closer: Minor
    drop: Minor


class Expected(Value):
    """What a day's record says of one table, which is enough to post any count of it."""

    tracks_bets: bool = True
    #: Where bets are tracked, what the closer and the drop should come to together.
    total: int = 0
    cash_drop: int = 0
    #: The rest of the recorded drop: markers, and buy-ins from accounts.
    other_drop: int = 0
    #: Where bets are not tracked: credits, less fills, any recorded opener and any recorded win.
    moved_out: int = 0
    opens_with_count: bool = False

    @classmethod
    def of(cls, table: TableRecord) -> "Expected":
        return cls(
            tracks_bets=table.tracks_bets,
            total=table.closer + table.drop,
            cash_drop=table.cash_drop,
            other_drop=table.drop - table.cash_drop,
            moved_out=table.credits - table.fills - table.opener - table.win,
            opens_with_count=table.opens_with_count,
        )


class CountResult(NamedTuple):
    """The whole sum that a count posts, by kind of transfer. Any may be below zero."""

    over_short: int = 0
    unrecorded_drop: int = 0
    drop_counted: int = 0
    counted_win: int = 0


def expected_of(record: DayRecord) -> dict[str, Expected]:
    return {table.table: Expected.of(table) for table in record.tables}


def counted_win(expected: Expected, counted: Counted | None, last_closer: int | None) -> int | None:
    """The win that no recorded bet accounts for. None until the counts that give it are agreed.

    ``last_closer`` is the table's counted closer of the day before.
    """
    carried = last_closer if expected.opens_with_count else 0
    if counted is None or carried is None:
        return None
    return counted.closer + counted.drop + expected.moved_out - carried


def result_of(expected: Expected, counted: Counted | None, last_closer: int | None) -> CountResult:
    if counted is None:
        return CountResult()
    if expected.tracks_bets:
        # The box gives up what was recorded. What it lacked is part of the over or short.
        over = counted.closer + counted.drop - expected.total
        return CountResult(over_short=over, drop_counted=expected.cash_drop)
    cash = counted.drop - expected.other_drop
    return CountResult(
        unrecorded_drop=cash - expected.cash_drop,
        drop_counted=cash,
        counted_win=counted_win(expected, counted, last_closer) or 0,
    )


def results_of(
    record: DayRecord, counts: Mapping[str, Counted], last_closers: Mapping[str, int]
) -> dict[str, CountResult]:
    return {
        name: result_of(expected, counts.get(name), last_closers.get(name))
        for name, expected in expected_of(record).items()
    }
