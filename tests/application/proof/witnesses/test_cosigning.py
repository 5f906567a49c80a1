"""A venue with two witnesses, of which the policy needs both."""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier
from zipfile import ZipFile

import pytest

from croupier.application import BadInput, Casino
from croupier.application import commands as c
from croupier.application.proof import sealing
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.verification import witnesses as verifying
from croupier.infrastructure.crypto.checkpoints import Checkpoint, open_note, parse_note, read_keys
from croupier.infrastructure.crypto.policy import read_policy
from support.cli import croupier
from support.console import signed_in
from support.house import House
from support.mock_witness import TIME, MockWitness
from support.serving import serving

COUP, DAY, QUORUM_TIME = "T1-1-1", "2026-03-14", "2026-03-15T00:01:00+00:00"


@pytest.fixture
def house(database_url, home, tmp_path, monkeypatch):
    a, b = MockWitness("a"), MockWitness("b", TIME + 60)
    policy = f"{a.line}{b.line}group both all a b\nquorum both\n"
    (path := tmp_path / "policy").write_text(policy)
    monkeypatch.setenv("CROUPIER_WITNESSES", str(path))
    monkeypatch.setattr(verifying, "COSIGNING_SECONDS", 0)
    with House(database_url, home) as house:
        house.a, house.b, house.policy, house.path = a, b, policy, path
        house.open_table()
        house.new_shoe()
        house.bet(house.seat(), "player", "20.00")
        house.deal()
        house.key = house.casino.public_key()
        yield house
    a.stop()
    b.stop()


def cosigners(house, note):
    return set(read_policy(house.policy).cosigned(note))


def states(house):
    return {view["name"]: view["state"] for view in house.casino.witnesses.views()}


def refusals(house):
    return house.sql("SELECT count(*) FROM events WHERE topic = 'witness_refusal.recorded'")[0][0]


def codes(result):
    return {finding["code"] for finding in result["findings"]}


def test_a_checkpoint_is_signed_under_both_names_and_cosigned(house):
    note = house.casino.checkpoint()
    assert cosigners(house, note) == {"a", "b"}
    checkpoint = open_note(note, read_keys(house.key))
    (as_origin,) = read_keys(sealing.origin_keys(house.context))
    assert as_origin.name == checkpoint.origin
    assert f"\n— {checkpoint.origin} " in note
    assert not read_policy(f"log {as_origin}\n{house.policy}").check(note).problem


def test_cosignatures_are_kept_so_a_witness_is_asked_once_for_each_checkpoint(house):
    first = house.casino.checkpoint()
    with house.reopen() as other:
        assert other.checkpoint() == first
        house.customer()
        assert cosigners(house, other.checkpoint()) == {"a", "b"}
    olds = [request.split("\n")[0] for request in house.a.requests]
    assert olds == ["old 0", f"old {parse_note(first).size}"]


@pytest.mark.parametrize("says_size", [True, False])
def test_after_a_lost_answer_the_venue_goes_on_from_what_the_witness_has(house, says_size):
    house.a.says_size = says_size
    house.casino.checkpoint()
    house.a.answer = lambda handler, honest: honest() and (502, b"")
    house.customer()
    assert cosigners(house, house.casino.checkpoint()) == {"b"}
    house.a.behave()
    house.customer()
    assert cosigners(house, house.casino.checkpoint()) == {"a", "b"}
    assert refusals(house) == 0


@pytest.mark.parametrize("says_size", [True, False])
def test_a_pack_is_cosigned_though_another_process_overtakes_it(house, says_size):
    def overtake(handler, honest):
        house.a.behave()
        house.customer()
        with house.reopen() as other:
            other.checkpoint()
        return honest()

    house.a.says_size, house.a.answer = says_size, overtake
    result = check_pack(house.casino.evidence(COUP), house.key, policy=house.policy)
    assert (result["findings"], refusals(house)) == ([], 0)
    assert result["witnessed"]["size"] > parse_note(house.a.requests[0].split("\n\n", 1)[1]).size


def test_packs_exported_at_once_are_all_cosigned(house):
    barrier = Barrier(4)

    def export(_):
        with house.reopen() as casino:
            barrier.wait()
            return [casino.evidence(COUP) for _ in range(3)]

    with ThreadPoolExecutor(4) as pool:
        packs = [pack for packs in pool.map(export, range(4)) for pack in packs]
    assert all(check_pack(pack, house.key, policy=house.policy)["ok"] for pack in packs)
    assert refusals(house) == 0


