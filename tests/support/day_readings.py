"""How many rows each reading of one gaming day reads, in a venue with a given length of history."""

from collections import Counter, defaultdict
from datetime import timedelta
from functools import partial

from croupier.application.reports.catalogue import REPORTS
from croupier.interfaces.service.service import Options, Service
from support.console import signed_in
from support.played_days import PlayedDays
from support.row_counts import rows_read
from support.serving import serving


def rows_by_reading(house, days, prepare_plans):
    """Play so many days. Gives each reading's rows by table, summed over four of those days.

    They are the first, one in the middle, an idle one and the latest. What needs no closing is read
    before any day has been ended. ``prepare_plans`` is given the database's URL before counting.
    """
    played = PlayedDays(house).play(days // 2)
    played.idle()
    played.play(days - days // 2)
    chosen = [played.days[index] for index in (0, days // 2 - 1, days // 2, -1)]
    counts = defaultdict(Counter)

    def settle():
        house.context.follower.catch_up()
        house.casino.checkpoint()
        prepare_plans(house.database_url)

    def count(readings):
        with house.reopen() as casino:
            for name, reading in readings:
                counts[name] += rows_read(house.database_url, partial(reading, casino))

    settle()
    for day in chosen:
        count(_readings(played, day))
        counts["console overview"] += _overview(house, day)

    house.casino.end_days()
    settle()
    for day in chosen:
        count(_readings_of_ended(day))

    # The first of these days holds the closings of all the days before, so it is not measured.
    played.play(2, end_days=True).play(1)
    settle()
    count([("ending a day", lambda casino: casino.end_days())])
    settle()
    count([("starting the service", _start_service)])
    return counts


def _readings(played, day):
    for name in REPORTS:
        yield f"report {name}", _report(name, day=day)
    yield "coups", lambda casino: list(casino.coups(day=day))
    next_day = played.house.context.calendar.start_of(day + timedelta(days=1))
    for table, (customer, *_) in played.customers.items():
        yield "a customer's statement", _report("statement", day=day, customer=customer)
        yield "past table state", lambda casino, table=table: casino.table(table, at=next_day)
        for coup in played.coups.get((day, table), [])[-1:]:
            yield "replay", lambda casino, coup=coup: casino.replay(coup)
            yield "evidence export", lambda casino, coup=coup: casino.evidence(coup)


def _readings_of_ended(day):
    yield "verify --day", lambda casino: casino.verify(day=day)
    yield "a day's page", lambda casino: casino.day(day)
    yield "a day's book", lambda casino: casino.day_book(day)


def _report(name, **filters):
    """Without the lists that only JSON shows, which have a cap instead."""
    return lambda casino: list(casino.report(name, **filters).flat())


def _overview(house, day):
    """The service's workers are stopped first, so that only the page's own rows are counted."""
    with serving(house.reopen()) as served:
        client, service = signed_in(served, house.tokens["compliance"]), served.service
        service.stopping.set()
        for worker in service.workers + service.day_workers:
            worker.thread.join()
        service.context.follower.catch_up()
        return rows_read(house.database_url, lambda: client.get(f"/?day={day}").raise_for_status())


def _start_service(casino):
    """The first round of each worker, with the verifications that they start."""
    service = Service(casino, Options())
    for worker in service.day_workers + service.workers:
        worker.round()
        assert worker.failure is None
    service.verifier.wait()
    assert service.verifier.last["ok"]
