"""The double-entry ledger: one row a transfer, with the balance that it leaves on each side."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from ...domain.events import Posting, Recorded
from ...domain.registry import EVENTS
from ...infrastructure.postgres.database import Connection
from ...infrastructure.postgres.sql import statements
from ..projection import Handler, Projection, ProjectionTable

_SQL = statements(__file__)


class TransferRow(NamedTuple):
    """A transfer, with the balance that it leaves in each of its two accounts."""

    event: int
    transfer: str
    time: datetime
    gaming_day: date
    kind: str
    debit_account: str
    credit_account: str
    amount: int
    debit_balance: int
    credit_balance: int
    table_name: str | None
    coup: str | None
    customer: str | None
    reference: str | None
    actor: str


class Ledger(Projection):
    name = "ledger"
    tables = (ProjectionTable(TransferRow, "transfer_rows", "transfers"),)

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

    def _post(self, recorded: Recorded, event: Posting) -> Iterator[TransferRow]:
        kind, _, name = recorded.stream.partition(":")
        fields = vars(event)
        yield TransferRow(
            event=recorded.position,
            time=recorded.time,
            gaming_day=recorded.day,
            actor=recorded.actor,
            transfer=event.transfer,
            kind=event.kind,
            debit_account=event.debit,
            credit_account=event.credit,
            amount=event.amount,
            debit_balance=self._move(event.debit, -event.amount),
            credit_balance=self._move(event.credit, event.amount),
            table_name=name if kind == "table" else fields.get("table"),
            coup=fields.get("coup"),
            customer=name if kind == "account" else fields.get("customer"),
            reference=fields.get("reference"),
        )
