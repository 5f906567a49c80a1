"""A body is parsed in two parts where it can be, and always means what the whole JSON does."""

import json

import pytest

from croupier.application import DamagedLog
from croupier.infrastructure.eventstore.bodies import body_type, decode, encode
from croupier.infrastructure.eventstore.rows import Row

TOPIC = "table.bets_closed"
HEAD = (
    '"schema":1,"time":"2026-01-01T20:00:00.000000Z","day":"2026-01-01","actor":"S1","command":"c"'
)
DATA = '"data":{"coup":"T1-1-1","dealer":"S1","supervisor":null}'
OTHER = DATA.replace("T1-1-1", "T1-1-2")
BODY = f"{{{HEAD},{DATA}}}"


def read(body):
    return decode(Row("table:T1", 9, TOPIC, body.encode(), 40))


def test_a_body_is_written_as_it_was_read():
    assert encode(read(BODY)) == BODY.encode()


@pytest.mark.parametrize(
    "body",
    [
        BODY,
        f"{BODY}\n",
        json.dumps(json.loads(BODY), indent=1),
        f"{{{DATA},{HEAD}}}",
        f"{{{HEAD},{DATA},{OTHER}}}",
        f"{{{HEAD}, {OTHER},{DATA}}}",
        f'{{{HEAD},{DATA},"actor":"S2"}}',
        f'{{{HEAD},"actor":"S2",{DATA}}}',
        f'{{{HEAD},"more":{{"a":1,{OTHER}}},{DATA}}}',
        BODY.replace('"command":"c"', r'"command":",\"data\":"'),
    ],
)
def test_any_layout_gives_what_parsing_the_whole_does(body):
    whole, found = body_type(TOPIC).validate_json(body), read(body)
    assert [found.time, found.day, found.actor, found.command, found.event] == [
        whole[name] for name in ("time", "day", "actor", "command", "data")
    ]


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (BODY[:-1], "unreadable_event.*body"),
        (f"{BODY[:-1]}]", "unreadable_event.*body"),
        (f"{BODY}}}", "unreadable_event.*body"),
        (BODY.replace("000Z", "000"), "unreadable_event.*time"),
        (BODY.replace(',"actor":"S1"', ""), "unreadable_event.*actor"),
        (BODY.replace("null", "7"), "unreadable_event.*data.supervisor"),
        (BODY.replace('"schema":1', '"schema":12'), "newer_event"),
        (f'{{{HEAD},"schema":2,{DATA}}}', "newer_event"),
    ],
)
def test_a_fault_in_either_part_is_named(body, said):
    read(BODY)
    with pytest.raises(DamagedLog, match=said):
        read(body)
