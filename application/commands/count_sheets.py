"""One person's count of many tables at once."""

from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...domain.refusal import BadInput, Refusal
from ...domain.table.count import Count
from ...domain.table.state import Table
from ..fields import Amount, TableName
from ..plurals import counted
from ..queries.filters import Day
from ..replies.count_sheets import CountSheetReply, SheetCountView
from ..replies.imports import BadRowView
from ..writing.unit_of_work import UnitOfWork
from .command import Command
from .counts import CountTable

MAX_COUNTS = 2_000
_BAD_ROWS_NAMED = 5


class SheetCount(BaseModel):
    """One table's count for one gaming day."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    table: TableName
    day: Day
    closer: Amount
    drop: Amount
    row: int | None = Field(
        default=None, ge=1, le=10**9, description="Its row in a file. By default, its place here."
    )


class ImportCounts(Command):
    """Record your count of several tables, all or none. Each stands as with `table.count`."""

    name = "count.import"
    roles = CountTable.roles
    reply = CountSheetReply

    counts: tuple[SheetCount, ...] = Field(max_length=MAX_COUNTS)
    dry_run: bool = Field(default=False, description="List every bad row, and record no count.")

    def decide(self, work: UnitOfWork) -> CountSheetReply:
        views, bad_rows = self._checked(work)
        if self.dry_run:
            return {"status": "dry_run", "counts": views, "bad_rows": bad_rows}
        if bad_rows:
            named = (f"row {bad['row']}: {bad['problem']}" for bad in bad_rows[:_BAD_ROWS_NAMED])
            summary = f"{counted(len(bad_rows), 'bad row')}, so no count was recorded"
            raise Refusal("bad_rows", "; ".join([summary, *named]))
        if not views:
            raise BadInput("bad_request", "counts: give at least one")
        new = [view for view in views if view["status"] == "new"]
        for view in new:
            figures: dict[str, Any] = dict(view)
            del figures["status"]
            taken: Any = CountTable(**figures).decide(work)
            view["status"] = taken["status"]
        return {"status": "recorded" if new else "unchanged", "counts": views, "bad_rows": []}

    def _checked(self, work: UnitOfWork) -> tuple[list[SheetCountView], list[BadRowView]]:
        views: list[SheetCountView] = []
        bad_rows: list[BadRowView] = []
        first_places: dict[tuple[str, date], tuple[int, int]] = {}
        for place, one in enumerate(self.counts, 1):
            row = one.row or place
            first_place, first_row = first_places.setdefault((one.table, one.day), (place, row))
            try:
                if first_place != place:
                    raise Refusal("repeated_count", f"row {first_row} also counts {one.table}")
                views.append(_view(work, one))
            except (Refusal, BadInput) as error:
                bad_rows.append({"row": row, "problem": error.message})
        return views, bad_rows


def _view(work: UnitOfWork, one: SheetCount) -> SheetCountView:
    closer, drop = (work.money.parse(amount, least=0) for amount in (one.closer, one.drop))
    work.find(Table, one.table)
    if one.day > work.day:
        raise Refusal("day_not_begun", f"{one.day} has not begun: the gaming day is {work.day}")
    return {
        "table": one.table,
        "day": one.day.isoformat(),
        "closer": work.money.plain(closer),
        "drop": work.money.plain(drop),
        "status": _status(work, one, (closer, drop)),
    }


def _status(
    work: UnitOfWork, one: SheetCount, figures: tuple[int, int]
) -> Literal["new", "waiting", "differs", "agreed"]:
    """Until a count is agreed, new figures are not compared with anyone else's.

    Otherwise dry runs, which leave no count, could be used to guess the other person's.
    """
    count = work.load(Count, f"{one.table}:{one.day}")
    if count.standing == figures:
        return "agreed"
    if count.standing:
        raise Refusal(
            "count_agreed",
            f"two people have agreed other figures for {one.table} on {one.day}; "
            "take it off the sheet, and ask to amend the count if it is wrong",
        )
    if count.figures.get(work.actor.name) != figures:
        return "new"
    return "differs" if len(count.figures) > 1 else "waiting"
