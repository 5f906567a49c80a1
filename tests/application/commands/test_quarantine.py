"""One row with a bad tag is set aside, and nothing else is lost."""

import pytest

from croupier.application import DamagedLog, Denied, NotFound, Refusal
from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from support.cli import croupier
from support.tamper import forge


def quarantine(house, event):
    return house.administrator.do(c.QuarantineRow(event=event, reason="Inserted by hand"))


def play(house):
    house.bet("C1", "banker", "20.00")
    return house.deal()


def deposits(casino):
    return len(list(casino.report("ledger", kind="deposit"))) // 2


@pytest.fixture
def house(house):
    house.open_table()
    house.new_shoe()
    house.seat()
    play(house)
    house.casino.checkpoint()
    return house


JUNK = {
    "a copied deposit": ("account.deposited", "account:C1", {}),
    "with no tag, and a day to come": (
        "account.deposited",
        "account:C1",
        {"key": None, "day": "2099-01-01"},
    ),
    "past a hole": ("account.deposited", "account:C1", {"skip": 3}),
    "far down the log": ("account.deposited", "account:C1", {"event": 5000}),
    "under a key that never was": ("account.deposited", "account:C1", {"key": 9}),
    "in an account that is yet to open": ("account.deposited", "account:C2", {}),
    "a bet": ("table.bet_placed", "table:T1", {}),
    "bytes, past a hole": ("table.card_dealt", "table:T1", {"body": b"\xff\x00", "skip": 2}),
    "a table that never was": ("table.opened", "table:T9", {}),
    "in no stream": ("venue.created", "Mr X's stream", {"version": -4}),
    "in the venue's": ("venue.created", "venue:main", {}),
}


@pytest.mark.slow
@pytest.mark.parametrize("junk", JUNK)
def test_once_it_is_set_aside_everything_goes_on(house, junk):
    topic, stream, changes = JUNK[junk]
    event = forge(house, topic, stream, **changes)
    assert not house.casino.verify()["ok"]

    assert quarantine(house, event)["event"] == event
    assert house.casino.tables() == ["T1"]
    with pytest.raises(NotFound):
        house.casino.account("C2")
    assert house.customer() == "C2"
    house.cashier.do(c.Withdraw(customer="C1", amount="1", tender="cash", reference="r"))
    coup = play(house)
    asked = house.supervisor.do(c.RequestVoid(coup=coup, reason="Simulated"))
    house.compliance.do(c.Approve(correction=asked["correction"]))

    assert house.casino.replay(coup)["same_result"]
    assert check_pack(house.casino.evidence(coup), house.casino.public_key())["findings"] == []
    assert house.sql("SELECT count(*) FROM leaves WHERE event = %s", (event,)) == [(1,)]
    assert house.casino.table_events("T1")[-1]["version"] == house.casino.table("T1")["version"]
    assert {recorded.day.isoformat() for recorded in house.events("table:T1")} == {"2026-03-14"}
    house.casino.rebuild()
    with house.reopen(keyless=True) as outsider:
        for casino in (house.casino, outsider):
            assert deposits(casino) == 2
            assert casino.table("T1")["coup"] == "T1-1-3"
            result = casino.verify()
            assert result["findings"] == []
            assert [(note["event"], note["code"]) for note in result["notes"]] == [
                (event, "quarantined")
            ]


def test_a_row_in_the_middle_of_a_coup_is_no_part_of_it(house):
    house.bet("C1", "banker", "20.00")
    quarantine(house, forge(house, "table.bet_placed", "table:T1"))
    coup = play(house)
    story = house.casino.replay(coup)
    assert (story["same_result"], story["wagers"][0]["stake"]) == (True, "40.00")
    assert check_pack(house.casino.evidence(coup), house.casino.public_key())["findings"] == []
    assert house.casino.verify()["findings"] == []


@pytest.mark.parametrize("junk", ["with no tag, and a day to come", "a bet"])
def test_until_then_what_came_before_it_can_be_read(house, junk):
    coup = play(house)
    topic, stream, changes = JUNK[junk]
    event = forge(house, topic, stream, **changes)
    house.customer()

    report = house.casino.report("ledger")
    assert (deposits(house.casino), report.position < event) == (1, True)
    assert any("venue quarantine" in notice for notice in report.notices)
    assert [record["coup"] for record in house.casino.coups()] == ["T1-1-1", coup]
    assert house.casino.replay(coup)["same_result"]
    assert check_pack(house.casino.evidence(coup), house.casino.public_key())["ok"]
    assert house.sql("SELECT max(gaming_day)::text FROM records WHERE event > %s", (event,)) == [
        ("2026-03-14",)
    ]
    with pytest.raises(DamagedLog, match=f"bad_tag.*venue quarantine --event {event}"):
        house.casino.checkpoint()


def spoil(house, topic):
    return house.sql(
        "UPDATE events SET tag = '' WHERE notification_id ="
        " (SELECT max(event) FROM records WHERE name = %s) RETURNING notification_id",
        (topic,),
    )[0][0]


def test_only_junk_is_set_aside(house):
    sealed = spoil(house, "table.coup_settled")
    house.customer()
    relied_on = spoil(house, "account.opened")
    good = relied_on + 1
    for event, code in (
        (sealed, "event_sealed"),
        (relied_on, "event_relied_on"),
        (good, "tag_is_good"),
        (10**6, "unknown_event"),
    ):
        with pytest.raises(Refusal, match=code):
            quarantine(house, event)


def test_a_sealed_row_stays_sealed_when_the_stored_tree_is_emptied(house):
    sealed = spoil(house, "table.coup_settled")
    house.sql("TRUNCATE seal_leaves, seal_nodes, seal_checkpoints")
    with pytest.raises(Refusal, match="event_sealed"):
        quarantine(house, sealed)


def test_an_administrator_does_it_once_on_the_command_line(house):
    event = forge(house, "account.deposited", "account:C1")
    with pytest.raises(Denied):
        house.compliance.do(c.QuarantineRow(event=event, reason="Junk"))
    command = ("venue", "quarantine", "--event", event, "--reason", "Junk")
    croupier(house.environment("administrator"), *command)
    again = croupier(house.environment("administrator"), *command, expect=2)
    assert "already_quarantined" in again.err
    assert f"quarantined: event {event} " in croupier(house.environment(), "verify").out


def test_a_quarantine_covers_only_the_bytes_that_it_named(house):
    event = forge(house, "account.deposited", "account:C1")
    quarantine(house, event)
    house.sql("UPDATE events SET state = state || ' '::bytea WHERE notification_id = %s", (event,))
    codes = {finding["code"] for finding in house.casino.verify()["findings"]}
    assert {"bad_tag", "bad_quarantine"} <= codes
