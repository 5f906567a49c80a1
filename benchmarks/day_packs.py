"""The time, memory and size of one large day's pack, beside `croupier verify` on the same venue.

python benchmarks/day_packs.py [--events N] [--play-seconds S]
"""

import argparse
import json
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parents[1] / "tests"))

PROGRAM = Path(sys.executable).with_name("croupier")
TABLES, SEATS = 10, 7
DAY, START, HOURS_OF_PLAY = "2026-03-14", datetime(2026, 3, 14, 7, 0, tzinfo=UTC), 20
MOST_MEGABYTES, LEAST_SPEED, MOST_BYTES_AN_EVENT = 300, 0.5, 100


def play(home, events, seconds):
    """Play one day of punto banco on the home's private cluster, then end it and seal it."""
    # Imported here, since Linux counts a parent's memory in the peak of each child that it starts.
    from psycopg.conninfo import make_conninfo

    from croupier.infrastructure.local_cluster.cluster import PrivateCluster
    from support.house import House

    server = make_conninfo(PrivateCluster(home).start(), options="-c synchronous_commit=off")
    chance, deadline = random.Random(1), time.monotonic() + seconds
    pauses, longest_pause = random.Random(2), HOURS_OF_PLAY * 3600 / max(events, 100_000)
    with House(server, home, start=START, controls="standard") as house:

        def uneven_clock():
            """Evenly spaced times would compress better than real ones."""
            house.clock.advance(seconds=pauses.uniform(0, longest_pause))
            return house.clock.now

        house.context.clock = uneven_clock
        seated = {house.open_table(f"T{n + 1}"): [] for n in range(TABLES)}
        for table, customers in seated.items():
            for _ in range(SEATS):
                customers.append(house.seat(table, "900000.00", house.customer("900000.00")))
        while _events_in(house) < events and time.monotonic() < deadline:
            sent = [house.dealer.submit(one) for one in _next_coups(house, seated, chance)]
            for answer in sent:
                answer.result()
        print(f"Played {_events_in(house):,} events. Ending the day.", file=sys.stderr)
        house.clock.advance(days=1)
        house.casino.end_days()
        house.casino.checkpoint()
        house.context.follower.catch_up()


def _next_coups(house, seated, chance):
    """The commands of one coup at each table."""
    from croupier.application import commands as c

    commands = []
    for table, customers in seated.items():
        if not house.casino.table(table)["shoe"]:
            house.new_shoe(table)
        coup = house.coup(table)
        for customer in customers:
            spot, stake = chance.choice(["player", "banker"]), f"{chance.randint(10, 200)}.00"
            commands.append(c.PlaceBet(coup=coup, customer=customer, spot=spot, amount=stake))
        commands.append(c.Deal(coup=coup))
    return commands


def _events_in(house):
    return house.casino.store.recorder.max_notification_id()


class Run(NamedTuple):
    printed: bytes
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(home, *arguments):
    """Run a command to its end. With no home, it has no database either."""
    settings = {name: value for name, value in os.environ.items() if "CROUPIER" not in name}
    settings |= {"CROUPIER_HOME": str(home)} if home else {}
    started = time.monotonic()
    with subprocess.Popen([PROGRAM, *arguments], env=settings, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"croupier {arguments[0]} failed: {printed.decode()}")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(printed, time.monotonic() - started, used.ru_utime + used.ru_stime, peak / 1e6)


def measure(home):
    pack, key = home / "day.zip", home / "venue.key"
    key.write_bytes(run(home, "keys", "public").printed)
    export = run(home, "evidence", "export", "--day", DAY, "--output", pack)
    check = run(None, "evidence", "verify", pack, "--key", key, "--format", "json")
    verify = run(home, "verify", "--format", "json")
    events = json.loads(check.printed)["events"]
    size = pack.stat().st_size / events
    print(f"{events:,} events, {size:.1f} bytes each", "missed" * (size > MOST_BYTES_AN_EVENT))
    print(f"{'':16}{'Seconds':>9}{'Speed':>7}{'CPU':>9}{'Speed':>7}{'Peak MB':>9}")
    for name, one in (("verify", verify), ("evidence export", export), ("evidence verify", check)):
        speed, by_cpu = verify.seconds / one.seconds, verify.cpu_seconds / one.cpu_seconds
        is_missed = min(speed, by_cpu) < LEAST_SPEED or one.megabytes >= MOST_MEGABYTES
        print(
            f"{name:16}{one.seconds:9.1f}{speed:7.2f}{one.cpu_seconds:9.1f}{by_cpu:7.2f}"
            f"{one.megabytes:9.0f}",
            "missed" * (is_missed and one is not verify),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--play-seconds", type=float, default=3600, help="end the day by then")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        player = multiprocessing.Process(target=play, args=(home, given.events, given.play_seconds))
        try:
            player.start()
            player.join()
            if player.exitcode:
                sys.exit("the day could not be played")
            measure(home)
        finally:
            run(home, "db", "stop")


if __name__ == "__main__":
    main()
