"""The exclusion register and its likely matches. Most subcommands come from the models."""

from typing import Any

import click

from ...application.exclusion.views import EntryFilters
from .acting import Acting
from .imports import import_list
from .options import format_option, given, open_casino, request_options, venue_option
from .printing import print_view, print_views, print_with_history

exclusion = Acting("exclusion", help="Keep the exclusion register, and decide likely matches.")
exclusion.add_command(import_list)

_many = format_option("table", "json", "jsonl")
_one = format_option("text", "json")


@exclusion.command("list", params=request_options(EntryFilters))
@venue_option
@_many
def list_entries(form: str, **filters: Any) -> None:
    """Search the register. Ended terms and removals that wait have --status due."""
    found: list[Any] = open_casino().exclusions(**given(filters))
    if form == "table":
        shown = ("entry", "full_name", "birth_date", "source", "start", "ends", "status")
        found = [{name: view[name] for name in shown} for view in found]
    print_views(found, form, "No entry matches.")


@exclusion.command("show")
@click.argument("entry")
@venue_option
@_one
def show_entry(entry: str, form: str) -> None:
    """Show an entry, and who did what to it."""
    print_view(open_casino().exclusion(entry), form)


def _in_a_line(identities: list[Any]) -> str:
    fields = ("full_name", "birth_date", "document")
    return "; ".join(" ".join(one[name] for name in fields if one[name]) for one in identities)


@exclusion.command("matches")
@venue_option
@_many
def list_matches(form: str) -> None:
    """List the likely matches that wait for compliance."""
    found: list[Any] = open_casino().likely_matches()
    if form == "table":
        found = [
            {
                "customer": view["customer"],
                "who": _in_a_line(view["customer_identities"]),
                "listed": view["listed"],
                "listed_as": _in_a_line(view["listed_identities"]),
                "grounds": view["grounds"].replace("_", " "),
            }
            for view in found
        ]
    print_views(found, form, "No match is waiting.")


@exclusion.command("history")
@click.argument("customer")
@venue_option
@_one
def show_history(customer: str, form: str) -> None:
    """Show a customer's holds, exclusions and matches: who, when and why."""
    casino = open_casino()
    history = casino.customer_file(customer)["history"]
    print_with_history({**casino.safeguards(customer), "history": history}, form)
