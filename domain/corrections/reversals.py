"""Which transfers can be reversed, and where each lies in the log."""

from typing import TypeGuard

from ..accounts.account import Account, AccountPosting, DebtRepaid
from ..events import Aggregate, Event, Posting
from ..table.floor_events import BankFilled, CreditSent
from ..table.state import Table


def place_of(transfer: str) -> tuple[type[Aggregate], str, int]:
    """The aggregate's class and name, and the version, of ``cage.C12.7`` or ``T3.41``."""
    name, _, version = transfer.removeprefix("cage.").partition(".")
    return Account if transfer.startswith("cage.") else Table, name, int(version)


def is_reversible(event: Event | None) -> TypeGuard[Posting]:
    keyed = isinstance(event, AccountPosting | BankFilled | CreditSent)
    return keyed and not isinstance(event, DebtRepaid)
