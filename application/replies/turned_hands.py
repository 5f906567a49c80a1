"""The reply to turning a hand of physical cards."""

from .play import TableReply


class TurnedHandReply(TableReply):
    """`impossible` is true if the decks cannot hold another copy of one of the two cards."""

    impossible: bool
