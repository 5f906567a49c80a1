"""The picture of the table: every piece that it ever shows, with the steps at which it does."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from ...application.queries.views import View
from ...domain.cards import total
from ...domain.table.bank import HOUSE
from ...domain.table.catalogue import GAMES
from ...domain.table.coups import spot_name
from .coup_steps import Line
from .table_state import TableState
from .wording import money, signed

#: The middle of the rail, in the picture's 900 by 660 units.
_CENTRE, _HALF_WIDTH, _HALF_HEIGHT, _CORNER = (450, 330), 400, 290, 190
#: The width that a game's main spots share equally, unless they are listed below.
_SPOTS_WIDTH = 678
_SPOT_WIDTHS: dict[tuple[str, ...], tuple[int, ...]] = {
    ("player", "tie", "banker"): (256, 150, 256),
    ("punter",): (600,),
}
#: The width that one pile needs, by its kind of piece. A phone shows only the large figures.
_PILE_WIDTHS = {"chips": 75, "large_figures": 125}


class Piece(NamedTuple):
    """``kind`` names a macro of table.html, and ``values`` are its arguments."""

    kind: str
    x: int
    y: int
    values: tuple[object, ...]


@dataclass
class Layer:
    piece: Piece
    first: int
    last: int


def layers_of(story: View, lines: Sequence[Line], customers: Sequence[str]) -> list[Layer]:
    state, layers = TableState(story), list[Layer]()
    showing: dict[Piece, Layer] = {}
    for number, line in enumerate(lines, 1):
        for step in line.steps:
            state.take(step)
        acting = line.step["customer"] if line.told and line.step["part"] == "coup" else None
        for piece in _pieces(state, customers, acting):
            if piece not in showing or showing[piece].last < number - 1:
                showing[piece] = Layer(piece, number, number)
                layers.append(showing[piece])
            showing[piece].last = number
    return sorted(layers, key=lambda layer: layer.piece.kind != "spot")


def headline(outcome: View) -> str:
    """Of a coup record or a correction that has a result."""
    results, totals = outcome["results"], outcome["totals"]
    if len(results) > 1:
        verbs = {"win": "wins", "lose": "loses", "tie": "ties"}
        return ", ".join(f"{hand.title()} {verbs[results[hand]]}" for hand in sorted(results))
    [(hand, result)] = results.items()
    if result == "tie":
        return f"Tie at {totals[hand]}"
    winner, loser = (hand, "banker") if result == "win" else ("banker", hand)
    return f"{winner.title()} wins, {totals[winner]} to {totals[loser]}"


def _pieces(state: TableState, customers: Sequence[str], acting: str | None) -> Iterator[Piece]:
    story = state.story
    banker = "House" if story["banker"] == HOUSE else f"{story['banker']}’s"
    yield Piece("bank", 450, 104, (f"{banker} bank", money(state.bank)))
    words = {"betting": "Place your bets", "closed": "No more bets", "void": "Void: no result"}
    text = words.get(state.phase) or headline(story)
    yield Piece("banner", 450, 331, (text, state.phase))
    yield from _seats(state, acting)
    yield from _hands(state)
    yield from _spots(state, customers)


def _cards(state: TableState, hand: str) -> list[str | None]:
    return [dealt["card"] for dealt in state.cards.values() if dealt["hand"] == hand]


def _hands(state: TableState) -> Iterator[Piece]:
    game = GAMES[state.story["game"]]
    hands = game.hands_as_seen or game.hands
    apart, width = (310, 88) if len(hands) == 2 else (238, 64)
    results = state.story["results"] if state.phase == "decided" else {}
    for index, hand in enumerate(hands):
        centre, cards = 450 + (2 * index + 1 - len(hands)) * apart // 2, _cards(state, hand)
        seen = [card for card in cards if card]
        points = total(seen) if len(seen) == len(cards) > 1 else None
        won = set(results.values()) == {"lose"} if hand == "banker" else results.get(hand) == "win"
        yield Piece("hand", centre, 152, (hand, points, won, state.holders.get(hand)))
        places = max(2, len(cards))
        for place in range(places):
            x = centre + (2 * place + 1 - places) * (width + 4) // 2
            if place < len(cards):
                yield Piece("card", x, 238, (cards[place], width, hand))
            else:
                yield Piece("slot", x, 238, (width,))


def _spots(state: TableState, customers: Sequence[str]) -> Iterator[Piece]:
    game = GAMES[state.story["game"]]
    main = game.spots_as_seen or game.spots
    widths = _SPOT_WIDTHS.get(main, (_SPOTS_WIDTH // len(main),) * len(main))
    spots = dict(zip(main, widths, strict=True))
    left = 450 - (sum(spots.values()) + 8 * (len(spots) - 1)) // 2
    for spot, width in spots.items():
        stakes = state.stakes[spot]
        staked = money(sum(stakes.values(), Decimal())) if stakes else ""
        yield Piece("spot", left + width // 2, 358, (spot_name(spot), width, staked))
        for kind in _PILE_WIDTHS:
            yield from _chips(kind, state, spot, customers, left + width // 2, width)
        left += width + 8
    sides = [
        (spot, stakes) for spot, stakes in state.stakes.items() if spot not in spots and stakes
    ]
    abreast, width = (4, 148) if len(sides) > 6 else (3, 200)
    for index, (spot, stakes) in enumerate(sides):
        row, place = divmod(index, abreast)
        x = 450 + (2 * place + 1 - min(abreast, len(sides) - row * abreast)) * (width + 6) // 2
        who = next(iter(stakes)) if len(stakes) == 1 else f"{len(stakes):,} bets"
        values = (spot_name(spot), width, who, money(sum(stakes.values(), Decimal())))
        yield Piece("side_bet", x, 519 + 42 * row, (*values, *_fate(state, spot, list(stakes))))


def _chips(
    kind: str, state: TableState, spot: str, customers: Sequence[str], centre: int, width: int
) -> Iterator[Piece]:
    """A pile for each customer while there is room, and then one for all the rest."""
    stakes, room = state.stakes[spot], width // _PILE_WIDTHS[kind]
    alone = list(stakes)
    if len(stakes) > room:
        alone = list(islice((customer for customer in customers if customer in stakes), room - 1))
    rest = [customer for customer in stakes if customer not in alone]
    piles = [(customer, [customer]) for customer in alone]
    piles += [(f"{len(rest):,} {'more' if alone else 'bets'}", rest)] if rest else []
    for index, (name, owners) in enumerate(piles):
        amount = sum((stakes[owner] for owner in owners), Decimal())
        places = room if kind == "chips" else len(piles)
        x = centre + (2 * index + 1 - len(piles)) * (width - 6) // places // 2
        height = min(6, max(1, amount.adjusted() + 1))
        size = height if kind == "chips" else (width - 16) // len(piles) - 6
        yield Piece(kind, x, 422, (name, money(amount), size, *_fate(state, spot, owners)))


def _fate(state: TableState, spot: str, owners: Sequence[str]) -> tuple[str, str]:
    """What became of these stakes: a class, and the words."""
    if not all((owner, spot) in state.cleared for owner in owners):
        return ("even", "rides") if state.ended else ("live", "")
    net = sum((state.nets.get((owner, spot), Decimal()) for owner in owners), Decimal())
    if net > 0:
        return "won", signed(net) if all(map(state.is_paid, owners)) else "wins"
    return ("lost", signed(net)) if net else ("even", "returned")


def _seats(state: TableState, acting: str | None) -> Iterator[Piece]:
    """Counter-clockwise from the dealer at the top."""
    order = GAMES[state.story["game"]].seats_as_seen or sorted(state.seats)
    for index, seat in enumerate(order):
        customer = state.seats.get(seat)
        margin = 0.055 if len(order) > 12 else 0.09
        x, y = _on_rail(margin + (1 - 2 * margin) * (index + 0.5) / len(order))
        banks = customer is not None and customer == state.story["banker"]
        is_acting = customer is not None and customer == acting
        yield Piece("seat", x, y, (seat, customer, banks, is_acting))


def _on_rail(share: float) -> tuple[int, int]:
    """The point this far round the rail, counter-clockwise from the top."""
    across, down, turn = _HALF_WIDTH - _CORNER, _HALF_HEIGHT - _CORNER, _CORNER * math.pi / 2
    quarter = across + turn + down
    half = min(share, 1 - share) * 4 * quarter
    way = min(half, 2 * quarter - half)
    angle = min(max(way - across, 0), turn) / _CORNER
    x = min(way, across) + _CORNER * math.sin(angle)
    y = down + _CORNER * math.cos(angle) - max(way - across - turn, 0)
    return (
        round(_CENTRE[0] + (x if share > 0.5 else -x)),
        round(_CENTRE[1] + (y if half > quarter else -y)),
    )
