"""What a game declares, and the steps of play that it may do in its own way."""

# ruff: noqa: B027  (The empty methods are steps that a game may leave out.)

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from types import ModuleType
from typing import Any, ClassVar

from ..cards import Card, total
from ..events import Event
from ..refusal import Refusal
from . import moves
from .catalogue import EDITIONS
from .coup_events import CoupSettled, Result, Wager
from .game_state import GameState
from .rules import CommonRules, Rules, Spot
from .session import TableSession
from .state import Coup, Hand, Patron, Table

Hands = Mapping[Hand, Sequence[Card]]
#: Does again the action that a stored event begins.
Redo = Callable[[TableSession, Any], None]


def compare(total: int, bankers: int) -> Result:
    return "tie" if total == bankers else "win" if total > bankers else "lose"


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one stake, or of one half of a stake that lies on two hands."""

    stake: int
    #: Before commission: minus the stake for a loss, 0 for a push.
    gain: int
    commission: int = 0


@dataclass(frozen=True, slots=True)
class Ended:
    """A coup that has just been settled, with the cards and holders that the table has cleared."""

    settled: CoupSettled
    coup: Coup


@dataclass(frozen=True, slots=True)
class Turn:
    """What the table waits for, and from which customer. With no customer, it is the dealer's."""

    action: str
    customer: str | None = None
    hand: Hand | None = None


@dataclass(frozen=True, slots=True)
class Odds:
    """The exact odds of a fresh shoe under one set of rules, worked out when asked for."""

    #: For each spot, as a share of the stake. Commission is included, and nothing is rounded.
    house_edge: Callable[[], dict[Spot, Fraction]]
    #: One example of each way in which some spots can pay together, with its number of deals.
    deals: Callable[[Sequence[Spot]], list[tuple[Hands, int]]]


