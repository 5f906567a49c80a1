"""Actions on a physical shoe, whose cards the dealer reports one at a time."""

from ..cards import Card
from ..refusal import Refusal
from . import coups, moves, shoes
from .game import game_of
from .session import TableSession
from .shoe_events import CardBurned, CardDealt, CutCardReached, Entry, ShoeLoaded, ShuffledBy
from .state import Shoe, Table


def load_shoe(
    session: TableSession, serial: str, shuffled_by: ShuffledBy, reuses: str | None
) -> None:
    table = session.table
    shoes.require_room_for_shoe(table, physical=True)
    session.record(
        ShoeLoaded(
            shoe=table.shoes + 1,
            decks=game_of(table).decks(table),
            serial=serial,
            shuffled_by=shuffled_by,
            reuses=reuses,
        )
    )


def require_physical(table: Table) -> Shoe:
    if not table.live_shoe.physical:
        raise Refusal("wrong_kind_of_shoe", f"{table.name} deals from a committed shoe")
    return table.live_shoe


def _is_impossible(shoe: Shoe, card: Card | None) -> bool:
    return card is not None and shoe.seen.get(card, 0) >= shoe.decks


def submit_card(session: TableSession, coup: str, card: Card, entry: Entry) -> None:
    """Take the next physical card: the one shown for the burn, or the one that a hand is due."""
    table = session.table
    shoe = require_physical(table)
    moves.require_coup(table, coup)
    if not table.shoe_is_ready:
        session.record(CardBurned(shoe=shoe.number, position=1, card=card, entry=entry))
        moves.burn_after(session, card)
        return
    coups.require_closed(table, coup)
    game = game_of(table)
    hand = game.hand_due_card(table)
    if hand is None:
        raise Refusal("coup_complete", f"{coup} takes no more cards; burn one drawn in error")
    session.record(
        CardDealt(
            shoe=shoe.number,
            position=shoe.next_position,
            card=shoe.next_face(card),
            entry=entry,
            impossible=_is_impossible(shoe, card),
            coup=coup,
            hand=hand,
        )
    )
    game.after_card(session)
    _end_if_out_of_cards(session)


def burn_card(session: TableSession, card: Card | None, entry: Entry, reason: str) -> None:
    """No card goes back: one drawn or exposed in error is burned."""
    shoe = require_physical(session.table)
    if not session.table.shoe_is_ready:
        raise Refusal("shoe_not_ready", "submit the card that is shown for the burn first")
    if shoe.remaining <= 0:
        raise Refusal("out_of_cards", f"every card of shoe {shoe.number} has been drawn")
    card = shoe.next_face(card)
    session.record(
        CardBurned(
            shoe=shoe.number,
            position=shoe.next_position,
            card=card,
            entry=entry,
            impossible=_is_impossible(shoe, card),
            reason=reason,
        )
    )
    _end_if_out_of_cards(session)


def _end_if_out_of_cards(session: TableSession) -> None:
    table = session.table
    if table.shoe is None or table.shoe.remaining > 0 or coups.is_complete(table):
        return
    if table.coup and not game_of(table).needs_card(table):
        return
    if table.coup:
        coups.end_void(session, "out_of_cards")
    else:
        moves.end_shoe(session, "dealt_out")


def report_cut_card(session: TableSession) -> None:
    table = session.table
    shoe = require_physical(table)
    if shoe.last_coup is not None:
        raise Refusal("cut_card_reported", "the cut card has come out already")
    if table.coup is None and game_of(table).cut_card_ends_shoe:
        session.record(CutCardReached(shoe=shoe.number, last_coup=shoe.coups))
        coups.end_shoe(session, "dealt_out")
    else:
        moves.reach_cut_card(session)
