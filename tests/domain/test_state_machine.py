"""Random play, legal and not, after every step of which the books must hold.

``TableMachine`` has the actions and invariants of all games. A game's subclass says how its table
opens and how play goes on, and adds its own actions and invariants.
"""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from pydantic import TypeAdapter

from croupier.domain import ledger
from croupier.domain.accounts import account as accounts
from croupier.domain.cards import DECK
from croupier.domain.events import AGGREGATE_KINDS, Posting
from croupier.domain.games.presets import PRESETS
from croupier.domain.refusal import Refusal
from croupier.domain.table import floor
from croupier.domain.table.coup_events import CoupSettled
from croupier.domain.table.house_bank import exposure
from croupier.infrastructure.eventstore.bodies import decode, encode
from croupier.infrastructure.eventstore.rows import Row
from support.felt import EUR, REASON, PuntoBancoFelt

SNAPSHOTS = {kind: TypeAdapter(AGGREGATE_KINDS[kind]) for kind in ("table", "bank", "account")}
#: Where money comes from: only these may be below zero.
SOURCES = (ledger.cage("cash"), ledger.VAULT)
ON_THE_TABLE = ("stack:", "wager:", "bank:")

customers = st.sampled_from(["C1", "C2", "C3", "C4", "C5"])
amounts = st.sampled_from(["10.00", "0.01", "0.33", "11.11", "60.00", "499.99", "5000.00"])
cards = st.sampled_from(DECK)
picks = st.integers(0, 1000)


def attempt(action, *arguments, **named):
    """Any action may be refused. The driver checks that a refused one recorded nothing."""
    with suppress(Refusal):
        action(*arguments, **named)


class TableMachine(RuleBasedStateMachine):
    driver = None

    def __init__(self, preset, **rules):
        super().__init__()
        self.preset, self.rules = preset, rules
        self.felt = self.driver()
        self.table = self.felt.table
        #: Kept from the stored bytes alone.
        self.balances, self.transfers, self.stored, self.read = Counter(), set(), {}, 0

    def open_table(self):
        raise NotImplementedError

    def do(self, turn, pick):
        """Do what the table waits for, where it is one of the game's own actions."""
        raise NotImplementedError

    def welcome(self):
        self.open_table()
        for seat in (1, 2, 3):
            attempt(self.felt.sit, seat, stack="500.00")

    def spot(self, pick):
        return self.table.rules.spots[pick % len(self.table.rules.spots)]

    @rule(steps=st.lists(picks, min_size=1, max_size=25))
    def play_on(self, steps):
        """What the table says that it waits for is never refused."""
        felt = self.felt
        for pick in steps:
            turn = felt.turn()
            if turn.action == "open":
                self.welcome()
            elif turn.action == "assign":
                felt.perform(floor.assign, "dealer", "S9")
            elif turn.action in ("resume", "shuffle", "cut", "deal", "settle"):
                getattr(felt, turn.action)()
            else:
                self.do(turn, pick)

    @rule(customer=customers, amount=amounts, pick=picks)
    def stake(self, customer, amount, pick):
        attempt(self.felt.stake, customer, amount, self.spot(pick))

    @rule(customer=customers, coup=st.sampled_from(["T1-1-1", "T1-1-3", "T1-2-1"]), pick=picks)
    def stake_on_a_named_coup(self, customer, coup, pick):
        attempt(self.felt.stake, customer, "10.00", self.spot(pick), coup)

    @rule(customer=customers, pick=picks)
    def take_back(self, customer, pick):
        patron = self.table.patrons.get(customer)
        spot = next(iter(patron.stakes if patron else ()), self.spot(pick))
        attempt(self.felt.take_back, customer, spot)

    @rule(customer=customers, seat=st.none() | st.integers(1, 8), stack=amounts)
    def come(self, customer, seat, stack):
        attempt(self.felt.at_cage, customer, accounts.reinstate, REASON)
        if seat:
            attempt(self.felt.sit, seat, stack, customer)
        else:
            attempt(self.felt.stand_by, customer, stack)

    @rule(customer=customers, way=st.sampled_from(["stand", "exclude", "cash_out"]))
    def go(self, customer, way):
        attempt(getattr(self.felt, way), customer)

    @rule(customer=customers, amount=amounts, way=st.sampled_from(["buy_in", "cash_out"]))
    def move_money(self, customer, amount, way):
        attempt(getattr(self.felt, way), customer, amount)

    @rule(action=st.sampled_from(["close_bets", "deal", "settle", "shuffle", "cut", "resume"]))
    def act_in_or_out_of_turn(self, action):
        attempt(getattr(self.felt, action))

    @rule(action=st.sampled_from(["void", "suspend", "retire_shoe", "close"]))
    def interrupt(self, action):
        attempt(getattr(self.felt, action))

    @rule(post=st.sampled_from(["dealer", "supervisor"]))
    def relieve(self, post):
        attempt(self.felt.perform, floor.relieve, post)

    @invariant()
    def the_books_hold(self):
        for recorded in self.felt.session.log[self.read :]:
            self._read_back(recorded)
        self.read = len(self.felt.session.log)
        self._the_ledger_agrees_with_the_aggregates()
        self._reloaded_state_equals_live_state()

    def _read_back(self, live):
        read = decode(Row(live.stream, live.version, live.event.topic, encode(live), live.position))
        kind, _, name = read.stream.partition(":")
        self.stored.setdefault(read.stream, AGGREGATE_KINDS[kind](name=name)).fold(read)
        event = read.event
        if isinstance(event, Posting):
            assert event.amount > 0
            assert event.transfer not in self.transfers
            self.transfers.add(event.transfer)
            self.balances[event.debit] -= event.amount
            self.balances[event.credit] += event.amount
            assert self.balances[event.debit] >= 0 or event.debit in SOURCES
        elif isinstance(event, CoupSettled):
            nets = sum(wager.net for wager in event.wagers)
            assert nets + event.levy + event.bank_after - event.bank_before == 0

    def _the_ledger_agrees_with_the_aggregates(self):
        held, layout = Counter(), Counter()
        for stream, aggregate in self.felt.session.aggregates.items():
            if aggregate is not self.table:
                held[stream] = aggregate.balance
        for patron in self.table.patrons.values():
            held[ledger.stack("T1", patron.customer)] = patron.stack
            held[ledger.wager("T1", patron.customer)] = sum(patron.stakes.values())
            layout.update(patron.stakes)
        for outside in (*SOURCES, ledger.COMMISSION, ledger.CAGNOTTE):
            held[outside] = self.balances[outside]
        assert held == self.balances
        assert held.total() == 0
        assert layout == Counter(self.table.layout)
        if bank := self.table.tenure:
            assert bank.balance == self.balances[ledger.bank("T1", bank.number)]

    def _reloaded_state_equals_live_state(self):
        assert self.stored == self.felt.session.aggregates
        for live in self.felt.session.aggregates.values():
            snapshots = SNAPSHOTS[live.kind]
            loaded = snapshots.validate_json(snapshots.dump_json(live))
            assert loaded == live
            # Equal dictionaries may differ in order, and order of arrival decides play.
            assert snapshots.dump_json(loaded) == snapshots.dump_json(self.stored[live.stream])

    def teardown(self):
        """Closing the table from any state returns every unit."""
        if self.table.status != "closed":
            self.felt.close()
        self.the_books_hold()
        assert not any(
            sum_ for name, sum_ in self.balances.items() if name.startswith(ON_THE_TABLE)
        )
        assert not any(getattr(each, "tables", ()) for each in self.stored.values())
        self.felt.audit()


