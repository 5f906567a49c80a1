"""Random chemin de fer, legal and not, after every step of which the books must hold."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule, run_state_machine_as_test

from croupier.domain import ledger
from croupier.domain.games import game_of
from croupier.domain.money import percent_to_nearest
from croupier.domain.table.coup_events import CoupSettled
from croupier.domain.table.floor_events import RulesChanged
from support.banked_felt import TIE, CheminDeFerFelt
from support.felt import EUR

from ...test_state_machine import TableMachine, amounts, attempt, customers

CALLS = ("banco", "avec_la_table", "cheval")
changes = st.fixed_dictionaries(
    {},
    optional={
        "maximum": st.sampled_from([None, "100.00"]),
        "minimum_bank": st.sampled_from(["0.01", "10.00"]),
        "maximum_bank": st.sampled_from([None, "11.00", "150.00"]),
        "ties": st.sampled_from(["ride", "return"]),
        "seats": st.integers(3, 9),
        "suivi": st.booleans(),
        "avec_la_table": st.booleans(),
        "cagnotte_step": st.sampled_from(["0.01", "5.00"]),
    },
)


class CheminDeFerMachine(TableMachine):
    driver = CheminDeFerFelt

    def __init__(self, preset):
        super().__init__(preset)
        self.cagnotte, self.counted, self.rules_then = 0, 0, None

    @initialize(rules=changes, cut_card=st.sampled_from([26, 5]))
    def start(self, rules, cut_card):
        self.rules = rules | {"decks": 1, "cut_card": cut_card}
        self.welcome()
        self.felt.stand_by("C4", "500.00")
        self.felt.new_shoe()
        self.felt.offer_bank()

    def open_table(self):
        self.felt.open(self.preset, **self.rules)

    def do(self, turn, pick):
        felt = self.felt
        if turn.action in ("offer_bank", "close_bets"):
            getattr(felt, turn.action)()
        elif turn.action == "take_bank":
            self._answer_offer(turn.customer, pick)
        elif turn.action == "bet":
            self._bet(pick)
        elif pick % 5 == 4:
            felt.play_for(turn.customer)
        elif turn.action == "cover":
            can = self.table.patrons[turn.customer].stack >= game_of(self.table).least_cover(
                self.table
            )
            felt.cover(turn.customer, accept=can and pick % 2 == 0)
        else:
            choices = sorted(game_of(self.table).choices(felt.session, turn.hand))
            felt.decide(turn.customer, choices[pick % len(choices)])

    def _answer_offer(self, customer, pick):
        if pick % 4 == 3:
            self.felt.decline_bank(customer, by_dealer=pick % 8 == 3)
            return
        rules, fixed = self.table.rules, self.table.game_state.offers.amount
        amount = fixed or min(rules.minimum_bank + 10 * pick, rules.maximum_bank or 10**6)
        if self.table.patrons[customer].stack < amount:
            self.felt.decline_bank(customer)
        else:
            self.felt.take_bank(customer, EUR.plain(amount))

    def _bet(self, pick):
        felt = self.felt
        punters = [
            patron.customer
            for patron in self.table.patrons.values()
            if patron.customer != felt.banker()
        ]
        if not punters:
            # A banker with nobody to play against can always get out.
            felt.pass_bank(felt.banker())
            return
        first = punters[pick % len(punters)]
        if not self.table.patrons[first].stakes:
            felt.buy_in(first, "0.01")
            felt.stake(first, "0.01")
        for number, customer in enumerate(punters, 1):
            attempt(felt.stake, customer, EUR.plain(pick * number + 1))
            if (pick + number) % 7 < 2:
                attempt(felt.banco, customer, CALLS[pick % 2])
        if pick % 5 == 1:
            felt.rig(TIE)
        felt.close_bets()

    @rule(customer=customers, call=st.sampled_from([*CALLS, None]))
    def call(self, customer, call):
        if call:
            attempt(self.felt.banco, customer, call)
        else:
            attempt(self.felt.withdraw_call, customer)

    @rule(customer=customers, amount=amounts, way=st.sampled_from(["take_bank", "add_to_bank"]))
    def put_into_the_bank(self, customer, amount, way):
        attempt(getattr(self.felt, way), customer, amount)

    @rule(way=st.sampled_from(["pass_bank", "stand", "exclude", "cash_out"]))
    def the_banker_goes(self, way):
        attempt(getattr(self.felt, way), self.felt.banker() or "C1")

    @rule(customer=customers, way=st.sampled_from(["pass_bank", "decline_bank", "play_for"]))
    def give_way(self, customer, way):
        attempt(getattr(self.felt, way), customer)

    @rule(customer=customers, way=st.sampled_from(["cover", "decide"]), yes=st.booleans())
    def decide_in_or_out_of_turn(self, customer, way, yes):
        attempt(getattr(self.felt, way), customer, yes)

    @rule(rules=changes)
    def change_rules(self, rules):
        attempt(self.felt.retire_shoe)
        attempt(self.felt.change_rules, **rules)

    @invariant()
    def stakes_in_play_never_exceed_the_bank(self):
        table = self.table
        if table.stakes_in_play and not (table.coup and table.coup.phase == "cover"):
            assert 0 < sum(table.layout.values()) <= table.bank.balance

    @invariant()
    def the_banker_is_seated_with_no_stake_and_within_the_maximum(self):
        if bank := self.table.tenure:
            banker = self.table.patrons[bank.banker]
            assert (banker.seat, banker.stakes, self.table.game_state.offers) == (
                bank.seat,
                {},
                None,
            )
            assert 0 < bank.balance <= (self.table.rules.maximum_bank or bank.balance)

    @invariant()
    def nobody_who_has_gone_is_waited_for_or_kept(self):
        if customer := self.felt.turn().customer:
            assert not self.table.is_absent(customer)
        if not self.table.stakes_in_play:
            assert not any(patron.leaving for patron in self.table.patrons.values())

    @invariant()
    def suivi_exists_only_where_the_rules_allow(self):
        assert self.table.rules.suivi or not self.table.game_state.suivi

    def the_house_earns_only_the_cagnotte(self):
        for recorded in self.felt.session.log[self.counted :]:
            event = recorded.event
            if isinstance(event, RulesChanged):
                self.rules_then = event.rules
            elif isinstance(event, CoupSettled):
                staked, rules = sum(wager.stake for wager in event.wagers), self.rules_then
                assert 0 < staked <= event.bank_before
                if event.results["punter"] == "lose":
                    percent, step = rules.cagnotte_percent, rules.cagnotte_step
                    self.cagnotte += percent_to_nearest(staked, percent, step)
        self.counted = len(self.felt.session.log)
        house = {name: sum_ for name, sum_ in self.balances.items() if name.startswith("house:")}
        assert house == ({ledger.CAGNOTTE: self.cagnotte} if self.cagnotte else {})

    def _the_ledger_agrees_with_the_aggregates(self):
        super()._the_ledger_agrees_with_the_aggregates()
        self.the_house_earns_only_the_cagnotte()


def test_chemin_de_fer_keeps_its_books_whatever_is_done(preset):
    run_state_machine_as_test(
        lambda: CheminDeFerMachine(preset),
        settings=settings(max_examples=50, stateful_step_count=50),
    )
