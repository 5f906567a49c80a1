"""Working a correction out, and posting it. A request and its approval work it out alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...domain import ledger
from ...domain.accounts.account import Account
from ...domain.cards import Card
from ...domain.corrections import coups
from ...domain.corrections.coups import Played, is_customer
from ...domain.corrections.events import (
    Change,
    CorrectingPosting,
    CorrectionPosted,
    Corrections,
    CoupCorrected,
    Settlement,
)
from ...domain.refusal import Refusal
from ...projections.coups import queries as coup_queries
from ..replay.dossier import gather
from ..writing.unit_of_work import UnitOfWork


@dataclass(frozen=True)
class Remedy:
    """One coup's part in a correction."""

    file: Corrections
    settlement: Settlement
    changes: tuple[Change, ...]


def standing_of(work: UnitOfWork, coup: str) -> tuple[Played, Corrections, Settlement]:
    """A coup that can be corrected: as played, its corrections, and as it stands now."""
    played, file = gather(work.context, coup).played(), work.load(Corrections, coup)
    if played is None:
        raise Refusal("coup_not_settled", f"{coup} has not been settled, so it has paid nothing")
    if file.standing and file.standing.void:
        raise Refusal("already_void", f"{coup} has been voided already")
    return played, file, file.standing or played.settlement


def void(work: UnitOfWork, coup: str) -> Remedy:
    played, file, now = standing_of(work, coup)
    return Remedy(file, coups.voided(now), coups.changes(played, now, coups.voided(now)))


def resettle(work: UnitOfWork, coup: str, faces: Sequence[Card]) -> Remedy:
    played, file, now = standing_of(work, coup)
    new = coups.resettled(played, now, faces)
    if new == now:
        raise Refusal("nothing_to_correct", f"{coup} already stands as those cards would have it")
    return Remedy(file, new, coups.changes(played, now, new))


def unwind(work: UnitOfWork, shoe: str) -> list[Remedy]:
    """Void every coup of a retired shoe that still stands."""
    work.context.follower.catch_up()
    count = coup_queries.coups_in_retired_shoe(work.context.database, shoe)
    if count is None:
        raise Refusal("shoe_not_retired", f"{shoe} is not a retired shoe; retire it first")
    remedies = list(_void_each(work, shoe, count))
    if not remedies:
        raise Refusal("nothing_to_correct", f"no coup of {shoe} still stands")
    return remedies


def _void_each(work: UnitOfWork, shoe: str, count: int) -> Iterator[Remedy]:
    for number in range(1, count + 1):
        try:
            yield void(work, f"{shoe}-{number}")
        except Refusal:
            continue  # It is void already, one way or the other.


def net_changes(remedies: Sequence[Remedy]) -> tuple[Change, ...]:
    gains = Counter[str]()
    for change in (change for remedy in remedies for change in remedy.changes):
        gains[change.party] += change.amount
    return coups.as_changes(gains)


def carry_out(work: UnitOfWork, correction: str, remedies: Sequence[Remedy]) -> None:
    """All that is given comes before all that is taken, so only a net shortfall becomes a debt."""
    for remedy in remedies:
        corrected = CoupCorrected(
            correction=correction,
            coup=remedy.file.name,
            settlement=remedy.settlement,
            changes=remedy.changes,
        )
        work.record(remedy.file, corrected)
    parts = [(remedy.file, change) for remedy in remedies for change in remedy.changes]
    for file, change in sorted(parts, key=lambda part: part[1].amount < 0):
        if change.party != ledger.CORRECTIONS:
            place = {"table": file.name.partition("-")[0], "coup": file.name}
            post(work, file, CorrectionPosted, correction, change, ledger.CORRECTIONS, **place)


def post(
    work: UnitOfWork,
    file: Corrections,
    event: type[CorrectingPosting],
    correction: str,
    change: Change,
    against: str,
    **details: Any,
) -> None:
    """Post a party's change against a house or cage account."""
    customer = change.party if is_customer(change.party) else None
    for account, amount in _sides(work, change):
        debit, credit = (against, account) if amount > 0 else (account, against)
        fields: dict[str, Any] = {
            "table": None,
            "coup": None,
            "customer": customer,
            "correction": correction,
        }
        movement = {"transfer": file.next_transfer(), "debit": debit, "credit": credit}
        work.record(file, event(**movement, amount=abs(amount), **fields | details))


def _sides(work: UnitOfWork, change: Change) -> list[tuple[str, int]]:
    """What an account cannot give back becomes a debt."""
    if not is_customer(change.party):
        return [(change.party, change.amount)]
    owed = work.load(Account, change.party).shortfall(change.amount)
    sides = (
        (ledger.account(change.party), change.amount + owed),
        (ledger.debt(change.party), -owed),
    )
    return [(account, amount) for account, amount in sides if amount]
