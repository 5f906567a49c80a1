"""Disputes, corrections and reversals at a table were decided by those who may decide them."""

from collections.abc import Iterator

from .....domain.corrections import independence
from .....domain.corrections.dispute import DisputeDecided
from .....domain.corrections.events import CorrectionApproved
from .....domain.mispays.events import MispayRecorded, MispayStatusChanged
from .....domain.table.floor_events import CreditReversed, FillReversed
from .judged import Breach, Judged

#: The events that these checks look at.
EVENTS = (DisputeDecided, CorrectionApproved, FillReversed, CreditReversed)


def compliance_closes_its_disputes(command: Judged) -> Iterator[Breach]:
    history = command.snapshot.history
    for recorded, _ in command.of(DisputeDecided) if command.controls.compliance_decides else ():
        is_theirs = independence.opened_by_compliance(history, recorded.stream.partition(":")[2])
        if is_theirs and "compliance" not in independence.roles_at(history, recorded):
            yield (
                recorded,
                f"compliance opened this dispute, and {recorded.actor} lacked that role",
            )


def independent_approvers(command: Judged) -> Iterator[Breach]:
    if not command.controls.independent_approvers or command.approved is None:
        return
    for recorded, _ in command.of(CorrectionApproved):
        history, approver = command.snapshot.history, recorded.actor
        coup = independence.coup_worked_by(history, command.approved, approver)
        for step in command.events:
            if isinstance(step.event, MispayRecorded | MispayStatusChanged):
                coup = coup or independence.worked_on(history, step.event.coup, approver)
        if coup:
            yield recorded, f"its approver, {approver}, dealt or supervised {coup}"


def bank_reversals(command: Judged) -> Iterator[Breach]:
    """A reversal takes two people, whatever the controls."""
    approved = command.approved and command.approved.reverses
    for recorded in command.events:
        event = recorded.event
        if isinstance(event, FillReversed | CreditReversed) and (
            not approved or event.reference != approved
        ):
            yield recorded, "no approval in its command calls for it"
