"""The groups for guests and for chips at the cage. Their commands come from the models."""

import click

from .acting import Acting
from .options import format_option, open_casino, venue_option
from .printing import print_view

guest = Acting("guest", help="Show and identify people who play with no account.")
chips = Acting("chips", help="Redeem and sell chips at the cage.")


@guest.command("show")
@click.argument("name", metavar="GUEST")
@venue_option
@format_option("text", "json")
def show_guest(name: str, form: str) -> None:
    """Show a guest's description, tables and identifications."""
    print_view(open_casino().guest(name), form)
