"""Signed notes, the keys that verify them, and the files that hold them."""

from base64 import b64decode, b64encode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from croupier.application import BadInput
from croupier.infrastructure.crypto import checkpoints
from croupier.infrastructure.crypto.checkpoints import (
    Checkpoint,
    Signer,
    open_note,
    parse_note,
    read_keys,
)
from croupier.infrastructure.crypto.note_files import NoteFiles
from croupier.infrastructure.errors import Unavailable

VENUE = "ab" * 16
SIGNER, OTHER = Signer(VENUE, bytes(32)), Signer(VENUE, b"\x01" * 32)
ROOT = sha256(b"root").digest()
CHECKPOINT = Checkpoint(f"croupier/{VENUE}/2", 1234, ROOT)
NOTE = SIGNER.sign(CHECKPOINT)


def test_a_note_can_be_checked_by_the_specification_alone():
    name, key_id, data = str(SIGNER.key).split("+", 2)
    text, line = NOTE.split("\n\n")
    dash, signer, signature = line.split(" ")

    assert text == f"croupier/{VENUE}/2\n1234\n{b64encode(ROOT).decode()}"
    assert (dash, signer, line[-1], b64decode(data)[0]) == ("\u2014", name, "\n", 1)
    assert key_id == sha256(f"{name}\n".encode() + b64decode(data)).hexdigest()[:8]
    assert b64decode(signature)[:4].hex() == key_id
    public = Ed25519PublicKey.from_public_bytes(b64decode(data)[1:])
    public.verify(b64decode(signature)[4:], f"{text}\n".encode())
    assert (CHECKPOINT.venue_id, CHECKPOINT.epoch) == (VENUE, 2)


@pytest.mark.parametrize(
    "mail",
    [
        str,
        str.rstrip,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff\n" + text.replace("\n", " \n    ") + "\n\n",
    ],
)
def test_notes_and_keys_survive_being_mailed(mail):
    keys = read_keys(mail(f"{OTHER.key}\n{SIGNER.key}\n"))
    assert open_note(mail(NOTE), keys) == CHECKPOINT
    assert checkpoints.own_note(mail(NOTE), keys) == NOTE


def test_a_cosignature_is_ignored_and_never_kept():
    cosigned = NOTE + f"— witness.example {b64encode(bytes(76)).decode()}\n"
    assert checkpoints.own_note(cosigned, [SIGNER.key]) == NOTE


@pytest.mark.parametrize(
    ("text", "key", "code"),
    [
        (NOTE.replace("1234\n", "1235\n"), SIGNER.key, "bad_signature"),
        (NOTE, OTHER.key, "unknown_signer"),
        (NOTE, Signer("cd" * 16, bytes(32)).key, "other_venue"),
    ],
)
def test_a_note_opens_only_unaltered_and_with_its_own_key(text, key, code):
    assert parse_note(text).root == ROOT
    with pytest.raises(BadInput, match=code):
        open_note(text, [key])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (NOTE, ""),
        ("\n\n", "\n"),
        ("—", "-"),
        ("\n1234", "\n01234"),
        ("\n1234", "\n" + "9" * 5000),
        ("\n1234", "\n\n1234"),
        ("/2\n", "/0\n"),
        ("=\n\n", "\n\n"),
        ("=\n\n", "=\n\x00\n\n"),
        ("=\n\n", "=\n\udc80\n\n"),
        ("=\n\n", "=\n" + "x" * checkpoints.MAX_LENGTH + "\n\n"),
    ],
    ids=range(11),
)
def test_a_malformed_note_is_refused_in_plain_words(old, new):
    with pytest.raises(BadInput, match="bad_checkpoint"):
        parse_note(NOTE.replace(old, new))


@pytest.mark.parametrize("text", ["", NOTE, f"x{SIGNER.key}", str(SIGNER.key)[:-4], "a+00000000+é"])
def test_a_malformed_key_is_refused_in_plain_words(text):
    with pytest.raises(BadInput, match="bad_public_key"):
        read_keys(text)


def test_the_newest_file_is_the_largest_of_the_last_epoch_whatever_the_order_of_saving(tmp_path):
    places = [(2, 999), (2, 1000), (2, 10**12), (10, 5), (10, 7)]
    notes = [SIGNER.sign(Checkpoint(f"croupier/{VENUE}/{e}", size, ROOT)) for e, size in places]
    files = NoteFiles(tmp_path)
    assert files.newest() is None
    for note in reversed(notes):
        files.save(note)
    # All that a sealer leaves if it is killed while saving.
    (tmp_path / "epoch-10/000/000/001").mkdir()
    (tmp_path / "epoch-10/000/000/001/.draft").write_text("croupier/")

    assert [note for epoch in (2, 10) for _, note in files.of_epoch(epoch)] == notes
    assert files.newest()[1] == notes[-1]

    (tmp_path / "epoch-10/000/000/000/000000000007.note").write_bytes(b"\xff")
    with pytest.raises(Unavailable, match=r"checkpoint_damaged.*07\.note"):
        files.newest()
