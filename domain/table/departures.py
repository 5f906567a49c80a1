"""Sending a departed customer's money after them, as soon as none of it is in play."""

from .. import ledger
from . import moves
from .chip_events import ChipsTaken
from .floor_events import CashedOut, CustomerLeft
from .game import game_of
from .session import TableSession
from .state import Patron


def send_to_account(session: TableSession, customer: str, amount: int) -> None:
    move = session.move(
        amount, ledger.stack(session.table.name, customer), ledger.account(customer)
    )
    session.record(CashedOut(**move, customer=customer))


def hand_over_chips(session: TableSession, customer: str, amount: int) -> None:
    move = session.move(amount, ledger.stack(session.table.name, customer), ledger.CHIPS)
    session.record(ChipsTaken(**move, customer=customer))


def release_departed(session: TableSession) -> None:
    for patron in [patron for patron in session.table.patrons.values() if patron.leaving]:
        release(session, patron)


def release(session: TableSession, patron: Patron) -> None:
    table = session.table
    if patron.leaving is None:
        return
    if not table.stakes_in_play:
        moves.return_stakes(session, patron, patron.leaving)
    game_of(table).release(session, patron)
    if patron.stack:
        send = hand_over_chips if patron.leaves_with_chips else send_to_account
        send(session, patron.customer, patron.stack)
    if not patron.stakes and not (table.tenure and table.tenure.banker == patron.customer):
        session.record(CustomerLeft(customer=patron.customer))
