"""The events of credit in an account's stream and in a table's."""

from typing import Literal

from .. import ledger
from ..accounts.account import Account
from ..events import Event, Posting
from ..table.state import Table
from .marker import MarkerTender

#: Where a marker's money lies when it is not in a stack.
OffTable = Literal["account", "chips"]


class CreditLineSet(Event):
    """Two people set the most that the customer may owe on markers."""

    topic = "account.credit_line_set"

    amount: int

    def apply(self, account: Account) -> None:
        account.credit_line = self.amount


class MarkersListed(Event):
    """The customer's outstanding markers, and what is owed on them, after each change."""

    topic = "account.markers_listed"

    markers: tuple[str, ...]
    owed: int

    def apply(self, account: Account) -> None:
        account.markers, account.owed_on_markers = self.markers, self.owed


class CagePosting(Posting):
    marker: str

    def apply(self, account: Account) -> None:
        own = ledger.account(account.name)
        account.balance += self.amount * ((self.credit == own) - (self.debit == own))
        account.has_moved_money = True


class MarkerIssuedAtCage(CagePosting):
    """A customer signed a marker at the cage, for chips or for money in their account."""

    topic = "account.marker_issued"
    kind = "marker"

    proceeds: OffTable


class MarkerReversedAtCage(CagePosting):
    """A marker that was keyed in error was taken back from the account or from loose chips."""

    topic = "account.marker_reversed"
    kind = "marker_reversal"

    taken_from: OffTable
    #: The table at which it was issued, if any.
    table: str | None


class MarkerRepaid(CagePosting):
    """A customer repaid a marker at the cage, in whole or in part."""

    topic = "account.marker_repaid"
    kind = "marker_payment"

    tender: MarkerTender
    reference: str | None


class MarkerPaymentReversed(CagePosting):
    """A payment that was keyed in error was undone. ``reference`` is its transfer."""

    topic = "account.marker_payment_reversed"
    kind = "reversal"

    reference: str


class TablePosting(Posting):
    customer: str
    marker: str

    def apply(self, table: Table) -> None:
        stack = ledger.stack(table.name, self.customer)
        if change := self.amount * ((self.credit == stack) - (self.debit == stack)):
            table.patrons[self.customer].stack += change


class MarkerIssuedAtTable(TablePosting):
    """A customer signed a marker for chips at a table. It counts in the table's drop."""

    topic = "table.marker_issued"
    kind = "marker"


class MarkerReversedAtTable(TablePosting):
    """A marker that was keyed in error was taken back from the customer's stack."""

    topic = "table.marker_reversed"
    kind = "marker_reversal"
