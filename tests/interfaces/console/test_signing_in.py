import json

import pytest

from croupier.application import Casino
from croupier.application import commands as c
from croupier.application.simulation.demo import tokens_file
from croupier.interfaces.console import visits
from croupier.interfaces.console.sign_in import FAILURES_A_MINUTE
from support.console import field, sign_in, signed_in
from support.serving import serving


def is_signed_in(client):
    return client.get("/reports").status_code == 200


def test_the_cookie_is_closed_to_scripts_and_other_sites_and_holds_no_token(demo):
    token = demo.tokens["auditor"]
    cookie = sign_in(demo.client(), token=token).headers["set-cookie"]

    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert "Secure" not in cookie and token not in cookie


def test_behind_a_proxy_that_speaks_tls_the_cookie_is_secure(demo):
    answer = sign_in(demo.client(), {"X-Forwarded-Proto": "https"}, token=demo.tokens["auditor"])

    assert "Secure" in answer.headers["set-cookie"]


def test_signing_out_ends_the_visit_even_for_a_copy_of_the_cookie(demo):
    client, copy = signed_in(demo, demo.tokens["auditor"]), demo.client()
    copy.cookies.update(client.cookies)
    assert is_signed_in(copy)

    client.post("/sign-out", data={"csrf": client.csrf})

    assert not is_signed_in(copy)


def test_revoking_the_token_ends_the_visit(demo):
    administrator = demo.casino.sign_in(demo.tokens["administrator"])
    hired = administrator.do(c.AddStaff(full_name="Simulated leaver", grant=("auditor",)))
    client = signed_in(demo, hired["token"])

    administrator.do(c.RevokeStaffToken(staff=hired["staff"], number=1))

    assert client.get("/disputes").headers["location"] == "/sign-in?next=%2Fdisputes"


def test_a_visit_ends_when_idle_and_at_its_longest_however_busy(demo):
    # Somebody new, since the demo's own staff may have all the sign-ins that one person can.
    hiring = c.AddStaff(full_name="Simulated visitor", grant=("auditor",))
    token = demo.casino.sign_in(demo.tokens["administrator"]).do(hiring)["token"]
    now, session = [0], demo.casino.sign_in(token)
    kept = visits.Visits(demo.casino, clock=lambda: now[0])
    idle, busy = kept.begin(session, ""), kept.begin(session, "")

    while now[0] < visits.LONGEST_SECONDS:
        now[0] += visits.IDLE_SECONDS // 2
        assert kept.find(busy)
    assert not kept.find(idle)
    now[0] += 1
    assert not kept.find(busy)


def test_visits_are_bounded_and_one_person_cannot_push_out_another(demo, monkeypatch):
    monkeypatch.setattr(visits, "MOST_VISITS", visits.MOST_FOR_ONE + 1)
    one, other, third = (
        demo.casino.sign_in(demo.tokens[role]) for role in ("auditor", "cashier", "dealer")
    )
    kept = visits.Visits(demo.casino)
    first = kept.begin(other, "")

    many = [kept.begin(one, "") for _ in range(50)]
    assert kept.find(first)
    assert sum(bool(kept.find(cookie)) for cookie in many) == visits.MOST_FOR_ONE
    kept.begin(third, "")
    assert not kept.find(first)


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("/coups?table=T3&at=23:40", "/coups?table=T3&at=23:40"),
        ("//example.invalid", "/"),
        ("/\\example.invalid", "/"),
        ("/\t/example.invalid", "/"),
        ("https://example.invalid", "/"),
    ],
)
def test_signing_in_leads_only_to_the_consoles_own_pages(demo, asked, reached):
    answer = sign_in(demo.client(), token=demo.tokens["auditor"], next=asked)

    assert answer.headers["location"] == reached


def test_signing_in_needs_the_form_that_this_browser_was_given(demo):
    client, token = demo.client(), demo.tokens["auditor"]
    anothers = field(demo.client().get("/sign-in"), "csrf")

    assert client.post("/sign-in", data={"token": token, "csrf": ""}).status_code == 403
    assert sign_in(client, token=token, csrf=anothers).status_code == 403
    assert sign_in(client, {"Sec-Fetch-Site": "same-site"}, token=token).status_code == 403
    assert not is_signed_in(client)


def test_a_customers_token_does_not_sign_in(demo):
    issued = demo.casino.sign_in(demo.tokens["cashier"]).do(c.IssueCustomerToken(customer="C1"))
    client = demo.client()

    assert "staff_only" in sign_in(client, token=issued["token"]).text
    assert not is_signed_in(client)


def test_failures_are_throttled_and_the_token_is_never_shown_again(demo_venue):
    wrong = "S2.1." + "x" * 43
    with serving(Casino.open(**demo_venue)) as served:
        client = served.client()
        answers = [sign_in(client, token=wrong) for _ in range(FAILURES_A_MINUTE + 1)]
        # Neither a colleague at that address, nor the person whom the bad token names, is kept out.
        tokens = json.loads(tokens_file(served.service.context).read_text()).values()
        assert any(token.startswith("S2.") for token in tokens)
        assert {sign_in(served.client(), token=token).status_code for token in tokens} == {303}

    assert [answer.status_code for answer in answers] == [403] * FAILURES_A_MINUTE + [429]
    assert int(answers[-1].headers["retry-after"]) <= 60
    assert all(wrong not in answer.text for answer in answers)


def test_somebody_who_signs_in_too_often_stops_nobody_else(house, monkeypatch):
    monkeypatch.setattr("croupier.interfaces.console.sign_in.SIGN_INS_A_MINUTE", 1)
    with serving(house.reopen()) as served:
        roles = ("dealer", "dealer", "cashier")
        answers = [sign_in(served.client(), token=house.tokens[role]) for role in roles]

    assert [answer.status_code for answer in answers] == [303, 429, 303]


def offers_the_demo(client, headers=None):
    page = client.get("/sign-in", headers=headers)
    csrf = field(page, "csrf")
    answer = client.post(
        "/sign-in",
        data={"csrf": csrf, "role": "compliance"},
        headers={"Cookie": f"croupier_form={csrf}", **(headers or {})},
    )
    assert ('name="role"' in page.text) == (answer.status_code == 303)
    return answer.status_code == 303


@pytest.mark.parametrize(
    ("headers", "offered"),
    [
        ({}, True),
        ({"Host": "localhost:8000"}, True),
        ({"Host": "casino.invalid"}, False),
        ({"Host": "127.0.0.1.casino.invalid"}, False),
        ({"X-Forwarded-For": "192.0.2.1"}, False),
    ],
)
def test_the_demos_buttons_are_only_for_someone_at_the_machine(demo, headers, offered):
    assert offers_the_demo(demo.client(), headers) is offered


def test_off_loopback_there_are_no_buttons_and_cookies_are_secure(demo_venue):
    with serving(Casino.open(**demo_venue), local=False) as served:
        assert not offers_the_demo(served.client())
        assert "Secure" in served.client().get("/sign-in").headers["set-cookie"]


def test_a_simulation_that_is_not_the_demo_has_no_buttons(house):
    with serving(house.reopen()) as served:
        assert not offers_the_demo(served.client())
        overview = signed_in(served, house.tokens["compliance"]).get("/")
        assert "No table was in play" in overview.text


def test_a_real_venue_has_no_buttons_even_with_a_file_of_tokens(database_url, home):
    casino, token = Casino.create(
        "real", currency="EUR", time_zone="Europe/Paris", home=home, database_url=database_url
    )
    tokens_file(casino.context).write_text(json.dumps({"compliance": token}))

    with serving(casino) as served:
        assert not offers_the_demo(served.client())
