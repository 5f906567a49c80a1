"""A projection of your own: each customer's cash deposits, kept in SQLite.

    python examples/follow_a_venue.py deposits.db

It follows the venue that the environment names until it is stopped, and then goes on from where it
was. A total and its position in the log commit together, so no deposit is counted twice.
"""

import sys
from typing import Any

from eventsourcing.persistence import Tracking
from eventsourcing.projection import ApplicationSubscription, Projection
from eventsourcing.sqlite import SQLiteDatastore, SQLiteTrackingRecorder

from croupier.application import Casino


class CashTotals(SQLiteTrackingRecorder):
    def construct_create_table_statements(self) -> list[str]:
        totals = "CREATE TABLE IF NOT EXISTS totals (account TEXT PRIMARY KEY, cash INTEGER)"
        return [*super().construct_create_table_statements(), totals]

    def add(self, account: str, amount: int, tracking: Tracking) -> int:
        with self.datastore.transaction(commit=True) as cursor:
            self._insert_tracking(cursor, tracking)
            cursor.execute(
                "INSERT INTO totals VALUES (?, ?)"
                " ON CONFLICT DO UPDATE SET cash = cash + excluded.cash RETURNING cash",
                (account, amount),
            )
            return int(cursor.fetchall()[0]["cash"])


class CashDeposits(Projection[CashTotals]):
    topics = ("account.deposited",)

    def process_event(self, domain_event: Any, tracking: Tracking) -> None:
        account, deposit = domain_event.originator_id, domain_event.event
        if deposit.tender == "cash":
            total = self.view.add(account, deposit.amount, tracking)
            print(f"{account} has deposited {total} minor units in cash", flush=True)
        else:
            self.view.insert_tracking(tracking)


def follow(path: str) -> None:
    totals = CashTotals(SQLiteDatastore(path))
    totals.create_table()
    projection = CashDeposits(totals)
    with Casino.open() as casino:
        done = totals.max_tracking_id(casino.store.name)
        with ApplicationSubscription(casino.store, gt=done, topics=projection.topics) as events:
            for event, tracking in events:
                projection.process_event(event, tracking)


if __name__ == "__main__":
    follow(sys.argv[1])
