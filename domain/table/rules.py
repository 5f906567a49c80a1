"""House rules are data: a preset, any overrides, and the whole result recorded in the log."""

from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, ValidationInfo, model_validator
from pydantic_core import CoreSchema, core_schema

from ..cards import DECK
from ..events import Value
from ..money import Currency
from ..refusal import BadInput
from .catalogue import EDITIONS, GAMES, SPOTS, KeyOf, OfAnyGame, not_one_of

GameName = Annotated[str, KeyOf(GAMES)]
Spot = Annotated[str, KeyOf(SPOTS)]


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

    if TYPE_CHECKING:
        # Each game's class declares this as a Literal. A field here would reorder the stored JSON.
        game: str = ""

    preset: str
    #: Which edition of the game decides. See ``Game.edition``.
    edition: int = Field(default=1, ge=1)
    decks: Count = Field(ge=1, le=12)
    #: How many cards lie behind the cut card.
    cut_card: Count
    seats: Count = Field(ge=1, le=20)

    @property
    def physical_shoe(self) -> bool:
        return False

    @property
    def bets_are_tracked(self) -> bool:
        """Otherwise only cards, drop, fills and credits are recorded; the count gives the win."""
        return True

    @property
    def burns(self) -> bool:
        """A shoe starts with one card shown, and that many more burned."""
        return False

    @property
    def deals_extra_coup(self) -> bool:
        """One more coup follows the one during which the cut card comes out."""
        return False

    @property
    def spots(self) -> tuple[Spot, ...]:
        """Where this table takes bets."""
        return EDITIONS[self.game, self.edition].spots

    @property
    def draws_seats(self) -> bool:
        return False

    @property
    def seat_order(self) -> Sequence[int]:
        """The seats that a customer may take, in order of play."""
        return range(1, self.seats + 1)

    def limits_on(self, spot: Spot) -> Limits:
        return self

    def best_odds(self, spot: Spot) -> int:
        """The most that one unit on a spot can cost the bank."""
        return 1

    def _check_cut_card(self, least: int) -> None:
        most = self.decks * len(DECK) // 2
        if not least <= self.cut_card <= most:
            raise ValueError(
                f"cut_card must be from {least}, for the coups that may still be dealt, "
                f"to {most}, half the shoe"
            )


def _read_rules(stored: Any) -> CommonRules:
    if isinstance(stored, CommonRules):
        return stored
    name = stored.get("game") if isinstance(stored, dict) else None
    if not isinstance(name, str) or name not in GAMES:
        raise not_one_of(GAMES)
    edition = stored.get("edition", 1)
    if type(edition) is not int or (name, edition) not in EDITIONS:
        # The reader of the log reports an error at ``edition`` as ``newer_event``.
        cause = {"error": ValueError("this release does not have that edition")}
        raise ValidationError.from_exception_data(
            "Rules", [{"type": "value_error", "loc": ("edition",), "input": edition, "ctx": cause}]
        )
    return EDITIONS[name, edition].rules.model_validate(stored)


def _rules_schema() -> CoreSchema:
    choices = {name: game.rules.__pydantic_core_schema__ for name, game in GAMES.items()}
    return core_schema.tagged_union_schema(choices, "game")


Rules = Annotated[CommonRules, OfAnyGame(_read_rules, _rules_schema)]
