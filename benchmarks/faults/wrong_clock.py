"""The `croupier` program, with a clock that is 13 hours ahead while a given file exists.

Usage: python wrong_clock.py FILE SUBCOMMAND...
"""

import sys
from datetime import UTC, datetime, timedelta
from importlib import import_module
from pathlib import Path

from croupier.application import context

_SWITCH = Path(sys.argv.pop(1))


def _wall_clock() -> datetime:
    return datetime.now(UTC) + timedelta(hours=13 if _SWITCH.exists() else 0)


context.wall_clock = _wall_clock
# Imported only now, so that modules which import the clock by name get this one.
import_module("croupier.interfaces.cli.main").main()
