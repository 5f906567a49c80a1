"""Checking a committed shoe, once its seed is revealed."""

from collections.abc import Iterable

from ...domain import shuffle
from ...domain.cards import Card
from ...domain.table.shoe_events import ShoeRetired, ShoeShuffled


def check_shoe(
    venue_id: str,
    table: str,
    made: ShoeShuffled,
    retired: ShoeRetired,
    cut: int | None,
    cards: Iterable[tuple[int, Card]],
) -> tuple[int | None, str] | None:
    """The first fault, if any: the position at fault, or None for the seed, and what is wrong."""
    try:
        seed = bytes.fromhex(retired.seed or "")
    except ValueError:
        seed = b""
    promised = shuffle.commitment(venue_id, table, made.shoe, made.decks, seed)
    if made.method != shuffle.METHOD or retired.shoe != made.shoe or promised != made.commitment:
        return None, f"the seed revealed for shoe {table}-{made.shoe} is not the one committed to"
    order = shuffle.dealing_order(seed, made.decks, cut or 0)
    for position, card in cards:
        due = order[position - 1] if 1 <= position <= len(order) else "no card"
        if card != due:
            return position, f"position {position} is recorded as {card}, but the shoe held {due}"
    return None
