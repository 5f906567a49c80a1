"""A table with no database: an in-memory TableSession, and a driver that reads like the rulebook.

A customer is named by seat (``seat=2``), or by id where they have none (``seat="C21"``). Amounts
are decimal strings. Cards are a line such as ``"Kh 2c 6"``, in which a bare rank is a heart.
``Felt`` has what all games share, and a subclass has each game's own actions.
"""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest
from pydantic import TypeAdapter

from croupier.domain import linked_events, shuffle
from croupier.domain.accounts import account as accounts
from croupier.domain.accounts.account import Account
from croupier.domain.events import Recorded
from croupier.domain.games import presets
from croupier.domain.games.punto_banco import actions as punto
from croupier.domain.money import Currency
from croupier.domain.refusal import CroupierError, Refusal
from croupier.domain.replay.referee import Referee
from croupier.domain.table import (
    coups,
    floor,
    house_bank,
    physical_shoe,
    restatement,
    seating,
    shoes,
    turns,
)
from croupier.domain.table.coup_events import BetRefused, CoupEnded, CoupOpened
from croupier.domain.table.session import TableSession
from croupier.domain.table.state import Table

EUR = Currency("EUR", 2)
SNAPSHOT = TypeAdapter(Table)
START = datetime(2026, 3, 14, 20, tzinfo=UTC)
#: Stands for the salted hash of a reason.
REASON = sha256(b"a reason").hexdigest()

#: Complete punto banco coups, in the order dealt.
PLAYER_WINS, BANKER_WINS, TIE = "9 2 K 3", "2 9 3 K", "8 8 K Q"


def faces(cards):
    return [card if len(card) == 2 else card + "h" for card in cards.split()]


@contextmanager
def refused(code, saying=""):
    with pytest.raises(CroupierError) as caught:
        yield
    assert caught.value.code == code
    assert saying in caught.value.message


def by_command(events):
    commands = {}
    for recorded in events:
        commands.setdefault(recorded.command, []).append(recorded)
    return list(commands.values())


def judge(events, table=None):
    """The Referee, and what it finds in a table's events, fed a command at a time."""
    referee = Referee(table or Table(name="T1"), EUR)
    return referee, [found for command in by_command(events) for found in referee.judge(command)]


class MemorySession(TableSession):
    """It keeps every event, and the Banks and Accounts that mirror the table."""

    def __init__(self):
        super().__init__(Table(name="T1"), EUR, "test")
        self.log = []
        self.aggregates = {self.table.stream: self.table}
        self.rigged = {}
        self.commands = 0
        self._orders = {}

    @property
    def now(self):
        return START + timedelta(seconds=self.commands)

    def load(self, kind, name):
        return self.aggregates.setdefault(kind.stream_of(name), kind(name=name))

    def record(self, event):
        self.save(self.table, event)

    def save(self, aggregate, event):
        notices = list(linked_events.notices(aggregate, event))
        stream, version, now = aggregate.stream, aggregate.version + 1, self.now
        recorded = Recorded(
            stream,
            version,
            now,
            now.date(),
            "S1",
            f"action-{self.commands}",
            event,
            len(self.log) + 1,
        )
        aggregate.fold(recorded)
        self.log.append(recorded)
        for kind, name, notice in notices:
            self.save(self.load(kind, name), notice)

    def seed_of(self, shoe):
        return sha256(b"shoe %d" % shoe).digest()

    def seed(self):
        return self.seed_of(self.table.live_shoe.number).hex()

    def card_at(self, position):
        shoe = self.table.live_shoe
        if shoe.number not in self._orders:
            order = shuffle.dealing_order(self.seed_of(shoe.number), shoe.decks, shoe.cut)
            self._orders[shoe.number] = order
        return self.rigged.get((shoe.number, position)) or self._orders[shoe.number][position - 1]


