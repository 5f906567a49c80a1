"""Loads the events of one coup. A replay is built from these alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from ...domain.corrections.coups import Played, as_played
from ...domain.corrections.events import Corrections
from ...domain.corrections.history import History
from ...domain.events import Event, Recorded
from ...domain.mispays.events import Mispays
from ...domain.refusal import NotFound
from ...domain.table.bank import HOUSE
from ...domain.table.coup_events import CoupEnded, CoupOpened
from ...domain.table.floor_events import CustomerJoined, RulesChanged
from ...domain.table.restatement import resume
from ...domain.table.shoe_events import ShoeLoaded, ShoeShuffled
from ...domain.table.state import Table
from ...domain.venue.venue import VenueCreated
from ...infrastructure.errors import DamagedLog
from ...infrastructure.eventstore.rows import name_event
from ...projections.coups import queries as coup_queries
from ..context import Context

E = TypeVar("E", bound=Event)

#: Small, so that little is read beyond the coup's end.
_PAGE = 100


def expect(recorded: Recorded, *kinds: type[E]) -> E:
    if not isinstance(recorded.event, kinds):
        raise DamagedLog("wrong_event", f"{name_of(recorded)} should be {kinds[0].topic}")
    return recorded.event


def history_of(context: Context) -> History:
    return lambda stream, first, last: list(context.aggregates.history(stream, first - 1, last))


def name_of(recorded: Recorded) -> str:
    return name_event(recorded.position, recorded.stream, recorded.version, recorded.event.topic)


@dataclass(frozen=True)
class Dossier:
    charter: VenueCreated
    rules: Recorded
    shoe: Recorded
    #: From the end of the coup before, up to this one's opening.
    prelude: list[Recorded]
    #: From the opening to the end of the command that ended the coup.
    run: list[Recorded]
    #: Refused bets and disputed results of the coup that lie outside the prelude and the run.
    refusals: list[Recorded] = field(default_factory=list)
    retirement: Recorded | None = None
    #: The coup's stream of corrections, after the request and approval of any for its whole shoe.
    corrections: list[Recorded] = field(default_factory=list)
    #: The coup's stream of mispays.
    mispays: list[Recorded] = field(default_factory=list)

    @property
    def opened(self) -> CoupOpened:
        return expect(self.run[0], CoupOpened)

    def first(self, kind: type[Event]) -> Recorded | None:
        return next((recorded for recorded in self.run if isinstance(recorded.event, kind)), None)

    def played(self) -> Played | None:
        """None unless the coup was settled."""
        events = (recorded.event for recorded in self.run)
        return as_played(self.opened, expect(self.rules, RulesChanged).rules, events)

    def parties(self) -> list[str]:
        """Those at the table during the coup who banked, staked, called or had a bet refused."""
        coup, named = self.opened.coup, {self.opened.banker} - {HOUSE}
        named.update(place.customer for place in self.opened.places if place.stakes)
        for event in (recorded.event for recorded in (*self.prelude, *self.run, *self.refusals)):
            if getattr(event, "coup", None) == coup and (
                customer := getattr(event, "customer", None)
            ):
                named.add(customer)
        # Anybody can have a bet refused on any coup, long before it or long after.
        present = {place.customer for place in self.opened.places}
        present.update(r.event.customer for r in self.run if isinstance(r.event, CustomerJoined))
        return sorted(named & present)

    def table(self) -> Table:
        """The table just before the coup opened."""
        made: ShoeShuffled | ShoeLoaded = expect(self.shoe, ShoeShuffled, ShoeLoaded)  # type: ignore[assignment]
        return resume(self.opened, self.run[0].version, expect(self.rules, RulesChanged), made)


def gather(context: Context, coup: str, *, catch_up: bool = True) -> Dossier:
    """Find the coup in the index, then read its events from the log, which authenticates them."""
    coup = coup.strip().upper()
    reach = context.follower.catch_up() if catch_up else context.follower.reach()
    place = coup_queries.locate(context.database, coup) if coup.isprintable() else None
    if place is None:
        lag = f", as far as event {reach.position} of {reach.head}" if reach.is_behind else ""
        raise NotFound(
            "unknown_coup", f"there is no coup {coup[:40]!r}{lag}; `croupier coups` finds ids"
        )
    stream, aggregates = Table.stream_of(place.table_name), context.aggregates
    first = aggregates.event(stream, place.first_version)
    opened = expect(first, CoupOpened)
    if opened.coup != coup:
        raise DamagedLog("wrong_index", f"the index is wrong about {coup}; run `croupier verify`")
    run = through_the_end(aggregates.versions(stream, first.version - 1, page_size=_PAGE))
    inside = range(opened.previous_end + 1, run[-1].version + 1)
    return Dossier(
        charter=context.charter,
        rules=aggregates.event(stream, opened.rules_version),
        shoe=aggregates.event(stream, opened.shoe_version),
        prelude=list(aggregates.versions(stream, opened.previous_end, first.version - 1)),
        run=run,
        refusals=[aggregates.event(stream, at) for at in place.refusals if at not in inside],
        retirement=aggregates.event(stream, at) if (at := place.retired_version) else None,
        corrections=corrections_of(aggregates.history, coup),
        mispays=list(aggregates.history(Mispays.stream_of(coup))),
    )


def corrections_of(history: Callable[[str], Iterable[Recorded]], coup: str) -> list[Recorded]:
    own = list(history(Corrections.stream_of(coup)))
    named = {getattr(recorded.event, "correction", None) for recorded in own}
    of_shoe = history(Corrections.stream_of(coup.rpartition("-")[0])) if own else ()
    return [one for one in of_shoe if getattr(one.event, "correction", None) in named] + own


def through_the_end(events: Iterable[Recorded]) -> list[Recorded]:
    """As far as the last event of the command that ends the coup."""
    run: list[Recorded] = []
    ended = False
    try:
        for recorded in events:
            if ended and recorded.command != run[-1].command:
                break
            ended = ended or isinstance(recorded.event, CoupEnded)
            run.append(recorded)
    except DamagedLog as error:
        # A row with a bad tag after the coup's end does not stop it from being told.
        if not ended or error.code != "bad_tag":
            raise
    return run
