"""`croupier marker`. The commands that change anything come from the models."""

import click

from ...application.queries.views import View
from .acting import Acting
from .options import format_option, open_casino, venue_option
from .printing import print_view, print_views

marker = Acting("marker", help="Credit lines; issue, repay and reverse markers.")


@marker.command("show")
@click.argument("customer")
@venue_option
@format_option("text", "json")
def show_credit(customer: str, form: str) -> None:
    """Show a customer's credit line, and their outstanding markers."""
    credit: View = open_casino().credit(customer)
    if form == "json":
        print_view(credit, form)
        return
    print_view(
        {name: credit[name] for name in ("customer", "credit_line", "owed", "available")}, form
    )
    click.echo()
    print_views(credit["outstanding"], "table", "No marker is outstanding.")