class Game(ABC):
    """One edition of one game. Only ``outcomes`` must be written.

    By default the house banks, each hand gets two cards face up, and the higher total wins.
    """

    name: ClassVar[str]
    #: A change that would decide any recorded coup differently, refusals included, is a subclass
    #: with the next edition. The old class stays registered, for the coups played under it.
    edition: ClassVar[int] = 1
    rules: ClassVar[type[CommonRules]]
    #: The first is the default.
    presets: ClassVar[Mapping[str, CommonRules]]
    #: In the order dealt. The last is ``banker``, against which the others are compared.
    hands: ClassVar[tuple[Hand, ...]]
    #: Every spot that a table of this game can offer.
    spots: ClassVar[tuple[Spot, ...]]
    house_banks: ClassVar[bool] = True
    #: ``next_hand`` alone decides who draws, so a coup can be settled again from its cards.
    fixed_draws: ClassVar[bool] = True
    #: No coup starts once a physical shoe's cut card has come out.
    cut_card_ends_shoe: ClassVar[bool] = False
    state: ClassVar[type[GameState]] = GameState
    #: The events that only this game records.
    events: ClassVar[tuple[type[Event], ...]] = ()
    #: For replay: the action that each stored event begins, besides those that all games share.
    actions: ClassVar[Mapping[type[Event], Redo]] = {}
    #: For a picture of the table, from left to right, where the order differs from that above.
    #: Spots left out are drawn as side bets.
    hands_as_seen: ClassVar[tuple[Hand, ...]] = ()
    spots_as_seen: ClassVar[tuple[Spot, ...]] = ()
    seats_as_seen: ClassVar[tuple[int, ...]] = ()

    @abstractmethod
    def outcomes(self, rules: Rules, hands: Hands, spot: Spot, stake: int) -> Iterator[Outcome]:
        """What becomes of a stake. Nothing, for one that rides."""

    def next_hand(self, hands: Hands) -> Hand | None:
        """Who gets the next card, when all that are out are face up. None ends the deal."""
        shortest = min(self.hands, key=lambda hand: len(hands[hand]))
        return shortest if len(hands[shortest]) < 2 else None

    def results(self, hands: Hands) -> dict[Hand, Result]:
        bankers = total(hands["banker"])
        return {hand: compare(total(hands[hand]), bankers) for hand in self.hands[:-1]}

    def odds(self, rules: Rules) -> Odds | None:
        """For theoretical win and alerts on unlikely wins, which leave out a game with None."""
        return None

    def cagnotte(self, table: Table, win: int) -> int:
        """The house's share of what the bank has won on a coup."""
        return 0

    def cagnotte_under(self, rules: Rules, win: int, *, open_bank: bool) -> int:
        """The same share, for a coup that is settled again."""
        return 0

    def hand_due_card(self, table: Table) -> Hand | None:
        """Who gets a physical card that is reported face up. None once the coup takes no more."""
        return self.next_hand(table.live_coup.faces(self.hands))

    def needs_card(self, table: Table) -> bool:
        """A physical coup that is not complete cannot go on without another card."""
        return True

    def awaits_play(self, table: Table) -> bool:
        """Although ``next_hand`` asks for no card, the coup may not be settled yet."""
        return False

    def after_card(self, session: TableSession) -> None:
        """Do whatever follows from a physical card going to a hand face up."""

    def check_faces(
        self, rules: Rules, hands: Hands, wagers: Sequence[Wager], events: Sequence[Event]
    ) -> list[str]:
        """Without ``fixed_draws``: refuse corrected faces with which a physical coup cannot stand.

        ``events`` are the game's own in that coup. Return any warnings for whoever approves.
        """
        raise Refusal("wrong_game", "this game cannot be settled again; void the coup instead")

    def order_of_play(self, table: Table) -> list[Patron]:
        """The seated, then the bystanders in order of arrival."""
        return table.in_order(table.seats_after(0))

    def turn(self, table: Table) -> Turn | None:
        """Whose turn it is, where the game differs from the usual order of a coup."""
        return None

    def decks(self, table: Table) -> int:
        """How many decks the next shoe has. Refuse if it may not be made yet."""
        return table.rules.decks

    def shoe_is_spent(self, table: Table) -> bool:
        return table.live_shoe.remaining <= table.rules.cut_card

    def deal(self, session: TableSession) -> None:
        """Deal from a committed shoe until the cards are complete or somebody must decide."""
        coup = session.table.live_coup
        while hand := self.next_hand(coup.faces(self.hands)):
            moves.deal_card(session, hand, face_up=True)

    def play_out(self, session: TableSession) -> None:
        """The table is closing: take a coup that is closed to bets as far as the dealer can."""
        if not session.table.live_shoe.physical and not session.table.live_coup.cards:
            self.deal(session)

    def check_bet(self, session: TableSession, patron: Patron, spot: Spot, amount: int) -> None:
        """Refuse a stake for any reason that is the game's own."""

    def check_close(self, table: Table) -> None:
        """Refuse to close the betting on a coup that may not be dealt."""

    def after_rules_change(self, session: TableSession) -> None:
        """End whatever the new rules no longer allow."""

    def after_close(self, session: TableSession) -> None:
        """Fix the stakes in play, and who receives the cards."""

    def after_coup(self, session: TableSession, ended: Ended) -> None:
        """Pass the bank or the shoe on, once a coup is settled."""

    def after_shoe(self, session: TableSession) -> None:
        """Do whatever follows from a shoe being dealt out or retired."""

    def release(self, session: TableSession, patron: Patron) -> None:
        """A customer has gone: pass on any bank, shoe, call or decision of theirs."""


def edition_of(rules: Rules) -> Game:
    """The code that decides under these rules."""
    return EDITIONS[rules.game, rules.edition]


def game_of(table: Table) -> Game:
    rules = table.rules
    return EDITIONS[rules.game, rules.edition]


def events_in(*modules: ModuleType) -> tuple[type[Event], ...]:
    """The events that these modules define."""
    return tuple(
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Event)
        and "topic" in vars(member)
        and member.__module__ == module.__name__
    )
