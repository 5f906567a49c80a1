"""`croupier casework`: looking after the casework log."""

import sys

import click

from ...application.casework.upkeep import record_of_access, rotate_key
from ..exports.columns import harmless
from .casework_group import casework_group, open_casework
from .main import FOUND_SOMETHING
from .options import format_option, token_option, venue_option
from .printing import print_lines, print_view, print_views, say

casework = casework_group("casework", "Verify the casework log; list its access; rotate its key.")


@casework.command()
@click.option("--checkpoint", "checkpoints", multiple=True, help="From an earlier result.")
@venue_option
@token_option
@format_option("text", "json")
def verify(checkpoints: tuple[str, ...], form: str) -> None:
    """Check the casework log. It exits 1 at any fault."""
    result = open_casework().verify(checkpoints)
    if form == "json":
        print_view(result, form)
    else:
        events = f"{result['events']:,} events"
        verdict = f"Verified {events}. Nothing is wrong." if result["ok"] else f"FAILED: {events}."
        listed = [f"  - {x['code']}: {x['message']}" for x in result["findings"] + result["notes"]]
        print_lines(map(harmless, [verdict, *listed, f"Checkpoint: {result['checkpoint']}"]))
    if not result["ok"]:
        sys.exit(FOUND_SOMETHING)


@casework.command()
@venue_option
@token_option
@format_option("table", "json", "jsonl")
def access(form: str) -> None:
    """List casework's sign-ins, denials, look-ups and exports."""
    print_views(record_of_access(open_casework()), form, "Nothing is recorded.")


@casework.command("rotate-key")
@venue_option
@token_option
def rotate() -> None:
    """Add a new key for the casework log. The earlier ones are still needed, so keep them."""
    officer = open_casework()
    say(f"Made key {rotate_key(officer)} in {officer.log.folder}.")
    say("Back it up, copy it to every host that does casework, and then restart their services.")
