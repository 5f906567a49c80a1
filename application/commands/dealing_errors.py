"""Commands about dealing errors at a punto banco table with a physical shoe."""

from pydantic import Field

from ...domain.games.punto_banco import dealing_errors
from ...domain.games.punto_banco.dealing_errors import CardOverdrawn, Reading, Winner
from ...domain.table.session import TableSession
from ...domain.table.shoe_events import Entry
from ..fields import CardFace, Prose
from ..replies.dealing_errors import OverdrawReply
from ..writing.unit_of_work import UnitOfWork
from . import correcting
from .at_table import OnCoup, OnTable
from .command import FLOOR, SUPERVISOR, Answer


class RecordOverdraw(OnTable):
    """Record a card too many. By the house rule it is burned, or opens the next coup.

    One that opens the next coup is submitted with `coup.card` when it is turned.
    """

    name = "shoe.overdraw"
    reply = OverdrawReply
    roles = FLOOR

    card: CardFace | None = Field(default=None, description="Its face, only if it was exposed.")
    entry: Entry = "keyed"
    reason: Prose = "A card too many was drawn"

    def perform(self, work: UnitOfWork, session: TableSession) -> Answer:
        reason = work.keep("reason", self.table, self.reason)
        dealing_errors.overdraw(session, self.card, self.entry, reason)
        drawn = next(event for _, _, event in work.events if isinstance(event, CardOverdrawn))
        return {
            "position": drawn.position,
            "outcome": drawn.outcome,
            "no_bets": drawn.no_bets_coup is not None,
        }


class TakeBackOverdraw(OnTable):
    """Say that the latest card kept for the next coup was recorded in error."""

    name = "shoe.take-back-overdraw"
    roles = SUPERVISOR

    reason: Prose

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        dealing_errors.take_back_overdraw(session, work.keep("reason", self.table, self.reason))


class FlagShoeResult(OnCoup):
    """Record that an electronic shoe's own result differs from the table's. It moves nothing."""

    name = "coup.flag-result"
    reads_store = True
    roles = FLOOR

    winner: Winner = Field(description="What the shoe says; no_result for a forced end.")
    player_pair: bool | None = Field(default=None, description="If the shoe says.")
    banker_pair: bool | None = Field(default=None, description="If the shoe says.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        by_shoe = Reading(
            winner=self.winner, player_pair=self.player_pair, banker_pair=self.banker_pair
        )
        # Each view of a table tries this command on its present coup, so that needs no search.
        earlier = self.coup != session.table.coup_id
        found = next(correcting.coups_of(work, self.coup), None) if earlier else None
        played = found and found[1]
        if played:
            session.record(dealing_errors.late_flag(played, by_shoe))
        else:
            dealing_errors.flag_result(session, self.coup, by_shoe)
