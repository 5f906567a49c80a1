"""What officers have made of each alert, and which alerts still wait for them."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from ..events import Aggregate, Event, Value
from ..refusal import Refusal

THE_QUEUE = "main"

Step = Literal["dismissed", "restored", "added_to_case", "taken_off_case"]


class SeenAlert(Value):
    """An alert as it stood when it was seen. The report works alerts out afresh each time."""

    alert: str
    #: The same for every day on which the same people do the same thing.
    pattern: str
    kind: str
    day: date
    time: datetime
    people: tuple[str, ...]
    tables: tuple[str, ...]
    #: Made by Croupier from ids and figures, so it holds no name.
    explanation: str
    #: Its money in minor units, or else its coups. If this rises, the alert has grown.
    size: int


@dataclass(kw_only=True)
class Review(Aggregate):
    """Of one alert, and named by its id."""

    kind = "review"

    #: The alert as it was last reviewed.
    seen: SeenAlert | None = None
    dismissal: "AlertDismissed | None" = None
    #: The cases that hold it, each with the alert's size when it was last added.
    cases: dict[str, int] = field(default_factory=dict)

    def covers(self, alert: SeenAlert) -> bool:
        """Whether it has been reviewed, and has not grown since."""
        dismissed = [self.dismissal.seen.size] if self.dismissal else []
        return any(size >= alert.size for size in (*dismissed, *self.cases.values()))


class AlertDismissed(Event):
    """An officer saw nothing in the alert. ``reason`` is a salted hash."""

    topic = "review.dismissed"

    seen: SeenAlert
    reason: str
    #: Every alert that the same command dismissed, with this one.
    together: tuple[str, ...]

    def apply(self, review: Review) -> None:
        review.seen, review.dismissal = self.seen, self


class AlertRestored(Event):
    """The dismissal was taken back."""

    topic = "review.restored"

    def apply(self, review: Review) -> None:
        review.dismissal = None


class AlertAddedToCase(Event):
    """A case holds the alert."""

    topic = "review.added_to_case"

    seen: SeenAlert
    case: str

    def apply(self, review: Review) -> None:
        review.seen, review.cases[self.case] = self.seen, self.seen.size


class AlertTakenOffCase(Event):
    """The case no longer holds the alert."""

    topic = "review.taken_off_case"

    case: str

    def apply(self, review: Review) -> None:
        review.cases.pop(self.case, None)


@dataclass(kw_only=True)
class Pattern(Aggregate):
    """The reviews of one pattern's alerts, in order. Its last event gives its whole state."""

    kind = "pattern"


class PatternReviewed(Event):
    """One command reviewed these alerts, or took their review back."""

    topic = "pattern.reviewed"

    step: Step
    alerts: tuple[str, ...]
    #: The latest of them.
    seen: SeenAlert
    case: str | None = None
    reason: str | None = None


@dataclass(kw_only=True)
class Queue(Aggregate):
    """Its last event gives its whole state, so no earlier one need be read."""

    kind = "queue"

    #: The last gaming day whose alerts have been taken in.
    through: date | None = None
    #: How much of the venue's log they were worked out from.
    position: int = 0
    carried: tuple[SeenAlert, ...] = ()


class QueueCarried(Event):
    """These alerts are unreviewed. Every other alert up to the day ``through`` has a review."""

    topic = "queue.carried"

    through: date | None
    position: int = 0
    alerts: tuple[SeenAlert, ...]

    def apply(self, queue: Queue) -> None:
        queue.through, queue.position, queue.carried = self.through, self.position, self.alerts


def standing_dismissal(review: Review) -> AlertDismissed:
    if review.dismissal is None:
        raise Refusal("not_dismissed", f"alert {review.name} does not stand dismissed")
    return review.dismissal
