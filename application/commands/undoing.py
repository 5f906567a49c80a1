"""Working out the undo of a correction, and posting it. A request and its approval do it alike."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...domain import ledger
from ...domain.accounts.account import Account, BalanceBroughtForward
from ...domain.corrections import coups, undoing
from ...domain.corrections.events import (
    Change,
    CorrectingPosting,
    CorrectionRequested,
    Corrections,
    ReversalPosted,
)
from ...domain.corrections.reversals import place_of
from ...domain.events import Posting
from ...domain.refusal import Refusal
from ...domain.table.state import Table
from ...domain.venue import slips
from ..replay.dossier import history_of
from ..writing.unit_of_work import UnitOfWork
from . import correcting, live_credit, reversals


@dataclass
class Undo:
    file: Corrections
    target: CorrectionRequested
    #: Each coup that it puts back.
    remedies: list[correcting.Remedy] = field(default_factory=list)
    #: The transfer that the target reversed.
    restored: Posting | None = None
    #: The transfers of the target, if it was a forfeiture.
    forfeited: list[Posting] = field(default_factory=list)
    #: By customer, how much of the debt that the target made is still owed.
    debts_cancelled: tuple[Change, ...] = ()

    @property
    def changes(self) -> tuple[Change, ...]:
        return undoing.opposite(self.target.changes)


def work_out(work: UnitOfWork, correction: str) -> Undo:
    """Refuses what cannot be undone as things stand."""
    file = work.load(Corrections, correction.partition(".")[0])
    undo = Undo(file, undoing.undoable(file, correction))
    target = undo.target
    for party in {ledger.party_of(change.party) for change in target.changes}:
        if coups.is_customer(party) and work.load(Account, party).erased:
            raise Refusal(
                "account_erased", f"{correction} moved the money of {party}, who has been erased"
            )
    if target.action in ("void", "resettle"):
        undoing.require_not_unwound(
            work.load(Corrections, file.name.rpartition("-")[0]), correction
        )
    if target.action in ("void", "resettle", "unwind"):
        undo.remedies += _coups_put_back(work, correction)
    elif target.reverses:
        undo.restored = reversals.find(work, target.reverses)
        _require_restorable(work, file.name, undo.restored)
    elif target.command:
        undo.forfeited += undoing.forfeited_by(history_of(work.context), file, correction)
    live_credit.require_may_undo(work, file.name, target)
    undo.debts_cancelled = _debts_to_cancel(work, undo)
    return undo


def _coups_put_back(work: UnitOfWork, correction: str) -> Iterator[correcting.Remedy]:
    for coup, played in correcting.coups_of(work, correction.partition(".")[0]):
        file = work.load(Corrections, coup)
        if played and file.standing and correction in file.settlements:
            before = undoing.settlement_before(played, file, correction)
            yield correcting.Remedy(file, before, coups.changes(played, file.standing, before))


def _require_restorable(work: UnitOfWork, subject: str, posting: Posting) -> None:
    if work.controls.unique_references and (slip := slips.slip_of(posting)):
        slips.use(work.load(slips.Slip, slip), posting.transfer)
    if place_of(posting.transfer)[0] is Table:
        reversals.require_repeatable(work, subject, posting)
    elif isinstance(posting, BalanceBroughtForward):
        latest = work.load(Account, subject).brought_forward
        if latest != posting.transfer:
            raise Refusal(
                "balance_replaced",
                f"{latest} has replaced that opening balance; "
                "if it is wrong, reverse it and bring the right one forward",
            )


def _debts_to_cancel(work: UnitOfWork, undo: Undo) -> tuple[Change, ...]:
    correction, postings = undo.target.correction, list(undo.forfeited)
    for file in [remedy.file for remedy in undo.remedies] or [undo.file]:
        events = (recorded.event for recorded in work.context.aggregates.history(file.stream))
        postings += (
            one
            for one in events
            if isinstance(one, CorrectingPosting) and one.correction == correction
        )
    made = Counter[str]()
    for posting in postings:
        if posting.debit == ledger.debt(customer := ledger.party_of(posting.debit)):
            made[customer] += posting.amount
    for customer, amount in made.items():
        if (debt := work.load(Account, customer).debt) < amount:
            file = work.load(Corrections, customer)
            undoing.require_not_written_off(history_of(work.context), file, correction)
            made[customer] = debt
    return coups.as_changes(made)


def carry_out(work: UnitOfWork, correction: str, undo: Undo) -> None:
    file, target = undo.file, undo.target
    to_cancel = Counter({debt.party: debt.amount for debt in undo.debts_cancelled})

    def post(event: type[CorrectingPosting], change: Change, against: str, **details: Any) -> None:
        details["customer"] = file.name
        correcting.post(work, file, event, correction, change, against, to_cancel, **details)

    if undo.remedies:
        correcting.carry_out(work, correction, undo.remedies, target.correction, to_cancel)
    elif undo.forfeited:
        for taken in reversed(undo.forfeited):  # The part that became a debt was posted last.
            refund = Change(party=file.name, amount=taken.amount)
            post(ReversalPosted, refund, ledger.FORFEITURES, reference=taken.transfer)
    elif undo.restored and place_of(undo.restored.transfer)[0] is Table:
        reversals.repeat_at_table(work, file.name, undo.restored)
    elif undo.restored:
        change, other = undo.changes
        post(ReversalPosted, change, other.party, reference=f"undo {undo.restored.transfer}")
        work.use_slip(undo.restored)
    else:
        change, other = undo.changes
        post(undoing.POSTED_AS[target.action], change, other.party)
        if target.marker:
            live_credit.follow_write_off(work, file.name, target.marker)
