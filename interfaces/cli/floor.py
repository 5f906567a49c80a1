"""The groups that run the floor, and their queries. Their commands come from the models."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime

import click

from ...application import Casino
from ...application.queries.filters import read_instant
from ...application.queries.views import View
from . import options
from .acting import Acting
from .imports import approve_import, import_accounts
from .main import FOUND_SOMETHING
from .options import format_option, open_casino, venue_option
from .printing import print_lines, print_view, print_views, print_with_history
from .shoe_text import shoe_lines

staff = Acting("staff", help="Members of staff, their roles and tokens.")
account = Acting("account", help="Customers' accounts, and the cage.")
table = Acting("table", help="Open, staff, show and close tables; seat customers.")
bank = Acting("bank", help="Show a bank, and move money in and out of it.")
shoe = Acting("shoe", help="Shuffle, cut, load, retire and show shoes.")
coup = Acting("coup", help="Bet, deal and settle.")

account.add_command(import_accounts)
account.add_command(approve_import)

_at = click.option("--at", "--as-of", "at", help="As of this time: 2026-03-14 23:40, local.")
_version = click.option("--version", type=click.IntRange(1, 2**62), help="As of this version.")
_one = format_option("text", "json")
_many = format_option("table", "json", "jsonl")


def _instant(casino: Casino, at: str | None) -> datetime | None:
    return read_instant(at, casino.context.calendar) if at else None


@staff.command("list")
@venue_option
@_many
def list_staff(form: str) -> None:
    """List the staff and their roles."""
    print_views(open_casino().staff(), form)


@account.command("show")
@click.argument("customer")
@venue_option
@_one
def show_account(customer: str, form: str) -> None:
    """Show an account's balance and standing."""
    print_view(open_casino().account(customer), form)


@account.command("file")
@click.argument("customer")
@venue_option
@_one
def show_customer_file(customer: str, form: str) -> None:
    """Show an account with its money at tables, its holds, exclusions and changes of identity."""
    print_with_history(open_casino().customer_file(customer), form)


@account.command("data")
@click.argument("customer")
@venue_option
def show_customer_data(customer: str) -> None:
    """Print, as JSON, the answer to a customer's request for their own data."""
    print_view(open_casino().customer_data(customer), "json")


@account.command("find")
@click.argument("words", nargs=-1)
@venue_option
@_many
def find_account(words: tuple[str, ...], form: str) -> None:
    """Find customers by name, birth date, address, document or patron number."""
    found: Sequence[View] = [dict(one) for one in open_casino().customers(" ".join(words))]
    if form == "table":
        shown = ("customer", "full_name", "birth_date", "address", "document", "patron_number")
        found = [{name: one.get(name) for name in shown} for one in found]
    print_views(found, form, "No customer matches.")


@table.command("list")
@venue_option
@_many
def list_tables(form: str) -> None:
    """List the tables."""
    casino, shown = open_casino(), ("table", "game", "preset", "status", "dealer", "coup")
    views: Iterable[View] = map(casino.table, casino.tables())
    print_views(({name: view[name] for name in shown} for view in views), form, "No tables yet.")


@table.command("show")
@click.argument("name", metavar="TABLE")
@_at
@_version
@venue_option
@_one
def show_table(name: str, at: str | None, version: int | None, form: str) -> None:
    """Show a table, now or as it was."""
    casino = open_casino()
    print_view(casino.table(name, at=_instant(casino, at), version=version), form)


@table.command()
@click.argument("name", metavar="TABLE")
@click.argument("person")
@venue_option
@_many
def allowed(name: str, person: str, form: str) -> None:
    """List what a customer or member of staff may do at a table now."""
    rows: Sequence[View] = open_casino().allowed(name, person)
    if form == "table":
        rows = [
            {"command": row["command"], "with": {k: v for k, v in row.items() if k != "command"}}
            for row in rows
        ]
    print_views(rows, form, "Nothing.")


@bank.command("show")
@click.argument("name", metavar="TABLE")
@click.option("--tenure", type=click.IntRange(1), help="Without it, the latest at that time.")
@_at
@_version
@venue_option
@_one
def show_bank(
    name: str, tenure: int | None, at: str | None, version: int | None, form: str
) -> None:
    """Show a table's bank, now or as it was. A version is one of the Bank's own."""
    casino = open_casino()
    print_view(casino.bank(name, tenure, at=_instant(casino, at), version=version), form)


@shoe.command("show")
@click.argument("name", metavar="SHOE")
@venue_option
@_one
def show_shoe(name: str, form: str) -> None:
    """Show a shoe, such as T3-12, with its roads. Exit 1 if its shuffle is proved wrong."""
    story = open_casino().shoe(name)
    if form == "json":
        print_view(story, form)
    else:
        print_lines(shoe_lines(story))
    if story["damage"]:
        click.echo(f"The record is damaged: {story['damage']}", err=True)
    if story["shuffle"]["status"] == "wrong" or story["damage"]:
        sys.exit(FOUND_SOMETHING)


@coup.command("look")
@click.argument("name", metavar="TABLE")
@venue_option
@options.token_option
@_one
def look(name: str, form: str) -> None:
    """With a customer's token, look at the cards that they hold."""
    print_view(options.sign_in(open_casino()).look(name), form)
