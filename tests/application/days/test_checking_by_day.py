"""Checking from closings finds just what one pass over the whole log finds."""

import json
import random
from contextlib import contextmanager, suppress
from datetime import timedelta

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.days.ending import closings_of
from croupier.application.proof.verification import verify as verifying
from croupier.application.proof.verification import workers
from croupier.application.simulation.banked_crowd import BankedCrowd
from croupier.application.simulation.crowd import Crowd
from support.house import House
from support.tamper import rewrite

pytestmark = pytest.mark.slow

LIMITS = {"minimum": "5.00", "maximum": "500.00"}
TABLES = {
    "T1": ("punto_banco", "mini", LIMITS),
    "T2": ("punto_banco", "mini", LIMITS | {"shoe": "physical"}),
    "T3": ("chemin_de_fer", "club", LIMITS | {"minimum_bank": "100.00"}),
    "T4": ("banque", "casino", LIMITS | {"minimum_bank": "100.00"}),
}
DAYS = 6


def moves_at(house, table, crowd):
    while True:
        yield from crowd.moves(house.casino.table(table))


def play(house, chance):
    """Every cut-off falls wherever the tables happen to be, and a request waits across some."""
    own, moves = {}, []
    for table, (game, preset, rules) in TABLES.items():
        house.open_table(table, game, preset, **rules)
        for _ in range(3):
            customer = house.seat(table, "3000.00")
            own[customer] = house.as_customer(customer)
        banked = BankedCrowd(chance, lambda customer, table=table: own[customer].look(table))
        moves.append(moves_at(house, table, Crowd(chance) if game == "punto_banco" else banked))
    waiting = None
    for day in range(DAYS):
        for _ in range(45):
            with suppress(Refusal):
                house.dealer.do(next(chance.choice(moves)))
        if waiting:
            house.compliance.do(c.Approve(correction=waiting))
        waiting = None
        if day in (2, 4):
            coup = f"T1-1-{day // 2}"
            waiting = house.supervisor.do(c.RequestVoid(coup=coup, reason="Simulated"))
            waiting = waiting["correction"]
        house.clock.advance(days=1)
        if day % 2:
            house.casino.end_days()
    house.casino.end_days()
    house.context.follower.catch_up()


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home"), controls="standard") as house:
        play(house, random.Random(5))
        with closings_of(house.context) as closings:
            house.closings = [closing.ended for closing in closings.between()]
        yield house


def verify(house, least_stretch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(verifying, "LEAST_STRETCH", least_stretch)
        return house.casino.verify()


@contextmanager
def tampered(house, position, how):
    house.sql(f"CREATE TABLE kept AS SELECT * FROM events WHERE notification_id = {position}")
    [(topic, state)] = house.sql("SELECT topic, state FROM kept")
    data = json.loads(state)["data"]
    numbers = sorted(name for name, value in data.items() if type(value) is int)
    changes = {name: data[name] + 1 for name in numbers[:1]}
    if how == "delete" or not changes:
        house.sql("DELETE FROM events WHERE notification_id = %s", (position,))
    else:
        earlier = "SELECT count(*) FROM events WHERE topic = %s AND notification_id < %s"
        [(nth,)] = house.sql(earlier, (topic, position))
        rewrite(house, topic, retag=how == "retag", nth=nth, **changes)
    try:
        yield
    finally:
        house.sql("DELETE FROM events WHERE notification_id = %s", (position,))
        house.sql("INSERT INTO events SELECT * FROM kept; DROP TABLE kept")


def test_coups_shoes_tenures_and_requests_span_the_cut_offs(house):
    spanning = """SELECT count(*) FROM (
        SELECT FROM records WHERE stream LIKE %s
        GROUP BY stream, convert_from(body, 'UTF8')::json -> 'data' ->> %s
        HAVING count(DISTINCT gaming_day) > 1
           AND min(convert_from(body, 'UTF8')::json -> 'data' ->> %s) IS NOT NULL) AS spans"""
    for streams, field in [
        *((f"table:{table}", "coup") for table in TABLES),
        ("table:%", "shoe"),
        ("corrections:%", "correction"),
    ]:
        assert house.sql(spanning, (streams, field, field))[0][0], (streams, field)
    days = "SELECT count(DISTINCT gaming_day) FROM records WHERE stream = 'bank:T4:1'"
    assert house.sql(days)[0][0] > 1


def test_a_sound_log_passes_by_the_day_and_in_several_processes(house, monkeypatch):
    whole = verify(house, 10**9)
    assert whole["findings"] == []
    assert verify(house, 1) == whole
    for ended in house.closings:
        result = house.casino.verify(day=ended.day)
        assert (result["findings"], result["events"]) == ([], ended.leaves)
    with house.reopen(keyless=True) as outsider:
        assert outsider.verify(day=house.closings[3].day)["findings"] == []
    monkeypatch.setattr(workers, "WORTH_A_PROCESS", 0)
    assert verify(house, 1) == whole


@settings(max_examples=20, phases=[Phase.generate])
@given(
    cut_off=st.integers(0, DAYS - 2),
    distance=st.integers(-25, 40),
    how=st.sampled_from(["retag", "retag", "edit", "delete"]),
)
def test_tampering_beside_a_cut_off_is_found_alike(house, cut_off, distance, how):
    at_or_after = "SELECT min(event) FROM records WHERE event >= %s AND stream NOT LIKE 'day:%%'"
    [(position,)] = house.sql(at_or_after, (house.closings[cut_off].last_event + distance,))
    day = next(ended for ended in house.closings if position <= ended.last_event)

    with tampered(house, position, how):
        whole, by_stretch = verify(house, 10**9), verify(house, 1)
        alone = house.casino.verify(day=day.day)
        # A coup whose cards are face down at the cut-off is decided again once they are shown.
        afterwards = house.casino.verify(since=day.day + timedelta(days=1))

    assert not whole["ok"]
    assert by_stretch == whole

    def in_its_day(result):
        found = [(finding["event"], finding["code"]) for finding in result["findings"]]
        return {(event, code) for event, code in found if event and event <= day.last_event}

    assert not alone["ok"]
    if how == "delete" and position == day.last_event:
        return  # By itself, a day that stops short is told from its closing, in other words.
    later = in_its_day(whole) - in_its_day(alone)
    assert in_its_day(alone) <= in_its_day(whole)
    assert not later or "face_down" in [item["code"] for item in alone["unchecked"]]
    assert not later or not afterwards["ok"]
