import io
import re
from collections import Counter
from decimal import Decimal

import pytest

from croupier.application import commands as c
from croupier.interfaces.exports.formats import FORMATS
from support.cli import croupier
from support.house import House

ACCOUNT = r"(?:Assets|Liabilities|Equity|Income|Expenses)(?::[A-Z0-9][A-Za-z0-9-]*)+"


def checked(text):
    """The asserted balances, after checking the file by Beancount's rules."""
    opened = re.findall(rf"(?m)^(\S+) open ({ACCOUNT}) [A-Z]+$", text)
    since = {account: day for day, account in opened}
    assert len(since) == len(opened)
    sums, latest = Counter(), ""
    for day, body in re.findall(r"(?m)^(\S+) \* .*\n((?:  .*\n)+)", text):
        postings = re.findall(rf"(?m)^  ({ACCOUNT}) +(\S+) [A-Z]+$", body)
        assert len(postings) == 2
        assert sum(Decimal(amount) for _, amount in postings) == 0
        for account, amount in postings:
            assert since[account] <= day
            sums[account] += Decimal(amount)
        latest = max(latest, day)
    asserted = re.findall(rf"(?m)^(\S+) balance ({ACCOUNT}) +(\S+) ~ 0 [A-Z]+$", text)
    assert all(day > latest for day, _, _ in asserted)
    assert sums.pop("Equity:Brought-Forward", 0) == 0
    assert {account: Decimal(amount) for _, account, amount in asserted} == dict(sums)
    return {account: amount for _, account, amount in asserted}


def exported(house, **filters):
    out = io.BytesIO()
    FORMATS["beancount"].write(house.casino.report("ledger", **filters), out)
    return out.getvalue().decode()


@pytest.fixture(scope="module")
def played(venue):
    """A table that is punto banco on 14 March, and chemin de fer on the 15th."""
    venue.open_table("VIP_1", shoe="physical", burn=False)
    venue.new_shoe("VIP_1")
    customer = venue.seat("VIP_1")
    venue.bet(customer, "banker", "100.00", "VIP_1")
    venue.deal("VIP_1", "2h 4s 3d 5c")
    venue.supervisor.do(c.CloseTable(table="VIP_1"))
    venue.clock.advance(days=1)
    venue.open_table("VIP_1", "chemin_de_fer")
    venue.seat("VIP_1", "500.00", customer)
    return venue


def test_the_closing_balances_are_the_ledgers_with_debits_positive(played):
    balances = checked(exported(played))
    ledger = {row["account"]: row["balance"] for row in played.casino.report("ledger")}

    assert sorted(map(Decimal, balances.values())) == sorted(-Decimal(b) for b in ledger.values())
    assert balances["Assets:Cage:Wire"] == "10000.00"
    assert balances["Liabilities:Stack:VIP-1:C1"] == "-500.00"
    assert balances["Income:House:Commission"] == "-5.00"


def test_a_period_starts_from_the_balances_before_it(played):
    text = exported(played, day="2026-03-15")

    assert '2026-03-14 * "Opening balance"' in text
    assert '"deposit"' not in text
    assert checked(text)["Liabilities:Account:C1"] == "-9595.00"
    assert checked(exported(played, until="2026-03-14"))["Liabilities:Account:C1"] == "-10095.00"


def test_an_empty_period_still_asserts_its_balances(played):
    text = exported(played, since="2026-04-01")
    assert "; No activity" in text
    assert checked(text)["Assets:Cage:Wire"] == "10000.00"


@pytest.mark.parametrize(
    "filters",
    [
        {"table": "VIP_1", "since": "2026-03-15"},
        {"game": "chemin_de_fer"},
        {"customer": "C1"},
        {"account": "account:C1"},
        {"coup": "VIP_1-1-1"},
    ],
)
def test_a_filtered_ledger_balances_and_says_that_it_is_partial(played, filters):
    text = exported(played, **filters)
    assert checked(text)
    assert "only the transfers that pass the filters" in text


def test_a_transfers_game_is_that_of_its_table_at_the_time(played):
    def kinds(game):
        return [row["kind"] for row in played.casino.report("ledger", game=game)][::2]

    assert kinds("chemin_de_fer") == ["buy_in"]
    assert kinds("punto_banco").count("buy_in") == 1
    assert {"opener", "commission", "closer"} <= set(kinds("punto_banco"))
    assert kinds("banque") == []


@pytest.mark.parametrize(("currency", "amount"), [("JPY", "1001"), ("KWD", "1.001")])
def test_amounts_have_the_currencys_decimals(database_url, home, currency, amount):
    with House(database_url, home, currency=currency) as house:
        house.customer(deposit=amount)
        assert checked(exported(house))["Assets:Cage:Wire"] == amount


def test_no_other_report_is_written_as_beancount(played):
    ran = croupier(played.environment(), "report", "rotation", "--format", "beancount", expect=2)
    assert "bad_format: only the ledger" in ran.err
    assert ran.out == ""
