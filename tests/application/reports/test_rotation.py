"""The history of who held the bank, from one seeded evening at five tables."""

import csv
import io
from dataclasses import replace
from decimal import Decimal

import pytest

from croupier.application import BadInput
from croupier.application import commands as c
from croupier.application.reports import rotation
from croupier.projections.catalogue import Projector
from croupier.projections.copy_text import copy_text
from croupier.projections.rotation.rows import Rotation
from support.cli import croupier
from support.evening import (
    At,
    banque,
    full_size,
    garage_and_raise,
    la_suite,
)
from support.house import House

REPORTS = ("rotation", "offers", "bank-history", "shoe-holders")
MONEY = ("opening", "added", "won", "lost", "levy", "withdrawn", "closing")


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    """Table CLUB opens and closes on the 14th. P opens that day too, and the rest on the 16th."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        club, seats = la_suite(house, "CLUB", "club")
        club.do(c.CloseTable)
        house.who = {"CLUB": seats, "P": full_size(house)}
        house.clock.advance(days=2)
        house.who["CAS"] = la_suite(house, "CAS", "casino")[1]
        garage_and_raise(house)
        house.who["B"] = banque(house)
        yield house


def rows(house, name="rotation", **filters):
    return list(house.casino.report(name, **filters))


def cells(found, *names):
    return [tuple(row[name] for name in names) for row in found]


def balances(row):
    opening, added, won, lost, levy, withdrawn, closing = (Decimal(row[name]) for name in MONEY)
    return opening + added + won - lost - levy - withdrawn == closing


@pytest.mark.parametrize(("table", "next_seat"), [("CLUB", 6), ("CAS", 2)])
def test_la_suite_shows_who_passed_who_would_not_take_it_and_where_it_resumed(
    house, table, next_seat
):
    who, found = house.who[table], rows(house, table=table)
    assert cells(found, "tenure", "seat", "banker", "acquired_by", "opening") == [
        (1, 1, who[1], "rotation", "100.00"),
        (2, 5, who[5], "suite", "100.00"),
        (3, next_seat, who[next_seat], "rotation", "70.00"),
    ]
    assert cells(found[:2], "ended_by", "passed_over") == [
        ("passed", None),
        ("lost", f"{who[2]} declined, {who[4]} cannot_afford"),
    ]
    assert cells(found[1]["offers"], "terms", "seat", "outcome", "reason", "amount") == [
        ("suite", 2, "declined", None, None),
        ("suite", 3, "skipped", "empty", None),
        ("suite", 4, "skipped", "cannot_afford", None),
        ("suite", 5, "accepted", None, "100.00"),
    ]


def test_additions_and_raises_are_added_and_garage_is_withdrawn(house):
    last = rows(house, table="G")[-1]
    assert cells([last], *MONEY) == [
        ("100.00", "50.00", "150.00", "0.00", "7.50", "92.50", "200.00")
    ]
    assert cells(last["bank_by_coup"], "bank_before", "bank_after") == [("150.00", "292.50")]


def test_a_running_tenure_has_no_end_and_closes_with_what_it_holds_now(house):
    ended, running = (rows(house, table=table)[-1] for table in ("CLUB", "CAS"))
    assert cells([running], "ended", "ended_by", "coups", "closing") == [(None, None, 0, "70.00")]
    assert (ended["ended_by"], ended["closing"]) == ("table_closed", "70.00")
    assert ended["started"] < ended["ended"]


def test_an_auction_shows_what_became_of_every_bid(house):
    who, first = house.who["B"], rows(house, table="B")[0]
    assert cells([first], "banker", "seat", "acquired_by", "ended_by", "passed_over") == [
        (who["winner"], 0, "auction", "retired", f"{who['short']} not_in_stack")
    ]
    assert cells(first["offers"], "customer", "amount", "open_bank", "outcome", "reason") == [
        (who["short"], "300.00", False, "skipped", "not_in_stack"),
        (who["winner"], "100.00", False, "won", None),
        (who["outbid"], "80.00", False, "outbid", None),
    ]


def test_a_successors_refill_and_top_up_are_added_to_the_same_tenure(house):
    _, second = rows(house, table="B")
    assert cells([second], "banker", "acquired_by", "opening", "added") == [
        (house.who["B"]["successor"], "succession", "100.00", "90.00")
    ]
    accepted = [offer for offer in second["offers"] if offer["outcome"] == "accepted"]
    assert cells(accepted, "terms", "amount") == [("succession", "100.00"), ("refill", "60.00")]


def test_the_houses_tenure_counts_fills_credits_and_commission_but_no_void_coup(house):
    [row] = rows(house, banker="house")
    assert cells([row], "banker", "seat", "acquired_by", "coups", "offers") == [
        ("house", None, "table_opened", 3, [])
    ]
    assert cells([row], *MONEY) == [
        ("100000.00", "500.00", "90.00", "168.00", "12.00", "200.00", "100210.00")
    ]


def test_the_full_size_game_shows_who_held_the_shoe_and_who_was_skipped(house):
    who, found = house.who["P"], rows(house, "shoe-holders")
    assert cells(found, "coup", "customer", "outcome", "coups", "reason") == [
        ("P-1-1", who[1], "held", 2, "player_won"),
        ("P-1-3", who[2], "skipped", 0, "player_bet"),
        ("P-1-3", who[3], "held", 1, None),
    ]
    assert [row["released"] is None for row in found] == [False, True, True]
    assert rows(house, "shoe-holders", day="2026-03-16") == found[2:]
    assert rows(house, "shoe-holders", customer=who[2]) == found[1:2]


def test_every_tenure_balances_and_agrees_with_the_coup_records(house):
    records = {record["coup"]: record for record in house.casino.coups(status="settled")}
    for row in rows(house):
        coups = [records.pop(entry["coup"]) for entry in row["bank_by_coup"]]
        same = ("time", "gaming_day", "bank_before", "levy", "bank_after")
        assert cells(row["bank_by_coup"], *same) == cells(coups, *same)
        gains = [-sum(Decimal(wager["net"]) for wager in coup["wagers"]) for coup in coups]
        assert Decimal(row["won"]) == sum(gain for gain in gains if gain > 0)
        assert Decimal(row["lost"]) == -sum(gain for gain in gains if gain < 0)
        assert row["coups"] == len(coups)
        assert balances(row)
    assert records == {}


@pytest.mark.parametrize(
    ("name", "detail"),
    [("offers", "offers"), ("bank-history", "bank_by_coup"), ("shoe-holders", "shoe_holders")],
)
def test_a_flat_report_has_the_same_entries_as_the_tenures_lists(house, name, detail):
    listed = {
        entry["event"]: entry | {"table": row["table"], "tenure": row["tenure"]}
        for row in rows(house)
        for entry in row[detail]
    }
    flat = [row for row in rows(house, name) if row["tenure"]]
    assert [row["event"] for row in flat] == sorted(listed) != []
    assert all(listed[row["event"]].items() <= row.items() for row in flat)


def test_filters_select_by_game_banker_and_customer(house):
    everything, banker = rows(house), house.who["CAS"][5]
    assert rows(house, game="banque") == [row for row in everything if row["table"] == "B"]
    assert cells(rows(house, banker=banker), "table", "tenure") == [("CAS", 2)]
    assert rows(house, customer=banker) == rows(house, banker=banker)
    assert [row["seat"] for row in rows(house, "offers", banker=banker)] == [2, 3, 4, 5]
    assert [row["seat"] for row in rows(house, "offers", customer=banker)] == [5]
    assert {row["table"] for row in rows(house, "offers", game="banque")} == {"B"}
    assert {row["table"] for row in rows(house, "bank-history", banker="house")} == {"P"}
    with pytest.raises(BadInput, match="rotation has no filter coup"):
        rows(house, coup="P-1-1")


def test_a_period_selects_the_tenures_that_overlap_it_with_their_whole_figures(house):
    assert rows(house, day="2026-03-15") == rows(house, table="P")
    assert {row["table"] for row in rows(house, until="2026-03-14")} == {"CLUB", "P"}
    assert rows(house, until="2026-03-13") == []
    assert {row["table"] for row in rows(house, "offers", day="2026-03-14")} == {"CLUB"}
    assert {row["table"] for row in rows(house, "bank-history", day="2026-03-14")} == {"CLUB", "P"}


def test_a_report_that_stops_at_any_event_shows_nothing_later_and_still_balances(house):
    stops = house.sql("SELECT event FROM transfers WHERE table_name = 'B' ORDER BY event")
    for (position,) in stops[4:]:
        report = house.casino.report("rotation", table="B")
        report.reach = replace(report.reach, position=position)
        for row in report:
            assert balances(row)
            assert all(entry["event"] <= position for entry in row["offers"] + row["bank_by_coup"])
    report.reach = replace(report.reach, position=stops[5][0])
    assert cells(report, "tenure", "ended_by", "closing") == [(1, None, "100.00")]


def test_long_lists_keep_their_latest_entries_and_paging_loses_no_tenure(house, monkeypatch):
    whole = rows(house)
    for name, value in {"MAX_DETAIL": 2, "MAX_NAMED": 1, "_PAGE": 4}.items():
        monkeypatch.setattr(rotation, name, value)
    cut = rows(house)
    assert cells(cut, "table", *MONEY) == cells(whole, "table", *MONEY)
    for name in ("offers", "bank_by_coup", "shoe_holders"):
        assert [row[name] for row in cut] == [row[name][-2:] for row in whole]
    assert cut[1]["passed_over"] == f"1 earlier, {house.who['CLUB'][4]} cannot_afford"


def test_the_tenures_view_has_the_reports_figures(house):
    found, plain = rows(house), house.context.money.plain
    viewed = house.sql(
        f"SELECT banker, coups, {', '.join(MONEY)} FROM tenures ORDER BY first_event"
    )
    assert [(*row[:2], *(plain(int(amount)) for amount in row[2:])) for row in viewed] == cells(
        found, "banker", "coups", *MONEY
    )


def test_a_rebuild_gives_the_same_reports_from_lines_that_copy_writes_back(house):
    before = [rows(house, name) for name in REPORTS]
    house.casino.rebuild()
    assert [rows(house, name) for name in REPORTS] == before

    events = [event for name in (*house.who, "G") for event in house.events(f"table:{name}")]
    projected = Projector().project(sorted(events, key=lambda event: event.position), {})
    with house.context.database.get_connection() as connection:
        for table in Rotation.tables:
            query = f"COPY (SELECT * FROM {table.view} ORDER BY {table.order}) TO STDOUT"
            with connection.cursor().copy(query) as copy:
                assert b"".join(copy).decode() == copy_text(projected[table]) != ""


@pytest.mark.parametrize("name", REPORTS)
def test_the_command_line_writes_each_report_in_every_format(house, name):
    def run(form):
        return croupier(house.environment(), "report", name, "--format", form)

    found = run("jsonl").rows
    assert found == rows(house, name)
    flat = [field for field, value in found[0].items() if not isinstance(value, list)]
    header, *lines = csv.reader(io.StringIO(run("csv").out))
    assert (header, len(lines)) == (flat, len(found))
    assert len(run("table").out.splitlines()) >= len(found) + 2


def test_offers_that_a_closing_cut_short_belong_to_no_later_tenure(database_url, home):
    with House(database_url, home) as house:
        at = At(house, "T1", "chemin_de_fer", "club", seats_by_lot=False)
        absent, offered = at.seat(1, 2)
        at.do(c.OfferBank)
        at.do(c.SkipOffer, customer=absent)
        assert cells(rows(house, "offers"), "outcome") == [("skipped",), ("pending",)]
        at.do(c.CloseTable)
        at = At(house, "T1", "banque", "club")
        [bidder] = at.seat(1)
        at.do(c.OfferBank)
        at.do(c.Bid, customer=bidder, amount="50.00", open_bank=True)
        at.do(c.CloseTable)
        house.open_table()

        assert cells(rows(house, "offers"), "game", "tenure", "customer", "outcome", "reason") == [
            ("chemin_de_fer", None, absent, "skipped", "absent"),
            ("chemin_de_fer", None, offered, "lapsed", "table_closed"),
            ("banque", None, bidder, "lapsed", "table_closed"),
        ]
        assert cells(rows(house), "tenure", "passed_over", "offers") == [(1, None, [])]
