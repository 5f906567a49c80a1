"""A receipt is stored short, and gives back exactly the answer that it was given."""

import json

import pytest

from croupier.domain.venue.receipt import CommandAnswered, request_hash
from croupier.infrastructure.eventstore.bodies import decode
from croupier.infrastructure.eventstore.rows import Row

TURN = {"action": "draw", "customer": "C4", "hand": None}
AT = {"table": "T1", "version": 9, "coup": None, "commitment": "9f" * 32, "turn": TURN}
CARD = {"position": 7, "hand": "banker", "card": "Ah"}
ENDED = {"coup": "T1-1-1", "status": "void", "cards": [CARD, CARD]}
MAC = bytes(range(32))


def stored(schema, data):
    body = {"schema": schema, "time": "2026-01-01T00:00:00Z", "day": "2026-01-01"}
    body |= {"actor": "S1", "command": "c", "data": data}
    return decode(Row("receipt:c", 1, CommandAnswered.topic, json.dumps(body).encode(), 1)).event


@pytest.mark.parametrize(
    ("answer", "is_short"),
    [
        (AT, True),
        (AT | {"stack": "5.00", "ended": ENDED, "transfer": "T1.9"}, True),
        (AT | {"ended": ENDED | {"cards": []}}, True),
        (AT | {"ended": ENDED | {"cards": [CARD | {"later": 1}]}}, False),
        (AT | {"turn": TURN | {"later": 1}}, False),
        ({"version": 9} | AT, False),
        ({"message": "no", "ended": "yesterday"}, False),
        ({}, False),
    ],
)
def test_an_answer_comes_back_whole_and_in_its_order(answer, is_short):
    text = json.dumps(answer)
    receipt = CommandAnswered.of("coup.bet", 1, request_hash(1, MAC), None, answer)

    assert (receipt.at is not None) == is_short
    assert json.dumps(stored(2, receipt.model_dump(mode="json")).answer) == text
    assert json.dumps(answer) == text


def test_a_receipt_of_schema_1_knows_its_request_and_its_answer():
    answer = AT | {"ended": ENDED}
    data = {"name": "coup.deal", "token": 1, "request": f"3:{MAC.hex()}", "refused": None}

    receipt = stored(1, data | {"answer": answer})

    assert (receipt.request, receipt.answer) == (request_hash(3, MAC), answer)
