"""The casework log takes commands as the venue's does, and only from compliance."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from croupier.application import BadInput, Denied, Refusal
from croupier.application import commands as c
from croupier.domain.casework.subjects import Subject
from croupier.domain.venue.access import Access
from support.casework import Jot, officer_of


def access(officer):
    return [(one.actor, one.event.activity) for one in officer.log.events(Access)]


def test_the_same_key_acts_once_and_serves_no_other_request(house):
    officer = officer_of(house)
    first = officer.do(Jot(), "k")

    assert officer.do(Jot(), "k") == first
    assert officer.notes([first["note"]]) == {first["note"]: "A simulated note"}
    assert [one.name for one in officer.all(Subject)] == ["M1"]
    with pytest.raises(BadInput, match="key_reused"):
        officer.do(Jot(note="Another"), "k")


def test_a_refused_command_keeps_nothing_but_its_receipt(house):
    officer = officer_of(house)
    for _ in range(2):
        with pytest.raises(Refusal, match="as asked"):
            officer.do(Jot(note="refuse"), "k")

    assert officer.all(Subject) == []
    assert officer.do(Jot())["matter"] == "M1"


def test_two_processes_never_issue_one_id(house):
    barrier = Barrier(4)

    def jot(casino):
        officer = casino.casework(house.tokens["compliance"])
        barrier.wait()
        return officer.do(Jot())["matter"]

    with house.reopen() as other, ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(jot, [house.casino, other] * 2)) == ["M1", "M2", "M3", "M4"]


def test_sign_ins_denials_look_ups_and_exports_are_recorded_in_the_casework_log_alone(house):
    house.customer()
    head = house.context.store.recorder.head()

    officer = officer_of(house)
    officer.venue.customers("Simulated")
    list(officer.venue.report("ledger", export=True))
    with pytest.raises(Denied):
        house.casino.casework(house.tokens["administrator"])
    with pytest.raises(BadInput, match="leaves_a_trace"):
        officer.venue.checkpoint()

    assert house.context.store.recorder.head() == head
    assert access(officer) == [
        (officer.name, "sign_in"),
        (officer.name, "identity_lookup"),
        (officer.name, "export"),
        (house.administrator.name, "denied"),
    ]


def test_an_officer_who_loses_the_role_is_denied_at_once(house):
    officer = house.casino.casework(house.hire("compliance", "auditor"))
    house.administrator.do(c.RevokeRole(staff=officer.name, role="compliance"))

    for attempt in (lambda: officer.do(Jot()), lambda: officer.all(Subject), officer.venue.venue):
        with pytest.raises(Denied):
            attempt()
