"""Every route of the console against every role."""

import re

import pytest

from croupier.application.reports.catalogue import REPORTS
from croupier.interfaces.console.app import _PAGES
from support.console import signed_in

ACTING = {"supervisor", "compliance"}
OVERSEERS = ACTING | {"auditor"}
STAFF = OVERSEERS | {"cashier", "dealer", "administrator"}
AUDITORS = {"auditor", "compliance"}
COUNTERS = {"cashier", "dealer", "supervisor"}
PUBLIC = {"GET /sign-in", "POST /sign-in", "GET /docs"}
PUBLIC |= {"GET /sign-in/provider", "GET /sign-in/callback", "POST /sign-in/confirm"}
ROUTES = {
    "GET /": STAFF,
    "GET /proof": OVERSEERS,
    "POST /proof": OVERSEERS,
    "GET /coups": OVERSEERS,
    "GET /coups/file": OVERSEERS,
    "GET /coups/{coup}": OVERSEERS,
    "GET /coups/{coup}/evidence": OVERSEERS,
    "GET /shoes/{shoe}": OVERSEERS,
    "GET /rotation": OVERSEERS,
    "GET /customers": OVERSEERS | {"cashier"},
    "GET /customers/{customer}": OVERSEERS | {"cashier"},
    "GET /guests/{guest}": ACTING | {"cashier"},
    "GET /customers/{customer}/data.json": {"compliance"},
    "POST /customers/{customer}/{step}": ACTING,
    "GET /disputes": OVERSEERS,
    "GET /disputes/new": OVERSEERS,
    "POST /disputes/new": ACTING,
    "GET /disputes/{dispute}": OVERSEERS,
    "GET /disputes/{dispute}/statement.pdf": OVERSEERS,
    "GET /corrections/{correction}/notices.pdf": OVERSEERS,
    "POST /disputes/{dispute}/{step}": ACTING,
    "GET /corrections": OVERSEERS,
    "GET /corrections/new": OVERSEERS | {"cashier"},
    "POST /corrections/new": ACTING,
    "GET /corrections/{correction}": OVERSEERS,
    "GET /corrections/{correction}/transfers": OVERSEERS,
    "POST /corrections/{correction}/{verdict}": ACTING,
    "GET /reports": STAFF,
    "GET /reports/{name}": OVERSEERS,
    "GET /reports/{name}/file": OVERSEERS,
    "GET /audit": OVERSEERS,
    "POST /audit": OVERSEERS,
    "GET /audit/{key}": OVERSEERS,
    "GET /audit/{key}/row": OVERSEERS,
    "GET /audit/{key}/file": OVERSEERS,
    "GET /audit/{key}/profile": OVERSEERS,
    "GET /controls": STAFF,
    "POST /controls": {"administrator", "compliance"},
    "GET /exclusions": ACTING,
    "GET /exclusions/{entry}": ACTING,
    "GET /matches": ACTING,
    "POST /matches": {"compliance"},
    "GET /staff": OVERSEERS | {"administrator"},
    "GET /forms/{command}": ACTING,
    "POST /forms/{command}": ACTING,
    "GET /identities": OVERSEERS | {"administrator"},
    "POST /identities/{change}": {"administrator"},
    "GET /imports/{what}": {"compliance"},
    "POST /imports/{what}": {"compliance"},
    "GET /imports/{what}/{key}": {"compliance"},
    "POST /imports/{what}/{key}": {"compliance"},
    "GET /days": OVERSEERS,
    "GET /days/{day}": OVERSEERS,
    "GET /days/{day}/book.pdf": OVERSEERS,
    "GET /days/{day}/evidence": AUDITORS,
    "POST /days/{day}": AUDITORS,
    **{
        f"{method} /days/{{day}}/{step}": AUDITORS
        for method in ("GET", "POST")
        for step in ("start", "prepare", "sign")
    },
    "GET /count": COUNTERS,
    "POST /count": COUNTERS,
    "GET /imports/counts": COUNTERS,
    "GET /count/amend": COUNTERS | {"compliance"},
    "POST /count/amend": COUNTERS | {"compliance"},
    "POST /sign-out": STAFF,
}
READERS = dict.fromkeys(REPORTS, OVERSEERS) | {
    "statement": OVERSEERS | {"cashier"},
    "cash-log": ACTING | {"cashier"},
    "cash-transactions": ACTING | {"cashier"},
    "changes": OVERSEERS | {"administrator"},
    "access": {"compliance", "auditor", "administrator"},
    "alerts": {"compliance"},
}
#: Well formed, and such that the rules refuse most of it, so that the venue stays as it is.
FORM = {"coup": "T1-999-1", "kind": "void", "note": "Simulated", "reason": "Simulated"}
FORM_OF = {
    "POST /forms/{command}": {"customer": "C999999"},
    "POST /matches": {"customer": "C1", "listed": "X1", "verdict": "same"},
    "POST /identities/{change}": {"staff": "S999"},
}


