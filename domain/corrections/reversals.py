"""Which transfers can be reversed, and where each lies in the log."""

from typing import TypeGuard

from ..accounts.account import Account, AccountPosting, DebtRepaid
from ..events import Aggregate, Event, Posting
from ..guests.cage import GuestPosting
from ..guests.guest import Guest
from ..ledger import is_guest
from ..table.chip_events import CashDropped
from ..table.floor_events import BankFilled, CreditSent
from ..table.state import Table


def place_of(transfer: str) -> tuple[type[Aggregate], str, int]:
    """The aggregate's class and name, and the version, of ``cage.C12.7`` or ``T3.41``."""
    name, _, version = transfer.removeprefix("cage.").partition(".")
    if not transfer.startswith("cage."):
        return Table, name, int(version)
    return Guest if is_guest(name) else Account, name, int(version)


def is_reversible(event: Event | None) -> TypeGuard[Posting]:
    keyed = isinstance(event, AccountPosting | GuestPosting | CashDropped | BankFilled | CreditSent)
    return keyed and not isinstance(event, DebtRepaid)
