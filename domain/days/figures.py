"""A day's figures: its record, with the counts, the sums to date and the exceptions.

docs/reference/day-figures.md describes the format. Its hash is signed, so it never changes.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from math import isqrt
from typing import Literal, NamedTuple

from ..events import Value
from .closing_state import digest_of
from .count_results import Counted, Expected, counted_win, result_of
from .day import Finding
from .record import DayRecord, Flag, Minor, TableRecord, encode
from .slip_series import Series, account_for

#: A day's win is unusual this many standard deviations beyond what the house should expect,
_DEVIATIONS = 3
#: which is between nothing and this percentage of the turnover.
_HIGHEST_EDGE = 3


class Sums(Value):
    """``drop`` and ``win`` are from days when the house banked, and ``fees`` from the others."""

    drop: Minor = 0
    win: Minor = 0
    fees: Minor = 0
    over_short: Minor = 0

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(**{name: amount + getattr(other, name) for name, amount in self})


class Period(Value):
    """A month or a year to date, by table."""

    since: date
    tables: dict[str, Sums]


class Closer(Value):
    """What a table's tray held when it last closed."""

    day: date
    amount: Minor


class Figures(Value):
    format: Literal["croupier-day-figures-v1"] = "croupier-day-figures-v1"
    day: date
    #: The SHA-256 of the day's record, and of the figures of the day before.
    record: str
    previous: str | None
    #: The agreed counts, by table.
    counts: dict[str, Counted]
    #: The counted closers of the day before, of the tables whose openers they are.
    last_closers: dict[str, Minor]
    month: Period
    year: Period
    closers: dict[str, Closer]
    slip_series: dict[str, Series]
    variance_above: Minor
    exceptions: tuple[Flag, ...]

    @cached_property
    def digest(self) -> str:
        return digest_of(encode(self))


class HashedRecord(NamedTuple):
    """A record is long, so its hash is worked out once."""

    record: DayRecord
    digest: str

    @classmethod
    def of(cls, record: DayRecord) -> "HashedRecord":
        return cls(record, digest_of(encode(record)))


def over_short(table: TableRecord, counted: Counted | None) -> int:
    """A shortage is negative. A table that was not counted, or tracks no bets, has none."""
    return result_of(Expected.of(table), counted, None).over_short


def win_of(table: TableRecord, counted: Counted | None, last_closer: int | None) -> int | None:
    """As counted, or else as computed. Where bets are not tracked, it is unknown until counted."""
    if table.tracks_bets:
        return table.win + over_short(table, counted)
    unrecorded = counted_win(Expected.of(table), counted, last_closer)
    return None if unrecorded is None else table.win + unrecorded


def figures_of(
    hashed: HashedRecord,
    counts: Mapping[str, Counted],
    previous: Figures | None,
    findings: Sequence[Finding],
    variance_above: int | None,
    last_closers: Mapping[str, int],
) -> Figures:
    """With no ``previous``, the sums to date and the series of slips start from this day."""
    record, day, threshold = hashed.record, hashed.record.day, variance_above or 0
    closers = dict(previous.closers) if previous else {}
    flags: list[Flag] = []
    for table in record.tables:
        counted = counts.get(table.table)
        flags += _table_flags(table, counted, closers.get(table.table), threshold)
        if not table.tracks_bets:
            flags += _untracked_flags(day, table, counted, last_closers.get(table.table))
        if table.stays_open or not (table.tracks_bets or counted):
            closers.pop(table.table, None)
        elif table.house_banked and table.moved:
            closers[table.table] = Closer(day=day, amount=(counted or table).closer)
    of_slips, series = account_for(day, record.slips, previous.slip_series if previous else {})
    today = {
        table.table: _sums(table, counts.get(table.table), last_closers.get(table.table))
        for table in record.tables
    }
    return Figures(
        day=day,
        record=hashed.digest,
        previous=previous.digest if previous else None,
        counts=dict(counts),
        last_closers=dict(last_closers),
        month=_to_date(previous.month if previous and day.day > 1 else None, day, today),
        year=_to_date(
            previous.year if previous and previous.day.year == day.year else None, day, today
        ),
        closers=closers,
        slip_series=series,
        variance_above=threshold,
        exceptions=(*flags, *of_slips, *record.flags, *_found(findings)),
    )


def _sums(table: TableRecord, counted: Counted | None, last_closer: int | None) -> Sums:
    """A win that is unknown leaves its drop out too, or the hold would be too low."""
    found, win = over_short(table, counted) + table.amended, win_of(table, counted, last_closer)
    if not table.house_banked:
        return Sums(fees=table.win + found, win=table.amended_win, over_short=found)
    amendments = table.amended + table.amended_win
    if win is None:
        return Sums(win=table.win + amendments, over_short=found)
    return Sums(drop=(counted or table).drop, win=win + amendments, over_short=found)


def _to_date(before: Period | None, day: date, today: Mapping[str, Sums]) -> Period:
    tables = dict(before.tables) if before else {}
    for name, sums in today.items():
        tables[name] = tables.get(name, Sums()) + sums
    return Period(since=before.since if before else day, tables=tables)


def _table_flags(
    table: TableRecord, counted: Counted | None, closer: Closer | None, threshold: int
) -> Iterator[Flag]:
    """An id holds the amount that a count can change, so that a new amount is explained anew."""
    name, found = table.table, over_short(table, counted)
    if table.moved and not counted:
        yield Flag(id=f"not_counted.{name}", kind="not_counted", table=name)
    if abs(found) > threshold:
        yield Flag(
            id=f"variance.{name}.{'over' if found > 0 else 'short'}.{abs(found)}",
            kind="variance",
            table=name,
            numbers={"over_short": found},
        )
    if closer and table.opened_with is not None and table.opened_with != closer.amount:
        yield Flag(
            id=f"opener_differs.{name}.{closer.amount}",
            kind="opener_differs",
            table=name,
            subject=closer.day.isoformat(),
            numbers={"opener": table.opened_with, "closer": closer.amount},
        )
    luck = _DEVIATIONS * isqrt(table.spread)
    least, most = -luck, luck + table.turnover * _HIGHEST_EDGE // 100
    if table.house_banked and table.turnover and not least <= table.win <= most:
        yield Flag(
            id=f"unusual_hold.{name}",
            kind="unusual_hold",
            table=name,
            numbers={"win": table.win, "least": least, "most": most},
        )


def _untracked_flags(
    day: date, table: TableRecord, counted: Counted | None, last_closer: int | None
) -> Iterator[Flag]:
    """What would make a counted win wrong, or leaves it unknown."""
    name = table.table
    if table.opens_with_count and last_closer is None:
        before = str(day - timedelta(days=1))
        yield Flag(
            id=f"opener_not_counted.{name}", kind="opener_not_counted", table=name, subject=before
        )
    for number, opener in enumerate(table.reopened_with, 1):
        yield Flag(
            id=f"tray_reopened.{name}.{number}",
            kind="tray_reopened",
            table=name,
            numbers={"opener": opener},
        )
    if counted and counted.drop < table.drop:
        yield Flag(
            id=f"drop_below_record.{name}.{counted.drop}",
            kind="drop_below_record",
            table=name,
            numbers={"counted": counted.drop, "recorded": table.drop},
        )


def _found(findings: Iterable[Finding]) -> Iterator[Flag]:
    for finding in findings:
        yield Flag(
            id=f"verify_finding.{finding.code}.{finding.event or 0}",
            kind="verify_finding",
            subject=finding.message,
            event=finding.event,
        )
