"""What a superuser, with or without the venue's keys, cannot hide from verify."""

import json
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from croupier.application import BadInput, Unavailable
from croupier.application import commands as c
from croupier.application.proof.verification import snapshot, workers
from croupier.infrastructure.postgres import schemas
from support.cli import croupier
from support.house import House
from support.tamper import rewrite

SEAL = "seal_leaves, seal_nodes, seal_checkpoints"


@pytest.fixture
def played(house):
    """Twelve coups of a retired shoe and one of a live shoe, projected and sealed."""
    house.open_table()
    house.new_shoe()
    customers = house.seat(), house.seat()
    for number in range(13):
        if number == 12:
            house.supervisor.do(c.RetireShoe(table="T1", reason="A marked card"))
            house.new_shoe()
        house.bet(customers[0], "banker", "20.00")
        house.bet(customers[1], "player", "30.00")
        house.deal()
    house.context.follower.catch_up()
    house.note = house.casino.checkpoint()
    return house


def position(house, topic, nth=0):
    found = "SELECT notification_id FROM events WHERE topic = %s ORDER BY 1"
    return house.sql(found, (topic,))[nth][0]


def first_fault(house, **given):
    result = house.casino.verify(**given)
    assert not result["ok"]
    return result["findings"][0]


def codes(house, **given):
    return {finding["code"] for finding in house.casino.verify(**given)["findings"]}


def cover_up(house):
    """What the holder of the database, the keys and the home would do after an edit."""
    house.sql(f"TRUNCATE {SEAL}, snapshots")
    for path in house.context.folder.rglob("*.note"):
        path.unlink()
    house.casino.rebuild()
    house.casino.checkpoint()


def as_auditor(house, tmp_path):
    with psycopg.connect(house.database_url, autocommit=True) as connection:
        role = schemas.role_name(connection, house.context.database.schema, "auditor")
    url = make_conninfo(house.database_url, options=f"-c role={role}")
    (tmp_path / "venue.key").write_text(house.casino.public_key())
    (tmp_path / "kept.note").write_text(house.note)
    given = ("--key", tmp_path / "venue.key", "--checkpoint", tmp_path / "kept.note")
    return {"CROUPIER_DATABASE_URL": url, "CROUPIER_HOME": str(tmp_path / "none")}, given


def test_an_honest_venue_verifies_and_verifying_writes_nothing(played):
    before = played.sql("SELECT count(*) FROM events")[0][0]

    result = played.casino.verify(checkpoints=[played.note])

    assert (result["ok"], result["events"], result["unchecked"]) == (True, before, [])
    assert result["sealed"] == result["position"]
    assert played.sql("SELECT count(*) FROM events") == [(before,)]


def test_events_after_the_last_checkpoint_are_checked_and_said_to_be_unsealed(played):
    played.deal()
    result = played.casino.verify()
    assert result["ok"]
    assert [item["code"] for item in result["unchecked"]] == ["unsealed"]


def test_an_edited_event_is_named(played):
    edited = rewrite(played, "table.bet_placed", nth=3, retag=False, amount=1)
    ran = croupier(played.environment(), "verify", expect=1)
    assert f"The first bad event is {edited}." in ran.out
    assert "altered, moved or forged" in ran.out


def test_an_edited_first_event_is_named(played):
    edited = rewrite(played, "venue.created", retag=False, retention_years=0)
    assert f"event {edited} " in croupier(played.environment(), "verify", expect=1).err


@pytest.mark.slow
@pytest.mark.parametrize(
    "topic", ["table.card_dealt", "receipt.command_answered", "access.recorded"]
)
def test_a_deleted_event_is_named(played, topic):
    deleted = position(played, topic, 4)
    played.sql("DELETE FROM events WHERE notification_id = %s", (deleted,))
    fault = first_fault(played)
    assert (fault["event"], fault["code"]) == (deleted, "not_as_sealed")


