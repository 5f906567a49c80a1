"""Keys stay private and are never replaced; a damaged log stops whoever reads it."""

import hmac
import secrets
import shutil
import stat

import pytest

from croupier.application import Casino, DamagedLog
from croupier.application import commands as c
from croupier.infrastructure.crypto.keys import MissingKey
from support.house import House


@pytest.fixture(scope="module")
def database_url(new_database):
    return new_database()


@pytest.fixture
def house(database_url, home):
    with House(database_url, home, name=f"v{secrets.token_hex(4)}") as house:
        yield house


def test_keys_and_their_folders_are_for_their_owner_alone(house):
    paths = [house.home, *house.home.rglob("*")]
    modes = {(path.suffix, stat.S_IMODE(path.stat().st_mode)) for path in paths}
    assert modes == {("", 0o700), (".key", 0o600)}


def test_a_missing_key_is_an_error_and_no_new_one_is_made(house, tmp_path):
    with pytest.raises(MissingKey, match="key_missing.*restore it from a backup"):
        Casino.open(house.name, home=tmp_path / "elsewhere", database_url=house.database_url)
    assert not (tmp_path / "elsewhere").exists()

    house.open_table()
    shoe_key = house.context.keys.folder / "shoe-1.key"
    shoe_key.unlink()
    with house.reopen() as casino, pytest.raises(MissingKey, match="shoe-1.key"):
        casino.sign_in(house.tokens["dealer"]).do(c.Shuffle(table="T1"))
    assert not shoe_key.exists()

    (house.context.keys.folder / "tag-1.key").write_bytes(b"\xff\xfe")
    with pytest.raises(MissingKey, match="key_damaged"):
        house.reopen()


def test_after_a_rotation_old_events_receipts_and_shoes_still_work(house):
    house.open_table()
    house.new_shoe()
    hire = c.AddStaff(full_name="Simulated relief")
    first = house.administrator.do(hire, key="hire")
    for purpose in ("tag", "shoe", "request"):
        house.context.keys.rotate(purpose)

    with house.reopen() as casino:
        assert casino.sign_in(house.tokens["administrator"]).do(hire, key="hire") == first
        assert "ended" in casino.sign_in(house.tokens["dealer"]).do(c.Deal(coup="T1-1-1"))
    assert house.sql("SELECT DISTINCT key_id FROM events ORDER BY 1") == [(1,), (2,)]


def test_a_tag_can_be_checked_from_its_description(house):
    [(body, tag)] = house.sql("SELECT state, tag FROM events WHERE originator_id = 'venue:main'")
    venue = house.casino.venue()["venue_id"].encode()
    fields = (b"croupier-event-v1", venue, b"venue:main", b"1", b"venue.created", body)
    record = b"".join(len(field).to_bytes(4, "big") + field for field in fields)
    key = bytes.fromhex((house.context.keys.folder / "tag-1.key").read_text())
    assert tag == hmac.digest(key, record, "sha256")


def test_without_keys_nothing_is_written_or_rebuilt(house):
    house.customer()
    house.context.follower.catch_up()
    with house.reopen(keyless=True) as casino:
        with pytest.raises(MissingKey, match="opened_without_keys"):
            casino.rebuild()
        with pytest.raises(MissingKey, match="opened_without_keys"):
            casino.sign_in(house.tokens["cashier"]).do(c.OpenAccount(full_name="Simulated"))
    assert house.sql("SELECT count(*) FROM transfers") == [(1,)]

    shutil.rmtree(house.home)
    with house.reopen(keyless=True) as casino:
        assert casino.account("C1")["balance"] == "10000.00"


@pytest.fixture(scope="module")
def played(database_url, tmp_path_factory):
    """C1's account: opened, which no projection reads, and then two deposits."""
    with House(database_url, tmp_path_factory.mktemp("home"), name="played") as house:
        house.customer()
        house.cashier.do(c.Deposit(customer="C1", amount="1", tender="cash", reference="r"))
        house.sql("CREATE TABLE sound AS TABLE events")
        yield house


@pytest.fixture
def damaged(played):
    yield played
    played.sql("DELETE FROM events; INSERT INTO events TABLE sound")


def rewrite(house, version, *, topic=None, schema=1, retag=True):
    """Rewrite one of C1's events. Tagged afresh, it looks like a later release's work."""
    where = f"WHERE originator_id = 'account:C1' AND originator_version = {version}"
    [(name, body, tag)] = house.sql(f"SELECT topic, state, tag FROM events {where}")
    name, body = topic or name, body.replace(b'"schema":1', b'"schema":%d' % schema)
    records = house.context.store.records
    if retag:
        tag = records.tag(records.record("account:C1", version, name, body))[1]
    house.sql(f"UPDATE events SET topic = %s, state = %s, tag = %s {where}", (name, body, tag))


def run(statement):
    where = "WHERE originator_id = 'account:C1' AND originator_version = %s"
    return lambda house, version: house.sql(f"{statement} {where}", (version,))


DAMAGE = {
    "altered": ("bad_tag", run("UPDATE events SET state = state || ' '::bytea")),
    "untagged": ("bad_tag", run("UPDATE events SET tag = NULL, key_id = NULL")),
    "renamed": ("bad_tag", lambda *at: rewrite(*at, topic="account.closed", retag=False)),
    "unknown name": ("unknown_event", lambda *at: rewrite(*at, topic="os:system")),
    "newer schema": ("newer_event", lambda *at: rewrite(*at, schema=12)),
    "removed": ("missing_event", run("DELETE FROM events")),
}


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_event_stops_loading_and_projections(damaged, damage, version):
    code, do = DAMAGE[damage]
    do(damaged, version)

    for read in (lambda: damaged.casino.account("C1"), damaged.casino.rebuild):
        with pytest.raises(DamagedLog, match=f"{code}.*version {version} of account:C1"):
            read()
    assert damaged.sql("SELECT count(*) FROM transfers") == [(0,)]


def test_an_event_under_an_unknown_key_is_named(damaged):
    run("UPDATE events SET key_id = 9")(damaged, 2)
    with pytest.raises(DamagedLog, match="bad_tag.*version 2 of account:C1.*key 9"):
        damaged.casino.account("C1")
