"""Events by which cash and chips come to a stack, and leave it."""

from .. import ledger
from ..events import Posting
from .state import Table


class _Brought(Posting):
    #: A customer or a guest.
    customer: str

    def apply(self, table: Table) -> None:
        if self.credit == ledger.CHIPS:  # The table tracks no bets.
            return
        patron = table.patrons[self.customer]
        is_banker = table.tenure is not None and table.tenure.banker == self.customer
        # Money that came from the account goes back there, with whatever is added to it.
        if not (patron.stack or patron.stakes or is_banker):
            patron.takes_chips = True
        patron.stack += self.amount


class CashDropped(_Brought):
    """Cash bought chips at the table, and went into its drop box."""

    topic = "table.cash_dropped"
    kind = "cash_drop"


class ChipsBrought(_Brought):
    """Somebody added chips from elsewhere to their stack."""

    topic = "table.chips_brought"
    kind = "chips_in"


class ChipsTaken(Posting):
    """Somebody took chips from their stack away with them."""

    topic = "table.chips_taken"
    kind = "chips_out"

    customer: str

    def apply(self, table: Table) -> None:
        table.patrons[self.customer].stack -= self.amount


class CashDropReversed(Posting):
    """A cash buy-in that was keyed in error was undone. ``reference`` is its transfer.

    It comes off the stack, or off the outstanding chips if the person has none here.
    """

    topic = "table.cash_drop_reversed"
    kind = "cash_drop_reversal"

    customer: str
    reference: str

    def apply(self, table: Table) -> None:
        if self.debit != ledger.CHIPS:
            table.patrons[self.customer].stack -= self.amount
