"""Setting aside a row of the log whose tag is bad."""

from pydantic import Field

from ...domain.refusal import Refusal
from ...domain.venue.controls import THE_CONTROLS, Controls, VenueControls
from ...domain.venue.quarantine import Quarantine, RowQuarantined, is_stream
from ...infrastructure.crypto.merkle import leaf_hash
from ...infrastructure.eventstore.rows import Row
from ...infrastructure.eventstore.store import Store
from ..fields import Prose
from ..proof import sealing
from ..replies.cases import DifferenceView
from ..replies.venue import QuarantineReply
from ..writing.unit_of_work import UnitOfWork
from .approval import NeedsApproval
from .command import ADMINISTRATOR, COMPLIANCE


class QuarantineRow(NeedsApproval):
    """Set aside, for ever, a row of the log whose tag is bad. It stays in the log and the tree."""

    name = "venue.quarantine"
    title = "Quarantine a row of the log"
    roles = ADMINISTRATOR
    approvers = COMPLIANCE
    reply = QuarantineReply
    reads_store = True

    event: int = Field(ge=1, lt=2**63, description="The row's position, as `verify` names it.")
    reason: Prose

    @property
    def subject(self) -> str:
        return f"LOG-{self.event % 10**9 or 1}"

    def controls_in_force(self, work: UnitOfWork) -> Controls:
        """The row may lie in the controls' own stream, which then cannot be loaded whole."""
        row = self._row(work.context.store)
        if row.originator_id != VenueControls.stream_of(THE_CONTROLS):
            return work.controls
        before = max(0, row.originator_version - 1)
        return work.context.aggregates.load(VenueControls, THE_CONTROLS, before).controls

    def why_wait(self, work: UnitOfWork) -> str | None:
        return self.reason if self.controls_in_force(work).approve_quarantines else None

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        row = self._row(work.context.store)
        return [{"what": ascii(str(row))[1:-1], "before": "bad tag", "after": "set aside for ever"}]

    def reply_while_waiting(self, work: UnitOfWork) -> QuarantineReply:
        return _reply(self._row(work.context.store))

    def carry_out(self, work: UnitOfWork) -> QuarantineReply:
        store, quarantine = work.context.store, work.load(Quarantine, str(self.event))
        row = self._row(store)
        if store.quarantined.excuse(row):
            raise Refusal("already_quarantined", f"event {row.id} is in quarantine already")
        if row.id <= sealing.furthest_sealed(work.context):
            raise Refusal(
                "event_sealed", f"a checkpoint covers the log past {row}; restore it from a backup"
            )
        stream, version = row.originator_id, row.originator_version
        for later in store.recorder.select_events(stream, gt=version) if version > 0 else ():
            if later.id > row.id and store.records.has_good_tag(later):
                raise Refusal("event_relied_on", f"{later} rests on it; restore it from a backup")
        before = store.recorder.select_events(stream, lte=max(version, 1) - 1, desc=True, limit=1)
        order = RowQuarantined(
            event=row.id,
            leaf=leaf_hash(store.records.record_of(row)).hex(),
            stream=_reply(row)["stream"],
            after=before[0].originator_version if before else 0,
            version=version,
            reason=work.keep("reason", Quarantine.kind, self.reason),
        )
        work.record(quarantine, order)
        return _reply(row)

    def _row(self, store: Store) -> Row:
        for row in store.recorder.select_notifications(self.event, 1, self.event):
            if store.records.has_good_tag(row):
                raise Refusal("tag_is_good", f"{row} matches its tag; a correction undoes it")
            return row
        raise Refusal("unknown_event", f"the log has no event {self.event}")


def _reply(row: Row) -> QuarantineReply:
    stream = row.originator_id if is_stream(row.originator_id) else None
    return {"event": row.id, "stream": stream, "version": row.originator_version}
