"""Gaming days: listing, ending, checking, explaining, preparing and signing them."""

import sys
from collections.abc import Iterator
from itertools import pairwise

import click

from ...application import commands
from ...application.queries.filters import ReportFilters
from ...application.replies.days import DayView
from ..exports.columns import aligned, harmless
from .acting import Acting
from .main import FOUND_SOMETHING
from .options import format_option, open_casino, sign_in, token_option, venue_option
from .printing import print_lines, print_view, print_views, say

day = Acting("day", help="List, show, end, explain, prepare and sign gaming days.")

_day = click.argument("name", metavar="DAY")
_one = format_option("text", "json")
_key = click.option("--idempotency-key", "key", help="The same key and command act only once.")
_COLUMNS = ("opener", "fills", "credits", "closer", "drop", "win", "hold", "over_short")


@day.command("list")
@venue_option
@format_option("table", "json", "jsonl")
def list_days(form: str) -> None:
    """List the gaming days, oldest first."""
    print_views(open_casino().days(), form)


@day.command("show")
@_day
@venue_option
@_one
def show(name: str, form: str) -> None:
    """Show a day's results, its exceptions, and what stands between it and a signature."""
    view = open_casino().day(name)
    if form == "json":
        print_view(view, form)
    else:
        print_lines(map(harmless, _told(view)))


@day.command("end")
@venue_option
@_one
def end(form: str) -> None:
    """End, in order, every gaming day whose cut-off has passed."""
    ended = open_casino().end_days()
    if form == "json":
        print_view({"ended": ended}, form)
    elif ended:
        print_lines(f"Ended {name}." for name in ended)
    else:
        say("Every day whose cut-off has passed is ended already.")


@day.command("check")
@_day
@venue_option
@_one
def check(name: str, form: str) -> None:
    """Verify an ended day, and record any finding as its exception. It exits 1 at any fault."""
    from ...application.days.checking import check_day

    wanted = ReportFilters.model_validate({"day": name}).first_day
    result = check_day(open_casino().system, wanted)
    if form == "json":
        print_view(result, form)
    else:
        verdict = "Nothing is wrong." if result["ok"] else "FAILED:"
        click.echo(f"Verified {result['events']:,} events of {wanted}. {verdict}")
        print_lines(harmless(f"  - {one['code']}: {one['message']}") for one in result["findings"])
    if not result["ok"]:
        sys.exit(FOUND_SOMETHING)


def _send(command: commands.Command, key: str | None, form: str) -> None:
    print_view(sign_in(open_casino()).do(command, key), form)


@day.command("start-signing", help=commands.StartSigning.__doc__)
@_day
@venue_option
@token_option
@_key
@_one
def start_signing(name: str, key: str | None, form: str) -> None:
    _send(commands.StartSigning(day=name), key, form)  # type: ignore[arg-type]


@day.command("explain", help=commands.ExplainExceptions.__doc__)
@_day
@click.argument("exceptions", metavar="EXCEPTION...", nargs=-1, required=True)
@click.option("--note", required=True, help="Up to 10,000 characters, kept outside the log.")
@venue_option
@token_option
@_key
@_one
def explain(name: str, exceptions: tuple[str, ...], note: str, key: str | None, form: str) -> None:
    command = commands.ExplainExceptions(day=name, exceptions=exceptions, note=note)  # type: ignore[arg-type]
    _send(command, key, form)


@day.command("prepare", help=commands.PrepareDay.__doc__)
@_day
@venue_option
@token_option
@_key
@_one
def prepare(name: str, key: str | None, form: str) -> None:
    _send(commands.PrepareDay(day=name), key, form)  # type: ignore[arg-type]


@day.command("sign", help=commands.SignDay.__doc__)
@_day
@click.option("--figures", metavar="HASH", help=commands.SignDay.describe("figures"))
@venue_option
@token_option
@_key
@_one
def sign(name: str, figures: str | None, key: str | None, form: str) -> None:
    _send(commands.SignDay(day=name, figures=figures), key, form)  # type: ignore[arg-type]


def _told(view: DayView) -> Iterator[str]:
    yield f"Gaming day {view['day']} is {view['status']}, with {view['events']:,} events."
    for verb, signature in (("Prepared", view["prepared"]), ("Signed", view["signed"])):
        if signature:
            yield f"{verb} by {signature['staff']} at {signature['time']}."
    if digest := view["figures"]["hash"]:
        yield f"Figures: {digest}"
    yield from _results(view)
    yield from _listed("Amended counts", list(_amendments(view)))
    if view["exceptions"]:
        yield from ("", "Exceptions:")
    for exception in view["exceptions"]:
        explanation = exception["explanation"]
        yield f"  {exception['id']}: {exception['message']}"
        yield (
            f"    Explained by {explanation['by']}: {explanation['note']}"
            if explanation
            else "    NOT EXPLAINED"
        )
    yield from _listed("Found since it was signed", view["later_findings"])
    yield from _listed("Before it is signed", view["obstacles"])


def _listed(heading: str, sentences: list[str]) -> Iterator[str]:
    if sentences:
        yield from ("", f"{heading}:", *(f"  - {sentence}" for sentence in sentences))


def _results(view: DayView) -> Iterator[str]:
    figures, rows = view["figures"], []
    for table in figures["tables"]:
        cells = [str(dict(table)[name] or "") for name in _COLUMNS]
        remark = "Counted" if table["counted"] else "Not counted"
        if not table["has_activity"]:
            cells, remark = [""] * len(cells), "No activity"
        elif not table["tracks_bets"]:
            source = "is unknown" if table["win"] is None else "comes from the count"
            remark += f"; tracks no bets, so the win {source}"
        elif not table["house_banked"]:
            remark += "; customers bank, so the win is the house's fee"
        rows.append([table["table"], *cells, remark])
    if rows:
        yield ""
        headings = [
            "Table",
            "Opener",
            "Fills",
            "Credits",
            "Closer",
            "Drop",
            "Win",
            "Hold %",
            "Over or short",
            "",
        ]
        yield from aligned(headings, rows)
    yield from ("", f"Revenue: {figures['revenue']}")
    if figures["unknown_wins"]:
        yield f"That leaves out {', '.join(figures['unknown_wins'])}, whose win is unknown."
    for words, period in (("Month", figures["month_to_date"]), ("Year", figures["year_to_date"])):
        yield f"{words} to date, from {period['since']}: {period['revenue']}"


def _amendments(view: DayView) -> Iterator[str]:
    for table in view["counts"]:
        for was, now in pairwise(table["history"]):
            when = " after signing" if now["after_signing"] else ""
            yield (
                f"{table['table']}: closer {now['closer']} and drop {now['drop']}, which were "
                f"{was['closer']} and {was['drop']}. By {' and '.join(now['by'])}{when}: "
                f"{now['reason']}"
            )
