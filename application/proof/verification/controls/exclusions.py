"""Nobody barred played, and only the right people lifted a bar or forfeited winnings.

Ages and the outcome of screening depend on erasable details, so they are not judged.
"""

from collections.abc import Iterator

from .....domain import ledger
from .....domain.accounts.account import (
    AccountReopened,
    CustomerExcluded,
    CustomerReinstated,
    Deposited,
)
from .....domain.accounts.exclusion import ExclusionLifted, MatchesChanged, WinningsForfeited
from .....domain.accounts.safeguards import HoldPlaced, HoldReleased
from .....domain.exclusion.entries import Entry, EntryLifted
from .....domain.exclusion.matches import MatchDecided
from .....domain.table.floor_events import BoughtIn, CustomerJoined
from .....domain.venue.staff import Staff
from .judged import Breach, Judged

_BY_COMPLIANCE = (CustomerReinstated, AccountReopened, ExclusionLifted, EntryLifted, MatchDecided)
#: The events that these checks look at.
EVENTS = (
    *(Deposited, CustomerJoined, BoughtIn, HoldPlaced, HoldReleased),
    *(WinningsForfeited, MatchesChanged, *_BY_COMPLIANCE),
)


def _is_compliance(command: Judged, staff: str) -> bool:
    return "compliance" in command.before(Staff, staff).roles


def nobody_barred_plays(command: Judged) -> Iterator[Breach]:
    for recorded in command.events:
        if type(recorded.event) in (Deposited, CustomerJoined, BoughtIn):
            customer = vars(recorded.event).get("customer") or recorded.stream.partition(":")[2]
            if (account := command.account(customer)) and account.is_barred:
                yield recorded, f"{customer} was excluded, or a likely match"


def compliance_lifts(command: Judged) -> Iterator[Breach]:
    asker = command.approved.requested_by if command.approved else command.actor
    decided = {(event.customer, event.listed) for _, event in command.of(MatchDecided)}
    for recorded in command.events:
        event, name = recorded.event, recorded.stream.partition(":")[2]
        if type(event) in _BY_COMPLIANCE and not _is_compliance(command, asker):
            yield recorded, "only compliance may decide this"
        elif type(event) is EntryLifted and not command.approves("exclusion.lift"):
            if command.before(Entry, name).is_binding(recorded.day):
                yield recorded, "it cuts a term short, and no second person approved"
        elif type(event) is MatchesChanged and (account := command.account(name)):
            for listed in set(account.matches) - set(event.matches):
                if (name, listed) not in decided:
                    yield recorded, f"nobody decided its likely match with {listed}"


def holds(command: Judged) -> Iterator[Breach]:
    for recorded, placed in command.of(HoldPlaced):
        if placed.by_compliance not in (None, _is_compliance(command, command.actor)):
            yield recorded, "it is wrong about whether compliance placed the hold"
    for recorded, _ in command.of(HoldReleased) if command.controls.compliance_decides else ():
        account = command.account(recorded.stream.partition(":")[2])
        if account and account.held_by_compliance and not _is_compliance(command, command.actor):
            yield recorded, "the controls wanted compliance to lift its own hold"


def forfeitures(command: Judged) -> Iterator[Breach]:
    for recorded, event in command.of(WinningsForfeited):
        customer = recorded.stream.partition(":")[2]
        earlier = command.snapshot.history(recorded.stream, 1, recorded.version)
        if not command.approves("account.forfeit"):
            yield recorded, "a forfeiture takes two people"
        elif (ledger.party_of(event.debit), event.credit) != (customer, ledger.FORFEITURES):
            yield recorded, f"it is not from {customer} to {ledger.FORFEITURES}"
        elif not any(type(one.event) in (CustomerExcluded, MatchesChanged) for one in earlier):
            yield recorded, f"{customer} had never been excluded, or a likely match"
