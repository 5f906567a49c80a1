"""Punto banco: the house banks, and the drawing table decides every card."""

from collections.abc import Iterator
from typing import cast, get_args

from ...replay.actions import begins, current_coup
from ...table.game import Ended, Game, Hands, Odds, Outcome, Turn, events_in
from ...table.rules import Rules, Spot
from ...table.session import TableSession
from ...table.shoe_events import CardShown
from ...table.state import Hand, Patron, Table
from . import ceremony, dealing, dealing_errors, draws, payouts
from .actions import pass_shoe, show_cards
from .odds import deals_by_payout, exact_odds
from .rules import PRESETS, PuntoBancoRules, PuntoSpot, rules_of
from .state import PuntoBancoState, state_of


class PuntoBanco(Game):
    name = "punto_banco"
    rules = PuntoBancoRules
    presets = PRESETS
    hands = ("player", "banker")
    spots = get_args(PuntoSpot)
    spots_as_seen = ("player", "tie", "banker")
    state = PuntoBancoState
    events = events_in(ceremony, dealing_errors)
    actions = (
        begins(CardShown, lambda s, e: show_cards(s, e.coup))
        | begins(ceremony.ShoeDeclined, lambda s, e: pass_shoe(s, current_coup(s), e.customer))
        | dealing_errors.ACTIONS
    )

    def next_hand(self, hands: Hands) -> Hand | None:
        return draws.next_hand(hands["player"], hands["banker"])

    def outcomes(self, rules: Rules, hands: Hands, spot: Spot, stake: int) -> Iterator[Outcome]:
        own = cast("PuntoBancoRules", rules)
        yield Outcome(stake, *payouts.payout(own, spot, stake, hands["player"], hands["banker"]))

    def odds(self, rules: Rules) -> Odds | None:
        # A later edition may draw or pay differently, so it must give its own odds.
        if self.edition != PuntoBanco.edition:
            return None
        own = cast("PuntoBancoRules", rules)
        return Odds(
            house_edge=lambda: exact_odds(own).house_edge,
            deals=lambda spots: [
                ({"player": player, "banker": banker}, deals)
                for player, banker, deals in deals_by_payout(own, spots)
            ],
        )

    def check_bet(self, session: TableSession, patron: Patron, spot: Spot, amount: int) -> None:
        dealing_errors.require_bets_taken(session.table)

    def after_rules_change(self, session: TableSession) -> None:
        if not rules_of(session.table).customer_holds_shoe:
            ceremony.release(session, "rules_changed")

    def after_close(self, session: TableSession) -> None:
        if rules_of(session.table).customer_holds_shoe:
            ceremony.find_holder(session)
            ceremony.assign_hands(session, self.order_of_play(session.table))

    def deal(self, session: TableSession) -> None:
        if rules_of(session.table).customer_holds_shoe:
            for first in self.hands * 2:
                dealing.deal_card(session, first, face_up=False)
            return
        coup = session.table.live_coup
        hands = coup.faces(self.hands)
        while hand := self.next_hand(hands):
            dealing.deal_card(session, hand, face_up=True)
            hands[hand] = coup.showing(hand)

    def play_out(self, session: TableSession) -> None:
        super().play_out(session)
        while session.table.live_coup.face_down:
            dealing.show_and_go_on(session)

    def after_coup(self, session: TableSession, ended: Ended) -> None:
        if ended.settled.results["player"] == "win":
            ceremony.release(session, "player_won")

    def shoe_is_spent(self, table: Table) -> bool:
        shoe = table.live_shoe
        return shoe.remaining <= 0 or (shoe.last_coup is not None and shoe.coups >= shoe.last_coup)

    def release(self, session: TableSession, patron: Patron) -> None:
        if state_of(session.table).shoe_holder == patron.customer and not patron.stakes:
            ceremony.release(session, "left")

    def turn(self, table: Table) -> Turn | None:
        return Turn("show") if table.coup and table.coup.face_down else None
