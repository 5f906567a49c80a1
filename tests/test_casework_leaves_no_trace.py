"""Two copies of one venue do the same work, and one does casework too. Nobody else can tell."""

import io
import itertools
import logging
import re
import secrets
import shutil
from types import SimpleNamespace

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from croupier.application import Casino
from croupier.application.casework.case_commands import OpenCase
from croupier.application.casework.case_views import list_cases
from croupier.application.casework.catalogue import CASEWORK_COMMANDS
from croupier.application.casework.decision_commands import ConfirmDecision, DecideCase
from croupier.application.casework.review_views import review_queue
from support.cases import cash_and_leave
from support.casework import FILER, erasable_customer
from support.cli import croupier
from support.console import field
from support.coup_packs import files_of
from support.guests import guest
from support.house import House
from support.serving import serving

DAY, NUMBER = "2026-03-14", "31000000000001"
#: It counts the commands that stored nothing, and no view shows it.
NOT_COMPARED = {"heartbeat"}
#: Their column ``time`` is the database's own clock. A sequence's ``log_cnt`` is left out too,
#: since it follows PostgreSQL's checkpoints.
CLOCKED = {"seal_checkpoints", "checkpoints"}


def furnish(house):
    house.open_table()
    house.new_shoe()
    house.bet(house.seat(), "player", "10.00")
    house.coup_played = house.deal()
    house.suspect, house.leaver = cash_and_leave(house, amount="10100.00"), erasable_customer(house)
    house.guest = guest(house, "3000", description="A simulated guest")
    cash_and_leave(house)
    house.tokens["second"] = house.hire("compliance")
    house.clock.advance(days=1)
    house.casino.end_days()
    house.casino.rebuild()
    house.casino.checkpoint()


def post(browser, address, **form):
    """Send a form of the console, as from its own page."""
    guards = {"csrf": browser.csrf, "key": secrets.token_hex(8)}
    answer = browser.post(address, data=guards | form)
    assert answer.status_code == 303, (address, answer.text)
    return answer.headers["location"]


def read_every_page(browser):
    """Follow each link that stays in casework, and fetch what the pages load."""
    waiting, read = ["/casework"], set()
    while waiting:
        if (address := waiting.pop()) in read:
            continue
        read.add(address)
        page = browser.get(address)
        assert page.status_code == 200, address
        if "html" in page.headers["content-type"]:
            waiting += re.findall('href="(/casework[^"?#]*)', page.text)
            for file in set(re.findall('"(/static/[^"]+)"', page.text)) - read:
                read.add(file)
                assert browser.get(file, headers={"Referer": str(page.url)}).status_code == 200
    return read


def use_the_console(house, browser):
    queue = browser.get("/casework").text
    [(alert, size), *_] = re.findall('name="alert:([^"]+)" value="([^"]+)"', queue)
    here, ticked = f"/casework/alerts/{alert}", {f"alert:{alert}": size, "reason": "Simulated"}
    post(browser, "/casework", step="dismiss", **ticked)
    post(browser, here, step="restore", **ticked)
    case = post(browser, here, step="open", **ticked)
    post(browser, case, step="add", people=house.guest, coups=house.coup_played)
    post(browser, case, step="note", note="Simulated")
    post(browser, "/casework/cases/new", people=house.suspect, note="Simulated")
    cash = "/casework/cash-reports"
    report = f"{cash}/{house.suspect}.{DAY}"
    post(browser, f"{cash}/settings/limits", due_days="20")
    post(browser, f"{cash}/settings/filer", **FILER | {"trade_name": "Simulated"})
    post(browser, f"{report}/file", number=NUMBER)
    post(browser, f"{report}/amend", number="2")
    post(browser, f"{report}/take-back", reason="Simulated")
    batch = browser.get(f"{cash}/batch.xml?report={house.suspect}.{DAY}&mark_unknown=true")
    assert "CTRX" in batch.text
    assert browser.get("/casework/cases/K99").status_code == 404
    assert browser.post(case, data={"csrf": browser.csrf, "step": "note"}).status_code >= 400

    assert read_every_page(browser) > {
        *(here, case, f"{case}/file.pdf", "/casework/reviews", "/casework/log"),
        *(f"/casework/people/{house.suspect}", f"/casework/people/{house.guest}"),
        *(f"/casework/coups/{house.coup_played}", report, f"{cash}/log", f"{cash}/settings"),
    }


