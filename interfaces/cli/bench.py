"""Measuring speed."""

import click

from ...application.simulation import bench as measuring
from .options import format_option, settings
from .printing import print_view, say


@click.command()
@click.option(
    "--seconds",
    type=click.FloatRange(0.01, 3600),
    default=5,
    show_default=True,
    help="How long to play with each number of callers.",
)
@format_option("text", "json")
def bench(seconds: float, form: str) -> None:
    """Play punto banco in a throwaway venue on this database server, and say how fast it went."""
    print_view(measuring.bench(settings(), seconds, say), form)
