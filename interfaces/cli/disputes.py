"""Disputes, whose commands come from the models. Adds ``notice`` to the ``correction`` group."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ...application import BadInput
from ...application.queries.disputes import DisputeFilters
from ..exports.disputes import PdfFile, export_dispute, export_notices
from . import printing
from .acting import Acting
from .cases import brief, correction
from .options import format_option, given, open_casino, request_options, token_option, venue_option
from .printing import print_view, print_views, say

dispute = Acting("dispute", help="Open, note, list and decide disputes.")


@dispute.command("list", params=request_options(DisputeFilters, skip=["dispute"]))
@click.option("--all", "everything", is_flag=True, help="Decided ones too.")
@venue_option
@format_option("table", "json", "jsonl")
def list_disputes(form: str, everything: bool, **filters: Any) -> None:
    """List the open disputes."""
    found = open_casino().disputes(**({} if everything else {"status": "open"}) | given(filters))
    shown = ("dispute", "coup", "customer", "status", "claimed", "opened", "opened_by")
    print_views(brief(found, form, *shown, "due", "overdue", "note"), form, "No dispute matches.")


@dispute.command("show")
@click.argument("name", metavar="DISPUTE")
@venue_option
@format_option("text", "json")
def show_dispute(name: str, form: str) -> None:
    """Show a dispute, with its notes and corrections."""
    file = open_casino().dispute(name)
    form_of_list = "table" if form == "text" else form
    corrections = brief(file["corrections"], form_of_list, "correction", "status", "changes")
    print_view({**file, "corrections": corrections}, form)


output_option = click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True),
    help="A file to write, or - for standard output. Default: a name in this folder.",
)


def write_pdf(output: Path | None, export: Callable[[], PdfFile]) -> None:
    if output == Path("-") and sys.stdout.isatty():
        raise BadInput("bad_output", "give a file for pdf with --output")
    file = export()
    output = output or Path(file.name)
    with printing.output(output) as out:
        out.write(file.content)
    if output != Path("-"):
        say(f"Wrote {output}")


@dispute.command("statement")
@click.argument("name", metavar="DISPUTE")
@click.option("--for-customer", is_flag=True, help="Leave out everyone else, and internal notes.")
@venue_option
@token_option
@format_option("pdf", "json")
@output_option
def write_statement(name: str, for_customer: bool, form: str, output: Path | None) -> None:
    """Write a dispute's money, coups, corrections and decision as a PDF, or print them as JSON."""
    if form == "pdf":
        write_pdf(output, lambda: export_dispute(open_casino(), name, for_customer=for_customer))
    elif output:
        raise BadInput("bad_output", "--output is for pdf; json goes to standard output")
    else:
        print_view(open_casino().dispute_statement(name, for_customer=for_customer), form)


@correction.command("notice")
@click.argument("name", metavar="CORRECTION")
@click.option("--customer", help="Only this customer's notice.")
@venue_option
@token_option
@output_option
def write_notices(name: str, customer: str | None, output: Path | None) -> None:
    """Write a PDF with a notice for each customer whose money a correction moved."""
    write_pdf(output, lambda: export_notices(open_casino(), name, customer))
