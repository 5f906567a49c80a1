"""Guests' events follow the rules, and no cash or chips went to somebody who may not have them."""

from collections.abc import Iterator
from typing import Any

from .....domain import ledger
from .....domain.accounts.account import Account
from .....domain.events import Event
from .....domain.guests import cage
from .....domain.guests import guest as rules
from .....domain.guests.guest import Guest, GuestArrived, GuestIdentified, GuestSeated
from .....domain.refusal import Refusal
from .....domain.table.chip_events import CashDropped, CashDropReversed, ChipsBrought
from .....domain.table.floor_events import CustomerJoined
from .....domain.venue.staff import Staff
from .....domain.venue.venue import IdIssued
from .judged import Breach, Judged

_OWN = (
    *(GuestArrived, GuestSeated, GuestIdentified, rules.IdentificationUndone),
    *(rules.DescriptionErased, cage.GuestChipsRedeemed, cage.GuestChipsSold),
)
_BUYING = (CashDropped, ChipsBrought, cage.GuestChipsSold)
#: The events that these checks look at.
EVENTS = (*_OWN, *_BUYING, CashDropReversed, cage.GuestsPlaying)


def _due(guest: Guest, event: Any) -> Event:
    """The event that the rules give in its place."""
    if isinstance(event, cage.GuestPosting):
        act = cage.pay_guest if isinstance(event, cage.GuestChipsRedeemed) else cage.sell_to_guest
        return act(guest, event.amount, event.tender, event.reference)
    if isinstance(event, GuestSeated):
        return rules.seat(guest, event.table)
    if isinstance(event, GuestIdentified):
        return rules.identify(guest, event.customer)
    if isinstance(event, rules.IdentificationUndone):
        return rules.undo_identification(guest, event.reason)
    return rules.erase(guest)


def guests_follow_rules(command: Judged) -> Iterator[Breach]:
    issued, met = {event.id for _, event in command.of(IdIssued)}, dict[str, Guest]()
    for recorded in (one for one in command.events if type(one.event) in _OWN):
        name, event = recorded.stream.partition(":")[2], recorded.event
        guest = met[name] = met.get(name) or command.before(Guest, name)
        if isinstance(event, GuestArrived) or not guest.exists:
            if guest.exists or name not in issued or not isinstance(event, GuestArrived):
                yield recorded, "a guest arrives once, under a new id, before all else"
        else:
            try:
                if _due(guest, event) != event:
                    yield recorded, "it is not what the rules give"
            except Refusal as refusal:
                yield recorded, f"the rules refuse this ({refusal})"
        guest.fold(recorded)


def guests_are_seated(command: Judged) -> Iterator[Breach]:
    seated = {(one.stream, f"table:{event.table}") for one, event in command.of(GuestSeated)}
    for recorded, event in command.of(CustomerJoined):
        place = Guest.stream_of(event.customer), recorded.stream
        if ledger.is_guest(event.customer) and place not in seated:
            yield recorded, f"{event.customer}'s own record does not have them come to this table"


def identifications(command: Judged) -> Iterator[Breach]:
    for recorded, identified in command.of(GuestIdentified):
        if command.account(identified.customer) is None:
            yield recorded, f"there is no customer {identified.customer}"
    for recorded, undone in command.of(rules.IdentificationUndone):
        account, roles = (
            command.account(undone.customer),
            command.before(Staff, command.actor).roles,
        )
        if account and account.is_watched and "compliance" not in roles:
            yield recorded, "only compliance may decide this"
    for recorded, _ in command.of(cage.GuestsPlaying):
        if (account := command.account(recorded.stream.partition(":")[2])) and account.is_barred:
            yield recorded, f"{account.name} was excluded, or a likely match, and plays on"


def _account_of(command: Judged, patron: str) -> Account | None:
    customer = command.before(Guest, patron).customer if ledger.is_guest(patron) else patron
    return command.account(customer) if customer else None


def cash_and_chips(command: Judged) -> Iterator[Breach]:
    for recorded in command.events:
        event = recorded.event
        if isinstance(event, _BUYING):
            if (account := _account_of(command, event.customer)) and account.is_barred:
                yield recorded, f"{account.name} was excluded, or a likely match"
        elif isinstance(event, cage.GuestChipsRedeemed):
            account = _account_of(command, event.customer)
            if account and (account.on_hold or account.debt > account.balance):
                yield recorded, f"{account.name} was on hold, or in debt"
        elif isinstance(event, CashDropReversed) and (
            not command.approved or command.approved.reverses != event.reference
        ):
            yield recorded, "no approval in its command calls for it"
