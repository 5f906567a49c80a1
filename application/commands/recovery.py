"""Getting back into a venue whose administrators all have no token left."""

from ...domain.refusal import Refusal
from ...domain.venue.credentials import Credentials
from ...domain.venue.staff import Staff
from ...domain.venue.venue import Register
from ..context import wall_clock
from ..replies.staff import StoredNewStaff
from ..writing.unit_of_work import UnitOfWork
from .staff import AddStaff


class RecoverVenue(AddStaff):
    """Add an administrator, as whoever holds the venue's keys."""

    name = "venue.recover"
    roles = frozenset()

    def decide(self, work: UnitOfWork) -> StoredNewStaff:
        for number in range(1, work.load(Register, "staff").issued + 1):
            person = work.load(Staff, f"S{number}")
            tokens = work.load(Credentials, person.name).tokens.values()
            if "administrator" in person.roles and any(t.expires > wall_clock() for t in tokens):
                raise Refusal("administrator_exists", f"{person.name} has a live token; ask them")
        return super().decide(work)
