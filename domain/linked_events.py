"""What other aggregates must be told, in the same save, when an event concerns them."""

from collections.abc import Iterator

from .accounts.account import Account, AccountMoved, DebtMoved, TableJoined, TableLeft
from .events import Aggregate, Event, Posting
from .ledger import is_guest
from .table.bank import Bank, BankClosed, BankMoved, BankOpened
from .table.floor_events import CustomerJoined, CustomerLeft, TenureBegun, TenureEnded
from .table.state import Table

Notice = tuple[type[Aggregate], str, Event]

_LINKED_ACCOUNTS = ("bank:", "account:", "debt:")


def notices(source: Aggregate, event: Event) -> Iterator[Notice]:
    """Each aggregate's class and name, and its event. Call it before applying ``event``."""
    if isinstance(event, Posting):
        for side, change in ((event.debit, -event.amount), (event.credit, event.amount)):
            if not side.startswith(_LINKED_ACCOUNTS):
                continue
            kind, _, name = side.partition(":")
            if kind == Bank.kind:
                yield Bank, name, BankMoved(transfer=event.transfer, kind=event.kind, change=change)
            elif kind == Account.kind and side != source.stream:
                moved = AccountMoved(transfer=event.transfer, kind=event.kind, change=change)
                yield Account, name, moved
            elif kind == "debt" and not isinstance(source, Account):
                owed = DebtMoved(transfer=event.transfer, kind=event.kind, change=change)
                yield Account, name, owed
    elif isinstance(source, Table):
        yield from _table_notices(source, event)


def _table_notices(table: Table, event: Event) -> Iterator[Notice]:
    if isinstance(event, CustomerJoined | CustomerLeft) and is_guest(event.customer):
        return
    if isinstance(event, CustomerJoined) and event.customer not in table.patrons:
        yield Account, event.customer, TableJoined(table=table.name)
    elif isinstance(event, CustomerLeft):
        yield Account, event.customer, TableLeft(table=table.name)
    elif isinstance(event, TenureBegun):
        opened = BankOpened(banker=event.banker, seat=event.seat, acquired_by=event.acquired_by)
        yield Bank, f"{table.name}:{event.tenure}", opened
    elif isinstance(event, TenureEnded):
        yield Bank, f"{table.name}:{event.tenure}", BankClosed(ended_by=event.ended_by)
