"""Customers brought in from an earlier system: their debts, and the files that were imported."""

from dataclasses import dataclass, field

from .. import ledger
from ..events import Aggregate, Event
from .account import Account, AccountPosting

#: A venue's log holds one stream of imports, and one of requests for them, under this name.
THE_IMPORTS = "IMPORT"


@dataclass(kw_only=True)
class Imports(Aggregate):
    kind = "import"

    fingerprints: list[str] = field(default_factory=list)


class CustomersImported(Event):
    """The accounts of one file were opened in the same save. ``fingerprint`` is a keyed hash."""

    topic = "import.customers_imported"

    customers: int
    fingerprint: str

    def apply(self, imports: Imports) -> None:
        imports.fingerprints.append(self.fingerprint)


class ImportErased(Event):
    """The rows of imports that had been decided were deleted, in the same save."""

    topic = "import.erased"

    texts: tuple[str, ...]


class DebtBroughtForward(AccountPosting):
    """The customer owed this in an earlier system."""

    topic = "account.debt_brought_forward"
    kind = "opening_balance"

    def apply(self, account: Account) -> None:
        super().apply(account)
        account.debt += self.amount


def bring_debt_forward(account: Account, amount: int, reference: str) -> DebtBroughtForward:
    return DebtBroughtForward(
        transfer=account.next_transfer(),
        debit=ledger.debt(account.name),
        credit=ledger.OPENING_BALANCES,
        amount=amount,
        reference=reference,
    )
