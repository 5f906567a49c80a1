"""Counting what is physically at a table."""

from pydantic import Field

from ...domain.refusal import Refusal
from ...domain.table import count
from ...domain.table.count import Count
from ...domain.table.state import Table
from ..fields import Amount, TableName
from ..queries.filters import Day
from ..replies.play import CountReply
from ..writing.unit_of_work import UnitOfWork
from .command import CASHIER, FLOOR, Command


class CountTable(Command):
    """Record your count of a table for a day. It stands when a second person sends the same."""

    name = "table.count"
    roles = FLOOR | CASHIER
    reply = CountReply

    table: TableName
    day: Day = Field(description="The gaming day: YYYY-MM-DD.")
    closer: Amount = Field(description="The chips in the table's tray at the end of that day.")
    drop: Amount = Field(description="The buy-ins in its drop box.")

    def decide(self, work: UnitOfWork) -> CountReply:
        closer, drop = (work.money.parse(amount, least=0) for amount in (self.closer, self.drop))
        work.find(Table, self.table)
        if self.day > work.day:
            raise Refusal("day_not_begun", f"the gaming day is still {work.day}")
        sheet = work.load(Count, f"{self.table}:{self.day}")
        taken = count.take(sheet, self.table, self.day, work.actor.name, closer, drop)
        status = "differs" if sheet.figures.keys() - {taken.staff} else "waiting"
        work.record(sheet, taken)
        return {
            "table": self.table,
            "day": self.day.isoformat(),
            "status": "agreed" if taken.agrees_with else status,
        }
