"""Random banque, legal and not, with the books checked after every step."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule, run_state_machine_as_test

from croupier.domain import ledger
from croupier.domain.accounts import account as accounts
from croupier.domain.games.banked.actions import banked_game
from croupier.domain.games.banked.offers import least_to_stake
from croupier.domain.games.banque.sides import side_of
from croupier.domain.games.presets import PRESETS
from croupier.domain.money import percent_to_nearest
from croupier.domain.table.coup_events import CoupSettled
from support.banque_felt import BanqueFelt
from support.felt import EUR, REASON

from ...test_state_machine import TableMachine, amounts, attempt, customers, picks


class BanqueMachine(TableMachine):
    driver = BanqueFelt

    @initialize(
        rules=st.fixed_dictionaries(
            {
                "decks": st.sampled_from([1, 3]),
                "cut_card": st.sampled_from([26, 8]),
                "first_bank": st.sampled_from(["auction", "list"]),
                "minimum_bank": st.sampled_from(["0.01", "10.00"]),
                "maximum_bank": st.sampled_from([None, "60.00"]),
                "cagnotte_step": st.sampled_from(["0.10", "0.01"]),
            }
        ),
        steps=st.lists(picks, min_size=4, max_size=12),
    )
    def start(self, rules, steps):
        self.rules = rules
        self.welcome()
        self.play_on(steps)

    def open_table(self):
        self.felt.open(self.preset, **self.rules)

    def welcome(self):
        self.open_table()
        for customer, seat in ("C1", 1), ("C2", 10), ("C3", 2), ("C4", 9):
            attempt(self.felt.sit, seat, "500.00", customer)
        attempt(self.felt.stand_by, "C5", "500.00")

    def do(self, turn, pick):
        """Nothing here may be refused but what is marked as an attempt."""
        felt = self.felt
        if turn.action == "offer_bank":
            felt.offer_bank()
        elif turn.action == "bid":
            self._auction(pick)
        elif turn.action == "take_bank":
            self._answer_offer(turn.customer, pick)
        elif turn.action == "bet":
            self._bet(pick)
        elif pick % 5 == 4:
            felt.play_for(turn.customer)
        elif turn.action == "cover":
            felt.cover(0, pick % 2 == 0 and self.table.patrons[turn.customer].stack > 0)
        else:
            choices = sorted(banked_game(self.table).choices(felt.session, turn.hand))
            felt.decide(turn.customer, choices[pick % len(choices)])

    def _funded_punter(self, pick):
        """Somebody who could stake or bid. The table may have had to wait for them to come."""
        bank = self.table.tenure
        customer = "C7" if bank and bank.banker == "C6" else "C6"
        if customer not in self.table.patrons:
            attempt(self.felt.at_cage, customer, accounts.reinstate, REASON)
            self.felt.stand_by(customer)
        self.felt.buy_in(customer, EUR.plain(self.table.rules.minimum_bank + pick))
        return customer

    def _auction(self, pick):
        least = self.table.rules.minimum_bank
        for place, customer in enumerate(list(self.table.patrons)):
            amount = EUR.plain(least + (pick * (place + 3)) % 11 * 401)
            attempt(self.felt.bid, customer, amount, (pick + place) % 17 == 16)
        if not self.table.game_state.auction:
            self.felt.bid(self._funded_punter(pick), EUR.plain(least))
        self.felt.close_auction()

    def _answer_offer(self, customer, pick):
        offers, rules, bank = self.table.game_state.offers, self.table.rules, self.table.tenure
        least, stack = least_to_stake(self.table, offers), self.table.patrons[customer].stack
        if pick % 3 == 2 or stack < least:
            self.felt.decline_bank(customer, by_dealer=pick % 2 == 0)
        elif offers.amount:
            self.felt.take_bank(customer)
        else:
            room = (rules.maximum_bank or 10**6) - (bank.balance if bank else 0)
            self.felt.take_bank(customer, EUR.plain(min(least + pick, stack, room)))

    def _bet(self, pick):
        for place, patron in enumerate(list(self.table.patrons.values())):
            mood = (pick // (place + 1) + place) % 12
            if mood > 9:
                attempt(self.felt.banco, patron.customer, "cheval" if mood == 11 else "banco")
            elif mood < 7:
                spot = "cheval" if mood > 4 else side_of(patron.seat) or self.spot(pick)
                attempt(self.felt.stake, patron.customer, EUR.plain(pick * place + 1), spot)
        if not self.table.layout:
            self.felt.stake(self._funded_punter(pick), "0.01", "cheval")
        self.felt.close_bets()

    @rule(steps=st.lists(picks, min_size=10, max_size=25))
    def play_a_while(self, steps):
        self.play_on(steps)

    @rule(customer=customers, amount=amounts, open_bank=st.booleans())
    def bid(self, customer, amount, open_bank):
        attempt(self.felt.bid, customer, amount, open_bank)

    @rule(customer=customers, amount=st.none() | amounts)
    def take_bank(self, customer, amount):
        attempt(self.felt.take_bank, customer, amount)

    @rule(customer=customers, call=st.sampled_from(["banco", "cheval", "avec_la_table"]))
    def call(self, customer, call):
        attempt(self.felt.banco, customer, call)

    @rule(customer=customers, action=st.sampled_from(["decline_bank", "withdraw_call", "play_for"]))
    def give_way(self, customer, action):
        attempt(getattr(self.felt, action), customer)

    @rule(customer=customers, yes=st.booleans())
    def decide(self, customer, yes):
        attempt(self.felt.cover, customer, yes)
        attempt(self.felt.decide, customer, yes)

    @rule(way=st.sampled_from(["pass_bank", "stand", "exclude", "cash_out"]))
    def the_banker_goes(self, way):
        attempt(getattr(self.felt, way), 0)

    @rule(action=st.sampled_from(["offer_bank", "close_auction"]))
    def seek_a_banker(self, action):
        attempt(getattr(self.felt, action))

    @rule(least=st.sampled_from(["0.01", "40.00"]), most=st.sampled_from([None, "40.00"]))
    def change_rules(self, least, most):
        attempt(self.felt.change_rules, minimum_bank=least, maximum_bank=most)

    def _read_back(self, live):
        super()._read_back(live)
        if isinstance(coup := live.event, CoupSettled):
            assert 0 < sum(wager.stake for wager in coup.wagers) <= coup.bank_before

    @invariant()
    def stakes_in_play_never_exceed_the_bank(self):
        if self.table.coup and self.table.coup.phase == "cards":
            assert 0 < sum(self.table.layout.values()) <= self.table.bank.balance

    @invariant()
    def the_house_earns_only_the_cagnotte(self):
        self.the_books_hold()
        rules, due = self.table.rules, 0
        for coup in self.felt.events(CoupSettled):
            win = max(0, -sum(wager.net for wager in coup.wagers))
            rate = rules.open_bank_cagnotte_percent if coup.open_bank else rules.cagnotte_percent
            due += percent_to_nearest(win, rate, rules.cagnotte_step)
        assert self.balances[ledger.CAGNOTTE] == due
        assert self.balances[ledger.VAULT] == self.balances[ledger.COMMISSION] == 0

    @invariant()
    def the_banker_has_seat_0_and_no_seat_is_shared(self):
        seats = [seat for seat in self.felt.seats().values() if seat is not None]
        assert len(seats) == len(set(seats))
        if bank := self.table.tenure:
            assert self.felt.seats()[bank.banker] == bank.seat == 0
            assert not self.table.patrons[bank.banker].stakes

    @invariant()
    def an_auction_has_no_shoe_bank_or_offer(self):
        if self.table.game_state.auction is not None:
            assert (self.table.shoe, self.table.tenure, self.table.game_state.offers) == (
                None,
                None,
                None,
            )

    @invariant()
    def nobody_who_has_gone_is_waited_for_or_kept_between_coups(self):
        gone = {patron.customer for patron in self.table.patrons.values() if patron.leaving}
        assert self.felt.turn().customer not in gone
        assert self.table.bets_closed or not gone


@pytest.mark.parametrize("preset", PRESETS["banque"])
def test_banque_keeps_its_books_whatever_is_done(preset):
    run_state_machine_as_test(
        lambda: BanqueMachine(preset), settings=settings(max_examples=15, stateful_step_count=40)
    )
