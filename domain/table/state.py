"""What a Table knows. It never holds a seed, or the face of a card that is face down."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal

from ..cards import DECK, Card
from ..events import Aggregate, Value
from ..ledger import is_guest
from ..refusal import Refusal
from .catalogue import HANDS, KeyOf
from .game_state import AnyGameState, GameState
from .rules import Rules, Spot

Hand = Annotated[str, KeyOf(HANDS)]
Status = Literal["open", "suspended", "closing", "closed"]
#: ``cover``: bets are closed, but what the bank covers is not yet fixed.
Phase = Literal["betting", "cover", "cards", "decided"]
#: Only format 1 recorded ``excluded``. Why somebody had to leave is in their Account's stream.
Departure = Literal["stood", "excluded", "table_closed"]

MAX_PATRONS = 10_000


@dataclass(slots=True)
class Patron:
    """A customer or guest at the table. A bystander has no seat."""

    customer: str
    seat: int | None
    stack: int = 0
    stakes: dict[Spot, int] = field(default_factory=dict)
    #: Set for one who has gone, until the money they have in play is decided.
    leaving: Departure | None = None
    #: All their money here came as cash or chips.
    takes_chips: bool = False

    @property
    def leaves_with_chips(self) -> bool:
        """Otherwise their stack goes to their account."""
        return self.takes_chips or is_guest(self.customer)


@dataclass(slots=True)
class Shoe:
    number: int
    #: The version of the event that made it.
    version: int
    decks: int
    #: None for a physical shoe.
    commitment: str | None
    sealed_seed: str = ""
    cut: int | None = None
    next_position: int = 1
    coups: int = 0
    #: The number of its last coup, once the cut card has come out.
    last_coup: int | None = None
    #: In a physical shoe, how often each card has been seen.
    seen: dict[Card, int] = field(default_factory=dict)
    #: Cards from ``next_position`` on that have left the shoe early; None for one not exposed.
    drawn_early: list[Card | None] = field(default_factory=list)
    #: The number of the latest coup that takes no bets because a card was exposed.
    no_bets_coup: int | None = None

    @property
    def physical(self) -> bool:
        return self.commitment is None

    @property
    def remaining(self) -> int:
        return self.decks * len(DECK) - self.next_position + 1

    def next_face(self, given: Card | None) -> Card | None:
        """The face of the next card. One that was exposed early must be given as it was then."""
        exposed = self.drawn_early[0] if self.drawn_early else None
        if exposed and given and given != exposed:
            raise Refusal(
                "card_differs",
                f"the next card was exposed as {exposed}, not {given}; "
                "if that was a mistake, a supervisor takes the overdraw back",
            )
        return given or exposed


@dataclass(slots=True)
class Tenure:
    """The Table's copy of the current Bank."""

    number: int
    banker: str
    seat: int | None
    balance: int = 0
    #: Whether the bank is open; None in a game that has no open bank.
    open: bool | None = None


@dataclass(slots=True)
class Dealt:
    position: int
    hand: Hand
    #: None while it is face down.
    card: Card | None


@dataclass(slots=True)
class Coup:
    id: str
    number: int
    phase: Phase = "betting"
    cards: list[Dealt] = field(default_factory=list)
    #: Who receives each hand's cards; None where the dealer turns them.
    holders: dict[Hand, str | None] = field(default_factory=dict)

    def hand(self, hand: Hand) -> list[Dealt]:
        return [dealt for dealt in self.cards if dealt.hand == hand]

    def showing(self, hand: Hand) -> list[Card]:
        return [dealt.card for dealt in self.cards if dealt.hand == hand and dealt.card]

    def faces(self, hands: Iterable[Hand]) -> dict[Hand, list[Card]]:
        """The face-up cards of each of these hands."""
        return {hand: self.showing(hand) for hand in hands}

    @property
    def face_down(self) -> list[Dealt]:
        return [dealt for dealt in self.cards if dealt.card is None]