class Felt:
    game = None

    def __init__(self):
        self.session = MemorySession()
        self.table = self.session.table

    def perform(self, action, *arguments):
        """Do one action as one command. A refusal must come before its first event."""
        self.session.commands += 1
        before = len(self.session.log)
        try:
            return action(self.session, *arguments)
        except Refusal:
            assert self.session.log[before:] == [], "a refused action recorded events"
            raise

    # The floor

    def open(self, preset=None, opener=None, **rules):
        chosen = presets.override(presets.preset(self.game, preset), rules, EUR)
        self.perform(floor.open_table, chosen, opener and EUR.parse(opener), opener and "SLIP-1")
        self.perform(floor.assign, "dealer", "S2")

    def change_rules(self, **rules):
        self.perform(floor.change_rules, presets.override(self.table.rules, rules, EUR))

    def suspend(self):
        self.perform(floor.suspend, REASON)

    def resume(self):
        self.perform(floor.resume)

    def close(self):
        self.perform(floor.close_table, "SLIP-2")

    # Customers

    def who(self, seat):
        if isinstance(seat, str):
            return seat
        patron = self.table.seated().get(seat)
        return patron.customer if patron else f"C{seat}"

    def account(self, seat):
        account = self.session.load(Account, self.who(seat))
        if not account.version:
            self.session.save(account, accounts.AccountOpened(identity=REASON))
        return account

    def at_cage(self, seat, decide, *arguments):
        """Do one of the Account's own actions."""
        account = self.account(seat)
        self.perform(lambda session: session.save(account, decide(account, *arguments)))

    def sit(self, seat, stack=None, customer=None):
        """Where seats go by lot, the lot falls on ``seat``."""
        customer = customer or f"C{seat}"
        accounts.require_active(self.account(customer))
        asked = None if self.table.rules.draws_seats else seat
        self.perform(seating.sit, customer, asked, lambda free: seat)
        if stack:
            self.buy_in(customer, stack)

    def stand_by(self, customer, stack=None):
        accounts.require_active(self.account(customer))
        self.perform(seating.stand_by, customer)
        if stack:
            self.buy_in(customer, stack)

    def buy_in(self, seat, amount):
        """Deposit the amount, and bring it to the table."""
        self.at_cage(seat, accounts.deposit, EUR.parse(amount), "cash", "SLIP-3")
        self.perform(seating.buy_in, self.who(seat), EUR.parse(amount))

    def cash_out(self, seat, amount=None):
        self.perform(seating.cash_out, self.who(seat), amount and EUR.parse(amount))

    def stand(self, seat):
        self.perform(seating.depart, self.who(seat), "stood")

    def exclude(self, seat):
        customer = self.who(seat)
        self.at_cage(customer, accounts.exclude, REASON)
        if customer in self.table.patrons and not self.table.patrons[customer].leaving:
            self.perform(seating.depart, customer, "excluded")

    # The shoe

    def shuffle(self):
        shoe = self.table.shoes + 1
        seed = self.session.seed_of(shoe)
        commitment = shuffle.commitment("venue", "T1", shoe, self.table.rules.decks, seed)
        self.perform(shoes.shuffle, commitment, "sealed")

    def cut(self, cards=20, seat=None):
        self.perform(shoes.cut, cards, seat and self.who(seat))

    def new_shoe(self, cards=""):
        """Shuffle and cut, with ``cards`` at the front."""
        self.shuffle()
        self.rig(cards)
        self.cut()

    def rig(self, cards):
        """Make these the next cards of the committed shoe."""
        shoe = self.table.live_shoe
        for position, card in enumerate(faces(cards), shoe.next_position):
            self.session.rigged[shoe.number, position] = card

    def retire_shoe(self):
        self.perform(shoes.retire, REASON)

    # A coup

    @property
    def coup(self):
        return self.table.coup_id or "T1-999-1"

    def stake(self, seat, amount, spot="punter", coup=None):
        """As in live play, a refused bet is recorded."""
        bet = {
            "coup": coup or self.coup,
            "customer": self.who(seat),
            "spot": spot,
            "amount": EUR.parse(amount),
            "received": self.session.now,
        }
        try:
            accounts.require_active(self.account(seat))
            self.perform(coups.place_bet, *bet.values())
        except Refusal as refusal:
            self.perform(MemorySession.record, BetRefused(**bet, code=refusal.code))
            raise

    def take_back(self, seat, spot="punter"):
        self.perform(coups.take_back, self.coup, self.who(seat), spot)

    def close_bets(self):
        self.perform(coups.close_bets, self.coup)

    def deal(self, cards=""):
        if cards:
            self.rig(cards)
        self.perform(coups.deal, self.coup)

    def settle(self):
        self.perform(coups.settle, self.coup)

    def void(self):
        self.perform(coups.void, self.coup, REASON)

    # What there is to see

    def stream(self):
        return [recorded for recorded in self.session.log if recorded.stream == self.table.stream]

    def events(self, kind):
        return [recorded.event for recorded in self.session.log if isinstance(recorded.event, kind)]

    def last(self, kind=CoupEnded):
        return self.events(kind)[-1]

    def turn(self):
        return turns.turn(self.table)

    def stack(self, seat):
        return EUR.plain(self.table.patrons[self.who(seat)].stack)

    def balance(self, seat):
        return EUR.plain(self.account(seat).balance)

    def bank(self):
        return EUR.plain(self.table.bank.balance)

    def stakes(self):
        """All that each customer has in play, by seat, or by id for a bystander."""
        return {
            patron.seat or patron.customer: EUR.plain(sum(patron.stakes.values()))
            for patron in self.table.patrons.values()
            if patron.stakes
        }

    def nets(self):
        """The latest coup's gains, by customer and spot."""
        return {(wager.customer, wager.spot): EUR.plain(wager.net) for wager in self.last().wagers}

    def hands(self):
        """The latest coup's ranks, by hand."""
        hands = {}
        for played in self.last().cards:
            hands.setdefault(played.hand, []).append(played.card[0])
        return {hand: " ".join(ranks) for hand, ranks in hands.items()}

    # The check that ends every test

    def audit(self):
        """The Referee decides the whole stream again, and then each coup with no earlier play."""
        stream = self.stream()
        referee, differences = judge(stream)
        assert differences == []
        assert not referee.waiting or self.table.live_coup.face_down
        referee.fold_waiting()
        assert referee.table == self.table
        assert SNAPSHOT.validate_json(SNAPSHOT.dump_json(self.table)) == self.table
        command_ends = {recorded.command: recorded.version for recorded in stream}
        for recorded in stream:
            if isinstance(recorded.event, CoupOpened):
                first = recorded.version
            elif isinstance(recorded.event, CoupEnded):
                self._audit_coup(stream, stream[first - 1 : command_ends[recorded.command]])

    def _audit_coup(self, stream, events):
        opened = events[0].event
        rules, shoe = stream[opened.rules_version - 1], stream[opened.shoe_version - 1]
        table = restatement.resume(opened, events[0].version, rules.event, shoe.event)
        referee, differences = judge(events, table)
        assert differences == []
        assert not referee.waiting


