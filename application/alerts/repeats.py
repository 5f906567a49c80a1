"""Runs of cards that an earlier shoe also dealt: the mark of a false shuffle."""

from collections.abc import Iterable, Iterator, Sequence

from ...domain.cards import DECK, Card

LEAST_RUN = 8

_LETTERS = {card: chr(ord("A") + number) for number, card in enumerate(DECK)}


def _spell(cards: Iterable[Card | None], unseen: str) -> str:
    return "".join([_LETTERS[card] if card else unseen for card in cards])


def repeated_runs(
    cards: Sequence[Card | None], earlier: Iterable[Sequence[Card | None]]
) -> Iterator[range]:
    """Where ``cards`` repeat any of the earlier orders, either way round. None matches nothing."""
    now = _spell(cards, "?")
    before = "!".join(_spell(order, "!") for order in earlier)
    before += "!" + before[::-1]
    start = 0
    while start + LEAST_RUN <= len(now):
        end = start + LEAST_RUN
        if now[start:end] not in before:
            start += 1
            continue
        while end < len(now) and now[start : end + 1] in before:
            end += 1
        yield range(start, end)
        start = end
