"""Acts that only punto banco has: the house's bank, the ceremony and the physical shoe."""

from ...cards import Card
from ...refusal import Refusal
from ...table import coups, moves, shoes
from ...table.floor_events import BankFilled, CreditSent
from ...table.session import TableSession
from ...table.shoe_events import CardBurned, CardDealt, Entry, ShoeLoaded, ShuffledBy
from ...table.state import Shoe, Table
from .. import game_of
from . import ceremony
from .game import burn_after, exposure, next_hand, reach_cut_card, rules_of, show_and_go_on


def fill(session: TableSession, amount: int, reference: str | None) -> None:
    _require_house_bank(session.table)
    moves.move_bank(session, BankFilled, amount, reference)


def credit(session: TableSession, amount: int, reference: str | None) -> None:
    table = session.table
    _require_house_bank(table)
    spare = table.bank.balance - exposure(table)
    if amount > spare:
        raise Refusal(
            "bank_cannot_cover",
            f"the bank can spare {session.money.show(spare)} and cover its bets",
        )
    moves.move_bank(session, CreditSent, amount, reference)


def _require_house_bank(table: Table) -> None:
    moves.require_not_closed(table)
    rules_of(table)
    if table.coup and table.coup.cards:
        raise Refusal("coup_in_play", f"the bank stays as it is until {table.coup.id} has ended")


def pass_shoe(session: TableSession, coup: str, customer: str) -> None:
    """Give the shoe up, or say beforehand that one will not take it."""
    table = session.table
    coups.require_betting(table, coup)
    if not rules_of(table).customer_holds_shoe:
        raise Refusal("dealer_holds_shoe", f"the dealer holds the shoe at {table.name}")
    if table.patron(customer).seat is None:
        raise Refusal("not_seated", "only the seated hold the shoe")
    if customer in table.precedence.declined:
        raise Refusal("already_declined", f"{customer} has passed the shoe for {coup}")
    coups.open_coup(session)  # The pass ends with its coup, even one that is never dealt.
    session.record(ceremony.ShoeDeclined(customer=customer))
    if table.precedence.shoe_holder == customer:
        ceremony.release(session, "passed")


def show_cards(session: TableSession, coup: str) -> None:
    rules_of(session.table)
    coups.require_closed(session.table, coup)
    if not session.table.live_coup.face_down:
        raise Refusal("nothing_to_show", f"no card of {coup} is face down")
    show_and_go_on(session)


def load_shoe(
    session: TableSession, serial: str, shuffled_by: ShuffledBy, reuses: str | None
) -> None:
    table = session.table
    shoes.require_room_for_shoe(table, physical=True)
    session.record(
        ShoeLoaded(
            shoe=table.shoes + 1,
            decks=table.rules.decks,
            serial=serial,
            shuffled_by=shuffled_by,
            reuses=reuses,
        )
    )


def _physical_shoe(table: Table) -> Shoe:
    if not table.live_shoe.physical:
        raise Refusal("wrong_kind_of_shoe", f"{table.name} deals from a committed shoe")
    return table.live_shoe


def _is_impossible(shoe: Shoe, card: Card | None) -> bool:
    return card is not None and shoe.seen.get(card, 0) >= shoe.decks


def submit_card(session: TableSession, coup: str, card: Card, entry: Entry) -> None:
    """Take the next physical card: the one shown for the burn, or the one that a hand is due."""
    table = session.table
    shoe = _physical_shoe(table)
    moves.require_coup(table, coup)
    if not game_of(table).shoe_is_ready(table):
        session.record(CardBurned(shoe=shoe.number, position=1, card=card, entry=entry))
        burn_after(session, card)
        return
    coups.require_closed(table, coup)
    hand = next_hand(table)
    if hand is None:
        raise Refusal("coup_complete", f"{coup} takes no more cards; burn one drawn in error")
    session.record(
        CardDealt(
            shoe=shoe.number,
            position=shoe.next_position,
            card=card,
            entry=entry,
            impossible=_is_impossible(shoe, card),
            coup=coup,
            hand=hand,
        )
    )
    _end_if_out_of_cards(session)


def burn_card(session: TableSession, card: Card | None, entry: Entry, reason: str) -> None:
    """No card goes back: one drawn or exposed in error is burned."""
    shoe = _physical_shoe(session.table)
    if not game_of(session.table).shoe_is_ready(session.table):
        raise Refusal("shoe_not_ready", "submit the card that is shown for the burn first")
    if shoe.remaining <= 0:
        raise Refusal("out_of_cards", f"every card of shoe {shoe.number} has been drawn")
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
    if table.live_shoe.remaining > 0 or coups.is_complete(table):
        return
    if table.coup:
        coups.end_void(session, "out_of_cards")
    else:
        moves.end_shoe(session, "dealt_out")


def report_cut_card(session: TableSession) -> None:
    if _physical_shoe(session.table).last_coup is not None:
        raise Refusal("cut_card_reported", "the cut card has come out already")
    reach_cut_card(session)
