"""Currency transaction reports, from the cash to the batch file and its filing."""

import json

import pytest
from lxml import etree

from croupier.application import BadInput, Denied, Refusal
from croupier.application import commands as c
from croupier.application.casework.cash_reports import commands as cash
from croupier.application.casework.cash_reports.batch import export_batch
from croupier.application.casework.cash_reports.readings import CashReports
from croupier.interfaces.imports.customers import import_customers
from support.casework import FILER, PLACE, officer_of
from support.cli import croupier
from support.console import signed_in
from support.guests import at_cage, corrected, drop, guest, identify
from support.house import House
from support.outside import outside
from support.replies import Checker
from support.serving import serving

REPORT, NUMBER = "C1.2026-03-14", "31000000000001"
PERSON = PLACE | {"first_name": "Simulated", "last_name": "customer", "birth_date": "1970-01-01"}
PERSON |= {"country": "US", "tax_number": "000-12-3456", "tax_number_kind": "social_security"}
PERSON |= {"document": "X1", "document_kind": "passport", "document_country": "US"}
PERSON |= {"occupation": "Cook & <baker>"}


@pytest.fixture
def night(new_database, tmp_path):
    """4,000, 3,500 and 2,600 in before the 06:00 cut-off, 9,000 out, and a wire."""
    with House(new_database(), tmp_path, currency="USD", time_zone="UTC") as house:
        house.open_table()
        house.seat(customer=house.customer("50000", **PERSON))
        house.clock.set("2026-03-14T22:10Z")
        house.first = at_cage(house, c.Deposit, "C1", "4000")["transfer"]
        house.clock.set("2026-03-15T01:30Z")
        drop(house, "C1", "3500")
        at_cage(house, c.Withdraw, "C1", "9000")
        house.clock.set("2026-03-15T05:55Z")
        at_cage(house, c.Deposit, "C1", "2600")
        house.clock.set("2026-03-15T06:05Z")
        at_cage(house, c.Deposit, "C1", "10000.00")
        house.officer = officer_of(house)
        yield house


def test_one_report_is_due_for_the_night_and_none_for_exactly_the_threshold(night):
    [due] = CashReports(night.officer).reports()
    assert (due["report"], due["due"]) == (REPORT, "2026-03-29")
    assert (due["reported_in"], due["reported_out"]) == ("10100.00", "0.00")
    sheet = CashReports(night.officer).worksheet(REPORT)
    by_place = [(one["place"], one["amount"]) for one in sheet["categories"]]
    assert by_place == [("tables", "3500.00"), ("cage", "6600.00"), ("cage", "9000.00")]
    assert (len(sheet["transactions"]), sheet["lacks"]) == (4, [])


def test_the_batch_file_fits_the_schema_and_invents_nothing(night):
    schema = etree.XMLSchema(file=str(outside("EFL_CTRXBatchSchema.xsd")))
    guest(night, "10000.01")
    night.clock.advance(days=1)
    with pytest.raises(Refusal, match=r"lack legal_name.*guest is not identified"):
        export_batch(night.officer)
    night.officer.do(cash.SetFiler(**FILER))
    night.officer.do(cash.RecordFiling(report=REPORT, number=NUMBER))
    batch = export_batch(night.officer, [REPORT, "G1.2026-03-15"], mark_unknown=True)
    schema.assertValid(root := etree.fromstring(batch.content))
    assert root.get("TotalAmount") == "20101"
    assert [one.text for one in root.iter("{*}EFilingPriorDocumentNumber")] == [NUMBER]


def test_the_batch_file_is_only_for_us_dollars(house):
    with pytest.raises(Refusal, match="not in EUR"):
        export_batch(officer_of(house))


def test_a_reversal_after_the_export_flags_the_filing_until_it_is_amended(night):
    officer = night.officer
    officer.do(cash.SetFiler(**FILER))
    export_batch(officer)
    corrected(night, c.RequestReversal, transfer=night.first)
    officer.do(cash.RecordFiling(report=REPORT, number=NUMBER))
    assert CashReports(officer).worksheet(REPORT)["changes"] == [f"{night.first} was reversed"]
    officer.do(cash.RecordAmendment(report=REPORT, number="2"))
    assert CashReports(officer).reports()[0]["status"] == "filed"
    officer.do(cash.TakeBackFiling(report=REPORT, reason="Wrong report"))
    assert CashReports(officer).reports()[0]["status"] == "changed"


def test_the_log_takes_guests_and_identifying_one_flags_a_filing(night):
    night.officer.do(cash.SetCashLimits(threshold="9000"))
    night.officer.do(cash.RecordFiling(report="C1.2026-03-15", number=NUMBER))
    first, _ = guest(night, "3000"), guest(night, "2999.99")
    log = CashReports(night.officer).multiple_transactions(day="2026-03-15")
    assert [one["customer"] for one in log] == ["C1", first]
    identify(night, first, "C1")
    assert [one["status"] for one in CashReports(night.officer).reports()] == ["due", "changed"]


def test_an_import_keeps_the_parts_of_an_identity_which_must_agree(house):
    rows = b"First,Last,Street,City,Zip,SSN\nSimulated,One,1 Way,Reno,89501,000-12-3456\n"
    house.agreed(import_customers(house.cashier, rows, "0"))
    [one] = house.casino.customers()
    assert (one["address"], one["city"]) == ("1 Way, Reno, 89501", "Reno")
    assert (one["last_name"], one["tax_number_kind"]) == ("One", "social_security")
    with pytest.raises(BadInput, match="last_name is not part"):
        house.customer(last_name="Other")


def test_a_customers_own_data_shows_nobody_else_and_no_casework(night):
    night.new_shoe()
    other, as_guest = night.seat(), guest(night)
    identify(night, as_guest, "C1")
    for who in ("C1", other, as_guest):
        night.bet(who, "banker", "100")
    night.deal()
    night.compliance.do(c.PlaceHold(customer="C1", reason="Secret reason"))
    before = night.as_customer("C1").customer_data("C1")
    night.officer.do(cash.RecordFiling(report=REPORT, number=NUMBER))
    after = croupier(night.environment(), "account", "data", "C1").json
    assert after | {"made": ""} == before | {"made": ""}
    assert (len(after["coups"]), after["identities"][0]["city"]) == (2, "Reno")
    assert not any(text in json.dumps(after) for text in (other, "Secret", '"S2"'))
    with pytest.raises(Denied):
        night.as_customer(other).customer_data("C1")


@pytest.mark.slow
def test_the_api_the_console_and_the_command_line_show_the_report(night):
    assert (
        "10100.00" in croupier(night.environment("compliance"), "cash-report", "show", REPORT).out
    )
    with serving(night.reopen()) as served:
        api = Checker(served, night.tokens["compliance"])
        night.officer.do(cash.SetFiler(**FILER))
        assert b"CTRX" in api.get("download_cash_report_batch")
        night.officer.do(cash.RecordFiling(report=REPORT, number=NUMBER))
        for name in ("list_cash_reports", "show_multiple_transaction_log", "show_cash_worksheet"):
            api.get(name, report=REPORT)
        api.get("show_cash_report_settings")
        api.get("show_customer_data", customer="C1")
        assert not api.faults
        console = signed_in(served, night.tokens["compliance"])
        for page in ("", "/log", f"/{REPORT}"):
            assert "10,100.00" in console.get(f"/casework/cash-reports{page}").text
        assert "Simulated casino" in console.get("/casework/cash-reports/settings").text
        assert console.get("/customers/C1/data.json").json()["cash"]
