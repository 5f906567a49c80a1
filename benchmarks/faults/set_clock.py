"""The `croupier` program, with a clock that the simulation sets.

Usage: python set_clock.py BEHIND AHEAD SUBCOMMAND...

The file BEHIND says by how many days the venue lags the real date. Lowering it makes a day pass.
While the file AHEAD exists, the clock is also wrong: 13 hours ahead.
"""

import sys
from datetime import UTC, datetime, timedelta
from importlib import import_module
from pathlib import Path

from croupier.application import context
from croupier.application.writing import clocks

_BEHIND, _AHEAD = Path(sys.argv.pop(1)), Path(sys.argv.pop(1))
_time_to_compare = clocks.ClockWatch.time_to_compare


def _lag() -> timedelta:
    return timedelta(days=int(_BEHIND.read_text()))


def _wall_clock() -> datetime:
    return datetime.now(UTC) - _lag() + timedelta(hours=13 if _AHEAD.exists() else 0)


def _without_lag(watch: clocks.ClockWatch, decided: list[clocks.Reading]) -> datetime | None:
    """PostgreSQL's clock has the real date, so only a wrong clock may differ from it."""
    reading = _time_to_compare(watch, decided)
    return reading and reading + _lag()


# Some modules have imported the clock by name.
_real_clock = context.wall_clock
for module in list(sys.modules.values()):
    if module.__name__.startswith("croupier.") and vars(module).get("wall_clock") is _real_clock:
        module.wall_clock = _wall_clock
clocks.ClockWatch.time_to_compare = _without_lag
# A running service would refuse a clock that has gained days, which here is meant.
clocks.ClockWatch.require_no_jump = lambda *_: None
import_module("croupier.interfaces.cli.main").main()
