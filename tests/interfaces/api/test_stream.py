"""Following a table as it plays."""

import json

import pytest

from croupier.application import commands as c


def messages(answer):
    fields = {}
    for line in answer.iter_lines():
        name, _, value = line.partition(": ")
        fields[name] = value
        if name == "data":
            event = json.loads(value)
            assert event["version"] == int(fields["id"])
            yield event


def until(stream, name):
    told = []
    for event in stream:
        told.append(event)
        if event["name"] == name:
            return told
    raise AssertionError(f"the stream ended before {name}")


@pytest.fixture
def full_size(house):
    house.open_table(preset="full")
    house.new_shoe()
    house.seat(), house.seat()


def token_of(house, customer):
    return house.cashier.do(c.IssueCustomerToken(customer=customer))["token"]


def test_a_stream_resumes_from_its_last_id_with_no_gap_or_repeat(house, full_size, dealer):
    start = house.casino.table("T1")["version"]
    with dealer.stream("GET", "/v1/tables/T1/stream") as answer:
        assert answer.headers["content-type"].startswith("text/event-stream")
        house.bet("C1", "banker", "25.00")
        told = until(messages(answer), "table.bet_placed")
    house.deal()
    resuming = {"Last-Event-ID": str(told[-1]["version"])}
    with dealer.stream("GET", "/v1/tables/T1/stream?after=1", headers=resuming) as answer:
        stream = messages(answer)
        told += until(stream, "table.coup_settled")
        house.supervisor.do(c.CloseTable(table="T1"))
        told += until(stream, "table.closed")

    last = house.casino.table("T1")["version"]
    assert [event["version"] for event in told] == list(range(start + 1, last + 1))
    assert told[1]["data"]["amount"] == "25.00"
    ahead = dealer.get("/v1/tables/T1/stream", headers={"Last-Event-ID": str(last + 1)})
    assert ahead.json()["code"] == "unknown_version"


def test_only_its_holder_sees_a_face_down_card_and_no_stream_tells_secrets(
    house, full_size, served
):
    holder, other = (served.client(token_of(house, customer)) for customer in ("C1", "C2"))
    house.bet("C1", "player", "25.00")
    house.dealer.do(c.Deal(coup="T1-1-1"))
    house.supervisor.do(c.Suspend(table="T1", reason="Simulated reason"))

    assert len(holder.get("/v1/tables/T1/hand").json()["hands"]["player"]) == 2
    assert other.get("/v1/tables/T1/hand").json()["code"] == "not_the_holder"
    with other.stream("GET", "/v1/tables/T1/stream?after=0") as answer:
        told = until(messages(answer), "table.suspended")

    dealt = [event["data"] for event in told if event["name"] == "table.card_dealt"]
    assert [card["card"] for card in dealt] == [None] * 4
    assert [e["data"]["customer"] for e in told if e["name"] == "table.bought_in"] == ["C2"]
    assert sum(event["name"] == "table.private" for event in told) == 1
    assert not {name for event in told for name in event["data"]} & {
        *("sealed_seed", "seed", "reason", "places", "reference", "debit")
    }
    while "ended" not in house.dealer.do(c.ShowCards(coup="T1-1-1")):
        pass
    assert holder.get("/v1/tables/T1/hand").status_code == 409


def test_a_stream_ends_with_its_token_and_with_the_service(house, full_size, served, dealer):
    with served.client(token_of(house, "C1")).stream("GET", "/v1/tables/T1/stream") as answer:
        house.cashier.do(c.RevokeCustomerToken(customer="C1"))
        house.bet("C2", "banker", "25.00")
        assert list(messages(answer)) == []
    with dealer.stream("GET", "/v1/tables/T1/stream") as answer:
        served.service.begin_stopping()
        assert list(messages(answer)) == []


def test_the_service_keeps_a_tables_time_and_the_stream_shows_it(house, full_size, dealer):
    house.supervisor.do(c.SetTimers(table="T1", betting=3600))
    with dealer.stream("GET", "/v1/tables/T1/stream") as answer:
        house.bet("C1", "banker", "25.00")
        house.clock.advance(hours=1)
        assert until(messages(answer), "table.bets_closed")
    assert house.events("table:T1")[-1].actor == "system"
