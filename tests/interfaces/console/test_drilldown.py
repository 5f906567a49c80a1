"""A figure that is a link leads to a page that has the same figure at its foot."""

import re
from functools import cache
from html import unescape
from typing import NamedTuple

import pytest

from croupier.application import commands as c
from croupier.application.reports.catalogue import REPORTS
from croupier.interfaces.console.report_pages import PAGE_ROWS
from support.console import signed_in
from support.evening import PLAYER_WINS, banque, full_size, garage_and_raise, la_suite
from support.house import House
from support.land_day import play_land_day
from support.serving import serving

WHY = {"reason": "Simulated reason"}
DEBIT, CREDIT = ("Total", "Debit"), ("Total", "Credit")
NET_DEBIT, NET_CREDIT = ("Net", "Debit"), ("Net", "Credit")


def same(*headings):
    return {heading: ("Total", heading) for heading in headings}


#: By report and linked column: the line and column at the foot of the page that it leads to.
FEET = {
    "ledger": {"Debit": DEBIT, "Credit": CREDIT},
    "statement": {"Amount": CREDIT},
    "trial-balance": same("Debit", "Credit") | {"Opening": NET_CREDIT, "Closing": NET_CREDIT},
    "daily": same("Opening", "Closing", "In accounts", "On tables", "Debt")
    | {"Deposits": CREDIT, "Withdrawals": CREDIT}
    | {"Win or loss": ("Total", "Change"), "Adjustments": ("Total", "Change")},
    "tables": same("Turnover", "Win")
    | {"Fills": NET_DEBIT, "Credits": NET_CREDIT, "Drop": CREDIT, "Buy-ins": CREDIT}
    | {"Corrections": ("Total", "House gain")},
    "levies": {"Commission": CREDIT, "Cagnotte": CREDIT, "Total": CREDIT}
    | {"Corrections": NET_CREDIT, "Net": NET_CREDIT},
    "cash-log": same("Cash in", "Cash out", "Reversed in", "Reversed out"),
    "rotation": same("Won", "Lost", "Levy")
    | {"Opening": CREDIT, "Added": NET_CREDIT, "Withdrawn": NET_DEBIT}
    | {"Closing": DEBIT, "Closing, still running": NET_CREDIT},
    "bank-history": {"Won": NET_CREDIT, "Lost": NET_DEBIT, "Levy": CREDIT},
}
#: The columns that only a land table fills.
LAND_FEET = {
    "tables": {"Cash drop": CREDIT, "Markers": CREDIT},
    "daily": dict.fromkeys(("Brought in", "Markers"), ("Total", "Change")),
}


def cash(house, command, customer, amount):
    keyed = command(customer=customer, amount=amount, tender="cash", reference=house.slip())
    house.cashier.do(keyed)


def reverse_latest(house, kind):
    transfer = list(house.casino.report("ledger", kind=kind))[-1]["transfer"]
    house.agreed(house.supervisor.do(c.RequestReversal(transfer=transfer, **WHY)))


def put_things_right(house, guest):
    """Every kind of correction, some of them a day after what they correct."""
    reverse_latest(house, "fill")
    reverse_latest(house, "credit")
    for command, kind, amount in ((c.Fill, "fill", "70"), (c.Credit, "credit", "30")):
        house.supervisor.do(command(table="P", amount="900", reference=house.slip()))
        house.supervisor.do(command(table="P", amount=amount, reference=house.slip()))
        reverse_latest(house, kind)
    for command, kind in ((c.Deposit, "deposit"), (c.Withdraw, "withdrawal")):
        cash(house, command, guest, "400")
        cash(house, command, guest, "25" if kind == "deposit" else "15")
        reverse_latest(house, kind)
    for coup in ("P-1-1", "P-1-3", "G-1-1"):
        house.agreed(house.supervisor.do(c.RequestVoid(coup=coup, **WHY)))
    house.agreed(house.supervisor.do(c.RequestAdjustment(customer=guest, amount="12", **WHY)))
    house.cashier.do(c.BringForward(customer=house.customer(None), amount="55", reference="old"))


