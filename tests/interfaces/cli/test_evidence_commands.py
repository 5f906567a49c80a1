"""`croupier evidence`: a venue exports a pack, and a stranger checks it."""

import zipfile

import pytest

from croupier.application import commands as c
from support.cli import croupier, croupier_process
from support.house import House


@pytest.fixture(scope="module")
def venue(new_database, tmp_path_factory):
    """T1-1-1 paid Player, and was settled again for Banker."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        house.open_table(shoe="physical", burn=False)
        house.new_shoe()
        house.bet(house.seat(), "player", "50.00")
        house.early = house.casino.checkpoint()
        coup = house.deal(cards="9h 8c Kd Ks")
        again = c.RequestResettlement(coup=coup, position=1, card="7h", reason="Misread")
        house.compliance.do(c.Approve(correction=house.supervisor.do(again)["correction"]))
        yield house


@pytest.fixture
def pack(venue, tmp_path):
    croupier(venue.environment(), "evidence", "export", "T1-1-1", "-o", tmp_path / "pack.zip")
    return tmp_path / "pack.zip"


@pytest.fixture
def key(venue, tmp_path):
    (tmp_path / "venue.key").write_text(venue.casino.public_key())
    return tmp_path / "venue.key"


def verify(pack, key, *more, expect=0):
    return croupier({}, "evidence", "verify", pack, "--key", key, *more, expect=expect)


@pytest.mark.slow
def test_a_pack_is_checked_with_no_database_and_no_home(venue, pack, key, tmp_path):
    kept, nowhere = tmp_path / "kept.note", tmp_path / "nowhere"
    kept.write_text(venue.early)

    ran = croupier_process(
        {"HOME": str(nowhere)}, "evidence", "verify", pack, "--key", key, "--checkpoint", kept
    )

    assert "The pack passes" in ran.out
    assert "extends your checkpoint" in ran.out
    assert not nowhere.exists()


def test_the_check_prints_the_payouts_as_played_and_as_corrected(pack, key):
    played, corrected = " ".join(verify(pack, key).out.split()).split("As corrected by T1-1-1.1:")

    assert "Player wins" in played
    assert "C1 player 50.00 50.00" in played
    assert "Banker wins" in corrected
    assert "C1 player 50.00 -50.00" in corrected
    result = verify(pack, key, "--format", "json").json
    assert (result["ok"], result["coup"], result["shuffle"]) == (True, "T1-1-1", "physical")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_key_saved_on_windows_is_read(pack, key, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    key.write_text(mark + key.read_text(), encoding=encoding, newline="\r\n")
    assert "The pack passes" in verify(pack, key).out


def test_an_altered_pack_exits_1_and_what_is_no_pack_exits_2(venue, pack, key):
    with zipfile.ZipFile(pack, "a") as archive:
        archive.writestr("letter.txt", "Banker won")
    assert "FAILS:\n  letter.txt is not in the manifest" in verify(pack, key, expect=1).out
    assert "bad_public_key" in verify(pack, pack, expect=2).err
    pack.write_text("Dear Sir")
    assert "not_a_pack" in verify(pack, key, expect=2).err
    pack.unlink()
    assert "No such file" in verify(pack, key, expect=2).err


def test_an_export_that_is_refused_leaves_the_older_file_as_it_was(venue, pack):
    before = pack.read_bytes()
    ran = croupier(venue.environment(), "evidence", "export", "T1-1-9", "-o", pack, expect=2)
    assert "unknown_coup" in ran.err
    assert pack.read_bytes() == before


def test_an_export_is_recorded(venue, pack):
    bodies = venue.sql("SELECT state FROM events WHERE starts_with(topic, 'access.')")
    assert any(b"evidence T1-1-1" in bytes(body) for (body,) in bodies)
