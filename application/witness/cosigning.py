"""Deciding an ``add-checkpoint`` request, inside one transaction of the witness's database."""

from ...domain.refusal import BadInput, CroupierError, NotFound, Refusal
from ...infrastructure.crypto import merkle
from ...infrastructure.crypto.checkpoints import Checkpoint, own_note, parse_note, read_keys
from ...infrastructure.witness.store import Conflict, Cosigned, Transaction
from .conflicts import Kind, conflict_between
from .submission import Submission, proof_text

#: The longest checkpoint that is stored, counting the venue's own signatures and no others.
MOST_NOTE_BYTES = 2_048


class WrongOldSize(Refusal):
    def __init__(self, size: int) -> None:
        super().__init__("wrong_old_size", f"the last checkpoint cosigned has {size:,} events")
        self.size = size


def signed_note(stored: Transaction, sent: Submission) -> str:
    """The note with the venue's signatures alone. It must be of an origin that is enrolled."""
    enrolment = stored.enrolment(sent.origin)
    if not enrolment or not enrolment.active:
        raise NotFound("unknown_origin", "this origin is not enrolled; ask the witness's operator")
    note = own_note(sent.note, read_keys(enrolment.keys))
    if len(note.encode()) > MOST_NOTE_BYTES:
        raise BadInput("too_large", f"a signed checkpoint has at most {MOST_NOTE_BYTES:,} bytes")
    return note


def refusal_of(
    sent: Submission, shown: Checkpoint, latest: Cosigned | None
) -> CroupierError | None:
    size = latest.size if latest else 0
    if sent.old > shown.size:
        return BadInput("bad_request", "`old` is larger than the checkpoint")
    if sent.old != size:
        return WrongOldSize(size)
    if shown.size == 0 and shown.root != merkle.root_of([]):
        return Refusal("inconsistent", "a checkpoint of no events must have the empty tree's root")
    if latest and conflict_between(parse_note(latest.note), shown, sent.proof):
        return Refusal(
            "inconsistent",
            f"the checkpoint is not shown to extend the one of {size:,} events that was cosigned",
        )
    if sent.proof and size in (0, shown.size):
        return Refusal("inconsistent", "the proof must be empty from size 0, or from the same size")
    return None


def conflict_in(stored: Transaction, sent: Submission, note: str, now: int) -> Conflict | None:
    """The strongest evidence in a refused request, whatever it was refused for."""
    shown, latest = parse_note(note), stored.latest(sent.origin)
    if not latest:
        return None
    same_size = stored.cosigned_at(sent.origin, shown.size)
    if same_size and parse_note(same_size.note) == shown:
        return None
    proved_from = stored.cosigned_at(sent.origin, sent.old)
    for cosigned in filter(None, (same_size, proved_from, latest)):
        kind = conflict_between(parse_note(cosigned.note), shown, sent.proof)
        if kind is None:
            continue
        # An honest venue that is out of date sends a proof from some other size, or none.
        if kind.proves_fork or (
            cosigned is latest and (kind is Kind.SHORTER or sent.old == latest.size)
        ):
            both = cosigned.note + cosigned.cosignature
            return Conflict(sent.origin, kind, both, note, proof_text(sent.proof), now)
    return None
