"""Cash, chips, guests, markers and tables that track no bets, through the day's close."""

import io
import re

import pytest
from pypdf import PdfReader

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.proof.day_packs.check import check_day_packs
from croupier.domain.days import audit
from croupier.interfaces.exports.beancount import write_beancount
from croupier.interfaces.exports.day_book import export_day_book
from support.audited import (
    BANKER_WINS,
    DAY,
    NEXT,
    THIRD,
    count,
    exceptions,
    morning,
    open_physical,
    sign,
)
from support.land_day import WHY, count_land_day, guest_with_cash, open_untracked, play_land_day

RESULT = "opener fills credits closer drop win hold over_short"


def cells(row, names):
    """In whole units, as one line."""
    return " ".join(str(row[name]).removesuffix(".00") for name in names.split())


def result(house, table="U1", day=DAY):
    """The table's result, which the day and the tables report must both give."""
    [of_day] = [one for one in house.casino.day(day)["figures"]["tables"] if one["table"] == table]
    [reported] = house.casino.report("tables", day=day, table=table)
    assert cells(of_day, RESULT) == cells(reported, RESULT)
    assert of_day["tracks_bets"] == (reported["bets"] == "tracked")
    return cells(of_day, RESULT)


def balances(house):
    rows = house.casino.report("trial-balance")
    return {row["account"]: cells(row, "closing") for row in rows if row["closing"] != "0.00"}


def amend(house, table, closer, drop, day=DAY):
    asked = house.cashier.do(c.AmendCount(table=table, day=day, closer=closer, drop=drop, **WHY))
    house.supervisor.do(c.Approve(correction=asked["correction"]))


def of_tables(house, day=DAY):
    return {name for name, one in exceptions(house, day).items() if one["leads_to"]["table"]}


@pytest.mark.slow
def test_a_land_day_is_counted_signed_packed_and_checked(house, tmp_path):
    play_land_day(house)
    assert result(house) == "20000 5000 1000 None None None None None"
    figures = house.casino.day(DAY)["figures"]
    assert (figures["unknown_wins"], figures["revenue"]) == (["U1"], "-550.00")

    count_land_day(house)
    morning(house)
    assert of_tables(house) == {"variance.T1.short.2000"}
    sign(house)

    assert result(house) == "20000 5000 1000 19000 6500 1500 23.08 None"
    [tracked] = house.casino.report("tables", day=DAY, table="T1")
    assert cells(tracked, "closer buy_ins cash_drop markers drop") == "6150 300 1000 2000 3300"
    assert cells(tracked, "win over_short") == "-550 -20"
    figures = house.casino.day(DAY)["figures"]
    assert cells(figures["total"], RESULT) == "30000 5000 1000 25150 9780 930 9.51 -20"
    assert cells(figures["month_to_date"], "drop win over_short") == "9780 930 -20"

    [daily] = house.casino.report("daily", day=DAY)
    for summary in (daily, figures["customers_total"]):
        assert cells(summary, "deposits markers win_or_loss") == "500 2000 550"
        assert cells(summary, "adjustments closing") == "0 2200"
        assert cells(summary, "brought_in chips_out") == "1200 2050"
    assert [cells(one, "customer closing") for one in house.casino.report("customer-balances")] == [
        "C1 2200"
    ]
    assert house.sql("SELECT sum(change) FROM customer_entries") == [(220_000,)]
    assert balances(house) == {
        "account:C1": "200",
        "stack:T1:C1": "2000",
        "marker:C1": "-3500",
        "bank:T1:1": "9400",
        "bank:U1:1": "24000",
        "cage:wire": "-500",
        "cage:cash": "-5500",  # 1,000 and 5,000 from the boxes, less 500 for chips.
        "cage:count_differences": "20",
        "house:over_short": "-20",
        "house:commission": "50",
        "house:vault": "-32500",  # 34,000 is out on the tables, and U1 won 1,500.
        "chips:outstanding": "6350",  # 1,350 from T1, and U1's drop less its win.
    }
    assert list(house.casino.report("cash-log", day=NEXT)) == []
    assert list(house.casino.report("tables", day=NEXT, table="T1")) == []

    book = PdfReader(io.BytesIO(export_day_book(house.casino, DAY).content))
    text = " ".join(" ".join(page.extract_text() for page in book.pages).split())
    assert "Tracks no bets: win from the count" in text
    assert "Recorded in the drop and the win" in text

    house.clock.advance(days=1)
    house.casino.end_days()
    assert house.casino.verify()["findings"] == []
    for day in (DAY, NEXT):
        with (tmp_path / f"{day}.zip").open("wb") as out:
            house.casino.day_pack(day, out)
        checked = check_day_packs([tmp_path / f"{day}.zip"], house.casino.public_key())
        assert checked["findings"] == []


def test_a_table_that_tracks_no_bets_refuses_one_and_keeps_the_rule_until_it_closes(house):
    open_untracked(house)
    with pytest.raises(Refusal, match="bets_not_tracked"):
        house.bet(house.seat("U1"), "banker", "10.00", "U1")
    house.open_table("T1")
    with pytest.raises(Refusal, match="tracking_fixed"):
        house.supervisor.do(c.ChangeRules(table="T1", rules={"tracks_bets": False}))


