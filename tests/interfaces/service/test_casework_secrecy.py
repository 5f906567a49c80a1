"""The API and the console let only compliance into casework, and tell nobody else of it."""

import logging
import re

import pytest

from croupier.application.casework.upkeep import record_of_access
from croupier.interfaces.console.app import _PAGES
from support.casework import Jot, erasable_customer, officer_of
from support.console import field, signed_in
from support.house import House
from support.replies import Checker
from support.serving import serving

PAGE = "/casework/log"


@pytest.fixture
def served(database_url, home):
    with House(database_url, home, retention_years=0) as house, serving(house.reopen()) as served:
        served.house = house
        yield served


def venue_sign_ins(house):
    return house.sql("SELECT count(*) FROM events WHERE topic = 'access.recorded'")[0][0]


def counts(served):
    lines = served.client().get("/metrics").text.splitlines()
    return [line for line in lines if re.match("croupier_(http|commands_total)", line)]


def sign_in_to_casework(client, token):
    page = client.get(client.get(PAGE).headers["location"])
    client.get("/static/console.css", headers={"Referer": str(page.url)})
    return client.post("/sign-in", data={"csrf": field(page, "csrf"), "next": PAGE, "token": token})


@pytest.mark.slow
def test_every_route_and_page_gives_every_other_role_one_answer(served):
    house = served.house
    paths = served.client().get("/openapi.json").json()["paths"]
    routes = [(m, path) for path, [m] in paths.items() if path.startswith("/v1/casework/")]
    pages = [
        (method, route.path)
        for module in _PAGES
        for route in module.router.routes
        for method in route.methods
        if route.path.startswith("/casework")
    ]
    assert routes and pages
    for token in (token for role, token in house.tokens.items() if role != "compliance"):
        for client, addresses in (served.client(token), routes), (signed_in(served, token), pages):
            before = venue_sign_ins(house)
            answers = [client.request(m, re.sub("{.*?}", "K1", path)) for m, path in addresses]
            assert {answer.status_code for answer in answers} == {403}
            assert all("needs the role compliance" in answer.text for answer in answers)
            assert venue_sign_ins(house) == before


def test_a_sign_in_to_casework_reaches_the_venues_log_only_with_an_ordinary_page(served, caplog):
    caplog.set_level(logging.INFO, "croupier")
    house, client = served.house, served.client()
    before = venue_sign_ins(house)

    assert sign_in_to_casework(client, house.tokens["compliance"]).headers["location"] == PAGE
    assert "Nothing is wrong" in client.get(PAGE).text
    client.get("/favicon.ico", headers={"Referer": served.url + PAGE})

    assert (venue_sign_ins(house), house.sql("SELECT * FROM sign_ins")) == (before, [])
    assert (counts(served), caplog.records) == ([], [])
    assert [client.get("/reports").status_code for _ in range(2)] == [200, 200]
    assert venue_sign_ins(house) == before + 1


def test_an_ordinary_sign_in_is_recorded_again_in_casework_and_signing_out_ends_both(served):
    house = served.house
    officer, client = officer_of(house), signed_in(served, house.tokens["compliance"])

    assert [client.get(PAGE).status_code for _ in range(2)] == [200, 200]
    assert [one["activity"] for one in record_of_access(officer)] == ["sign_in"] * 2

    cookie = client.cookies["croupier_visit"]
    client.post("/sign-out", data={"csrf": client.csrf})
    client.cookies["croupier_visit"] = cookie
    assert [client.get(path).status_code for path in (PAGE, "/reports")] == [303, 303]


def test_nobody_else_signs_in_by_way_of_casework(served):
    client = served.client()

    assert sign_in_to_casework(client, served.house.tokens["auditor"]).status_code == 403
    assert "croupier_visit" not in client.cookies


def test_an_erasure_that_waits_is_neither_logged_nor_counted(served, caplog):
    house = served.house
    customer, client = erasable_customer(house), served.client(house.tokens["compliance"])
    officer_of(house).do(Jot(people=[customer]))
    client.get("/v1/me")
    before = counts(served)
    caplog.set_level(logging.INFO, "croupier")

    assert client.do("account.erase", customer=customer).json()["code"] == "case_open"
    assert (counts(served), caplog.records) == (before, [])


def test_a_fault_in_casework_is_written_beside_its_key_and_not_logged(served, caplog, monkeypatch):
    monkeypatch.setattr("croupier.application.casework.session.verify", lambda *_: 1 / 0)
    client = served.client(served.house.tokens["compliance"])

    assert client.get("/v1/casework/verification").status_code == 500
    assert caplog.records == []
    assert "ZeroDivisionError" in (served.house.context.casework.folder / "faults.log").read_text()


def test_replies_about_the_casework_log_are_as_documented(served):
    api = Checker(served, served.house.tokens["compliance"])
    finishing = api.client.post(
        "/v1/casework/commands/casework.finish-erasures", json={}, headers={"Idempotency-Key": "k"}
    )

    assert api.check("casework_finish_erasures", finishing) == {"erased": 0}
    assert api.get("verify_casework")["ok"]
    assert api.get("list_casework_access")["items"][0]["activity"] == "sign_in"
    assert api.faults == set()
