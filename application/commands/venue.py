"""Commands about the venue as a whole."""

from pydantic import Field

from ...domain.refusal import Refusal
from ...domain.table import shoes
from ...domain.table.state import Table
from ...domain.venue.venue import THE_VENUE, LossRecorded, Venue
from ...infrastructure.crypto.checkpoints import MAX_LENGTH, parse_note
from ..fields import Prose
from ..proof import losses, sealing
from ..replies.venue import LossReply
from ..writing.unit_of_work import LiveTableSession, UnitOfWork
from .command import ADMINISTRATOR, Command


class RecordLoss(Command):
    """Record that a restore lost events. It voids every open coup and retires every live shoe."""

    name = "venue.record-loss"
    roles = ADMINISTRATOR
    reply = LossReply
    reads_store = True

    reason: Prose
    checkpoint: str | None = Field(
        default=None,
        max_length=MAX_LENGTH,
        description="The text of a signed checkpoint that someone else kept.",
    )

    def decide(self, work: UnitOfWork) -> LossReply:
        venue = work.load(Venue, THE_VENUE)
        with sealing.stored_tree(work.context) as tree:
            keys = list(sealing.own_keys(work.context).values())
            note = losses.contradicted_note(work.context, tree, keys, self.checkpoint)
            lost_event = losses.lost_answer(work.context, tree)
        if not (note or lost_event):
            raise Refusal(
                "nothing_lost", "the log agrees with every checkpoint since any recorded loss"
            )
        # The restore may also have lost the record of an earlier loss, whose epoch is taken.
        epoch = max(venue.epoch, parse_note(note).epoch if note else 0) + 1
        reason = work.keep("reason", Venue.kind, self.reason)
        work.record(
            venue,
            LossRecorded(checkpoint=note or "", epoch=epoch, reason=reason, lost_event=lost_event),
        )
        voided, retired = [], []
        for name in work.context.tables.names():
            table = work.load(Table, name)
            if table.shoe:
                voided += [table.coup.id] if table.coup else []
                retired.append(f"{name}-{table.shoe.number}")
                shoes.abandon(LiveTableSession(work, table), reason)
        return {"epoch": epoch, "coups_voided": voided, "shoes_retired": retired}