@pytest.mark.slow
def test_the_closer_of_a_table_that_stays_open_is_the_next_days_opener(house, tmp_path):
    open_untracked(house)
    morning(house)
    count(house, "18000", "1600", NEXT, "U1")
    assert result(house, day=NEXT) == "None 0 0 18000 1600 None None None"
    assert of_tables(house, NEXT) == {"opener_not_counted.U1"}
    sign(house)
    house.clock.advance(days=1)
    sign(house, NEXT)
    assert result(house, day=THIRD) == "18000 0 0 None None None None None"

    count(house, "19000", "3000", DAY, "U1")
    assert balances(house)["house:vault"] == "-17400"  # Wins of 2,000 and 600.

    amend(house, "U1", "19100", "2900")
    [first, second, _] = house.casino.report("tables", table="U1")
    assert (first["win"], second["win"]) == ("2000.00", "500.00")
    assert balances(house) == {
        "bank:U1:1": "20000",
        "house:vault": "-17500",
        "cage:cash": "-4500",
        "chips:outstanding": "2000",
    }
    assert house.casino.day(THIRD)["figures"]["month_to_date"]["win"] == "2500.00"
    assert house.casino.verify()["findings"] == []
    house.clock.advance(days=1)
    house.casino.end_days()
    with (tmp_path / "day.zip").open("wb") as out:
        house.casino.day_pack(NEXT, out)
    assert check_day_packs([tmp_path / "day.zip"], house.casino.public_key())["findings"] == []


def test_a_box_is_emptied_once_however_often_its_count_changes(house):
    house.open_table("T1", game="chemin_de_fer")
    guest_with_cash(house, "T1", "1000.00")
    count(house, "0", "990")
    morning(house)
    house.auditor.do(c.PrepareDay(day=DAY))
    amend(house, "T1", "0", "995")
    sign(house)
    amend(house, "T1", "0", "1000")

    assert len(list(house.casino.report("ledger", kind="drop_counted", account="drop:T1"))) == 1
    assert balances(house) == {"cage:cash": "-1000", "stack:T1:G1": "1000"}


def test_a_day_with_both_rules_posts_only_the_win_that_no_bet_accounts_for(house):
    open_physical(house, opener="10000.00")
    house.bet(house.seat(stack="1000.00"), "player", "400.00")
    house.deal(cards=BANKER_WINS)
    house.supervisor.do(c.CloseTable(table="T1"))
    open_untracked(house, "T1", opener="9400.00")
    house.supervisor.do(c.CloseTable(table="T1"))
    count(house, "8000", "2100")
    morning(house)

    assert result(house, "T1") == "10000 0 0 8000 2100 100 4.76 None"
    assert of_tables(house) == {"tray_reopened.T1.1", "rules_changed.T1"}
    sign(house)
    assert cells(balances(house), "house:vault chips:outstanding cage:cash") == "100 1400 -1100"
    assert list(house.casino.report("tables", day=NEXT)) == []
    assert house.casino.day(NEXT)["figures"]["unknown_wins"] == []


def test_a_mispay_is_in_the_win_and_explains_the_tray(house):
    customer, coup = play_land_day(house)
    house.agreed(house.supervisor.do(c.RecordMispay(coup=coup, customer=customer, paid="1000.00")))
    count(house, "6100", "3300")

    assert result(house, "T1") == "10000 0 0 6100 3300 -600 -18.18 0"
    figures = house.casino.day(DAY)["figures"]
    [reported] = house.casino.report("tables", table="T1")
    assert figures["tables"][0]["mispays"] == reported["mispays"] == "-50.00"
    for summary in (*house.casino.report("daily"), figures["customers_total"]):
        assert cells(summary, "win_or_loss adjustments") == "600 0"


def test_a_mispay_found_after_the_table_closed_is_a_correction_and_not_in_the_win(house):
    customer, coup = play_land_day(house)
    house.supervisor.do(c.CloseTable(table="T1"))
    house.agreed(house.supervisor.do(c.RecordMispay(coup=coup, customer=customer, paid="1000.00")))

    [reported] = house.casino.report("tables", table="T1")
    assert cells(reported, "win mispays corrections") == "-550 0 -50"


def test_a_reversed_cash_buy_in_leaves_the_drop(house):
    open_untracked(house)
    guest_with_cash(house, "U1", "700.00")
    transfer = next(iter(house.casino.report("ledger", kind="cash_drop")))["transfer"]
    house.agreed(house.supervisor.do(c.RequestReversal(transfer=transfer, **WHY)))

    [reported] = house.casino.report("tables")
    assert house.casino.day(DAY)["figures"]["tables"][0]["cash_drop"] == "0.00"
    assert reported["cash_drop"] == "0.00"
    assert house.casino.verify()["findings"] == []


def test_beancount_has_chips_as_a_liability_and_boxes_and_markers_as_assets(house):
    play_land_day(house)
    write_beancount(house.casino.report("ledger"), out := io.StringIO())

    asserted = dict(re.findall(r"balance (\S+) +(\S+)", out.getvalue()))
    assert asserted["Liabilities:Chips:Outstanding"] == "-3550.00"
    assert (asserted["Assets:Drop:T1"], asserted["Assets:Marker:C1"]) == ("1000.00", "3500.00")


def test_a_counted_drop_below_the_recorded_one_is_an_exception_and_no_variance(house):
    open_untracked(house)
    guest_with_cash(house, "U1", "700.00")
    count(house, "19300", "600", table="U1")

    assert of_tables(house) == {"drop_below_record.U1.60000"}


def test_verify_finds_a_counted_win_that_the_count_does_not_give(house, monkeypatch):
    open_untracked(house)
    count(house, "19000", "3000", table="U1")
    morning(house)
    honest = audit.post_up_to
    with monkeypatch.context() as patch:
        patch.setattr(
            audit,
            "post_up_to",
            lambda file, due: honest(file, {"U1": due["U1"]._replace(counted_win=1)}),
        )
        house.auditor.do(c.PrepareDay(day=DAY))

    assert [one["code"] for one in house.casino.verify()["findings"]] == ["wrong_audit"]
