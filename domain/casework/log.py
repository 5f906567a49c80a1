"""The events with which the casework log keeps its own order."""

from dataclasses import dataclass

from ..events import Aggregate, Event

THE_CHAIN = "main"


@dataclass(kw_only=True)
class Chain(Aggregate):
    kind = "chain"


class SaveChained(Event):
    """The last event of every save. With it, no earlier event can be removed or moved unseen."""

    topic = "chain.save_chained"

    #: The hash of the digest before, and of this save's other events.
    digest: str


@dataclass(kw_only=True)
class Series(Aggregate):
    """The ids that start with one prefix. The venue's own series never move for casework."""

    kind = "series"


class NumberIssued(Event):
    """The number is the event's version."""

    topic = "series.number_issued"
