"""What a report is: columns, a source of rows, and one run of it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any, Literal

from ...domain.table.bank import HOUSE
from ...infrastructure.postgres.database import Database
from ...projections.follower import Reach
from ...projections.query import RowT, Scope
from ..context import SOFTWARE, Context
from ..queries.filters import ReportFilters

#: ``id`` is text that Croupier made, and ``text`` is text that a person typed. ``detail`` is a
#: list of objects, already in outward form, which only JSON shows.
Kind = Literal["id", "text", "money", "count", "percent", "time", "day", "flag", "detail"]

#: Money in minor units, times in UTC, and percentages as Decimals.
Row = Mapping[str, Any]

PERIOD = ("day", "since", "until")


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind = "id"
    #: It is summed at the foot.
    total: bool = False
    #: It is a balance, so it is summed only if all the rows are of one ``gaming_day``.
    one_day_only: bool = False
    #: The heading, where the name does not make a good one.
    label: str | None = None

    @property
    def heading(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    @property
    def is_number(self) -> bool:
        return self.kind in ("money", "count", "percent")


def summed(*names: str) -> list[Column]:
    return [Column(name, "money", total=True) for name in names]


@dataclass(frozen=True)
class Group:
    """Rows that have a subtotal of their own, because other rows obey other formulas."""

    label: str
    #: Columns that are left out of any total that takes in these rows.
    not_summed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Definition:
    name: str
    title: str
    columns: tuple[Column, ...]
    filters: tuple[str, ...]
    #: The rows from events up to ``report.reach.position``.
    rows: Callable[["Report"], Iterable[Row]]
    #: The permission that a member of staff needs to read it.
    reading: str = "reports"
    shows_identities: bool = False
    #: The filter ``threshold`` where none is given, for a report that has it.
    default_threshold: str | None = None
    group_of: Callable[[Row], Group] | None = None


class Report:
    """One run of a report. Iterating streams its rows, as JSON would hold them."""

    def __init__(
        self, context: Context, definition: Definition, filters: ReportFilters, reach: Reach
    ) -> None:
        self.context = context
        self.definition = definition
        self.filters = filters
        self.reach = reach
        self.generated: datetime = context.calendar.local(context.now())
        self.software = SOFTWARE

    @property
    def position(self) -> int:
        """The last event that the report covers."""
        return self.reach.position

    @property
    def provisional(self) -> bool:
        """Whether the period takes in a gaming day that can still change."""
        return self.reach.open_day is None or self.filters.last_day >= self.reach.open_day

    @property
    def notices(self) -> list[str]:
        """What a reader must be told besides the rows."""
        reach, notices = self.reach, []
        if reach.is_behind:
            notices.append(f"This covers the log only to event {reach.position} of {reach.head}.")
        if reach.damage:
            notices.append(f"It stops there because {reach.damage.message}.")
        if self.provisional and reach.open_day:
            notices.append(f"Gaming day {reach.open_day} is still open: figures are provisional.")
        return notices

    @property
    def threshold(self) -> str | None:
        """What this run takes for a large sum, if the report looks for any."""
        return self.filters.threshold or self.definition.default_threshold

    @property
    def scope(self) -> Scope:
        filters = self.filters
        chosen = filters.model_dump(include={field.name for field in fields(Scope)})
        # The filter's value is in upper case, like a customer's id.
        if filters.banker == HOUSE.upper():
            chosen["banker"] = HOUSE
        return Scope(self.position, filters.first_day, filters.last_day, **chosen)

    def select(self, query: Callable[[Database, Scope], Iterator[RowT]]) -> Iterator[RowT]:
        """Run one of the projections' queries over what this report covers."""
        return query(self.context.database, self.scope)

    @property
    def has_detail(self) -> bool:
        return any(column.kind == "detail" for column in self.definition.columns)

    def flat(self) -> "Report":
        """The same run without its detail, which then need not be fetched."""
        flat = copy(self)
        columns = tuple(column for column in self.definition.columns if column.kind != "detail")
        flat.definition = replace(self.definition, columns=columns)
        return flat

    def raw(self) -> Iterable[Row]:
        return self.definition.rows(self)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.outward(self.definition.columns, self.raw())

    def outward(self, columns: Iterable[Column], rows: Iterable[Row]) -> Iterator[dict[str, Any]]:
        writers = [(column.name, self.writer(column)) for column in columns]
        for row in rows:
            yield {name: None if row[name] is None else write(row[name]) for name, write in writers}

    def writer(self, column: Column) -> Callable[[Any], Any]:
        """Turns a value of this column, which is not null, to its outward form."""
        plain = self.context.money.plain
        writers: dict[Kind, Callable[[Any], Any]] = {
            "money": lambda amount: plain(int(amount)),
            "count": int,
            "percent": lambda share: f"{share:.2f}",
            "time": self.context.local,
            "day": lambda day: day.isoformat(),
        }
        return writers.get(column.kind, lambda value: value)
