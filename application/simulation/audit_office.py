"""The demo's count room and auditors, who close each gaming day on the morning after it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from .. import commands as c
from ..casino import Casino
from ..session import Session
from .incidents import Do

#: The table whose drop box is found short, and by how much. The standard controls let 25 pass.
_SHORT_TABLE, _SHORTAGE = "T2", "50.00"
#: By the kind of exception.
_NOTES = {
    "variance": "Simulated: the video shows a buy-in that was paid 50.00 short. The box was"
    " counted again with the same result, and the shift manager has been told.",
    "access_changed": "Simulated: staff and tokens were set up for the opening, as authorised.",
    "controls_changed": "Simulated: the venue opened with the standard controls.",
    "unusual_hold": "Simulated: the coups were replayed, and every card and payout is in order.",
}
_OTHER_NOTE = "Simulated: checked against the paperwork, and found in order."


@dataclass(frozen=True)
class AuditOffice:
    """The preparer and the signer must have moved no money."""

    casino: Casino
    do: Do
    counters: list[Session]
    preparer: Session
    signer: Session

    def sign_from(self, day: date) -> None:
        self.do(self.preparer, c.StartSigning(day=day))

    def close(self, day: date, *, with_shortage: bool) -> None:
        """Count, prepare, explain and sign a day whose cut-off has passed."""
        for count in self._counts(day, with_shortage=with_shortage):
            for counter in self.counters:
                self.do(counter, count)
        if self.do(self.preparer, c.PrepareDay(day=day))["unexplained"]:
            self._explain(day)
        self.do(self.signer, c.SignDay(day=day))

    def count_all_but_one(self, day: date) -> None:
        """The last table is left waiting for its second count."""
        *agreed, waiting = self._counts(day, with_shortage=False)
        for count in agreed:
            for counter in self.counters:
                self.do(counter, count)
        self.do(self.counters[0], waiting)

    def _counts(self, day: date, *, with_shortage: bool) -> list[c.CountTable]:
        """There are no chips to count, so the figures come from the record."""
        money, counts = self.casino.context.money, []
        for row in self.casino.report("tables", day=day).raw():
            # In a very long demo a table can sell more chips than its tray held.
            closer = max(0, row["closer"])
            drop = row["closer"] + row["drop"] - closer
            if with_shortage and row["table"] == _SHORT_TABLE:
                drop -= money.parse(_SHORTAGE)
            figures = {"closer": money.plain(closer), "drop": money.plain(drop)}
            counts.append(c.CountTable(table=row["table"], day=day, **figures))
        return counts

    def _explain(self, day: date) -> None:
        by_note = defaultdict[str, list[str]](list)
        for exception in self.casino.day(day)["exceptions"]:
            by_note[_NOTES.get(exception["kind"], _OTHER_NOTE)].append(exception["id"])
        for note, ids in by_note.items():
            self.do(self.preparer, c.ExplainExceptions(day=day, exceptions=tuple(ids), note=note))
