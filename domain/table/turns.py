"""Whose turn it is."""

from ..games import game_of
from . import coups
from .game import Turn
from .state import Table


def turn(table: Table) -> Turn:
    if table.status == "closed":
        return Turn("open")
    if table.status == "suspended" and not table.bets_closed:
        return Turn("resume")
    if table.dealer is None and not table.bets_closed:
        return Turn("assign")
    if own := game_of(table).turn(table):
        return own
    if table.shoe is None:
        return Turn("load" if table.rules.physical_shoe else "shuffle")
    if not game_of(table).shoe_is_ready(table):
        return Turn("cut")
    if not table.bets_closed:
        # Nobody may bet while stakes ride, so the table waits only for the dealer.
        return Turn("close_bets" if table.precedence.riding else "bet")
    return Turn("settle" if coups.is_complete(table) else "deal")
