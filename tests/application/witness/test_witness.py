"""What a witness cosigns, what it keeps, and whom it serves."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from croupier.application import BadInput, CroupierError, NotFound, Refusal, Unavailable
from croupier.application.witness.conflicts import Kind, check_conflict, conflict_between
from croupier.application.witness.cosigning import WrongOldSize
from croupier.application.witness.witness import Witness
from croupier.infrastructure.crypto.checkpoints import Checkpoint, parse_note
from croupier.infrastructure.crypto.policy import read_policy
from croupier.infrastructure.witness import store
from support import naive_tree
from support.running_witness import NAME, MadeUpLog

HONEST, FORKED = MadeUpLog(), MadeUpLog(changed=2)
WRONG_PROOF = [b"x" * 32]


@pytest.fixture
def witness(tmp_path):
    """It has cosigned the honest log's first 10 events."""
    witness = Witness.create(tmp_path, NAME)
    witness.enrol(HONEST.keys, name="Riviera")
    witness.add_checkpoint(HONEST.request(0, 10))
    return witness


def refused(witness, body):
    with pytest.raises(CroupierError) as caught:
        witness.add_checkpoint(body)
    return caught.value.code


def kept(witness):
    return [(it["kind"], it["cosigned_events"], it["shown_events"]) for it in witness.conflicts()]


def test_a_cosignature_meets_the_witnesss_own_policy_and_gives_its_time(witness, tmp_path):
    line = Witness(tmp_path, clock=lambda: 1_800_000_000).add_checkpoint(HONEST.request(10, 15))

    result = read_policy(witness.policy()).check(HONEST.note(15) + line)

    assert (result.problem, result.existed_by.timestamp()) == (None, 1_800_000_000)
    assert witness.latest(HONEST.origin) == HONEST.note(15) + line


def test_a_request_sent_twice_changes_nothing_and_is_no_conflict(witness):
    before = witness.latest(HONEST.origin)

    assert refused(witness, HONEST.request(0, 10)) == "wrong_old_size"
    assert witness.key.cosignature(HONEST.note(10) + witness.add_checkpoint(HONEST.request(10, 10)))
    assert (witness.latest(HONEST.origin), kept(witness)) == (before, [])


def test_of_two_histories_sent_at_once_only_one_is_cosigned(witness, tmp_path):
    barrier = Barrier(2)

    def send(body):
        own = Witness(tmp_path)
        barrier.wait()
        try:
            return own.add_checkpoint(body)
        except WrongOldSize:
            return None

    with ThreadPoolExecutor(2) as pool:
        for size in range(10, 30):
            # In each round a fresh origin has two logs, which differ only in the next event.
            witness.enrol(HONEST.keys, epoch=size, accept_loss=True)
            logs = [MadeUpLog(epoch=size), MadeUpLog(changed=size, epoch=size)]
            witness.add_checkpoint(logs[0].request(0, size))
            lines = list(pool.map(send, [log.request(size, size + 1) for log in logs]))
            [(winner, line)] = [pair for pair in zip(logs, lines, strict=True) if pair[1]]
            assert witness.latest(winner.origin) == winner.note(size + 1) + line
    assert [kind for kind, *_ in kept(witness)] == ["two_roots"] * 20


@pytest.mark.parametrize(
    ("body", "conflict", "proves"),
    [
        (FORKED.request(10, 10), ("two_roots", 10, 10), True),
        (FORKED.request(0, 10), ("two_roots", 10, 10), True),
        (FORKED.request(10, 17), ("other_history", 10, 17), True),
        (HONEST.request(10, 17, WRONG_PROOF), ("failed_proof", 10, 17), False),
        (FORKED.request(0, 7), ("shorter", 10, 7), False),
        (FORKED.request(10, 7), ("shorter", 10, 7), False),
    ],
    ids=range(6),
)
def test_a_conflict_is_kept_once_and_anyone_can_judge_it(witness, body, conflict, proves):
    before = witness.latest(HONEST.origin)
    refused(witness, body)
    refused(witness, body)

    assert (kept(witness), witness.latest(HONEST.origin)) == ([conflict], before)
    file = json.loads(witness.export(1))
    assert file["cosigned"] == before
    assert body.decode().endswith(file["shown"])
    result = check_conflict(witness.export(1), HONEST.keys)
    assert (result["kind"], result["proves_fork"]) == (conflict[0], proves)


