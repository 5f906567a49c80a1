"""Sending a departed customer's money after them, as soon as none of it is in play."""

from .. import ledger
from ..games import game_of
from . import moves
from .floor_events import CashedOut, CustomerLeft
from .session import Desk
from .state import Patron


def send_to_account(desk: Desk, customer: str, amount: int) -> None:
    move = desk.move(amount, ledger.stack(desk.table.name, customer), ledger.account(customer))
    desk.record(CashedOut(**move, customer=customer))


def release_departed(desk: Desk) -> None:
    for patron in [patron for patron in desk.table.patrons.values() if patron.leaving]:
        release(desk, patron)


def release(desk: Desk, patron: Patron) -> None:
    table = desk.table
    if patron.leaving is None:
        return
    if not table.stakes_in_play:
        moves.return_stakes(desk, patron, patron.leaving)
    game_of(table).release(desk, patron)
    if patron.stack:
        send_to_account(desk, patron.customer, patron.stack)
    if not patron.stakes and not (table.tenure and table.tenure.banker == patron.customer):
        desk.record(CustomerLeft(customer=patron.customer))
