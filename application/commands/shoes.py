"""Commands about the shoe."""

from pydantic import Field

from ...domain import shuffle
from ...domain.games import game_of
from ...domain.refusal import Refusal
from ...domain.table import physical_shoe, shoes
from ...domain.table.session import TableSession
from ...domain.table.shoe_events import Entry, ShuffledBy
from ...domain.table.state import Table
from ..fields import CardFace, OptionalPatronId, Prose, Reference, ShoeId
from ..writing.unit_of_work import UnitOfWork
from .at_table import OnTable
from .command import FLOOR, FLOOR_OR_SELF, SUPERVISOR


class Shuffle(OnTable):
    """Make a committed shoe. The answer has the commitment."""

    name = "shoe.shuffle"
    roles = FLOOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        context, table = work.context, session.table
        shoes.require_room_for_shoe(table, physical=False)
        shoe, seed = table.shoes + 1, context.chance.randbytes(shuffle.SEED_BYTES)
        commitment = shuffle.commitment(
            context.charter.venue_id, table.name, shoe, game_of(table).decks(table), seed
        )
        shoes.shuffle(session, commitment, context.seeds.seal(table.name, shoe, seed))


class Cut(OnTable):
    """Cut a committed shoe, after which any burn follows."""

    name = "shoe.cut"
    roles = FLOOR_OR_SELF

    cards: int = Field(ge=1, le=1000, description="How many cards go from front to back.")
    customer: OptionalPatronId = Field(default=None, description="Without one, the dealer cuts.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        shoes.cut(session, self.cards, self.customer)


class LoadShoe(OnTable):
    """Put a physical shoe on the table."""

    name = "shoe.load"
    roles = FLOOR

    serial: Reference
    shuffled_by: ShuffledBy
    reuses: ShoeId | None = Field(default=None, description="An earlier shoe of the same cards.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        if self.reuses:
            name, _, number = self.reuses.partition("-")
            earlier = work.load(Table, name)
            if int(number) > earlier.shoes - (earlier.shoe is not None):
                raise Refusal("unknown_shoe", f"{self.reuses} is not a retired shoe")
        physical_shoe.load_shoe(session, self.serial, self.shuffled_by, self.reuses)


class BurnCard(OnTable):
    """Burn a physical card that was drawn or exposed in error."""

    name = "shoe.burn"
    roles = FLOOR

    reason: Prose
    card: CardFace | None = Field(default=None, description="Its face, if it was seen.")
    entry: Entry = "keyed"

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        physical_shoe.burn_card(
            session, self.card, self.entry, work.keep("reason", self.table, self.reason)
        )


class ReportCutCard(OnTable):
    """Say that a physical shoe's cut card has come out."""

    name = "shoe.cut-card"
    roles = FLOOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        physical_shoe.report_cut_card(session)


class RetireShoe(OnTable):
    """Retire the shoe between coups. A committed shoe reveals its seed.

    One whose seed is lost is abandoned, even during a coup, which is then void.
    """

    name = "shoe.retire"
    roles = SUPERVISOR

    reason: Prose

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        shoes.retire(session, work.keep("reason", self.table, self.reason))