class PuntoBancoFelt(Felt):
    game = "punto_banco"

    def new_shoe(self, cards="A"):
        """Make either kind of shoe ready. The first of ``cards`` is shown for any burn."""
        if not self.table.rules.physical_shoe:
            super().new_shoe(cards)
            return
        self.load_shoe()
        if self.table.rules.burn:
            self.submit(cards)

    def fill(self, amount):
        self.perform(house_bank.fill, EUR.parse(amount), "SLIP-4")

    def credit(self, amount):
        self.perform(house_bank.credit, EUR.parse(amount), "SLIP-5")

    def pass_shoe(self, seat):
        self.perform(punto.pass_shoe, self.coup, self.who(seat))

    def show(self):
        self.perform(punto.show_cards, self.coup)

    def load_shoe(self):
        self.perform(physical_shoe.load_shoe, "PACK-1", "machine", None)

    def submit(self, cards, entry="scanned"):
        for card in faces(cards):
            self.perform(physical_shoe.submit_card, self.coup, card, entry)

    def burn(self, card=None):
        self.perform(physical_shoe.burn_card, card, "keyed", REASON)

    def report_cut_card(self):
        self.perform(physical_shoe.report_cut_card)

    def play(self, cards=""):
        """Take the coup from the close to settlement, on either kind of shoe."""
        if not self.table.bets_closed:
            self.close_bets()
        if self.table.rules.physical_shoe:
            self.submit(cards)
        else:
            self.deal(cards)
        while self.table.live_coup.face_down:
            self.show()
        self.settle()
