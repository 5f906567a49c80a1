"""Events about the shoe and each card that leaves it."""

from typing import Literal

from ..cards import Card
from ..events import Event
from .state import Dealt, Hand, Shoe, Table

Entry = Literal["scanned", "keyed"]
ShuffledBy = Literal["hand", "machine", "preshuffled"]
Retirement = Literal["dealt_out", "retired", "table_closed", "auction", "history_lost", "seed_lost"]


class ShoeShuffled(Event):
    """A committed shoe was made. ``sealed_seed`` is the seed, encrypted."""

    topic = "table.shoe_shuffled"

    shoe: int
    decks: int
    method: str
    commitment: str
    sealed_seed: str

    def apply(self, table: Table) -> None:
        table.shoes = self.shoe
        table.shoe = Shoe(
            self.shoe, table.version + 1, self.decks, self.commitment, self.sealed_seed
        )


class ShoeLoaded(Event):
    """A physical shoe was put on the table. ``reuses`` names a shoe that had the same cards."""

    topic = "table.shoe_loaded"

    shoe: int
    decks: int
    serial: str
    shuffled_by: ShuffledBy
    reuses: str | None

    def apply(self, table: Table) -> None:
        table.shoes = self.shoe
        table.shoe = Shoe(self.shoe, table.version + 1, self.decks, None)


class ShoeCut(Event):
    """``cards`` cards went from front to back. With no customer, the dealer cut."""

    topic = "table.shoe_cut"

    shoe: int
    cards: int
    customer: str | None

    def apply(self, table: Table) -> None:
        table.live_shoe.cut = self.cards


class CardTaken(Event):
    shoe: int
    position: int
    #: Null for a card that nobody has seen.
    card: Card | None
    #: How a physical card was read.
    entry: Entry | None = None
    #: The decks cannot hold this many copies of it.
    impossible: bool = False

    def apply(self, table: Table) -> None:
        shoe = table.live_shoe
        shoe.next_position = self.position + 1
        del shoe.drawn_early[:1]
        if self.entry and self.card:
            shoe.seen[self.card] = shoe.seen.get(self.card, 0) + 1


class CardBurned(CardTaken):
    """A card left play: in the burn that starts a shoe, or with a ``reason`` as a misdeal."""

    topic = "table.card_burned"

    reason: str | None = None


class CardDealt(CardTaken):
    """A card went to a hand. One dealt face down is recorded by its position alone."""

    topic = "table.card_dealt"

    coup: str
    hand: Hand

    def apply(self, table: Table) -> None:
        super().apply(table)
        table.live_coup.cards.append(Dealt(self.position, self.hand, self.card))


class CardShown(Event):
    """A face-down card was turned over."""

    topic = "table.card_shown"

    coup: str
    hand: Hand
    position: int
    card: Card

    def apply(self, table: Table) -> None:
        for dealt in table.live_coup.cards:
            if dealt.position == self.position:
                dealt.card = self.card


class CutCardReached(Event):
    """The cut card came out, which fixes the number of the shoe's last coup."""

    topic = "table.cut_card_reached"

    shoe: int
    last_coup: int

    def apply(self, table: Table) -> None:
        table.live_shoe.last_coup = self.last_coup


class ShoeRetired(Event):
    """The shoe is finished with. A committed one reveals its seed, in hexadecimal.

    With the cause ``seed_lost`` it reveals none, and its shuffle cannot be proved.
    """

    topic = "table.shoe_retired"

    shoe: int
    cause: Retirement
    reason: str | None
    seed: str | None

    def apply(self, table: Table) -> None:
        table.shoe = None
