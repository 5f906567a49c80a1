"""What the import of a count sheet answers."""

from typing import Literal

from typing_extensions import TypedDict

from .imports import BadRowView
from .values import Day, Money


class SheetCountView(TypedDict):
    """The sender's own figures for one table.

    A dry run gives `new` wherever it would record a count, and never says whether that would agree.
    """

    table: str
    day: Day
    closer: Money
    drop: Money
    status: Literal["new", "waiting", "differs", "agreed"]


class CountSheetReply(TypedDict):
    """`unchanged` means that all these figures were there already. Only a dry run has bad rows."""

    status: Literal["dry_run", "recorded", "unchanged"]
    counts: list[SheetCountView]
    bad_rows: list[BadRowView]
