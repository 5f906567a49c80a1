"""Hand logs written in a test, and honest ones dealt by the engine."""

import io
import random
from pathlib import Path

import pytest
import xlsxwriter

from croupier.domain.cards import DECK
from croupier.domain.games.punto_banco.draws import next_hand
from croupier.domain.refusal import BadInput
from croupier.interfaces.hand_logs.hand_log import audit_log
from croupier.interfaces.hand_logs.options import AuditOptions

CASES = Path(__file__).parents[1] / "cases" / "hand-logs"


def audited(log, **options):
    data = log.encode() if isinstance(log, str) else log
    return audit_log(data, "log", AuditOptions(**options))


def found(log, **options):
    return [(each["row"], each["rule"]) for each in audited(log, **options)["findings"]]


def refusal(log, **options):
    with pytest.raises(BadInput) as caught:
        audited(log, **options)
    return str(caught.value)


def workbook(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


def shuffled(seed, decks=8):
    return random.Random(seed).sample(DECK * decks, 52 * decks)


def dealt(cards):
    """Each coup's two hands."""
    cards, coups = list(cards), []
    while len(cards) >= 6:
        hands = {"player": [], "banker": []}
        while hand := next_hand(**hands):
            hands[hand].append(cards.pop(0))
        coups.append((hands["player"], hands["banker"]))
    return coups
