"""Dealing from a committed shoe, in which the cut card comes out by itself."""

from ...table import moves
from ...table.game import game_of
from ...table.session import TableSession
from ...table.state import Hand


def deal_card(session: TableSession, hand: Hand, *, face_up: bool) -> None:
    if session.table.live_shoe.remaining == session.table.rules.cut_card:
        moves.reach_cut_card(session)
    moves.deal_card(session, hand, face_up=face_up)


def show_and_go_on(session: TableSession) -> None:
    """Turn what is face down, Player's first, and deal the next card face down if one is due."""
    moves.show(session, "player")
    moves.show(session, "banker")
    game = game_of(session.table)
    if hand := game.next_hand(session.table.live_coup.faces(game.hands)):
        deal_card(session, hand, face_up=False)
