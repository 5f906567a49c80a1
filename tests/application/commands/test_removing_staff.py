"""Losing a role ends its posts, and a removal ends everything that a member of staff had."""

from threading import Barrier

import pytest

from croupier.application import BadToken, Refusal
from croupier.application import commands as c


@pytest.fixture
def floor(house):
    for table in ("T1", "T2"):
        house.open_table(table)
    house.new_shoe()
    yield house
    assert house.casino.verify()["findings"] == []


def posts(house, post="dealer"):
    return [house.casino.table(table)[post] for table in ("T1", "T2")]


def test_a_dealer_whose_role_is_revoked_in_mid_coup_is_named_in_no_later_coup(floor):
    was, relief = floor.dealer.name, floor.casino.sign_in(floor.hire("dealer")).name
    floor.bet(floor.seat(), "player", "10")
    floor.dealer.do(c.CloseBets(coup="T1-1-1"))
    floor.administrator.do(c.RevokeRole(staff=was, role="dealer"))
    assert posts(floor) == [None, None]
    assert posts(floor, "supervisor") == [floor.supervisor.name] * 2

    floor.supervisor.do(c.Deal(coup="T1-1-1"))
    with pytest.raises(Refusal, match="no_dealer"):
        floor.supervisor.do(c.Deal(coup="T1-1-2"))
    floor.supervisor.do(c.Assign(table="T1", post="dealer", staff=relief))
    floor.supervisor.do(c.Deal(coup="T1-1-2"))
    assert [coup["dealer"] for coup in floor.casino.coups()] == [was, relief]
    assert floor.casino.replay("T1-1-1")["same_result"]


def test_losing_another_role_leaves_the_post(floor):
    floor.administrator.do(c.GrantRole(staff=floor.dealer.name, role="cashier"))
    floor.administrator.do(c.RevokeRole(staff=floor.dealer.name, role="cashier"))
    assert posts(floor) == [floor.dealer.name] * 2


@pytest.mark.parametrize("first", ["administrator", "supervisor"])
def test_no_post_survives_a_revocation_that_races_its_assignment(floor, monkeypatch, first):
    new = floor.casino.sign_in(floor.hire("dealer")).name
    commands = {
        "administrator": c.RevokeRole(staff=new, role="dealer"),
        "supervisor": c.Assign(table="T2", post="dealer", staff=new),
    }
    both_decided, futures = Barrier(2, timeout=20), []

    def send(casino, role):
        recorder, session = casino.context.store.recorder, casino.sign_in(floor.tokens[role])

        def insert(*arguments, **given):
            monkeypatch.delattr(recorder, "insert_events")
            both_decided.wait()
            if role != first:
                futures[0].exception(20)
            return recorder.insert_events(*arguments, **given)

        monkeypatch.setattr(recorder, "insert_events", insert)
        futures.append(session.submit(commands.pop(role)))

    with floor.reopen() as other:
        send(floor.casino, first)
        send(other, *commands)
        codes = [getattr(future.exception(20), "code", None) for future in futures]
    assert codes == [None, "role_missing" if first == "administrator" else None]
    assert new not in posts(floor)


def test_a_removal_ends_roles_posts_and_tokens_for_good(floor):
    name, administrator = floor.dealer.name, floor.administrator
    administrator.do(c.IssueStaffToken(staff=name))
    assert administrator.do(c.RemoveStaff(staff=name, reason="Simulated leaving")) == {
        "staff": name,
        "revoked_roles": ["dealer"],
        "revoked_tokens": [1, 2],
        "relieved_at": ["T1", "T2"],
    }
    assert posts(floor) == [None, None]
    with pytest.raises(BadToken):
        floor.dealer.tables()
    for command in (
        c.GrantRole(staff=name, role="dealer"),
        c.IssueStaffToken(staff=name),
        c.RemoveStaff(staff=name),
    ):
        with pytest.raises(Refusal, match="staff_removed"):
            administrator.do(command)
    [row] = [row for row in floor.casino.report("changes") if row["change"] == "removed"]
    assert (row["actor"], row["staff"], row["reason"]) == ("S1", name, "Simulated leaving")


def test_an_administrator_always_remains(house):
    second = house.casino.sign_in(house.hire("administrator"))
    second.do(c.RevokeStaffToken(staff="S1"))
    assert second.do(c.RemoveStaff(staff="S1"))["revoked_tokens"] == []
    with pytest.raises(Refusal, match="self_revoke"):
        second.do(c.RemoveStaff(staff=second.name))
    assert second.do(c.AddStaff(full_name="Simulated returner"))["token"]


def test_the_changes_report_says_what_each_control_was_and_became(controlled):
    tighter = {"minimum_age": 21, "approve_bank_above": "500"}
    controlled.administrator.do(c.SetControls(controls=tighter))
    rows = controlled.casino.report("changes")
    founded, changed = (row for row in rows if row["change"] == "controls_set")
    assert "preset from none to standard; " in founded["detail"]
    assert (changed["actor"], changed["staff"], changed["detail"]) == (
        "S1",
        None,
        "minimum_age from 18 to 21; approve_bank_above from 25000.00 to 500.00",
    )
