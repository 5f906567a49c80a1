"""The closed list of events. A stored name is looked up here, never imported."""

from .accounts import account, safeguards
from .corrections import dispute
from .corrections import events as corrections
from .events import Aggregate, Event
from .games.banked import coup_events as banked_coup
from .games.banked import tenure_events
from .games.banque import events as banque
from .games.punto_banco import ceremony
from .table import bank, count, coup_events, floor_events, shoe_events
from .table.state import Table
from .venue import access, credentials, receipt, staff, venue

_MODULES = (
    venue,
    staff,
    credentials,
    account,
    safeguards,
    floor_events,
    shoe_events,
    coup_events,
    ceremony,
    tenure_events,
    banked_coup,
    banque,
    bank,
    count,
    dispute,
    corrections,
    access,
    receipt,
)

EVENTS: dict[str, type[Event]] = {
    member.topic: member
    for module in _MODULES
    for member in vars(module).values()
    if isinstance(member, type) and issubclass(member, Event) and "topic" in vars(member)
}

AGGREGATES: dict[str, type[Aggregate]] = {
    aggregate.kind: aggregate
    for aggregate in (
        venue.Venue,
        venue.Register,
        staff.Staff,
        credentials.Credentials,
        account.Account,
        Table,
        bank.Bank,
        count.Count,
        dispute.Dispute,
        dispute.Docket,
        corrections.Corrections,
        access.Access,
        receipt.Receipt,
    )
}
