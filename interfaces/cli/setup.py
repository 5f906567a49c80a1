"""Setting up: venues and the database."""

from typing import Any

import click

from ...application import Casino, venues
from ...application.commands.recovery import RecoverVenue
from ...domain.venue.controls import PRESETS
from ...infrastructure.local_cluster.cluster import PrivateCluster
from ...infrastructure.postgres.schemas import DatabaseRole
from .acting import Acting
from .options import format_option, open_casino, pairs, settings, venue_option
from .printing import print_view, print_views, print_with_controls, say

venue = Acting("venue", help="Create, list and show venues; set controls; record a loss of events.")
db = click.Group("db", help="Migrate the schema, admit logins, stop the private cluster.")


@venue.command()
@click.argument("name")
@click.option("--currency", required=True, help="An ISO 4217 code, such as EUR.")
@click.option("--currency-digits", type=int, help="Decimal places, 0 to 4. Without it, ISO 4217's.")
@click.option("--time-zone", "--timezone", "time_zone", required=True, help="Such as Europe/Paris.")
@click.option(
    "--cutoff",
    "--cut-off",
    "cutoff",
    default="06:00",
    show_default=True,
    help="When a gaming day starts.",
)
@click.option("--administrator", default="Administrator", help="The first administrator's name.")
@click.option(
    "--retention-years",
    type=int,
    default=10,
    show_default=True,
    help="How long a closed account's identity is kept.",
)
@click.option("--controls", type=click.Choice(list(PRESETS)), help="Without it, there are none.")
@click.option(
    "--control",
    "overrides",
    multiple=True,
    metavar="NAME=VALUE",
    callback=pairs,
    help="A control that differs from the preset's.",
)
@click.option("--simulation", is_flag=True, help="Mark the venue, for ever, as not real.")
@format_option("text", "json")
def create(
    name: str, form: str, controls: str | None, overrides: dict[str, Any], **charter: Any
) -> None:
    """Create a venue. Its currency, time zone and cut-off never change."""
    casino, token = Casino.create(
        name, controls=({"preset": controls} if controls else {}) | overrides, **charter
    )
    with casino:
        print_with_controls(
            casino.venue() | {"administrator": casino.sign_in(token).name, "token": token}, form
        )
        say("The administrator's token is shown only this once. To act, put it in CROUPIER_TOKEN.")
        say(f"Back up {casino.context.folder}: the venue cannot run without the keys in it.")


@venue.command()
@click.option("--administrator", default="Administrator", help="The new administrator's name.")
@venue_option
@format_option("text", "json")
def recover(administrator: str, form: str) -> None:
    """Add an administrator, where none has a live token. It needs the venue's keys."""
    casino = open_casino()
    recovery = RecoverVenue(full_name=administrator, grant=("administrator",))
    print_view(casino.system.do(recovery), form)
    casino.checkpoint()


@venue.command("list")
@format_option("table", "json", "jsonl")
def list_venues(form: str) -> None:
    """List the venues in the database."""
    charters = venues.list_venues(settings())
    print_views((charter.model_dump(mode="json") for charter in charters), form, "No venues yet.")


@venue.command()
@venue_option
@format_option("text", "json")
def show(form: str) -> None:
    """Show what a venue's first event fixed, its controls, and what they leave open."""
    print_with_controls(open_casino(keyless=True).venue(), form)


@db.command()
@venue_option
def migrate() -> None:
    """Bring the schema of every venue up to date, and mend what has been altered in it."""
    applied = venues.migrate(settings())
    for schema, names in applied.items():
        say(f"{schema}: {'applied ' + ', '.join(names) if names else 'up to date'}")
    if not applied:
        say("The database is ready. It holds no venue yet.")


@db.command()
@click.argument("login")
@click.option("--role", type=click.Choice(["application", "auditor", "casework"]), required=True)
@click.option("--all-venues", is_flag=True, help="Admit it to every venue in the database.")
@venue_option
def admit(login: str, role: DatabaseRole, all_venues: bool) -> None:
    """Give an existing PostgreSQL login one of the venue's roles."""
    given = settings()
    if all_venues and given.venue:
        raise click.UsageError("--all-venues cannot go with --venue or CROUPIER_VENUE")
    names = [charter.name for charter in venues.list_venues(given)] if all_venues else []
    for one in [given.model_copy(update={"venue": name}) for name in names] or [given]:
        say(f"{login} is now a member of {venues.admit(one, role, login)}.")


@db.command()
def url() -> None:
    """Print the private cluster's URL, for psql or a BI tool."""
    click.echo(PrivateCluster(settings().home).start())


@db.command()
def stop() -> None:
    """Stop the private cluster."""
    stopped = PrivateCluster(settings().home).stop()
    say("The private cluster has stopped." if stopped else "The private cluster was not running.")
