"""Which corrections can be undone, and to what. Live commands and verify both ask here."""

from collections.abc import Iterable

from ..accounts.account import Account
from ..accounts.exclusion import WinningsForfeited
from ..events import Recorded
from ..refusal import NotFound, Refusal
from . import events
from .coups import Played
from .events import Change, CorrectionApproved, CorrectionRequested, Corrections, Settlement
from .history import History, onward

#: The only command with a second person that ``correction.undo`` takes back.
FORFEIT = "account.forfeit"

#: The transfers of each kind of correction, and of its undo. Only a forfeiture's undo has the last.
POSTED_AS: dict[events.Kind, type[events.CorrectingPosting]] = {
    "void": events.CorrectionPosted,
    "resettle": events.CorrectionPosted,
    "unwind": events.CorrectionPosted,
    "reverse": events.ReversalPosted,
    "adjust": events.AdjustmentPosted,
    "write_off": events.WriteOffPosted,
    "command": events.ReversalPosted,
}


def undoable(file: Corrections, correction: str) -> CorrectionRequested:
    """The request of an approved correction that has not been undone."""
    target = file.approved.get(correction)
    if target is None:
        if not 0 < int(correction.rpartition(".")[2]) <= file.requests:
            raise NotFound("unknown_correction", f"there is no correction {correction}")
        raise Refusal("not_approved", f"{correction} was not approved, so it changed nothing")
    if correction in file.undone:
        raise Refusal("already_undone", f"{correction} was undone by {file.undone[correction]}")
    if target.undoes:
        raise Refusal(
            "cannot_undo", f"{correction} is an undo; ask again for what {target.undoes} did"
        )
    if target.command not in (None, FORFEIT):
        raise Refusal(
            "cannot_undo",
            f"{correction} approved {target.command}, which is no correction; "
            "reverse its transfer, or send the command that changes it back",
        )
    return target


def _stood_on(correction: str, later: str, how: str) -> Refusal:
    return Refusal("later_correction", f"since {correction}, {later} has {how}; undo {later} first")


def require_not_unwound(shoe: Corrections, correction: str) -> None:
    """Every coup of an unwound shoe stays void, even one that was void before the unwinding."""
    for unwinding in shoe.in_force("unwind"):
        raise _stood_on(correction, unwinding.correction, f"unwound shoe {shoe.name}")


def settlement_before(played: Played, file: Corrections, correction: str) -> Settlement:
    """How a coup stood before a correction, which must be the latest that stands."""
    if correction not in file.settlements:
        raise Refusal("nothing_to_correct", f"{correction} does not stand on {file.name}")
    *earlier, latest = file.settlements
    if latest != correction:
        raise _stood_on(correction, latest, f"corrected {file.name} again")
    return file.settlements[earlier[-1]] if earlier else played.settlement


def approval_of(history: History, correction: str) -> Recorded:
    for recorded in onward(history, Corrections.stream_of(correction.partition(".")[0]), 1):
        event = recorded.event
        if isinstance(event, CorrectionApproved) and event.correction == correction:
            return recorded
    raise LookupError(f"{correction} has no approval")


def forfeited_by(history: History, file: Corrections, correction: str) -> list[WinningsForfeited]:
    """The transfers of a forfeiture, of which none may have been reversed by itself."""
    command = approval_of(history, correction).command
    taken = [
        one.event
        for one in onward(history, Account.stream_of(file.name), 1)
        if one.command == command and isinstance(one.event, WinningsForfeited)
    ]
    for reversal in file.in_force("reverse"):
        if any(posting.transfer == reversal.reverses for posting in taken):
            raise _stood_on(correction, reversal.correction, f"reversed {reversal.reverses}")
    return taken


def require_not_written_off(history: History, customer: Corrections, correction: str) -> None:
    """Giving back a debt that was written off would pay the customer money they never lost."""
    since = approval_of(history, correction).position
    for write_off in reversed(customer.in_force("write_off")):
        if not write_off.marker and approval_of(history, write_off.correction).position > since:
            raise _stood_on(correction, write_off.correction, f"written off {customer.name}'s debt")


def opposite(changes: Iterable[Change]) -> tuple[Change, ...]:
    return tuple(Change(party=change.party, amount=-change.amount) for change in changes)
