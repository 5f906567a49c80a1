import pytest

from croupier.interfaces.hand_logs.hand_log import audit_log


@pytest.mark.parametrize(
    ("header", "cells", "currency"),
    [
        ("Currency", "100,900,eur", "EUR"),
        ("Currency code", "$100,$900,HKD", "HKD"),
        ("Remark", "€100,900,", "€"),
        ("Remark", "100,900.00 USD,", "USD"),
        ("Remark", "1e2,900,", None),
    ],
)
def test_a_wrong_payout_has_the_currency_that_its_row_names(header, cells, currency):
    log = f"Player,Banker,Spot,Stake,Net,{header}\nKh 9d,2c 3s,player,{cells}\n"

    (finding,) = audit_log(log.encode(), "log.csv")["findings"]

    assert finding.get("currency") == currency
