"""The run of a coup that a customer banks. Each such game fills in the rest."""

from abc import abstractmethod
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import cast

from ...cards import is_natural, total
from ...events import Event
from ...money import percent_to_nearest
from ...refusal import Refusal
from ...table import moves, settlement
from ...table.coup_events import Result, Wager
from ...table.floor_events import Ending
from ...table.game import Game, Hands, Outcome, Turn, compare, events_in
from ...table.precedence import CallKind
from ...table.rules import Rules, Spot
from ...table.session import TableSession
from ...table.state import Hand, Patron, Table
from ..punto_banco.draws import banker_draws, player_draws, third_card
from . import (
    coup_events,
    custom,
    offers,
    physical_events,
    physical_play,
    resettling,
    stakes,
    tenure_events,
)
from .coup_events import CallWithdrawn, CoverDecided, CustomBreached, DrawDecided, SuiviChanged
from .rules import BankedRules, rules_of
from .state import BankedState, Terms, state_of


def even_money(stake: int, result: Result) -> Outcome:
    return Outcome(stake, {"win": stake, "lose": -stake, "tie": 0}[result])


class CustomerBanked(Game):
    house_banks = False
    fixed_draws = False
    cut_card_ends_shoe = True
    state = BankedState
    events = events_in(tenure_events, coup_events, physical_events)

    #: How a tenure ends when its banker chooses to withdraw.
    withdrawal: Ending
    #: Whether the banker may add to the bank between coups.
    takes_additions: bool
    #: The most calls running for which a loser has priority.
    most_calls: int | None = None

    @abstractmethod
    def seek_banker(self, session: TableSession) -> None:
        """Nobody banks: start whatever finds the next banker."""

    @abstractmethod
    def offer_same_bank(self, session: TableSession, seat: int, amount: int) -> None:
        """The banker in ``seat`` has withdrawn with ``amount``."""

    @abstractmethod
    def nobody_takes(self, session: TableSession, terms: Terms) -> None: ...

    @abstractmethod
    def install(self, session: TableSession, patron: Patron, terms: Terms, amount: int) -> None:
        """A customer has accepted the bank on these terms."""

    @abstractmethod
    def check_call(self, table: Table, patron: Patron, call: CallKind) -> None: ...

    @abstractmethod
    def grant(self, table: Table, able: Sequence[stakes.Caller]) -> list[stakes.Grant]:
        """Which of the callers, who come in order of priority, play."""

    @abstractmethod
    def face_excess(self, session: TableSession) -> None:
        """With no banco: deal with any stakes above the bank, or ask the banker to."""

    @abstractmethod
    def least_cover(self, table: Table) -> int:
        """What the banker must have in their stack to agree to cover."""

    @abstractmethod
    def cover(self, session: TableSession) -> None:
        """The banker has agreed to cover the excess."""

    @abstractmethod
    def assign_hands(self, session: TableSession) -> None:
        """Say who holds the punters' cards."""

    @abstractmethod
    def banker_choices(self, rules: BankedRules, look: custom.Look) -> custom.Choices: ...

    @abstractmethod
    def absent_banker_faces(
        self, look: custom.Look, staked: Sequence[tuple[Spot, int]]
    ) -> Hand | None:
        """The hand against which the dealer plays the banker's."""

    @property
    def punters(self) -> tuple[Hand, ...]:
        return self.hands[:-1]

    def check_bet(self, session: TableSession, patron: Patron, spot: Spot, amount: int) -> None:
        if patron.customer == session.table.bank.banker:
            raise Refusal("banker_cannot_punt", f"{patron.customer} holds the bank")

    def check_close(self, table: Table) -> None:
        if not table.layout and not self._able(table):
            raise Refusal("no_stakes", "no coup is dealt without a stake")

    def _ranked(self, table: Table) -> list[stakes.Caller]:
        return stakes.callers(table, self.order_of_play(table), self.most_calls)

    def _able(self, table: Table) -> list[stakes.Caller]:
        return [c for c in self._ranked(table) if stakes.can_afford(table, c.patron, c.call)]

    def after_close(self, session: TableSession) -> None:
        table = session.table
        if not table.game_state.riding:
            able = self._able(table)
            stakes.judge(session, self._ranked(table), self.grant(table, able) if able else [])
            if not able:
                self.face_excess(session)
        if table.live_coup.phase != "cover":
            self._fix_stakes(session)

    def decide_cover(self, session: TableSession, *, accept: bool, by_dealer: bool) -> None:
        coup, banker = session.table.live_coup.id, session.table.bank.banker
        session.record(
            CoverDecided(coup=coup, customer=banker, accepted=accept, by_dealer=by_dealer)
        )
        if accept:
            self.cover(session)
        self._fix_stakes(session)

    def _fix_stakes(self, session: TableSession) -> None:
        stakes.trim(session, self.order_of_play(session.table))
        self.assign_hands(session)
        moves.assign_hand(session, "banker", session.table.bank.banker, "banker")

    def deal(self, session: TableSession) -> None:
        for hand in self.hands * 2:
            moves.deal_card(session, hand, face_up=False)
        naturals = [hand for hand in self.hands if is_natural(moves.look(session, hand))]
        ends_coup = "banker" in naturals or len(naturals) == len(self.punters)
        for hand in self.hands if ends_coup else naturals:
            moves.show(session, hand)
        self._play_for_absent(session)

    def to_decide(self, table: Table) -> Hand | None:
        """The next hand to draw or stand. A natural has been shown, and has no say."""
        coup, decided = table.live_coup, state_of(table).decisions
        hidden = {dealt.hand for dealt in coup.face_down}
        return next((h for h in self.hands if h in hidden and h not in decided), None)

    def choices(self, session: TableSession, hand: Hand) -> custom.Choices:
        """This depends on hidden cards, so only the hand's holder may be told."""
        if session.table.live_shoe.physical:
            return custom.EITHER  # The choice is judged once the cards are turned.
        return self.lawful_choices(rules_of(session.table), partial(moves.look, session), hand)

    def lawful_choices(self, rules: BankedRules, look: custom.Look, hand: Hand) -> custom.Choices:
        if hand == "banker":
            return self.banker_choices(rules, look)
        if rules.draws == "free":
            return custom.EITHER
        return custom.punter_choices(total(look(hand)[:2]))

    def decide_draw(self, session: TableSession, hand: Hand, draw: bool | None) -> None:
        """With no choice given, the dealer plays by custom."""
        look, staked = partial(moves.look, session), stakes.on_layout(session.table)
        draws = self.by_custom(look, hand, staked) if draw is None else draw
        self.record_draw(session, hand, draws=draws, by_dealer=draw is None)

    def record_draw(
        self, session: TableSession, hand: Hand, *, draws: bool, by_dealer: bool
    ) -> None:
        coup = session.table.live_coup
        holder = coup.holders[hand]
        session.record(
            DrawDecided(coup=coup.id, hand=hand, customer=holder, draws=draws, by_dealer=by_dealer)
        )
        if session.table.live_shoe.physical:
            physical_play.go_on(self, session)
            return
        if draws:
            moves.deal_card(session, hand, face_up=True)
        if hand == "banker":
            self._show_down(session)
        self._play_for_absent(session)

    def by_custom(self, look: custom.Look, hand: Hand, staked: Sequence[tuple[Spot, int]]) -> bool:
        """Whether the dealer, playing for somebody, draws."""
        count = total(look(hand)[:2])
        if hand != "banker":
            return player_draws(count)
        facing = self.absent_banker_faces(look, staked)
        return facing is not None and banker_draws(count, third_card(look(facing)))

    def _play_for_absent(self, session: TableSession) -> None:
        table = session.table
        if table.live_coup.phase == "cover":
            if table.is_absent(table.bank.banker):
                self.decide_cover(session, accept=False, by_dealer=True)
        elif table.live_shoe.physical:
            return  # Only the dealer can look at the cards.
        elif (hand := self.to_decide(table)) and table.is_absent(table.live_coup.holders[hand]):
            self.decide_draw(session, hand, None)

    def _show_down(self, session: TableSession) -> None:
        coup = session.table.live_coup
        for hand in self.hands:
            moves.show(session, hand)
        for hand, drew in state_of(session.table).decisions.items():
            count, holder = total(coup.showing(hand)[:2]), coup.holders[hand]
            if hand != "banker" and drew not in custom.punter_choices(count):
                session.record(
                    CustomBreached(coup=coup.id, hand=hand, customer=holder, total=count, drew=drew)
                )

    def play_out(self, session: TableSession) -> None:
        self._play_for_absent(session)
        super().play_out(session)

    def awaits_play(self, table: Table) -> bool:
        return table.live_shoe.physical and physical_play.awaited(self, table) is not None

    def needs_card(self, table: Table) -> bool:
        return bool(physical_play.still_to_deal(self, table) or physical_play.drawing(table))

    def hand_due_card(self, table: Table) -> Hand | None:
        if physical_play.still_to_deal(self, table):
            raise Refusal("dealt_face_down", "the first cards go face down, with no face given")
        hand = physical_play.drawing(table)
        if hand is None and self.awaits_play(table):
            raise Refusal("no_card_due", "no hand has asked for a card; burn one drawn in error")
        return hand

    def after_card(self, session: TableSession) -> None:
        physical_play.go_on(self, session)

    def shoe_is_spent(self, table: Table) -> bool:
        shoe = table.live_shoe
        if not shoe.physical:
            return super().shoe_is_spent(table)
        return shoe.last_coup is not None or shoe.remaining < 2 * len(self.hands)

    def check_faces(
        self, rules: Rules, hands: Hands, wagers: Sequence[Wager], events: Sequence[Event]
    ) -> list[str]:
        return resettling.check(self, cast("BankedRules", rules), hands, wagers, events)

    def results(self, hands: Hands) -> dict[Hand, Result]:
        banker = hands["banker"]
        return {
            # A natural beats any total that the banker draws to.
            hand: "win"
            if is_natural(hands[hand]) and not is_natural(banker)
            else compare(total(hands[hand]), total(banker))
            for hand in self.punters
        }

    def cagnotte(self, table: Table, win: int) -> int:
        return self.cagnotte_under(table.rules, win, open_bank=bool(table.bank.open))

    def cagnotte_under(self, rules: Rules, win: int, *, open_bank: bool) -> int:
        own = cast("BankedRules", rules)
        percent = self.cagnotte_percent(own, open_bank=open_bank)
        return percent_to_nearest(win, percent, own.cagnotte_step)

    def cagnotte_percent(self, rules: BankedRules, *, open_bank: bool) -> Decimal:
        return rules.cagnotte_percent

    def set_suivi(self, session: TableSession, losers: dict[str, int]) -> None:
        if losers != state_of(session.table).suivi:
            session.record(SuiviChanged(losers=losers))

    def withdraw(self, session: TableSession, how: Ending) -> None:
        """The banker goes with the bank. Stakes not yet in play return."""
        table = session.table
        seat, amount = table.bank.seat or 0, table.bank.balance
        if table.coup:
            settlement.void(session, self, "bank_withdrawn")
        moves.end_tenure(session, how)
        self.offer_same_bank(session, seat, amount)

    def release(self, session: TableSession, patron: Patron) -> None:
        table, customer = session.table, patron.customer
        if (offer := state_of(table).offers) and offer.customer == customer:
            offers.decline(session, patron, "left", self.nobody_takes)
        if table.coup and customer in state_of(table).calls:
            session.record(CallWithdrawn(coup=table.coup.id, customer=customer))
        if table.bets_closed:
            self._play_for_absent(session)
        banks = table.tenure is not None and table.tenure.banker == customer
        if banks and patron.leaving and not table.stakes_in_play:
            self.withdraw(session, patron.leaving)

    def turn(self, table: Table) -> Turn | None:
        if offer := state_of(table).offers:
            return Turn("take_bank", offer.customer)
        if table.tenure is None:
            return Turn("offer_bank")
        if table.coup and table.coup.phase == "cover":
            return Turn("cover", table.bank.banker)
        if table.bets_closed and table.live_shoe.physical:
            return physical_play.awaited(self, table)
        if table.coup and (hand := self.to_decide(table)):
            return Turn("draw", table.coup.holders[hand], hand)
        return None
