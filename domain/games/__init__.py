"""The games. What differs between them lives here, behind the Game protocol."""

from ..rules import GameName
from ..table.game import Game
from ..table.state import Table
from .punto_banco.game import PuntoBanco

GAMES: dict[GameName, Game] = {"punto_banco": PuntoBanco()}


def game_of(table: Table) -> Game:
    return GAMES[table.rules.game]
