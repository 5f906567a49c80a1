"""Finding coups in a table's own stream, so that no correction depends on an index."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from ..events import Event, Recorded
from ..table.coup_events import CoupEnded, CoupOpened
from ..table.floor_events import RulesChanged
from ..table.shoe_events import ShoeRetired
from ..table.state import Table
from .coups import Played, as_played
from .events import Corrections

#: Reads a stream from one version to another, both included.
History = Callable[[str, int, int], Sequence[Recorded]]

_FIRST_PAGE, _PAGE = 32, 100


def coups_of(history: History, subject: str) -> Iterator[tuple[str, Played | None]]:
    """The id of a coup, or of each coup of a shoe, and how it was played if it was settled."""
    table, *numbers = subject.split("-")
    stream, wanted = Table.stream_of(table), tuple(map(int, numbers))
    events = (one.event for one in onward(history, stream, version_of(history, stream, wanted)))
    for event in events:
        if isinstance(event, ShoeRetired) and event.shoe >= wanted[0]:
            return
        if not isinstance(event, CoupOpened):
            continue
        if (event.shoe, event.number)[: len(wanted)] != wanted:
            return
        [rules] = (one.event for one in history(stream, event.rules_version, event.rules_version))
        if not isinstance(rules, RulesChanged):
            raise LookupError(f"{event.coup} names no rules")
        yield event.coup, as_played(event, rules.rules, _to_the_end(events))


def _to_the_end(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        yield event
        if isinstance(event, CoupEnded):
            return


def corrections_from(name: str, events: Iterable[Recorded]) -> Corrections:
    """The state of a subject's corrections. Events of other streams are passed over."""
    file = Corrections(name=name)
    for recorded in events:
        if recorded.stream == file.stream:
            file.fold(recorded)
    return file


def version_of(history: History, stream: str, wanted: tuple[int, ...]) -> int:
    """A version from which the next coup to open is the first of this shoe, or shoe and number.

    Coups open in order, so a binary search finds it without an index or a long read.
    """

    def is_reached(version: int) -> bool:
        events = (recorded.event for recorded in onward(history, stream, version))
        opened = next((event for event in events if isinstance(event, CoupOpened)), None)
        return opened is None or (opened.shoe, opened.number) >= wanted

    beyond = 1
    while not is_reached(beyond):
        beyond *= 4
    return bisect_left(range(beyond), True, lo=1, key=is_reached)


def onward(history: History, stream: str, first: int) -> Iterator[Recorded]:
    """The first page is small, since a search reads only as far as the next coup."""
    yield from history(stream, first, first + _FIRST_PAGE - 1)
    for start in count(first + _FIRST_PAGE, _PAGE):
        page = history(stream, start, start + _PAGE - 1)
        if not page:
            return
        yield from page