def forfeit_into_debt(house):
    winner = house.seat("P", "200", house.customer("200"))
    house.bet(winner, "player", "100", "P")
    house.deal("P", PLAYER_WINS)
    house.compliance.do(c.Exclude(customer=winner, source="regulator", start="2026-03-14", **WHY))
    cash(house, c.Withdraw, winner, "290")
    house.agreed(house.supervisor.do(c.Forfeit(customer=winner, **WHY)))
    cash(house, c.RepayDebt, winner, "20")
    house.agreed(house.supervisor.do(c.RequestWriteOff(customer=winner, amount="5", **WHY)))


@pytest.fixture(scope="module")
def venue(new_database, tmp_path_factory):
    """Two days of all three games. Table CLUB changes from chemin de fer to punto banco."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        club, _ = la_suite(house, "CLUB", "casino")
        club.do(c.CloseTable)
        house.open_table("CLUB")
        house.new_shoe("CLUB")
        house.bet(house.seat("CLUB"), "banker", "40", "CLUB")
        house.deal("CLUB")
        guests = full_size(house)
        house.clock.advance(days=1)
        garage_and_raise(house)
        banque(house)
        put_things_right(house, guests[1])
        forfeit_into_debt(house)
        with serving(house.reopen()) as served:
            served.tokens = house.tokens
            yield served


class Cell(NamedTuple):
    text: str
    links: list[str]
    is_figure: bool


def rows_in(page, part):
    """The rows of every table's ``tbody`` or ``tfoot``, each as its cells by heading."""
    for table in re.findall("<table.*?</table>", page, re.S):
        headings = re.findall('<th scope="col"[^>]*>(.*?)</th>', table)
        for line in re.findall(
            "<tr>.*?</tr>", table.partition(part)[2].split("</" + part)[0], re.S
        ):
            cells = [
                Cell(
                    re.sub("<[^>]*>", "", inside).strip(),
                    [unescape(link) for link in re.findall('href="([^"]*)"', inside)],
                    "number" in attributes,
                )
                for attributes, inside in re.findall("<t[dh]([^>]*)>(.*?)</t[dh]>", line, re.S)
            ]
            yield dict(zip(headings, cells, strict=True))


def foot_of(page):
    found = {}
    for row in rows_in(page, "tfoot"):
        label = next(iter(row.values())).text.replace("All pages", "Total")
        found |= {(label, heading): cell.text for heading, cell in row.items()}
    return found


def reader(served):
    client = signed_in(served, served.tokens["compliance"])

    @cache
    def read(address):
        answer = client.get(address)
        assert answer.status_code == 200, address
        return answer.text

    return read


def pages_of(read, address):
    while address:
        yield read(address)
        found = re.search('href="([^"]*)">Next page', read(address))
        address = found and unescape(found[1])


def follow_every_link(read, name, query=""):
    """Compares each linked figure of a report with its page. Returns the columns that had any."""
    linked = set()
    for page in pages_of(read, f"/reports/{name}{query}"):
        for row in rows_in(page, "tbody"):
            for heading, cell in row.items():
                for link in cell.links:
                    target = read(link)
                    if cell.is_figure:
                        running = (name, heading) == ("rotation", "Closing") and "kind" not in link
                        column = "Closing, still running" if running else heading
                        feet = FEET[name] | LAND_FEET.get(name, {})
                        assert foot_of(target)[feet[column]] == cell.text, (heading, link)
                        linked.add(column)
    return linked


@pytest.mark.slow
def test_every_linked_figure_of_every_report_equals_the_total_of_its_page(venue):
    read = reader(venue)

    for name in REPORTS:
        linked = follow_every_link(read, name)
        if name == "trial-balance":
            linked |= follow_every_link(read, name, "?day=2026-03-15")
        assert linked == set(FEET.get(name, ())), name

    # C1 and C3 held banks, and C7 bet on the coups that were voided.
    for customer in ("C1", "C3", "C7"):
        assert follow_every_link(read, "daily", f"?customer={customer}")
        assert follow_every_link(read, "trial-balance", f"?customer={customer}&day=2026-03-15")
    assert follow_every_link(read, "trial-balance", "?game=banque")
    assert follow_every_link(read, "levies", "?customer=C7")


