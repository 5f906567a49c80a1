"""A case gathers what an officer names, and takes two officers to decide."""

import pytest

from croupier.application import BadInput, NotFound, Refusal
from croupier.application import commands as c
from croupier.application.casework import case_commands as k
from croupier.application.casework import decision_commands as d
from croupier.application.casework.case_views import case_file, list_cases
from croupier.application.casework.session import Casework
from croupier.domain.casework.subjects import Subject
from support.cases import cash_and_leave, pass_days, second_officer
from support.casework import officer_of
from support.identity import via_provider

ALERT = "20260314-little_play-C1"


@pytest.fixture
def officer(house):
    """Has opened K1 on the 17th, on an alert of the 14th."""
    cash_and_leave(house)
    pass_days(house, 3)
    officer = officer_of(house)
    officer.do(k.OpenCase(alerts=[ALERT], note="Cash in, cheque out"))
    return officer


def decide(officer, outcome="no_report"):
    return officer.do(d.DecideCase(case="K1", outcome=outcome, reason="The reasons"))


def refused(officer, command):
    with pytest.raises(Refusal) as caught:
        officer.do(command)
    return caught.value.code


def test_a_case_is_due_30_days_from_its_first_alert_and_overdue_until_closed(house, officer):
    (case,) = list_cases(officer)
    assert (case["people"], case["owner"], case["due"]) == (["C1"], officer.name, "2026-04-13")
    house.clock.advance(days=27)
    assert list_cases(officer, overdue=True) == []

    house.clock.advance(days=1)
    decide(officer)
    assert [one["case"] for one in list_cases(officer, overdue=True)] == ["K1"]
    second_officer(house).do(d.ConfirmDecision(case="K1"))
    assert list_cases(officer, overdue=True) == []
    assert list_cases(officer, status="closed", person="c1")[0]["outcome"] == "no_report"


def test_a_case_gathers_guests_coups_and_transfers_and_each_comes_off(house, officer):
    house.open_table()
    house.new_shoe()
    guest = house.dealer.do(c.SeatGuest(table="T1"))["guest"]
    house.dealer.do(c.DropCash(table="T1", customer=guest, amount="500"))
    house.bet(guest, "player", "100")
    drop = next(iter(house.compliance.report("ledger", kind="cash_drop")))["transfer"]
    items = {
        "people": [guest],
        "coups": [house.deal()],
        "transfers": ["cage.C1.2", drop],
    }

    officer.do(k.AddToCase(case="K1", **items))
    file = case_file(officer, "k1")
    assert file["people"] == ["C1", guest]
    assert file["coups"] == [{"coup": "T1-1-1", "gaming_day": "2026-03-17"}]
    assert [one["amount"] for one in file["transfers"]] == ["6000.00", "500.00"]
    assert refused(officer, k.AddToCase(case="K1", **items)) == "already_in_case"

    removal = k.RemoveFromCase(case="K1", **items, reason="Somebody else")
    officer.do(removal)
    file = case_file(officer, "K1")
    assert (file["people"], file["coups"], file["transfers"]) == (["C1"], [], [])
    assert file["history"][-1]["text"] == "Somebody else"
    assert refused(officer, removal) == "not_in_case"


def test_what_is_not_on_record_is_refused_and_takes_no_case_number(house, officer):
    for code, named in {
        "unknown_person": {"people": ["G9"]},
        "unknown_coup": {"coups": ["T1-1-1"]},
        "unknown_transfer": {"transfers": ["cage.C1.99"]},
        "not_an_officer": {"people": ["C1"], "owner": house.dealer.name},
        "bad_deadline": {"people": ["C1"], "due": "2026-03-16"},
    }.items():
        assert refused(officer, k.OpenCase(note="A note", **named)) == code
    with pytest.raises(BadInput, match="name an alert"):
        k.OpenCase(note="A note")
    with pytest.raises(NotFound):
        case_file(officer, "K2\0")

    assert officer.do(k.OpenCase(people=["C1"], note="A note"))["case"] == "K2"


def test_nobody_confirms_or_sends_back_their_own_decision(house, officer):
    decide(officer)

    assert refused(officer, d.ConfirmDecision(case="K1")) == "own_decision"
    assert refused(officer, d.SendDecisionBack(case="K1", reason="No")) == "own_decision"
    withdrawal = d.WithdrawDecision(case="K1", reason="Too soon")
    assert refused(second_officer(house), withdrawal) == "not_the_author"
    assert officer.do(withdrawal)["status"] == "open"


def test_the_second_officer_confirms_just_what_they_read(house, officer):
    second = second_officer(house)
    decide(officer)
    assert refused(officer, k.AddToCase(case="K1", people=["C2"])) == "case_awaiting_confirmation"
    second.do(d.SendDecisionBack(case="K1", reason="Look again"))
    assert refused(second, d.ConfirmDecision(case="K1")) == "no_decision_waits"
    decide(officer, "report")

    assert refused(second, d.ConfirmDecision(case="K1", decision=1)) == "decision_changed"
    second.do(d.ConfirmDecision(case="K1", decision=2))
    decision = case_file(officer, "K1")["decision"]
    assert (decision["author"], decision["confirmed_by"]) == (officer.name, second.name)


def test_a_case_to_report_closes_when_the_filing_is_recorded(house, officer):
    def filing(number="31000012345678", filed_on="2026-03-17"):
        return d.RecordCaseFiling(case="K1", number=number, filed_on=filed_on)

    assert refused(officer, filing()) == "case_open"
    decide(officer, "report")
    assert second_officer(house).do(d.ConfirmDecision(case="K1"))["status"] == "awaiting_filing"
    assert refused(officer, filing(filed_on="2026-03-18")) == "bad_filing_date"

    assert officer.do(filing("31000012345670"))["status"] == "closed"
    officer.do(filing())
    assert refused(officer, filing()) == "no_change"
    assert case_file(officer, "K1")["filings"] == [
        {"decision": 1, "number": "31000012345678", "filed_on": "2026-03-17"}
    ]


def test_erasure_is_held_for_all_who_were_in_a_case_until_it_closes(house, officer):
    def held():
        return [officer.load(Subject, one).open_matters for one in ("C1", "C2")]

    officer.do(k.AddToCase(case="K1", people=["C2"]))
    officer.do(k.RemoveFromCase(case="K1", people=["C2"], reason="Somebody else"))
    decide(officer)
    assert held() == [["K1"], ["K1"]]
    second_officer(house).do(d.ConfirmDecision(case="K1"))
    assert held() == [[], []]
    assert refused(officer, k.NoteCase(case="K1", note="More")) == "case_closed"

    officer.do(d.ReopenCase(case="K1", reason="New facts"))
    assert held() == [["K1"], ["K1"]]
    assert case_file(officer, "K1")["decision"] is None


def test_under_provider_approvals_a_token_cannot_be_the_second_officer(house, officer):
    author = second_officer(house)
    decide(author)
    signed_in = Casework(house.context, via_provider(house, house.compliance).guard.claim)
    house.agreed(house.compliance.do(c.SetControls(controls={"provider_approvals": True})))

    for command in d.ConfirmDecision(case="K1"), d.SendDecisionBack(case="K1", reason="No"):
        assert refused(officer, command) == "provider_sign_in_needed"
    assert signed_in.do(d.ConfirmDecision(case="K1"))["status"] == "closed"
