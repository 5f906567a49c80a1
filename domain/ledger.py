"""The names of the ledger's accounts. A balance is credits less debits."""

from typing import Literal

#: How money crosses the cage.
Tender = Literal["cash", "wire", "cheque", "card"]

VAULT = "house:vault"
COMMISSION = "house:commission"
CAGNOTTE = "house:cagnotte"
CORRECTIONS = "house:corrections"
ADJUSTMENTS = "house:adjustments"
WRITE_OFFS = "house:write_offs"
FORFEITURES = "house:forfeitures"
#: What counts found over, less what they found short.
OVER_SHORT = "house:over_short"
#: The other side of that: what the cage paid out or took in to bring trays back to the record.
COUNT_DIFFERENCES = "cage:count_differences"
OPENING_BALANCES = "house:opening_balances"
#: Chips in people's pockets: a liability. It may go below zero, since some are older than the log.
CHIPS = "chips:outstanding"


def is_guest(patron: str) -> bool:
    """A guest, such as G12, plays with no account. A customer's id is such as C12."""
    return patron.startswith("G")


def drop(table: str) -> str:
    """The table's drop box. Cash that goes into it is a debit."""
    return f"drop:{table}"


def marker(customer: str) -> str:
    """What the customer owes on markers, as a minus."""
    return f"marker:{customer}"


def cage(tender: Tender) -> str:
    return f"cage:{tender}"


def account(customer: str) -> str:
    return f"account:{customer}"


def debt(customer: str) -> str:
    return f"debt:{customer}"


def party_of(name: str) -> str:
    """The customer whose account or debt this is. Any other account is its own party."""
    kind, _, owner = name.partition(":")
    return owner if kind in ("account", "debt") else name


def stack(table: str, customer: str) -> str:
    return f"stack:{table}:{customer}"


def wager(table: str, customer: str) -> str:
    return f"wager:{table}:{customer}"


def bank(table: str, tenure: int) -> str:
    return f"bank:{table}:{tenure}"
