"""Working a correction out, and posting it. A request and its approval work it out alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...domain import ledger
from ...domain.accounts.account import Account
from ...domain.cards import Card
from ...domain.corrections import coups, history
from ...domain.corrections.coups import Played, is_customer
from ...domain.corrections.events import (
    Change,
    CorrectingPosting,
    CorrectionPosted,
    Corrections,
    CoupCorrected,
    Settlement,
)
from ...domain.mispays.events import Mispays, require_correctable
from ...domain.refusal import NotFound, Refusal
from ...domain.table.state import Table
from ..replay.dossier import history_of
from ..writing.unit_of_work import UnitOfWork


@dataclass(frozen=True)
class Remedy:
    """One coup's part in a correction."""

    file: Corrections
    settlement: Settlement
    changes: tuple[Change, ...]


def coups_of(work: UnitOfWork, subject: str) -> Iterator[tuple[str, Played | None]]:
    return history.coups_of(history_of(work.context), subject)


def standing_of(work: UnitOfWork, coup: str) -> tuple[Played, Corrections, Settlement]:
    """A coup that can be corrected: as played, its corrections, and as it stands now."""
    found = next(coups_of(work, coup), None)
    if found is None:
        raise NotFound("unknown_coup", f"there is no coup {coup!r}; `croupier coups` finds ids")
    (_, played), file = found, work.load(Corrections, coup)
    if played is None:
        raise Refusal("coup_not_settled", f"{coup} has not been settled, so it has paid nothing")
    if file.standing and file.standing.void:
        raise Refusal("already_void", f"{coup} has been voided already")
    return played, file, file.standing or played.settlement


def void(work: UnitOfWork, coup: str) -> Remedy:
    return _not_mispaid(work, _void(*standing_of(work, coup)))


def _not_mispaid(work: UnitOfWork, remedy: Remedy) -> Remedy:
    parties = (change.party for change in remedy.changes)
    require_correctable(work.load(Mispays, remedy.file.name), parties)
    return remedy


def _void(played: Played, file: Corrections, now: Settlement) -> Remedy:
    return Remedy(file, coups.voided(now), coups.changes(played, now, coups.voided(now)))


def resettle(work: UnitOfWork, coup: str, faces: Sequence[Card]) -> Remedy:
    played, file, now = standing_of(work, coup)
    new = coups.resettled(played, now, faces)
    if new == now:
        raise Refusal("nothing_to_correct", f"{coup} already stands as those cards would have it")
    return _not_mispaid(work, Remedy(file, new, coups.changes(played, now, new)))


def unwind(work: UnitOfWork, shoe: str) -> list[Remedy]:
    """Void every coup of a retired shoe that still stands."""
    name, _, number = shoe.partition("-")
    table = work.load(Table, name)
    if not 0 < int(number) <= table.shoes:
        raise NotFound("unknown_shoe", f"there is no shoe {shoe}")
    if table.shoe and table.shoe.number == int(number):
        raise Refusal("shoe_not_retired", f"{shoe} is not a retired shoe; retire it first")
    remedies = []
    for coup, played in coups_of(work, shoe):
        file = work.load(Corrections, coup)
        if played and not (now := file.standing or played.settlement).void:
            remedies.append(_not_mispaid(work, _void(played, file, now)))
    if not remedies:
        raise Refusal("nothing_to_correct", f"no coup of {shoe} still stands")
    return remedies


def debts_from(work: UnitOfWork, changes: Iterable[Change]) -> tuple[Change, ...]:
    """How much of these changes each customer could not pay at this moment.

    An import's accounts are not open yet. Their debts are brought forward, and are no shortfall.
    """
    return coups.as_changes(
        {
            change.party: account.shortfall(change.amount)
            for change in changes
            if is_customer(change.party)
            and change.amount < 0
            and (account := work.load(Account, change.party)).version
        }
    )


def net_changes(remedies: Sequence[Remedy]) -> tuple[Change, ...]:
    gains = Counter[str]()
    for change in (change for remedy in remedies for change in remedy.changes):
        gains[change.party] += change.amount
    return coups.as_changes(gains)


def carry_out(
    work: UnitOfWork,
    correction: str,
    remedies: Sequence[Remedy],
    undoes: str | None = None,
    to_cancel: Counter[str] | None = None,
) -> None:
    """All that is given comes before all that is taken, so only a net shortfall becomes a debt."""
    for remedy in remedies:
        _not_mispaid(work, remedy)
        corrected = CoupCorrected(
            correction=correction,
            coup=remedy.file.name,
            settlement=remedy.settlement,
            changes=remedy.changes,
            undoes=undoes,
        )
        work.record(remedy.file, corrected)
    parts = [(remedy.file, change) for remedy in remedies for change in remedy.changes]
    for file, change in sorted(parts, key=lambda part: part[1].amount < 0):
        if change.party != ledger.CORRECTIONS:
            place: dict[str, Any] = {"table": file.name.partition("-")[0], "coup": file.name}
            post(
                work,
                file,
                CorrectionPosted,
                correction,
                change,
                ledger.CORRECTIONS,
                to_cancel,
                **place,
            )


def post(
    work: UnitOfWork,
    file: Corrections,
    event: type[CorrectingPosting],
    correction: str,
    change: Change,
    against: str,
    to_cancel: Counter[str] | None = None,
    **details: Any,
) -> None:
    """Post a party's change against a house or cage account.

    What a customer is given goes first to their debt in ``to_cancel``, which is counted down.
    """
    customer = None if ":" in change.party else change.party
    for account, amount in _sides(work, change, to_cancel or Counter()):
        debit, credit = (against, account) if amount > 0 else (account, against)
        fields: dict[str, Any] = {
            "table": None,
            "coup": None,
            "customer": customer,
            "correction": correction,
        }
        movement = {"transfer": file.next_transfer(), "debit": debit, "credit": credit}
        work.record(file, event(**movement, amount=abs(amount), **fields | details))


def _sides(work: UnitOfWork, change: Change, to_cancel: Counter[str]) -> list[tuple[str, int]]:
    """What an account cannot give back becomes a debt. A guest gives and takes chips."""
    if ledger.is_guest(change.party):
        return [(ledger.CHIPS, change.amount)]
    if not is_customer(change.party):
        return [(change.party, change.amount)]
    cancelled = min(max(change.amount, 0), to_cancel[change.party])
    to_cancel[change.party] -= cancelled
    owed = work.load(Account, change.party).shortfall(change.amount) - cancelled
    sides = (
        (ledger.account(change.party), change.amount + owed),
        (ledger.debt(change.party), -owed),
    )
    return [(account, amount) for account, amount in sides if amount]
