"""A release that changes an event's shape still reads the old one, and rewrites nothing."""

import json

import pytest

from croupier.application import DamagedLog
from croupier.domain.events import Event
from croupier.domain.registry import EVENTS
from croupier.domain.venue import venue
from support.tamper import rewrite

TOPIC = "register.id_issued"
STORED = "SELECT state FROM events WHERE originator_id = 'register:customer' ORDER BY 1"


class IdIssuedAgain(Event):
    """Version 2 split the id in two, and version 3 renamed one half."""

    topic = TOPIC
    schema_version = 3
    upcasts = {
        1: lambda data: {"letter": data["id"][0], "number": int(data["id"][1:])},
        2: lambda data: {"prefix": data["letter"], "number": data["number"]},
    }

    prefix: str
    number: int

    @property
    def id(self):
        return f"{self.prefix}{self.number}"

    def apply(self, register):
        register.issued = self.number


def upgrade(monkeypatch):
    monkeypatch.setitem(EVENTS, TOPIC, IdIssuedAgain)
    monkeypatch.setattr(
        venue, "next_id", lambda _, register: IdIssuedAgain(prefix="C", number=register.issued + 1)
    )


def test_old_and_new_versions_load_verify_and_rebuild_side_by_side(house, monkeypatch):
    house.customer()
    note, before = house.casino.checkpoint(), house.sql(STORED)
    upgrade(monkeypatch)
    assert house.customer() == "C2"

    stored = house.sql(STORED)
    assert stored[:1] == before
    assert [json.loads(state)["schema"] for (state,) in stored] == [1, 3]
    assert [recorded.event for recorded in house.events("register:customer")] == [
        IdIssuedAgain(prefix="C", number=1),
        IdIssuedAgain(prefix="C", number=2),
    ]
    house.casino.rebuild()
    assert house.casino.verify(checkpoints=[note])["findings"] == []


def test_the_older_release_stops_at_the_newer_version(house, monkeypatch):
    with monkeypatch.context() as patch:
        upgrade(patch)
        house.customer()
    with pytest.raises(DamagedLog, match="newer_event.*upgrade Croupier"):
        house.events("register:customer")


def test_an_old_body_that_cannot_be_upcast_is_named(house, monkeypatch):
    position = rewrite(house, TOPIC, id="nonsense")
    upgrade(monkeypatch)
    with pytest.raises(DamagedLog, match=f"unreadable_event: event {position} "):
        house.events("register:staff")


def test_every_event_can_be_read_from_each_of_its_older_versions():
    for event in (*EVENTS.values(), IdIssuedAgain):
        assert sorted(event.upcasts) == list(range(1, event.schema_version)), event.topic