class PuntoBancoMachine(TableMachine):
    driver = PuntoBancoFelt

    @initialize(
        bank=st.sampled_from(["10000.00", "300.00"]),
        rules=st.fixed_dictionaries(
            {
                "decks": st.sampled_from([1, 8]),
                "cut_card": st.sampled_from([26, 11]),
                "burn": st.booleans(),
                "extra_coup": st.booleans(),
                "commission_step": st.sampled_from(["0.01", "0.25"]),
                "maximum": st.sampled_from([None, "100.00"]),
            }
        ),
    )
    def start(self, bank, rules):
        self.bank, self.rules = bank, rules | self.rules
        self.welcome()
        self.felt.new_shoe()

    def open_table(self):
        self.felt.open(self.preset, self.bank, **self.rules)

    def do(self, turn, pick):
        if turn.action == "bet":
            for seat in (1, 2, 3):
                stake = EUR.plain(pick * seat + 1)
                attempt(self.felt.stake, seat, stake, self.spot(pick >> seat if seat > 1 else 1))
            self.felt.close_bets()
        elif turn.action == "card":
            self.felt.submit(DECK[(pick + 7 * self.table.shoe.next_position) % len(DECK)])
        else:
            {"load": self.felt.load_shoe, "show": self.felt.show}[turn.action]()

    @rule(amount=amounts, way=st.sampled_from(["fill", "credit"]))
    def move_the_bank(self, amount, way):
        attempt(getattr(self.felt, way), amount)

    @rule(customer=customers)
    def pass_shoe(self, customer):
        attempt(self.felt.pass_shoe, customer)

    @rule(card=cards, way=st.sampled_from(["submit", "burn"]), times=st.sampled_from([1, 45]))
    def draw_by_hand(self, card, way, times):
        for _ in range(times):
            attempt(getattr(self.felt, way), card)

    @rule(action=st.sampled_from(["show", "load_shoe", "report_cut_card"]))
    def handle_the_shoe(self, action):
        attempt(getattr(self.felt, action))

    @rule(holds=st.booleans(), seats=st.integers(3, 8))
    def change_rules(self, holds, seats):
        attempt(self.felt.change_rules, customer_holds_shoe=holds, seats=seats)

    @invariant()
    def the_bank_covers_every_bet(self):
        assert self.table.tenure is None or exposure(self.table) <= self.table.bank.balance

    @invariant()
    def the_shoes_holder_is_seated(self):
        if holder := self.table.game_state.shoe_holder:
            assert self.table.rules.customer_holds_shoe
            assert self.table.patrons[holder].seat == self.table.game_state.after_seat


@pytest.mark.parametrize("shoe", ["committed", "physical"])
@pytest.mark.parametrize("preset", PRESETS["punto_banco"])
def test_punto_banco_keeps_its_books_whatever_is_done(preset, shoe):
    run_state_machine_as_test(
        lambda: PuntoBancoMachine(preset, shoe=shoe),
        settings=settings(max_examples=20, stateful_step_count=40),
    )
