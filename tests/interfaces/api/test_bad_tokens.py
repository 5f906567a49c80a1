"""One person's bad tokens do not lock out a colleague."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

from support.serving import serving

BAD = "S2.1." + "x" * 43


def test_bad_tokens_that_wait_to_be_checked_take_no_room_from_a_colleague(house, monkeypatch):
    casino, checking, go_on = house.reopen(), Event(), Event()
    sign_in = casino.sign_in

    def slowly(token):
        if token == BAD:
            checking.set()
            go_on.wait(30)
        return sign_in(token)

    monkeypatch.setattr(casino, "sign_in", slowly)
    with serving(casino, most_reads=1) as served, ThreadPoolExecutor(1) as pool:
        first = pool.submit(served.client(BAD).get, "/v1/me")
        assert checking.wait(30)
        second = served.client(BAD).get("/v1/me")
        colleagues = served.client(house.tokens["auditor"]).get("/v1/me")
        go_on.set()

        assert [one.status_code for one in (first.result(), second, colleagues)] == [401, 503, 200]
