"""Counting what is physically at a table."""

from datetime import date, timedelta

from pydantic import Field

from ...domain.corrections.events import CorrectionRequested, Corrections
from ...domain.days import audit, signing
from ...domain.refusal import Refusal
from ...domain.table import count
from ...domain.table.count import Count
from ...domain.table.state import Table
from ..fields import Amount, Prose, TableName
from ..queries.filters import Day
from ..replies.cases import DifferenceView
from ..replies.days import CountAmendmentReply
from ..replies.play import CountReply
from ..writing.unit_of_work import UnitOfWork
from .approval import NeedsApproval
from .command import CASHIER, COMPLIANCE, FLOOR, Command


def _post_if_signed(work: UnitOfWork, table: str, day: date, *, is_new_closer: bool) -> None:
    """At a table that tracks no bets and stays open, the closer is also the next day's opener."""
    files = [work.load(audit.DayAudit, str(day))]
    following = work.load(audit.DayAudit, str(day + timedelta(days=1)))
    if is_new_closer and signing.opens_with_count(following, table):
        files.append(following)
    for file in files:
        for event in signing.amendments(work.load, file, table):
            work.record(file, event)


class CountTable(Command):
    """Record your count of a table for a day. It stands when a second person sends the same."""

    name = "table.count"
    roles = FLOOR | CASHIER
    reply = CountReply

    table: TableName
    day: Day = Field(description="The gaming day: YYYY-MM-DD.")
    closer: Amount = Field(description="The chips in the table's tray at the end of that day.")
    drop: Amount = Field(description="The cash, markers and buy-in slips in its drop box.")

    def decide(self, work: UnitOfWork) -> CountReply:
        closer, drop = (work.money.parse(amount, least=0) for amount in (self.closer, self.drop))
        work.find(Table, self.table)
        if self.day > work.day:
            raise Refusal("day_not_begun", f"the gaming day is still {work.day}")
        sheet = work.load(Count, f"{self.table}:{self.day}")
        taken = count.take(sheet, self.table, self.day, work.actor.name, closer, drop)
        status = "differs" if sheet.figures.keys() - {taken.staff} else "waiting"
        work.record(sheet, taken)
        if taken.agrees_with:
            _post_if_signed(work, self.table, self.day, is_new_closer=True)
        return {
            "table": self.table,
            "day": self.day.isoformat(),
            "status": "agreed" if taken.agrees_with else status,
        }


class AmendCount(NeedsApproval):
    """Ask to replace an agreed count that was wrong. The old figures stay on the record."""

    name = "count.amend"
    title = "Amend a count"
    roles = FLOOR | CASHIER | COMPLIANCE
    reply = CountAmendmentReply

    table: TableName
    day: Day = Field(description="The gaming day: YYYY-MM-DD.")
    closer: Amount = Field(description="The chips that were in the tray at the end of that day.")
    drop: Amount = Field(description="All that was in its drop box.")
    reason: Prose

    @property
    def subject(self) -> str:
        """Not the table's name, or a waiting amendment would hold up the table's fills."""
        return f"COUNT_{self.table}"[:16]

    def why_wait(self, work: UnitOfWork) -> str:
        return self.reason

    def reply_while_waiting(self, work: UnitOfWork) -> CountAmendmentReply:
        return {"table": self.table, "day": self.day.isoformat()}

    def _change(self, work: UnitOfWork) -> tuple[Count, tuple[int, int], tuple[int, int]]:
        """The count, and its closer and drop before and after."""
        wanted = work.money.parse(self.closer, least=0), work.money.parse(self.drop, least=0)
        work.find(Table, self.table)
        sheet = work.load(Count, f"{self.table}:{self.day}")
        if sheet.standing is None:
            raise Refusal(
                "count_not_agreed",
                f"{self.table} has no agreed count for {self.day}; send `table count` instead",
            )
        if sheet.standing == wanted:
            raise Refusal("count_unchanged", f"that is {self.table}'s count for {self.day} already")
        return sheet, sheet.standing, wanted

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        _, before, after = self._change(work)
        show = work.money.show
        return [
            {
                "what": f"{what} of {self.table} on {self.day}",
                "before": show(was),
                "after": show(to),
            }
            for what, was, to in zip(("Counted closer", "Counted drop"), before, after, strict=True)
        ]

    def carry_out(self, work: UnitOfWork) -> CountAmendmentReply:
        sheet, (old_closer, _), (closer, drop) = self._change(work)
        amended = count.CountAmended(
            table=self.table,
            day=self.day,
            closer=closer,
            drop=drop,
            requested_by=self._requester(work),
            reason=work.keep("reason", self.subject, self.reason),
        )
        work.record(sheet, amended)
        _post_if_signed(work, self.table, self.day, is_new_closer=closer != old_closer)
        return self.reply_while_waiting(work)

    def _requester(self, work: UnitOfWork) -> str:
        """Who made the request that has just been approved. In a preview, there is none yet."""
        if not work.events:
            return work.actor.name
        stream = Corrections.stream_of(self.subject)
        requests = [recorded.event for recorded in work.context.aggregates.history(stream)]
        return [one.requested_by for one in requests if isinstance(one, CorrectionRequested)][-1]
