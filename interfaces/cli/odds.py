"""Punto banco's exact odds."""

from fractions import Fraction
from typing import Any, cast

import click

from ...domain.games import presets
from ...domain.games.punto_banco.odds import exact_odds
from ...domain.games.punto_banco.rules import PuntoBancoRules
from ...domain.money import Currency
from ..exports.columns import aligned
from .options import format_option, pairs
from .printing import print_lines, print_view


@click.command()
@click.option("--decks", type=click.IntRange(1, 12), help="Without it, the preset's.")
@click.option("--preset", type=click.Choice(list(presets.PRESETS["punto_banco"])))
@click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="NAME=VALUE",
    callback=pairs,
    help="Such as tie_pays=9.",
)
@format_option("table", "json")
def odds(decks: int | None, preset: str | None, rules: dict[str, Any], form: str) -> None:
    """Enumerate every deal from a full shoe, through the engine's own draws and payouts."""
    overrides = rules | ({"decks": decks} if decks else {})
    chosen = presets.override(presets.preset("punto_banco", preset), overrides, Currency("XXX", 2))
    exact = exact_odds(cast(PuntoBancoRules, chosen))
    edges = {spot: _percent(edge) for spot, edge in exact.house_edge.items()}
    if form == "json":
        about = {"preset": chosen.preset, "decks": chosen.decks}
        print_view(about | {"counts": exact.counts, "house_edge": edges}, form)
        return
    deals = sum(exact.counts.values())
    counts = [
        (n, f"{k:,}", f"{_percent(Fraction(k, deals)):.4f}%") for n, k in exact.counts.items()
    ]
    click.echo(f"Preset {chosen.preset}, {chosen.decks} decks\n")
    print_lines(aligned(("Result", "Six-card deals", "Chance"), counts, {1, 2}))
    click.echo()
    print_lines(aligned(("Spot", "House edge"), [(s, f"{e:.4f}%") for s, e in edges.items()], {1}))


def _percent(share: Fraction) -> float:
    return float(share * 100)
