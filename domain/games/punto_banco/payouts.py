"""What each punto banco spot pays."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from ...cards import Card, is_natural, is_pair, total
from ...money import percent_rounded_up
from ...table.rules import Spot
from .rules import PuntoBancoRules

LOSES = -1
PUSHES = 0
_HALF = Fraction(1, 2)

Hand = Sequence[Card]


def odds(rules: PuntoBancoRules, spot: Spot, player: Hand, banker: Hand) -> int | Fraction:
    """What one unit on a spot gains before commission: ``LOSES``, ``PUSHES`` or its odds."""
    lead = total(banker) - total(player)
    match spot:
        case "player":
            return PUSHES if lead == 0 else 1 if lead < 0 else LOSES
        case "banker":
            return PUSHES if lead == 0 else _banker_win(rules, banker) if lead > 0 else LOSES
        case "tie":
            return rules.tie_pays if lead == 0 else LOSES
        case "player_pair":
            return rules.pair_pays if is_pair(player) else LOSES
        case "banker_pair":
            return rules.pair_pays if is_pair(banker) else LOSES
        case "dragon_7":
            return rules.dragon_7_pays if lead > 0 and _three_cards_for(7, banker) else LOSES
        case "panda_8":
            return rules.panda_8_pays if lead < 0 and _three_cards_for(8, player) else LOSES
        case "lucky_6":
            return rules.lucky_6_pays[len(banker) - 2] if lead > 0 and total(banker) == 6 else LOSES
        case "dragon_bonus_player":
            return _dragon_bonus(rules, player, -lead)
        case "dragon_bonus_banker":
            return _dragon_bonus(rules, banker, lead)
    raise ValueError(f"{spot} is not a punto banco spot")


def payout(
    rules: PuntoBancoRules, spot: Spot, stake: int, player: Hand, banker: Hand
) -> tuple[int, int]:
    """A stake's gain before commission, which is minus the stake for a loss, and the commission."""
    gain = stake * odds(rules, spot, player, banker) // 1
    if gain <= 0:
        return gain, 0
    return gain, percent_rounded_up(gain, commission_percent(rules, spot), rules.commission_step)


def commission_percent(rules: PuntoBancoRules, spot: Spot) -> Decimal:
    return rules.commission_percent if spot == "banker" else Decimal(0)


def _banker_win(rules: PuntoBancoRules, banker: Hand) -> int | Fraction:
    if rules.banker_pays == "push_on_three_card_7" and _three_cards_for(7, banker):
        return PUSHES
    if rules.banker_pays == "half_on_6" and total(banker) == 6:
        return _HALF
    return 1


def _three_cards_for(count: int, hand: Hand) -> bool:
    return len(hand) == 3 and total(hand) == count


def _dragon_bonus(rules: PuntoBancoRules, hand: Hand, lead: int) -> int:
    if is_natural(hand):
        return PUSHES if lead == 0 else 1 if lead > 0 else LOSES
    return rules.dragon_bonus_pays[lead - 4] if lead >= 4 else LOSES
