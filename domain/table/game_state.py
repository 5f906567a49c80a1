"""The one piece of a Table's state that belongs to its game."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import TypeAdapter
from pydantic_core import CoreSchema, core_schema

from .catalogue import GAMES, OfAnyGame
from .precedence import Precedence


@dataclass(slots=True)
class GameState:
    """A game adds fields in a subclass. Its own events change them, and so do these methods,
    which the events of all games call as they are applied.
    """

    #: Tells a snapshot's reader which subclass this is. Empty until the table first opens.
    game: str = ""
    #: The bank or the shoe goes next to the first seat after this one.
    after_seat: int = 0
    #: Somebody has held the bank since the table opened.
    banked: bool = False
    #: The stakes on the layout ride from a tie.
    riding: bool = False

    @property
    def seeking_banker(self) -> bool:
        """The bank is on offer, so no coup may start."""
        return False

    @property
    def has_calls(self) -> bool:
        """Somebody has promised a stake that is not yet on the layout."""
        return False

    def on_tenure_begun(self, resumes_after: int) -> None:
        self.restore(Precedence(after_seat=resumes_after, banked=True))

    def on_coup_ended(self) -> None:
        self.riding = False

    def on_suspended(self) -> None:
        """Forget any calls."""

    def on_closing(self) -> None:
        """Stop any search for a banker."""

    def restated(self) -> dict[str, Any]:
        """The fields of ``Precedence`` that hold what the next coup needs from earlier ones."""
        return {"after_seat": self.after_seat, "banked": self.banked, "riding": self.riding}

    def restore(self, precedence: Precedence) -> None:
        """The reverse of ``restated``."""
        for name in self.restated():
            setattr(self, name, getattr(precedence, name))


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _read(stored: Any) -> object:
    if isinstance(stored, GameState):
        return stored
    game = GAMES.get(stored.get("game", "")) if isinstance(stored, dict) else None
    kind: type = game.state if game else GameState
    return _adapter(kind).validate_python(stored)


def _schema() -> CoreSchema:
    kinds = dict.fromkeys([GameState, *(game.state for game in GAMES.values())])
    return core_schema.union_schema([_adapter(kind).core_schema for kind in kinds])


AnyGameState = Annotated[GameState, OfAnyGame(_read, _schema)]
