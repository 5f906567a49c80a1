"""An import of customers had a second person, whatever the controls."""

from collections.abc import Iterator

from .....domain import ledger
from .....domain.accounts.account import AccountOpened
from .....domain.accounts.imports import CustomersImported, DebtBroughtForward
from .judged import Breach, Judged

#: The events that this check looks at.
EVENTS = (CustomersImported, DebtBroughtForward)


def imports(command: Judged) -> Iterator[Breach]:
    if not command.approves("account.import"):
        for recorded in command.events:
            if isinstance(recorded.event, EVENTS):
                yield recorded, "it is no part of an import that a second person approved"
        return
    opened = {recorded.stream for recorded, _ in command.of(AccountOpened)}
    for recorded, imported in command.of(CustomersImported):
        if imported.customers != len(opened):
            yield recorded, f"its import opened {len(opened):,} accounts"
    for recorded, debt in command.of(DebtBroughtForward):
        sides = ledger.debt(recorded.stream.partition(":")[2]), ledger.OPENING_BALANCES
        if recorded.stream not in opened or (debt.debit, debt.credit) != sides:
            yield recorded, "it is not the opening debt of an account that its import opened"
