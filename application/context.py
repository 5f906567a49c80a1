"""The one place that wires a venue's parts together."""

import random
import re
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property, partial
from importlib.metadata import version

from ..domain.refusal import BadInput
from ..domain.venue.venue import VenueCreated
from ..infrastructure.crypto.fingerprints import Fingerprints
from ..infrastructure.crypto.keys import Keyring
from ..infrastructure.crypto.note_files import NoteFiles
from ..infrastructure.crypto.seeds import SeedVault
from ..infrastructure.eventstore.recorder import Mark
from ..infrastructure.eventstore.records import Records
from ..infrastructure.eventstore.store import Store
from ..infrastructure.postgres.database import Database
from ..infrastructure.postgres.texts import Texts
from ..infrastructure.settings import Settings
from ..projections.follower import Follower
from .casework.log import CaseworkLog
from .proof.key_trials import try_key
from .queries.live_tables import LiveTables

Clock = Callable[[], datetime]

SOFTWARE = version("croupier")


def wall_clock() -> datetime:
    return datetime.now(UTC)


def check_simulation(simulation: bool, clock: Clock | None, seed: int | None) -> None:
    if not simulation and (clock is not None or seed is not None):
        raise BadInput("not_a_simulation", "only a simulation venue may set the clock or the seed")


class Context:
    """With ``keyless``, tags go unchecked and nothing can be written: an outside auditor's view."""

    def __init__(
        self,
        settings: Settings,
        url: str,
        schema: str,
        charter: VenueCreated,
        *,
        clock: Clock | None = None,
        seed: int | None = None,
        keyless: bool = False,
    ) -> None:
        check_simulation(charter.simulation, clock, seed)
        self.settings = settings
        self.charter = charter
        self.money = charter.money
        self.calendar = charter.calendar
        self.folder = settings.folder_of(charter.venue_id)
        self.database = Database(url, schema)
        self.keys = Keyring(
            self.folder / "keys",
            Fingerprints(self.database, charter.venue_id),
            partial(try_key, self.database, charter.venue_id),
        )
        self.note_files = NoteFiles(self.folder / "checkpoints")
        #: The last event that this process has sealed. Every insert proves that it is still there.
        self.sealed: Mark | None = None
        #: Adds the cosignatures that witnesses give a note within some seconds, and may give a
        #: later note. A Casino sets it.
        self.cosigned: Callable[..., str] = lambda note, seconds=0: note
        self.keyless = keyless
        self.store = Store(self.database, Records(charter.venue_id, None if keyless else self.keys))
        self.aggregates = self.store.repository
        self.seeds = SeedVault(charter.venue_id, self.keys)
        self.texts = Texts(self.database)
        self.tables = LiveTables(self.store)
        self.follower = Follower(self.store)
        self.chance = secrets.SystemRandom() if seed is None else random.Random(seed)
        self.clock = clock or wall_clock
        self.casework = CaseworkLog(self)

    @cached_property
    def login(self) -> str:
        """The PostgreSQL user, in characters that are safe to keep in the log."""
        with self.database.get_connection() as connection:
            return re.sub(r"[^A-Za-z0-9_.@-]", "_", connection.info.user)

    def may_write(self) -> bool:
        """Whether this PostgreSQL user may add to the log."""
        return bool(self.database.rows(b"SELECT has_table_privilege('events', 'INSERT')")[0][0])

    def now(self) -> datetime:
        return self.clock().astimezone(UTC)

    def local(self, time: datetime) -> str:
        """RFC 3339, with the venue's offset."""
        return self.calendar.local(time).isoformat()
