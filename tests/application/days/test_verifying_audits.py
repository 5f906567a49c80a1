"""verify finds a day's audit wrong, even where somebody with the keys recorded it."""

import pytest

from croupier.application import commands as c
from croupier.domain.days import audit
from croupier.domain.days.signing import Standing
from support import audited
from support.audited import DAY, NEXT, amend, count, explain_all, sign
from support.tamper import rewrite


@pytest.fixture
def worked(controlled):
    audited.play_worked_day(controlled)
    count(controlled)
    audited.morning(controlled)
    return controlled


def found(house, day=DAY, code="wrong_audit"):
    """The messages of that code, which the whole check and the day's own must agree on."""
    whole, own = (
        [one["message"] for one in result["findings"] if one["code"] == code]
        for result in (house.casino.verify(), house.casino.verify(day=day))
    )
    assert whole == own
    return " ".join(whole)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("topic", "changes", "wrong"),
    [
        ("audit.signed", {"figures": "0" * 64}, "give other figures"),
        ("audit.signed", {"staff": "S1"}, "other than its actor"),
        ("audit.prepared", {"expected": {"T1": {"total": 1}}}, "other closers and drops"),
        ("audit.over_short_posted", {"amount": 1}, "another over or short"),
        ("audit.explained", {"exceptions": []}, "unexplained_exceptions"),
        ("audit.amended", {"difference": 0}, "another over or short"),
        ("count.amended", {"closer": 1}, "not what was posted"),
        ("table.bank_filled", {"reference": "F-9"}, "give other figures"),
    ],
)
def test_an_altered_audit_is_found(worked, topic, changes, wrong):
    sign(worked)
    amend(worked, "185100.00")
    rewrite(worked, topic, **changes)
    assert wrong in found(worked)


def test_a_signature_that_the_rules_refuse_is_found(worked, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Standing, "against_person", lambda *_: ())
        worked.compliance.do(c.PrepareDay(day=DAY))
        worked.clock.advance(days=1)
        patch.setattr(Standing, "against_signing", lambda *_: ())
        worked.auditor.do(c.PrepareDay(day=NEXT))
        worked.signer.do(c.SignDay(day=NEXT))
    messages = [one["message"] for one in worked.casino.verify()["findings"]]
    for code in ("not_independent", "out_of_order", "unexplained_exceptions"):
        assert any(code in message for message in messages)


def test_one_person_who_both_prepared_and_signed_is_found(worked):
    worked.auditor.do(c.PrepareDay(day=DAY))
    explain_all(worked)
    worked.signer.do(c.SignDay(day=DAY))
    rewrite(worked, "audit.prepared", staff=worked.signer.name)
    assert "both prepared and signed" in found(worked)


def test_a_late_count_that_posts_nothing_is_found(worked, monkeypatch):
    sign(worked)
    with monkeypatch.context() as patch:
        patch.setattr(audit, "after_count", lambda *_: ())
        amend(worked, "185100.00")
    assert "not what was posted" in found(worked)


def test_a_count_that_one_person_agreed_or_amended_is_found(worked):
    amend(worked, "185100.00")
    rewrite(worked, "count.amended", requested_by=worked.supervisor.name)
    assert "needs a second person" in found(worked, NEXT, "against_controls")
    rewrite(worked, "count.taken", closer=1)
    messages = [one["message"] for one in worked.casino.verify(day=DAY)["findings"]]
    assert any("does not follow from the counts" in message for message in messages)