def test_the_figures_of_the_rotation_page_lead_where_the_reports_do(venue):
    read = reader(venue)
    figures = re.findall(r'<dd>[-+]?<a href="([^"]*)">([^<]*)', read("/rotation?since=2026-03-14"))

    assert {(unescape(link), text) for link, text in figures} == {
        (cell.links[0], cell.text)
        for row in rows_in(read("/reports/rotation"), "tbody")
        for cell in row.values()
        if cell.is_figure and cell.links
    }
    assert len(figures) > 20


@pytest.mark.parametrize(("query", "at"), [("table=P", CREDIT), ("account=bank:P:1", NET_CREDIT)])
def test_the_ledgers_sum_of_a_kind_equals_the_total_of_its_page(venue, query, at):
    read = reader(venue)
    kinds = re.findall(r'<li><a href="([^"]*)">[^<]*<b>([^<]*)', read(f"/reports/ledger?{query}"))

    assert [foot_of(read(unescape(link)))[at] for link, _ in kinds] == [text for _, text in kinds]
    assert len(kinds) > 5


def test_no_report_shows_a_code_in_place_of_words(venue):
    read = reader(venue)
    for name in REPORTS:
        for page in pages_of(read, f"/reports/{name}"):
            cells = " ".join(cell.text for row in rows_in(page, "tbody") for cell in row.values())
            assert re.findall(r"(?<![\w:])[A-Za-z]+_\w+|\bnull\b", cells) == [], name


@pytest.mark.parametrize("name", ["tables", "rotation"])
def test_every_column_of_a_wide_report_is_on_a_screen_of_1280_pixels(venue, page_as, name):
    page = page_as("auditor", venue, viewport={"width": 1280, "height": 800})
    page.goto(f"/reports/{name}")
    # The demo's sums are small, and a real day's have millions.
    page.evaluate(
        """document.querySelectorAll("tfoot td:not(:empty)")
            .forEach(cell => cell.textContent = "-99,999,999.00")"""
    )

    hidden = page.locator(".sheet").evaluate_all(
        "all => all.map(s => s.scrollWidth - s.clientWidth)"
    )

    assert hidden == [0] * (3 if name == "tables" else 2)
    columns = [column for column in REPORTS[name].columns if column.kind != "detail"]
    assert set(page.locator("thead th").all_inner_texts()) == {one.heading for one in columns}


@pytest.mark.slow
def test_the_pages_of_a_report_hold_every_row_once_under_the_totals_of_all(demo):
    client, address, pages = signed_in(demo, demo.tokens["auditor"]), "/reports/ledger?table=T1", []
    while address:
        pages.append(client.get(address).text)
        found = re.search('href="([^"]*)">Next page', pages[-1])
        address = found and unescape(found[1])

    rows = list(demo.casino.report("ledger", table="T1"))
    shown = re.findall(r'<tr>\s*<td class=""><a [^>]*>([^<]*)', "".join(pages))
    assert len(rows) > PAGE_ROWS and shown == [row["transfer"] for row in rows]
    assert len({page.partition("<tfoot>")[2].partition("</tfoot>")[0] for page in pages}) == 1


@pytest.mark.slow
def test_the_linked_figures_of_a_land_day_equal_the_totals_of_their_pages(house):
    play_land_day(house)
    with serving(house.reopen()) as served:
        served.tokens = house.tokens
        read = reader(served)

        assert follow_every_link(read, "tables") >= {"Drop", *LAND_FEET["tables"]}
        assert follow_every_link(read, "daily") >= set(LAND_FEET["daily"])
        assert follow_every_link(read, "trial-balance")
        assert "Without U1, until counted" in read("/")
        assert "Tracks no bets: not counted" in read("/days/2026-03-14")
