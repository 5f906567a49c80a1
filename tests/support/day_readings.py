"""Every reading of one gaming day, for counting the rows that each one reads."""

from datetime import timedelta

from croupier.application.reports.catalogue import REPORTS


def readings(played, day):
    """By name, functions that take a Casino and read something of this day."""
    calendar = played.house.context.charter.calendar
    found = {name: _report(name, day=day) for name in REPORTS}
    found["coups"] = lambda casino: list(casino.coups(day=day))
    found["verify --day"] = lambda casino: casino.verify(day=day)
    found["day"] = lambda casino: casino.day(day)
    found["day_book"] = lambda casino: casino.day_book(day)
    evening = calendar.start_of(day + timedelta(days=1)) - timedelta(seconds=1)
    for table, (customer, *_) in played.customers.items():
        found[f"statement at {table}"] = _report("statement", day=day, customer=customer)
        found[f"daily at {table}"] = _report("daily", day=day, customer=customer)
        found[f"past state of {table}"] = lambda casino, t=table: casino.table(t, at=evening)
        for coup in played.coups.get((day, table), [])[-1:]:
            found[f"replay at {table}"] = lambda casino, coup=coup: casino.replay(coup)
            found[f"evidence at {table}"] = lambda casino, coup=coup: casino.evidence(coup)
    return found


def _report(name, **filters):
    """Without the lists that only JSON shows, which have a cap instead."""
    return lambda casino: list(casino.report(name, **filters).flat())
