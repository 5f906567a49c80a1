"""House rules are data: a preset, any overrides, and the whole result recorded in the log."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from ..cards import DECK
from ..events import Value
from ..money import Currency
from ..refusal import BadInput

#: Rises whenever the engine would decide differently under the same values.
EDITION = 1

GameName = Literal["punto_banco", "chemin_de_fer", "banque"]
SideBet = Literal[
    "player_pair",
    "banker_pair",
    "dragon_7",
    "panda_8",
    "lucky_6",
    "dragon_bonus_player",
    "dragon_bonus_banker",
]
PuntoSpot = Literal["player", "banker", "tie", SideBet]
Spot = Literal[PuntoSpot, "punter", "right", "left", "cheval"]


def _minor_units(value: object, info: ValidationInfo) -> object:
    """Overrides come as decimal strings, with the currency as context; the log holds integers."""
    if not isinstance(info.context, Currency):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise ValueError('write an amount as a decimal string, such as "25.00"')
    try:
        return info.context.parse(str(value))
    except BadInput as error:
        raise ValueError(error.message) from None  # So that the error names the rule.


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("write a number, not true or false")
    return value


Amount = Annotated[int, BeforeValidator(_minor_units)]
Percent = Annotated[Decimal, Field(ge=0, le=100, decimal_places=4)]
Count = Annotated[int, BeforeValidator(_number)]
Odds = Annotated[int, Field(ge=1, le=1000), BeforeValidator(_number)]


class Limits(Value):
    minimum: Amount = 1
    maximum: Amount | None = None

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.maximum is not None and self.maximum < self.minimum:
            raise ValueError("the maximum is below the minimum")
        return self


class CommonRules(Limits):
    """``minimum`` and ``maximum`` apply to one customer's stake on one spot."""

    preset: str
    edition: int = Field(default=EDITION, ge=1)
    decks: Count = Field(ge=1, le=12)
    #: How many cards lie behind the cut card.
    cut_card: Count
    seats: Count = Field(ge=1, le=20)

    @field_validator("edition")
    @classmethod
    def _known(cls, edition: int) -> int:
        if edition > EDITION:
            raise ValueError("this engine would not decide as that edition does")
        return edition

    @property
    def physical_shoe(self) -> bool:
        return False

    @property
    def draws_seats(self) -> bool:
        return False

    @property
    def seat_order(self) -> Sequence[int]:
        """The seats that a customer may take, in order of play."""
        return range(1, self.seats + 1)

    def limits_on(self, spot: Spot) -> Limits:
        return self

    def _check_cut_card(self, least: int) -> None:
        most = self.decks * len(DECK) // 2
        if not least <= self.cut_card <= most:
            raise ValueError(
                f"cut_card must be from {least}, for the coups that may still be dealt, "
                f"to {most}, half the shoe"
            )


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

    @property
    def physical_shoe(self) -> bool:
        return self.shoe == "physical"

    @property
    def spots(self) -> tuple[Spot, ...]:
        return ("player", "banker", "tie", *self.side_bets)

    def limits_on(self, spot: Spot) -> Limits:
        return self.spot_limits.get(spot, self)  # type: ignore[arg-type]

    @model_validator(mode="after")
    def _playable(self) -> Self:
        # The cut card may come out ahead of a coup's second card, with a whole coup to follow.
        self._check_cut_card(11 if self.extra_coup else 6)
        if len(set(self.side_bets)) < len(self.side_bets):
            raise ValueError("side_bets names a bet twice")
        return self


class BankedRules(CommonRules):
    minimum_bank: Amount = 1
    maximum_bank: Amount | None = None
    #: ``free`` records a punter's breach of custom, and ``by_rule`` refuses a breach.
    draws: Literal["free", "by_rule"] = "free"
    cagnotte_percent: Percent = Decimal(0)
    cagnotte_step: Amount = 10

    @model_validator(mode="after")
    def _bank_limits_ordered(self) -> Self:
        if self.maximum_bank is not None and self.maximum_bank < self.minimum_bank:
            raise ValueError("maximum_bank is below minimum_bank")
        return self


class CheminDeFerRules(BankedRules):
    game: Literal["chemin_de_fer"] = "chemin_de_fer"
    decks: Count = Field(default=12, ge=1, le=12)
    cut_card: Count = 7
    seats: Count = Field(default=9, ge=2, le=20)
    seats_by_lot: bool = True
    ties: Literal["ride", "return"] = "ride"
    suivi: bool = False
    bystander_banco: bool = False
    avec_la_table: bool = False
    #: After which seat the rotation goes on, when a bank that was passed falls.
    resumes_after: Literal["loser", "first_passer"] = "loser"

    @property
    def draws_seats(self) -> bool:
        return self.seats_by_lot

    @property
    def spots(self) -> tuple[Spot, ...]:
        return ("punter",)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        self._check_cut_card(5)
        return self


class BanqueRules(BankedRules):
    game: Literal["banque"] = "banque"
    decks: Count = Field(default=3, ge=1, le=12)
    cut_card: Count = 10
    seats: Literal[10] = 10
    first_bank: Literal["auction", "list"] = "auction"
    #: The decks for a bank that was bid open, where they differ.
    open_bank_decks: Count | None = Field(default=None, ge=1, le=12)
    open_bank_cagnotte_percent: Percent = Decimal(0)

    @property
    def seat_order(self) -> Sequence[int]:
        """Seats run counter-clockwise from the banker: 1 is right 1, and 10 is left 1."""
        return (1, 10, 2, 9, 3, 8, 4, 7, 5, 6)

    @property
    def spots(self) -> tuple[Spot, ...]:
        return ("right", "left", "cheval")

    @model_validator(mode="after")
    def _playable(self) -> Self:
        self._check_cut_card(8)
        if self.open_bank_decks and self.open_bank_decks < self.decks:
            raise ValueError("open_bank_decks is below decks")
        return self


Rules = Annotated[PuntoBancoRules | CheminDeFerRules | BanqueRules, Field(discriminator="game")]