def test_a_fork_is_proved_against_an_earlier_cosigned_checkpoint_too(witness):
    witness.add_checkpoint(HONEST.request(10, 30))
    refused(witness, FORKED.request(0, 10))
    refused(witness, FORKED.request(10, 20))

    assert kept(witness) == [("two_roots", 10, 10), ("other_history", 10, 20)]


def test_an_honest_venue_that_is_out_of_date_leaves_no_conflict(witness):
    witness.add_checkpoint(HONEST.request(10, 20))
    for old, size in [(0, 10), (0, 30), (10, 30), (5, 30), (25, 30), (10, 20)]:
        assert refused(witness, HONEST.request(old, size)) == "wrong_old_size"
    assert kept(witness) == []


def test_a_proof_shows_a_fork_only_where_there_is_one():
    def checkpoint(log, size):
        return Checkpoint(log.origin, size, naive_tree.root(log.leaves[:size]))

    for size in range(4, 34):
        for old in range(3, size):
            honest, forked = (naive_tree.subproof(old, it.leaves[:size]) for it in (HONEST, FORKED))
            pair = checkpoint(HONEST, old), checkpoint(HONEST, size)
            assert conflict_between(*pair, honest) is None
            for spoilt in (honest[1:], honest * 2, [b"x" * 32, *honest[1:]]):
                assert conflict_between(*pair, spoilt) is Kind.FAILED_PROOF
            assert conflict_between(*pair, forked) in (None, Kind.FAILED_PROOF)
            expected = Kind.FAILED_PROOF if old.bit_count() == 1 else Kind.OTHER_HISTORY
            assert conflict_between(pair[0], checkpoint(FORKED, size), forked) is expected


def test_a_failed_proof_is_cleared_once_a_good_one_comes(witness):
    refused(witness, HONEST.request(10, 17, WRONG_PROOF))
    witness.add_checkpoint(HONEST.request(10, 17))
    assert kept(witness) == []


def test_a_checkpoint_that_the_venue_did_not_sign_is_no_evidence(witness):
    stranger = MadeUpLog(changed=2, secret=b"t" * 32)
    assert refused(witness, stranger.request(10, 10)) == "unknown_signer"
    assert refused(witness, FORKED.request(10, 11).replace(b"\n11\n", b"\n10\n")) == "bad_signature"
    assert kept(witness) == []


def test_a_check_believes_nothing_that_the_file_claims(witness):
    refused(witness, FORKED.request(10, 10))
    file = json.loads(witness.export(1))

    def check(**changes):
        return check_conflict(json.dumps(file | changes), HONEST.keys)

    assert check(shown=HONEST.note(10))["proves_fork"] is False
    with pytest.raises(BadInput, match="unknown_signer"):
        check(shown=MadeUpLog(changed=2, secret=b"t" * 32).note(10))
    with pytest.raises(BadInput, match="different origins"):
        check(shown=MadeUpLog(changed=2, epoch=2).note(10))
    with pytest.raises(BadInput, match="bad_conflict"):
        check(proof=7)


def test_many_conflicts_push_out_neither_the_first_nor_another_kind(witness, monkeypatch):
    monkeypatch.setattr(store, "CONFLICTS_AT_EACH_END", 2)
    refused(witness, FORKED.request(10, 10))
    for size in range(11, 20):
        refused(witness, HONEST.request(10, size, WRONG_PROOF))

    failed = [("failed_proof", 10, size) for size in (11, 12, 18, 19)]
    assert kept(witness) == [("two_roots", 10, 10), *failed]


