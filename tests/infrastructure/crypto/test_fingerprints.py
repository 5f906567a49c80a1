"""The venue knows its keys, so no host writes with another."""

import secrets
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.infrastructure.crypto.fingerprints import Fingerprints
from croupier.infrastructure.crypto.keys import PURPOSES, MissingKey
from croupier.infrastructure.postgres import schemas
from support.cli import croupier


@pytest.fixture
def other_home(house, tmp_path):
    return shutil.copytree(house.home, tmp_path / "other")


def key_file(house, name, home=None):
    folder = house.context.keys.folder
    return (home / folder.relative_to(house.home) if home else folder) / f"{name}.key"


def work(house, **options):
    """Use a key of every purpose, as a new process."""
    with house.reopen(**options) as casino:
        casino.sign_in(house.tokens["dealer"]).do(c.Shuffle(table="T1"))
        casino.sign_in(house.tokens["supervisor"]).do(c.RetireShoe(table="T1", reason="Test"))
        casino.checkpoint()


def enrolled(house):
    rows = house.sql("SELECT purpose, key_id FROM key_fingerprints WHERE fingerprint IS NOT NULL")
    return {f"{purpose}-{key_id}" for purpose, key_id in rows}


def migrate_from_before_fingerprints(house, home):
    house.sql("DROP TABLE enrolled_keys, lost_shoe_keys, earlier_keys CASCADE")
    with house.context.database.connect() as connection:
        [migration] = [path for path in schemas._MIGRATIONS if "fingerprints" in path.name]
        connection.execute(migration.read_bytes())
    croupier(house.environment() | {"CROUPIER_HOME": str(home)}, "db", "migrate")


@pytest.mark.slow
@pytest.mark.parametrize("purpose", PURPOSES)
def test_a_wrong_key_is_refused_before_use(house, other_home, purpose):
    house.open_table()
    key_file(house, f"{purpose}-1", other_home).write_text(secrets.token_hex(32))
    with pytest.raises(MissingKey, match=f"key_wrong.*{purpose}-1.key.*restore it"):
        work(house, home=other_home)
    work(house)
    assert house.casino.verify()["ok"]


def test_of_two_hosts_that_rotate_at_once_one_is_refused(house, other_home, monkeypatch):
    barrier, enrol = threading.Barrier(2, timeout=30), Fingerprints.enrol

    def together(*arguments):
        barrier.wait()
        return enrol(*arguments)

    def rotate(home):
        with house.reopen(home=home) as casino:
            try:
                return casino.context.keys.rotate("tag")
            except Refusal as refusal:
                return refusal.code

    monkeypatch.setattr(Fingerprints, "enrol", together)
    homes = [house.home, other_home]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(rotate, homes))
    kept = [key_file(house, "tag-2", home).exists() for home in homes]
    assert set(zip(results, kept, strict=True)) == {(2, True), ("key_exists", False)}


def test_a_host_that_lacks_the_newest_key_neither_rotates_nor_writes(house, other_home):
    house.open_table()
    croupier(house.environment(), "keys", "rotate", "tag")
    other = house.environment() | {"CROUPIER_HOME": str(other_home)}
    assert "tag-2.key" in croupier(other, "keys", "rotate", "tag", expect=3).err
    with pytest.raises(MissingKey, match="key_missing.*tag-2.key"):
        work(house, home=other_home)
    assert not key_file(house, "tag-2", other_home).exists()


@pytest.mark.slow
@pytest.mark.parametrize("purpose", PURPOSES)
def test_a_rotation_undone_by_a_crash_or_restore_is_taken_up_again(house, purpose, caplog):
    house.open_table()
    croupier(house.environment(), "keys", "rotate", purpose)
    house.sql("DELETE FROM enrolled_keys WHERE key_id = 2; DELETE FROM seal_keys WHERE key_id = 2")
    key = key_file(house, f"{purpose}-2").read_text()

    work(house)
    assert f"{purpose}-2.key is not used" in caplog.text
    assert f"{purpose}-2" not in enrolled(house)

    assert "Took up" in croupier(house.environment(), "keys", "rotate", purpose).err
    work(house)
    assert f"{purpose}-2" in enrolled(house)
    assert key_file(house, f"{purpose}-2").read_text() == key
    assert house.casino.verify()["ok"]


def test_migrating_enrols_only_keys_that_made_what_the_venue_holds(house, other_home):
    house.open_table()
    work(house)
    for purpose in ("shoe", "seal"):
        key_file(house, f"{purpose}-1", other_home).write_text(secrets.token_hex(32))
    migrate_from_before_fingerprints(house, other_home)
    assert enrolled(house) == {"tag-1", "request-1"}
    work(house)
    assert enrolled(house) == {f"{purpose}-1" for purpose in PURPOSES}


def test_after_migrating_without_keys_a_rotated_key_is_missing_and_not_junk(house, other_home):
    house.open_table()
    for purpose in PURPOSES:
        house.context.keys.rotate(purpose)
    work(house)
    migrate_from_before_fingerprints(house, other_home / "nowhere")
    assert enrolled(house) == set()
    assert set(house.sql("TABLE earlier_keys")) == {(purpose, 2) for purpose in PURPOSES}
    with house.reopen(home=other_home) as casino, pytest.raises(MissingKey, match="tag-2.key"):
        casino.verify()
    work(house)
    assert {f"{purpose}-2" for purpose in PURPOSES} <= enrolled(house)


def test_without_the_keys_verify_checks_as_an_outsider_and_a_writer_stops(house, tmp_path):
    house.customer()
    house.casino.checkpoint()
    bare = house.environment("cashier") | {"CROUPIER_HOME": str(tmp_path / "bare")}
    ran = croupier(bare, "verify")
    assert "checks what an outsider can" in ran.err
    assert "tags need the venue's keys" in ran.out
    assert croupier(bare, "keys", "public").out == house.casino.public_key()
    assert "key_missing" in croupier(bare, "checkpoint", expect=3).err

    house.sql("UPDATE events SET state = state || ' '::bytea WHERE topic = 'account.deposited'")
    assert "not_as_sealed" in croupier(bare, "verify", expect=1).out
