"""A restore that loses events stops the venue until an administrator records the loss."""

import shutil

import pytest

from croupier.application import BadInput, Refusal
from croupier.application import commands as c
from croupier.application.auth.tokens import Denied
from croupier.application.proof import sealing
from croupier.infrastructure.crypto.checkpoints import Checkpoint, Signer, parse_note
from croupier.infrastructure.errors import Unavailable
from support.cli import croupier

LOSS = c.RecordLoss(reason="Restored from last night's backup")
SEAL = ("seal_leaves", "seal_nodes", "seal_checkpoints")


def backup(house, tables=("events", "texts", "snapshots", *SEAL)):
    """Returns a function that restores the tables as they are now, and drops the writer's line."""
    copy = house.slip().replace("-", "_")
    house.sql(";".join(f"CREATE TABLE {copy}_{name} AS TABLE {name}" for name in tables))

    def restore():
        house.sql(";".join(f"TRUNCATE {t}; INSERT INTO {t} TABLE {copy}_{t}" for t in tables))
        writer = house.casino.writer._connection.info.backend_pid
        house.sql("SELECT pg_terminate_backend(%s, 10000)", (writer,))

    return restore


def lose(house):
    """Seal a customer who is then lost. Returns the note."""
    restore = backup(house)
    house.customer()
    note = sealing.seal(house.context)
    restore()
    return note


def stopped(house):
    for attempt in (house.customer, lambda: sealing.seal(house.context)):
        with pytest.raises(Unavailable, match=r"history_lost.*venue record-loss"):
            attempt()
    return True


def test_a_recorded_loss_voids_open_coups_and_retires_shoes_in_every_game(house):
    house.open_table("T1")
    house.open_table("T2", game="chemin_de_fer", preset="casino")
    house.open_table("T3", game="banque")
    house.open_table("T4")
    house.open_table("T5")
    punto = house.seat("T1")
    banker, punter = house.seat("T2"), house.seat("T2")
    bidder, backer = house.seat("T3"), house.seat("T3")
    house.dealer.do(c.OfferBank(table="T3"))
    house.dealer.do(c.Bid(table="T3", customer=bidder, amount="500.00"))
    house.dealer.do(c.CloseAuction(table="T3"))
    for table in ("T1", "T2", "T3", "T4"):
        house.new_shoe(table)
    if house.dealer.do(c.OfferBank(table="T2"))["turn"]["customer"] != banker:
        banker, punter = punter, banker
    house.dealer.do(c.TakeBank(table="T2", customer=banker, amount="100.00"))
    house.bet(punto, "banker", "25.00")
    house.bet(punter, "punter", "25.00", "T2")
    house.bet(backer, "cheval", "20.00", "T3")
    assert "ended" not in house.dealer.do(c.Deal(coup="T2-1-1"))
    house.supervisor.do(c.Suspend(table="T4", reason="A spilled drink"))
    sealing.seal(house.context)
    restore = backup(house)
    house.deal("T1")
    note = sealing.seal(house.context)
    restore()

    assert stopped(house)
    assert house.administrator.do(LOSS) == {
        "epoch": 2,
        "coups_voided": ["T1-1-1", "T2-1-1", "T3-1-1"],
        "shoes_retired": ["T1-1", "T2-1", "T3-1", "T4-1"],
    }
    recorded = house.events("venue:main")[-1]
    assert (recorded.event.checkpoint, recorded.actor) == (note, house.administrator.name)
    for table, customer in (("T1", punto), ("T2", punter), ("T3", backer)):
        assert house.stack(customer, table) == "1000.00"
        story = house.casino.replay(f"{table}-1-1")
        assert (story["status"], story["same_result"]) == ("void", True)
        assert any("lost in a restore" in step["text"] for step in story["steps"])
    assert house.casino.verify()["findings"] == []
    for table in ("T1", "T2", "T3", "T4"):
        events = house.events(f"table:{table}")
        [retired] = [one for one in events if one.event.topic == "table.shoe_retired"]
        assert (retired.event.cause, retired.command) == ("history_lost", recorded.command)

    house.new_shoe()
    house.bet(punto, "banker", "25.00")
    assert house.deal() == "T1-2-1"
    assert parse_note(sealing.seal(house.context)).epoch == 2


def test_no_epoch_is_used_twice_even_if_the_record_of_a_loss_is_lost(house):
    before_any_loss = backup(house)
    for epoch in (2, 3):
        lose(house)
        assert stopped(house)
        assert house.administrator.do(LOSS, f"loss {epoch}")["epoch"] == epoch
        assert house.administrator.do(LOSS, f"loss {epoch}")["epoch"] == epoch
        assert parse_note(sealing.seal(house.context)).epoch == epoch

    before_any_loss()
    assert stopped(house)
    assert house.administrator.do(LOSS)["epoch"] == 4
    assert house.customer() == "C1"
    assert parse_note(sealing.seal(house.context)).epoch == 4


def test_a_restore_that_lost_only_the_seal_is_no_loss(house):
    sealing.seal(house.context)
    restore = backup(house, SEAL)
    house.customer()
    note = sealing.seal(house.context)
    restore()

    assert sealing.seal(house.context) == note
    restore_all = backup(house, SEAL)
    house.customer()
    sealing.seal(house.context)
    restore_all()
    assert house.customer() == "C3"
    with pytest.raises(Refusal, match="nothing_lost"):
        house.administrator.do(LOSS)


def test_a_tail_cut_from_under_the_seal_is_a_loss_even_with_no_file_outside(house):
    restore = backup(house, ("events",))
    house.customer()
    note = sealing.seal(house.context)
    restore()
    shutil.rmtree(house.context.folder / "checkpoints")
    with house.reopen() as other:
        for _ in range(2):
            other.sign_in(house.tokens["cashier"]).do(c.OpenAccount(full_name="Simulated"))
        with pytest.raises(Unavailable, match="history_lost"):
            other.checkpoint()
    house.administrator.do(LOSS)
    assert house.events("venue:main")[-1].event.checkpoint == note
    assert parse_note(sealing.seal(house.context)).epoch == 2


def test_a_checkpoint_that_someone_else_kept_proves_a_loss_only_if_the_venue_signed_it(
    house, tmp_path
):
    note, kept = lose(house), tmp_path / "kept.note"
    kept.write_text(note, encoding="utf-8")
    shutil.rmtree(house.context.folder / "checkpoints")
    environment, lost = house.environment("administrator"), parse_note(note)
    forged = Signer(lost.venue_id, bytes(32)).sign(Checkpoint(lost.origin, 999, lost.root))

    assert "history_lost" in croupier(environment, "checkpoint", "--since", kept, expect=1).err
    with pytest.raises(BadInput, match="unknown_signer"):
        house.administrator.do(c.RecordLoss(reason="A letter", checkpoint=forged))
    record = ("venue", "record-loss", "--reason", "A letter", "--checkpoint", note.rstrip())
    assert croupier(environment, *record, "--format", "json").json["epoch"] == 2
    assert house.events("venue:main")[-1].event.checkpoint == note
    assert "nothing_lost" in croupier(environment, *record, expect=2).err
    assert "earlier_epoch" in croupier(environment, "checkpoint", "--since", kept, expect=2).err


def test_only_an_administrator_records_a_loss_and_every_process_then_resumes(house):
    lose(house)
    with pytest.raises(Denied):
        house.supervisor.do(LOSS)
    assert stopped(house)
    assert "history_lost" in croupier(house.environment(), "checkpoint", expect=3).err

    croupier(house.environment("administrator"), "venue", "record-loss", "--reason", "Restored")
    assert house.customer() == "C1"
