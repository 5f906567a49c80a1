"""Day packs on the command line: checking them, replaying from them, and their ledger."""

import csv
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...application.proof.day_packs import reading
from ...application.proof.day_packs.check import CheckedPacks, open_day_packs
from ...application.queries.views import View
from ...application.replies.replays import Replay
from ...application.reports.ledger import LEDGER
from ..exports import text
from ..exports.columns import aligned, harmless
from ..exports.formats import as_text
from .main import FOUND_SOMETHING
from .printing import output, progress_bar, say
from .verify import result_lines


@contextmanager
def _opened(files: Sequence[Path], key: str, policy: str | None) -> Iterator[CheckedPacks]:
    """Packs that fail are still read if their events are proved. The command then exits 1."""
    with ExitStack() as stack:
        with progress_bar("Verifying") as progress:
            packs = stack.enter_context(
                open_day_packs(files, key, progress=progress, policy=policy)
            )
        for finding in packs.report.findings.listed:
            say(harmless(f"The packs FAIL. {finding.code}: {finding.message}"))
        for note in packs.report.notes.listed:
            if note.code == "witnessed":
                say(harmless(f"{note.code}: {note.message}"))
        if packs.store:
            yield packs
    if packs.report.findings.count:
        sys.exit(FOUND_SOMETHING)


@contextmanager
def replayed(files: Sequence[Path], key: str, coup: str, policy: str | None) -> Iterator[Replay]:
    with _opened(files, key, policy) as packs:
        story = reading.replay(packs, coup)
        last_day = packs.sources[-1].pack.manifest.days[-1]
        say(f"These packs end with {last_day}. For a later correction, give later packs.")
        yield story


def write_ledger(
    files: Sequence[Path], key: str, form: str, path: Path | None, policy: str | None
) -> None:
    with _opened(files, key, policy) as packs, output(path) as out, as_text(out) as file:
        rows = reading.ledger(packs)
        if form == "csv":
            writer, columns = csv.writer(file), LEDGER.columns
            writer.writerow(column.name for column in columns)
            writer.writerows([text.csv_cell(c, row[c.name]) for c in columns] for row in rows)
        else:
            (text.write_json if form == "json" else text.write_jsonl)(rows, file)


def checked(files: Sequence[Path], key: str, kept: str | None, policy: str | None) -> View:
    with (
        progress_bar("Verifying") as progress,
        open_day_packs(files, key, kept, progress=progress, policy=policy) as packs,
    ):
        return packs.view()


def told(result: View) -> Iterator[str]:
    yield from result_lines(result, simulation=result["simulation"])
    if result["days"]:
        yield ""
        rows = ([day["day"], f"{day['events']:,}", day["status"]] for day in result["days"])
        yield from aligned(("Day", "Events", "Status"), rows, {1})
