"""Commands about mispays: recording what the dealer really paid, and what is done about it."""

from abc import abstractmethod
from typing import ClassVar

from pydantic import Field

from ...domain.corrections.events import CorrectionApproved
from ...domain.corrections.history import onward, version_of
from ...domain.corrections.independence import worked_on
from ...domain.mispays import events
from ...domain.mispays.events import Mispay, MispayRecorded, Mispays, MispayStatusChanged, Status
from ...domain.money import MAX_AMOUNT
from ...domain.refusal import NotFound, Refusal
from ...domain.table.coup_events import BetsClosed, CoupOpened
from ...domain.table.state import Table
from ..fields import Amount, CoupId, PatronId, Prose
from ..replay.dossier import history_of
from ..replies.cases import DifferenceView
from ..replies.mispays import MispayReply
from ..writing.unit_of_work import UnitOfWork
from . import correcting, mispay_money
from .approval import NeedsApproval
from .command import FLOOR, SUPERVISOR, Answer


class _AboutMispay(NeedsApproval):
    """One person may move chips. Moving money in an account takes two."""

    reply: ClassVar[type] = MispayReply
    roles = SUPERVISOR
    reads_store = True
    #: The mispay's status afterwards.
    becomes: ClassVar[Status]

    coup: CoupId
    customer: PatronId

    @property
    def subject(self) -> str:
        return self.customer

    @abstractmethod
    def mispay(self, work: UnitOfWork) -> Mispay:
        """As it stands beforehand. Refuses a command that does not apply to it."""

    @abstractmethod
    def event(self, work: UnitOfWork, mispay: Mispay) -> MispayRecorded | MispayStatusChanged: ...

    def moves(self, work: UnitOfWork, mispay: Mispay) -> list[mispay_money.Move]:
        gain = mispay.excess(self.becomes) - mispay.excess()
        is_past = "taken_back" in (mispay.status, self.becomes)
        return mispay_money.moves_for(work, mispay.recorded, gain, is_past=is_past)

    def why_wait(self, work: UnitOfWork) -> str | None:
        sides = (side for move in self.moves(work, self.mispay(work)) for side in move[:2])
        if any(side.startswith(("account:", "debt:")) for side in sides):
            return f"A mispay on {self.coup} would move money in an account."
        return None

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        mispay, show = self.mispay(work), work.money.show
        owed, paid = show(mispay.recorded.owed), show(mispay.recorded.paid)
        before = "not recorded" if mispay.status == "taken_back" else mispay.status
        return [
            {
                "what": f"Mispay on {self.coup}: {self.customer} was owed {owed}, and paid {paid}",
                "before": before.replace("_", " "),
                "after": self.becomes.replace("_", " "),
            }
        ]

    def reply_while_waiting(self, work: UnitOfWork) -> Answer:
        return self._answer(work, self.mispay(work).recorded)

    def carry_out(self, work: UnitOfWork) -> Answer:
        mispay, file = self.mispay(work), work.load(Mispays, self.coup)
        self._require_independent(work)
        moves = self.moves(work, mispay)
        work.record(file, self.event(work, mispay))
        transfers = mispay_money.post(work, file, self.customer, moves)
        done = {"status": self.becomes, "transfers": transfers}
        return self._answer(work, mispay.recorded) | done

    def _require_independent(self, work: UnitOfWork) -> None:
        approving = any(isinstance(event, CorrectionApproved) for _, _, event in work.events)
        if not (approving and work.controls.independent_approvers):
            return
        if worked_on(history_of(work.context), self.coup, work.actor.name):
            raise Refusal(
                "own_coup", f"{work.actor.name} worked on {self.coup}; somebody else must approve"
            )

    def _answer(self, work: UnitOfWork, mispay: MispayRecorded) -> Answer:
        plain = work.money.plain
        return {
            "coup": self.coup,
            "customer": self.customer,
            "owed": plain(mispay.owed),
            "paid": plain(mispay.paid),
            "difference": plain(mispay.owed - mispay.paid),
        }


def _opening_and_close(work: UnitOfWork, coup: str) -> tuple[CoupOpened, BetsClosed]:
    """Of a coup that was settled."""
    table, *numbers = coup.split("-")
    history, stream = history_of(work.context), Table.stream_of(table)
    first = version_of(history, stream, tuple(map(int, numbers)))
    found = (recorded.event for recorded in onward(history, stream, first))
    opened = next(event for event in found if isinstance(event, CoupOpened))
    return opened, next(event for event in found if isinstance(event, BetsClosed))


class RecordMispay(_AboutMispay):
    """Record what the dealer really paid or collected on a settled coup. The difference posts."""

    name = "mispay.record"
    title = "Mispay"
    roles = FLOOR
    becomes = "open"

    paid: Amount = Field(
        description="The person's real net gain on the whole coup, after commission and without "
        "their stakes. With a minus, what was collected."
    )
    reason: Prose | None = None

    def mispay(self, work: UnitOfWork) -> Mispay:
        work.table_session(self.coup.partition("-")[0])  # A dealer must be at that table.
        found = next(correcting.coups_of(work, self.coup), None)
        if found is None:
            raise NotFound("unknown_coup", f"there is no coup {self.coup!r}")
        _, played = found
        if played is None:
            raise Refusal("coup_not_settled", f"{self.coup} was not settled, so it paid nothing")
        owed = events.owed_to(played, self.customer)
        paid = work.money.parse(self.paid, least=-MAX_AMOUNT)
        events.require_recordable(work.load(Mispays, self.coup), self.customer, owed, paid)
        opened, closed = _opening_and_close(work, self.coup)
        recorded = MispayRecorded(
            coup=self.coup,
            customer=self.customer,
            banker=opened.banker,
            tenure=opened.tenure,
            dealer=closed.dealer,
            owed=owed,
            paid=paid,
            reason=None,
        )
        # One that is not yet recorded stands as one that was taken back: it has moved nothing.
        return Mispay(recorded, "taken_back")

    def event(self, work: UnitOfWork, mispay: Mispay) -> MispayRecorded:
        reason = self.reason and work.keep("reason", self.coup, self.reason)
        return mispay.recorded.model_copy(update={"reason": reason})


class _ChangeStatus(_AboutMispay):
    reason: Prose

    def mispay(self, work: UnitOfWork) -> Mispay:
        return events.require_change(work.load(Mispays, self.coup), self.customer, self.becomes)

    def event(self, work: UnitOfWork, mispay: Mispay) -> MispayStatusChanged:
        reason = work.keep("reason", self.coup, self.reason)
        return MispayStatusChanged(
            coup=self.coup, customer=self.customer, status=self.becomes, reason=reason
        )


class PutMispayRight(_ChangeStatus):
    """Pay what a mispay left unpaid, or take back what it paid over."""

    name = "mispay.put-right"
    title = "Putting a mispay right"
    becomes = "put_right"

    reason: Prose = "The difference was settled"


class WriteOffMispay(_ChangeStatus):
    """Ask to close a mispay with the money left where it is. A second person approves."""

    name = "mispay.write-off"
    title = "Writing off a mispay"
    becomes = "written_off"

    def why_wait(self, work: UnitOfWork) -> str:
        return self.reason


class TakeBackMispay(_ChangeStatus):
    """Take back an open mispay that was recorded in error, and reverse its transfer."""

    name = "mispay.take-back"
    title = "Taking back a mispay"
    becomes = "taken_back"


class ReopenMispay(_ChangeStatus):
    """Open a mispay again that was put right or written off in error."""

    name = "mispay.reopen"
    title = "Reopening a mispay"
    becomes = "open"
