"""The service ends gaming days, checks each new one, and reads old ones again on a budget."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import date, timedelta
from threading import Barrier

import pytest
from psycopg.conninfo import make_conninfo

from croupier.application.days import ending
from croupier.application.days.readings import CLAIM
from croupier.domain.days.day import GamingDay
from croupier.infrastructure.postgres import schemas
from croupier.interfaces.service import days
from croupier.interfaces.service.service import Options, Service
from support.console import signed_in
from support.house import House
from support.row_counts import plan_as_if_large, rows_read
from support.serving import serving
from support.tamper import rewrite

FIRST = date(2026, 3, 14)
#: A budget of one small day an hour.
HOURLY = days.SMALL_DAY


def day(number):
    return str(FIRST + timedelta(days=number))


@pytest.fixture
def host(house):
    """Makes a service whose rounds the test runs."""
    with ExitStack() as stack:

        def make(opening=None, **options):
            casino = stack.enter_context(house.reopen(**(opening or {})))
            return Service(casino, Options(**options))

        yield make


def work(service):
    for worker in service.day_workers:
        worker.round()
    assert {worker.failure for worker in service.day_workers} == {None}


def verify_open_day(service):
    next(worker for worker in service.workers if worker.name == "verifier").round()
    service.verifier.wait()


def play(house, count):
    for _ in range(count):
        house.customer()
        house.clock.advance(days=1)


def recorded(house, topic):
    rows = house.sql("SELECT stream FROM records WHERE name = %s ORDER BY event", (topic,))
    return [stream.removeprefix("day:") for (stream,) in rows]


def proof(service):
    return service.proof(service.casino)


def read(service):
    return [reading["day"] for reading in proof(service)["latest_readings"]]


def metric(service, name, **labels):
    service.measure()
    return service.metrics.registry.get_sample_value(f"croupier_{name}", labels)


def head(house):
    return house.context.store.recorder.head()


def test_a_day_is_ended_after_its_cut_off_and_checked_once(house, host):
    service, other = host(), host()
    house.customer()
    work(service)
    assert (recorded(house, "day.ended"), proof(service)["oldest_reading"]) == ([], None)

    house.clock.advance(days=1)
    work(service)
    before, readings = head(house), proof(service)["latest_readings"]
    work(service)
    work(other)

    assert recorded(house, "day.ended") == recorded(house, "day.checked") == [day(0)]
    assert (head(house), proof(other)["latest_readings"]) == (before, readings)
    assert [(one["day"], one["ok"]) for one in readings] == [(day(0), True)]


def test_two_hosts_end_each_day_once_and_neither_fails(house, host, monkeypatch):
    services, together, record = [host(), host()], Barrier(2, timeout=60), ending._record
    house.clock.advance(days=5)
    house.customer()

    def record_together(system, closing):
        together.wait()
        return record(system, closing)

    monkeypatch.setattr(ending, "_record", record_together)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(work, services))

    assert recorded(house, "day.ended") == [day(number) for number in range(5)]
    assert recorded(house, "day.checked") == [day(4)]
    assert house.casino.verify()["ok"]


def test_stopping_interrupts_the_ending_of_days_and_the_next_start_goes_on(
    house, host, monkeypatch
):
    service, record = host(), ending._record
    house.clock.advance(days=4)
    with monkeypatch.context() as patch:
        patch.setattr(ending, "_record", lambda *given: service.stopping.set() or record(*given))
        service.day_workers[0].round()
    assert recorded(house, "day.ended") == [day(0)]

    work(host())
    assert recorded(house, "day.ended") == [day(number) for number in range(4)]


def test_a_failure_to_end_a_day_is_counted_leaves_the_service_ready_and_is_tried_again(house, host):
    play(house, 1)
    service = host()
    work(service)
    house.sql("DELETE FROM closing_states")
    house.clock.advance(days=1)

    service.day_workers[0].round()
    assert service.day_workers[0].failure == "closing_state_lost"
    assert (service.readiness(), metric(service, "workers_failing")) == ({}, 1)

    house.casino.rebuild()
    work(service)
    assert recorded(house, "day.ended") == [day(0), day(1)]


@pytest.mark.slow
def test_old_days_are_read_oldest_first_within_the_budget_and_another_host_goes_on(house, host):
    play(house, 4)
    service = host(reread_events=HOURLY)
    work(service)
    work(service)
    assert read(service) == [day(3)]
    oldest = proof(service)["oldest_reading"]
    assert (oldest["day"], oldest["time"], oldest["age_seconds"] // 3600) == (day(0), None, 86)

    house.clock.advance(hours=1)
    work(service)
    work(service)
    assert read(service) == [day(0), day(3)]

    other = host(reread_events=HOURLY)
    for _ in range(3):
        work(other)
        house.clock.advance(hours=1)
    assert read(other) == [day(2), day(1), day(0), day(3)]
    assert metric(other, "oldest_reading_seconds") // 3600 == 4
    assert metric(other, "readings_info", oldest_day=day(3), latest_day=day(2)) == 1
    assert sorted(recorded(house, "day.checked")) == [day(number) for number in range(4)]


def test_a_day_is_not_read_again_before_it_is_due(house, host):
    play(house, 1)
    service = host(verify_hours=3)
    work(service)
    first = proof(service)["latest_readings"]
    house.clock.advance(hours=2)
    work(service)
    assert proof(service)["latest_readings"] == first
    house.clock.advance(hours=2)
    work(service)
    assert proof(service)["latest_readings"][0]["time"] > first[0]["time"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "days_read"), [({"verify_hours": 0}, []), ({"reread_events": 0}, [day(1)])]
)
def test_readings_can_be_turned_off_and_days_still_end(house, host, options, days_read):
    play(house, 2)
    service = host(**options)
    work(service)
    house.clock.advance(hours=2)
    work(service)
    assert (recorded(house, "day.ended"), read(service)) == ([day(0), day(1)], days_read)


def test_a_day_that_one_host_is_reading_is_left_to_it_for_a_while(house, host):
    play(house, 1)
    house.casino.end_days()
    service, dead = host(), host()
    dead.days.readings.add_days(FIRST)
    assert dead.days.readings.claim_unread(FIRST) == FIRST
    work(service)
    assert read(service) == []
    house.clock.advance(seconds=CLAIM.total_seconds())
    work(service)
    assert read(service) == [day(0)]


@pytest.mark.parametrize("small", [days.SMALL_DAY, pytest.param(1, marks=pytest.mark.slow)])
def test_a_changed_old_day_is_found_and_later_clean_readings_do_not_hide_it(
    house, host, monkeypatch, small
):
    play(house, 3)
    service = host()
    work(service)
    position = rewrite(house, "account.deposited", tender="cash")
    house.clock.advance(minutes=1)
    with monkeypatch.context() as patch:
        patch.setattr(days, "SMALL_DAY", small)
        work(service)
    house.clock.advance(minutes=1)
    work(service)

    restarted = host()
    shown = proof(restarted)
    assert [(one["day"], one["ok"]) for one in shown["latest_readings"][:2]] == [
        (day(1), True),
        (day(0), False),
    ]
    assert (shown["verified"]["ok"], shown["verified"]["first_day"]) == (False, day(0))
    assert metric(restarted, "verified") == 0
    findings = house.context.aggregates.load(GamingDay, day(0)).findings
    assert ("not_as_sealed", position) in {(one.code, one.event) for one in findings}


@pytest.mark.slow
def test_the_api_and_the_console_show_a_failed_reading_and_the_oldest(house, host):
    play(house, 2)
    service = host()
    house.casino.end_days()
    rewrite(house, "account.deposited", nth=1, tender="cash")
    work(service)

    with serving(house.reopen()) as served:
        shown = served.client(house.tokens["auditor"]).get("/v1/proof").json()
        metrics = served.client().get("/metrics").text
        console = signed_in(served, house.tokens["auditor"])
        overview, page = console.get("/").text, console.get("/proof").text

    assert (shown["verified"]["ok"], shown["oldest_reading"]["day"]) == (False, day(0))
    assert re.search(r"(?m)^croupier_verified 0\.0$", metrics)
    assert "Verification found something wrong" in overview
    assert "is not the event that was sealed" in page and "Not yet read by a service" in page


@pytest.mark.slow
def test_the_open_day_is_verified_alone_unless_a_wider_verification_has_failed(house, host):
    play(house, 2)
    service = host()
    work(service)
    rewrite(house, "account.deposited", tender="cash")
    verify_open_day(service)
    verified = proof(service)["verified"]
    assert (verified["ok"], verified["first_day"], verified["last_day"]) == (True, day(2), day(2))

    service.verifier.start()
    service.verifier.wait()
    assert not proof(service)["verified"]["ok"]

    rewrite(house, "account.deposited", tender="wire")
    service.verifier.start(date.fromisoformat(day(2)))
    service.verifier.wait()
    verified = proof(service)["verified"]
    assert (verified["ok"], verified["first_day"]) == (True, day(0))
    assert read(service) == [day(1), day(0)]


@pytest.mark.slow
@pytest.mark.parametrize("role", ["application", "auditor", "replica"])
def test_only_a_login_that_may_write_ends_and_reads_days(house, host, role):
    with house.context.database.get_connection() as connection:
        schema = house.context.database.schema
        setting = "default_transaction_read_only=on"
        if role != "replica":
            setting = f"role={schemas.role_name(connection, schema, role)}"
    play(house, 1)
    service = host({"database_url": make_conninfo(house.database_url, options=f"-c {setting}")})
    work(service)
    assert recorded(house, "day.checked") == ([day(0)] if role == "application" else [])

    work(host())
    work(service)
    assert read(service) == [day(0)]


@pytest.mark.slow
def test_the_real_clock_ends_a_simulations_days_only_once_someone_has_used_it(database_url, home):
    with House(database_url, home, start=days.wall_clock() - timedelta(days=20)) as house:
        house.clock.advance(days=1)
        house.casino.end_days()
        with house.reopen(clock=None) as casino:
            service, before = Service(casino, Options()), head(house)
            work(service)
            assert (head(house), len(read(service))) == (before, 1)

            casino.sign_in(house.tokens["auditor"])
            work(service)
            yesterday = casino.context.store.open_day() - timedelta(days=1)
        assert recorded(house, "day.ended")[-1] == str(yesterday)
        assert house.casino.verify()["ok"]


@pytest.mark.slow
def test_starting_reads_no_more_rows_with_300_days_than_with_30(house):
    def start():
        with house.reopen() as casino:
            service = Service(casino, Options())
            for worker in service.day_workers + service.workers:
                worker.round()
            service.verifier.wait()
            house.clock.advance(seconds=10)
            work(service)
            service.measure()
            assert proof(service)["verified"]["ok"]

    def rows_after(count):
        for _ in range(count):
            play(house, 1)
            house.casino.end_days()
        house.context.follower.catch_up()
        plan_as_if_large(house.database_url)
        return rows_read(house.database_url, start)

    few, many = rows_after(30), rows_after(270)
    assert 0 < many.total() <= 1.5 * few.total(), many - few


@pytest.mark.slow
def test_a_schema_too_damaged_to_give_a_closing_is_still_reported(house, host):
    service = host(ends_days=False)
    service.day_workers[0].round()
    house.sql("ALTER VIEW records RENAME COLUMN name TO other")
    verify_open_day(service)
    assert service.verifier.last["ok"] is False
