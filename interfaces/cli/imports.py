"""Importing lists from spreadsheets."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, BinaryIO, get_args

import click

from ...application import BadInput
from ...application.commands import Approve
from ...application.commands.exclusions import MAX_LISTED
from ...application.commands.imports import MAX_CUSTOMERS
from ...application.moving_in.progress import watching
from ...application.plurals import counted
from ...domain.accounts.imports import THE_IMPORTS
from ..exports.columns import harmless
from ..imports.customers import CUSTOMERS, import_customers
from ..imports.exclusions import EXCLUSIONS, import_exclusions
from ..spreadsheets.list_kinds import DateOrder, ListKind, ListOptions
from ..spreadsheets.sheet import MAX_BYTES
from . import options
from .main import BAD_INPUT, FOUND_SOMETHING
from .options import F
from .printing import print_lines, print_view, progress_bar, say


def _roles(_: click.Context, option: click.Option, given: Iterable[str]) -> list[tuple[str, str]]:
    pairs = [pair.partition("=") for pair in given]
    if not all(equals for _, equals, _ in pairs):
        raise click.BadParameter("write it as ROLE=HEADER")
    return [(role.strip().replace("-", "_"), header) for role, _, header in pairs]


def list_options(kind: ListKind) -> Callable[[F], F]:
    """FILE, ``--dry-run``, ``--format``, and an option for each field of ListOptions."""
    roles = ", ".join(column.role for column in kind.columns)
    decorators = (
        click.argument("file", type=click.File("rb")),
        click.option("--dry-run", is_flag=True, help="Show what it would do, and store nothing."),
        click.option(
            "--column",
            "columns",
            multiple=True,
            metavar="ROLE=HEADER",
            callback=_roles,
            help=f"#3 is the third column. The roles: {roles}.",
        ),
        click.option("--ignore-column", "ignore", multiple=True, metavar="HEADER"),
        click.option("--date-order", type=click.Choice(get_args(DateOrder)), help="For 01/02/80."),
        click.option("--decimal-mark", type=click.Choice([".", ","]), help="For 1.250."),
        click.option("--encoding", help="Such as cp1252. Without it, detected."),
        click.option("--sheet", help="Where a workbook holds several lists."),
        options.venue_option,
        options.token_option,
        options.format_option("text", "json"),
    )

    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def report(result: Mapping[str, Any], form: str, summary: Iterable[str]) -> None:
    if form == "json":
        click.echo(json.dumps(result, indent=2))
    else:
        print_lines(map(harmless, (*_reading(result), *summary)))


def _reading(result: Mapping[str, Any]) -> Iterator[str]:
    yield f"Read as {result['format']}."
    taken = result["columns"] | {"not used": result["ignored_columns"]}
    yield from (f"  {role:<17} {', '.join(names)}" for role, names in taken.items() if names)
    yield from result["notes"]
    yield ""
    yield from (f"Row {bad['row']}: {bad['problem']}." for bad in result["bad_rows"])


def stop(cause: str, *, dry_run: bool) -> None:
    """Finding a fault is a dry run's job. For an import it is bad input."""
    say(f"croupier: {cause}; nothing was imported")
    sys.exit(FOUND_SOMETHING if dry_run else BAD_INPUT)


@click.command("import", epilog=f"At most {MAX_BYTES // 10**6} MB and {MAX_CUSTOMERS:,} customers.")
@click.option(
    "--control-total", required=True, help="The balances less the debts, by the old system."
)
@list_options(CUSTOMERS)
def import_accounts(
    file: BinaryIO, control_total: str, dry_run: bool, form: str, **how: Any
) -> None:
    """Ask to open the accounts in a CSV or xlsx file, with balances, debts and exclusions.

    A second person approves the whole file. Roles: cashier.
    """
    session, data = options.sign_in(options.open_casino()), file.read(MAX_BYTES + 1)
    with progress_bar("Checking rows") as progress, watching(progress):
        result = import_customers(session, data, control_total, ListOptions(**how), dry_run=dry_run)
    summary = (
        f"{counted(result['customers'], 'customer')}, {result['excluded']:,} of them excluded.",
        f"Balances of {result['balances']} less debts of {result['debts']} "
        f"come to {result['total']}.",
    )
    report(result, form, summary)
    if bad_rows := {bad["row"] for bad in result["bad_rows"]}:
        stop(counted(len(bad_rows), "bad row"), dry_run=dry_run)
    elif not result["total_agrees"]:
        cause = f"the file comes to {result['total']}, but the control total is"
        stop(f"{cause} {result['control_total']}", dry_run=dry_run)
    elif dry_run:
        say("Every row is good, and the control total agrees. Nothing was stored.")
    else:
        say(f"It waits for a second person: croupier account approve-import {result['correction']}")


@click.command("approve-import")
@click.argument("correction")
@options.venue_option
@options.token_option
@options.format_option("text", "json")
def approve_import(correction: str, form: str) -> None:
    """Like `correction approve`, with a progress bar. Roles: compliance, supervisor."""
    command = Approve(correction=correction)
    if command.correction.partition(".")[0] != THE_IMPORTS:
        raise BadInput("bad_request", f"an import's request is named like {THE_IMPORTS}.1")
    session = options.sign_in(options.open_casino())
    with progress_bar("Opening accounts") as progress, watching(progress):
        reply = session.do(command)
    print_view(reply, form)


@click.command("import", epilog=f"At most {MAX_BYTES // 10**6} MB and {MAX_LISTED:,} people.")
@click.option("--list-name", help="Which list it is, where a venue loads several.")
@list_options(EXCLUSIONS)
def import_list(
    file: BinaryIO, list_name: str | None, dry_run: bool, form: str, **how: Any
) -> None:
    """Load a regulator's whole list from a CSV or xlsx file with names and birth dates.

    Additions apply at once, and removals wait for compliance. Roles: compliance.
    """
    session, data = options.sign_in(options.open_casino()), file.read(MAX_BYTES + 1)
    with progress_bar("Comparing with the register"):
        result = import_exclusions(
            session, data, ListOptions(**how), list_name=list_name, dry_run=dry_run
        )
    report(result, form, () if result["bad_rows"] else _changes(result))
    if bad_rows := {bad["row"] for bad in result["bad_rows"]}:
        stop(counted(len(bad_rows), "bad row"), dry_run=dry_run)
    elif dry_run:
        say("This was a dry run. Nothing was stored.")
    elif result["removed"]:
        say("The removals wait for compliance: croupier exclusion list --status due")


def _changes(result: Mapping[str, Any]) -> Iterator[str]:
    for what, verb in (("added", "Add"), ("changed", "Change"), ("removed", "Remove")):
        for one in result["people"][what]:
            until = f"until {one['ends']}" if one["ends"] else "for life"
            known_by = one["birth_date"] or one["document"]
            who = (one["entry"], one["full_name"], *one["aliases"], known_by, until)
            yield f"{verb:<7} {', '.join(filter(None, who))}"
    yield (
        "{added:,} added, {changed:,} changed, {removed:,} marked for removal, "
        "{unchanged:,} unchanged."
    ).format_map(result)
    if result["matched"]:
        yield f"Likely matches, for compliance to decide: {', '.join(result['matched'])}."
