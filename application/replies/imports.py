"""What an import of customers answers."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from .values import Money


class BadRowView(TypedDict):
    row: int
    problem: str


class AccountImportReply(TypedDict):
    """``total`` is the balances less the debts. Only a dry run has bad rows."""

    status: Literal["dry_run", "pending"]
    correction: NotRequired[str]
    customers: int
    excluded: int
    balances: Money
    debts: Money
    total: Money
    control_total: Money
    total_agrees: bool
    bad_rows: list[BadRowView]
