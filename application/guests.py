"""What commands need to know of somebody who may be a customer or a guest."""

from ..domain import ledger
from ..domain.accounts.account import Account
from ..domain.events import Aggregate
from ..domain.guests.guest import Guest, GuestArrived, seat
from ..domain.refusal import Refusal
from ..domain.table import seating
from ..domain.table.state import Table
from .writing.unit_of_work import LiveTableSession, UnitOfWork


def kind_of(patron: str) -> type[Aggregate]:
    return Guest if ledger.is_guest(patron) else Account


def new_guest(work: UnitOfWork, description: str | None) -> Guest:
    guest = work.load(Guest, work.next_id("guest"))
    kept = work.keep("identity_guest", guest.name, description) if description else None
    work.record(guest, GuestArrived(identity=kept))
    return guest


def account_of(work: UnitOfWork, patron: str) -> Account | None:
    """A customer's account, or that of the customer whom a guest has been identified as."""
    customer = work.find(Guest, patron).customer if ledger.is_guest(patron) else patron
    return work.find(Account, customer) if customer else None


def table_of(work: UnitOfWork, guest: Guest) -> Table | None:
    """Where the guest is playing now."""
    table = work.load(Table, guest.table) if guest.table else None
    patron = table.patrons.get(guest.name) if table else None
    return table if patron and not patron.leaving else None


def note_seating(work: UnitOfWork, guest: Guest, table: str) -> None:
    """A guest is at one table at a time, so that identifying them can take them from it."""
    seated = seat(guest, table)
    if (now := table_of(work, guest)) and now.name != table:
        raise Refusal("still_at_table", f"{guest.name} must first leave {now.name}")
    work.record(guest, seated)


def playing_as(work: UnitOfWork, account: Account) -> list[Guest]:
    """The guests now at a table who have been identified as this customer."""
    guests = (work.load(Guest, name) for name in account.guests)
    return [guest for guest in guests if guest.customer == account.name and table_of(work, guest)]


def take_from_table(work: UnitOfWork, guest: Guest) -> None:
    if table := table_of(work, guest):
        seating.depart(LiveTableSession(work, table), guest.name, "stood")
