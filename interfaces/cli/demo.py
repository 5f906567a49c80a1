"""The demo, and what to try after it."""

import os
from collections import Counter

import click

from ...application import Casino, venues
from ...application.plurals import counted
from ...application.simulation.demo import DAYS, MOST_DAYS, VENUE, play_demo, tokens_file
from ..exports.columns import aligned
from . import printing
from .options import settings
from .printing import print_lines, say
from .replay_text import replay_lines


@click.command()
@click.option("--coups", type=click.IntRange(1, 10**6), default=720, show_default=True)
@click.option("--days", type=click.IntRange(1, MOST_DAYS), default=DAYS, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True)
def demo(coups: int, days: int, seed: int) -> None:
    """Replace the venue `demo` with past days of simulated play. No other is touched.

    Every day but the last is counted, explained and signed.
    """
    with printing.progress_bar(f"Playing {counted(days, 'gaming day')}") as progress:
        casino = play_demo(settings(), coups, seed, progress, days)
    with casino:
        coup = _worth_telling(casino)
        print_lines(replay_lines(casino.replay(coup)))
        click.echo("\nThe ledger, by kind of transfer")
        print_lines(aligned(("Kind", "Transfers", "EUR"), _ledger_summary(casino), {1, 2}))
        _suggest(casino, coup)


def _worth_telling(casino: Casino) -> str:
    """A coup with both third cards and a commission, if there is one."""
    records = list(casino.coups(table="T3", newest_first=True, limit=50))
    best = max(records, key=lambda r: (r["number"] > 1, r["levy"] != "0.00", len(r["cards"])))
    return str(best["coup"])


def _ledger_summary(casino: Casino) -> list[tuple[str, str, str]]:
    counts, sums = Counter[str](), Counter[str]()
    for row in casino.report("ledger").raw():
        counts[row["kind"]] += bool(row["debit"])
        sums[row["kind"]] += row["debit"]
    show = casino.context.money.show
    return [(kind, f"{counts[kind]:,}", show(amount)) for kind, amount in sums.items()]


def _suggest(casino: Casino, coup: str) -> None:
    program = os.environ.get("CROUPIER_PROGRAM", "croupier")
    if len(venues.list_venues(settings())) > 1:
        program += f" --venue {VENUE}"
    *signed, last = (summary["day"] for summary in casino.days())
    say(
        f"\nGaming day {last} waits for its audit."
        + " Every day before it is signed." * bool(signed)
    )
    say("Everyone here is simulated. Try next:")
    # Only an ended day has a book.
    book = [f"day book {signed[-1]}"] if signed else ["day end", f"day book {last}"]
    for arguments in (
        "day list",
        f"day show {last}",
        *book,
        "coups --table T3 --at 23:40",
        f"replay {coup}",
        f"report ledger --coup {coup}",
        "report rotation --table T7",
        "dispute list --all",
        "exclusion matches",
        "verify",
        f"evidence export {coup} --output {coup}.zip",
    ):
        say(f"  {program} {arguments}")
    say(f"To act as the demo's staff, take a token from {tokens_file(casino.context)}")
