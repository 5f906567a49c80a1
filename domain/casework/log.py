"""The events with which the casework log keeps its own order."""

from dataclasses import dataclass, field

from ..events import Aggregate, Event

THE_CHAIN = THE_LOSSES = "main"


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


@dataclass(kw_only=True)
class Losses(Aggregate):
    kind = "losses"

    #: The checkpoints that the log was found not to hold, and that nobody has explained.
    unexplained: list[str] = field(default_factory=list)


class LossNoticed(Event):
    """A host had kept this checkpoint, and the log does not hold it."""

    topic = "losses.loss_noticed"

    checkpoint: str

    def apply(self, losses: Losses) -> None:
        losses.unexplained.append(self.checkpoint)


class LossExplained(Event):
    """An officer has said why the losses noticed so far happened."""

    topic = "losses.loss_explained"

    reason: str

    def apply(self, losses: Losses) -> None:
        losses.unexplained.clear()
