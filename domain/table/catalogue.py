"""The registered games, and field types that accept whatever those games declare.

``registry.register`` fills these dictionaries. The types read them at each validation, so a game
may be registered after the events and commands that use them were defined.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, PydanticKnownError, core_schema

if TYPE_CHECKING:
    from .game import Game

#: Every edition of every game, by name and edition.
EDITIONS: dict[tuple[str, int], "Game"] = {}
#: The latest edition of each game.
GAMES: dict[str, "Game"] = {}
#: The names of all games' hands and spots. Only the keys matter: these are ordered sets.
HANDS: dict[str, None] = {}
SPOTS: dict[str, None] = {}


def not_one_of(names: Iterable[str]) -> PydanticKnownError:
    """The error that pydantic gives for a ``Literal`` of these names."""
    *others, last = map(repr, names)
    expected = f"{', '.join(others)} or {last}" if others else last
    return PydanticKnownError("literal_error", {"expected": expected})


@dataclass(frozen=True, eq=False)
class KeyOf:
    """Annotates a string that must be a key of ``names``. Its JSON schema is an enum."""

    names: Mapping[str, object]

    def __get_pydantic_core_schema__(self, _: Any, __: GetCoreSchemaHandler) -> CoreSchema:
        names = self.names

        def check(value: object) -> str:
            if isinstance(value, str) and value in names:
                return value
            raise not_one_of(names)

        return core_schema.no_info_before_validator_function(check, core_schema.str_schema())

    def __get_pydantic_json_schema__(
        self, _: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return handler(core_schema.literal_schema(list(self.names)))


@dataclass(frozen=True, eq=False)
class OfAnyGame:
    """Annotates a record whose class each game supplies. It is written as that class writes it."""

    #: Makes the record from its stored form, and returns one that is already made.
    read: Callable[[Any], object]
    #: The union of the registered games' classes.
    schema: Callable[[], CoreSchema]

    def __get_pydantic_core_schema__(self, _: Any, __: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self.read, core_schema.any_schema())

    def __get_pydantic_json_schema__(
        self, _: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return handler(self.schema())
