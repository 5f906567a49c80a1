"""The witness's answers over HTTP."""

import socket
from base64 import b64encode
from hashlib import sha256

import pytest

from croupier.infrastructure.crypto.checkpoints import Checkpoint, split_note
from croupier.interfaces.witness import app
from support.running_witness import NAME, MadeUpLog, running_witness, witness_process

HONEST, FORKED = MadeUpLog(), MadeUpLog(changed=2)
GOOD, HASH = HONEST.request(10, 20), b"x" * 32
STRANGERS_LINE = f"— other.example {b64encode(b'y' * 76).decode()}\n".encode()
LONG_NOTE = HONEST.signer.sign_text(split_note(HONEST.note(10))[0] + "x" * 3000 + "\n")

REFUSED = {
    "empty": (b"", 400),
    "not text": (b"\xff" + GOOD, 400),
    "leading zero": (GOOD.replace(b"old 10", b"old 010"), 400),
    "negative": (GOOD.replace(b"old 10", b"old -1"), 400),
    "endless number": (GOOD.replace(b"old 10", b"old " + b"9" * 5000), 400),
    "no checkpoint": (b"old 10\n\n", 400),
    "no signature": (GOOD[: GOOD.index("—".encode())], 400),
    "short hash": (HONEST.request(10, 20, [b"x" * 31]), 400),
    "64 proof lines": (HONEST.request(10, 20, [HASH] * 64), 400),
    "old above size": (HONEST.request(21, 20), 400),
    "another key": (MadeUpLog(secret=b"t" * 32).request(10, 20), 403),
    "altered": (GOOD.replace(b"\n20\n", b"\n21\n"), 403),
    "another venue": (MadeUpLog(venue_id="cd" * 16).request(0, 20), 404),
    "another epoch": (MadeUpLog(epoch=2).request(0, 20), 404),
    "another kind of log": (GOOD.replace(HONEST.origin.encode(), b"example.com/log"), 404),
    "old too small": (HONEST.request(0, 20), 409),
    "old too large": (HONEST.request(15, 20), 409),
    "long body": (GOOD + b"x" * 65_536, 413),
    "long checkpoint": (f"old 10\n\n{LONG_NOTE}".encode(), 413),
    "63 wrong proof lines": (HONEST.request(10, 20, [HASH] * 63), 422),
    "no proof": (HONEST.request(10, 20, []), 422),
    "needless proof": (HONEST.request(10, 10, [HASH]), 422),
    "fork": (FORKED.request(10, 20), 422),
    "another root": (FORKED.request(10, 10), 422),
}


@pytest.fixture
def running(tmp_path):
    with running_witness(tmp_path / "witness") as running:
        running.witness.enrol(HONEST.keys)
        yield running


def test_each_refusal_has_its_status_and_changes_nothing(running):
    line = running.add(HONEST.request(0, 10)).text

    statuses = {name: running.add(body).status_code for name, (body, _) in REFUSED.items()}

    assert statuses == {name: status for name, (_, status) in REFUSED.items()}
    assert running.witness.latest(HONEST.origin) == HONEST.note(10) + line
    assert running.add(GOOD).status_code == 200


def test_a_wrong_old_size_is_answered_with_the_right_one(running):
    assert running.add(GOOD).text == "0\n"
    running.add(HONEST.request(0, 12))
    reply = running.add(GOOD)
    assert (reply.text, reply.headers["content-type"]) == ("12\n", "text/x.tlog.size")


def test_others_signatures_and_windows_line_ends_are_ignored(running):
    reply = running.add((HONEST.request(0, 10) + STRANGERS_LINE).replace(b"\n", b"\r\n"))

    assert reply.text.startswith(f"— {NAME} ")
    assert running.witness.key.cosignature(HONEST.note(10) + reply.text)
    assert "other.example" not in running.witness.latest(HONEST.origin)


def test_a_log_may_start_empty_and_needs_no_proof_from_there(running):
    def empty(root):
        return f"old 0\n\n{HONEST.signer.sign(Checkpoint(HONEST.origin, 0, root))}"

    bodies = empty(HASH), empty(sha256().digest()), HONEST.request(0, 5, [HASH])
    assert [running.add(body).status_code for body in bodies] == [422, 200, 422]
    assert running.add(HONEST.request(0, 5)).status_code == 200


def test_a_long_or_unfinished_body_is_refused_without_waiting_for_it(running, monkeypatch):
    def status(length):
        address = "127.0.0.1", int(running.url.rpartition(":")[2])
        head = f"POST /add-checkpoint HTTP/1.1\r\nHost: w\r\nContent-Length: {length}\r\n\r\n"
        with socket.create_connection(address, timeout=60) as connection:
            connection.sendall(head.encode())
            return int(connection.recv(100).split()[1])

    assert status(10**9) == 413
    assert running.add(iter([b"x" * 40_000] * 2)).status_code == 413
    monkeypatch.setattr(app, "BODY_SECONDS", 0)
    assert status(100) == 408


def test_without_its_database_a_witness_is_unhealthy_and_cosigns_nothing(running):
    assert running.request("GET", "/healthz").json() == {"status": "ok"}
    assert running.request("GET", "/add-checkpoint").status_code == 405
    (running.folder / "witness.sqlite3").unlink()

    reply = running.add(HONEST.request(0, 10))

    assert (reply.status_code, running.request("GET", "/healthz").status_code) == (503, 503)
    assert str(running.folder) not in reply.text


@pytest.mark.slow
def test_a_witness_killed_after_answering_remembers_everything(running):
    with witness_process(running.folder) as first:
        line = first.add(HONEST.request(0, 10)).text
        assert first.add(FORKED.request(10, 20)).status_code == 422
        first.process.kill()

    with witness_process(running.folder) as second:
        assert second.add(FORKED.request(0, 20)).text == "10\n"
        assert second.run("latest", HONEST.origin).out == HONEST.note(10) + line
        assert [it["kind"] for it in second.witness.conflicts()] == ["other_history"]
        assert second.add(GOOD).status_code == 200
        second.process.terminate()
        assert second.process.wait(60) == 0