def test_only_the_latest_cosigned_checkpoints_are_kept(witness, monkeypatch):
    monkeypatch.setattr(store, "MOST_COSIGNED", 2)
    for size in (11, 12):
        witness.add_checkpoint(HONEST.request(size - 1, size))
    for size in (10, 11):
        refused(witness, FORKED.request(0, size))

    assert kept(witness) == [("shorter", 12, 10), ("two_roots", 11, 11)]


def test_a_new_epoch_is_enrolled_deliberately_and_ends_the_one_before(witness):
    later = MadeUpLog(changed=2, epoch=2)
    with pytest.raises(Refusal, match="In epoch 1, 10 events were last cosigned"):
        witness.enrol(later.keys, 2)
    assert refused(witness, later.request(0, 5)) == "unknown_origin"

    enrolled = witness.enrol(later.keys, 2, accept_loss=True)
    note = later.note(5) + witness.add_checkpoint(later.request(0, 5))

    assert "In epoch 1, 10 events were last cosigned" in enrolled.remarks[0]
    assert refused(witness, HONEST.request(10, 11)) == "unknown_origin"
    listed = [(it["name"], it["enrolled"], it["events"]) for it in witness.origins()]
    assert listed == [("Riviera", False, 10), ("Riviera", True, 5)]
    assert "no `log` line" in read_policy(witness.policy()).check(note).problem
    assert read_policy(witness.policy(origin=later.origin)).check(note).problem is None
    with pytest.raises(Refusal, match="In epoch 2, 5 events"):
        witness.enrol(HONEST.keys, 1)


def test_withdrawing_and_enrolling_again_forgets_nothing(witness):
    witness.withdraw(HONEST.origin)
    assert refused(witness, HONEST.request(10, 11)) == "unknown_origin"
    witness.enrol(HONEST.keys)
    assert refused(witness, FORKED.request(0, 11)) == "wrong_old_size"
    with pytest.raises(NotFound):
        witness.withdraw("croupier/other/1")


def test_enrolling_again_replaces_the_keys_and_a_new_key_is_no_way_round(witness):
    rotated, forked = MadeUpLog(secret=b"t" * 32), MadeUpLog(changed=2, secret=b"t" * 32)
    remarks = witness.enrol(rotated.keys).remarks

    assert f"Key {HONEST.signer.key.id.hex()} is no longer trusted." in remarks
    assert refused(witness, HONEST.request(10, 11)) == "unknown_signer"
    assert refused(witness, forked.request(10, 11)) == "inconsistent"
    witness.add_checkpoint(rotated.request(10, 11))
    assert parse_note(witness.latest(HONEST.origin)).size == 11


def test_venues_are_kept_apart(witness):
    other = MadeUpLog(changed=2, venue_id="cd" * 16, secret=b"t" * 32)
    with pytest.raises(BadInput, match="one venue"):
        witness.enrol(HONEST.keys + other.keys)
    witness.enrol(other.keys)
    witness.add_checkpoint(other.request(0, 10))

    assert refused(witness, MadeUpLog(secret=b"t" * 32).request(10, 11)) == "unknown_signer"
    assert [it["enrolled"] for it in witness.origins()] == [True, True]


def test_a_key_is_never_replaced_and_only_its_owner_reads_it(witness, tmp_path):
    with pytest.raises(Refusal, match="witness_exists"):
        Witness.create(tmp_path, "another.example")
    assert Witness(tmp_path).key == witness.key
    assert (tmp_path / "witness.secret").stat().st_mode & 0o077 == 0


def test_a_witness_that_lost_its_key_gets_a_new_one_and_still_remembers(witness, tmp_path):
    (tmp_path / "witness.secret").unlink()
    assert refused(Witness.create(tmp_path, NAME), FORKED.request(0, 11)) == "wrong_old_size"


@pytest.mark.parametrize("content", [None, b"", b"not what it was" * 100])
@pytest.mark.parametrize("name", ["witness.sqlite3", "witness.secret"])
def test_a_witness_with_a_lost_or_damaged_file_does_not_start(witness, tmp_path, name, content):
    (tmp_path / name).unlink()
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(Unavailable, match=name):
        Witness(tmp_path)
