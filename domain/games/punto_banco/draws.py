"""The punto banco drawing table, and the sentence behind each of its rules."""

from collections.abc import Sequence
from typing import Literal

from ...cards import Card, is_natural, points, total

BANKER_DRAWS_AGAINST: dict[int, Sequence[int]] = {
    0: range(10),
    1: range(10),
    2: range(10),
    3: (0, 1, 2, 3, 4, 5, 6, 7, 9),
    4: range(2, 8),
    5: range(4, 8),
    6: range(6, 8),
    7: (),
}


def player_draws(total: int) -> bool:
    return total <= 5


def banker_draws(total: int, player_third: Card | None) -> bool:
    if player_third is None:
        return total <= 5
    return points(player_third) in BANKER_DRAWS_AGAINST.get(total, ())


def next_hand(player: Sequence[Card], banker: Sequence[Card]) -> Literal["player", "banker"] | None:
    """The hand that gets the next card, or None when the coup is complete."""
    if len(banker) < 2:
        return "player" if len(player) == len(banker) else "banker"
    if len(banker) == 3 or is_natural(banker) or is_natural(player[:2]):
        return None
    if len(player) == 2 and player_draws(total(player)):
        return "player"
    return "banker" if banker_draws(total(banker), third_card(player)) else None


def third_card(hand: Sequence[Card]) -> Card | None:
    return hand[2] if len(hand) > 2 else None


def player_rule(total: int) -> str:
    if player_draws(total):
        return f"Player has {total}, and draws on 0–5"
    return f"Player has {total}, and stands on 6–7"


def banker_rule(total: int, player_third: Card | None) -> str:
    verb = "draws" if banker_draws(total, player_third) else "stands"
    if player_third is None:
        return f"Banker has {total} and {verb}: when Player stands, Banker draws on 0–5"
    against = BANKER_DRAWS_AGAINST.get(total, ())
    if not against:
        rule = "never draws"
    elif len(against) == 10:
        rule = "always draws"
    elif total == 3:
        rule = "draws against anything but an 8"
    else:
        rule = f"draws only against {against[0]}–{against[-1]}"
    return (
        f"Banker has {total} and {verb}: Player's third card counts {points(player_third)}, "
        f"and on {total} Banker {rule}"
    )
