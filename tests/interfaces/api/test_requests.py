"""Keys, problems, pages and limits."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from croupier.application import commands as c
from croupier.application.writing.batch import Batch
from support.serving import serving

SIT = {"table": "T1", "customer": "C1"}


def code(answer):
    assert answer.headers["content-type"] == "application/problem+json"
    problem = answer.json()
    assert problem.keys() == {"type", "title", "status", "code", "detail"}
    return problem["status"], problem["code"]


@pytest.fixture
def table(house):
    house.open_table(maximum="100.00")
    house.new_shoe()
    house.seat()


def test_the_same_key_gets_the_same_answer_and_moves_money_once(house, table, dealer):
    first, again = (dealer.do("table.buy-in", key="k", **SIT, amount="50") for _ in range(2))
    assert first.json() == again.json()
    assert house.stack("C1") == "1050.00"
    assert code(dealer.do("table.buy-in", key="k", **SIT, amount="51")) == (422, "key_reused")

    keyless = dealer.post("/v1/commands/table.buy-in", json=SIT | {"amount": "50"})
    assert code(keyless) == (422, "bad_request")
    assert "Idempotency-Key" in keyless.json()["detail"]


def test_every_error_is_a_problem_with_a_code(table, dealer):
    bet = {"coup": "T1-1-1", "customer": "C1", "spot": "banker"}
    assert code(dealer.do("coup.bet", **bet, amount="101")) == (409, "bet_above_maximum")
    assert code(dealer.do("coup.bet", **bet, amount=1.5)) == (422, "bad_request")
    assert code(dealer.get("/v1/tables/T9")) == (404, "unknown_table")
    assert code(dealer.get("/v1/nothing")) == (404, "no_such_route")
    assert code(dealer.get("/v1/commands/coup.bet")) == (405, "wrong_method")
    headers = {"Idempotency-Key": "k", "Content-Type": "application/json"}
    for body in (b"{", b"[]", b"\xff", b"[" * 100_000, rb'{"table": "\ud800"}', b'{"self": 1}'):
        answer = dealer.post("/v1/commands/table.sit", content=body, headers=headers)
        assert code(answer) in ((400, "bad_request"), (422, "bad_request"))


def test_a_body_over_the_limit_is_refused_with_or_without_a_length(dealer):
    headers = {"Idempotency-Key": "k", "Content-Type": "application/json"}
    for body in (b" " * 300_000, iter([b" " * 100_000] * 3)):
        answer = dealer.post("/v1/commands/table.sit", content=body, headers=headers)
        assert code(answer) == (413, "too_large")
    assert code(dealer.request("GET", "/v1/me", content=b" " * 300_000)) == (413, "too_large")


def test_a_revoked_token_stops_at_once_whatever_the_request(house, table, served):
    sends = (
        lambda client: client.get("/v1/tables?limit=nonsense"),
        lambda client: client.do("table.stand", **SIT),
        lambda client: client.do("table.stand"),
    )
    for send in sends:
        client = served.client(house.cashier.do(c.IssueCustomerToken(customer="C1"))["token"])
        assert client.get("/v1/me").json() == {"holder": "C1", "roles": ["customer"]}
        house.cashier.do(c.RevokeCustomerToken(customer="C1"))
        assert code(send(client)) == (401, "bad_token")


def test_a_sign_in_is_recorded_once_and_not_for_every_request(house, dealer):
    before = len(list(house.casino.report("access")))
    for _ in range(3):
        dealer.get("/v1/me")
    later = list(house.casino.report("access"))[before:]
    assert [(row["actor"], row["activity"]) for row in later] == [("S2", "sign_in")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", ["coups", "customers", "staff", "tables", "tables/T1/events", "reports/ledger"]
)
def test_pages_give_every_item_once(house, table, served, path):
    for number in range(2, 12):
        house.supervisor.do(c.OpenTable(table=f"T{number}", game="banque"))
        house.customer()
        house.deal()
    client = served.client(house.tokens["supervisor"])
    whole, paged, cursor = client.get(f"/v1/{path}?limit=1000").json()["items"], [], {}
    while cursor is not None:
        page = client.get(f"/v1/{path}", params={"limit": 5, **cursor}).json()
        paged += page["items"]
        cursor = page["next"] and {"cursor": page["next"]}
        if path == "reports/ledger":
            house.customer()
    assert paged == whole and len(whole) > 5


def test_a_full_queue_answers_503_at_once_and_the_key_is_still_free(house, table, monkeypatch):
    deciding, release, decide = Event(), Event(), Batch.decide

    def held(*arguments):
        deciding.set()
        assert release.wait(60)
        return decide(*arguments)

    with serving(house.reopen(), most_waiting=1) as served, ThreadPoolExecutor() as threads:
        dealer = served.client(house.tokens["dealer"])
        dealer.get("/v1/me")
        monkeypatch.setattr(Batch, "decide", held)
        first = threads.submit(dealer.do, "table.buy-in", **SIT, amount="1")
        assert deciding.wait(60)
        served.service.casino.writer.max_waiting = 0
        refused = dealer.do("table.buy-in", key="k", **SIT, amount="2")
        served.service.casino.writer.max_waiting = 1
        release.set()

        assert (code(refused), refused.headers["retry-after"]) == ((503, "overloaded"), "1")
        assert first.result().status_code == 200
        assert dealer.do("table.buy-in", key="k", **SIT, amount="2").json()["stack"] == "1003.00"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limit", "path", "refusal"),
    [
        ({"most_reads": 0}, "me", (503, "overloaded")),
        ({"most_heavy": 0}, "reports/ledger", (503, "overloaded")),
        ({"most_streams": 0}, "tables/T1/stream", (503, "overloaded")),
        ({"staff_rate": 0}, "me", (429, "too_many_requests")),
    ],
)
def test_each_limit_is_enforced(house, table, limit, path, refusal):
    with serving(house.reopen(), **limit) as served:
        answer = served.client(house.tokens["supervisor"]).get(f"/v1/{path}")
    assert code(answer) == refusal
    assert int(answer.headers["retry-after"]) >= 1


@pytest.mark.slow
def test_a_missing_key_is_told_to_the_log_and_its_path_to_no_caller(house, table, served, caplog):
    supervisor = served.client(house.tokens["supervisor"])
    (house.context.keys.folder / "shoe-1.key").unlink()
    answer = supervisor.do("coup.deal", coup="T1-1-1")
    assert code(answer) == (503, "key_missing")
    assert "shoe-1.key" not in answer.text
    assert any("shoe-1.key" in str(getattr(record, "fields", "")) for record in caplog.records)
