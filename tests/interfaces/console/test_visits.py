"""Sign-ins in PostgreSQL, and coming back to what one was doing."""

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from croupier.application import BadToken
from croupier.application import commands as c
from croupier.application.auth.tokens import digest_of
from croupier.infrastructure.postgres import schemas
from croupier.interfaces.console.visits import Visits
from support.console import field, sign_in, signed_in
from support.identity import via_provider
from support.serving import serving


@pytest.mark.slow
def test_a_sign_in_outlives_its_service_and_ends_in_all_of_them_at_once(house):
    with serving(house.reopen()) as first:
        client = signed_in(first, house.tokens["auditor"])
    house.context.keys.rotate("tag")
    with serving(house.reopen()) as second, serving(house.reopen()) as third:
        one, other = second.client(), third.client()
        one.cookies = other.cookies = client.cookies
        assert one.get("/reports").status_code == other.get("/reports").status_code == 200

        one.post("/sign-out", data={"csrf": client.csrf})

        assert other.get("/reports").status_code == 303


def test_removing_somebody_ends_their_sign_ins_of_both_kinds_at_once(house):
    from_provider = via_provider(house, house.auditor)
    with serving(house.reopen()) as served:
        clients = signed_in(served, house.tokens["auditor"]), served.client()
        clients[1].cookies["croupier_visit"] = Visits(house.casino).begin(from_provider, "")
        assert [client.get("/reports").status_code for client in clients] == [200, 200]

        house.administrator.do(c.RemoveStaff(staff=house.auditor.name, reason="Simulated"))

        assert [client.get("/reports").status_code for client in clients] == [303, 303]
    with pytest.raises(BadToken, match="staff_removed"):
        via_provider(house, house.auditor)


def test_reading_or_writing_the_table_makes_nobody_anybody(house):
    visits = Visits(house.casino)
    theirs, own = (visits.begin(one, "Simulated") for one in (house.compliance, house.dealer))
    stored = str(house.sql("SELECT * FROM sign_ins"))
    assert theirs not in stored and "Simulated" not in stored

    house.sql(
        "INSERT INTO sign_ins SELECT %s, holder, used, encrypted FROM sign_ins WHERE holder = %s",
        (digest_of("made-up"), house.compliance.name),
    )
    house.sql("UPDATE sign_ins SET holder = %s", (house.compliance.name,))
    assert visits.find("made-up") is None
    assert visits.find(own).session.name == house.dealer.name
    house.sql("UPDATE sign_ins SET encrypted = '9' || encrypted")
    assert visits.find(own) is None


def test_the_applications_database_role_keeps_sign_ins_and_the_auditors_cannot_read_them(house):
    schema = house.context.database.schema
    with psycopg.connect(house.database_url) as connection:
        roles = [schemas.role_name(connection, schema, one) for one in ("application", "auditor")]
    rights = ("SELECT", "INSERT", "UPDATE", "DELETE")
    ask = "SELECT has_table_privilege(%s, 'sign_ins', %s)"

    held = [[house.sql(ask, (role, right))[0][0] for right in rights] for role in roles]
    assert held == [[True] * 4, [False] * 4]


@pytest.mark.slow
@pytest.mark.parametrize("keyless", [False, True])
def test_a_console_that_cannot_write_keeps_its_sign_ins_in_memory(house, keyless):
    url = make_conninfo(house.database_url, options="-c default_transaction_read_only=on")
    from_the_primary = Visits(house.casino).begin(house.auditor, "")
    with serving(house.reopen(database_url=url, keyless=keyless)) as served:
        client, copy = signed_in(served, house.tokens["auditor"]), served.client()
        copy.cookies.update(client.cookies)
        client.post("/sign-out", data={"csrf": client.csrf})

        assert copy.get("/reports").status_code == 303
        assert Visits(served.service.casino).find(from_the_primary) is None


@pytest.mark.slow
@pytest.mark.parametrize(("role", "restored"), [("supervisor", True), ("compliance", False)])
def test_what_was_typed_comes_back_once_unsent_and_only_to_its_writer(house, role, restored):
    token = house.administrator.do(c.IssueStaffToken(staff=house.supervisor.name))
    with serving(house.reopen()) as served:
        client = signed_in(served, token["token"])
        house.administrator.do(c.RevokeStaffToken(staff=token["holder"], number=token["number"]))
        form = {"csrf": client.csrf, "key": "k", "coup": "T1-1-1", "note": "Simulated <grievance>"}
        page = client.get(client.post("/disputes/new", data=form).headers["location"])
        back = sign_in(client, token=house.tokens[role], next=field(page, "next"))

        assert back.headers["location"] == "/disputes/new"
        assert ("Simulated &lt;grievance&gt;" in client.get("/disputes/new").text) is restored
        assert "grievance" not in client.get("/disputes/new").text
        assert (field(client.get("/reports"), "csrf") == client.csrf) is restored
    assert house.casino.disputes() == []


def test_a_box_that_was_emptied_comes_back_empty(house, monkeypatch):
    house.compliance.do(c.SetControls(controls={"approve_bank_above": "4321"}))
    with serving(house.reopen()) as served:
        client = signed_in(served, house.tokens["compliance"])
        assert field(client.get("/controls"), "approve_bank_above") == "4321.00"
        with monkeypatch.context() as patch:
            patch.setattr("croupier.interfaces.console.visits.IDLE_SECONDS", -1)
            client.post("/controls", data={"csrf": client.csrf, "approve_bank_above": ""})
        sign_in(client, token=house.tokens["compliance"])
        page = client.get("/controls")

    assert field(page, "approve_bank_above") == "" and "not_sent" in page.text


@pytest.mark.parametrize(
    ("file", "page"),
    [
        ("/reports/ledger/file?table=T1&format=csv", "/reports/ledger?table=T1"),
        ("/coups/T1-1-1/evidence", "/coups/T1-1-1"),
    ],
)
def test_a_link_to_a_download_leads_to_its_page_which_fetches_it_once(demo, file, page):
    client = demo.client()
    after = field(client.get(client.get(file).headers["location"]), "next")

    assert sign_in(client, token=demo.tokens["auditor"], next=after).headers["location"] == page
    assert client.get(page).headers["refresh"] == f"0; url={file}"
    assert "refresh" not in client.get(page).headers
