"""The committed shuffle: a seed fixes the order, and a hash of it is published first.

docs/rules/shoe.md gives the method and a test vector. It can never change: shoes on record name it.
"""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from struct import unpack

from .cards import DECK, Card
from .framing import frame

METHOD = "croupier-shuffle-v1"
SEED_BYTES = 32


def commitment(venue_id: str, table: str, shoe: int, decks: int, seed: bytes) -> str:
    fields = (METHOD, venue_id, table, str(shoe), str(decks))
    return sha256(frame(*(field.encode() for field in fields), seed)).hexdigest()


def shuffled(seed: bytes, decks: int) -> list[Card]:
    """Fisher-Yates, from the last card down."""
    cards = list(DECK) * decks
    words = _words(seed)
    for last in range(len(cards) - 1, 0, -1):
        chosen = _below(last + 1, words)
        cards[last], cards[chosen] = cards[chosen], cards[last]
    return cards


def dealing_order(seed: bytes, decks: int, cut: int) -> list[Card]:
    """The shoe after ``cut`` cards have moved from front to back. Position 1 is index 0."""
    cards = shuffled(seed, decks)
    return cards[cut:] + cards[:cut]


def _words(seed: bytes) -> Iterator[int]:
    for block in count():
        yield from unpack(">8I", sha256(METHOD.encode() + seed + block.to_bytes(8)).digest())


def _below(bound: int, words: Iterator[int]) -> int:
    # Words past the last whole multiple of the bound would favour the low numbers.
    limit = 2**32 - 2**32 % bound
    return next(word for word in words if word < limit) % bound
