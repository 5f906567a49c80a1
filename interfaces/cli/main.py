"""The ``croupier`` command. A subcommand's code is imported only when it runs, so help is quick."""

import gc
import os
import sys
import traceback
from importlib import import_module
from typing import NoReturn

import click

from ...domain.refusal import CroupierError
from ...infrastructure.errors import DamagedLog, Unavailable

FOUND_SOMETHING, BAD_INPUT, UNAVAILABLE, UNEXPECTED = 1, 2, 3, 4
_MOST_PLACES = 8

#: By heading: each subcommand's module, and what it does.
_SUBCOMMANDS = {
    "Start": {
        "demo": ("demo", "Play simulated customers in a venue of their own."),
        "serve": ("serve", "Run the API, the console, the projections and the sealer."),
        "venue": ("setup", "Create, list and show venues."),
        "db": ("setup", "Migrate the schema, admit logins, stop the private cluster."),
        "bench": ("bench", "Measure speed in a throwaway venue."),
        "staff": ("floor", "Members of staff, their roles and tokens."),
    },
    "Run the floor": {
        "account": ("floor", "Customers' accounts, and the cage."),
        "guest": ("guests", "Show and identify people who play with no account."),
        "chips": ("guests", "Redeem and sell chips at the cage."),
        "exclusion": ("exclusions", "The exclusion register, and likely matches."),
        "table": ("floor", "Open, staff, show and close tables; seat customers."),
        "bank": ("floor", "Show a bank, and move money in and out of it."),
        "shoe": ("floor", "Shuffle, cut, load, retire and show shoes."),
        "coup": ("floor", "Bet, deal and settle."),
        "mispay": ("mispays", "Record what a dealer really paid, and settle the difference."),
        "marker": ("markers", "Credit lines; issue, repay and reverse markers."),
        "count": ("count_sheets", "Import a count sheet; amend an agreed count."),
        "reader": ("reader", "Send an electronic shoe's cards to a table."),
    },
    "Read the record": {
        "coups": ("reading", "Find coups by table, customer, dealer, day or time."),
        "replay": ("reading", "Tell one coup from its events, and decide it again."),
        "report": ("reading", "Write a report."),
        "rebuild": ("reading", "Build the projections again from the log."),
    },
    "Prove it and put it right": {
        "day": ("day_book", "List, explain, prepare and sign gaming days; write a day's book."),
        "verify": ("verify", "Check the whole venue from its events."),
        "checkpoint": ("sealing", "Seal the log, and print the signed checkpoint."),
        "keys": ("sealing", "Print the public key; rotate keys."),
        "evidence": ("evidence", "Export the pack of a coup or a day, or check one."),
        "dispute": ("disputes", "Open, note, list and decide disputes."),
        "correction": ("disputes", "Ask for, preview and approve corrections."),
    },
    "For compliance only": {
        "review": ("casework_cases", "The queue of alerts: dismiss them, or restore them."),
        "case": ("casework_print", "Open, work on and decide cases."),
        "cash-report": ("cash_reports", "Currency transaction reports and their filings."),
        "casework": ("casework_log", "Verify the casework log; list its access; rotate its key."),
    },
    "With no database": {
        "audit": ("audit", "Check another system's hand log."),
        "odds": ("odds", "Enumerate punto banco's exact odds."),
        "witness": ("witness", "Run an outside witness, which cosigns checkpoints."),
    },
}
_MODULES = {name: module for group in _SUBCOMMANDS.values() for name, (module, _) in group.items()}


class _Lazy(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(
            import_module(f".{_MODULES[cmd_name]}", __package__), cmd_name.replace("-", "_")
        )
        return command

    def invoke(self, ctx: click.Context) -> None:
        """Exit 0 when a pipe closes early, as with ``| head``. Click's 1 would mean a finding."""
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except EOFError as error:  # Click would take it for the user giving up, and exit 1.
            _exit_unexpectedly(error)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, group in _SUBCOMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(10), text) for name, (_, text) in group.items()])


@click.group(cls=_Lazy, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--venue", help="The venue, where the database holds several.")
@click.version_option(package_name="croupier")
@click.pass_context
def croupier(ctx: click.Context, venue: str | None) -> None:
    """The book of record for baccarat tables.

    Exit 0: done and clean. 1: a check found something. 2: bad usage or input. 3: the database
    or a key is unavailable. 4: an unexpected error.
    """
    ctx.meta["venue"] = venue


def main() -> None:
    # Events are made in thousands and hold no reference cycles. At the default threshold of 700,
    # garbage collection takes a tenth of the run time.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        croupier(prog_name="croupier")
    except CroupierError as error:
        click.echo(f"croupier: {error}", err=True)
        sys.exit(exit_code(error))
    except OSError as error:
        click.echo(f"croupier: {error.filename or 'file'}: {error.strerror}", err=True)
        sys.exit(BAD_INPUT)
    except Exception as error:
        _exit_unexpectedly(error)


def _exit_unexpectedly(error: Exception) -> NoReturn:
    """Print its kind and place, but never its message, which could quote a card or a name."""
    places = [
        f"  {module}, line {line}, in {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not (module := frame.f_globals.get("__name__", "")).startswith("click.")
    ]
    heading = f"croupier: unexpected_error: {type(error).__name__} stopped the command, at:"
    click.echo("\n".join([heading, *places[-_MOST_PLACES:]]), err=True)
    sys.exit(UNEXPECTED)


def exit_code(error: CroupierError) -> int:
    if isinstance(error, DamagedLog):
        return FOUND_SOMETHING
    return UNAVAILABLE if isinstance(error, Unavailable) else BAD_INPUT
