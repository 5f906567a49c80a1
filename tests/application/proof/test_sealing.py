"""The sealer, its proofs and its keys."""

import shutil
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from unittest import mock

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from croupier.application import BadInput
from croupier.application import commands as c
from croupier.application.proof import sealing
from croupier.infrastructure.crypto import merkle, tree
from croupier.infrastructure.crypto.checkpoints import open_note, parse_note, read_keys
from croupier.infrastructure.crypto.note_files import NoteFiles
from croupier.infrastructure.errors import DamagedLog, Unavailable
from croupier.infrastructure.postgres import schemas
from support import naive_tree
from support.cli import croupier
from support.tamper import rewrite


def leaves(house):
    """Each event's leaf hash by position, from the stored bytes."""
    rows = house.sql("SELECT event, stream, version, name, body FROM records ORDER BY event")
    record = house.context.store.records.record
    return {row[0]: merkle.leaf_hash(record(*row[1:])) for row in rows}


def saved(house):
    return [note for _, note in house.context.note_files.of_epoch(1)]


def test_proofs_from_the_stored_tree_are_those_of_the_whole_log(house, monkeypatch):
    monkeypatch.setattr(tree, "_PAGE", 37)
    context, sizes = house.context, []
    for _ in range(4):
        house.sql("SELECT nextval('events_notification_id_seq')")
        opened = c.OpenAccount(full_name="Simulated customer")
        for future in [house.cashier.submit(opened) for _ in range(45)]:
            future.result()
        sizes.append(parse_note(sealing.seal(context)).size)
    positions, hashes = map(list, zip(*leaves(house).items(), strict=True))

    latest = open_note(sealing.latest_note(context), read_keys(sealing.public_keys(context)))
    assert (latest.size, latest.root, latest.epoch) == (len(hashes), naive_tree.root(hashes), 1)
    assert sealing.sealed_position(context) == positions[-1] > latest.size > 512
    assert [parse_note(note).size for note in saved(house)] == sizes
    assert house.sql("SELECT leaf, event, hash FROM leaves ORDER BY leaf") == list(
        zip(range(latest.size), positions, hashes, strict=True)
    )
    assert house.sql("SELECT hash FROM tree_nodes WHERE height = 4 ORDER BY place") == [
        (naive_tree.root(hashes[end - 16 : end]),) for end in range(16, latest.size + 1, 16)
    ]
    assert house.sql("SELECT count(*) FROM seal_leaves")[0][0] < latest.size / 16
    for size in (1, 256, *sizes):
        indexes = {0, size - 1, *range(0, size, 31)}
        assert sealing.inclusion(context, [positions[i] for i in indexes], size) == {
            positions[i]: (i, naive_tree.path(i, hashes[:size])) for i in indexes
        }
        assert sealing.consistency(context, size, latest.size) == naive_tree.subproof(size, hashes)
    with pytest.raises(BadInput, match="not_sealed"):
        sealing.inclusion(context, positions[-1:], sizes[0])
    with pytest.raises(BadInput, match="not_sealed"):
        sealing.consistency(context, 1, latest.size + 1)


def test_sealers_that_race_all_give_the_one_note(house):
    assert (sealing.latest_note(house.context), sealing.sealed_position(house.context)) == (None, 0)
    barrier = Barrier(4)

    def seal(_):
        with house.reopen() as casino:
            barrier.wait(30)
            return sealing.seal(casino.context)

    with ThreadPoolExecutor(4) as pool:
        [note] = set(pool.map(seal, range(4)))
    assert saved(house) == [note]
    assert house.sql("SELECT note FROM checkpoints") == [(note,)]


def test_a_sealer_that_dies_leaves_all_or_nothing_and_the_next_writes_before_it_releases(house):
    def die_in(owner, step):
        with mock.patch.object(owner, step, side_effect=SystemExit), pytest.raises(SystemExit):
            sealing.seal(house.context)

    def beats():
        return house.sql("SELECT beats FROM heartbeat")[0][0]

    die_in(tree.StoredTree, "publish")
    assert house.sql("SELECT count(*) FROM seal_leaves") == [(0,)]
    die_in(NoteFiles, "save")
    committed, before = sealing.latest_note(house.context), beats()
    assert saved(house) == []

    assert [sealing.seal(house.context)] == [committed] == saved(house)
    assert sealing.seal(house.context) == committed
    assert beats() == before + 1


