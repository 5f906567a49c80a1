"""Who may close a dispute, and who may approve the correction of a coup."""

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.writing.unit_of_work import UnitOfWork
from croupier.domain.venue.controls import Controls

WHY = {"reason": "Simulated reason"}
NOTE = {"note": "Simulated note"}


def play(house):
    house.open_table()
    house.new_shoe()
    customer = house.seat()
    house.bet(customer, "player", "10")
    house.deal()
    return customer


def void(house, coup):
    return c.Approve(correction=house.compliance.do(c.RequestVoid(coup=coup, **WHY))["correction"])


def decide(dispute):
    return c.DecideDispute(dispute=dispute, outcome="rejected", **NOTE)


def test_only_compliance_closes_a_dispute_that_compliance_opened(controlled):
    house = controlled
    play(house)
    for opener in (house.compliance, house.supervisor):
        opener.do(c.OpenDispute(coup="T1-1-1", **NOTE))
    colleague = house.casino.sign_in(house.hire("compliance"))
    house.administrator.do(c.RemoveStaff(staff=house.compliance.name))

    with pytest.raises(Refusal, match="compliance_decides"):
        house.supervisor.do(decide("D1"))
    assert house.supervisor.do(decide("D2"))["status"] == "rejected"
    assert colleague.do(decide("D1"))["status"] == "rejected"
    house.administrator.do(c.RemoveStaff(staff=colleague.name))
    assert house.casino.verify()["findings"] == []


def test_nobody_approves_a_correction_of_a_coup_that_they_worked_at_any_moment(controlled):
    house, customer = controlled, play(controlled)
    brief, unposted, between = (house.casino.sign_in(house.hire("supervisor")) for _ in range(3))

    def hold_the_post(session):
        for one in (session, house.supervisor):
            one.do(c.Assign(table="T1", post="supervisor", staff=one.name))

    house.bet(customer, "player", "10")
    hold_the_post(brief)
    unposted.do(c.Deal(coup="T1-1-2"))
    hold_the_post(between)
    for _ in range(12):
        house.deal()

    approval = void(house, "T1-1-2")
    for session in (house.supervisor, brief, unposted):
        with pytest.raises(Refusal, match=r"own_coup.*T1-1-2"):
            session.do(approval)
    between.do(approval)
    brief.do(void(house, "T1-1-1"))
    unposted.do(void(house, "T1-1-13"))

    house.supervisor.do(c.RetireShoe(table="T1", **WHY))
    house.new_shoe()
    between.do(c.Deal(coup="T1-2-1"))
    asked = house.compliance.do(c.RequestUnwinding(shoe="T1-1", **WHY))
    with pytest.raises(Refusal, match=r"own_coup.*T1-1-2"):
        brief.do(c.Approve(correction=asked["correction"]))
    between.do(c.Approve(correction=asked["correction"]))
    assert house.casino.verify()["findings"] == []


def decide_as_the_tables_supervisor(house):
    house.compliance.do(c.OpenDispute(coup="T1-1-1", **NOTE))
    house.supervisor.do(void(house, "T1-1-1"))
    house.supervisor.do(decide("D1"))
    return [finding["message"] for finding in house.casino.verify()["findings"]]


def test_without_the_controls_any_second_supervisor_decides(house):
    play(house)
    assert decide_as_the_tables_supervisor(house) == []


def test_verify_finds_a_writer_that_ignored_both_controls(controlled, monkeypatch):
    play(controlled)
    monkeypatch.setattr(
        UnitOfWork, "controls", Controls(dispute_reply_days=14, report_disputes_from=50000)
    )
    approval, closing = decide_as_the_tables_supervisor(controlled)
    assert "dealt or supervised T1-1-1" in approval
    assert "compliance opened this dispute" in closing
