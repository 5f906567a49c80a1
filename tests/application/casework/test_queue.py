"""The queue holds every alert that nobody has reviewed, grouped by pattern."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from croupier.application import BadInput, Denied, NotFound, Refusal
from croupier.application import commands as c
from croupier.application.alerts.record import GamingDay
from croupier.application.casework.case_commands import AddToCase, OpenCase, RemoveFromCase
from croupier.application.casework.review_commands import DismissAlert, RestoreAlert
from croupier.application.casework.review_views import alert_review, review_history, review_queue
from support.cases import cash_and_leave, pass_days, second_officer, waiting
from support.casework import officer_of

FIRST, SECOND, THIRD = (f"202603{day}-little_play-C1" for day in (14, 15, 16))


@pytest.fixture
def officer(house):
    cash_and_leave(house)
    return officer_of(house)


def again_next_day(house):
    house.clock.advance(days=1)
    cash_and_leave(house, "C1")


def dismiss(officer, alert=FIRST, **more):
    return officer.do(DismissAlert(alert=alert, reason="Known to us", **more))["alerts"]


def test_a_pattern_that_goes_on_is_one_entry_and_is_dismissed_as_one(house, officer):
    again_next_day(house)
    again_next_day(house)
    assert waiting(officer) == [("new", FIRST, SECOND, THIRD)]

    assert dismiss(officer, SECOND) == [FIRST, SECOND]

    assert waiting(officer) == [("grown", THIRD)]


def test_a_dismissed_pattern_comes_back_when_it_grows_that_day_or_later(house, officer):
    dismiss(officer)
    assert waiting(officer) == []

    cash_and_leave(house, "C1", "100.00")
    assert waiting(officer) == [("grown", FIRST)]
    assert review_queue(officer)[0]["last_review"]["reason"] == "Known to us"

    dismiss(officer)
    again_next_day(house)
    assert waiting(officer) == [("grown", SECOND)]


def test_an_alert_that_grew_after_it_was_read_is_not_dismissed(house, officer):
    size = review_queue(officer)[0]["size"]
    cash_and_leave(house, "C1", "100.00")

    with pytest.raises(Refusal, match="alert_grew"):
        dismiss(officer, size=size)


@pytest.mark.slow
@pytest.mark.parametrize("opened_meanwhile", [True, False])
def test_an_unreviewed_alert_waits_for_ever(house, officer, opened_meanwhile):
    for _ in range(3):
        pass_days(house, 200)
        if opened_meanwhile:
            review_queue(officer)

    assert waiting(officer) == [("new", FIRST)]
    assert review_queue(officer)[0]["days_waiting"] == 600
    assert dismiss(officer) == [FIRST]
    assert waiting(officer) == []


@pytest.mark.slow
def test_opening_the_queue_reads_no_more_as_history_grows(house, officer, monkeypatch):
    reads = []
    for kind, name in (GamingDay, "alerts"), (type(officer.log.store.records), "read"):
        method = getattr(kind, name)
        monkeypatch.setattr(kind, name, lambda *a, method=method: reads.append(1) or method(*a))

    def cost_after(days):
        for _ in range(days):
            again_next_day(house)
            dismiss(officer, waiting(officer)[0][-1])
        again_next_day(house)
        review_queue(officer)
        reads.clear()
        assert len(waiting(officer)) == 1
        return len(reads)

    assert cost_after(3) == cost_after(5) > 0


@pytest.mark.slow
@pytest.mark.parametrize("days_later", [0, 40])
def test_a_dismissal_is_taken_back_whole(house, officer, days_later):
    again_next_day(house)
    dismiss(officer, SECOND)
    pass_days(house, days_later)
    assert waiting(officer) == []

    restore = RestoreAlert(alert=FIRST, reason="Wrong row")
    assert officer.do(restore)["alerts"] == [FIRST, SECOND]

    assert waiting(officer) == [("restored", FIRST, SECOND)]
    assert [one["reason"] for one in review_history(officer)] == ["Known to us", "Wrong row"]
    with pytest.raises(Refusal, match="not_dismissed"):
        officer.do(restore)


def test_an_alert_waits_again_once_no_case_holds_it(house, officer):
    officer.do(OpenCase(alerts=[FIRST], note="One"))
    officer.do(OpenCase(people=["C1"], note="Two"))
    officer.do(AddToCase(case="K2", alerts=[FIRST]))
    pass_days(house, 5)
    assert alert_review(officer, FIRST)["cases"] == ["K1", "K2"]

    officer.do(RemoveFromCase(case="K1", alerts=[FIRST], reason="In K2"))
    assert waiting(officer) == []
    officer.do(RemoveFromCase(case="K2", alerts=[FIRST], reason="A mistake"))
    assert waiting(officer) == [("restored", FIRST)]


def test_a_reviewed_alert_is_still_known_after_it_lapses(house):
    customer, officer = house.customer(deposit=None), officer_of(house)
    paid = c.Deposit(customer=customer, amount="6000", tender="cash", reference="R-1")
    transfer = house.cashier.do(paid)["transfer"]
    pass_days(house, 1)
    officer.do(OpenCase(alerts=[FIRST], note="Look"))
    house.agreed(house.cashier.do(c.RequestReversal(transfer=transfer, reason="Keyed in error")))

    assert list(house.compliance.report("alerts")) == []
    assert alert_review(officer, FIRST)["cases"] == ["K1"]


def test_an_alert_that_a_late_identification_raises_on_an_old_day_reaches_the_queue(house):
    officer, customer, guests = officer_of(house), house.customer(deposit=None), []
    for _ in range(3):
        sale = c.SellChips(amount="9900", tender="cash", reference=house.slip())
        guests.append(house.cashier.do(sale)["transfer"].split(".")[1])
        house.clock.advance(days=1)
    pass_days(house, 10)
    assert "structuring" not in [entry["kind"] for entry in review_queue(officer)]

    for guest in guests:
        house.cashier.do(c.IdentifyGuest(guest=guest, customer=customer))

    for _ in range(2):
        assert "20260316-structuring-C1" in [entry["alert"] for entry in review_queue(officer)]


def test_of_two_officers_who_dismiss_at_once_one_is_told(house, officer):
    officers, barrier = [officer, second_officer(house)], Barrier(2)

    def race(one):
        barrier.wait()
        try:
            return dismiss(one)[0]
        except Refusal as refusal:
            return refusal.code

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(race, officers)) == [FIRST, "already_reviewed"]


def test_an_alert_that_is_not_on_record_is_named_as_such(officer):
    with pytest.raises(Refusal, match="unknown_alert"):
        dismiss(officer, SECOND)
    with pytest.raises(NotFound, match="unknown_alert"):
        alert_review(officer, SECOND)
    with pytest.raises(BadInput, match="bad_alert_id"):
        dismiss(officer, "20261340-little_play-C1")


def test_only_compliance_reads_the_queue(house):
    with pytest.raises(Denied):
        review_queue(house.casino.casework(house.tokens["administrator"]))
