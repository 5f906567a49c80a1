"""Erasure and cases, where a guest and a customer are one person."""

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.casework.case_commands import OpenCase
from croupier.application.casework.case_views import case_file
from croupier.application.casework.decision_commands import ConfirmDecision, DecideCase
from croupier.application.casework.upkeep import FinishErasures
from support.cases import second_officer
from support.casework import erasable_customer, officer_of
from support.guests import WHY, guest, identify, stand
from support.house import House


@pytest.fixture
def house(database_url, home):
    """G1 has come and gone, and C1's account is closed."""
    with House(database_url, home, retention_years=0) as house:
        house.open_table()
        stand(house, guest(house, cash=None, description="A simulated guest"))
        erasable_customer(house)
        yield house


def open_case(house, person):
    officer_of(house).do(OpenCase(people=[person], note="A simulated suspicion"))


def close_case(house):
    officer_of(house).do(DecideCase(case="K1", outcome="no_report", **WHY))
    second_officer(house).do(ConfirmDecision(case="K1"))


def note(house):
    return case_file(officer_of(house), "K1")["note"]


def waits_unrecorded(house, erasure):
    head = house.context.store.recorder.head()
    with pytest.raises(Refusal, match=r"case_open.*K1"):
        house.compliance.do(erasure, "k")
    assert house.context.store.recorder.head() == head


@pytest.mark.parametrize("erasure", [c.EraseDescription(guest="G1"), c.Erase(customer="C1")])
def test_a_guests_case_holds_up_their_erasure_and_that_of_whom_they_turn_out_to_be(house, erasure):
    open_case(house, "G1")
    identify(house, "G1", "C1")
    waits_unrecorded(house, erasure)

    close_case(house)
    house.compliance.do(erasure, "k")

    assert note(house) is None
    assert officer_of(house).verify()["ok"]


def test_an_unidentified_guests_erasure_waits_for_their_case(house):
    open_case(house, "G1")
    waits_unrecorded(house, c.EraseDescription(guest="G1"))


def test_a_guests_erasure_waits_for_their_customers_case(house):
    open_case(house, "C1")
    identify(house, "G1", "C1")
    waits_unrecorded(house, c.EraseDescription(guest="G1"))


def test_an_identification_that_was_undone_holds_up_nobody(house):
    open_case(house, "G1")
    identify(house, "G1", "C1")
    house.compliance.do(c.UndoIdentification(guest="G1", **WHY))

    house.compliance.do(c.Erase(customer="C1"))

    assert note(house) == "A simulated suspicion"


def test_verify_finds_texts_left_about_an_erased_customers_guest(house, monkeypatch):
    open_case(house, "G1")
    identify(house, "G1", "C1")
    close_case(house)
    monkeypatch.setattr("croupier.application.session.erase_with_guests", lambda *_: 0)
    house.compliance.do(c.Erase(customer="C1"))

    officer = officer_of(house)
    assert [one["code"] for one in officer.verify()["findings"]] == ["erasure_unfinished"]
    officer.do(FinishErasures())
    assert note(house) is None
