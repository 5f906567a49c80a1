"""Replies to commands about dealing errors."""

from ...domain.games.punto_banco.rules import Overdraw
from .play import TableReply


class OverdrawReply(TableReply):
    position: int
    outcome: Overdraw
    #: The next coup takes no bets.
    no_bets: bool
