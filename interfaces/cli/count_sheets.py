"""Importing the count room's spreadsheet."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

import click

from ...application.commands.count_sheets import MAX_COUNTS
from ...application.plurals import counted
from ..imports.counts import COUNTS, STATUS_WORDS, import_counts
from ..spreadsheets.list_kinds import ListOptions
from ..spreadsheets.sheet import MAX_BYTES
from . import options
from .acting import Acting
from .imports import list_options, report, stop
from .printing import say

count = Acting("count", help="Import a count sheet; amend an agreed count.")


@count.command("import", epilog=f"At most {MAX_BYTES // 10**6} MB and {MAX_COUNTS:,} counts.")
@click.option("--day", help="The gaming day: YYYY-MM-DD. Needed unless each row has its own.")
@list_options(COUNTS)
def import_sheet(file: BinaryIO, day: str | None, dry_run: bool, form: str, **how: Any) -> None:
    """Record a CSV or xlsx file of tables, closers and drops as your count.

    Each table's count stands when a second person sends the same.
    Roles: cashier, dealer, supervisor.
    """
    session, data = options.sign_in(options.open_casino()), file.read(MAX_BYTES + 1)
    result = import_counts(session, data, day, ListOptions(**how), dry_run=dry_run)
    report(result, form, _lines(result))
    statuses = Counter(one["status"] for one in result["counts"])
    if bad_rows := {bad["row"] for bad in result["bad_rows"]}:
        stop(counted(len(bad_rows), "bad row"), dry_run=dry_run)
    elif dry_run:
        say("Every row is good. No count was recorded.")
    else:
        say(
            f"{'Recorded' if result['status'] == 'recorded' else 'Nothing was new'}: "
            f"{statuses['agreed']} agreed, {statuses['waiting']} waiting for a second person, "
            f"{statuses['differs']} to count again."
        )


def _lines(result: Mapping[str, Any]) -> Iterator[str]:
    yield f"{'Table':<16} {'Day':<10} {'Closer':>14} {'Drop':>14}"
    for one in result["counts"]:
        figures = "{table:<16} {day} {closer:>14} {drop:>14}".format_map(one)
        yield f"{figures}  {STATUS_WORDS[one['status']]}"
