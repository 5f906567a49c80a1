"""The `croupier` program, with a clock that the simulation sets."""

import gc
import sys
from datetime import UTC, datetime, timedelta
from importlib import import_module
from pathlib import Path

from croupier.application import context
from croupier.application.writing import clocks
from croupier.interfaces.cli.main import main

for _subcommand in ("serve", "setup", "sealing", "verify", "reading", "witness"):
    import_module(f"croupier.interfaces.cli.{_subcommand}")
gc.freeze()  # Or each forked process would copy every page that the collector looks at.


def run(behind: str, ahead: str, *words: str) -> None:
    """The file ``behind`` says by how many days the venue lags the real date.

    Lowering that makes a day pass. While the file ``ahead`` exists, the clock is also wrong: 13
    hours ahead.
    """
    real_clock, time_to_compare = context.wall_clock, clocks.ClockWatch.time_to_compare

    def lag() -> timedelta:
        return timedelta(days=int(Path(behind).read_text()))

    def wall_clock() -> datetime:
        return datetime.now(UTC) - lag() + timedelta(hours=13 if Path(ahead).exists() else 0)

    def without_lag(watch: clocks.ClockWatch, decided: list[clocks.Reading]) -> datetime | None:
        """PostgreSQL's clock has the real date, so only a wrong clock may differ from it."""
        reading = time_to_compare(watch, decided)
        return reading and reading + lag()

    # Some modules have imported the clock by name.
    for name, module in list(sys.modules.items()):
        if name.startswith("croupier.") and vars(module).get("wall_clock") is real_clock:
            module.wall_clock = wall_clock
    clocks.ClockWatch.time_to_compare = without_lag
    # A running service would refuse a clock that has gained days, which here is meant.
    clocks.ClockWatch.require_no_jump = lambda *_: None
    sys.argv[1:] = words
    main()
