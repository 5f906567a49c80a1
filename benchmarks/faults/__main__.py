"""Injects faults into a throwaway venue, and prints the audit as JSON. It exits 1 at any finding.

The seed fixes the faults and their order. Shoes and the timing of processes differ in each run.
"""

import argparse
import json
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import FrameType

from .floor import Floor
from .schedule import DECK, KINDS, run
from .tables import TABLES
from .venue import Venue
from .waiting import ENDING, Failure, end

_LOG_LINES_SHOWN = 12


def _interrupt(number: int, frame: FrameType | None) -> None:
    if not ENDING.is_set():
        raise Failure(f"stopped by {signal.Signals(number).name}")


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--faults", type=int, default=DECK, help=f"{DECK} has every kind")
    parser.add_argument("--days", type=int, default=3, choices=range(1, 26), metavar="1..25")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        choices=KINDS,
        metavar="KIND",
        help="leave out the other kinds; may be repeated. One of: %(choices)s",
    )
    given, started = parser.parse_args(), time.monotonic()
    if given.faults < DECK:
        parser.error(f"--faults is at least {DECK}, which has every kind")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _interrupt)

    def tell(step: str) -> None:
        print(f"{time.monotonic() - started:6.1f} s  {step}", file=sys.stderr, flush=True)

    with tempfile.TemporaryDirectory(prefix="croupier-faults-") as folder, ExitStack() as stack:
        stack.enter_context(threads := ThreadPoolExecutor(len(TABLES) + 1))
        try:
            venue = Venue(given.seed, given.days, Path(folder), stack)
            result = run(Floor(venue, threads), venue, given.faults, given.only, tell)
        except Failure as failure:
            result = {"findings": [str(failure)]}
        finally:
            end()
        for log in sorted(Path(folder).glob("*.log")) if result["findings"] else ():
            lines = [line for line in log.read_text().splitlines() if '"request"' not in line]
            print(f"\n{log.name}:", *lines[-_LOG_LINES_SHOWN:], sep="\n", file=sys.stderr)
    seconds = round(time.monotonic() - started)
    print(json.dumps({"seed": given.seed, "seconds": seconds} | result, indent=2))
    return 1 if result["findings"] else 0


sys.exit(main())
