from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from croupier.domain.money import MAX_AMOUNT, Currency, percent_rounded_up, percent_to_nearest
from support.felt import EUR, refused


@pytest.mark.parametrize(
    ("digits", "text", "units"),
    [(2, "2556.72", 255672), (2, "5", 500), (2, "0.100", 10), (0, "500.0", 500), (3, "1.5", 1500)],
)
def test_an_amount_is_read_exactly(digits, text, units):
    assert Currency("XXX", digits).parse(text) == units


@pytest.mark.parametrize(
    "text",
    ["", "ten", "1e3", "1,000", " 1", "1\n", ".5", "NaN", "١٢", "0.001", "0", "-1", "9" * 13],
)
def test_what_is_not_a_payable_amount_is_refused(text):
    with refused("bad_amount"):
        EUR.parse(text)


def test_amounts_are_plain_for_programs_and_grouped_for_people():
    assert (EUR.plain(-125005), EUR.show(-125005)) == ("-1250.05", "-1,250.05")
    assert (EUR.plain(-5), Currency("JPY", 0).show(1250)) == ("-0.05", "1,250")


@given(st.integers(1, MAX_AMOUNT), st.integers(0, 4))
def test_an_amount_survives_being_written_and_read(amount, digits):
    money = Currency("XXX", digits)

    assert money.parse(money.plain(amount)) == amount


@given(st.integers(1, MAX_AMOUNT), st.decimals(0, 100, places=4), st.integers(1, 500))
def test_commission_is_the_next_step_up_but_never_above_the_win(win, percent, step):
    exact, charged = win * Fraction(percent) / 100, percent_rounded_up(win, percent, step)

    assert exact <= charged < exact + step
    assert charged == win or (charged < win and charged % step == 0)


@pytest.mark.parametrize(
    ("win", "percent", "levy"), [(13700, 5, 690), (13699, 5, 680), (99, 5, 0), (7, 100, 7)]
)
def test_the_cagnotte_is_the_nearest_step_halves_up_but_never_above_the_win(win, percent, levy):
    assert percent_to_nearest(win, Decimal(percent), 10) == levy
