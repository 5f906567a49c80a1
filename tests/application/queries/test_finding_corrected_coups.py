"""The search and the levies report follow corrections, and the search finds unusual coups."""

import csv
import io
from decimal import Decimal

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.queries.filters import CoupFilters
from croupier.interfaces.cli.replay_text import coup_lines
from croupier.interfaces.exports.coups import export_coups
from support.console import signed_in
from support.evening import At
from support.house import House
from support.serving import serving

WHY = {"reason": "Simulated reason"}
BANKER_WINS = "2h 9c 3d Ks"


def three_coups(house):
    """C1 wins 19.00 on each. Next day the first is voided, and the second goes to Player."""
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.seat(), house.seat()
    for _ in range(3):
        house.bet("C1", "banker", "20")
        house.bet("C2", "player", "10")
        house.deal(cards=BANKER_WINS)
    house.clock.advance(days=1)
    requests = (
        c.RequestVoid(coup="T1-1-1", **WHY),
        c.RequestResettlement(coup="T1-1-2", position=8, card="9s", **WHY),
    )
    for request in requests:
        house.agreed(house.supervisor.do(request))
    house.agreed(
        house.supervisor.do(c.RequestResettlement(coup="T1-1-2", position=5, card="6h", **WHY))
    )


@pytest.fixture(scope="module")
def venue(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        three_coups(house)
        with pytest.raises(Refusal, match="betting_closed"):
            house.dealer.do(c.PlaceBet(coup="T1-1-3", customer="C2", spot="player", amount="50"))
        at = At(house, "B", "banque", "casino")
        banker, punter, _ = at.seat(1, 2, 10)
        at.do(c.OfferBank)
        at.do(c.Bid, customer=banker, amount="1000.00")
        at.do(c.CloseAuction)
        house.new_shoe("B")
        at.play(punter, "right", "10.00")
        house.bet(punter, "right", "2000.00", "B")
        house.dealer.do(c.Deal(coup="B-1-2"))
        house.dealer.do(c.Cover(coup="B-1-2", customer=banker, accept=False))
        at = At(house, "F", "chemin_de_fer", "casino", seats_by_lot=False)
        banker, punter = at.seat(1, 2)
        house.new_shoe("F")
        at.do(c.OfferBank)
        at.do(c.TakeBank, customer=banker, amount="100.00")
        house.dealer.do(c.CallBanco(coup="F-1-1", customer=punter))
        yield house


def found(reader, **filters):
    return [record["coup"] for record in reader.coups(**filters)]


def levies(house, **filters):
    names = ("gaming_day", "coups", "total", "corrections", "net")
    return [[row[n] for n in names] for row in house.casino.report("levies", table="T1", **filters)]


@pytest.mark.parametrize(
    ("filters", "coups"),
    [
        ({"status": "void"}, ["T1-1-1"]),
        ({"status": "corrected"}, ["T1-1-1", "T1-1-2"]),
        ({"banco_call": True}, ["F-1-1"]),
        ({"cut_stake": True}, ["B-1-2"]),
        ({"refused_bet": True}, ["T1-1-3"]),
        ({"refused_bet": True, "cut_stake": True}, []),
    ],
)
def test_an_unusual_coup_is_found_by_what_happened_in_it(venue, filters, coups):
    assert found(venue.casino, **filters) == coups


def test_a_customer_finds_only_their_own_refusals_and_coups(venue):
    assert found(venue.as_customer("C2"), refused_bet=True) == ["T1-1-3"]
    assert found(venue.as_customer("C1"), refused_bet=True) == []
    assert found(venue.as_customer("C1"), banco_call=True) == []


def test_a_corrected_record_keeps_the_play_and_adds_how_it_stands(venue):
    voided, resettled, untouched = venue.casino.coups(table="T1")

    assert (resettled["results"], resettled["wagers"][0]["net"]) == ({"player": "lose"}, "19.00")
    assert resettled["now"]["results"] == {"player": "win"}
    assert [wager["net"] for wager in resettled["now"]["wagers"]] == ["-20.00", "10.00"]
    assert resettled.items() <= venue.casino.replay("T1-1-2").items()
    assert voided["now"]["void"] and "now" not in untouched


def test_the_command_line_shows_the_present_winner_and_the_customers_money(venue):
    lines = [" ".join(line.split()) for line in coup_lines(venue.casino.coups(table="T1"), "C1")]

    assert "corrected Void 20.00 on Banker 0.00" in lines[-3]
    assert "corrected Player wins 20.00 on Banker -20.00" in lines[-2]
    assert "settled Banker wins 20.00 on Banker +19.00" in lines[-1]


def test_the_csv_has_the_coup_as_played_and_as_it_stands(venue):
    export_coups(venue.casino, CoupFilters(table="T1"), out := io.StringIO())

    rows = csv.DictReader(out.getvalue().splitlines())
    assert [(r["net"], r["status_now"], r["results_now"], r["net_now"]) for r in rows] == [
        ("9.00", "void", "", "0.00"),
        ("9.00", "corrected", "player win", "-10.00"),
        ("9.00", "settled", "player lose", "9.00"),
    ]


def test_the_console_and_the_api_show_how_a_coup_stands(venue):
    with serving(venue.reopen()) as served:
        token = venue.tokens["compliance"]
        client = signed_in(served, token)
        page = client.get("/coups?customer=C1&status=corrected").text
        cut = client.get("/coups?cut_stake=true").text
        reply = client.get("/v1/coups?status=void", headers={"Authorization": f"Bearer {token}"})

    assert "won-by-win" in page and "20.00</span>" in page
    assert "won-by-lose" not in page and "19.00" not in page
    assert "/coups/B-1-2" in cut and "/coups/B-1-1" not in cut
    assert [record["now"]["void"] for record in reply.json()["items"]] == [True]


def test_levies_are_corrected_on_the_day_of_posting_and_agree_with_the_ledger(venue):
    assert levies(venue) == [
        ["2026-03-14", 3, "3.00", "0.00", "3.00"],
        ["2026-03-15", 0, "0.00", "-2.00", "-2.00"],
    ]
    ledger = list(venue.casino.report("ledger", account="house:commission"))
    assert Decimal(ledger[-1]["balance"]) == sum(Decimal(row[-1]) for row in levies(venue))


def test_the_search_and_the_levies_follow_an_undone_correction(house):
    three_coups(house)
    house.agreed(house.supervisor.do(c.RequestVoid(coup="T1-1-2", **WHY)))
    assert found(house.casino, status="void") == ["T1-1-1", "T1-1-2"]
    house.clock.advance(days=1)

    for correction in ("T1-1-1.1", "T1-1-2.3"):
        house.agreed(house.supervisor.do(c.RequestUndo(correction=correction, **WHY)))

    restored, resettled, _ = house.casino.coups()
    assert found(house.casino, status="void") == []
    assert restored["status"] == "settled" and "now" not in restored
    assert resettled["now"]["results"] == {"player": "win"}
    assert [row[-1] for row in levies(house)] == ["3.00", "-2.00", "1.00"]
    undone = house.casino.report(
        "ledger", account="house:commission", kind="correction", day="2026-03-16"
    )
    assert [(row["credit"], row["balance"]) for row in undone] == [("1.00", "2.00")]


def test_one_customers_levies_claim_no_net(venue):
    assert levies(venue, customer="C1") == [["2026-03-14", 3, "3.00", None, None]]


def test_banques_replay_gives_the_order_in_which_stakes_were_covered(venue):
    [cut] = [
        s for s in venue.casino.replay("B-1-2")["steps"] if s["name"] == "table.stake_returned"
    ]

    assert cut["because"][1].startswith("The order of play is seats 1, 10, 2, 9, 3, 8, 4, 7, 5, 6")
    assert cut["because"][1].endswith("Seated here: C5 (seat 10), C4 (seat 2)")
