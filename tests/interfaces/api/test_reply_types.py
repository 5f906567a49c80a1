"""Real replies of every reading, from all three games, are what the OpenAPI document says."""

import json

import pytest

from croupier.application import Casino
from croupier.application.commands.catalogue import COMMANDS
from croupier.application.queries import reader
from croupier.application.reports.catalogue import REPORTS
from croupier.application.simulation.demo import VENUE, play_demo, tokens_file
from croupier.infrastructure.settings import Settings
from croupier.interfaces.api.commands import operation_id
from croupier.interfaces.api.report_rows import row_name
from croupier.interfaces.exports.formats import FORMATS
from croupier.interfaces.service.app import make_app
from croupier.interfaces.service.service import Options, Service
from support.replies import Checker, Document
from support.serving import serving


@pytest.fixture
def document(house):
    return Document(make_app(Service(house.casino, Options())).openapi())


def read_everything(api):
    for operation in ("show_caller", "show_venue", "list_staff", "find_customers", "list_reports"):
        api.get(operation)
    for operation in ("show_proof", "show_checkpoint", "show_public_key"):
        api.get(operation)
    api.get("show_account", customer="C1")
    for customer in ("C1", "C2"):
        api.get("show_customer_file", customer=customer)
        api.get("show_credit", customer=customer)
    for table in (item["table"] for item in api.get("list_tables")["items"]):
        for version in range(1, api.view(table)["version"], 23):
            api.get("show_table", {"version": version}, table=table)
        api.get("list_events", {"limit": 1000}, table=table)
        api.get("show_bank", table=table, tenure=1)
        api.get("show_shoe", shoe=f"{table}-1")
    coups = api.get("find_coups", {"limit": 1000})["items"]
    assert {coup["game"] for coup in coups} == {"punto_banco", "chemin_de_fer", "banque"}
    for coup in coups:
        api.get("replay_coup", coup=coup["coup"])
    api.get("export_evidence", coup=coups[0]["coup"])
    for case in api.get("find_disputes")["items"]:
        api.get("show_dispute", dispute=case["dispute"])
    for case in api.get("find_corrections")["items"]:
        api.get("show_correction", correction=case["correction"])
    for name in REPORTS:
        for row in api.get("read_report", {"limit": 200}, name=name)["items"]:
            api.hold(name, {"$ref": f"#/components/schemas/{row_name(name)}"}, row)
    for form in FORMATS:
        api.get(
            "download_report",
            {"format": form} | ({} if form == "beancount" else {"table": "T1"}),
            name="ledger",
        )


def test_every_operation_declares_what_it_answers(document):
    for name, operation in document.operations.items():
        for media_type, content in operation["responses"]["200"]["content"].items():
            schema = content["schema"]
            assert "$ref" in schema or schema["type"] in ("string", "array"), (name, media_type)


def test_the_check_fails_on_an_undeclared_key_a_missing_key_and_a_wrong_type(document):
    schema, caller = document.schema_of("show_caller"), {"holder": "S1", "roles": []}
    assert document.faults(schema, caller) == []
    for wrong in (caller | {"new": 1}, {"holder": "S1"}, caller | {"holder": 1}):
        assert document.faults(schema, wrong)


@pytest.mark.slow
def test_a_key_that_no_type_declares_is_still_sent_and_allowed(house, dealer, monkeypatch):
    monkeypatch.setattr(reader.Reader, "venue", lambda self: {"new": 1})
    assert dealer.get("/v1/venue").json() == {"new": 1}
    schemas = dealer.get("/openapi.json").json()["components"]["schemas"]
    assert schemas["VenueView"].get("additionalProperties", True)


@pytest.mark.slow
def test_every_reading_of_the_demo_fits_the_document(database_url, home):
    where = {"home": home, "database_url": database_url}
    play_demo(Settings(**where), coups=60, seed=1, progress=lambda done, total: None).close()
    with serving(Casino.open(VENUE, **where)) as served:
        tokens = json.loads(tokens_file(served.service.context).read_text())
        api = Checker(served, tokens["compliance"])
        read_everything(api)
        api.get("download_coups", {"table": "T1"})
        api.get("show_customer_data", customer="C1")
        for one in api.get("list_days")["items"]:
            api.get("show_day", day=one["day"])
            if one["status"] == "signed":
                api.get("download_day_book", day=one["day"])
                api.get("export_day_pack", day=one["day"])
        verified = served.service.casino.verify() | {"time": "2026-03-14T20:00:00+01:00"}
        for served.service.verifier.last in (
            verified,
            {"ok": False, "error": "interrupted", "time": verified["time"]},
        ):
            api.get("show_proof")
    assert sorted(api.faults) == []
    # test_command_replies.py looks at a hand, and test_stream.py reads the stream.
    elsewhere = {"look_at_cards", "stream_events", *map(operation_id, COMMANDS)}
    # test_exclusion_replies.py reads the register.
    elsewhere |= {"find_exclusions", "show_exclusion", "list_likely_matches"}
    elsewhere |= {"show_safeguards", "preview_exclusions"}
    # test_dispute_replies.py reads statements and notices.
    elsewhere |= {"show_dispute_statement", "download_dispute_statement"}
    elsewhere |= {"list_correction_notices", "download_correction_notices"}
    elsewhere |= {"show_guest"}  # test_guest_replies.py reads it.
    # Casework has a door of its own, and so tests of its own, such as test_case_replies.py.
    elsewhere |= {
        name for name, one in api.document.operations.items() if "/casework" in one["path"]
    }
    assert api.seen == api.document.operations.keys() - elsewhere
