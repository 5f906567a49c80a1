"""A stretch of the log that can be checked by itself: some whole gaming days."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from ....domain.days.day import DayEnded
from ....domain.refusal import NotFound
from ...days.closings import Closing, Closings


@dataclass(frozen=True)
class Stretch:
    #: The closing that it goes on from. None at the start of the log.
    start: Closing | None = None
    #: The closings of its own days, in order.
    closings: list[Closing] = field(default_factory=list)
    #: The position of its last event. None for the end of the log.
    last: int | None = None
    #: No later stretch of the same verification follows it.
    is_final: bool = True

    @property
    def before(self) -> DayEnded | None:
        return self.start.ended if self.start else None

    @property
    def after(self) -> int | None:
        """The position of the last event before it."""
        return self.start.ended.last_event if self.start else None

    @property
    def is_whole_log(self) -> bool:
        return self.start is None and self.last is None

    def holds(self, position: int) -> bool:
        return (self.after is None or position > self.after) and (
            self.last is None or position <= self.last
        )

    def split(self, least_events: int) -> list["Stretch"]:
        """Shorter ones that each have at least so many events, except perhaps the last."""
        parts, start, taken = [], self.start, 0
        for number, closing in enumerate(self.closings, 1):
            ended = closing.ended
            is_long = ended.size - (start.ended.size if start else 0) >= least_events
            is_inside = self.holds(ended.last_event) and self.holds(ended.last_event + 1)
            if (
                is_long
                and is_inside
                and ended.last_event > (start.ended.last_event if start else 0)
            ):
                parts.append(Stretch(start, self.closings[taken:number], ended.last_event, False))
                start, taken = closing, number
        return [*parts, Stretch(start, self.closings[taken:], self.last)]


def join(parts: list[Stretch]) -> Stretch:
    closings = [closing for part in parts for closing in part.closings]
    return Stretch(parts[0].start, closings, parts[-1].last)


def stretch_of(closings: Closings, first: date | None, last: date | None) -> tuple[Stretch, int]:
    """The shortest that covers these days, and how many of its events come before the first.

    Where the day before has not been ended, it starts from the last that has.
    """
    start = closings.latest(first - timedelta(days=1)) if first else None
    since = start.ended.day + timedelta(days=1) if start else date.min
    own = closings.between(since, last or date.max)
    is_first_of_venue = bool(own) and own[0].ended.day == first and own[0].ended.previous is None
    has_gap = first is not None and (since < first if start else not is_first_of_venue)
    runs = []
    if has_gap or (last and not (own and own[-1].ended.day == last)):
        runs = closings.runs_after(start.ended if start else None)
    if (
        first
        and runs
        and not runs[0].day <= first <= runs[-1].day
        and (not start or first > runs[-1].day)
    ):
        raise NotFound("unknown_day", f"the log has no gaming day {first}")
    earlier = sum(run.events for run in runs if first and run.day < first)
    if last is None or (runs and last >= runs[-1].day):
        return Stretch(start, own), earlier
    ends = [run.last_event for run in runs if run.day <= last]
    ends += [closing.ended.last_event for closing in (*filter(None, [start]), *own[-1:])]
    return Stretch(start, own, max(ends)), earlier
