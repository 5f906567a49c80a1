"""A venue restores an old backup and records the loss. Packs from before show what it lost."""

import pytest

from croupier.application import commands as c
from croupier.application.proof.day_packs.check import check_day_packs
from support.audited import DAY, NEXT, THIRD, sign
from support.cli import croupier

pytestmark = pytest.mark.slow


def backup(house):
    """Returns a function that restores every table to how it is now, and records the loss."""
    listed = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    tables = [name for (name,) in house.sql(listed)]
    house.sql(";".join(f"CREATE TABLE public.kept_{name} AS TABLE {name}" for name in tables))

    def restore():
        house.casino.close()
        copies = (f"INSERT INTO {t} OVERRIDING SYSTEM VALUE TABLE public.kept_{t}" for t in tables)
        house.sql(";".join([f"TRUNCATE {', '.join(tables)}", *copies]))
        house.casino = house.reopen()
        for role, token in house.tokens.items():
            setattr(house, role, house.casino.sign_in(token))
        house.administrator.do(c.RecordLoss(reason="Simulated restore"))

    return restore


def next_day(house):
    house.clock.advance(days=1)
    house.casino.end_days()


def messages(result, code, listing="findings"):
    return [item["message"] for item in result[listing] if item["code"] == code]


@pytest.fixture
def house(controlled):
    """Its first day is signed, and its second is open."""
    house = controlled
    house.tokens["signer"] = house.hire("auditor")
    house.signer = house.casino.sign_in(house.tokens["signer"])
    house.auditor.do(c.StartSigning(day=DAY))
    next_day(house)
    sign(house, DAY)
    return house


@pytest.fixture
def export(house, tmp_path):
    def write(name, day, until=None):
        with (path := tmp_path / f"{name}.zip").open("wb") as out:
            house.casino.day_pack(day, out, until=until)
        return path

    return write


def test_a_signed_day_that_a_loss_removed_is_named(house, export, tmp_path):
    restore, key = backup(house), house.casino.public_key()
    house.customer()
    next_day(house)
    sign(house, NEXT)
    kept = export("kept", DAY, NEXT)
    restore()
    house.casino.end_days()
    sign(house, NEXT)
    next_day(house)
    again, later = export("again", DAY, NEXT), export("later", THIRD)

    alone = check_day_packs([again], key)
    assert alone["ok"]
    assert "went on as epoch 2" in messages(alone, "loss_recorded", "notes")[0]
    assert messages(alone, "signed_before_loss", "unchecked")[0].endswith(f"signature for {NEXT}")
    for new in (again, later):
        assert messages(check_day_packs([new, kept], key), "signed_day_lost") == [
            f"kept.zip: {NEXT} was signed in epoch 1, and a recorded loss "
            "removed or changed its events"
        ]
    (key_file := tmp_path / "venue.key").write_text(key)
    told = croupier({}, "evidence", "verify", kept, again, "--key", key_file, expect=1).out
    assert "signed_day_lost" in told


def test_a_lost_signature_and_a_lost_unsigned_day_are_told_apart(house, export):
    next_day(house)
    restore, key = backup(house), house.casino.public_key()
    sign(house, NEXT)
    next_day(house)
    kept = export("kept", NEXT, THIRD)
    restore()
    house.casino.end_days()
    result = check_day_packs([kept, export("again", NEXT)], key)
    assert messages(result, "signed_day_lost") == [
        f"kept.zip: {NEXT} was signed in epoch 1, and a recorded loss removed its signature"
    ]
    assert messages(result, "day_lost") == [
        f"kept.zip: a recorded loss removed or changed events of {THIRD}"
    ]


def test_a_signed_day_that_outlives_a_loss_passes_beside_the_new_packs(house, export):
    kept, key = export("kept", DAY), house.casino.public_key()
    restore = backup(house)
    house.customer()
    house.casino.checkpoint()
    restore()
    next_day(house)
    next_day(house)
    for new, days in ((export("again", DAY), [DAY]), (export("next", NEXT), [DAY, NEXT])):
        result = check_day_packs([kept, new], key)
        assert (result["findings"], [one["day"] for one in result["days"]]) == ([], days)
        assert messages(result, "signed_before_loss", "unchecked") == []
    apart = check_day_packs([kept, export("third", THIRD)], key)
    assert apart["ok"]
    assert f"only a new pack of {DAY}" in messages(apart, "signed_before_loss", "unchecked")[0]
