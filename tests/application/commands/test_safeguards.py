"""Guards against what could never be mended afterwards, or would tell what is private."""

import json
import subprocess
from datetime import timedelta

import pytest

from croupier.application import BadInput, Casino, DamagedLog, Refusal, Unavailable
from croupier.application import commands as c
from croupier.application.auth import tokens
from croupier.application.context import wall_clock
from croupier.application.proof.evidence import check, export
from croupier.domain.games.punto_banco.game import PuntoBanco
from croupier.domain.table import seating
from support.cli import PROGRAM, croupier
from support.games import registered
from support.tamper import rewrite

WHY = {"reason": "Simulated reason"}


@pytest.fixture
def played(house):
    house.open_table()
    house.new_shoe()
    house.bet(house.seat(), "player", "10.00")
    house.deal()
    return house


@pytest.fixture
def chemin(house):
    """The banker and the punter."""
    house.open_table(game="chemin_de_fer")
    both = [house.seat(), house.seat()]
    house.new_shoe()
    banker = house.dealer.do(c.OfferBank(table="T1"))["turn"]["customer"]
    house.dealer.do(c.TakeBank(table="T1", customer=banker, amount="100.00"))
    return sorted(both, key=lambda customer: customer != banker)


def test_a_host_whose_clock_is_ahead_cannot_move_a_real_venues_day(database_url, home):
    place = {"home": home, "database_url": database_url}
    casino, token = Casino.create("Real", currency="EUR", time_zone="UTC", **place)
    with casino:
        administrator, hiring = casino.sign_in(token), c.AddStaff(full_name="Test person")
        casino.context.clock = lambda: wall_clock() + timedelta(days=3650)
        with pytest.raises(Unavailable, match="clock_ahead"):
            administrator.do(hiring)
        casino.context.clock = wall_clock
        assert administrator.do(hiring)["staff"] == "S2"
        assert casino.context.store.open_day() <= wall_clock().date()


def test_rules_of_a_later_edition_are_not_judged_by_this_engine(played):
    stored = played.events("table:T1")[0].event.rules.model_dump(mode="json")
    rewrite(played, "table.opened", rules=stored | {"edition": 2})
    with registered(type("Later", (PuntoBanco,), {"edition": 2})()):
        pack = export.export(played.context, "T1-1-1")

    with pytest.raises(DamagedLog, match="newer_event.*upgrade"):
        played.casino.replay("T1-1-1")
    with pytest.raises(BadInput, match="newer_pack"):
        check.check_pack(pack, played.casino.public_key())


def test_a_receipt_names_its_token_and_the_log_and_keys_do_not_give_that_token(house):
    issued = house.administrator.do(c.IssueStaffToken(staff="S4"))
    house.casino.sign_in(issued["token"]).do(c.OpenAccount(full_name="Simulated customer"))

    found = house.sql(
        "SELECT state FROM events WHERE topic LIKE 'receipt.%%' ORDER BY notification_id"
    )
    issuing, opening = (json.loads(state) for (state,) in found[-2:])
    assert (opening["actor"], opening["data"]["token"]) == ("S4", issued["number"])
    key = house.context.keys.key("request", 1)
    assert tokens.derive(key, issuing["command"], "S4", issued["number"]) != issued["token"]


def test_a_venue_is_recovered_only_when_no_administrator_has_a_token(house):
    assert "administrator_exists" in croupier(house.environment(), "venue", "recover", expect=2).err
    house.administrator.do(c.RevokeStaffToken(staff="S1"))

    added = croupier(house.environment(), "venue", "recover", "--format", "json").json

    assert house.casino.sign_in(added["token"]).do(c.IssueStaffToken(staff="S1"))["holder"] == "S1"
    assert house.events(f"staff:{added['staff']}")[0].actor == "system"


def test_an_export_is_recorded_with_whose_figures_it_took(played):
    options = ("--customer", "C1", "--format", "csv", "--token", played.tokens["auditor"])
    croupier(played.environment(), "report", "statement", *options)
    last = list(played.casino.report("access"))[-1]
    assert (last["actor"], last["subject"]) == ("S6", "statement customer=C1")


