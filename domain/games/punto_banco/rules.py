"""Punto banco's house rules and presets."""

from decimal import Decimal
from operator import not_
from typing import Literal, Self

from pydantic import Field, model_validator

from ...refusal import Refusal
from ...table.rules import Amount, CommonRules, Count, Limits, Odds, Percent, Spot
from ...table.state import Table

SideBet = Literal[
    "player_pair",
    "banker_pair",
    "dragon_7",
    "panda_8",
    "lucky_6",
    "dragon_bonus_player",
    "dragon_bonus_banker",
]
Overdraw = Literal["burned", "opens_next_coup"]
PuntoSpot = Literal["player", "banker", "tie", SideBet]


class PuntoBancoRules(CommonRules):
    game: Literal["punto_banco"] = "punto_banco"
    decks: Count = Field(default=8, ge=1, le=12)
    cut_card: Count = 16
    seats: Count = Field(default=7, ge=1, le=20)
    shoe: Literal["committed", "physical"] = "committed"
    burn: bool = True
    extra_coup: bool = True
    customer_holds_shoe: bool = False
    banker_pays: Literal["even", "push_on_three_card_7", "half_on_6"] = "even"
    commission_percent: Percent = Decimal(5)
    commission_step: Amount = 1
    side_bets: tuple[SideBet, ...] = ("player_pair", "banker_pair")
    spot_limits: dict[PuntoSpot, Limits] = {}
    tie_pays: Odds = 8
    pair_pays: Odds = 11
    dragon_7_pays: Odds = 40
    panda_8_pays: Odds = 25
    #: With two cards, and with three.
    lucky_6_pays: tuple[Odds, Odds] = (12, 20)
    #: For a win by 4, 5, 6, 7, 8 and 9.
    dragon_bonus_pays: tuple[Odds, Odds, Odds, Odds, Odds, Odds] = (1, 2, 4, 6, 10, 30)
    #: What becomes of a card too many from a physical shoe. This rule and the next are stored only
    #: when they are not the default, so that rules recorded without them keep their bytes.
    card_too_many: Overdraw = Field(default="burned", exclude_if=lambda rule: rule == "burned")
    #: A coup with no bets follows a card too many whose face was exposed.
    no_bets_after_exposed_card: bool = Field(default=False, exclude_if=not_)
    #: It is stored only when false, so that rules recorded without it keep their bytes.
    tracks_bets: bool = Field(default=True, exclude_if=bool)

    @property
    def bets_are_tracked(self) -> bool:
        return self.tracks_bets

    @property
    def physical_shoe(self) -> bool:
        return self.shoe == "physical"

    @property
    def burns(self) -> bool:
        return self.burn

    @property
    def deals_extra_coup(self) -> bool:
        return self.extra_coup

    @property
    def spots(self) -> tuple[Spot, ...]:
        return ("player", "banker", "tie", *self.side_bets)

    def limits_on(self, spot: Spot) -> Limits:
        return self.spot_limits.get(spot, self)  # type: ignore[call-overload,no-any-return]

    def best_odds(self, spot: Spot) -> int:
        match spot:
            case "tie":
                return self.tie_pays
            case "player_pair" | "banker_pair":
                return self.pair_pays
            case "dragon_7":
                return self.dragon_7_pays
            case "panda_8":
                return self.panda_8_pays
            case "lucky_6":
                return max(self.lucky_6_pays)
            case "dragon_bonus_player" | "dragon_bonus_banker":
                return max(self.dragon_bonus_pays)
        return 1

    @model_validator(mode="after")
    def _playable(self) -> Self:
        # The cut card may come out ahead of a coup's second card, with a whole coup to follow.
        self._check_cut_card(11 if self.extra_coup else 6)
        if len(set(self.side_bets)) < len(self.side_bets):
            raise ValueError("side_bets names a bet twice")
        return self


_PAIRS: tuple[SideBet, ...] = ("player_pair", "banker_pair")

PRESETS = {
    "mini": PuntoBancoRules(
        preset="mini", side_bets=(*_PAIRS, "dragon_bonus_player", "dragon_bonus_banker")
    ),
    "full": PuntoBancoRules(preset="full", seats=14, customer_holds_shoe=True),
    "ez": PuntoBancoRules(
        preset="ez",
        banker_pays="push_on_three_card_7",
        commission_percent=Decimal(0),
        side_bets=(*_PAIRS, "dragon_7", "panda_8"),
    ),
    "no_commission": PuntoBancoRules(
        preset="no_commission",
        banker_pays="half_on_6",
        commission_percent=Decimal(0),
        side_bets=(*_PAIRS, "lucky_6"),
    ),
}


def rules_of(table: Table) -> PuntoBancoRules:
    if not isinstance(table.rules, PuntoBancoRules):
        raise Refusal("wrong_game", f"table {table.name} does not play punto banco")
    return table.rules
