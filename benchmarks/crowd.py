"""What each bet costs in one coup with many bettors.

python benchmarks/crowd.py [BETTORS ...]
"""

import json
import sys
from time import perf_counter

from croupier.application import commands as c
from croupier.application.simulation.bench import throwaway
from croupier.infrastructure.settings import Settings


def measure(floor, table, customers):
    do = floor.manager.do
    floor.table(table)
    for command in (c.Sit, c.BuyIn):
        details = {"bystander": True} if command is c.Sit else {"amount": "1000"}
        sent = [
            floor.manager.submit(command(table=table, customer=one, **details)) for one in customers
        ]
        for future in sent:
            future.result()
    do(c.Shuffle(table=table))
    coup = do(c.Cut(table=table, cards=52))["coup"]

    began = perf_counter()
    for number, customer in enumerate(customers):
        do(
            c.PlaceBet(
                coup=coup, customer=customer, spot=("player", "banker")[number % 2], amount="10"
            )
        )
    closed, before = perf_counter(), floor.casino.context.store.recorder.head()
    do(c.Deal(coup=coup))
    settled = perf_counter()

    count = b"SELECT count(*), count(DISTINCT xmin::text) FROM events WHERE notification_id > %s"
    [(events, transactions)] = floor.casino.context.database.rows(count, (before,))
    return {
        "bettors": len(customers),
        "placing_ms_a_bet": round(1000 * (closed - began) / len(customers), 3),
        "settling_ms_a_bet": round(1000 * (settled - closed) / len(customers), 3),
        "settlement_events": events,
        "settlement_transactions": transactions,
    }


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:] or (500, 5000) * 3]
    with throwaway(Settings()) as floor:
        crowd = [floor.customer() for _ in range(max(sizes))]
        for number, size in enumerate(sizes, 1):
            print(json.dumps(measure(floor, f"T{number}", crowd[:size])), flush=True)
