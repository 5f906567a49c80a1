"""Witnesses' keys, cosignatures, and the policy that counts them."""

import json
from base64 import b64encode

import pytest

from croupier.application import BadInput
from croupier.infrastructure.crypto.checkpoints import (
    Checkpoint,
    Signer,
    VerifierKey,
    origin_of,
    split_note,
)
from croupier.infrastructure.crypto.cosignatures import Cosigner, read_witness_key
from croupier.infrastructure.crypto.policy import policy_text, read_policy
from support.outside import outside

VENUE = "ab" * 16
SIGNER = Signer(VENUE, bytes(32))
COSIGNERS = {name: Cosigner(f"{name}.example", name.encode() * 32) for name in "abc"}
A, B, C = (cosigner.key for cosigner in COSIGNERS.values())
THREE = f"witness a {A}\nwitness b {B}\nwitness c {C}\n"


def note(epoch=1, **times):
    signed = SIGNER.sign(Checkpoint(origin_of(VENUE, epoch), 10, bytes(32)))
    body = split_note(signed)[0]
    return signed + "".join(COSIGNERS[name].cosign(body, time) for name, time in times.items())


def test_published_cosignatures_verify_and_are_made_again():
    vectors = json.loads(outside("cosignatures.json").read_text())
    assert len(vectors) == 2
    for vector in vectors:
        key = read_witness_key(vector["key"])
        line = f"— {key.name} {vector['signature']}\n"
        assert str(key) == vector["key"]
        assert key.cosignature(f"{vector['body']}\n{line}").time.timestamp() == vector["time"]
        assert key.cosignature(f"x{vector['body']}\n{line}") is None
        if seed := vector.get("seed_hex"):
            cosigner = Cosigner(key.name, bytes.fromhex(seed))
            assert cosigner.cosign(vector["body"], vector["time"]) == line


def test_a_key_published_as_plain_ed25519_is_the_same_key():
    assert read_witness_key(str(VerifierKey(A.name, A.public))) == A
    plain = b64encode(b"\x01" + A.public).decode()
    assert read_witness_key(f"{A.name}+{A.id.hex()}+{plain}") == A


def test_a_key_is_split_at_its_first_two_plus_signs_only():
    keys = (Cosigner("w", bytes([seed]) * 32).key for seed in range(256))
    key = next(key for key in keys if str(key).count("+") > 2)
    assert read_witness_key(str(key)) == key


@pytest.mark.parametrize("seconds", [0, 2**63 - 1])
def test_a_cosignature_with_no_possible_date_does_not_count(seconds):
    assert A.cosignature(note(a=seconds)) is None


@pytest.mark.parametrize(
    ("groups", "times", "existed_by"),
    [
        ("group q any a b c", {"b": 30, "c": 20}, 20),
        ("group q 2 a b c", {"a": 10, "b": 30, "c": 20}, 20),
        ("group q 2 a b c", {"a": 10}, None),
        ("group q all a b c", {"a": 10, "b": 30, "c": 20}, 30),
        ("group g any a b\ngroup q all g c", {"a": 40, "b": 30, "c": 20}, 30),
        ("group g any a b\ngroup q all g c", {"a": 40, "b": 30}, None),
    ],
)
def test_events_existed_by_the_time_that_the_quorum_was_complete(groups, times, existed_by):
    result = read_policy(f"{THREE}{groups}\nquorum q").check(note(**times))
    assert (result.existed_by and result.existed_by.timestamp()) == existed_by
    assert bool(result.problem) == (existed_by is None)


def test_one_witness_counts_once_however_many_lines_it_has():
    twice = note(a=20) + note(a=10).splitlines(keepends=True)[-1]
    result = read_policy(f"{THREE}group q 2 a b c\nquorum q").check(twice)
    assert (result.existed_by, result.cosigned["a"].timestamp()) == (None, 10)


def test_a_later_epoch_needs_a_log_line_with_its_origin_and_the_venues_key():
    def problem(epoch, named, public=SIGNER.key.public):
        log = f"log {VerifierKey(origin_of(VENUE, named), public)} https://venue.example\n"
        return read_policy(f"{log}witness a {A}\nquorum a").check(note(epoch, a=1)).problem

    assert [problem(1, 1), problem(1, 2), problem(2, 2)] == [None] * 3
    assert "no `log` line" in problem(2, 1)
    assert "no `log` line" in read_policy("quorum none").check(note(2)).problem
    assert "did not sign" in problem(2, 2, B.public)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_policy_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = f"# Zürich\r\n\r\n\twitness  a\t{A} https://a.example/#x # Ours\r\nquorum a "
    (path := tmp_path / "policy").write_bytes(text.encode(encoding))
    clean = f"witness a {A} https://a.example/#x\nquorum a\n"
    assert read_policy(policy_text(path)) == read_policy(clean)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("witnes d", "begins with"),
        ("witness d", "witness NAME KEY"),
        (f"witness a {Cosigner('d', bytes(32)).key}", "already defined"),
        (f"witness d {VerifierKey('other', A.public)}", "same public key"),
        (f"witness d x{A}", "garbled"),
        ("witness d key", "not Ed25519"),
        (f"log {A}", "log's key"),
        ("group q 0 a", "from 1 to 1"),
        ("group q 3 a b", "from 1 to 2"),
        ("group q 2 a a", "only once"),
        ("group q any q", "no earlier line"),
        ("group q any none", "no earlier line"),
        ("group none any a", "kept for"),
        ("quorum later", "no earlier line"),
        ("quorum\x00a", "control character"),
    ],
)
def test_a_fault_in_a_policy_names_its_line(line, cause):
    with pytest.raises(BadInput, match=f"line 4 of the policy: .*{cause}"):
        read_policy(f"{THREE}{line}\nquorum a\n")


@pytest.mark.parametrize("text", ["", "quorum none\nquorum none"])
def test_a_policy_has_exactly_one_quorum(text):
    with pytest.raises(BadInput, match="`quorum` line"):
        read_policy(text)