@pytest.mark.parametrize("code", ["bad_tag", "missing_event"])
def test_nothing_is_signed_past_a_bad_tag_or_a_missing_version(house, code):
    note = sealing.seal(house.context)
    house.customer()
    if code == "bad_tag":
        rewrite(house, "account.opened", retag=False, identity="0" * 64)
    else:
        house.sql("DELETE FROM events WHERE topic = 'account.opened'")

    with pytest.raises(DamagedLog, match=code):
        sealing.seal(house.context)
    assert [sealing.latest_note(house.context)] == [note] == saved(house)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("forgery", "code"),
    [
        ("UPDATE seal_nodes SET hash = decode(repeat('00', length(hash)), 'hex')", "history_lost"),
        ("UPDATE seal_checkpoints SET note = replace(note, E'/1\\n', E'/1\\n1')", "damaged_seal"),
        ("UPDATE seal_checkpoints SET size = size - 1", "damaged_seal"),
        (
            "INSERT INTO seal_leaves SELECT max(leaf) + 1, max(event) + 1, 1, '' FROM leaves",
            "damaged_seal",
        ),
        (
            "INSERT INTO seal_leaves SELECT max(leaf) + 2, max(event) + 2, 1, '' FROM leaves",
            "damaged_seal",
        ),
    ],
)
def test_a_forged_seal_is_never_extended_and_can_be_built_again(house, forgery, code):
    sealing.seal(house.context)
    house.customer()
    house.sql(forgery)
    with pytest.raises((DamagedLog, Unavailable), match=code):
        sealing.seal(house.context)

    house.sql("TRUNCATE seal_leaves, seal_nodes, seal_checkpoints")
    sealed = parse_note(sealing.seal(house.context))
    assert (sealed.epoch, sealed.root) == (1, naive_tree.root(list(leaves(house).values())))


def test_after_a_rotation_old_and_new_notes_verify_and_follow_from_each_other(house, tmp_path):
    environment, kept = house.environment(), tmp_path / "kept.note"
    old_keys = read_keys(croupier(environment, "keys", "public").out)
    kept.write_text(croupier(environment, "checkpoint").out, encoding="utf-8")
    for purpose in ("seal", "tag", "shoe", "request"):
        assert f"{purpose} key 2" in croupier(environment, "keys", "rotate", purpose).err
    with house.reopen() as casino:
        casino.sign_in(house.tokens["dealer"])

    keys = read_keys(croupier(environment, "keys", "public").out)
    proof, note = croupier(environment, "checkpoint", "--since", kept).out.split("\n\n", 1)
    old, new = open_note(kept.read_text(encoding="utf-8"), keys), open_note(note, keys)
    first, *steps = proof.splitlines()
    assert (first, keys[:1], keys[1].name) == (f"old {old.size}", old_keys, old_keys[0].name)
    steps = list(map(b64decode, steps))
    assert merkle.verify_consistency(old.size, new.size, old.root, new.root, steps)
    with pytest.raises(BadInput, match="unknown_signer"):
        open_note(note, old_keys)

    (house.context.keys.folder / "seal-2.key").unlink()
    assert "key_missing" in croupier(environment, "checkpoint", expect=3).err


def test_the_application_seals_and_an_auditor_reads_keys_and_proofs(house, tmp_path):
    urls = {}
    with psycopg.connect(house.database_url, autocommit=True) as connection:
        for role in ("application", "auditor"):
            name = schemas.role_name(connection, house.context.database.schema, role)
            urls[role] = make_conninfo(house.database_url, options=f"-c role={name}")
    application = house.environment() | {"CROUPIER_DATABASE_URL": urls["application"]}
    auditor = {"CROUPIER_DATABASE_URL": urls["auditor"], "CROUPIER_HOME": str(tmp_path / "none")}
    assert "croupier checkpoint" in croupier(auditor, "keys", "public", expect=3).err

    sealed = parse_note(croupier(application, "checkpoint").out)
    ran = croupier(auditor, "keys", "public")
    assert ran.out == sealing.public_keys(house.context)
    assert "database's copy" in ran.err
    shutil.rmtree(house.home)
    with house.reopen(database_url=urls["auditor"], keyless=True) as casino:
        index, proof = sealing.inclusion(casino.context, [1], sealed.size)[1]
    assert merkle.verify_inclusion(leaves(house)[1], index, sealed.size, proof, sealed.root)
