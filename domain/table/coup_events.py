"""Events about one coup: its opening, bets, settlement and end."""

from datetime import datetime
from operator import not_
from typing import Literal

from pydantic import Field

from ..cards import Card
from ..events import Event, Posting, Value
from .precedence import Precedence
from .rules import GameName, Spot
from .state import Coup, Departure, Hand, Patron, Table

Result = Literal["win", "lose", "tie"]
#: ``banco``: displaced by one. ``above_bank``: the bank was used up by stakes earlier in the order
#: of play. ``bystander``: cut to what the seated and earlier bystanders left.
ReturnCause = Literal[
    "taken_back",
    "won",
    "push",
    "suspended",
    "stood",
    "excluded",
    "table_closed",
    "void",
    "banco",
    "above_bank",
    "bystander",
    "exposed_card",
]
VoidCause = Literal[
    "supervisor",
    "out_of_cards",
    "shoe_retired",
    "table_closed",
    "bank_withdrawn",
    "history_lost",
    "forbidden_draw",
]
Holding = Literal[
    "largest_stake", "holds_shoe", "no_stake", "no_holder", "banco", "in_turn", "banker"
]


class Place(Value):
    """One customer's place as a coup opens. Any stakes ride from the coup before."""

    customer: str
    seat: int | None
    stack: int
    stakes: dict[Spot, int]
    leaving: Departure | None
    #: All their money here came as cash or chips. It is stored only when true.
    takes_chips: bool = Field(default=False, exclude_if=not_)

    def patron(self) -> Patron:
        stakes = dict(self.stakes)
        return Patron(self.customer, self.seat, self.stack, stakes, self.leaving, self.takes_chips)


class CoupOpened(Event):
    """A coup began. It restates all that the coup's decisions need from earlier play."""

    topic = "table.coup_opened"

    coup: str
    shoe: int
    number: int
    game: GameName
    preset: str
    software: str
    dealer: str | None
    supervisor: str | None
    #: The versions, in this stream, of the rules, the shoe and the end of the coup before.
    rules_version: int
    shoe_version: int
    previous_end: int
    cut: int | None
    next_position: int
    last_coup: int | None
    seen: dict[Card, int]
    tenure: int
    banker: str
    banker_seat: int | None
    bank: int
    open_bank: bool | None
    #: In order of arrival.
    places: tuple[Place, ...]
    precedence: Precedence
    #: As in ``Shoe``. They are stored only when set.
    drawn_early: tuple[Card | None, ...] = Field(default=(), exclude_if=not_)
    no_bets_coup: int | None = Field(default=None, exclude_if=not_)

    def apply(self, table: Table) -> None:
        table.coup = Coup(self.coup, self.number)
        table.live_shoe.coups = self.number


class BetPlaced(Posting):
    """A stake went from a stack onto a spot. ``received`` is the time before any queue."""

    topic = "table.bet_placed"
    kind = "bet"

    coup: str
    customer: str
    spot: Spot
    received: datetime

    def apply(self, table: Table) -> None:
        table.patrons[self.customer].stack -= self.amount
        table.change_stake(self.customer, self.spot, self.amount)


class StakeRefused(Event):
    coup: str
    customer: str
    received: datetime
    code: str


class BetRefused(StakeRefused):
    """A bet was not taken, for the reason that ``code`` names. No money moved."""

    topic = "table.bet_refused"

    spot: Spot
    amount: int


class StakeReturned(Posting):
    """A stake, or part of one, went back to its stack."""

    topic = "table.stake_returned"
    kind = "stake_returned"

    coup: str | None
    customer: str
    spot: Spot
    cause: ReturnCause

    def apply(self, table: Table) -> None:
        table.patrons[self.customer].stack += self.amount
        table.change_stake(self.customer, self.spot, -self.amount)


class BetsClosed(Event):
    """No more bets. The coup belongs to this event's gaming day."""

    topic = "table.bets_closed"

    coup: str
    dealer: str | None
    supervisor: str | None

    def apply(self, table: Table) -> None:
        table.live_coup.phase = "cards"


class HandAssigned(Event):
    """Who receives a hand's cards, and why. With no customer, the dealer turns them."""

    topic = "table.hand_assigned"

    coup: str
    hand: Hand
    customer: str | None
    because: Holding

    def apply(self, table: Table) -> None:
        table.live_coup.holders[self.hand] = self.customer


class CoupDecided(Event):
    """The totals, and each hand's result against the banker's."""

    topic = "table.coup_decided"

    coup: str
    totals: dict[Hand, int]
    results: dict[Hand, Result]

    def apply(self, table: Table) -> None:
        table.live_coup.phase = "decided"


class StakeLost(Posting):
    """A losing stake went to the bank."""

    topic = "table.stake_lost"
    kind = "stake_lost"

    coup: str
    customer: str
    spot: Spot

    def apply(self, table: Table) -> None:
        table.change_stake(self.customer, self.spot, -self.amount)
        table.bank.balance += self.amount


class WinningsPaid(Posting):
    """The bank paid a winning ``stake``, before commission."""

    topic = "table.winnings_paid"
    kind = "winnings"

    coup: str
    customer: str
    spot: Spot
    stake: int

    def apply(self, table: Table) -> None:
        table.bank.balance -= self.amount
        table.patrons[self.customer].stack += self.amount


class CommissionCharged(Posting):
    """The house took commission on a customer's ``win``."""

    topic = "table.commission_charged"
    kind = "commission"

    coup: str
    customer: str
    spot: Spot
    win: int

    def apply(self, table: Table) -> None:
        table.patrons[self.customer].stack -= self.amount


class CagnotteTaken(Posting):
    """The house took its share of the banker's ``win`` from the bank."""

    topic = "table.cagnotte_taken"
    kind = "cagnotte"

    coup: str
    customer: str
    win: int

    def apply(self, table: Table) -> None:
        table.bank.balance -= self.amount


class PlayedCard(Value):
    position: int
    hand: Hand
    card: Card


class Wager(Value):
    customer: str
    spot: Spot
    stake: int
    #: The gain after commission.
    net: int


class CoupEnded(Event):
    coup: str
    cards: tuple[PlayedCard, ...]
    wagers: tuple[Wager, ...]
    bank_before: int
    open_bank: bool | None

    def apply(self, table: Table) -> None:
        table.coup, table.last_coup_end = None, table.version + 1
        table.game_state.on_coup_ended()


class CoupSettled(CoupEnded):
    """Every stake is dealt with. It sums up the coup for readers of the log."""

    topic = "table.coup_settled"

    totals: dict[Hand, int]
    results: dict[Hand, Result]
    levy: int
    bank_after: int


class VoidDeclared(Event):
    """The coup will have no result. Its cards are shown and its stakes return."""

    topic = "table.void_declared"

    coup: str
    cause: VoidCause
    reason: str | None


class CoupVoided(CoupEnded):
    """A void coup's stakes have returned. It sums up the coup for readers of the log."""

    topic = "table.coup_voided"
