"""Runs every detector of a pattern over days."""

from collections.abc import Iterator

from ...domain.money import Currency
from ..reports.cash_log import DEFAULT_THRESHOLD as REPORTED_ABOVE
from .alert import Alert
from .dealers import dealer_wins, favouring_mispays
from .partners import one_way_losses, opposed_over_days
from .pass_through import pass_through
from .structuring import structuring
from .window import Window


def patterns_over_days(window: Window, money: Currency, large: int) -> Iterator[Alert]:
    """The patterns to which the window's last day adds."""
    yield from structuring(window, money, money.parse(REPORTED_ABOVE))
    yield from pass_through(window, money, large)
    yield from opposed_over_days(window, money)
    yield from one_way_losses(window, money)
    yield from dealer_wins(window, money)
    yield from favouring_mispays(window, money)