def test_a_witness_that_answers_badly_stops_nothing_and_is_no_refusal(house):
    stranger = house.b.cosigner.cosign("other\n", TIME).encode()
    forged = house.a.cosigner.cosign("other\n", TIME).encode()
    for status, body, state in [
        (429, b"", "busy"),
        (503, b"", "down"),
        (302, b"", "nonsense"),
        (204, b"", "nonsense"),
        (200, b"", "nonsense"),
        (200, b"\xff\x00<html>\n\n", "nonsense"),
        (200, stranger, "nonsense"),
        (200, forged, "nonsense"),
        (200, b"\n" + forged, "nonsense"),
        (200, b"x" * 10_000_000, "nonsense"),
    ]:
        house.a.always(status, body)
        assert cosigners(house, house.casino.checkpoint()) == {"b"}
        assert states(house) == {"a": state, "b": "cosigned"}
    house.a.stop()
    assert cosigners(house, house.casino.checkpoint()) == {"b"}
    assert (states(house)["a"], refusals(house)) == ("down", 0)


def test_lines_by_a_witnesss_other_keys_are_left_out(house):
    extra = "— witness.example/a AAAAAAAAAAAA\n".encode()
    house.a.answer = lambda handler, honest: (200, extra + honest()[1] + extra)
    note = house.casino.checkpoint()
    assert (cosigners(house, note), note.count("—")) == ({"a", "b"}, 4)


@pytest.mark.slow
@pytest.mark.parametrize("start", [b"", b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_silent_or_trickling_witness_is_given_up_on(house, start):
    def trickle(handler, honest):
        handler.wfile.write(start)
        while not house.a.ended.wait(0.05):
            handler.wfile.write(b"x" if start else b"")

    house.casino.checkpoint()
    house.a.answer = trickle
    house.customer()
    assert "a" not in cosigners(house, house.context.cosigned(sealing.seal(house.context), 0.3))
    assert states(house)["a"] == "slow"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "body"), [(400, b""), (403, b""), (404, b""), (409, b""), (409, b"99999\n")]
)
def test_a_refusal_is_recorded_once_however_often_it_is_repeated(house, status, body):
    house.a.always(status, body)
    house.casino.checkpoint()
    head = house.context.store.recorder.head()
    with house.reopen() as other:
        assert cosigners(house, other.checkpoint()) == {"b"}
    assert (states(house)["a"], refusals(house)) == ("refused", 1)
    assert house.context.store.recorder.head() == head


@pytest.mark.parametrize("status", [409, 422])
def test_a_witness_that_saw_another_history_raises_an_exception_on_each_day(house, status):
    checkpoint = parse_note(sealing.seal(house.context))
    house.a.seen[checkpoint.origin], house.a.fork_status = (checkpoint.size, bytes(32)), status
    house.casino.checkpoint()
    house.clock.advance(days=1)
    house.casino.end_days()
    house.casino.checkpoint()
    (raised,) = [e for e in house.casino.day(DAY)["exceptions"] if e["kind"] == "witness_refused"]
    assert raised["message"].startswith("Witness witness.example/a refused to cosign: the l")
    assert refusals(house) == 2
    assert house.casino.verify()["ok"]
    assert codes(house.casino.verify(policy=house.policy)) == {"not_witnessed"}


def test_verify_needs_the_quorum_on_the_latest_checkpoint(house):
    assert codes(house.casino.verify(policy=house.policy)) == {"not_witnessed"}
    house.casino.checkpoint()
    result = house.casino.verify(policy=house.policy)
    assert (result["ok"], result["witnessed"]["existed_by"]) == (True, QUORUM_TIME)
    house.b.always(503)
    house.customer()
    house.casino.checkpoint()
    result = house.casino.verify(policy=house.policy)
    assert (result["ok"], result["witnessed"]["existed_by"]) == (False, None)
    assert house.casino.verify(policy=house.policy.replace(" all ", " any "))["ok"]
    assert house.casino.verify(policy="quorum none")["ok"]


def test_a_day_is_dated_by_the_first_cosigned_checkpoint_that_covers_it(house):
    house.clock.advance(days=1)
    house.casino.end_days()
    house.casino.checkpoint()
    house.b.time += 1000
    for _ in range(2):
        house.customer()
        house.casino.checkpoint()
        house.b.always(503)
    result = house.casino.verify(day=DAY, policy=house.policy)
    assert (result["ok"], result["witnessed"]["existed_by"]) == (True, QUORUM_TIME)


def test_events_cannot_be_kept_from_the_witnesses_by_never_sealing_them(house):
    place = {"home": house.home, "database_url": house.database_url}
    casino, token = Casino.create("real", currency="EUR", time_zone="UTC", **place)
    with casino:
        casino.checkpoint()
        casino.sign_in(token)
        assert casino.verify(policy=house.policy)["ok"]
        casino.context.clock = lambda: datetime.now(UTC) + timedelta(hours=2)
        assert codes(casino.verify(policy=house.policy)) == {"not_witnessed"}


