"""Verifying a whole venue."""

import sys
from collections.abc import Iterator
from typing import TextIO

import click

from ...application.queries.views import View
from ...infrastructure.crypto.checkpoints import MAX_LENGTH
from ..exports.columns import harmless
from .main import FOUND_SOMETHING
from .options import format_option, open_casino, policy_option, venue_option
from .printing import print_lines, print_view, progress_bar, say

_TEXT_FILE = click.File(encoding="utf-8-sig", errors="replace")


@click.command()
@click.option(
    "--checkpoint",
    "notes",
    type=_TEXT_FILE,
    multiple=True,
    help="A checkpoint that you kept. Repeat it for several.",
)
@click.option("--key", type=_TEXT_FILE, help="The venue's public key, as you were given it.")
@click.option("--day", metavar="DAY", help="Only this gaming day: YYYY-MM-DD.")
@click.option("--since", metavar="DAY", help="Only this gaming day and those after it.")
@policy_option
@format_option("text", "json")
@venue_option
def verify(
    notes: tuple[TextIO, ...],
    key: TextIO | None,
    day: str | None,
    since: str | None,
    policy: str | None,
    form: str,
) -> None:
    """Check the venue from its events. It writes nothing, and exits 1 at any fault."""
    casino = open_casino(keys_optional=True)
    if casino.context.keyless:
        folder = casino.context.keys.folder
        say(f"The venue's keys are not in {folder}, so this checks what an outsider can.")
    with progress_bar("Verifying") as progress:
        result = casino.verify(
            checkpoints=[note.read(MAX_LENGTH + 1) for note in notes],
            public_key=key.read(MAX_LENGTH + 1) if key else None,
            progress=progress,
            day=day,
            since=since,
            policy=policy,
        )
    if form == "json":
        print_view(result, form)
    else:
        print_lines(
            map(harmless, result_lines(result, simulation=casino.context.charter.simulation))
        )
    if not result["ok"]:
        sys.exit(FOUND_SOMETHING)


def result_lines(result: View, *, simulation: bool) -> Iterator[str]:
    findings, events = result["findings"], f"{result['events']:,} events"
    if not findings and any(note["code"] == "seed_lost" for note in result["notes"]):
        yield f"Verified {events}, but a shoe was abandoned and its shuffle CANNOT BE PROVED."
    elif not findings:
        yield f"Verified {events}. Nothing is wrong."
    elif findings[0]["event"] is None:
        yield f"FAILED, after reading {events}."
    else:
        yield f"FAILED, after reading {events}. The first bad event is {findings[0]['event']}."
    if first := result["first_day"]:
        is_one = first == result["last_day"]
        yield (
            f"It read gaming day {first}."
            if is_one
            else f"It read the gaming days from {first} to {result['last_day']}."
        )
    if simulation:
        yield "This venue is a simulation."
    parts = (
        ("Wrong", findings, result["found"]),
        ("On the record", result["notes"], result["noted"]),
        ("Not checked", result["unchecked"], 0),
    )
    for heading, listed, count in parts:
        if listed:
            yield from ("", f"{heading}:")
            yield from (f"  - {item['code']}: {item['message']}" for item in listed)
        if count > len(listed):
            yield f"  … and {count - len(listed):,} more"
