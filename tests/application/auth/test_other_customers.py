"""What a table's record gives away about one customer to another."""

import io
import json
import zipfile

import pytest

from croupier.application import NotFound, Refusal
from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.domain.accounts import account as accounts

WHY = {"reason": "Simulated reason"}


@pytest.fixture
def table(house):
    house.open_table()
    house.new_shoe()
    yield house
    assert house.casino.verify()["findings"] == []


def stored_at_tables(house):
    rows = house.sql("SELECT state FROM events WHERE originator_id ~ '^(table|bank):'")
    return b"".join(state for (state,) in rows).decode()


def refuse(session, command, code):
    with pytest.raises(Refusal, match=code):
        session.do(command)


def bet(customer, coup="T1-1-1"):
    return c.PlaceBet(coup=coup, customer=customer, spot="player", amount="10")


def test_neither_the_table_nor_a_pack_says_that_a_punter_was_excluded(table):
    gone, stays = table.seat(), table.seat()
    for customer in (gone, stays):
        table.dealer.do(bet(customer))
    table.compliance.do(c.Exclude(customer=gone, **WHY))
    refuse(table.dealer, bet(gone), "customer_excluded")
    assert table.events("table:T1")[-1].event.code == "not_at_table"
    coup = table.deal()

    assert "exclu" not in stored_at_tables(table)
    pack = table.casino.evidence(coup)
    assert check_pack(pack, table.casino.public_key())["ok"]
    with zipfile.ZipFile(io.BytesIO(pack)) as files:
        assert not [name for name in files.namelist() if b"excluded" in files.read(name)]
    assert "account.excluded" in [one.event.topic for one in table.events(f"account:{gone}")]
    steps = table.as_customer(stays).replay(coup)["steps"]
    assert {step["actor"] for step in steps} == {"undisclosed"}
    assert table.compliance.name in {step["actor"] for step in table.casino.replay(coup)["steps"]}


def test_nothing_says_that_a_banker_was_excluded(house):
    house.open_table(game="chemin_de_fer")
    banker, punter = house.seat(), house.seat()
    house.new_shoe()
    house.dealer.do(c.OfferBank(table="T1"))
    if house.casino.table("T1")["turn"]["customer"] != banker:
        banker, punter = punter, banker
    house.dealer.do(c.TakeBank(table="T1", customer=banker, amount="500"))
    house.bet(punter, "punter", "10.00")
    house.compliance.do(c.Exclude(customer=banker, **WHY))
    refuse(house.dealer, c.CallBanco(coup="T1-1-2", customer=banker), "no_bank")

    assert "exclu" not in stored_at_tables(house)
    assert house.casino.bank("T1", 1)["ended_by"] == "stood"
    assert "exclu" not in json.dumps(list(house.casino.report("rotation")), default=str)
    assert house.casino.verify()["findings"] == []


def test_no_refusal_that_the_account_gives_reaches_the_table(table, monkeypatch):
    seated, absent = table.seat(), table.customer()

    def bar(account):
        raise Refusal("some_new_reason", "this customer may not play")

    with monkeypatch.context() as patch:
        patch.setattr(accounts, "require_active", bar)
        for customer in (seated, absent):
            refuse(table.dealer, bet(customer), "some_new_reason")
    assert "some_new_reason" not in stored_at_tables(table)


def test_a_refused_bet_makes_nobody_a_party_to_a_coup_played_without_them(table):
    early = table.seat()
    refuse(table.dealer, bet(early, "T1-1-2"), "wrong_coup")
    table.dealer.do(c.Stand(table="T1", customer=early))
    table.deal()
    table.deal()
    newcomer = table.seat()
    refuse(table.as_customer(newcomer), bet(newcomer, "T1-1-2"), "betting_closed")

    for customer in (early, newcomer):
        session = table.as_customer(customer)
        assert list(session.coups()) == []
        with pytest.raises(NotFound):
            session.replay("T1-1-2")


@pytest.mark.parametrize("comes_in_mid_coup", [False, True])
def test_somebody_who_was_there_sees_that_their_bet_came_late(table, comes_in_mid_coup):
    if comes_in_mid_coup:
        table.dealer.do(bet(table.seat()))
    late = table.seat()
    session, coup = table.as_customer(late), table.deal()
    refuse(session, bet(late), "betting_closed")
    session.do(c.Stand(table="T1", customer=late))

    assert [record["coup"] for record in session.coups()] == [coup]
    last = session.replay(coup)["steps"][-1]
    assert (last["name"], last["actor"]) == ("table.bet_refused", late)
    assert "after the close" in last["because"][0]
