"""How time and memory change with the length of the log. It needs Linux, and uses loopback only.

python benchmarks/growth.py [EVENTS ...]
"""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode

from over_http import PROGRAM, Client, environment_of, service

from croupier.application.simulation.bench import rate, throwaway
from croupier.infrastructure.settings import Settings

TABLES, COUP_SECONDS, LOAD_SECONDS, SAMPLES = 200, 30, 60, 60


@dataclass(frozen=True)
class FastClock:
    """Starts two days ago and runs fifty times too fast, so coups are as far apart as in life."""

    began: float

    def __call__(self):
        passed = timedelta(seconds=50 * (time.time() - self.began))
        return datetime.fromtimestamp(self.began, UTC) - timedelta(days=2) + passed


def grow(casino, callers, events):
    head, speed = casino.context.store.recorder.head, 20_000
    while (missing := events - (before := head())) > 0:
        seconds = max(0.2, missing / speed - 1)
        rate(casino, callers, seconds, processes=2)
        speed = (head() - before) / (seconds + 1)


def tree_memory(pid):
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return own + sum(tree_memory(child) for it in lists for child in it.read_text().split())
    return 0


def run(environment, *arguments):
    """Returns the seconds taken, and the peak megabytes of the process and its children."""
    began, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([PROGRAM, *arguments], env=environment, **quiet) as process:
        while process.poll() is None:
            peak = max(peak, tree_memory(process.pid))
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{arguments} exited {process.returncode}")
    return {"seconds": round(time.perf_counter() - began, 2), "megabytes": round(peak)}


def play_coup(client, caller, moments=None):
    """Returns each bet's milliseconds. ``moments`` says when to send the eight commands."""

    def send(command, **fields):
        time.sleep(max(0, next(moments) - time.monotonic()) if moments else 0)
        return client.timed(f"commands/{command}", **fields)[0]

    coup = client.timed(f"tables/{caller.table}")[1]["coup"]
    if coup is None:
        client.timed("commands/shoe.shuffle", table=caller.table)
        coup = client.timed("commands/shoe.cut", table=caller.table, cards=52)[1]["coup"]
    bets = [
        send("coup.bet", coup=coup, customer=customer, spot=spot, amount="100")
        for customer, spot in caller.places
    ]
    send("coup.deal", coup=coup)
    return bets


def load(port, callers):
    """Measure under load. Every table plays one coup first, to warm the service's caches."""
    clients = [Client(port, caller.token) for caller in callers]
    for client, caller in zip(clients, callers, strict=True):
        play_coup(client, caller)
        client.connection.close()  # The service may drop a connection that idles.
    start = time.monotonic()

    def table(number):
        chance, bets = random.Random(number), []
        first = start + chance.uniform(0, COUP_SECONDS)
        for coup in range(LOAD_SECONDS // COUP_SECONDS):
            opens = first + coup * COUP_SECONDS
            time.sleep(max(0, opens - time.monotonic()))
            moments = sorted(opens + chance.uniform(0, COUP_SECONDS) for _ in range(8))
            bets += play_coup(clients[number], callers[number], iter(moments))
        return bets

    with ThreadPoolExecutor(len(callers)) as threads:
        bets = [bet for of_table in threads.map(table, range(len(callers))) for bet in of_table]
    return summary(bets) | {"bets": len(bets)}


def summary(times):
    worst = quantiles(times, n=100, method="inclusive")[-1]
    return {"median_ms": round(median(times), 1), "p99_ms": round(worst, 1)}


def reading(client, coups):
    def of(path):
        client.timed(path(coups[0]))
        return summary([client.timed(path(coup))[0] for coup in coups[1:]])

    def search(coup):
        return "coups?" + urlencode({"table": coup["table"], "at": coup["time"], "margin": 1})

    return {
        "find": of(search),
        "replay": of(lambda coup: f"coups/{coup['coup']}"),
        "evidence": of(lambda coup: f"coups/{coup['coup']}/evidence"),
    }


def measure(events):
    with throwaway(Settings(), FastClock(time.time())) as floor:
        casino, context = floor.casino, floor.casino.context
        callers = [floor.table(f"T{number + 1}") for number in range(TABLES)]
        grow(casino, callers, events)
        environment = environment_of(context)
        result = {
            "events": context.store.recorder.head(),
            "rebuild": run(environment, "rebuild"),
        }
        casino.checkpoint()
        result["verify"] = run(environment, "verify")
        result["ledger"] = run(environment, "report", "ledger", "--format", "csv")
        chance = random.Random(1)
        tables = chance.sample(callers, SAMPLES + 1)
        coups = [chance.choice(list(casino.coups(table=caller.table))) for caller in tables]
        with service(environment) as port:
            result |= reading(Client(port, floor.hire("auditor")), coups)
            result["bet"] = load(port, callers)
        result["help_seconds"] = median(run(environment, "--help")["seconds"] for _ in range(5))
        return result


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (200_000, 2_000_000)):
        print(json.dumps(measure(size)), flush=True)
