"""The venue's date. A run starts some days ago, and ends today."""

from datetime import UTC, date, datetime, timedelta
from pathlib import Path

#: The file that set_clock.py reads, in the run's folder.
BEHIND = "days-behind"


class Calendar:
    def __init__(self, folder: Path, days: int) -> None:
        self._file, self.began = folder / BEHIND, datetime.now(UTC)
        #: Half a day from now, so that no gaming day ends of its own accord.
        self._cutoff = self.began - timedelta(hours=12)
        self._set(days)

    @property
    def cutoff(self) -> str:
        return f"{self._cutoff:%H:%M}"

    @property
    def day(self) -> date:
        return self._cutoff.date() - timedelta(days=self.behind)

    def pass_a_day(self) -> None:
        self._set(self.behind - 1)

    def _set(self, behind: int) -> None:
        self.behind, draft = behind, self._file.with_suffix(".new")
        draft.write_text(str(behind))
        draft.replace(self._file)
