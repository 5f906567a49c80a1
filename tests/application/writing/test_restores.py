"""A dump that is loaded under running processes never lets them write on what they remember."""

import subprocess

import pytest

from croupier.application import Refusal, Unavailable
from croupier.application import commands as c
from croupier.infrastructure.local_cluster.binaries import find_binaries

LOSS = c.RecordLoss(reason="A dump was loaded")


def dump(house):
    """Returns a function that loads it again, with PostgreSQL and its clients left running."""
    programs = find_binaries()
    script = subprocess.check_output([programs / "pg_dump", "--clean", house.database_url])
    command = [programs / "psql", "--quiet", "-v", "ON_ERROR_STOP=1", house.database_url]
    return lambda: subprocess.run(command, input=script, check=True, capture_output=True)


def cut_tail(house):
    """Returns a function that deletes every later event, as a lagging standby would lack them."""
    [(last,)] = house.sql("SELECT max(event) FROM records")
    return lambda: house.sql(
        f"DELETE FROM events WHERE notification_id > {last};"
        f"SELECT setval('events_notification_id_seq', {last})"
    )


def cage(house, cashier, command, amount):
    return cashier.do(command(customer="C1", amount=amount, tender="cash", reference=house.slip()))


@pytest.fixture
def other(house):
    with house.reopen() as casino:
        yield casino


@pytest.mark.slow
@pytest.mark.parametrize("backup", [dump, cut_tail])
def test_neither_process_pays_out_or_deals_again_after_a_sealed_loss(house, other, backup):
    house.customer("1000.00")
    house.open_table()
    house.new_shoe()
    house.seat()
    cashier, dealer = (other.sign_in(house.tokens[role]) for role in ("cashier", "dealer"))
    restore = backup(house)
    cage(house, house.cashier, c.Deposit, "5000.00")
    house.bet("C2", "banker", "25.00")
    house.deal()
    house.casino.checkpoint()
    if backup is cut_tail:
        other.checkpoint()  # With the same file, a process goes by what it has sealed itself.
    restore()

    for attempt in (
        lambda: cage(house, cashier, c.Withdraw, "1000.00"),
        lambda: cage(house, house.cashier, c.Withdraw, "6000.00"),
        lambda: dealer.do(c.Deal(coup="T1-1-1")),
        lambda: house.dealer.do(c.Deal(coup="T1-1-1")),
    ):
        with pytest.raises(Unavailable, match="history_lost"):
            attempt()

    assert house.administrator.do(LOSS)["shoes_retired"] == ["T1-1"]
    assert cage(house, cashier, c.Withdraw, "1000.00")["balance"] == "0.00"
    with pytest.raises(Refusal, match="insufficient_funds"):
        cage(house, house.cashier, c.Withdraw, "6000.00")
    assert house.casino.verify()["findings"] == []


@pytest.mark.slow
@pytest.mark.parametrize("backup", [dump, cut_tail])
def test_a_process_that_answered_for_an_unsealed_event_stops_its_host(house, other, backup):
    house.customer("1000.00")
    cashier = other.sign_in(house.tokens["cashier"])
    restore = backup(house)
    cage(house, house.cashier, c.Deposit, "5000.00")
    restore()
    cage(house, cashier, c.Withdraw, "1000.00")  # The stream is back at the version that was lost.

    with pytest.raises(Unavailable, match="history_lost.*had answered"):
        cage(house, house.cashier, c.Withdraw, "6000.00")
    with house.reopen() as restarted, pytest.raises(Unavailable, match="history_lost"):
        cage(house, restarted.sign_in(house.tokens["cashier"]), c.Deposit, "1.00")

    assert house.administrator.do(LOSS)["epoch"] == 2
    assert cage(house, house.cashier, c.Deposit, "1.00")["balance"] == "1.00"
    result = house.casino.verify()
    assert result["findings"] == []
    assert "answered and not yet sealed" in result["notes"][0]["message"]
    with pytest.raises(Refusal, match="nothing_lost"):
        house.administrator.do(LOSS)


@pytest.mark.slow
def test_a_later_dump_that_has_everything_ends_the_stop(house):
    house.customer("1000.00")
    earlier = dump(house)
    cage(house, house.cashier, c.Deposit, "5000.00")
    later = dump(house)
    earlier()
    with pytest.raises(Unavailable, match="history_lost"):
        cage(house, house.cashier, c.Withdraw, "6000.00")
    later()
    assert cage(house, house.cashier, c.Withdraw, "6000.00")["balance"] == "0.00"


def test_a_restore_between_loading_and_inserting_is_seen(house, other, monkeypatch):
    house.customer("1000.00")
    cashier = other.sign_in(house.tokens["cashier"])
    restore = cut_tail(house)
    with house.reopen() as gone:
        cage(house, gone.sign_in(house.tokens["cashier"]), c.Deposit, "5000.00")
    recorder = other.context.store.recorder
    insert = recorder.insert_events

    def restore_first(events, **given):
        monkeypatch.undo()
        restore()
        cage(house, house.cashier, c.Withdraw, "1000.00")
        return insert(events, **given)

    monkeypatch.setattr(recorder, "insert_events", restore_first)
    with pytest.raises(Refusal, match="insufficient_funds"):
        cage(house, cashier, c.Withdraw, "6000.00")


def test_a_snapshot_of_lost_events_is_not_used(house):
    house.customer("1000.00")
    restore = cut_tail(house)
    cage(house, house.cashier, c.Deposit, "5000.00")
    house.casino.store.take_snapshot("account:C1")
    restore()
    with house.reopen() as other:
        cage(house, other.sign_in(house.tokens["cashier"]), c.Withdraw, "1000.00")
        house.sql("DELETE FROM snapshots WHERE stream <> 'account:C1'")
        assert other.account("C1")["balance"] == "0.00"
