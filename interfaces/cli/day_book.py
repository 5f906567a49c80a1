"""Adds ``book`` to the ``day`` group."""

import sys
from pathlib import Path

import click

from ...application import BadInput
from ..exports.day_book import export_day_book
from . import printing
from .days import day
from .options import open_casino, token_option, venue_option
from .printing import say


@day.command()
@click.argument("name", metavar="DAY")
@venue_option
@token_option
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True),
    help="A file to write, or - for standard output. Default: VENUE-DAY-book.pdf.",
)
def book(name: str, output: Path | None) -> None:
    """Write an ended day's book as a PDF. It is marked as a draft until the day is signed."""
    if output == Path("-") and sys.stdout.isatty():
        raise BadInput("bad_output", "give a file for pdf with --output")
    file = export_day_book(open_casino(), name)
    output = output or Path(file.name)
    with printing.output(output) as out:
        out.write(file.content)
    if output != Path("-"):
        say(f"Wrote {output}")
    if not file.signed:
        say("It is a draft, since the day is not signed.")
