"""A day with guests is judged alike in the whole log, by itself, and in its pack."""

import pytest

from croupier.application import commands as c
from croupier.application import guests
from croupier.application.commands import chips
from croupier.application.proof.day_packs.check import check_day_packs
from croupier.domain import ledger
from croupier.domain.days.closing_state import ClosingState
from croupier.domain.guests import cage
from support.audited import NEXT
from support.guests import PLAYER_WINS, WHY, at_cage, corrected, drop, guest, identify, stand


def honest(house, patch):
    house.bet("G1", "player", "100")
    corrected(house, c.RequestVoid, coup=house.deal(cards=PLAYER_WINS))
    corrected(house, c.RequestReversal, transfer="cage.G2.2")
    corrected(house, c.RequestReversal, transfer=drop(house, "G1", "9"))
    identify(house, "G1", "C1")
    house.compliance.do(c.EraseDescription(guest="G1"))
    house.compliance.do(c.Exclude(customer="C1", **WHY))
    at_cage(house, c.RedeemChips, "G1", "500")
    stand(house, "C2")


def playing_on(house, patch):
    house.compliance.do(c.Exclude(customer="C1", **WHY))
    patch.setattr(guests, "take_from_table", lambda work, guest: None)
    identify(house, "G1", "C1")


def selling_to_someone_excluded(house, patch):
    house.compliance.do(c.Exclude(customer="C1", **WHY))
    identify(house, "G2", "C1")
    patch.setattr(chips, "_require_may_buy", lambda work, patron: None)
    at_cage(house, c.SellChips, "G2", "5")


def paying_someone_held(house, patch):
    house.compliance.do(c.PlaceHold(customer="C1", **WHY))
    patch.setattr(cage, "require_may_be_paid", lambda account, money: None)
    at_cage(house, c.RedeemChips, "C1", "5")


def paying_from_elsewhere(house, patch):
    patch.setattr(ledger, "CHIPS", ledger.VAULT)
    at_cage(house, c.RedeemChips, "G2", "5")


def seating_off_the_record(house, patch):
    patch.setattr(guests, "note_seating", lambda work, guest, table: None)
    house.dealer.do(c.Sit(table="T1", customer="G2"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("act", "finding"),
    [
        (honest, None),
        (playing_on, "and plays on"),
        (selling_to_someone_excluded, "C1 was excluded"),
        (paying_someone_held, "on hold"),
        (paying_from_elsewhere, "not what the rules give"),
        (seating_off_the_record, "does not have them come"),
    ],
)
def test_the_second_day_is_judged_alike(controlled, monkeypatch, tmp_path, act, finding):
    house = controlled
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.customer(full_name="Simulated first", birth_date="1961-02-03")
    house.dealer.do(c.Sit(table="T1", customer=house.customer()))
    drop(house, "C2", "30")
    house.bet(guest(house, description="Green scarf"), "player", "100")
    house.deal(cards=PLAYER_WINS)
    at_cage(house, c.RedeemChips, None, "25")
    house.clock.advance(days=1)
    with monkeypatch.context() as patch:
        act(house, patch)
    house.clock.advance(days=1)
    house.customer()
    house.casino.end_days()
    house.casino.checkpoint()
    with (pack := tmp_path / "day.zip").open("wb") as out:
        house.auditor.day_pack(NEXT, out)

    in_pack = check_day_packs([pack], house.casino.public_key())
    for result in (house.casino.verify(), house.casino.verify(day=NEXT), in_pack):
        messages = [one["message"] for one in result["findings"]]
        assert any(finding in one for one in messages) if finding else messages == []


def test_guests_who_have_gone_leave_nothing_in_the_closing_state(house):
    house.open_table()
    for _ in range(3):
        stand(house, name := guest(house))
        at_cage(house, c.RedeemChips, name, "400")
    state = ClosingState()
    for stream in ("table:T1", "guest:G1", "guest:G2", "guest:G3"):
        for recorded in house.events(stream):
            state.fold(recorded)
    assert list(state.streams) == ["table:T1"]
    assert b"G1" not in state.encode()
