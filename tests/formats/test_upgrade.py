"""A format 1 venue adopts the closed day, by the steps in docs/operations/operations.md."""

import pytest
from formats.frozen import FORMATS, end_every_day, staff_tokens, verified

from croupier.application import commands as c
from croupier.application.simulation.audit_office import AuditOffice
from support.cli import croupier


@pytest.fixture
def frozen():
    return FORMATS[0]


@pytest.mark.slow
def test_it_migrates_ends_its_days_takes_on_controls_signs_a_day_and_exports_it(
    casino, frozen, monkeypatch, tmp_path
):
    administrator = casino.sign_in(staff_tokens(casino, monkeypatch)["administrator"])

    def hire(role):
        hired = c.AddStaff(full_name=f"Simulated {role}", grant=[role])
        return casino.sign_in(administrator.do(hired)["token"])

    day = sorted(end_every_day(casino))[1]
    administrator.do(c.SetControls(preset="standard"))
    counters, auditors = ([hire(role), hire(role)] for role in ("cashier", "auditor"))
    office = AuditOffice(casino, lambda session, command: session.do(command), counters, *auditors)
    office.sign_from(day)
    office.close(day, with_shortage=True)
    with (pack := tmp_path / "day.zip").open("wb") as out:
        casino.day_pack(day, out)

    assert casino.venue()["controls"]["unique_references"]
    assert casino.day(day)["status"] == "signed"
    shortage = casino.report("ledger", kind="over_short", account="house:over_short")
    assert [row["debit"] for row in shortage] == ["50.00"]
    checked = croupier(
        {}, "evidence", "verify", pack, "--key", frozen / "venue.key", "--format", "json"
    ).json
    assert [(one["day"], one["status"]) for one in checked["days"]] == [(day, "signed")]
    assert verified(casino, frozen)
