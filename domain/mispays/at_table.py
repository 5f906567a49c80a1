"""The part of a mispay that moves a stack or the bank, and so belongs to the table's stream."""

from .. import ledger
from ..events import Posting
from ..refusal import Refusal
from ..table import house_bank, moves
from ..table.game import game_of
from ..table.session import TableSession
from ..table.state import Table


class MispayPostedAtTable(Posting):
    """A mispay on ``coup``, which may be an earlier one, moved a stack, the bank or both."""

    topic = "table.mispay_posted"
    kind = "mispay"

    coup: str
    customer: str

    def apply(self, table: Table) -> None:
        for account, change in ((self.debit, -self.amount), (self.credit, self.amount)):
            if account.startswith("bank:"):
                table.bank.balance += change
            elif account.startswith("stack:"):
                table.patrons[account.rpartition(":")[2]].stack += change


def is_on_table(account: str) -> bool:
    return account.startswith(("stack:", "bank:"))


def post(
    session: TableSession, coup: str, customer: str, debit: str, credit: str, amount: int
) -> None:
    table = session.table
    moves.require_not_closed(table)
    for account in filter(is_on_table, (debit, credit)):
        taken = amount if account == debit else 0
        if account.startswith("bank:"):
            _require_bank(session, account, taken)
        else:
            moves.require_stack(session, table.patron(account.rpartition(":")[2]), taken)
    move = session.move(amount, debit, credit)
    session.record(MispayPostedAtTable(**move, coup=coup, customer=customer))


def _require_bank(session: TableSession, account: str, taken: int) -> None:
    table = session.table
    if account != ledger.bank(table.name, table.bank.number):
        raise Refusal("no_bank", f"{account} is not the bank at {table.name}")
    # A customer's bank has to cover the stakes only once they can no longer be taken back.
    must_cover = game_of(table).house_banks or table.stakes_in_play
    spare = table.bank.balance - (house_bank.exposure(table) if must_cover else 0)
    if taken and taken > spare:
        raise Refusal(
            "bank_cannot_cover",
            f"the bank can spare {session.money.show(max(spare, 0))} and cover its bets; "
            "send this again after the coup, or after a fill",
        )
