"""Whose turn it is."""

from . import coups
from .game import Turn, game_of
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
    if not table.shoe_is_ready:
        return Turn("card" if table.shoe.physical else "cut")
    if not table.bets_closed:
        # Nobody may bet while stakes ride, so the table waits only for the dealer.
        return Turn("close_bets" if table.game_state.riding else "bet")
    if coups.is_complete(table):
        return Turn("settle")
    if table.shoe.physical:
        game = game_of(table)
        return Turn("card", hand=game.next_hand(table.live_coup.faces(game.hands)))
    return Turn("deal")
