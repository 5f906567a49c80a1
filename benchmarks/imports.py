"""How long an import of customers takes, and its peak memory, in a throwaway venue.

python benchmarks/imports.py [ROWS]
"""

import random
import resource
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from time import monotonic

from croupier.application import Casino
from croupier.application.commands import AddStaff, Approve
from croupier.application.moving_in.progress import watching
from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from croupier.interfaces.imports.customers import import_customers

_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def invented_customers(rows: int) -> tuple[bytes, int]:
    """A CSV file and its control total. One in 20 has a debt, and one in 100 is excluded."""
    chance, total = random.Random(1), 0
    lines = ["Patron number,Name,Date of birth,Passport,Address,Balance,Debt,Excluded"]
    for number in range(1, rows + 1):
        name = " ".join("".join(chance.choices(_SYLLABLES, k=3)).title() for _ in range(2))
        born = date(1940, 1, 1) + timedelta(days=chance.randrange(60 * 365))
        balance, debt = chance.randrange(1, 5000), 0 if number % 20 else 100
        total += balance - debt
        lines.append(
            f"{number},{name},{born:%d/%m/%Y},X{number:08},{number} Simulated Street,"
            f"{balance}.00,{debt}.00,{'no' if number % 100 else 'yes'}"
        )
    return "\n".join(lines).encode(), total


@contextmanager
def measured(step: str) -> Iterator[None]:
    began = monotonic()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{step}: {monotonic() - began:.1f} s, peak memory so far {peak:,} MB", flush=True)


def measure(casino: Casino, token: str, rows: int) -> None:
    administrator = casino.sign_in(token)
    cashier, supervisor = (
        casino.sign_in(administrator.do(AddStaff(full_name="Simulated", grant=(role,)))["token"])
        for role in ("cashier", "supervisor")
    )
    data, total = invented_customers(rows)
    with measured(f"Reading, checking and asking for {rows:,} rows"):
        asked = import_customers(cashier, data, str(total))
    if asked["status"] != "pending":
        sys.exit(f"the file was not accepted: {asked['bad_rows'][:3]}")
    row_times: list[float] = []
    with measured("Approving"), watching(lambda *_: row_times.append(monotonic())):
        supervisor.do(Approve(correction=asked["correction"]))
        print(f"Of that, after the progress bar is full: {monotonic() - row_times[-1]:.1f} s")
    print(f"C{rows} holds {casino.account(f'C{rows}')['balance']}")


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        cluster = PrivateCluster(Path(folder))
        url = cluster.start()
        try:
            casino, token = Casino.create(
                "bench",
                currency="EUR",
                time_zone="UTC",
                controls="standard",
                home=Path(folder) / "home",
                database_url=url,
            )
            with casino:
                measure(casino, token, rows)
        finally:
            cluster.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
