"""Where a mispay's money is now, and the transfers that move it."""

from typing import NamedTuple

from ...domain import ledger
from ...domain.accounts.account import Account
from ...domain.corrections.history import onward, version_of
from ...domain.events import Posting
from ...domain.mispays import at_table
from ...domain.mispays.events import MispayPosted, MispayRecorded, Mispays
from ...domain.table.bank import HOUSE
from ...domain.table.floor_events import CustomerLeft
from ...domain.table.state import Table
from ..replay.dossier import history_of
from ..writing.unit_of_work import UnitOfWork


class Move(NamedTuple):
    debit: str
    credit: str
    amount: int


def moves_for(work: UnitOfWork, mispay: MispayRecorded, gain: int, *, is_past: bool) -> list[Move]:
    """Give the person ``gain`` from the coup's banker, or with a minus take it.

    ``is_past`` is for setting the record straight about the coup, where no money changes hands.
    """
    if not gain:
        return []
    table = work.find(Table, mispay.coup.partition("-")[0])
    person = _money_of(work, table, mispay.coup, mispay.customer, gain, is_past)
    tenure = table.tenure
    if mispay.banker == HOUSE:
        # A tray that has closed since is not changed. Chips can still be put into a later one.
        is_house = tenure is not None and tenure.banker == HOUSE
        is_there = is_house and (table.bank.number == mispay.tenure or not is_past)
        banker = ledger.bank(table.name, table.bank.number) if is_there else ledger.CORRECTIONS
    elif tenure and tenure.number == mispay.tenure and tenure.balance > gain:
        banker = ledger.bank(table.name, tenure.number)
    else:
        banker = _money_of(work, table, mispay.coup, mispay.banker, -gain, is_past)
    debit, credit = (banker, person) if gain > 0 else (person, banker)
    if debit == credit:  # Both have left with chips.
        return []
    if not debit.startswith("account:"):
        return [Move(debit, credit, abs(gain))]
    payer = ledger.party_of(debit)
    short = work.load(Account, payer).shortfall(-abs(gain))
    parts = (Move(debit, credit, abs(gain) - short), Move(ledger.debt(payer), credit, short))
    return [move for move in parts if move.amount]


def _money_of(work: UnitOfWork, table: Table, coup: str, who: str, gain: int, is_past: bool) -> str:
    patron = table.patrons.get(who)
    if patron and not patron.leaving and patron.stack + gain >= 0:
        return ledger.stack(table.name, who)
    if ledger.is_guest(who) or (is_past and _took_chips(work, table, coup, who)):
        return ledger.CHIPS
    return ledger.account(who)


def _took_chips(work: UnitOfWork, table: Table, coup: str, customer: str) -> bool:
    """Whether the last money to leave their stack, on that visit, left as chips."""
    history, stack = history_of(work.context), ledger.stack(table.name, customer)
    first = version_of(history, table.stream, tuple(map(int, coup.split("-")[1:])))
    ways_out = (ledger.CHIPS, ledger.account(customer))
    took_chips = has_played = False
    for event in (recorded.event for recorded in onward(history, table.stream, first)):
        has_played = has_played or getattr(event, "coup", None) == coup
        if has_played and isinstance(event, CustomerLeft) and event.customer == customer:
            break
        if isinstance(event, Posting) and event.debit == stack and event.credit in ways_out:
            took_chips = event.credit == ledger.CHIPS
    return took_chips


def post(work: UnitOfWork, file: Mispays, customer: str, moves: list[Move]) -> list[str]:
    """Returns the transfers' ids."""
    table, coup, before = file.name.partition("-")[0], file.name, len(work.events)
    for move in moves:
        if at_table.is_on_table(move.debit) or at_table.is_on_table(move.credit):
            at_table.post(work.table_session(table), coup, customer, *move)
        else:
            posted = MispayPosted(
                transfer=file.next_transfer(),
                table=table,
                coup=coup,
                customer=customer,
                debit=move.debit,
                credit=move.credit,
                amount=move.amount,
            )
            work.record(file, posted)
    return [event.transfer for _, _, event in work.events[before:] if isinstance(event, Posting)]