class Timers(Value):
    """In seconds: for bets and bids, and for anything else that the table waits for."""

    betting: int
    decision: int


@dataclass(kw_only=True)
class Table(Aggregate):
    kind = "table"

    status: Status = "closed"
    recorded_rules: Rules | None = None
    rules_version: int = 0
    dealer: str | None = None
    supervisor: str | None = None
    timers: Timers | None = None
    #: In order of arrival.
    patrons: dict[str, Patron] = field(default_factory=dict)
    #: The sum of the stakes on each spot.
    layout: dict[Spot, int] = field(default_factory=dict)
    tenures: int = 0
    tenure: Tenure | None = None
    shoes: int = 0
    shoe: Shoe | None = None
    coup: Coup | None = None
    #: Whatever only this table's game needs to know.
    game_state: AnyGameState = field(default_factory=GameState)
    #: The version of the event that ended the latest coup.
    last_coup_end: int = 0

    @property
    def rules(self) -> Rules:
        if self.recorded_rules is None:
            raise Refusal("unknown_table", f"there is no table {self.name}; open it first")
        return self.recorded_rules

    @property
    def bank(self) -> Tenure:
        if self.tenure is None:
            raise Refusal("no_bank", f"nobody holds the bank at {self.name}")
        return self.tenure

    @property
    def live_shoe(self) -> Shoe:
        if self.shoe is None:
            raise Refusal("no_shoe", f"table {self.name} needs a new shoe")
        return self.shoe

    @property
    def shoe_is_ready(self) -> bool:
        """A committed shoe has been cut, or a physical one has had any burn."""
        shoe = self.live_shoe
        if shoe.physical:
            return shoe.next_position > 1 or not self.rules.burns
        return shoe.cut is not None

    @property
    def live_coup(self) -> Coup:
        if self.coup is None:
            raise Refusal("no_coup", f"no coup is in play at {self.name}")
        return self.coup

    @property
    def coup_id(self) -> str | None:
        """The coup in play, or else the next, which opens with the first action that names it."""
        if self.coup:
            return self.coup.id
        return f"{self.name}-{self.shoe.number}-{self.shoe.coups + 1}" if self.shoe else None

    @property
    def bets_closed(self) -> bool:
        return self.coup is not None and self.coup.phase != "betting"

    @property
    def stakes_in_play(self) -> bool:
        """The stakes can no longer be taken back."""
        return self.bets_closed or self.game_state.riding

    @property
    def has_stakes(self) -> bool:
        """Somebody has staked on the next cards, or has called to."""
        return bool(self.layout) or self.game_state.has_calls

    def is_absent(self, customer: str | None) -> bool:
        """The dealer must act in their place."""
        return not customer or self.status == "closing" or bool(self.patrons[customer].leaving)

    def patron(self, customer: str) -> Patron:
        patron = self.patrons.get(customer)
        if patron is None or patron.leaving:
            raise Refusal("not_at_table", f"{customer} is not at table {self.name}")
        return patron

    def seated(self) -> dict[int, Patron]:
        return {patron.seat: patron for patron in self.patrons.values() if patron.seat is not None}

    def seats_after(self, seat: int) -> list[int]:
        """Every seat once, counter-clockwise, ending with ``seat``."""
        seats = self.rules.seats
        # A change of rules may have taken ``seat`` away; the first seat is then the next.
        return [(min(seat, seats) + step) % seats + 1 for step in range(seats)]

    def in_order(self, seats: Iterable[int]) -> list[Patron]:
        """Those in these seats, then the bystanders in order of arrival."""
        seated = self.seated()
        bystanders = [patron for patron in self.patrons.values() if patron.seat is None]
        return [seated[seat] for seat in seats if seat in seated] + bystanders

    def change_stake(self, customer: str, spot: Spot, change: int) -> None:
        for stakes in (self.patrons[customer].stakes, self.layout):
            stakes[spot] = stakes.get(spot, 0) + change
            if not stakes[spot]:
                del stakes[spot]