def test_a_pack_of_a_later_epoch_needs_a_log_line(house):
    lost = parse_note(house.casino.checkpoint())
    longer = Checkpoint(lost.origin, lost.size + 100, lost.root)
    note = sealing.signer(house.context).sign(longer)
    house.administrator.do(c.RecordLoss(reason="Simulated restore", checkpoint=note))
    pack = house.casino.evidence(COUP)
    (finding,) = check_pack(pack, house.key, policy=house.policy)["findings"]
    assert "no `log` line" in finding
    assert codes(house.casino.verify(policy=house.policy)) == {"not_witnessed"}
    key = croupier(house.environment(), "keys", "public", "--origin").out
    result = check_pack(pack, house.key, policy=f"log {key}{house.policy}")
    assert result["ok"]
    assert any("epoch 2" in said for said in result["notes"])
    assert house.casino.verify(policy=f"log {key}{house.policy}")["ok"]


@pytest.mark.slow
def test_the_command_line_cosigns_packs_and_holds_them_to_a_policy(house, tmp_path):
    house.clock.advance(days=1)
    house.casino.end_days()
    environment, policy = house.environment(), ("--policy", house.path)
    (tmp_path / "key").write_text(house.key)
    key, coup, day = ("--key", tmp_path / "key"), tmp_path / "coup.zip", tmp_path / "day.zip"
    (kept := tmp_path / "kept").write_text(croupier(environment, "checkpoint").out)
    assert cosigners(house, kept.read_text()) == {"a", "b"}
    for expect in (0, 1):
        croupier(environment, "evidence", "export", COUP, "-o", coup, "--checkpoint", kept)
        croupier(environment, "evidence", "export", "--day", DAY, "-o", day)
        for command in (
            ("evidence", "verify", coup, *key, "--checkpoint", kept),
            ("evidence", "verify", day, *key),
            ("evidence", "ledger", day, *key),
            ("replay", COUP, "--pack", day, *key),
            ("verify",),
        ):
            ran = croupier(environment, *command, *policy, expect=expect)
            said = "no good cosignature from b" if expect else "existed by 2026-03-15 00:01:00 UTC"
            assert said in ran.out + ran.err
        croupier(environment, "evidence", "verify", coup, *key)
        house.b.always(503)
        house.customer()


def test_a_bad_policy_file_is_named_and_loses_no_command(house):
    house.path.write_text("# Ours\nquorum nobody\n")
    said = f"{house.path}: line 2 of the policy"
    assert said in croupier(house.environment(), "checkpoint", expect=2).err
    assert said in croupier(house.environment(), "verify", "--policy", house.path, expect=2).err
    hiring = ("staff", "add", "--name", "Simulated dealer", "--role", "dealer")
    assert (
        "stored, but not yet cosigned" in croupier(house.environment("administrator"), *hiring).err
    )
    with pytest.raises(BadInput, match="line 2"), serving(house.reopen()):
        pass


@pytest.mark.slow
def test_the_service_shows_a_refusing_witness_and_goes_on(house):
    house.b.always(404)
    with serving(house.reopen(), seal_seconds=0.05) as served:
        api = served.client(house.tokens["auditor"])
        for _ in range(400):
            found = [one["state"] for one in api.get("/v1/proof").json()["witnesses"]]
            if found == ["cosigned", "refused"]:
                break
            time.sleep(0.05)
        assert found == ["cosigned", "refused"]
        metrics = api.get("/metrics").text
        assert 'croupier_witness_refusing{witness="b"} 1.0' in metrics
        assert 'croupier_witness_up{witness="a"} 1.0' in metrics
        assert api.get("/readyz").status_code == 200
        page = signed_in(served, house.tokens["auditor"]).get("/proof").text
        assert "b refused to cosign: it has not enrolled the venue" in page
        house.b.behave()
        with ZipFile(io.BytesIO(api.get(f"/v1/coups/{COUP}/evidence").content)) as pack:
            assert cosigners(house, pack.read("checkpoint.txt").decode()) == {"a", "b"}
    assert refusals(house) == 1
    assert house.casino.verify(policy=house.policy)["ok"]


def test_cosignatures_of_another_history_do_not_vouch_for_this_one(house):
    sealed = parse_note(sealing.seal(house.context))
    other = sealing.signer(house.context).sign(Checkpoint(sealed.origin, sealed.size, bytes(32)))
    assert cosigners(house, house.context.cosigned(other)) == {"a", "b"}
    result = house.casino.verify(policy=house.policy)
    assert (codes(result), result["witnessed"]["existed_by"]) == ({"history_rewritten"}, None)
