"""The names of the ledger's accounts. A balance is credits less debits."""

from typing import Literal

#: How money crosses the cage.
Tender = Literal["cash", "wire", "cheque", "card"]

VAULT = "house:vault"
COMMISSION = "house:commission"
CAGNOTTE = "house:cagnotte"
OPENING_BALANCES = "house:opening_balances"


def cage(tender: Tender) -> str:
    return f"cage:{tender}"


def account(customer: str) -> str:
    return f"account:{customer}"


def stack(table: str, customer: str) -> str:
    return f"stack:{table}:{customer}"


def wager(table: str, customer: str) -> str:
    return f"wager:{table}:{customer}"


def bank(table: str, tenure: int) -> str:
    return f"bank:{table}:{tenure}"
