"""Every route against every role, and against requests made up from the OpenAPI document."""

import subprocess
import sys
from pathlib import Path

import pytest

from croupier.application import commands as c
from croupier.application.commands.catalogue import COMMANDS
from croupier.application.reports.catalogue import REPORTS
from support.house import House
from support.requests import fields_for
from support.serving import serving

OVERSEERS = {"supervisor", "compliance", "auditor"}
ANYONE = OVERSEERS | {"dealer", "cashier", "administrator", "customer"}
AT_TABLE = OVERSEERS | {"dealer", "customer"}
IDENTIFY = {"cashier", "supervisor", "compliance"}
READS = {
    "/v1/me": ANYONE,
    "/v1/venue": ANYONE,
    "/v1/checkpoint": ANYONE,
    "/v1/public-key": ANYONE,
    "/v1/reports": ANYONE,
    "/v1/staff": OVERSEERS | {"administrator"},
    "/v1/customers": IDENTIFY,
    "/v1/accounts/{customer}": OVERSEERS | {"cashier", "customer"},
    "/v1/accounts/{customer}/file": OVERSEERS | {"cashier", "customer"},
    "/v1/accounts/{customer}/data": {"compliance", "customer"},
    "/v1/accounts/{customer}/credit": OVERSEERS | {"cashier", "customer"},
    "/v1/accounts/{customer}/safeguards": OVERSEERS,
    "/v1/exclusions": {"supervisor", "compliance"},
    "/v1/exclusions/{entry}": {"supervisor", "compliance"},
    "/v1/likely-matches": {"supervisor", "compliance"},
    "/v1/tables": AT_TABLE,
    "/v1/tables/{table}": AT_TABLE,
    "/v1/tables/{table}/hand": AT_TABLE,
    "/v1/tables/{table}/banks/{tenure}": AT_TABLE,
    "/v1/tables/{table}/events": AT_TABLE,
    "/v1/tables/{table}/stream": AT_TABLE,
    "/v1/guests/{guest}": IDENTIFY,
    "/v1/coups": OVERSEERS | {"customer"},
    "/v1/coups.csv": OVERSEERS | {"customer"},
    "/v1/coups/{coup}": OVERSEERS | {"customer"},
    "/v1/coups/{coup}/evidence": OVERSEERS,
    "/v1/shoes/{shoe}": OVERSEERS,
    "/v1/disputes": OVERSEERS,
    "/v1/disputes/{dispute}": OVERSEERS,
    "/v1/disputes/{dispute}/statement": OVERSEERS,
    "/v1/disputes/{dispute}/statement.pdf": OVERSEERS,
    "/v1/corrections/{correction}/notices": OVERSEERS,
    "/v1/corrections/{correction}/notices.pdf": OVERSEERS,
    "/v1/corrections": OVERSEERS,
    "/v1/corrections/{correction}": OVERSEERS,
    "/v1/days": OVERSEERS,
    "/v1/days/{day}": OVERSEERS,
    "/v1/days/{day}/book.pdf": OVERSEERS,
    "/v1/days/{day}/evidence": {"compliance", "auditor"},
    "/v1/proof": OVERSEERS,
    "/v1/reports/{name}": OVERSEERS,
    "/v1/reports/{name}/file": OVERSEERS,
}
OTHER_REPORTS = {
    "statement": OVERSEERS | {"cashier", "customer"},
    "cash-log": IDENTIFY,
    "cash-transactions": IDENTIFY,
    "changes": OVERSEERS | {"administrator"},
    "access": {"compliance", "auditor", "administrator"},
    "alerts": {"compliance"},
}
NAMES = {"table": "T1", "tenure": 1, "customer": "C1", "coup": "T1-1-1", "shoe": "T1-1"}
NAMES |= {"guest": "G1", "entry": "X1", "day": "2026-03-14"}
NAMES |= {"dispute": "D1", "correction": "T1-1-1.1", "name": "ledger"}


def furnished(house):
    house.open_table()
    house.new_shoe()
    house.bet(house.seat(), "player", "10.00")
    house.supervisor.do(c.OpenDispute(coup=house.deal(), note="Simulated complaint"))
    house.supervisor.do(c.RequestVoid(coup="T1-1-1", reason="Simulated reason"))
    house.tokens["customer"] = house.cashier.do(c.IssueCustomerToken(customer="C1"))["token"]
    house.casino.checkpoint()
    return house


