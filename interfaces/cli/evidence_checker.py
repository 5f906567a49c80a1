"""``croupier evidence checker``, which needs no database and no venue."""

from hashlib import sha256
from pathlib import Path

import click

from ...application.proof.evidence.checker import checker_page
from . import printing


@click.command()
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, dir_okay=False),
    required=True,
    help="The HTML file to write.",
)
def checker(output: Path) -> None:
    """Write the page that checks a coup's pack in a browser, and print its SHA-256."""
    page = checker_page()
    with printing.output(output) as out:
        out.write(page)
    click.echo(f"{sha256(page).hexdigest()}  {output}", err=str(output) == "-")
