"""The transfers to which an amount leads add up to it."""

import re
from html import unescape
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

import pytest

from croupier.interfaces.console.drilldown import drilldown_link
from croupier.interfaces.console.report_pages import PAGE_ROWS
from support.console import signed_in


def total(side):
    return lambda rows: sum(row[side] for row in rows)


def net(rows):
    return total("credit")(rows) - total("debit")(rows)


def house_gain(rows):
    return net([row for row in rows if row["account"].startswith(("house:", "bank:"))])


def house_win(rows):
    is_house_bank = rows[0]["table_name"] < "T6"
    return house_gain(rows) if is_house_bank else total("credit")(rows)


SUMS = {
    "trial-balance": {"debit": total("debit"), "credit": total("credit"), "closing": net},
    "daily": dict.fromkeys(("deposits", "withdrawals"), total("credit")),
    "tables": dict.fromkeys(("fills", "credits", "drop"), total("credit"))
    | {"win": house_win, "corrections": house_gain},
    "levies": dict.fromkeys(("commission", "cagnotte", "total"), total("credit")),
    "cash-log": {"cash_in": total("debit"), "cash_out": total("credit")},
    "statement": {"amount": total("credit")},
    "rotation": dict.fromkeys(("opening", "added"), total("credit"))
    | dict.fromkeys(("levy", "withdrawn"), total("debit")),
    "bank-history": {"levy": total("credit")},
}


@pytest.mark.parametrize("name", SUMS)
def test_the_transfers_behind_a_figure_add_up_to_it(demo, name):
    report, checked = demo.casino.report(name), 0
    rows = list(report.raw())

    for column, add_up in SUMS[name].items():
        linked = (row for row in rows[::-1] if drilldown_link(report, row, column))
        for row in islice(linked, 8):
            filters = dict(parse_qsl(urlsplit(drilldown_link(report, row, column)).query))
            assert add_up(list(demo.casino.report("ledger", **filters).raw())) == row[column]
            checked += 1

    assert checked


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