@pytest.fixture(scope="module")
def call(demo):
    ids = {
        **{"coup": "T1-1-1", "shoe": "T1-1", "customer": "C1", "name": "levies", "key": "gone"},
        "dispute": demo.casino.disputes(status="upheld")[0]["dispute"],
        "correction": demo.casino.corrections(status="approved")[0]["correction"],
        "guest": "G1",
        "verdict": "approve",
        "what": "exclusions",
        "command": "account.exclude",
        "entry": "X1",
        "change": "unlink",
        "day": "2001-01-01",
    }

    def send(client, route, **form):
        method, path = route.split()
        address = path.format(**ids, step="release" if "customer" in path else "note")
        query = {"file": {"format": "csv"}, "row": {"row": 2}}.get(path.rpartition("/")[2])
        data = FORM | FORM_OF.get(route, {}) | {"key": route} | form if method == "POST" else None
        return client.request(method, address, params=query, data=data)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(demo.service.verifier, "_stopped", True)
        yield send


def test_the_table_names_every_route():
    routes = [route for module in _PAGES for route in module.router.routes]
    found = {f"{method} {route.path}" for route in routes for method in route.methods}

    # test_casework_secrecy.py holds every page of casework against every role.
    assert {one for one in found if " /casework" not in one} == PUBLIC | set(ROUTES)


@pytest.mark.slow
def test_a_stranger_is_sent_to_sign_in(demo, call):
    client = demo.client()
    for route in ROUTES:
        assert call(client, route).headers["location"].startswith("/sign-in"), route
    assert "/v1/commands/correction.approve" in client.get("/docs").text


@pytest.mark.parametrize("role", sorted(STAFF))
@pytest.mark.slow
def test_a_role_reaches_its_own_pages_and_is_offered_no_others(demo, call, role):
    client = signed_in(demo, demo.tokens[role])

    for name, readers in READERS.items():
        answer = client.get(f"/reports/{name}", params={"day": "2001-01-01"})
        assert answer.status_code == (200 if role in readers else 403), name
    listed = re.findall('href="/reports/([a-z-]+)"', client.get("/reports").text)
    assert set(listed) == {name for name, readers in READERS.items() if role in readers}
    navigation = client.get("/reports").text.partition("</header>")[0]
    for address in re.findall('<a href="(/[^"]*)"', navigation):
        assert role in ({"compliance"} if address == "/casework" else ROUTES[f"GET {address}"])

    for route, roles in ROUTES.items():
        status = call(client, route, csrf=client.csrf).status_code
        assert status < 500 and (status != 403) == (role in roles), route


def test_no_form_acts_without_its_own_csrf_token(demo, call):
    client, other = (signed_in(demo, demo.tokens["compliance"]) for _ in range(2))

    for route in ROUTES:
        if route.startswith("POST"):
            for form in ({}, {"csrf": other.csrf}, {"csrf": "é"}):
                assert "stale_form" in call(client, route, **form).text, route


@pytest.mark.parametrize(
    "address",
    [
        *("/?day=soon", "/?day=0001-01-01", "/nowhere", "/static/%00", "/sign-out"),
        *("/coups?at=late", "/coups?amount=1,2,3", "/coups?cursor=-1", "/coups?customer=%00"),
        *("/coups/T1-9-999/evidence", "/customers/C999999", "/customers?customer=nobody"),
        *("/disputes?status=x", "/disputes?cursor=x", "/disputes/D999", "/corrections/T1.9"),
        *("/reports/none", "/reports/ledger?export=1", "/reports/ledger?self=1"),
        *("/reports/ledger?cursor=9", "/reports/daily?table=T1", "/reports/ledger?kind=%00"),
        *("/days/soon", "/days/2001-01-01", "/days?until=x", "/count/amend?table=T1&day=soon"),
        *("/reports/daily/file?format=beancount", "/reports/daily/file?name=x&format=csv"),
    ],
)
def test_a_bad_address_gets_a_page_that_says_why(compliance, address):
    answer = compliance.get(address)

    assert 400 <= answer.status_code < 500
    assert re.search("<code>[a-z_]+</code>", answer.text)


@pytest.fixture(scope="module")
def compliance(demo):
    return signed_in(demo, demo.tokens["compliance"])


def test_a_form_has_a_size_limit_whether_or_not_it_declares_its_length(compliance):
    body, kind = b"note=" + b"x" * 300_000, {"Content-Type": "application/x-www-form-urlencoded"}

    for content in (body, iter([body])):
        assert compliance.post("/disputes/new", content=content, headers=kind).status_code == 413
