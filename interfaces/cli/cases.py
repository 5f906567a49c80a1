"""Corrections. Their commands come from the models."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from ...application.queries.cases import CorrectionFilters
from ..exports.requests import approvers_of
from .acting import Acting
from .options import format_option, given, open_casino, request_options, venue_option
from .preview_text import print_preview
from .printing import print_views

correction = Acting("correction", help="Ask for corrections; preview and approve what waits.")

_many = format_option("table", "json", "jsonl")
_one = format_option("text", "json")


def brief(
    views: Sequence[Mapping[str, Any]], form: str, *names: str
) -> Sequence[Mapping[str, Any]]:
    """A table shows only the named fields. JSON shows them all."""
    return [{name: view[name] for name in names} for view in views] if form == "table" else views


@correction.command("list", params=request_options(CorrectionFilters, skip=["correction"]))
@venue_option
@_many
def list_corrections(form: str, **filters: Any) -> None:
    """List corrections. Those that wait for approval have --status pending."""
    shown = ("correction", "action", "status", "requested", "requested_by", "decided_by", "reason")
    found = open_casino().corrections(**given(filters))
    print_views(brief(found, form, *shown), form, "No correction matches.")


@correction.command("show")
@click.argument("name", metavar="CORRECTION")
@venue_option
@_one
def show_correction(name: str, form: str) -> None:
    """Show a request: what money it moves, and what else it changes, from what to what."""
    file = open_casino().correction(name)
    approvers = " or ".join(sorted(approvers_of(file["action"])))
    is_waiting = form == "text" and file["status"] == "pending"
    print_preview({**file, "waits_for": approvers} if is_waiting else file, form)
