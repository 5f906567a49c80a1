"""Reading the record: coups, replays and reports."""

import sys
from itertools import chain
from pathlib import Path
from typing import Any

import click

from ...application import BadInput
from ...application.queries.filters import CoupFilters, ReportFilters
from ...application.replies.replays import Replay
from ...application.reports.catalogue import REPORTS, definition_of
from ..exports.coups import export_coups
from ..exports.formats import FORMATS, as_text
from ..exports.readable import NO_ACTIVITY, threshold_of
from . import printing
from .main import FOUND_SOMETHING
from .options import (
    format_option,
    given,
    open_casino,
    policy_option,
    request_options,
    token_option,
    venue_option,
)
from .printing import print_lines, print_view, print_views, say
from .replay_text import coup_lines, replay_lines

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command(params=request_options(CoupFilters))
@venue_option
@format_option("table", "json", "jsonl", "csv")
def coups(form: str, **filters: Any) -> None:
    """Find coups. For "T3, about 23:40": --table T3 --at 23:40."""
    if form == "csv":
        with as_text(sys.stdout.buffer) as out:
            if not export_coups(open_casino(), CoupFilters(**given(filters)), out):
                say("No coup matches.")
        return
    records = open_casino().coups(**given(filters))
    if form != "table":
        print_views(records, form)
    elif first := next(records, None):
        customer = CoupFilters(**given(filters)).customer
        print_lines(coup_lines(chain([first], records), customer))
    else:
        say("No coup matches.")


@click.command()
@click.argument("coup")
@venue_option
@click.option(
    "--pack",
    "packs",
    type=_FILE,
    multiple=True,
    help="A day pack to read, with no database. Repeat it for later days.",
)
@click.option("--key", type=_FILE, help="With --pack: what `croupier keys public` printed.")
@policy_option
@format_option("text", "json")
def replay(
    coup: str, packs: tuple[Path, ...], key: Path | None, policy: str | None, form: str
) -> None:
    """Tell one coup from its events, and decide it again. Exit 1 if that differs."""
    if bool(packs) != bool(key):
        raise click.UsageError("--pack and --key go together")
    if policy is not None and not packs:
        raise click.UsageError("--policy goes with --pack")
    if key is None:
        _print_replay(open_casino().replay(coup), form)
        return
    # Here, so that the other commands start without the code that checks packs.
    from .day_packs import replayed
    from .evidence import text_of

    with replayed(packs, text_of(key), coup, policy) as story:
        _print_replay(story, form)


def _print_replay(story: Replay, form: str) -> None:
    if form == "json":
        print_view(story, form)
    else:
        print_lines(replay_lines(story))
    if story["same_result"] is False:
        sys.exit(FOUND_SOMETHING)


_NAMES = "\b\n" + "\n".join(f"{name:<20}{report.title}" for name, report in REPORTS.items())


@click.command(params=request_options(ReportFilters), epilog=_NAMES)
@click.argument("name")
@venue_option
@token_option
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    help="Without it: by the output's extension, or table.",
)
@click.option("--output", "-o", type=click.Path(path_type=Path), help="A file to write.")
def report(name: str, form: str | None, output: Path | None, **filters: Any) -> None:
    """Write a report. Without a filter it covers the whole history."""
    by_extension = {f".{known.extension}": name for name, known in FORMATS.items()}
    form = form or by_extension.get(output.suffix.lower() if output else "", "table")
    chosen = FORMATS[form]
    chosen.check(definition_of(name))
    if chosen.binary and output in (None, Path("-")) and sys.stdout.isatty():
        raise BadInput("bad_output", f"give a file for {chosen.extension} with --output")
    result = open_casino().report(name, export=bool(output) or form != "table", **given(filters))
    with printing.output(output) as out:
        any_rows = chosen.write(result, out)
    if not any_rows and form != "table":
        say(NO_ACTIVITY)
    if form == "table":
        for fact, value in threshold_of(result).items():
            say(f"{fact}: {value}")
    for notice in result.notices:
        say(notice)


@click.command()
@venue_option
def rebuild() -> None:
    """Empty the projections, and build them again from the log."""
    casino = open_casino()
    with printing.progress_bar("Rebuilding") as progress:
        position = casino.rebuild(progress)
    say(f"The projections are rebuilt, up to event {position:,}.")
