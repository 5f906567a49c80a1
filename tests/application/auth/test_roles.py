"""docs/reference/roles.md is the published table. These tests read it, and hold the code to it."""

import io
import re

import pytest

from croupier.application import BadToken, CroupierError, Denied, NotFound, Refusal
from croupier.application import commands as c
from croupier.application.auth.permissions import READING
from croupier.application.auth.throttle import Throttle
from croupier.application.commands.catalogue import COMMANDS
from support.cli import croupier
from support.house import House
from support.outside import REPOSITORY
from support.requests import fields_for

ROLES = ("dealer", "supervisor", "cashier", "compliance", "auditor", "administrator", "customer")
READS = {
    "own_data": lambda session: session.customer_data("C1"),
    "exclusions": lambda session: session.exclusions(),
    "safeguards": lambda session: session.safeguards("C1"),
    "venue": lambda session: session.venue(),
    "tables": lambda session: session.table("T1"),
    "accounts": lambda session: session.account("C1"),
    "identities": lambda session: session.customers("simulated"),
    "staff": lambda session: session.staff(),
    "coups": lambda session: list(session.coups()),
    "cases": lambda session: session.disputes(),
    "proof": lambda session: session.checkpoint(),
    "reports": lambda session: session.report("ledger"),
    "access": lambda session: session.report("access"),
    "statements": lambda session: session.report("statement"),
    "alerts": lambda session: session.report("alerts"),
    "day_packs": lambda session: session.day_pack("2001-01-01", io.BytesIO()),
}


def published():
    """The roles that the page marks, by the first cell of each row."""
    for line in (REPOSITORY / "docs/reference/roles.md").read_text().splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if {"yes", "own"} & set(cells):
            yield cells[0], {role for role, mark in zip(ROLES, cells[1:], strict=True) if mark}


@pytest.fixture(scope="module")
def floor(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        house.open_table()
        house.new_shoe()
        house.seat(), house.seat()
        house.bet("C2", "player", "10.00")
        house.deal()
        house.bet("C1", "player", "10.00")
        house.dealer.do(c.BuyIn(table="T1", customer="C2", amount="77.00"))
        house.bet("C2", "banker", "10.00")
        house.deal()
        house.own = house.as_customer("C1")
        yield house


def is_denied(act):
    try:
        act()
    except Denied:
        return True
    except (Refusal, NotFound):
        pass
    return False


@pytest.mark.slow
def test_each_role_may_send_just_the_commands_that_the_page_gives_it(house):
    allowed = {name: roles for cell, roles in published() for name in re.findall("`(.+?)`", cell)}
    assert allowed.keys() == COMMANDS.keys()
    customer = house.customer()
    for name, command in COMMANDS.items():
        # There is no table T2, so whoever gets past the roles is refused, and changes nothing.
        fields = fields_for(command) | ({"table": "T2"} if "table" in command.model_fields else {})
        for role in ROLES:
            session = house.as_customer(customer) if role == "customer" else getattr(house, role)
            denied = is_denied(lambda: session.do(command(**fields)))  # noqa: B023
            assert denied == (role not in allowed[name]), (name, role)


@pytest.mark.parametrize("reading", READING)
def test_each_role_may_see_just_what_the_page_gives_it(floor, reading):
    allowed = dict(published())[READING[reading][0]]
    for role in ROLES:
        session = floor.own if role == "customer" else getattr(floor, role)
        assert is_denied(lambda: READS[reading](session)) == (role not in allowed), role  # noqa: B023


def test_only_compliance_sees_alerts():
    assert dict(published())["Alerts"] == {"compliance"}


def test_a_customer_acts_and_reads_only_for_themselves(floor):
    own = floor.own
    assert is_denied(lambda: own.do(c.CashOut(table="T1", customer="C2")))
    assert is_denied(lambda: own.do(c.Cut(table="T1", cards=5)))
    assert is_denied(lambda: own.account("C2"))
    assert is_denied(lambda: own.coups(customer="C2"))
    assert [place["stack"] is None for place in own.table("T1")["customers"]] == [False, True]
    assert [record["coup"] for record in own.coups()] == ["T1-1-2"]
    with pytest.raises(NotFound):
        own.replay("T1-1-1")
    story = own.replay("T1-1-2")
    assert [stack["customer"] for stack in story["stacks"]] == ["C1"]
    assert not re.search("77.00|Simulated", str(story))


def test_a_dealer_acts_only_at_their_own_table(floor):
    other = floor.casino.sign_in(floor.hire("dealer"))
    with pytest.raises(Denied, match="not_the_dealer"):
        other.do(c.Deal(coup=floor.coup()))


def test_nobody_grants_themselves_a_role_and_a_grant_names_its_giver(floor):
    with pytest.raises(Refusal, match="self_grant"):
        floor.administrator.do(c.GrantRole(staff="S1", role="cashier"))
    with pytest.raises(Refusal, match="self_revoke"):
        floor.administrator.do(c.RevokeRole(staff="S1", role="administrator"))
    person = floor.casino.sign_in(floor.hire())
    floor.administrator.do(c.GrantRole(staff=person.name, role="auditor"))

    grant = floor.events(f"staff:{person.name}")[-1]
    assert (grant.event.topic, grant.actor) == ("staff.role_granted", "S1")
    assert person.disputes() == []
    floor.administrator.do(c.RevokeStaffToken(staff=person.name))
    with pytest.raises(BadToken):
        person.disputes()


def test_sign_ins_denials_look_ups_and_exports_are_recorded_with_who_and_when(house, tmp_path):
    house.customer(full_name="Simulated Quill")
    start = len(list(house.casino.report("access")))
    cashier = house.casino.sign_in(house.tokens["cashier"])
    cashier.customers("quill")
    for act in (
        lambda: cashier.do(c.Resume(table="T1")),
        lambda: cashier.staff(),
        lambda: house.casino.sign_in(house.tokens["dealer"][:-3] + "abc"),
    ):
        with pytest.raises(CroupierError):
            act()
    croupier(house.environment("auditor"), "report", "ledger", "--output", tmp_path / "l.csv")
    croupier(house.environment(), "account", "find", "nobody")

    rows = list(house.casino.report("access"))[start:]
    assert [(row["actor"], row["activity"], row["subject"]) for row in rows] == [
        ("S4", "sign_in", "token 1"),
        ("S4", "identity_lookup", "C1"),
        ("S4", "denied", "table.resume T1"),
        ("S4", "denied", "staff"),
        ("database", "sign_in_refused", "S2"),
        ("S6", "export", "ledger"),
        ("database", "identity_lookup", "none"),
    ]
    assert rows[0]["time"].startswith("2026-03-14T20:00")
    assert rows[-1]["login"] == house.context.login


def test_a_throttle_admits_so_many_for_each_key_and_then_waits():
    now = [0.0]
    throttle = Throttle(2, 60, lambda: now[0])
    assert [throttle.admit(key) for key in "aaab"] == [True, True, False, True]
    assert (throttle.wait("a"), throttle.wait("b")) == (60, 0)
    now[0] = 60
    assert throttle.admit("a")
