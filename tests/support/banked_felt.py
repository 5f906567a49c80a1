"""Drivers for the games that a customer banks. Amounts, seats and cards are as in ``felt``."""

from functools import partial

from croupier.domain.games.banked import actions as banked
from croupier.domain.games.banked import physical_actions as physical
from croupier.domain.games.banked.coup_events import CallJudged
from croupier.domain.games.banked.tenure_events import OfferPassedOver
from croupier.domain.table import physical_shoe
from croupier.domain.table.coup_events import StakeReturned

from .felt import EUR, REASON, Felt, faces

#: Chemin de fer coups that end on a natural, in the order dealt.
PUNTERS_WIN, BANKER_WINS, TIE = "9 2 K 3", "2 9 3 K", "8 8 K Q"


def two_cards(punter, banker, thirds=""):
    """A chemin de fer deal that gives the hands these totals."""
    return f"{punter or 'K'} {banker or 'K'} K Q {thirds}".replace("1", "A")


class BankedFelt(Felt):
    """What chemin de fer and banque share."""

    def offer_bank(self):
        self.perform(banked.offer_bank)

    def take_bank(self, seat, amount=None):
        self.perform(banked.take_bank, self.who(seat), amount and EUR.parse(amount))

    def decline_bank(self, seat, by_dealer=False):
        self.perform(partial(banked.decline_bank, by_dealer=by_dealer), self.who(seat))

    def pass_bank(self, seat):
        self.perform(banked.pass_bank, self.who(seat))

    def add_to_bank(self, seat, amount):
        self.perform(banked.add_to_bank, self.who(seat), EUR.parse(amount))

    def banco(self, seat, call="banco"):
        self.perform(banked.call_banco, self.coup, self.who(seat), call, self.session.now)

    def withdraw_call(self, seat):
        self.perform(banked.withdraw_call, self.coup, self.who(seat))

    def cover(self, seat, accept=True):
        self.perform(partial(banked.decide_cover, accept=accept), self.coup, self.who(seat))

    def decide(self, seat, draw):
        self.perform(partial(banked.decide_draw, draw=draw), self.coup, self.who(seat))

    def play_for(self, seat):
        self.perform(banked.play_for, self.coup, self.who(seat))

    def new_shoe(self, cards=""):
        if self.table.rules.physical_shoe:
            self.perform(physical_shoe.load_shoe, "PACK-1", "hand", None)
        else:
            super().new_shoe(cards)

    def deal_down(self, cards=None):
        self.perform(physical.deal_down, self.coup, cards)

    def turn_hand(self, hand, cards):
        self.perform(physical.turn_hand, self.coup, hand, tuple(faces(cards)), "keyed")

    def third_card(self, card):
        self.perform(physical_shoe.submit_card, self.coup, *faces(card), "keyed")

    def decide_for(self, hand, draw):
        self.perform(partial(physical.decide_for, draw=draw), self.coup, hand)

    def burn(self, cards=1):
        for _ in range(cards):
            self.perform(physical_shoe.burn_card, None, "keyed", REASON)

    def report_cut_card(self):
        self.perform(physical_shoe.report_cut_card)

    def play(self, cards=""):
        """Take the coup from where it is to settlement, with the dealer making every decision."""
        if not self.table.bets_closed:
            self.close_bets()
        if self.turn().action == "cover":
            self.play_for(self.turn().customer)
        if not self.table.live_coup.cards:
            self.deal(cards)
        while self.turn().action == "draw":
            self.play_for(self.turn().customer)
        self.settle()

    def banker(self):
        return self.table.tenure and self.table.tenure.banker

    def offered(self):
        """Who has the offer of the bank, and on what terms."""
        offers = self.table.game_state.offers
        return offers and (offers.customer, offers.terms)

    def holder(self, hand="punter"):
        return self.table.live_coup.holders[hand]

    def skipped(self):
        return [(event.seat, event.because) for event in self.events(OfferPassedOver)]

    def verdicts(self):
        """What became of the calls in the latest coup that had any, in order of priority."""
        judged = self.events(CallJudged)
        return [(e.customer, e.standing, e.verdict) for e in judged if e.coup == judged[-1].coup]

    def returned(self):
        return [(e.customer, EUR.plain(e.amount), e.cause) for e in self.events(StakeReturned)]


class CheminDeFerFelt(BankedFelt):
    game = "chemin_de_fer"
