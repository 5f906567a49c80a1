"""Punto banco behind the Game protocol."""

from collections.abc import Iterator

from ...cards import Card, burn_count, total
from ...refusal import Refusal
from ...table import moves
from ...table.coup_events import Result
from ...table.game import Ended, Hands, Outcome, Turn, compare
from ...table.rules import PuntoBancoRules, Spot
from ...table.session import TableSession
from ...table.shoe_events import CardBurned, CutCardReached
from ...table.state import Hand, Patron, Table
from . import ceremony, draws, payouts


def rules_of(table: Table) -> PuntoBancoRules:
    if not isinstance(table.rules, PuntoBancoRules):
        raise Refusal("wrong_game", f"table {table.name} does not play punto banco")
    return table.rules


def next_hand(table: Table) -> Hand | None:
    """Who gets the next card, once all that are out are face up."""
    return draws.next_hand(table.live_coup.showing("player"), table.live_coup.showing("banker"))


def exposure(table: Table) -> int:
    """What the bank would pay if every bet won at its best odds."""
    rules = rules_of(table)
    return sum(stake * payouts.best_odds(rules, spot) for spot, stake in table.layout.items())


def burn_after(session: TableSession, shown: Card) -> None:
    shoe = session.table.live_shoe
    for _ in range(burn_count(shown)):
        session.record(CardBurned(shoe=shoe.number, position=shoe.next_position, card=None))


def reach_cut_card(session: TableSession) -> None:
    table = session.table
    shoe = table.live_shoe
    last = table.coup.number if table.coup else shoe.coups + 1
    if table.coup and table.coup.cards and rules_of(table).extra_coup:
        last += 1
    session.record(CutCardReached(shoe=shoe.number, last_coup=last))


def _deal_card(session: TableSession, hand: Hand, *, face_up: bool) -> None:
    if session.table.live_shoe.remaining == session.table.rules.cut_card:
        reach_cut_card(session)
    moves.deal_card(session, hand, face_up=face_up)


def show_and_go_on(session: TableSession) -> None:
    """Turn what is face down, Player's first, and deal the next card face down if one is due."""
    moves.show(session, "player")
    moves.show(session, "banker")
    if hand := next_hand(session.table):
        _deal_card(session, hand, face_up=False)


class PuntoBanco:
    hands: tuple[Hand, ...] = ("player", "banker")

    def order_of_play(self, table: Table) -> list[Patron]:
        return table.in_order(table.seats_after(0))

    def check_opener(self, opener: int | None) -> None:
        if opener is None:
            raise Refusal("opener_needed", "the house banks punto banco: give the opener's amount")

    def open(self, session: TableSession, opener: int | None, reference: str | None) -> None:
        moves.begin_tenure(session, None, opener or 0, "table_opened", reference)

    def after_rules_change(self, session: TableSession) -> None:
        if not rules_of(session.table).customer_holds_shoe:
            ceremony.release(session, "rules_changed")

    def check_bet(self, session: TableSession, patron: Patron, spot: Spot, amount: int) -> None:
        table = session.table
        needed = exposure(table) + amount * payouts.best_odds(rules_of(table), spot)
        if needed > table.bank.balance:
            raise Refusal(
                "bank_cannot_cover",
                f"the bank of {session.money.show(table.bank.balance)} cannot cover "
                f"{session.money.show(needed)} in possible winnings; bet less, or order a fill",
            )

    def check_close(self, table: Table) -> None:
        """A coup may be dealt with no bets."""

    def decks(self, table: Table) -> int:
        return table.rules.decks

    def after_cut(self, session: TableSession) -> None:
        if rules_of(session.table).burn:
            shown = session.card_at(1)
            session.record(CardBurned(shoe=session.table.live_shoe.number, position=1, card=shown))
            burn_after(session, shown)

    def shoe_is_ready(self, table: Table) -> bool:
        shoe = table.live_shoe
        if shoe.physical:
            return shoe.next_position > 1 or not rules_of(table).burn
        return shoe.cut is not None

    def after_close(self, session: TableSession) -> None:
        if rules_of(session.table).customer_holds_shoe:
            ceremony.find_holder(session)
            ceremony.assign_hands(session, self.order_of_play(session.table))

    def deal(self, session: TableSession) -> None:
        if rules_of(session.table).customer_holds_shoe:
            for first in self.hands * 2:
                _deal_card(session, first, face_up=False)
            return
        while hand := next_hand(session.table):
            _deal_card(session, hand, face_up=True)

    def play_out(self, session: TableSession) -> None:
        if session.table.live_shoe.physical:
            return
        if not session.table.live_coup.cards:
            self.deal(session)
        while session.table.live_coup.face_down:
            show_and_go_on(session)

    def is_complete(self, table: Table) -> bool:
        return not table.live_coup.face_down and next_hand(table) is None

    def results(self, hands: Hands) -> dict[Hand, Result]:
        return {"player": compare(total(hands["player"]), total(hands["banker"]))}

    def outcomes(self, table: Table, hands: Hands, spot: Spot, stake: int) -> Iterator[Outcome]:
        rules = rules_of(table)
        yield Outcome(stake, *payouts.payout(rules, spot, stake, hands["player"], hands["banker"]))

    def cagnotte(self, table: Table, win: int) -> int:
        return 0

    def after_coup(self, session: TableSession, ended: Ended) -> None:
        if ended.settled.results["player"] == "win":
            ceremony.release(session, "player_won")

    def shoe_is_spent(self, table: Table) -> bool:
        shoe = table.live_shoe
        return shoe.remaining <= 0 or (shoe.last_coup is not None and shoe.coups >= shoe.last_coup)

    def after_shoe(self, session: TableSession) -> None:
        """The house's tenure goes on from shoe to shoe."""

    def release(self, session: TableSession, patron: Patron) -> None:
        if session.table.precedence.shoe_holder == patron.customer and not patron.stakes:
            ceremony.release(session, "left")

    def turn(self, table: Table) -> Turn | None:
        if table.shoe and table.shoe.physical and not self.shoe_is_ready(table):
            return Turn("card")
        if not table.bets_closed or self.is_complete(table):
            return None
        if table.live_coup.face_down:
            return Turn("show")
        return Turn("card", hand=next_hand(table)) if table.live_shoe.physical else None
