"""What one command reads and records while it is decided."""

import secrets
from collections.abc import Callable
from datetime import date, datetime
from typing import Any, TypeVar, cast

from ...domain import linked_events
from ...domain.cards import Card
from ...domain.events import Aggregate, Event, Posting
from ...domain.refusal import Refusal
from ...domain.table.session import TableSession
from ...domain.table.state import Table
from ...domain.venue import slips, venue
from ...domain.venue.access import Access, AccessRecorded, Activity
from ...domain.venue.controls import THE_CONTROLS, Controls, VenueControls
from ...infrastructure.crypto.keys import MissingKey
from ...infrastructure.postgres import texts
from ..auth.tokens import Actor, Denied
from ..context import SOFTWARE, Context

A = TypeVar("A", bound=Aggregate)

#: Who may act at a table only while assigned to it.
_DEALER_ONLY = frozenset({"dealer"})

#: From this many, looking each new id up in the log takes noticeable time.
MANY_NEW = 100


class UnitOfWork:
    def __init__(
        self,
        context: Context,
        load: Callable[[type[Any], str], Any],
        actor: Actor,
        command_id: str,
        received: datetime,
        day: date,
        idempotency_key: str = "",
    ) -> None:
        self.context = context
        self.money = context.money
        self.actor = actor
        self.command_id = command_id
        self.received = received
        self.day = day
        self.idempotency_key = idempotency_key
        self.events: list[tuple[Aggregate, int, Event]] = []
        self.texts: list[texts.Text] = []
        #: The hashes of texts to delete in the same save.
        self.erased: list[str] = []
        self._load = load
        self._new: dict[str, Any] = {}

    def load(self, kind: type[A], name: str) -> A:
        """The save will check that the aggregate has not changed since."""
        made = self._new and self._new.get(kind.stream_of(name))
        aggregate: A = made or self._load(kind, name)
        return aggregate

    def loader_of_new(self, kind: type[A], how_many: int) -> Callable[[str], A]:
        """Loads the aggregates of ids that this command issues.

        Very many are not looked up in the log, unless a quarantined row might lie in one's stream.
        The cache then does not hold them, so only a command with ``reads_store`` may use this.
        """

        def new(name: str) -> A:
            aggregate = self._new[kind.stream_of(name)] = kind(name=name)
            return aggregate

        if how_many >= MANY_NEW:
            quarantined = self.context.store.quarantined
            quarantined.refresh()
            if not quarantined.orders:
                return new
        return lambda name: self.load(kind, name)

    @property
    def controls(self) -> Controls:
        return self.load(VenueControls, THE_CONTROLS).controls

    def find(self, kind: type[A], name: str) -> A:
        aggregate = self.load(kind, name)
        if not aggregate.exists:
            raise Refusal(f"unknown_{kind.kind}", f"there is no {kind.kind} {name}")
        return aggregate

    def record(self, aggregate: Aggregate, event: Event) -> None:
        """Apply an event, and tell the other aggregates that it concerns."""
        notices = list(linked_events.notices(aggregate, event))
        self._apply(aggregate, event)
        for kind, name, notice in notices:
            other = self.load(kind, name)
            self._apply(other, notice)
            # The decision has checked this on its own copy of the balance.
            if getattr(other, "balance", 0) < 0 or getattr(other, "debt", 0) < 0:
                raise ArithmeticError(f"{event.topic} would take {other.stream} below zero")
        self.use_slip(event)

    def use_slip(self, event: Event) -> None:
        """Mark a transfer's reference as used, if it has one that must be unique."""
        if (slip_name := slips.slip_of(event)) and self.controls.unique_references:
            slip = self.load(slips.Slip, slip_name)
            self._apply(slip, slips.use(slip, cast(Posting, event).transfer))

    def free_slip(self, reversed_posting: Posting) -> None:
        """Let the reference of a transfer that has been reversed be keyed again."""
        if name := slips.slip_of(reversed_posting):
            slip = self.load(slips.Slip, name)
            if slip.transfer == reversed_posting.transfer:
                self._apply(slip, slips.SlipFreed(transfer=slip.transfer))

    def _apply(self, aggregate: Aggregate, event: Event) -> None:
        self.events.append((aggregate, aggregate.version + 1, event))
        event.apply(aggregate)
        aggregate.version += 1

    def next_id(self, series: venue.Series) -> str:
        register = self.load(venue.Register, series)
        issued = venue.next_id(series, register)
        self.record(register, issued)
        return issued.id

    def keep(self, kind: texts.Kind, subject: str, content: str) -> str:
        """Store erasable text, and return the hash that stands for it in events."""
        self.texts.append(texts.salted(kind, subject, content))
        return self.texts[-1].hash

    def note_access(self, activity: Activity, subject: str, login: str | None = None) -> None:
        event = AccessRecorded(activity=activity, subject=subject, login=login)
        self.record(Access(name=secrets.token_hex(16)), event)

    def card_at(self, table: Table, position: int) -> Card:
        return self.context.seeds.card_at(table.name, table.live_shoe, position)

    def table_session(self, name: str) -> TableSession:
        """An existing table, at which the actor may act."""
        table = self.find(Table, name)
        on_floor = self.actor.roles & {"dealer", "supervisor"}
        if on_floor == _DEALER_ONLY and table.dealer != self.actor.name:
            raise Denied("not_the_dealer", f"{self.actor.name} is not the dealer at {name}")
        return LiveTableSession(self, table)


class LiveTableSession(TableSession):
    def __init__(self, work: UnitOfWork, table: Table) -> None:
        super().__init__(table, work.money, SOFTWARE)
        self._work = work
        #: By shoe number, so that one command never gets two answers.
        self._lost: dict[int, bool] = {}

    def record(self, event: Event) -> None:
        self._work.record(self.table, event)

    def card_at(self, position: int) -> Card:
        return self._work.card_at(self.table, position)

    def seed_is_lost(self) -> bool:
        shoe, seeds = self.table.shoe, self._work.context.seeds
        if shoe is None or shoe.physical:
            return False
        if shoe.number not in self._lost:
            try:
                seed = seeds.open_unless_lost(self.table.name, shoe.number, shoe.sealed_seed)
                self._lost[shoe.number] = seed is None
            except MissingKey:
                # Another host may have the key. Whatever needs the seed here will be refused.
                self._lost[shoe.number] = False
        return self._lost[shoe.number]

    def seed(self) -> str:
        shoe = self.table.live_shoe
        return self._work.context.seeds.open(self.table.name, shoe.number, shoe.sealed_seed).hex()
