"""Where things go on the timeline of tenures, and on the plot of one bank. Places are percents."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from ...application.queries.views import View
from ...domain.table.bank import HOUSE

#: A plot has this many of its tenure's latest coups.
COUPS_PLOTTED = 120
#: After so long with no bank, a table gets a new timeline.
_BREAK = timedelta(hours=2)
_TICK_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 720, 1440)
_TICKS = 6
#: A plot has room for at least this many coups, so that a short tenure looks short.
_LEAST_ROOM = 8


def plot_of(tenure: View) -> View | None:
    """The bank before the first coup shown, and after each one. Additions show as upright steps."""
    coups = tenure["bank_by_coup"][-COUPS_PLOTTED:]
    if not coups:
        return None
    sums = [Decimal(coup[name]) for coup in coups for name in ("bank_before", "bank_after")]
    # A customer's bank is measured from nothing. The house's is too large for that to show much.
    low, high = min(sums) * (tenure["banker"] == HOUSE), max(sums)
    places = [
        (
            round(100 * ((index + 1) // 2) / max(len(coups), _LEAST_ROOM), 2),
            round(100 * (high - amount) / (high - low), 2) if high > low else 50,
        )
        for index, amount in enumerate(sums)
    ]
    points = [coup | {"x": x, "y": y} for coup, (x, y) in zip(coups, places[1::2], strict=True)]
    return {"low": low, "high": high, "line": places, "points": points}


def sittings_of(tenures: Sequence[View]) -> list[View]:
    """Tenures that followed one another at one table, each such stretch with its timeline."""
    stretches: list[list[View]] = []
    latest: dict[str, list[View]] = {}
    for tenure in tenures:
        stretch = latest.get(tenure["table"])
        if stretch is None or _start(tenure) - _end(stretch[-1]) > _BREAK:
            stretch = latest[tenure["table"]] = []
            stretches.append(stretch)
        stretch.append(tenure)
    return [_sitting(stretch) for stretch in stretches]


def _start(tenure: View) -> datetime:
    return datetime.fromisoformat(tenure["started"])


def _end(tenure: View) -> datetime:
    """For one that still runs, its latest coup."""
    latest = (tenure["bank_by_coup"] or [{"time": tenure["started"]}])[-1]["time"]
    return datetime.fromisoformat(tenure["ended"] or latest)


def _sitting(tenures: list[View]) -> View:
    start = _start(tenures[0])
    span = max(_end(tenures[-1]) - start, timedelta(minutes=1))
    lanes: dict[str, list[View]] = {}
    for tenure in tenures:
        left = min(100 * ((_start(tenure) - start) / span), 99.4)
        width = max(100 * ((_end(tenure) - _start(tenure)) / span), 0.6)
        bar = {"x": round(left, 2), "width": round(width, 2)}
        lanes.setdefault(tenure["banker"], []).append({**tenure, **bar})
    by_seat = sorted(lanes.items(), key=lambda lane: lane[1][0]["seat"] or 0)
    # Where the clocks changed, evenly spaced hours would be wrong.
    steady = start.utcoffset() == _end(tenures[-1]).utcoffset()
    ticks = list(_ticks(start, span)) if steady or span > timedelta(days=_TICKS) else []
    return {"tenures": tenures, "lanes": by_seat, "ticks": ticks}


def _ticks(start: datetime, span: timedelta) -> Iterator[tuple[float, str]]:
    fitting = (timedelta(minutes=minutes) for minutes in _TICK_MINUTES)
    days = timedelta(days=span.days // _TICKS + 1)
    step = next((step for step in fitting if span / step <= _TICKS), days)
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    tick = start + (midnight - start) % step
    while tick <= start + span:
        is_day = tick.time() == midnight.time() and span > timedelta(days=1)
        label = f"{tick.day} {tick:%b}" if is_day else f"{tick:%H:%M}"
        yield round(100 * ((tick - start) / span), 2), label
        tick += step
