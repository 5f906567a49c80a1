"""Gaming days, which start at the venue's cut-off and may last 23, 24 or 25 hours."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


@dataclass(frozen=True, slots=True)
class Calendar:
    zone: ZoneInfo
    cutoff: time

    def start_of(self, day: date) -> datetime:
        """The day's first instant. A cut-off that the clocks repeat counts the first time."""
        return datetime.combine(day, self.cutoff, self.zone).astimezone(UTC)

    def day_of(self, moment: datetime) -> date:
        # Compare instants, not wall clocks, or a repeated hour would go back a day.
        day = moment.astimezone(self.zone).date()
        while moment < self.start_of(day):
            day -= timedelta(days=1)
        return day

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone)

    def instants(self, wall: datetime) -> list[datetime]:
        """What a reading of the local clock can mean: two instants when the clocks change."""
        folds = (wall.replace(tzinfo=self.zone, fold=fold) for fold in (0, 1))
        return sorted({moment.astimezone(UTC) for moment in folds})

    def instants_in(self, day: date, clock: time) -> list[datetime]:
        """When the local clock read ``clock`` during a gaming day."""
        on = day if clock >= self.cutoff else day + timedelta(days=1)
        return self.instants(datetime.combine(on, clock))
