"""The count room's spreadsheet, sent as ``count.import``."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from pydantic import ValidationError

from ...application import BadInput, Refusal, Session
from ...application.commands.count_sheets import MAX_COUNTS, ImportCounts, SheetCount
from ...application.queries.filters import ReportFilters
from ...domain.money import Currency
from ..spreadsheets.cell_types import amount, currency, identifier, text
from ..spreadsheets.dates import past_dates
from ..spreadsheets.header_row import header_key
from ..spreadsheets.list_kinds import BadCell, BadRow, Column, ListKind, ListOptions, ReadList
from ..spreadsheets.sheet import check_limit, quoted
from .reports import how_read, invalid, read_for

COUNTS = ListKind(
    (
        Column("table", text, "table no, table number, table id, table name, tbl, tisch, mesa"),
        Column(
            "closer",
            amount,
            "closers, counted closer, closing, closing inventory, closing chips, closing float, "
            "closing bank, closing bankroll, ending inventory, table inventory",
        ),
        Column(
            "drop", amount, "counted drop, total drop, drop total, drop amount, soft count, drops"
        ),
        Column("cash", amount, "cash drop, counted cash, cash total, total cash"),
        Column("markers", amount, "marker, marker drop, markers total, total markers"),
        Column("day", past_dates, "gaming day, gaming date, business day, business date, date"),
        Column("shift", text, "shift no, shift number, shift name"),
        Column("box", identifier, "box no, box number, box id, drop box, drop box no, drop box id"),
        Column("currency", currency, "ccy"),
        # Read as amounts, so that a row of totals is known for one, and then left aside.
        Column(
            "not_imported",
            amount,
            "opener, opening, opening inventory, fill, fills, credit, credits, win, win loss",
            repeats=True,
        ),
    ),
    needs=(("table",), ("closer", "drop", "cash")),
    never_ignored=r"\bdrop\b|\bcloser\b|\bre-?count|\b(2nd|second) count",
)
STATUS_WORDS = {
    "new": "Not recorded yet",
    "waiting": "Waits for a second person",
    "differs": "Differs from another's: count again",
    "agreed": "Agreed",
}
#: As a shift or a box, these mean the whole table.
_WHOLE_TABLE = re.compile(r"(sub|table|day)?totals?|sum|all(shifts|boxes)?|(whole|full)day")

#: The rows of one table and day, by number.
_Rows = Mapping[int, Mapping[str, Any]]


def import_counts(
    session: Session,
    data: bytes,
    day: date | str | None = None,
    options: ListOptions | None = None,
    *,
    dry_run: bool = False,
    key: str | None = None,
) -> dict[str, Any]:
    """Record a CSV or xlsx file as this person's count. Returns the reply, and how it was read.

    ``day`` is needed unless each row has its own. A file with bad rows gets a dry run.
    """
    given: Any = day
    chosen = ReportFilters(day=given).day
    read = _read(session, data, chosen, options or ListOptions())
    tables = _by_table(read, chosen)
    check_limit(len(tables), MAX_COUNTS, "tables' counts")
    counts = []
    for (table, its_day), rows in tables.items():
        try:
            counts.append(_count(table, its_day, rows, session.context.money))
        except ValidationError as error:
            read.bad_rows.append(_invalid(min(rows), table, error))
        except BadCell as fault:
            read.bad_rows.append(BadRow(min(rows), str(fault)))
    if not dry_run and not read.bad_rows:
        try:
            return session.do(ImportCounts(counts=tuple(counts)), key) | how_read(read)
        except Refusal as refusal:
            if refusal.code != "bad_rows":
                raise
    reply = session.do(ImportCounts(counts=tuple(counts), dry_run=True))
    return reply | how_read(read, reply["bad_rows"])


def _read(session: Session, data: bytes, day: date | None, options: ListOptions) -> ReadList:
    """A sheet of one day, such as 03/04/2026, cannot show its order of dates. The day given can."""
    try:
        read = read_for(session, data, COUNTS, options)
    except BadInput as error:
        if error.code != "ambiguous_dates" or not day:
            raise
        day_first = read_for(session, data, COUNTS, replace(options, date_order="dmy"))
        fits = any(row.get("day") == day for row in day_first.rows.values())
        month_first = replace(options, date_order="mdy")
        read = day_first if fits else read_for(session, data, COUNTS, month_first)
    _add_markers_to_cash(read, session.context.money)
    for role in ("closer", "drop" if "cash" not in read.columns else "cash"):
        if role not in read.columns:
            cause = f"no column was found for the {role}"
            raise BadInput("missing_column", f"{cause}; give --column {role}=HEADER")
    if not day and "day" not in read.columns:
        raise BadInput("no_day", "the file has no column of gaming days, so give the day")
    read.ignored_columns += read.columns.pop("not_imported", [])
    return read


def _add_markers_to_cash(read: ReadList, money: Currency) -> None:
    """Markers count in the drop. Beside Drop alone, they might be in it already or not."""
    if "cash" not in read.columns:
        if "markers" in read.columns and "drop" in read.columns:
            drop, markers = (quoted(read.columns[role][0]) for role in ("drop", "markers"))
            raise BadInput(
                "unread_column",
                f"it is not clear whether {drop} includes {markers}; if it does, ignore the "
                f"column {markers}, and if not, give the column {drop} the role cash",
            )
        return
    for number, row in list(read.rows.items()):
        parts = [row[role] for role in ("cash", "markers") if role in row]
        total, problem = sum(parts), None
        if min(parts, default=0) < 0:
            problem = "it has an amount below zero"
        elif "cash" not in row:
            problem = "it has markers but no cash; write 0 for none" if parts else None
        elif row.get("drop", total) != total:
            problem = f"its cash and markers come to {money.show(total)}, which is not its drop"
        else:
            read.rows[number] = {**row, "drop": total}
        if problem:
            read.bad_rows.append(BadRow(number, problem))
            del read.rows[number]


def _by_table(read: ReadList, day: date | None) -> dict[tuple[str, date], _Rows]:
    tables: dict[tuple[str, date], dict[int, Mapping[str, Any]]] = {}
    for number, row in read.rows.items():
        its_day = row.get("day", day)
        if its_day is None:
            read.bad_rows.append(BadRow(number, "it has no day"))
        elif day and its_day != day:
            problem = f"it is dated {its_day}, but the gaming day given is {day}"
            hint = f"if {quoted(read.columns['day'][0])} is not the gaming day, ignore that column"
            read.bad_rows.append(BadRow(number, f"{problem}; {hint}"))
        else:
            tables.setdefault((row["table"].upper(), its_day), {})[number] = row
    return dict(tables)


def _invalid(row: int, table: str, error: ValidationError) -> BadRow:
    if error.errors()[0]["loc"] == ("table",):
        return BadRow(row, f"{quoted(table)} is not a table's name, such as T3")
    return invalid(row, error)


def _count(table: str, day: date, rows: _Rows, money: Currency) -> SheetCount:
    for number, row in rows.items():
        if min(row.get("closer", 0), row.get("drop", 0)) < 0:
            raise BadCell(f"{table} has an amount below zero, in row {number}")
    closer, drop = _closer(table, rows), _drop(table, rows, money)
    return SheetCount(
        row=min(rows), table=table, day=day, closer=money.plain(closer), drop=money.plain(drop)
    )


def _closer(table: str, rows: _Rows) -> int:
    """Closers are never added up. Venues differ in which shift ends the day, so none is chosen."""
    closers: dict[int, int] = {n: row["closer"] for n, row in rows.items() if "closer" in row}
    if not closers:
        raise BadCell(f"{table} has no closer that can be read; write 0 for an empty tray")
    if len(set(closers.values())) > 1:
        raise BadCell(
            f"{table} has different closers in rows {_listed(closers)}; "
            "keep only the one at the end of the gaming day"
        )
    return closers[min(closers)]


def _drop(table: str, rows: _Rows, money: Currency) -> int:
    """Drops are added up only where each is of its own shift or box."""
    drops: dict[int, int] = {n: row["drop"] for n, row in rows.items() if "drop" in row}
    if not drops:
        raise BadCell(f"{table} has no drop that can be read; write 0 for an empty box")
    labels = {
        number: tuple(header_key(row.get(role, "")) for role in ("shift", "box"))
        for number, row in rows.items()
    }
    totals = [number for number in drops if any(map(_WHOLE_TABLE.fullmatch, labels[number]))]
    parts = [number for number in drops if number not in totals] or totals[:1]
    if len(parts) > 1 and not _are_apart([labels[number] for number in parts]):
        raise BadCell(
            f"{table} has drops in rows {_listed(drops)}, which could be one box counted twice; "
            "give each its own shift or box, or keep one row"
        )
    drop = sum(drops[number] for number in parts)
    for number in totals:
        if drops[number] != drop:
            raise BadCell(
                f"row {number} gives {table} a total drop of {money.show(drops[number])}, "
                f"but its other rows come to {money.show(drop)}"
            )
    return drop


def _are_apart(labels: list[tuple[str, ...]]) -> bool:
    """A row with a shift and no box, beside that shift's boxes, may be their total."""
    filled = {tuple(map(bool, label)) for label in labels}
    return len(set(labels)) == len(labels) and len(filled) == 1


def _listed(rows: Mapping[int, int]) -> str:
    *first, last = map(str, rows)
    return f"{', '.join(first[:10])} and {last}"
