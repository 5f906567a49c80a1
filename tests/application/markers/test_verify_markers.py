"""A writer that has the keys and ignores a rule of credit is found, however the day is checked."""

import pytest

from croupier.application import commands as c
from croupier.application.proof.day_packs.check import check_day_packs
from croupier.application.writing.unit_of_work import UnitOfWork
from croupier.domain.markers import credit
from croupier.domain.venue import venue
from support.audited import NEXT
from support.credit import WHY, agree, borrower, issue, repay


def honest(house, patch):
    issue(house, "C1", "100", "T1")
    repay(house, "C1", "M1", "50", reference="P-1")
    agree(house, c.ReverseMarkerPayment, customer="C1", marker="M1")
    agree(house, c.ReverseMarker, customer="C1", marker="M1")
    written_off = agree(house, c.RequestWriteOff, customer="C1", marker="M3")
    agree(house, c.RequestUndo, correction=written_off)


def beyond_the_line(house, patch):
    patch.setattr(credit, "require_credit", lambda session, amount: None)
    issue(house, "C1", "400.01", "T1")


def to_someone_held(house, patch):
    house.compliance.do(c.PlaceHold(customer="C1", **WHY))
    patch.setattr(credit, "require_credit", lambda session, amount: None)
    issue(house, "C1", "1")


def skipping_a_number(house, patch):
    patch.setattr(venue, "next_id", lambda series, register: venue.IdIssued(id="M4"))
    issue(house, "C1", "1")


def wasting_a_number(house, patch):
    next_id = UnitOfWork.next_id
    patch.setattr(UnitOfWork, "next_id", lambda *given: next_id(*given) and next_id(*given))
    issue(house, "C1", "1")


def a_line_set_alone(house, patch):
    patch.setattr(c.SetCreditLine, "why_wait", lambda command, work: None)
    house.cashier.do(c.SetCreditLine(customer="C1", amount="9000", **WHY))


def a_marker_voided_alone(house, patch):
    patch.setattr(c.ReverseMarker, "why_wait", lambda command, work: None)
    house.cashier.do(c.ReverseMarker(customer="C1", marker="M1", **WHY))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("act", "finding"),
    [
        (honest, None),
        (beyond_the_line, "which leaves 400.00"),
        (to_someone_held, "is on hold"),
        (skipping_a_number, "M3 is due, not M4"),
        (wasting_a_number, "no marker has the number M3"),
        (a_line_set_alone, "a credit line takes two people"),
        (a_marker_voided_alone, "a reversal takes two people"),
    ],
)
def test_the_second_day_is_judged_alike_whole_alone_and_in_its_pack(
    controlled, monkeypatch, tmp_path, act, finding
):
    house = controlled
    house.open_table()
    issue(house, house.seat(customer=borrower(house), stack="100"), "600")
    issue(house, borrower(house), "5")  # This account is not touched on the second day.
    house.clock.advance(days=1)
    with monkeypatch.context() as patch:
        act(house, patch)
    house.clock.advance(days=1)
    house.customer()
    house.casino.end_days()
    house.casino.checkpoint()
    with (pack := tmp_path / "day.zip").open("wb") as out:
        house.auditor.day_pack(NEXT, out)

    in_pack = check_day_packs([pack], house.casino.public_key())
    for result in (house.casino.verify(), house.casino.verify(day=NEXT), in_pack):
        messages = [one["message"] for one in result["findings"]]
        assert any(finding in one for one in messages) if finding else messages == []
