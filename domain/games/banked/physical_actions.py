"""What the dealer reports from a physical shoe, in the games that a customer banks."""

from ...cards import Card
from ...refusal import Refusal
from ...table import coups, moves, physical_shoe
from ...table.session import TableSession
from ...table.shoe_events import CardShown, Entry
from ...table.state import Hand, Table
from . import physical_play
from .actions import banked_game
from .game import CustomerBanked
from .physical_events import FaceDownDealReported, HandTurned


def _require_stakes_fixed(table: Table, coup: str) -> CustomerBanked:
    game = banked_game(table)
    physical_shoe.require_physical(table)
    coups.require_closed(table, coup)
    if table.live_coup.phase == "cover":
        raise Refusal("cover_undecided", "the banker has yet to say whether they cover the stakes")
    return game


def deal_down(session: TableSession, coup: str, cards: int | None) -> None:
    """Deal so many of the first cards face down, or else all that are still due."""
    table = session.table
    game = _require_stakes_fixed(table, coup)
    due = physical_play.still_to_deal(game, table)
    if not due:
        raise Refusal("already_dealt", f"the cards of {coup} are out")
    if cards is not None and not 1 <= cards <= len(due):
        raise Refusal("too_many_cards", f"{coup} takes at most {len(due)} more face down")
    due = due[:cards][: table.live_shoe.remaining]
    session.record(FaceDownDealReported(coup=coup, cards=len(due)))
    for hand in due:
        moves.deal_card(session, hand, face_up=False)
    physical_play.go_on(game, session)


def turn_hand(
    session: TableSession, coup: str, hand: Hand, cards: tuple[Card, Card], entry: Entry
) -> None:
    """A hand is turned at the end, or sooner if it is a natural or was exposed."""
    table = session.table
    game = _require_stakes_fixed(table, coup)
    if hand not in game.hands:
        raise Refusal("no_such_hand", f"the hands at {table.name} are {', '.join(game.hands)}")
    if physical_play.still_to_deal(game, table):
        raise Refusal("not_dealt", f"deal every hand of {coup} its two cards first")
    if waiting := physical_play.drawing(table):
        raise Refusal("card_due", f"give {waiting.title()} the card that it asked for first")
    hidden = [dealt for dealt in table.live_coup.face_down if dealt.hand == hand]
    if not hidden:
        raise Refusal("already_turned", f"{hand.title()}'s cards in {coup} are face up")
    shoe = table.live_shoe
    impossible = any(shoe.seen.get(card, 0) + cards.count(card) > shoe.decks for card in cards)
    session.record(
        HandTurned(coup=coup, hand=hand, cards=cards, entry=entry, impossible=impossible)
    )
    for dealt, card in zip(hidden, cards, strict=True):
        session.record(CardShown(coup=coup, hand=hand, position=dealt.position, card=card))
    physical_play.go_on(game, session)


def decide_for(session: TableSession, coup: str, hand: Hand, *, draw: bool) -> None:
    """The dealer has looked at a hand whose holder is absent or out of time, and has decided."""
    game = _require_stakes_fixed(session.table, coup)
    turn = physical_play.awaited(game, session.table)
    if turn is None or turn.action not in ("draw", "decide_for") or turn.hand != hand:
        raise Refusal("not_your_turn", f"{hand.title()} has no decision to make in {coup} now")
    game.record_draw(session, hand, draws=draw, by_dealer=True)
