"""The double-entry ledger: one row a transfer, with the balance that it leaves on each side."""

from collections.abc import Sequence

from ...domain.events import Posting, Recorded
from ...domain.registry import EVENTS
from ...infrastructure.postgres.database import Connection
from ...infrastructure.postgres.sql import statements
from ..projection import NULL, Handler, Projection, Rows, Sheet, stamp

TRANSFERS = Sheet("transfer_rows", "transfers")

_SQL = statements(__file__)


class Ledger(Projection):
    name = "ledger"
    sheets = (TRANSFERS,)

    def __init__(self) -> None:
        #: Accounts at zero are left out, so this does not grow with finished banks and stacks.
        self.balances: dict[str, int] = {}

    def handlers(self) -> dict[str, Handler]:
        return {name: self._post for name, event in EVENTS.items() if issubclass(event, Posting)}

    def recall(self, connection: Connection, events: Sequence[Recorded]) -> None:
        postings = [recorded.event for recorded in events if isinstance(recorded.event, Posting)]
        accounts = list({side for posting in postings for side in (posting.debit, posting.credit)})
        found = connection.execute(_SQL["balances"], (accounts,), prepare=False)
        self.balances = {account: int(balance) for account, balance in found}

    def _move(self, account: str, change: int) -> int:
        balance = self.balances.pop(account, 0) + change
        if balance:
            self.balances[account] = balance
        return balance

    def _post(self, recorded: Recorded, event: Posting, rows: Rows) -> None:
        kind, _, name = recorded.stream.partition(":")
        fields = event.__dict__
        table = name if kind == "table" else fields.get("table") or NULL
        customer = name if kind == "account" else fields.get("customer") or NULL
        rows[TRANSFERS].append(
            f"{recorded.position}\t{event.transfer}\t{stamp(recorded.time)}\t{recorded.day}\t"
            f"{event.kind}\t{event.debit}\t{event.credit}\t{event.amount}\t"
            f"{self._move(event.debit, -event.amount)}\t{self._move(event.credit, event.amount)}\t"
            f"{table}\t{fields.get('coup') or NULL}\t{customer}\t"
            f"{fields.get('reference') or NULL}\t{recorded.actor}\n"
        )
