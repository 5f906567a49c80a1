"""What each released format stored still opens, and what it promised still holds."""

import json

import pytest
from formats.frozen import end_every_day, expected_of, narrowed, staff_tokens, verified

from croupier.application import commands as c
from croupier.application.proof.day_packs import reading
from croupier.application.proof.day_packs.check import open_day_packs
from support.cli import croupier
from support.surface import breaks, reply_shapes, surface_of

#: The kinds of alert that a format's release did not have. Every other row is compared.
LATER_ALERTS = {
    "1": (
        "structuring",
        "pass_through",
        "opposed_pair",
        "one_way_losses",
        "dealer_win",
        "favouring_mispays",
    ),
}


@pytest.mark.slow
def test_the_dump_verifies_and_reports_the_same_before_and_after_a_rebuild(casino, frozen):
    expected, later = expected_of(frozen), LATER_ALERTS.get(frozen.name, ())
    assert len(expected["reports"]["ledger"]) > 1000
    assert set(expected["replies"]) <= set(reply_shapes(casino))
    for _ in range(2):
        assert verified(casino, frozen)
        assert narrowed(list(casino.coups()), expected["coups"]) == expected["coups"]
        for name, rows in expected["reports"].items():
            found = [row for row in casino.report(name) if row.get("kind") not in later]
            assert narrowed(found, rows) == rows, name
        casino.rebuild()


@pytest.mark.slow
def test_the_dumps_past_days_end_and_each_verifies_by_itself(casino, frozen):
    signed = {one["day"] for one in casino.days() if one["status"] == "signed"}

    played = end_every_day(casino)

    assert len(played) > 1
    for day, events in played.items():
        result = casino.verify(day=day)
        assert (result["findings"], result["first_day"], result["events"]) == ([], day, events)
        assert casino.day(day)["status"] == ("signed" if day in signed else "ended")
    assert verified(casino, frozen)


@pytest.mark.slow
def test_the_dump_plays_on_from_cards_that_lay_face_down(casino, frozen, monkeypatch):
    table, staff = casino.table("LIVE"), staff_tokens(casino, monkeypatch)
    supervisor, guest = casino.sign_in(staff["supervisor"]), table["customers"][0]["customer"]
    bet = c.PlaceBet(coup="LIVE-1-2", customer=guest, spot="player", amount="20")

    again = supervisor.do(bet, key="before the dump")
    assert again["stack"] == "480.00"
    new = supervisor.do(c.BuyIn(table="LIVE", customer=guest, amount="1"))
    assert again.keys() <= new.keys()
    while "ended" not in supervisor.do(c.ShowCards(coup="LIVE-1-2")):
        pass
    supervisor.do(c.PlaceBet(coup="LIVE-1-3", customer=guest, spot="banker", amount="20"))
    supervisor.do(c.CloseTable(table="LIVE"))

    story = casino.replay("LIVE-1-2")
    assert (story["same_result"], story["shuffle"]) == (True, "proved")
    assert casino.checkpoint() != (frozen / "venue.note").read_text("utf-8")
    assert verified(casino, frozen)


def test_the_evidence_pack_still_verifies(frozen):
    ran = croupier({}, "evidence", "verify", frozen / "pack.zip", "--key", frozen / "venue.key")
    assert "simulation" in ran.out.lower()


def test_events_routes_views_flags_and_calls_change_only_by_addition(house, frozen):
    now = json.loads(json.dumps(surface_of(house.casino)))
    snapshots = {path.stem: json.loads(path.read_text("utf-8")) for path in frozen.glob("*.json")}
    assert {"events", "openapi", "names"} <= snapshots.keys()
    for name, then in snapshots.items():
        assert list(breaks(then, now[name], name)) == []
    # Two classes of one name are told apart by their modules, which are not to be promised.
    assert [name for name in now["openapi"]["components"]["schemas"] if "__" in name] == []


@pytest.mark.slow
def test_the_dumps_days_pass_as_a_pack_and_give_its_ledger(casino, frozen, tmp_path):
    played = end_every_day(casino)
    with (path := tmp_path / "days.zip").open("wb") as out:
        casino.day_pack(min(played), out, until=max(played))

    with open_day_packs([path], (frozen / "venue.key").read_text("utf-8")) as packs:
        assert (packs.view()["findings"], packs.view()["events"]) == ([], sum(played.values()))
        assert list(reading.ledger(packs)) == list(casino.report("ledger"))