def test_a_forged_event_is_named(played):
    [(forged,)] = played.sql(
        "INSERT INTO events (originator_id, originator_version, topic, state)"
        " SELECT originator_id, (SELECT max(originator_version) + 1 FROM events"
        "   WHERE originator_id = 'account:C1'), topic, state"
        " FROM events WHERE topic = 'account.deposited' LIMIT 1 RETURNING notification_id"
    )
    fault = first_fault(played)
    assert (fault["event"], fault["code"]) == (forged, "bad_tag")


@pytest.mark.parametrize("what", ["state", "notification_id"])
def test_two_swapped_events_are_caught_at_the_first(played, what):
    one, other = (position(played, "table.card_dealt", nth) for nth in (8, 9))
    if what == "state":
        played.sql(
            "UPDATE events e SET state = o.state, tag = o.tag FROM events o"
            " WHERE e.notification_id IN (%(a)s, %(b)s)"
            " AND o.notification_id = %(a)s + %(b)s - e.notification_id",
            {"a": one, "b": other},
        )
    else:
        for old, new in ((one, 0), (other, one), (0, other)):
            played.sql(f"UPDATE events SET notification_id = {new} WHERE notification_id = {old}")
    assert first_fault(played)["event"] == one


def test_a_cut_tail_is_caught_even_when_the_seal_and_projections_are_cut_to_match(played):
    cut = position(played, "receipt.command_answered", -2)
    played.sql("DELETE FROM events WHERE notification_id > %s", (cut,))
    assert "log_cut" in codes(played)

    played.sql(f"TRUNCATE {SEAL}, snapshots")
    played.casino.rebuild()
    assert codes(played) == {"log_cut"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE transfer_rows SET amount = amount + 1 WHERE kind = 'deposit'",
        "DELETE FROM wager_rows WHERE place = 2",
        "UPDATE opening_rows SET dealer = 'S9' WHERE number = 4",
        "INSERT INTO access_rows SELECT 99999, time, gaming_day, actor, activity, subject"
        " FROM access_rows LIMIT 1",
    ],
)
def test_an_edited_projection_is_caught_and_a_rebuild_mends_it(played, edit):
    played.sql(edit)
    assert codes(played) == {"wrong_projection"}
    played.casino.rebuild()
    assert played.casino.verify()["ok"]


def test_rows_added_to_a_projection_that_should_be_empty_are_caught_in_any_batch(
    played, monkeypatch
):
    monkeypatch.setattr(snapshot, "_BATCH", 40)
    events = [-5, 80, 81, 200, 99999]
    played.sql(
        "INSERT INTO marker_list_rows SELECT unnest(%s::bigint[]), 'C1', 'M1'",
        (events,),
    )
    findings = played.casino.verify()["findings"]
    assert [(one["event"], one["code"]) for one in findings] == [
        (event, "wrong_projection") for event in events
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "code"),
    [
        ("UPDATE texts SET content = replace(content, 'customer', 'other')", "text_altered"),
        ("UPDATE texts SET content = 'Routine' WHERE kind = 'reason'", "text_altered"),
        ("UPDATE texts SET subject = 'C2' WHERE subject = 'C1'", "text_altered"),
        ("DELETE FROM texts WHERE subject = 'C1'", "text_missing"),
        (
            "INSERT INTO texts (hash, salt, kind, subject, content)"
            " VALUES ('abc123', '', 'note', 'D1', 'Planted')",
            "text_unnamed",
        ),
    ],
)
def test_an_edited_name_or_reason_is_caught(played, edit, code):
    played.sql(edit)
    assert codes(played) == {code}


def test_history_rewritten_with_the_real_keys_fails_against_an_earlier_checkpoint(played):
    rewrite(played, "account.deposited", reference="another-slip")
    cover_up(played)

    assert played.casino.verify()["ok"]
    assert codes(played, checkpoints=[played.note]) == {"history_rewritten"}


