"""What needed a second person had one, and no slip was posted twice."""

from collections.abc import Iterator

from .....domain.accounts.account import BalanceBroughtForward, IdentityAmended
from .....domain.corrections.events import CorrectionApproved
from .....domain.events import Posting
from .....domain.markers.postings import MarkerPaymentReversed
from .....domain.table.floor_events import BankFilled, BankStaked, CreditSent
from .....domain.venue.controls import ControlsSet, loosened
from .....domain.venue.quarantine import RowQuarantined
from .....domain.venue.slips import Slip, SlipFreed, SlipUsed, slip_of
from .judged import Breach, Judged

#: The events that these checks look at.
EVENTS = (
    *(BalanceBroughtForward, IdentityAmended, BankFilled, BankStaked, CreditSent),
    *(ControlsSet, RowQuarantined, CorrectionApproved, SlipUsed, SlipFreed),
)

_ALONE = "the controls wanted a second person for it"


def second_people(command: Judged) -> Iterator[Breach]:
    controls = command.controls
    for recorded in command.events:
        event, name = recorded.event, recorded.stream.partition(":")[2]
        if isinstance(event, BalanceBroughtForward):
            needed, asked = (
                controls.approve_opening_balances,
                "account.bring-forward account.import",
            )
        elif isinstance(event, BankStaked | BankFilled | CreditSent):
            is_undo = bool(command.approved and command.approved.restores)
            needed = not (event.customer or is_undo) and controls.holds_for_approval(event.amount)
            asked = "table.open bank.fill bank.credit"
        elif isinstance(event, IdentityAmended):
            account, asked = command.account(name), "account.amend"
            needed = controls.approve_identity_changes and bool(account and account.is_watched)
        elif isinstance(event, ControlsSet):
            needed = controls.approve_loosening and bool(loosened(controls, event.controls))
            asked = "venue.set-controls"
        elif isinstance(event, RowQuarantined):
            needed, asked = controls.approve_quarantines, "venue.quarantine"
        else:
            continue
        if needed and not command.approves(*asked.split()):
            yield recorded, _ALONE
    for recorded, approval in command.of(CorrectionApproved):
        if controls.provider_approvals and not approval.via_provider:
            yield recorded, "the controls wanted its approver signed in at the identity provider"


def slips(command: Judged) -> Iterator[Breach]:
    """A stream's versions cannot repeat, so a slip that alternates used and freed posts once."""
    used = {(one.stream, event.transfer) for one, event in command.of(SlipUsed)}
    for recorded, posting in command.of(Posting) if command.controls.unique_references else ():
        slip = slip_of(posting)
        if slip and (Slip.stream_of(slip), posting.transfer) not in used:
            yield recorded, "its reference is not recorded as used, so it could post again"
    for recorded in command.events:
        frees = isinstance(recorded.event, SlipFreed)
        if not frees and not isinstance(recorded.event, SlipUsed):
            continue
        slip_before = (
            command.before(Slip, recorded.stream.partition(":")[2])
            if recorded.version > 1
            else Slip(name="")
        )
        if slip_before.version != recorded.version - 1 or frees != bool(slip_before.transfer):
            yield recorded, "the reference was in use already, or was freed without being so"
        elif frees and slip_before.transfer not in _reversed(command):
            yield recorded, "no reversal of its transfer frees it"


def _reversed(command: Judged) -> list[str | None]:
    payments = [event.reference for _, event in command.of(MarkerPaymentReversed)]
    return [command.approved.reverses, *payments] if command.approved else []
