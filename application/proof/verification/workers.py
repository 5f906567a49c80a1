"""Checking stretches of the log, here or spread over the machine's cores."""

import gc
from collections.abc import Callable, Generator
from concurrent.futures import wait
from contextlib import closing
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import current_thread, main_thread
from typing import Any, Literal, NamedTuple, get_args

# Unlike multiprocessing, loky does not import the caller's ``__main__``.
from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

from ....infrastructure.errors import DamagedLog, Unavailable
from ...context import Context
from .findings import Report
from .play import check_play
from .seals import Checkpoints
from .snapshot import Snapshot, snapshot_of
from .storage import check_storage
from .stretch import Stretch

#: Below this many events, starting other processes costs more than it saves.
WORTH_A_PROCESS = 30_000
#: Each process holds two connections to the database.
_MOST_PROCESSES = 16
_PROGRESS_SECONDS = 0.2
#: A process whose parent was killed ends once it has been idle for this long.
_IDLE_SECONDS = 10

Half = Literal["play", "storage"]
#: Told how many more events one half has read.
Read = Callable[[int], None]


class _Task(NamedTuple):
    half: Half
    stretch: Stretch
    checkpoints: Checkpoints


def processes_for(events: int) -> int:
    return 0 if events < WORTH_A_PROCESS else max(2, min(cpu_count(), _MOST_PROCESSES))


def check_each(
    context: Context,
    snapshot: Snapshot,
    stretches: list[Stretch],
    checkpoints: Checkpoints,
    processes: int,
    read: Read,
) -> list[Report]:
    """A report on each stretch, as far as the first in which something is wrong."""
    tasks = [_Task(half, stretch, checkpoints) for stretch in stretches for half in get_args(Half)]
    if processes:
        halves = _in_processes(context, snapshot, tasks, processes, read)
    else:
        halves = (_check(context, snapshot, task, read) for task in tasks)
    reports = []
    with closing(halves):
        for played, stored in zip(halves, halves, strict=True):
            stored.absorb(played)
            reports.append(stored)
            if stored.findings.count:
                break
    return reports


def _check(context: Context, snapshot: Snapshot, task: _Task, read: Read) -> Report:
    try:
        if task.half == "play":
            seeds = None if context.keyless else context.seeds
            return check_play(context.charter, snapshot, task.stretch, read, seeds=seeds)
        return check_storage(context, snapshot, task.stretch, task.checkpoints, read)
    except DamagedLog as error:
        if task.stretch.start is None:
            raise
        report, day = Report(), task.stretch.start.ended.day
        wrong = f"the check cannot go on from the closing of {day}: {error.message}"
        report.findings.add(None, error.code, wrong)
        return report


def _in_processes(
    context: Context, snapshot: Snapshot, tasks: list[_Task], processes: int, read: Read
) -> Generator[Report, None, None]:
    # The first task is the slower half, and here it need not wait for a process to start.
    # A service calls from another thread, and keeps its interpreter for commands.
    here = 1 if current_thread() is main_thread() else 0
    counts, sender = Pipe(duplex=False)
    pool = ProcessPoolExecutor(min(processes, len(tasks) - here), timeout=_IDLE_SECONDS)
    venue = (context.settings, context.database.url, context.database.schema, context.charter)

    def read_by_all(count: int = 0) -> None:
        while counts.poll():
            count += counts.recv()
        if count:
            read(count)

    try:
        work = (venue, context.keyless, snapshot.export(), sender)
        futures = [pool.submit(_check_there, task, *work) for task in tasks[here:]]
        if here:
            yield _check(context, snapshot, tasks[0], read_by_all)
        for future in futures:
            is_waiting = True
            while is_waiting:
                is_waiting = bool(wait([future], _PROGRESS_SECONDS).not_done)
                read_by_all()
            yield future.result()
    except BrokenProcessPool:
        why = "one of this verification's processes ended early; try again"
        raise Unavailable("verify_interrupted", why) from None
    finally:
        pool.shutdown(kill_workers=True)
        counts.close()
        sender.close()


def _check_there(
    task: _Task, venue: tuple[Any, ...], keyless: bool, exported: str, counts: Connection
) -> Report:
    gc.set_threshold(100_000)
    context = Context(*venue, keyless=keyless)
    with context.store, snapshot_of(context.store, exported) as snapshot:
        return _check(context, snapshot, task, counts.send)
