"""Someone who knows eventsourcing can read a venue with it."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from eventsourcing.application import AggregateNotFoundError, Application, project_aggregate
from eventsourcing.domain import CanMutateProtocol
from eventsourcing.persistence import Notification
from eventsourcing.projection import ApplicationSubscription

from croupier.application import DamagedLog
from croupier.application import commands as c
from croupier.domain.accounts.account import Account
from support.house import House
from support.outside import REPOSITORY


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        house.open_table()
        house.new_shoe()
        house.bet(house.seat(), "banker", "25.00")
        house.deal()
        yield house


def deposit(house, customer, amount, tender="cash"):
    slip = house.slip()
    house.cashier.do(c.Deposit(customer=customer, amount=amount, tender=tender, reference=slip))


def test_the_repository_gives_an_aggregate_now_or_at_a_version(house):
    repository = house.casino.store.repository
    table = repository.get("table:T1")
    assert (table.id, table.version) == ("table:T1", house.casino.table("T1")["version"])
    assert repository.get("table:T1", version=2).version == 2
    assert "table:T1" in repository


@pytest.mark.parametrize("stream", ["table:T9", "nothing:T1", "", "table:\x00"])
def test_a_stream_with_no_events_is_not_found(house, stream):
    assert stream not in house.casino.store.repository
    with pytest.raises(AggregateNotFoundError):
        house.casino.store.repository.get(stream)


def test_the_librarys_own_projector_folds_the_events_to_the_same_state(house):
    store = house.casino.store
    events = list(store.events.get("table:T1"))
    assert all(isinstance(event, CanMutateProtocol) for event in events)
    assert project_aggregate(None, events) == store.repository.get("table:T1")
    counted = store.repository.get("table:T1", projector_func=lambda _, got: len(list(got)))
    assert counted == len(events)


def test_the_notification_log_gives_every_event_in_sections(house):
    store, found, section_id = house.casino.store, [], "1,7"
    while section_id:
        section = store.notification_log[section_id]
        found, section_id = [*found, *section.items], section.next_id
    assert all(isinstance(notification, Notification) for notification in found)
    assert [(one.id,) for one in found] == house.sql("SELECT event FROM records ORDER BY 1")
    assert store.mapper.to_domain_event(found[0]).event.name == house.name


def test_a_command_is_stored_by_the_applications_save(house, monkeypatch):
    customer, saved, save = house.customer(deposit=None), [], Application.save

    def watch(store, *objects, **given):
        saved.extend(save(store, *objects, **given))

    monkeypatch.setattr(Application, "save", watch)
    deposit(house, customer, "5.00")
    notifications = [recording.notification for recording in saved]
    assert [one.topic for one in notifications] == ["account.deposited", "receipt.command_answered"]
    assert house.casino.store.notification_log.select(notifications[0].id, 9) == notifications


def test_a_snapshot_can_be_asked_for(house):
    customer = house.customer()
    house.casino.store.take_snapshot(f"account:{customer}")
    assert house.context.aggregates.start(Account, customer).version == 2


def test_a_subscription_stops_at_a_forged_event(house, tmp_path):
    with House(house.database_url, tmp_path, name="forged") as forged:
        forged.sql("UPDATE events SET state = state || ' '::bytea WHERE notification_id = 2")
        with ApplicationSubscription(forged.casino.store) as events:
            assert next(events)[1].notification_id == 1
            with pytest.raises(DamagedLog, match="bad_tag"):
                next(events)


@contextmanager
def example(house, file):
    command = [sys.executable, REPOSITORY / "examples/follow_a_venue.py", file]
    environment = house.environment() | {"CROUPIER_VENUE": house.name}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout
        finally:
            process.kill()


@pytest.mark.slow
def test_the_example_follows_a_live_venue_and_resumes_from_its_tracking(house, tmp_path):
    with House(house.database_url, tmp_path / "home", name="followed") as live:
        customer, file = live.customer(), tmp_path / "deposits.db"
        deposit(live, customer, "1.00")
        with example(live, file) as lines:
            assert "account:C1 has deposited 100 " in lines.readline()
            deposit(live, customer, "2.00")
            assert " 300 " in lines.readline()
        deposit(live, customer, "50.00", "wire")
        deposit(live, customer, "4.00")
        with example(live, file) as lines:
            assert " 700 " in lines.readline()
