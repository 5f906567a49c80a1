import pytest
from playwright.sync_api import expect

from croupier.application import BadInput
from croupier.domain.money import Currency
from croupier.interfaces.console.typed_amounts import read_amount

EUR, USD, JPY, KWD = Currency("EUR", 2), Currency("USD", 2), Currency("JPY", 0), Currency("KWD", 3)


@pytest.mark.parametrize(
    ("typed", "money", "meant"),
    [
        ("+492.62", EUR, "492.62"),
        ("−15.00", EUR, "-15.00"),
        ("1,000", EUR, "1000.00"),
        ("1,000,000", EUR, "1000000.00"),
        ("1,025.00", EUR, "1025.00"),
        ("1 000,50", EUR, "1000.50"),
        ("1\u202f000,50\xa0€", EUR, "1000.50"),
        ("1.000,50", EUR, "1000.50"),
        ("1'000.50", EUR, "1000.50"),
        ("12,5", EUR, "12.50"),
        ("EUR 20", EUR, "20.00"),
        ("-$1,000", USD, "-1000.00"),
        ("US$.50", USD, "0.50"),
        ("¥1,000", JPY, "1000"),
        ("1.000", JPY, "1000"),
        ("1.250", KWD, "1.250"),
        ("1,250.500", KWD, "1250.500"),
    ],
)
def test_an_amount_is_read_as_people_type_it(typed, money, meant):
    assert read_amount(typed, money) == meant


@pytest.mark.parametrize(
    ("typed", "money", "cause"),
    [
        ("1.000", EUR, "thousands or decimals; write 1000 or 1.00"),
        ("1,250", KWD, "thousands or decimals; write 1250 or 1.250"),
        ("$20", EUR, "does not stand for EUR"),
        ("HK$20", USD, "does not stand for USD"),
        ("5 mil", EUR, "does not stand for EUR"),
        ("50¢", USD, "does not stand for USD"),
        ("1,0000", EUR, "more decimals"),
        ("+1.005,001", EUR, "more decimals"),
        ("12,5", JPY, "more decimals"),
        *((text, EUR, "not an amount") for text in ("12€50", "1e3", "12 50", "1²", "1,2,3", "+-5")),
    ],
)
def test_what_could_be_misread_is_refused_with_its_cause(typed, money, cause):
    with pytest.raises(BadInput, match=cause):
        read_amount(typed, money)


def test_a_form_keeps_an_ambiguous_amount_and_takes_a_clear_one(page_as):
    page = page_as("supervisor")
    page.goto("/corrections/new?kind=adjust&customer=C1")
    page.get_by_label("Amount").fill("1.000")
    page.locator("textarea[name=reason]").fill("Goodwill")
    page.get_by_label("Amount").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("write 1000 or 1.00")
    expect(page.get_by_label("Amount")).to_have_value("1.000")

    page.get_by_label("Amount").fill("+1 492,62")
    page.get_by_label("Amount").press("Enter")

    expect(page.locator("main")).to_contain_text("+1,492.62")
    page.locator("textarea[name=reason]").fill("Not needed")
    page.get_by_role("button", name="Withdraw").click()


def test_searches_and_reports_take_typed_amounts_and_times(page_as):
    fetch = page_as("compliance").request.get
    plain = fetch("/coups/file?amount=25.00").text()

    assert plain.count("\n") > 1
    assert fetch("/coups/file?amount=%2B25,00").text() == plain
    assert fetch("/coups?amount=1,000&at=11:40+pm").ok
    assert "1,000.00" in fetch("/reports/cash-log?threshold=1,000").text()
