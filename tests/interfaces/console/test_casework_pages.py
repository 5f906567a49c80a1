"""What the pages of casework list, refuse and keep secret."""

import re
from io import BytesIO
from itertools import count

import pytest
from pypdf import PdfReader

from croupier.application.casework.case_commands import OpenCase
from croupier.interfaces.console import casework_lists
from support.alerts import alerts, naturals, physical
from support.casework import officer_of
from support.console import field, signed_in
from support.serving import serving

_keys = count()


def post(client, address, **form):
    return client.post(address, data={"csrf": client.csrf, "key": f"k{next(_keys)}", **form})


def hedge(house, customer, coups="PBPBP"):
    return naturals(house, coups, [(customer, "player", "50.00"), (customer, "banker", "50.00")])


@pytest.fixture
def served(house):
    """C1 has played both sides of five coups."""
    physical(house)
    hedge(house, house.seat())
    with serving(house.reopen()) as served:
        served.officer = signed_in(served, house.tokens["compliance"])
        served.alert = alerts(house)[0]["alert"]
        yield served


def test_an_alerts_pages_hold_every_stake_of_every_coup(served, monkeypatch):
    monkeypatch.setattr(casework_lists, "PAGE_ROWS", 4)
    address, coups = f"/casework/alerts/{served.alert}", []

    while address:
        page = served.officer.get(address).text
        coups += re.findall('href="/casework/coups/([^"]+)"', page)
        address = "".join(re.findall('href="([^"]+)">Next page', page))

    assert coups == [f"T1-1-{number}" for number in range(1, 6) for _ in ("player", "banker")]


def test_an_alert_that_grew_unread_is_not_dismissed_and_the_reason_is_kept(house, served):
    box = f"alert:{served.alert}"
    size = field(served.officer.get("/casework"), box)
    hedge(house, "C1", "BPBPBP")

    answer = post(served.officer, "/casework", step="dismiss", reason="A system", **{box: size})

    assert (answer.status_code, "alert_grew" in answer.text) == (409, True)
    assert ">A system</textarea>" in answer.text


@pytest.mark.slow
def test_every_step_of_a_case_can_be_taken_from_its_page(house, served):
    first, second = served.officer, signed_in(served, token := house.hire("compliance"))
    here = post(first, "/casework/cases/new", people="c1,", note="A tip").headers["location"]
    for client, form, said in [
        (first, {"step": "add", "coups": "T1-1-1 T1-1-2"}, "Added T1-1-1, T1-1-2"),
        (first, {"step": "remove", "off:coups:T1-1-2": "on", "why_off": "No"}, "Took off T1-1-2"),
        (first, {"step": "assign", "owner": house.casino.casework(token).name}, "Gave the case"),
        (first, {"step": "deadline", "due": "2026-05-01", "why_moved": "Leave"}, "1 May 2026"),
        (first, {"step": "decide", "outcome": "report", "grounds": "One"}, "Withdraw it"),
        (first, {"step": "withdraw", "objection": "Early"}, "Withdrew the decision"),
        (first, {"step": "decide", "outcome": "report", "grounds": "Two"}, "Withdraw it"),
        (second, {"step": "send-back", "decision": 2, "objection": "Thin"}, "Sent the decision"),
        (first, {"step": "decide", "outcome": "no_report", "grounds": "Three"}, "Withdraw it"),
        (second, {"step": "confirm", "decision": 3}, "Reopen the case"),
    ]:
        assert post(client, here, **form).status_code == 303, form
        assert said in client.get(here).text

    assert "Not saved: Too late" in post(first, here, step="note", note="Too late").text
    assert "A tip" not in first.get("/casework/cases").text
    assert post(first, here, step="reopen", why_reopened="More came").status_code == 303
    assert "A tip" in first.get("/casework/cases?person=C1").text


@pytest.mark.slow
def test_casework_and_the_pages_that_it_links_leave_the_venues_log_as_it_was(house, served):
    def log():
        return house.casino.context.follower.catch_up().position

    def report():
        return served.officer.get("/reports/alerts").text.partition("<tbody>")[2].split("</tbody>")

    rows, before, here = report()[0], log(), f"/casework/alerts/{served.alert}"
    post(served.officer, here, step="open", reason="Odd", **{f"alert:{served.alert}": "5"})
    links = {
        link
        for address in (here, "/casework", "/casework/reviews", "/casework/cases/K1")
        for link in re.findall(
            'href="([^"]+)"', re.search("(?s)<main.*</main>", served.officer.get(address).text)[0]
        )
    }

    assert {"/casework/people/C1", "/casework/coups/T1-1-5", "/casework/cases/K1/file.pdf"} < links
    for link in links:
        assert link.startswith("/casework") and served.officer.get(link).status_code == 200, link
    assert log() == before
    assert report()[0] == rows and here in rows


@pytest.mark.slow
def test_no_other_role_sees_a_link_or_an_answer_that_differs(house, served):
    others = ("administrator", "supervisor", "auditor", "cashier", "dealer")
    clients = [signed_in(served, house.tokens[role]) for role in others]
    paths = ("", "/cases", "/cases/K1", "/cases/K1/file.pdf", f"/alerts/{served.alert}")

    def answers():
        found = [client.get(f"/casework{path}") for client in clients for path in paths]
        return [(answer.status_code, answer.text) for answer in found]

    before = answers()
    officer_of(house).do(OpenCase(alerts=[served.alert], note="Odd"))

    assert answers() == before and {status for status, _ in before} == {403}
    for client in clients:
        for address in ("/", "/reports", "/customers/C1", "/coups/T1-1-1"):
            assert "casework" not in client.get(address).text.lower()


def test_a_bad_address_of_casework_says_why(house, served):
    officer_of(house).do(OpenCase(people=["C1"], note="Odd"))
    for path in (
        *("?queue_page=0", "/alerts/x", "/alerts/20260314-little_play-C9", "/cases?status=x"),
        *("/cases?person=%00", "/cases/K9", "/cases/%00", "/cases/K1?since=soon", "/people/C9"),
        *("/cases/K1/file.pdf?until=2001-01-01", "/coups/T9-9-9"),
    ):
        answer = served.officer.get(f"/casework{path}")
        assert 400 <= answer.status_code < 500 and "<code>" in answer.text, path


def test_the_api_prints_a_case_for_compliance_alone(house, served):
    officer_of(house).do(OpenCase(alerts=[served.alert], note="Odd"))
    address = "/v1/casework/cases/K1/file.pdf"

    printed = served.client(house.tokens["compliance"]).get(address)

    assert "SECRET" in PdfReader(BytesIO(printed.content)).pages[0].extract_text()
    assert served.client(house.tokens["auditor"]).get(address).status_code == 403
