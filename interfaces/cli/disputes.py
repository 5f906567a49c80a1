"""Disputes. Their commands come from the models."""

from typing import Any

import click

from ...application.queries.disputes import DisputeFilters
from .acting import Acting
from .cases import brief
from .options import format_option, given, open_casino, request_options, venue_option
from .printing import print_view, print_views

dispute = Acting("dispute", help="Open, note, list and decide disputes.")


@dispute.command("list", params=request_options(DisputeFilters, skip=["dispute"]))
@click.option("--all", "everything", is_flag=True, help="Decided ones too.")
@venue_option
@format_option("table", "json", "jsonl")
def list_disputes(form: str, everything: bool, **filters: Any) -> None:
    """List the open disputes."""
    found = open_casino().disputes(**({} if everything else {"status": "open"}) | given(filters))
    shown = ("dispute", "coup", "customer", "status", "opened", "opened_by", "note")
    print_views(brief(found, form, *shown), form, "No dispute matches.")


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