def test_recording_a_loss_does_not_excuse_a_rewrite_to_the_holder_of_a_checkpoint(played):
    rewrite(played, "account.deposited", reference="another-slip")
    cover_up(played)
    played.administrator.do(c.RecordLoss(reason="A disk failed", checkpoint=played.note))
    played.casino.checkpoint()

    assert "THE RECORD HAS A BREAK" in croupier(played.environment(), "verify").out
    assert "loss has since been" in first_fault(played, checkpoints=[played.note])["message"]


def test_a_well_tagged_and_sealed_event_that_pays_the_wrong_amount_is_named(played):
    wrong = rewrite(played, "table.winnings_paid", nth=2, amount=7777)
    cover_up(played)
    fault = first_fault(played)
    assert fault["event"] == wrong
    assert "77.77" in fault["message"]


def test_a_card_that_the_shoe_did_not_hold_is_caught_without_telling_a_live_shoes_order(played):
    [(body,)] = played.sql(
        "SELECT state FROM events WHERE topic = 'table.card_burned'"
        " AND encode(state, 'escape') LIKE '%%\"shoe\":2,\"position\":1,%%'"
    )
    true = json.loads(body)["data"]["card"]
    burns = played.sql("SELECT state FROM events WHERE topic = 'table.card_burned' ORDER BY 1")
    other = true[0] + ("s" if true[1] != "s" else "h")
    wrong = rewrite(played, "table.card_burned", nth=burns.index((body,)), card=other)
    cover_up(played)

    fault = first_fault(played)
    assert (fault["event"], fault["code"]) == (wrong, "wrong_card")
    assert true not in fault["message"]


def test_a_revealed_seed_that_was_not_committed_to_is_caught(played):
    wrong = rewrite(played, "table.shoe_retired", seed="00" * 32)
    cover_up(played)
    fault = first_fault(played)
    assert (fault["event"], fault["code"]) == (wrong, "wrong_seed")


def test_a_bank_that_is_told_another_amount_than_its_table_posted_is_caught(played):
    wrong = rewrite(played, "bank.moved", nth=3, change=1)
    cover_up(played)
    fault = first_fault(played)
    assert (fault["event"], fault["code"]) == (wrong, "mirror")


def test_an_auditor_with_the_public_key_verifies_and_is_told_what_went_unchecked(played, tmp_path):
    auditor, given = as_auditor(played, tmp_path)
    result = croupier(auditor, "verify", *given, "--format", "json").json
    assert {item["code"] for item in result["unchecked"]} == {"tags", "identities", "live_shoes"}

    edited = rewrite(played, "account.deposited", retag=False, reference="another-slip")
    assert f"first bad event is {edited}." in croupier(auditor, "verify", *given, expect=1).out


def test_a_checkpoint_or_key_of_another_venue_is_bad_input(played, tmp_path):
    with House(played.database_url, tmp_path / "other", name="other") as other:
        note, key = other.casino.checkpoint(), other.casino.public_key()
    for given in ({"checkpoints": [note]}, {"public_key": key}):
        with pytest.raises(BadInput, match="other_venue"):
            played.casino.verify(**given)


@pytest.mark.slow
def test_two_processes_find_just_what_one_does(played, monkeypatch):
    rewrite(played, "table.winnings_paid", nth=2, amount=7777)
    deleted = position(played, "table.card_dealt", 40)
    played.sql("DELETE FROM events WHERE notification_id = %s", (deleted,))
    alone = played.casino.verify()

    monkeypatch.setattr(workers, "WORTH_A_PROCESS", 0)

    assert played.casino.verify() == alone
    assert {"against_rules", "not_as_sealed"} <= {item["code"] for item in alone["findings"]}
    with ThreadPoolExecutor() as thread:  # From there, neither half is checked in this process.
        assert thread.submit(played.casino.verify).result() == alone
        (played.context.keys.folder / "shoe-1.key").unlink()
        with pytest.raises(Unavailable, match="key_missing"):
            thread.submit(played.casino.verify).result()