def report_cash(house, api, environment):
    """Each command and reading, on the command line or through the API. It ends unfiled."""
    report, why = f"{house.suspect}.{DAY}", {"reason": "Simulated"}
    commands = {
        "cash-report.set-filer": FILER,
        "cash-report.set-limits": {"log_from": "2000"},
        "cash-report.record-filing": {"report": report, "number": NUMBER},
        "cash-report.record-amendment": {"report": report, "number": "2"},
        "cash-report.take-back": {"report": report, **why},
    }
    assert set(commands) == {name for name in CASEWORK_COMMANDS if name.startswith("cash-report")}
    for name, fields in commands.items():
        key = {"Idempotency-Key": name}
        answer = api.post(f"/v1/casework/commands/{name}", json=fields, headers=key)
        assert answer.status_code == 200, answer.text
    croupier(environment, "cash-report", "take-back", report, "--reason", "Simulated")
    for words in (["list"], ["log"], ["settings"], ["show", report], ["export", "--mark-unknown"]):
        croupier(environment, "cash-report", *words)
    for path in ("", "/log", "/settings", f"/{report}", "/batch.xml?mark_unknown=true"):
        assert api.get(f"/v1/casework/cash-reports{path}").status_code == 200, path


def do_casework(house, served, environment):
    casino, token = served.service.casino, house.tokens["compliance"]

    officer = casino.casework(token)
    alert = next(one for one in review_queue(officer) if one["kind"] == "little_play")
    alert = alert["alerts"][0]["alert"]
    case = officer.do(OpenCase(alerts=[alert], note="A simulated suspicion"))["case"]
    officer.venue.customers("Simulated")
    list(officer.venue.report("ledger", export=True))
    officer.do(DecideCase(case=case, outcome="report", reason="A simulated reason"))
    casino.casework(house.tokens["second"]).do(ConfirmDecision(case=case))

    for words in (
        *(["case", "list"], ["case", "show", case], ["casework", "verify"]),
        *(["review", "queue"], ["review", "details", alert]),
    ):
        croupier(environment | {"CROUPIER_TOKEN": token}, *words)
    croupier(environment | {"CROUPIER_TOKEN": token}, "case", "note", case, "--note", "Simulated")
    croupier(environment | {"CROUPIER_TOKEN": house.tokens["auditor"]}, "case", "list", expect=2)

    api, opening = served.client(token), {"people": [house.leaver], "note": "Simulated"}
    address = "/v1/casework/commands/case.open"
    assert api.post(address, json=opening, headers={"Idempotency-Key": "k"}).status_code == 200
    for path in ("queue", "cases", f"cases/{case}", f"cases/{case}/money", f"reviews/{alert}"):
        assert api.get(f"/v1/casework/{path}").status_code == 200
    for path in (f"alerts/{alert}", f"cases/{case}/file.pdf"):
        assert api.get(f"/v1/casework/{path}").status_code == 200
    report_cash(house, api, environment | {"CROUPIER_TOKEN": token})
    assert api.get("/v1/casework/cases/K99").status_code == 404
    assert api.do("account.erase", customer=house.leaver).json()["code"] == "case_open"
    assert served.client(house.tokens["dealer"]).get("/v1/casework/cases").status_code == 403

    browser = served.client()
    page = browser.get("/casework/log", follow_redirects=True)
    form = {"csrf": field(page, "csrf"), "next": field(page, "next"), "token": token}
    page = browser.post("/sign-in", data=form, follow_redirects=True)
    assert "Nothing is wrong" in page.text
    browser.csrf = field(page, "csrf")
    use_the_console(house, browser)
    assert api.do("guest.erase", guest=house.guest).json()["code"] == "case_open"
    leaving = {"data": {"csrf": field(page, "csrf")}, "headers": {"Referer": str(page.url)}}
    assert browser.post("/sign-out", **leaving).status_code == 303

    assert len(list_cases(officer)) == 4