@pytest.fixture(scope="module")
def floor(new_database, tmp_path_factory):
    with (
        House(new_database(), tmp_path_factory.mktemp("home")) as house,
        serving(furnished(house).reopen()) as served,
    ):
        served.house = house
        served.by_role = {role: served.client(token) for role, token in house.tokens.items()}
        yield served


def admitted(floor, send):
    statuses = {role: send(client) for role, client in floor.by_role.items()}
    assert set(statuses.values()) <= {200, 403, 404, 409}, statuses
    return {role for role, status in statuses.items() if status != 403}


def reading(path):
    def status(client):
        with client.stream("GET", path + "?format=csv" * path.endswith("file")) as answer:
            return answer.status_code

    return status


@pytest.mark.slow
def test_the_table_covers_every_route_and_none_opens_without_a_token(floor):
    paths = floor.client().get("/openapi.json").json()["paths"]
    # test_casework_secrecy.py holds every route of casework against every role.
    assert {path for path in paths if not path.startswith("/v1/casework/")} == {
        *READS,
        "/v1/exclusion-previews",
        *(f"/v1/commands/{name}" for name in COMMANDS),
    }
    for client in (floor.client(), floor.client("S1.1." + "x" * 43), floor.client("nonsense")):
        for path, [method] in (*paths.items(), ("/v1/no/such/route", ["delete"])):
            answer = client.request(method, path, content=b"{not even JSON")
            assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer")


@pytest.mark.slow
@pytest.mark.parametrize(("route", "roles"), READS.items())
def test_who_may_read(floor, route, roles):
    # The floor's one day is still open, so a book or pack is asked of a day that it never had.
    names = NAMES | {"day": "2001-01-01"} if route.startswith("/v1/days/{day}/") else NAMES
    assert admitted(floor, reading(route.format(**names))) == roles


@pytest.mark.slow
@pytest.mark.parametrize("name", REPORTS)
def test_who_may_take_each_report(floor, name):
    for path in (f"/v1/reports/{name}", f"/v1/reports/{name}/file"):
        assert admitted(floor, reading(path)) == OTHER_REPORTS.get(name, OVERSEERS)


def test_a_customers_token_acts_and_reads_for_nobody_else(floor):
    other, own = floor.house.seat(), floor.by_role["customer"]
    bet = own.do("coup.bet", coup="T1-1-2", customer=other, spot="tie", amount="5")
    assert bet.status_code == 403
    for path in ("accounts/{}", "coups?customer={}", "reports/statement?customer={}"):
        assert own.get(f"/v1/{path.format(other)}").status_code == 403
    stacks = {p["customer"]: p["stack"] for p in own.get("/v1/tables/T1").json()["customers"]}
    assert stacks[other] is None is not stacks["C1"]


@pytest.mark.slow
def test_who_may_send_each_command(house):
    with serving(house.reopen()) as floor:
        house.customer()
        house.tokens["customer"] = house.cashier.do(c.IssueCustomerToken(customer="C1"))["token"]
        floor.by_role = {role: floor.client(token) for role, token in house.tokens.items()}
        # These two would otherwise end the customer's token.
        others = {"account.close": {"customer": "C99"}, "account.revoke-token": {"number": 99}}
        for name, model in COMMANDS.items():
            fields = fields_for(model) | others.get(name, {})
            if name == "table.open":
                fields |= {"table": "T2", "opener": "1.00"}
            found = admitted(floor, lambda client: client.do(name, **fields).status_code)  # noqa: B023
            assert found == model.roles, name


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(house, tmp_path):
    token = furnished(house).hire("supervisor", "cashier", "compliance", "dealer", "administrator")
    checks = "not_a_server_error,content_type_conformance,response_schema_conformance"
    with serving(house.reopen()) as served:
        done = subprocess.run(
            [
                *(Path(sys.executable).with_name("schemathesis"), "run"),
                *(f"{served.url}/openapi.json", "--header", f"Authorization: Bearer {token}"),
                *("--checks", checks, "--seed", "1", "--max-examples", "4", "--phases", "fuzzing"),
                # A stream never ends.
                *("--exclude-path-regex", "/stream$", "--suppress-health-check", "all"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stdout[-6000:]
    assert house.casino.verify()["ok"]
