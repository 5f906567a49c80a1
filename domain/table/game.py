"""The one small protocol behind which the games differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..cards import Card
from .coup_events import CoupSettled, Result
from .rules import Spot
from .session import TableSession
from .state import Call, Coup, Hand, Patron, Table

Hands = Mapping[Hand, Sequence[Card]]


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
    """A coup that has just been settled, and what the table has now forgotten of it."""

    settled: CoupSettled
    coup: Coup
    bancos: tuple[Call, ...]


@dataclass(frozen=True, slots=True)
class Turn:
    """What the table waits for, and from which customer. With no customer, it is the dealer's."""

    action: str
    customer: str | None = None
    hand: Hand | None = None


class Game(Protocol):
    #: In the order dealt.
    hands: tuple[Hand, ...]

    def order_of_play(self, table: Table) -> list[Patron]:
        """The seated, then the bystanders in order of arrival."""

    def open(self, session: TableSession, opener: int | None, reference: str | None) -> None:
        """Set up the bank of a table that has just opened."""

    def check_opener(self, opener: int | None) -> None:
        """Refuse an opener that the game does not use, or the lack of one that it needs."""

    def after_rules_change(self, session: TableSession) -> None:
        """End whatever the new rules no longer allow."""

    def check_bet(self, session: TableSession, patron: Patron, spot: Spot, amount: int) -> None:
        """Refuse a stake for any reason that is the game's own."""

    def check_close(self, table: Table) -> None:
        """Refuse to close the betting on a coup that may not be dealt."""

    def decks(self, table: Table) -> int:
        """How many decks the next shoe has. Refuse if it may not be made yet."""

    def after_cut(self, session: TableSession) -> None:
        """Make a committed shoe ready to deal."""

    def shoe_is_ready(self, table: Table) -> bool: ...

    def after_close(self, session: TableSession) -> None:
        """Fix the stakes in play, and who receives the cards."""

    def deal(self, session: TableSession) -> None:
        """Deal from a committed shoe until the cards are complete or somebody must act."""

    def play_out(self, session: TableSession) -> None:
        """Take a closed coup as far as it can go with nobody's help."""

    def is_complete(self, table: Table) -> bool: ...

    def results(self, hands: Hands) -> dict[Hand, Result]: ...

    def outcomes(self, table: Table, hands: Hands, spot: Spot, stake: int) -> Iterator[Outcome]:
        """Nothing for a stake that rides."""

    def cagnotte(self, table: Table, win: int) -> int:
        """The house's share of what the bank has won on a coup."""

    def after_coup(self, session: TableSession, ended: Ended) -> None:
        """Move the bank or the shoe on, once a coup is settled."""

    def shoe_is_spent(self, table: Table) -> bool: ...

    def after_shoe(self, session: TableSession) -> None:
        """Whatever follows from a shoe being dealt out or retired."""

    def release(self, session: TableSession, patron: Patron) -> None:
        """Take from a departed customer whatever part they have in the rotation."""

    def turn(self, table: Table) -> Turn | None:
        """Whose turn it is, where the game differs from the common run of a coup."""