def stored(url):
    """Every table, view and sequence of the venue's schema."""
    with psycopg.connect(url) as connection:
        relations = connection.execute(
            "SELECT relname FROM pg_class WHERE relnamespace = 'croupier_test'::regnamespace "
            "AND relkind IN ('r', 'v', 'S')"
        ).fetchall()
        connection.execute("SET search_path = croupier_test")
        return {
            name: sorted(
                connection.execute(
                    f"SELECT (to_jsonb(r) - %s::text)::text FROM (SELECT * FROM {name}) AS r",
                    ["time" if name in CLOCKED else "log_cnt"],
                ).fetchall()
            )
            for (name,) in relations
            if name not in NOT_COMPARED
        }


def seen_by_others(house, url, home, caplog, monkeypatch, *, with_cases):
    # The same ordinary work must give the same bytes, so the venue's random names are counted.
    numbers = itertools.count()
    counted = SimpleNamespace(token_hex=lambda size: f"{next(numbers):032x}")
    monkeypatch.setattr("croupier.application.writing.unit_of_work.secrets", counted)
    fixed = SimpleNamespace(token_hex=lambda size: "fixed")
    monkeypatch.setattr("croupier.application.writing.writer.secrets", fixed)
    casino = Casino.open(home=home, database_url=url, clock=lambda: house.clock.now)
    environment = {"CROUPIER_HOME": str(home), "CROUPIER_DATABASE_URL": url}
    caplog.clear()

    with serving(casino, seal_seconds=3600, reread_events=0) as served:
        compliance = served.client(house.tokens["compliance"])
        # Casework comes between two commands, so that any number it took would show.
        deposit = {
            "customer": house.suspect,
            "amount": "5.00",
            "tender": "wire",
            "reference": "simulated",
        }
        cashier = served.client(house.tokens["cashier"])
        answers = [compliance.get("/v1/me"), cashier.do("account.deposit", "a", **deposit)]
        if with_cases:
            do_casework(house, served, environment)
        answers.append(cashier.do("account.deposit", "b", **deposit))
        assert {answer.status_code for answer in answers} == {200}
        for role in ("administrator", "auditor", "supervisor", "cashier", "dealer"):
            client = served.client(house.tokens[role])
            answers += [client.get(f"/v1/casework/cases/{name}") for name in ("K1", "K99")]
            answers.append(client.get(f"/v1/accounts/{house.suspect}/file"))
            answers.append(client.get(f"/v1/casework/cash-reports/{house.suspect}.{DAY}"))
        answers.append(compliance.get(f"/v1/accounts/{house.suspect}/data"))
        packs = [casino.evidence(house.coup_played), io.BytesIO()]
        casino.day_pack(DAY, packs[1])
        casino.checkpoint()
        casino.context.follower.catch_up()
        metrics = served.client().get("/metrics").text.splitlines()
    timings = re.compile("_bucket|_sum|_created|reading")
    return {
        "answers": [(answer.status_code, answer.text) for answer in answers],
        "packs": [files_of(packs[0]), files_of(packs[1].getvalue())],
        "metrics": [line for line in metrics if not timings.search(line)],
        "logs": [
            (one.getMessage(), getattr(one, "fields", {}) | {"milliseconds": 0})
            for one in caplog.records
            if one.name.startswith("croupier")
        ],
        **stored(url),
    }


@pytest.mark.slow
def test_a_venue_with_cases_looks_the_same_as_one_without(
    server, database_url, home, caplog, monkeypatch
):
    with House(database_url, home, retention_years=0, currency="USD") as house:
        furnish(house)
    name = conninfo_to_dict(database_url)["dbname"]
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}_copy TEMPLATE {name}")
    copy = make_conninfo(server, dbname=f"{name}_copy"), shutil.copytree(home, f"{home}-copy")
    caplog.set_level(logging.INFO, "croupier")

    try:
        without = seen_by_others(house, *copy, caplog, monkeypatch, with_cases=False)
    finally:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name}_copy WITH (FORCE)")
    with_cases = seen_by_others(house, database_url, home, caplog, monkeypatch, with_cases=True)

    for part in ("events", "events_notification_id_seq", "notes", "access_log", "logs", "metrics"):
        assert without[part], part
    assert with_cases.keys() == without.keys()
    assert [part for part in without if with_cases[part] != without[part]] == []
