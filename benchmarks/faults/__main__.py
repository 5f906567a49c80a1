"""Injects faults into a throwaway venue, and prints the audit as JSON. It exits 1 at any finding.

The seed fixes the faults and their order. Shoes and the timing of processes differ in each run.
"""

import argparse
import json
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import FrameType
from typing import Any

from . import leader_faults
from .cluster import Cluster
from .floor import Floor
from .postgres import Pair
from .schedule import DECK, KINDS, run
from .tables import TABLES
from .venue import Venue
from .waiting import ENDING, Failure, end

_LOG_LINES_SHOWN = 12
#: The tokens that are given out on the first day must outlast the run.
_MOST_DAYS = 25


def _interrupt(number: int, frame: FrameType | None) -> None:
    if not ENDING.is_set():
        raise Failure(f"stopped by {signal.Signals(number).name}")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--faults", type=int, help=f"{DECK} has every kind, or 6 with --patroni")
    parser.add_argument("--days", type=int, help="gaming days to spread the faults over: 3")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        choices=KINDS,
        metavar="KIND",
        help="leave out the other kinds; may be repeated. One of: %(choices)s",
    )
    parser.add_argument(
        "--patroni",
        action="store_true",
        help="run the cluster of deploy/failover, and kill, freeze and cut off its leader",
    )
    parser.add_argument("--logs", type=Path, help="a folder in which to keep every program's log")
    given = parser.parse_args()
    if given.patroni and (given.only or given.days is not None):
        parser.error("--patroni takes neither --only nor --days")
    if given.faults is None:
        given.faults = 6 if given.patroni else DECK
    if given.patroni and not 1 <= given.faults < 2 * _MOST_DAYS:
        parser.error(f"--faults is from 1 to {2 * _MOST_DAYS - 1} with --patroni")
    if not given.patroni and given.faults < DECK:
        parser.error(f"--faults is at least {DECK}, which has every kind")
    if given.days is None:
        given.days = leader_faults.days_for(given.faults) if given.patroni else 3
    if not 1 <= given.days <= _MOST_DAYS:
        parser.error(f"--days is from 1 to {_MOST_DAYS}")
    return given


def _simulate(
    given: argparse.Namespace, folder: Path, stack: ExitStack, tell: Callable[[str], None]
) -> dict[str, Any]:
    threads = stack.enter_context(ThreadPoolExecutor(len(TABLES) + 1))
    servers = Cluster(folder, stack) if given.patroni else Pair(folder, stack)
    venue = Venue(servers, given.seed, given.days, folder, stack)
    floor = Floor(venue, threads)
    if isinstance(servers, Cluster):
        return leader_faults.run(floor, venue, servers, given.faults, tell)
    return run(floor, venue, given.faults, given.only, tell)


def main() -> int:
    given, started = _options(), time.monotonic()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _interrupt)

    def tell(step: str) -> None:
        print(f"{time.monotonic() - started:6.1f} s  {step}", file=sys.stderr, flush=True)

    with tempfile.TemporaryDirectory(prefix="croupier-faults-") as folder, ExitStack() as stack:
        try:
            result = _simulate(given, Path(folder), stack, tell)
        except Failure as failure:
            result = {"findings": [str(failure)]}
        finally:
            end()
            for log in Path(folder).glob("*.log") if given.logs else ():
                given.logs.mkdir(parents=True, exist_ok=True)
                shutil.copy(log, given.logs)
        for log in sorted(Path(folder).glob("*.log")) if result["findings"] else ():
            lines = [line for line in log.read_text().splitlines() if '"request"' not in line]
            print(f"\n{log.name}:", *lines[-_LOG_LINES_SHOWN:], sep="\n", file=sys.stderr)
    seconds = round(time.monotonic() - started)
    print(json.dumps({"seed": given.seed, "seconds": seconds} | result, indent=2))
    return 1 if result["findings"] else 0


sys.exit(main())
