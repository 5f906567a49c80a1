"""The rule behind each punto banco draw, and the arithmetic of each payout."""

from decimal import Decimal
from fractions import Fraction

from ...domain.cards import Card, is_natural, total
from ...domain.games.punto_banco import ceremony, draws, payouts
from ...domain.games.punto_banco.rules import PuntoBancoRules, rules_of
from ...domain.table.coup_events import CommissionCharged, WinningsPaid
from ...domain.table.coups import spot_name
from ...domain.table.shoe_events import CardDealt
from .scene import Scene, Telling, tells

_BECAUSE = {
    "declined": "they declined it",
    "no_banker_bet": "the holder must have a Banker bet",
    "player_bet": "the holder may not bet on Player",
    "passed": "they passed it",
    "player_won": "Player won",
    "left": "they have left",
    "rules_changed": "the rules now give it to the dealer",
}


def _hands(s: Scene) -> tuple[list[Card], list[Card]]:
    return s.table.live_coup.showing("player"), s.table.live_coup.showing("banker")


def why_dealt(e: CardDealt, s: Scene) -> list[str]:
    if len(s.table.live_coup.cards) <= 4:
        return []
    player, banker = _hands(s)
    if e.hand == "player":
        return [draws.player_rule(total(player[:2]))]
    stood = [draws.player_rule(total(player))] if len(player) == 2 else []
    return [*stood, draws.banker_rule(total(banker[:2]), draws.third_card(player))]


def why_decided(s: Scene) -> list[str]:
    player, banker = _hands(s)
    if is_natural(player) or is_natural(banker):
        return ["A natural, 8 or 9 on two cards, ends the coup with no draw"]
    if len(banker) == 3:
        return []
    stood = [draws.player_rule(total(player))] if len(player) == 2 else []
    return [*stood, draws.banker_rule(total(banker), draws.third_card(player))]


def why_paid(e: WinningsPaid, s: Scene) -> str:
    odds = Fraction(payouts.odds(rules_of(s.table), e.spot, *_hands(s)))
    rounded = "" if (e.stake * odds).denominator == 1 else ", rounded down"
    return (
        f"{spot_name(e.spot)} pays {odds.numerator}:{odds.denominator} here: "
        f"{s.sum(e.stake)} × {odds} = {s.sum(e.stake * odds // 1)}{rounded}"
    )


def share(percent: Decimal, amount: int, s: Scene) -> str:
    """A percentage of an amount, before any rounding."""
    exact = (Decimal(amount) * percent / 100).scaleb(-s.money.digits).normalize()
    places = max(s.money.digits, -int(exact.as_tuple().exponent))
    return f"{percent.normalize():f}% of {s.sum(amount)} is {exact:,.{places}f}"


@tells(CommissionCharged)
def _commission(e: CommissionCharged, s: Scene) -> Telling:
    rules, text = s.table.rules, f"{e.customer} pays {s.sum(e.amount)} commission."
    if not isinstance(rules, PuntoBancoRules) or rules.edition != 1:
        return text
    exact = e.win * rules.commission_percent == e.amount * 100
    rounded = "" if exact else f", rounded up to a multiple of {s.sum(rules.commission_step)}"
    return (
        text,
        f"{share(rules.commission_percent, e.win, s)}{rounded}; "
        f"the net win is {s.sum(e.win - e.amount)}",
    )


@tells(ceremony.ShoeDeclined)
def _declined(e: ceremony.ShoeDeclined, s: Scene) -> Telling:
    return f"{e.customer} will not hold the shoe."


@tells(ceremony.HolderSkipped)
def _skipped(e: ceremony.HolderSkipped, s: Scene) -> Telling:
    return f"The shoe goes past {e.customer} in seat {e.seat}: {_BECAUSE[e.because]}."


@tells(ceremony.ShoeTaken)
def _taken(e: ceremony.ShoeTaken, s: Scene) -> Telling:
    return f"{e.customer}, in seat {e.seat}, takes the shoe."


@tells(ceremony.ShoeReleased)
def _released(e: ceremony.ShoeReleased, s: Scene) -> Telling:
    return f"{e.customer} gives up the shoe: {_BECAUSE[e.because]}."
