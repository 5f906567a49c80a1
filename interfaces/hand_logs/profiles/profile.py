"""What a profile may say. docs/guides/audit-profiles.md explains each key."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ....application.hand_logs.entries import Winner
from ....domain.games.presets import PRESETS
from ....domain.games.punto_banco.rules import PuntoSpot
from ..options import CARD_CODES, COLUMN_MARKS, ROLES, WORD_MEANINGS
from .paths import valid_path


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _among(*choices: str) -> AfterValidator:
    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(choices)}")
        return value

    return AfterValidator(check)


def _with_words(count: int) -> AfterValidator:
    def check(value: str) -> str:
        if len(value.split()) != count:
            raise ValueError(f"give {count} spellings, with spaces between them")
        return value

    return AfterValidator(check)


def _layout(value: str) -> str:
    if len(value) > 100 or (value.count("<player>"), value.count("<banker>")) != (1, 1):
        raise ValueError("a layout has <player> and <banker> once each, in 100 characters")
    return value


Path = Annotated[str, AfterValidator(valid_path)]
#: One path or several, whose values are taken together.
Paths = Annotated[list[Path], BeforeValidator(_listed)]
Code = Annotated[str, BeforeValidator(lambda v: str(v).lower() if isinstance(v, int) else v)]
Codes = Annotated[list[Code], BeforeValidator(_listed)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Condition(_Section):
    field: Path
    is_: Codes | None = Field(default=None, alias="is")
    is_not: Codes | None = None

    @model_validator(mode="after")
    def _one_test(self) -> Self:
        if (self.is_ is None) == (self.is_not is None):
            raise ValueError("give either is or is_not")
        return self


#: It holds if any one of them does.
Conditions = Annotated[list[Condition], BeforeValidator(_listed)]


class Record(_Section):
    #: An object is a record if it has all the fields of any one of these sets.
    has: Annotated[list[Annotated[str, Field(pattern=r"\S")]], BeforeValidator(_listed)] = Field(
        min_length=1
    )
    recognise: Path | None = None
    other_game: Conditions = []
    void: Conditions = []
    unsettled: Conditions = []
    no_result: Conditions = []
    reversal: Conditions = []
    reverses: Path | None = None
    without_cards: Conditions = []


class Coup(_Section):
    id: Paths = Field(min_length=1)
    table: Path | None = None
    shoe: Path | None = None
    number: Path | None = None
    time: Path | None = None
    player: Paths = []
    banker: Paths = []
    cards: Path | None = None
    layout: Annotated[list[Annotated[str, AfterValidator(_layout)]], BeforeValidator(_listed)] = []
    player_copy: Path | None = None
    banker_copy: Path | None = None
    player_total: Path | None = None
    banker_total: Path | None = None
    winner: Path | None = None
    winner_part: int | None = Field(default=None, ge=1)
    winners: dict[Winner, Codes] = {winner: [winner] for winner in get_args(Winner)}
    winner_flags: dict[Winner, Path] = {}

    @model_validator(mode="after")
    def _has_hands(self) -> Self:
        if {bool(self.player), bool(self.banker)} != {not self.cards}:
            raise ValueError("give either player and banker, or cards")
        return self


class Cards(_Section):
    spelling: Literal["rank suit", "suit rank", "number"] = "rank suit"
    ranks: Annotated[str, _with_words(13)] = "A 2 3 4 5 6 7 8 9 T/10 J Q K"
    suits: Annotated[str, _with_words(4)] = "S H C D"
    fields: Paths = []
    no_card: Codes = []


class Bets(_Section):
    groups: Path | None = None
    #: When a record must have the field ``groups``.
    expected: Conditions = []
    each: Path | None = None
    id: Path | None = None
    customer: Path | None = None
    currency: Path | None = None
    spot: Path | None = None
    stake: Path | None = None
    paid: Path | None = None
    paid_includes_stake: bool
    void_returns_stake: bool = False
    stakes: Path | None = None
    payments: Path | None = None
    payment_suffix: str = ""
    total_stake: Path | None = None
    total_paid: Path | None = None
    no_commission: Conditions = []
    spots: dict[PuntoSpot, Codes] = Field(min_length=1)
    spots_without_commission: dict[PuntoSpot, Codes] = {}

    @model_validator(mode="after")
    def _has_money(self) -> Self:
        single, by_spot = (self.spot, self.stake, self.paid), (self.stakes, self.payments)
        if not ((all(single) and not any(by_spot)) or (all(by_spot) and not any(single))):
            raise ValueError("give either spot, stake and paid, or stakes and payments")
        if self.stakes and self.stakes == self.payments and not self.payment_suffix:
            raise ValueError("stakes and payments are one field, so give payment_suffix")
        codes = [
            code.casefold()
            for spots in (self.spots, self.spots_without_commission)
            for each in spots.values()
            for code in each
        ]
        if len(set(codes)) < len(codes):
            raise ValueError("one code is given to two spots")
        return self


class Profile(_Section):
    name: str = Field(min_length=1, max_length=100)
    unconfirmed: list[str] = []

    # A history of records.
    record: Record | None = None
    coup: Coup | None = None
    cards: Cards = Field(default_factory=Cards)
    bets: Bets | None = None

    # The command line's choices.
    columns: dict[Annotated[str, _among(*ROLES, *COLUMN_MARKS)], Codes] = {}
    words: dict[str, Annotated[str, _among(*WORD_MEANINGS)]] = {}
    card_codes: Annotated[str, _among(*CARD_CODES)] | None = None
    decimal_mark: Literal[".", ","] | None = None
    encoding: str | None = None
    sheet: str | None = None
    preset: Annotated[str, _among(*PRESETS["punto_banco"])] | None = None
    decks: int | None = Field(default=None, ge=1, le=12)
    rules: dict[str, Any] = {}

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        history = self.model_fields_set & {"record", "coup", "cards", "bets"}
        if history and not (self.record and self.coup):
            raise ValueError("a history's profile needs both [record] and [coup]")
        if history and (self.columns or self.card_codes or self.sheet):
            raise ValueError("columns, card_codes and sheet are not for use with [record]")
        return self