def test_a_late_banco_is_on_record_with_its_time(house, chemin):
    house.bet(chemin[1], "punter", "10.00")
    house.dealer.do(c.Deal(coup="T1-1-1"))
    with pytest.raises(Refusal, match="betting_closed"):
        house.dealer.do(c.CallBanco(coup="T1-1-1", customer=chemin[1]))
    house.supervisor.do(c.CloseTable(table="T1"))
    with pytest.raises(Refusal, match="table_closed"):
        house.supervisor.do(c.CallBanco(coup="T1-1-1", customer=chemin[1]))

    steps = house.casino.replay("T1-1-1")["steps"]
    late = [step for step in steps if step["name"] == "table.call_refused"]
    assert [("after the close" in step["because"][0]) for step in late] == [True, True]
    assert house.casino.verify()["ok"]
    assert check.check_pack(house.casino.evidence("T1-1-1"), house.casino.public_key())["ok"]


def test_no_customer_is_told_of_an_exclusion_that_format_1_recorded(house, chemin, monkeypatch):
    monkeypatch.setattr(seating, "depart", seating.depart_as_recorded)
    banker, punter = chemin
    house.bet(punter, "punter", "10.00")
    house.compliance.do(c.Exclude(customer=banker, **WHY))
    for reader, told in ((house.supervisor, True), (house.as_customer(punter), False)):
        for view in (reader.replay("T1-1-1"), reader.bank("T1", 1), reader.table_events("T1")):
            assert ("excluded" in json.dumps(view)) == told
    assert house.casino.verify()["ok"]


def test_a_stranger_cannot_write_themselves_into_a_coup(played):
    stranger = played.as_customer(played.customer())
    with pytest.raises(Refusal):
        stranger.do(c.PlaceBet(coup="T1-1-1", customer="C2", spot="tie", amount="5"))
    assert list(stranger.coups()) == []


def test_a_correction_joins_only_an_open_dispute_that_it_concerns(played):
    supervisor, other = played.supervisor, played.customer()
    supervisor.do(c.OpenDispute(coup="T1-1-1", note="Simulated complaint"))
    with pytest.raises(Refusal, match="other_dispute"):
        supervisor.do(c.RequestAdjustment(customer=other, amount="5", dispute="D1", **WHY))
    assert supervisor.do(c.RequestAdjustment(customer="C1", amount="5", dispute="D1", **WHY))
    supervisor.do(c.DecideDispute(dispute="D1", outcome="rejected", note="Simulated note"))
    with pytest.raises(Refusal, match="dispute_decided"):
        supervisor.do(c.RequestVoid(coup="T1-1-1", dispute="D1", **WHY))


def test_a_cashier_withdraws_their_own_request_and_no_other(played):
    own = played.cashier.do(c.RequestReversal(transfer="cage.C1.2", **WHY))["correction"]
    other = played.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))["correction"]
    assert played.cashier.do(c.Reject(correction=own, **WHY))["status"] == "rejected"
    with pytest.raises(Refusal, match="not_your_request"):
        played.cashier.do(c.Reject(correction=other, **WHY))


def test_a_pack_can_be_linked_to_any_checkpoint_that_its_reader_kept(played, monkeypatch):
    monkeypatch.setattr(export, "_LINKS", 0)
    kept, key = played.casino.checkpoint(), played.casino.public_key()
    played.deal()
    assert not check.check_pack(played.casino.evidence("T1-1-1"), key, kept)["ok"]
    assert check.check_pack(played.casino.evidence("T1-1-1", checkpoint=kept), key, kept)["ok"]


@pytest.mark.slow
def test_a_reader_who_closes_the_pipe_is_no_finding(played):
    command, pipe = [PROGRAM, "report", "ledger"], subprocess.PIPE
    with subprocess.Popen(command, env=played.environment(), stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0
