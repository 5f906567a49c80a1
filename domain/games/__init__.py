"""The games. What differs between them lives here, behind the Game protocol."""

from ..table.game import Game
from ..table.rules import GameName
from ..table.state import Table
from .banque.game import Banque
from .chemin_de_fer.game import CheminDeFer
from .punto_banco.game import PuntoBanco

GAMES: dict[GameName, Game] = {
    "punto_banco": PuntoBanco(),
    "chemin_de_fer": CheminDeFer(),
    "banque": Banque(),
}


def game_of(table: Table) -> Game:
    return GAMES[table.rules.game]
