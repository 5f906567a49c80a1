"""Events that only banque has: the auction, the seats, the open bank and each side's cards."""

from typing import Literal

from ...events import Event
from ...table.state import Hand, Table
from .state import Bid, state_of

BidVerdict = Literal["won", "outbid", "not_in_stack", "outside_limits", "left"]


class AuctionOpened(Event):
    """The bank is up for bids."""

    topic = "table.auction_opened"

    tenure: int

    def apply(self, table: Table) -> None:
        state_of(table).auction = []


class BidMade(Event):
    """A customer offered to risk ``amount``, or to open an open bank with it."""

    topic = "table.bid_made"

    customer: str
    amount: int
    open_bank: bool

    def apply(self, table: Table) -> None:
        bid = Bid(customer=self.customer, amount=self.amount, open=self.open_bank)
        state_of(table).auction = [*(state_of(table).auction or ()), bid]


class AuctionClosed(Event):
    """No more bids."""

    topic = "table.auction_closed"

    tenure: int

    def apply(self, table: Table) -> None:
        state_of(table).auction = None


class BidJudged(Event):
    """What became of one bid. Bids are judged from the best down."""

    topic = "table.bid_judged"

    tenure: int
    seat: int | None
    customer: str
    amount: int
    open_bank: bool
    verdict: BidVerdict


class SeatsSwapped(Event):
    """The new banker took seat 0. The last banker, if still there, took ``seat`` or stands by."""

    topic = "table.seats_swapped"

    banker: str
    last_banker: str | None
    seat: int | None

    def apply(self, table: Table) -> None:
        if self.last_banker:
            table.patrons[self.last_banker].seat = self.seat
        table.patrons[self.banker].seat = 0


class BankDeclaredOpen(Event):
    """The banker accepted stakes above the bank, which is open to the tenure's end."""

    topic = "table.bank_declared_open"

    coup: str

    def apply(self, table: Table) -> None:
        table.bank.open = True


class CardsMovedOn(Event):
    """A side's cards now start from ``seat``."""

    topic = "table.cards_moved_on"

    hand: Hand
    seat: int
    because: Literal["no_stake", "side_lost"]

    def apply(self, table: Table) -> None:
        state = state_of(table)
        # A new dictionary, because the old one may belong to a coup's stored opening.
        state.cards_at = state.cards_at | {self.hand: self.seat}
