"""Preparing, explaining and signing a gaming day, and amending its counts."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from croupier.application import Denied, Refusal
from croupier.application import commands as c
from croupier.application.days import groundwork
from croupier.infrastructure.errors import DamagedLog
from support import audited
from support.audited import DAY, NEXT, THIRD, amend, count, explain_all, over_short, sign


@pytest.fixture
def worked(controlled):
    controlled.player = audited.play_worked_day(controlled)
    count(controlled)
    audited.morning(controlled)
    return controlled


def refused(session, command):
    with pytest.raises(Refusal) as raised:
        session.do(command)
    return raised.value.code


def test_the_worked_day_is_100_short_and_is_not_signed_until_that_is_explained(worked):
    assert over_short(worked) == []
    assert worked.auditor.do(c.PrepareDay(day=DAY))["posted"] == "-100.00"
    view = worked.auditor.day(DAY)
    [row] = view["figures"]["tables"]
    named = ("opener", "fills", "credits", "closer", "drop", "win", "hold", "computed_win")
    assert [row[name] for name in named] == [
        *("200000.00", "50000.00", "10000.00", "185000.00", "80000.00"),
        *("25000.00", "31.25", "25100.00"),
    ]
    assert row["over_short"] == "-100.00"
    assert over_short(worked) == [(NEXT, DAY, -10000)]
    [short] = [one for one in view["exceptions"] if one["kind"] == "variance"]
    assert short["message"] == "Table T1 is 100.00 short."
    others = [one["id"] for one in view["exceptions"] if one is not short]
    worked.auditor.do(c.ExplainExceptions(day=DAY, exceptions=others, note="The venue opened"))
    assert refused(worked.signer, c.SignDay(day=DAY)) == "unexplained_exceptions"
    assert worked.auditor.day(DAY)["obstacles"][0] == "1 exception needs an explanation."

    worked.auditor.do(c.ExplainExceptions(day=DAY, exceptions=[short["id"]], note="A lost chip"))
    assert worked.auditor.day(DAY)["next_step"] == "sign"
    signed = worked.signer.do(c.SignDay(day=DAY, figures=view["figures"]["hash"]))

    view = worked.auditor.day(DAY)
    assert (view["status"], view["obstacles"]) == ("signed", [])
    assert view["prepared"]["figures"] == view["signed"]["figures"] == signed["figures"]
    assert [day["status"] for day in worked.casino.days()] == ["signed", "open"]
    assert worked.casino.verify()["findings"] == worked.casino.verify(day=DAY)["findings"] == []


def test_the_preparer_does_not_sign_and_neither_moved_the_days_money(worked):
    assert refused(worked.signer, c.SignDay(day=DAY)) == "day_not_ended"
    assert refused(worked.compliance, c.PrepareDay(day=DAY)) == "not_independent"
    assert refused(worked.signer, c.SignDay(day=DAY)) == "day_not_prepared"
    worked.auditor.do(c.PrepareDay(day=DAY))
    explain_all(worked)
    assert refused(worked.auditor, c.SignDay(day=DAY)) == "own_request"
    assert refused(worked.compliance, c.SignDay(day=DAY)) == "not_independent"
    assert refused(worked.signer, c.SignDay(day=DAY, figures="0" * 64)) == "figures_changed"


def test_somebody_who_may_not_prepare_a_day_does_not_end_it(worked):
    for session in (worked.supervisor, worked.casino.system):
        with pytest.raises(Denied):
            session.do(c.PrepareDay(day=DAY))
    assert worked.casino.day(DAY)["status"] == "open"


def test_a_day_is_not_prepared_before_its_cut_off_or_before_a_first_day_is_chosen(house):
    assert refused(house.auditor, c.PrepareDay(day=DAY)) == "day_not_ended"
    assert house.casino.day(DAY)["obstacles"][0] == "The day runs until 06:00 on 2026-03-15."
    house.clock.advance(days=1)
    assert refused(house.auditor, c.PrepareDay(day=DAY)) == "no_first_day"
    assert refused(house.auditor, c.StartSigning(day=THIRD)) == "unknown_day"


def test_days_are_signed_in_order_and_preparing_one_does_not_bar_the_next(worked):
    worked.auditor.do(c.PrepareDay(day=DAY))
    worked.clock.advance(days=2)
    assert refused(worked.auditor, c.PrepareDay(day=THIRD)) == "out_of_order"
    worked.auditor.do(c.PrepareDay(day=NEXT))
    explain_all(worked, NEXT)
    assert refused(worked.signer, c.SignDay(day=NEXT)) == "out_of_order"
    sign(worked)
    assert worked.signer.do(c.SignDay(day=NEXT))["status"] == "signed"
    for again in (c.PrepareDay(day=DAY), c.SignDay(day=DAY), c.StartSigning(day=NEXT)):
        assert refused(worked.auditor, again) == "day_signed"
    assert worked.casino.verify()["findings"] == []


def test_choosing_a_later_first_day_undoes_what_preparing_posted(worked):
    worked.auditor.do(c.PrepareDay(day=DAY))
    worked.auditor.do(c.StartSigning(day=NEXT))
    assert over_short(worked) == [(NEXT, DAY, -10000), (NEXT, DAY, 10000)]
    assert worked.casino.days()[0]["status"] == worked.casino.day(DAY)["status"] == "ended"
    assert refused(worked.auditor, c.PrepareDay(day=DAY)) == "before_first_day"
    assert worked.casino.verify()["findings"] == []


def test_an_amendment_needs_two_people_and_keeps_the_old_figure_in_sight(worked):
    approval = audited.ask_to_amend(worked, "185040.00")
    assert worked.casino.day(DAY)["figures"]["over_short"] == "-100.00"
    [closer, _] = worked.casino.correction(approval.correction)["differences"]
    assert (closer["before"], closer["after"]) == ("185,000.00", "185,040.00")
    worked.supervisor.do(approval)
    [counted] = worked.casino.day(DAY)["counts"]
    assert [(one["closer"], one["reason"]) for one in counted["history"]] == [
        ("185000.00", None),
        ("185040.00", "Miscounted"),
    ]
    assert counted["history"][1]["by"] == [worked.cashier.name, worked.supervisor.name]
    [row] = worked.casino.report("tables", day=DAY)
    assert row["over_short"] == "-60.00"
    own = c.AmendCount(table="T1", day=DAY, closer="1", drop="1", reason="Mine")
    request = worked.supervisor.do(own)["correction"]
    assert refused(worked.supervisor, c.Approve(correction=request)) == "own_request"
    worked.supervisor.do(c.Reject(correction=request, reason="Not needed"))
    uncounted = c.AmendCount(table="T1", day=NEXT, closer="1", drop="1", reason="Early")
    assert refused(worked.cashier, uncounted) == "count_not_agreed"


def test_preparing_again_posts_only_the_difference_and_a_new_amount_is_explained_anew(worked):
    worked.auditor.do(c.PrepareDay(day=DAY))
    assert worked.auditor.do(c.PrepareDay(day=DAY))["posted"] == "0.00"
    explain_all(worked)
    amend(worked, "184000.00")
    assert refused(worked.signer, c.SignDay(day=DAY)) == "figures_changed"
    assert worked.auditor.do(c.PrepareDay(day=DAY))["unexplained"] == 1
    assert over_short(worked) == [(NEXT, DAY, -10000), (NEXT, DAY, -100000)]
    sign(worked)
    assert worked.casino.verify()["findings"] == []


def test_a_shortage_leaves_the_live_bank_alone_and_is_not_found_again(worked):
    sign(worked)
    assert worked.casino.bank("T1")["balance"] == "265100.00"
    count(worked, "265100.00", "0", day=NEXT)
    worked.clock.advance(days=1)
    sign(worked, NEXT)
    figures = worked.casino.day(NEXT)["figures"]
    assert (figures["over_short"], figures["tables"][0]["has_activity"]) == ("0.00", False)
    assert (figures["month_to_date"]["since"], figures["year_to_date"]["win"]) == (DAY, "25000.00")
    assert len(over_short(worked)) == 1


@pytest.mark.slow
def test_a_signed_days_book_is_the_same_after_an_amendment_a_correction_and_a_rebuild(worked):
    sign(worked)
    book = worked.casino.day_book(DAY)
    assert book["checkpoint"]["size"] >= book["events"]
    amend(worked, "185100.00")
    worked.agreed(worked.supervisor.do(c.RequestVoid(coup="T1-1-1", reason="Misdealt")))
    worked.casino.checkpoint()
    worked.sql("DELETE FROM day_figures")
    with worked.reopen() as later:
        with pytest.raises(DamagedLog, match="croupier rebuild"):
            later.day_book(DAY)
        assert not later.verify()["ok"]
        later.rebuild()
        assert later.day_book(DAY) == book
        assert later.verify()["findings"] == []
    assert over_short(worked)[1:] == [(NEXT, DAY, 10000)]
    assert worked.casino.day(DAY)["counts"][0]["history"][1]["after_signing"]
    [late] = audited.exceptions(worked, NEXT, "signed_day_amended").values()
    assert late["message"] == (
        "Table T1's count for 2026-03-14 changed after signing, posting 100.00 over."
    )
    worked.clock.advance(days=1)
    sign(worked, NEXT)
    figures = worked.casino.day(NEXT)["figures"]
    assert (figures["amendments"], figures["month_to_date"]["win"]) == ("100.00", "25100.00")
    assert worked.casino.verify()["findings"] == []


def test_a_first_count_after_signing_posts_to_the_open_day(controlled):
    audited.play_worked_day(controlled)
    audited.morning(controlled)
    assert "not_counted.T1" in audited.exceptions(controlled)
    sign(controlled)
    book = controlled.casino.day_book(DAY)
    count(controlled)
    assert over_short(controlled) == [(NEXT, DAY, -10000)]
    assert len(audited.exceptions(controlled, NEXT, "signed_day_amended")) == 1
    assert controlled.casino.day_book(DAY) == book
    assert controlled.casino.verify()["findings"] == []


def test_only_an_exception_that_the_day_has_is_explained(worked):
    wrong = c.ExplainExceptions(day=DAY, exceptions=["variance.T9"], note="None such")
    assert refused(worked.auditor, wrong) == "unknown_exception"


def between_reading_and_deciding(monkeypatch, command, session, meanwhile):
    """Runs ``meanwhile`` once the command has read the day, and before it is decided."""
    barrier, lay = Barrier(2, timeout=30), groundwork.lay

    def lay_and_wait(system, command):
        ready = lay(system, command)
        barrier.wait()
        barrier.wait()
        return ready

    with monkeypatch.context() as patch:
        patch.setattr(groundwork, "lay", lay_and_wait)
        future = session.submit(command)
        barrier.wait()
        meanwhile()
        barrier.wait()
        return future.result()


def test_reading_the_day_holds_up_no_command_and_preparing_sees_an_amendment(worked, monkeypatch):
    prepare = c.PrepareDay(day=DAY)
    prepared = between_reading_and_deciding(
        monkeypatch, prepare, worked.auditor, lambda: amend(worked, "185050.00")
    )
    assert prepared["posted"] == "-50.00"
    explain_all(worked)
    with pytest.raises(Refusal, match="have changed since it was prepared"):
        between_reading_and_deciding(
            monkeypatch, c.SignDay(day=DAY), worked.signer, lambda: amend(worked, "185100.00")
        )


def test_of_a_signature_and_an_amendment_in_two_processes_only_one_stands(worked):
    worked.auditor.do(c.PrepareDay(day=DAY))
    explain_all(worked)
    approval, barrier = audited.ask_to_amend(worked, "185100.00"), Barrier(2, timeout=30)

    def outcome(session, command):
        barrier.wait()
        try:
            return session.do(command)["status"]
        except Refusal as refusal:
            return refusal.code

    with worked.reopen() as other, ThreadPoolExecutor(2) as pool:
        sessions = (worked.signer, other.sign_in(worked.tokens["supervisor"]))
        outcomes = list(pool.map(outcome, sessions, (c.SignDay(day=DAY), approval)))
    assert outcomes in (["signed", "preview_outdated"], ["figures_changed", "approved"])
    assert worked.casino.verify()["findings"] == []
