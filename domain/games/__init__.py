"""The games. Each keeps its rules, presets, events and state in its own folder."""

from ..table.game import Game, game_of
from .banque.game import Banque
from .chemin_de_fer.game import CheminDeFer
from .punto_banco.game import PuntoBanco

__all__ = ["BUILT_IN", "game_of"]

#: Every edition that has been released, oldest first. ``registry`` registers them.
BUILT_IN: tuple[Game, ...] = (PuntoBanco(), CheminDeFer(), Banque())
