"""The double-entry ledger: one row a transfer, with the balance that it leaves on each side."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from ...domain.events import Posting, Recorded, reference_of
from ...domain.registry import EVENTS
from ...infrastructure.postgres.database import Connection
from ...infrastructure.postgres.sql import statements
from ..projection import Handler, Projection, ProjectionTable, Row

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


class CarriedBalanceRow(NamedTuple):
    """A balance that is not zero, just before a gaming day's first transfer, which is the event."""

    event: int
    gaming_day: date
    account: str
    balance: int


class Ledger(Projection):
    name = "ledger"
    tables = (
        ProjectionTable(TransferRow, "transfer_rows", "transfers"),
        ProjectionTable(
            CarriedBalanceRow, "carried_balance_rows", "carried_balances", "event, account"
        ),
    )

    def __init__(self) -> None:
        #: Accounts at zero are left out, so this does not grow with finished banks and stacks.
        self.balances: dict[str, int] = {}
        #: The gaming day of the latest transfer. None before a day's first, where reading starts.
        self._day: date | None = None

    def handlers(self) -> dict[str, Handler]:
        return {name: self._post for name, event in EVENTS.items() if issubclass(event, Posting)}

    def recall(self, connection: Connection, events: Sequence[Recorded]) -> None:
        postings = {one.position: one.event for one in events if isinstance(one.event, Posting)}
        if not postings:
            return
        self._day = next((day for (day,) in connection.execute(_SQL["latest_day"])), None)
        if any(one.day != self._day for one in events if one.position in postings):
            found = connection.execute(_SQL["all_balances"], prepare=False)
        else:
            accounts = {side for one in postings.values() for side in (one.debit, one.credit)}
            found = connection.execute(_SQL["balances"], (list(accounts),), prepare=False)
        self.balances = {account: int(balance) for account, balance in found if balance}

    def _move(self, account: str, change: int) -> int:
        balance = self.balances.pop(account, 0) + change
        if balance:
            self.balances[account] = balance
        return balance

    def _post(self, recorded: Recorded, event: Posting) -> Iterator[Row]:
        if recorded.day != self._day:
            self._day = recorded.day
            for account, balance in sorted(self.balances.items()):
                yield CarriedBalanceRow(recorded.position, recorded.day, account, balance)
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
            reference=reference_of(event),
        )
