"""Files from the API, the console and the command line."""

import csv
import io

import pytest

from croupier.application import commands as c
from support.cli import croupier
from support.console import signed_in
from support.evening import full_size
from support.house import House
from support.serving import serving


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    """Table P has three settled coups and a void one. At T1 a coup's cards lie face down."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        full_size(house)
        house.open_table(preset="full")
        house.new_shoe()
        house.bet(house.seat(), "banker", "20")
        with serving(house.reopen()) as served:
            house.api = served.client(house.tokens["auditor"])
            house.console = signed_in(served, house.tokens["auditor"])
            house.served = served
            house.dealer.do(c.Deal(coup=house.coup()))
            yield house


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def name_of(answer):
    return answer.headers["content-disposition"].split('"')[1]


@pytest.mark.parametrize(
    ("period", "named"),
    [
        ("day=2026-03-14", "2026-03-14"),
        ("since=2026-03-14&until=2026-03-14", "2026-03-14"),
        ("since=2026-03-01&until=2026-03-31", "2026-03-01-to-2026-03-31"),
        ("since=2026-03-01", "from-2026-03-01"),
        ("until=2026-03-31", "to-2026-03-31"),
        ("", "all-days"),
    ],
)
def test_a_download_has_its_period_in_its_name(house, period, named):
    path = f"/reports/trial-balance/file?format=csv&{period}"
    assert name_of(house.api.get(f"/v1{path}")) == f"trial-balance-{named}.csv"
    assert name_of(house.console.get(path)) == f"trial-balance-{named}.csv"
    assert name_of(house.api.get(f"/v1/coups.csv?{period}")) == f"coups-{named}.csv"


def test_coups_are_the_same_csv_everywhere_and_each_export_is_recorded(house):
    assert 'href="/coups/file?table=P"' in house.console.get("/coups?table=P").text

    files = [
        croupier(house.environment(), "coups", "--table", "P", "--format", "csv").out,
        house.api.get("/v1/coups.csv?table=P").text,
        house.console.get("/coups/file?table=P").text,
    ]

    rows = rows_of(files[0])
    assert rows_of(files[1]) == rows_of(files[2]) == rows
    assert [row["status"] for row in rows] == ["settled", "settled", "settled", "void"]
    expected = {
        "coup": "P-1-1",
        "game": "punto_banco",
        "cards": "player 2h 3d, banker 9c Ks",
        "results": "player lose",
        "wagers": "C1 banker 100.00 95.00, C2 player 30.00 -30.00, C3 banker 20.00 19.00",
        "stakes": "150.00",
        "net": "84.00",
        "levy": "6.00",
    }
    assert {name: rows[0][name] for name in expected} == expected
    assert [row["subject"] for row in house.casino.report("access")].count("coups table=P") == 3


def test_the_csv_of_an_open_coup_shows_no_card_that_is_face_down(house):
    [row] = rows_of(house.api.get("/v1/coups.csv?table=T1").text)
    assert (row["status"], row["cards"]) == ("open", "player ?? ??, banker ?? ??")


def test_a_customers_csv_has_only_their_own_coups(house):
    token = house.cashier.do(c.IssueCustomerToken(customer="C1"))["token"]
    rows = rows_of(house.served.client(token).get("/v1/coups.csv").text)
    assert [row["coup"] for row in rows] == ["P-1-1", "P-1-2", "P-1-3"]


def test_a_bad_filter_is_refused_and_no_file_is_sent(house):
    for answer in (house.api.get("/v1/coups.csv?at=x"), house.console.get("/coups/file?day=x")):
        assert answer.is_client_error
        assert "content-disposition" not in answer.headers


def test_the_terminal_and_the_console_state_the_threshold_as_the_files_do(house):
    assert "Threshold: 10,000.00" in croupier(house.environment(), "report", "cash-log").err
    compliance = signed_in(house.served, house.tokens["compliance"])
    assert "Threshold: 50.00" in compliance.get("/reports/cash-log?threshold=50").text
