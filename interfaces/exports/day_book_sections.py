"""What each section of a gaming day's book says, in words and figures that are ready to print."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any

from ...application.replies.days import (
    DayBook,
    DayFigures,
    Explanation,
    RegisterEntry,
    Signature,
    TableCount,
    TableResult,
    ToDate,
)
from ...application.reports.report import Column
from .readable import NO_ACTIVITY, TOTAL

#: Amounts are decimal strings or Decimals, and times are RFC 3339. A key that is absent is blank.
Cells = Mapping[str, Any]


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[Column]
    rows: Sequence[Cells]
    #: It is left out if there are no rows.
    total: Cells | None = None
    #: A sentence or two above the table.
    note: str = ""

    def cells(self) -> list[list[str]]:
        cells = [[_cell(one, row.get(one.name)) for one in self.columns] for row in self.rows]
        if cells and self.total is not None:
            cells.append(
                [TOTAL, *(_cell(one, self.total.get(one.name)) for one in self.columns[1:])]
            )
        return cells


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    tables: list[Table] = field(default_factory=list)
    #: Groups of names with their values.
    facts: list[list[tuple[str, str]]] = field(default_factory=list)


def amount(value: str | Decimal) -> str:
    return format(Decimal(value), ",f")


def moment(time: str) -> str:
    return datetime.fromisoformat(time).isoformat(" ", "seconds")


def _cell(column: Column, value: Any) -> str:
    if value is None:
        return ""
    match column.kind:
        case "money":
            return amount(value)
        case "percent":
            return f"{amount(value)}%"
        case "time":
            return moment(value)
    return str(value)


def _amounts(*names: str, **labelled: str) -> list[Column]:
    plain = [Column(name, "money") for name in names]
    return plain + [Column(name, "money", label=label) for name, label in labelled.items()]


def _sums(rows: Iterable[Cells], *names: str) -> dict[str, Decimal]:
    """A name that no row has is left out."""
    sums: dict[str, Decimal] = {}
    for row in rows:
        for name in row.keys() & names:
            sums[name] = sums.get(name, 0) + Decimal(row[name])
    return sums


_TABLE, _HOLD, _REMARKS = Column("table"), Column("hold", "percent"), Column("remarks", "text")
_OVER_SHORT = Column("over_short", "money", label="Over or short")
_RESULTS = [*_amounts("drop", "win"), _HOLD, *_amounts("fees", "revenue"), _OVER_SHORT]


def summary(figures: DayFigures) -> Table:
    day = {name: figures[name] for name in ("fees", "revenue", "over_short")}
    month, year = figures["month_to_date"], figures["year_to_date"]
    rows = [
        {"period": "This gaming day", **figures["total"], **day},
        {"period": f"Month to date, from {month['since']}", **month},
        {"period": f"Year to date, from {year['since']}", **year},
    ]
    note = "Revenue is the win where the house banks, plus its fees where customers bank."
    if figures["unknown_wins"]:
        note += f" It leaves out {', '.join(figures['unknown_wins'])}, whose win is unknown."
    if Decimal(figures["amendments"]):
        note += (
            f" This day also posted {amount(figures['amendments'])} for amended counts of days"
            " that were already signed. That is in the month and the year, and not in the day."
        )
    return Table("Summary", [Column("period"), *_RESULTS], rows, note=note)


def sections(book: DayBook, staff_names: Mapping[str, str]) -> list[Section]:
    figures = book["figures"]
    return [
        _master_game_report(figures),
        _counts(book),
        _register(figures["register"]),
        _customers(figures),
        _trial_balance(figures),
        _exceptions(book),
        _signatures(book, staff_names),
        _checkpoint(book),
    ]


def _master_game_report(figures: DayFigures) -> Section:
    house = [_table_row(one) for one in figures["tables"] if one["house_banked"]]
    others = [_table_row(one) for one in figures["tables"] if not one["house_banked"]]
    chips = _amounts("opener", "fills", "credits", "closer", "drop", "win")
    fees = _amounts("turnover", "closer", "drop", win="Fees", computed_win="Computed fees")
    month: list[Cells] = [{**one, **one["month_to_date"]} for one in figures["tables"]]
    year: list[Cells] = [{**one, **one["year_to_date"]} for one in figures["tables"]]
    return Section(
        "Master game report",
        "Closer and drop are as counted. Over or short is the counted result less the computed"
        " one, so a shortage is negative.",
        [
            Table(
                "Tables that the house banks",
                [_TABLE, *chips, _HOLD, *_amounts("computed_win"), _OVER_SHORT, _REMARKS],
                house,
                figures["total"],
                "Win = closer + credits + drop - opener - fills. Hold is win over drop.",
            ),
            Table(
                "Tables where customers bank",
                [_TABLE, *fees, _OVER_SHORT, _REMARKS],
                others,
                _sums(others, "over_short", *(column.name for column in fees)),
                "The house is no party to the wagers, so its revenue is its fees.",
            ),
            *_recorded_parts(figures["tables"]),
            _to_date("Month", month, figures["month_to_date"]),
            _to_date("Year", year, figures["year_to_date"]),
        ],
    )


def _recorded_parts(tables: list[TableResult]) -> list[Table]:
    names = ("cash_drop", "markers", "mispays")
    rows: list[Cells] = [one for one in tables if any(_sums([one], *names).values())]
    note = "Cash and markers are part of the drop. What mispays gained is part of the win."
    columns, caption = [_TABLE, *_amounts(*names)], "Recorded in the drop and the win"
    return [Table(caption, columns, rows, _sums(rows, *names), note)] if rows else []


def _table_row(result: TableResult) -> Cells:
    """An idle table keeps any figure but zero, such as a tray left open, so the total adds up."""
    if not result["tracks_bets"]:
        source = "unknown" if result["win"] is None else "from the count"
        return {**result, "remarks": f"Tracks no bets: win {source}"}
    if result["has_activity"]:
        return {**result, "remarks": None if result["counted"] else "Not counted: as computed"}
    kept = {name: value for name, value in result.items() if str(value).strip("0.")}
    return kept | {"remarks": NO_ACTIVITY}


def _to_date(title: str, tables: list[Cells], total: ToDate) -> Table:
    """A table that closed before this day has no row of its own, but is part of the total."""
    names = ("drop", "win", "fees", "revenue", "over_short")
    listed, whole = _sums(tables, *names), _sums([total], *names)
    rest = {name: whole[name] - listed.get(name, 0) for name in names}
    rows = [*tables, {"table": "Tables closed earlier", **rest}] if any(rest.values()) else tables
    return Table(f"{title} to date, from {total['since']}", [_TABLE, *_RESULTS], rows, total)


_NO_AGREED_COUNT = {
    "not_counted": "Not counted",
    "waiting": "Counted by one person only",
    "differs": "The counts differ",
}


def _counts(book: DayBook) -> Section:
    results = {result["table"]: result for result in book["figures"]["tables"]}
    columns = [
        *(_TABLE, Column("entry")),
        *_amounts("computed_closer", "computed_drop", closer="Counted closer", drop="Counted drop"),
        *(Column("by"), Column("time", "time")),
    ]
    rows = [row for one in book["counts"] for row in _count_rows(one, results.get(one["table"]))]
    note = "A count stands when two people agree. An amendment keeps the earlier figures in view."
    tables = [Table("", columns, rows)]
    if amendments := [row for row in rows if row.get("reason")]:
        columns = [_TABLE, Column("time", "time"), Column("reason", "text")]
        tables.append(Table("Reasons for the amendments", columns, amendments))
    return Section("Counts and amendments", note, tables)


def _count_rows(count: TableCount, result: TableResult | None) -> Iterator[Cells]:
    first: dict[str, Any] = {"table": count["table"]}
    if result:
        first |= {name: result[name] for name in ("computed_closer", "computed_drop")}
    if not count["history"]:
        entry = _NO_AGREED_COUNT[count["status"]]
        if result and not result["has_activity"] and not count["counted_by"]:
            entry = NO_ACTIVITY
        yield first | {"entry": entry, "by": ", ".join(count["counted_by"])}
    for number, version in enumerate(count["history"], 1):
        entry = "Agreed count" if number == 1 else "Amendment"
        entry += ", replaced" if number < len(count["history"]) else ""
        yield {**first, **version, "entry": entry, "by": ", ".join(version["by"])}


def _register(entries: list[RegisterEntry]) -> Section:
    rows = []
    for entry in entries:
        kind, _, reversal = entry["kind"].partition("_")
        size = abs(Decimal(entry["amount"]))
        words = f"Reverses {kind} {entry['reverses']}" if reversal else kind.capitalize()
        rows.append({**entry, "kind": words, kind: -size if reversal else size})
    columns = [
        *(Column("time", "time"), _TABLE, Column("kind"), Column("slip", "text")),
        *(*_amounts("fill", "credit"), Column("actor", label="By"), Column("transfer")),
    ]
    note = "A fill takes chips from the vault to a table, and a credit takes them back."
    table = Table("", columns, rows, _sums(rows, "fill", "credit"))
    return Section("Register of fills and credits", note, [table])


def _customers(figures: DayFigures) -> Section:
    rows: list[Cells] = list(figures["customers"])
    total, listed = figures["customers_total"], _sums(rows, "opening", "closing")
    rest = {
        "opening": Decimal(total["opening"]) - listed.get("opening", 0),
        "closing": Decimal(total["closing"]) - listed.get("closing", 0),
    }
    if any(rest.values()):
        rows.append({"customer": f"{'All others' if rows else 'All'}: {NO_ACTIVITY}", **rest})
    land: tuple[str, ...] = ("brought_in", "chips_out", "markers")
    terms = " + cash and chips brought in - chips out + markers"
    if not any(Decimal(row.get(name, 0)) for row in rows for name in land):
        land, terms = (), ""
    names = ("opening", "deposits", "withdrawals", *land, "win_or_loss", "adjustments", "closing")
    note = f"Opening + deposits - withdrawals{terms} + win or loss + adjustments = closing."
    table = Table("", [Column("customer"), *_amounts(*names)], rows, total)
    return Section("Customers' summary", note, [table])


def _trial_balance(figures: DayFigures) -> Section:
    columns = [Column("account"), *_amounts("opening", "debit", "credit", "closing")]
    table = Table("", columns, figures["trial_balance"], figures["trial_balance_total"])
    note = (
        "Opening and closing are credits less debits. A day's over or short is posted when the day"
        " is prepared, so it is in a later day's trial balance."
    )
    if any(row["account"].startswith(("chips:", "drop:")) for row in figures["trial_balance"]):
        note += (
            " So are the emptying of its drop boxes and any win that a count gives. Outstanding"
            " chips are a liability. Drop boxes and markers are assets, so they are negative."
        )
    return Section("Trial balance", note, [table])


def _exceptions(book: DayBook) -> Section:
    """An explanation that several exceptions share is printed once."""
    rows = []
    notes: dict[int, Explanation] = {}
    covered: dict[int, list[str]] = {}
    for number, exception in enumerate(book["exceptions"], 1):
        state = "NOT EXPLAINED"
        if explanation := exception["explanation"]:
            notes[explanation["number"]] = explanation
            covered.setdefault(explanation["number"], []).append(str(number))
            state = f"Note {explanation['number']}"
        rows.append({**exception, "number": number, "explanation": state})
    columns = [
        *(Column("number", label="No."), Column("title", label="Kind")),
        *(Column("message", "text", label="What happened"), Column("explanation")),
    ]
    tables = [Table("", columns, rows)]
    if notes:
        columns = [
            *(Column("number", label="Note"), Column("exceptions")),
            *(Column("note", "text", label="Explanation"), Column("by"), Column("time", "time")),
        ]
        explained = [{**notes[key], "exceptions": ", ".join(covered[key])} for key in sorted(notes)]
        tables.append(Table("Explanations", columns, explained))
    note = "Each exception needs an explanation before the day can be signed."
    return Section("Exceptions and explanations", note, tables)


def _signatures(book: DayBook, staff_names: Mapping[str, str]) -> Section:
    def lines(step: str, signature: Signature | None) -> list[tuple[str, str]]:
        if not signature:
            return [(f"{step} by", "Nobody yet")]
        staff = signature["staff"]
        return [
            (f"{step} by", f"{staff_names[staff]} ({staff})" if staff in staff_names else staff),
            ("Time", f"{moment(signature['time'])}, as event {signature['event']} of the log"),
            ("Figures", signature["figures"]),
        ]

    return Section(
        "Signatures",
        "Each signature is an event in the venue's log, and covers the SHA-256 hash of the day's"
        " figures.",
        facts=[
            [("Figures' hash", book["figures"]["hash"] or "None")],
            lines("Prepared", book["prepared"]),
            lines("Signed", book["signed"]),
        ],
    )


def _checkpoint(book: DayBook) -> Section:
    facts = [[("Day's closing", book["closing"])]]
    if checkpoint := book["checkpoint"]:
        first, *rest = checkpoint["note"].splitlines()
        facts[0] += [("Tree size", str(checkpoint["size"])), ("Tree root", checkpoint["root"])]
        facts.append([("Signed note", first), *(("", line) for line in rest)])
    else:
        facts[0].append(("Checkpoint", "None covers this day yet"))
    note = (
        "The first signed checkpoint that covers all the day's events. To check them, run:"
        f" croupier verify --day {book['day']}"
    )
    return Section("Checkpoint", note, facts=facts)
