"""Guests, physical shoes, markers, mispays and corrections, where one meets another."""

import pytest

from croupier.application import commands as c
from croupier.application.proof.day_packs import reading
from croupier.application.proof.day_packs.check import check_day_packs, open_day_packs
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.evidence.export import export
from croupier.application.replay.dossier import gather
from croupier.application.replay.story import tell
from croupier.application.writing.unit_of_work import UnitOfWork
from croupier.domain.refusal import Refusal
from croupier.domain.venue.controls import Controls
from support import credit
from support.audited import DAY, NEXT, count, morning, open_physical, sign
from support.guests import BANKER_WINS, WHY, at_cage, balances, corrected, guest, identify, stand
from support.land_day import open_untracked
from support.physical_banked import all_stand

COUP = "T1-1-1"
#: By game: cards with which the punter beats the banker, 7 to 6.
PUNTER_WINS = {"chemin_de_fer": "7s 6h Ks Kh", "banque": "7s 7d 6h Ks Kd Kh"}


@pytest.fixture
def house(controlled):
    return controlled


def guest_banks(house, game):
    """G1 banks 200.00 of their 1,000.00 against C2, who stakes 100.00 and wins."""
    rules = {"seats_by_lot": False} if game == "chemin_de_fer" else {}
    house.open_table(game=game, preset="casino", shoe="physical", **rules)
    guest(house, "1000", seat=1)
    house.customer()
    house.seat(customer=house.customer("1000.00"), seat=2)
    house.dealer.do(c.OfferBank(table="T1"))
    if game == "banque":
        house.dealer.do(c.Bid(table="T1", customer="G1", amount="200.00"))
        house.dealer.do(c.CloseAuction(table="T1"))
    else:
        house.dealer.do(c.TakeBank(table="T1", customer="G1", amount="200.00"))
    house.new_shoe()
    all_stand(house, PUNTER_WINS[game])


def mispay(house, command, who, **fields):
    house.agreed(house.supervisor.do(command(coup=COUP, customer=who, **fields)))


def audit(house, folder):
    """Sign both days. Their packs pass, alone and together, and say what the venue says."""
    casino, paths = house.casino, [folder / f"{day}.zip" for day in (DAY, NEXT)]
    key = casino.public_key()
    house.clock.advance(days=1)
    for day, path in zip((DAY, NEXT), paths, strict=True):
        sign(house, day)
        with path.open("wb") as out:
            casino.day_pack(day, out)
        assert check_day_packs([path], key)["findings"] == []
    assert casino.verify()["findings"] == []
    assert check_pack(export(house.context, COUP), key)["findings"] == []
    with open_day_packs(paths, key) as packs:
        assert list(reading.ledger(packs)) == list(casino.report("ledger", until=NEXT))
        assert reading.replay(packs, COUP) == tell(gather(house.context, COUP), {})


@pytest.mark.slow
@pytest.mark.parametrize("game", PUNTER_WINS)
def test_a_guest_banks_overpays_and_leaves_and_it_is_put_right_next_day(house, game, tmp_path):
    guest_banks(house, game)
    mispay(house, c.RecordMispay, "C2", paid="130")
    assert house.stack("C2") == "1130.00"
    stand(house, "G1")
    assert balances(house)["chips:outstanding"] == "870.00"
    morning(house)

    mispay(house, c.PutMispayRight, "C2")

    assert (house.stack("C2"), balances(house)["chips:outstanding"]) == ("1100.00", "900.00")
    audit(house, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("game", PUNTER_WINS)
def test_a_void_of_a_guests_bank_waits_for_the_mispay_and_can_be_undone(house, game, tmp_path):
    guest_banks(house, game)
    mispay(house, c.RecordMispay, "C2", paid="70")
    with pytest.raises(Refusal, match="mispay_stands"):
        corrected(house, c.RequestVoid, coup=COUP)
    mispay(house, c.TakeBackMispay, "C2", **WHY)
    house.supervisor.do(c.CloseTable(table="T1"))
    before = balances(house)
    void = corrected(house, c.RequestVoid, coup=COUP)["correction"]
    assert balances(house)["chips:outstanding"] == "1000.00"
    morning(house)

    corrected(house, c.RequestUndo, correction=void)

    assert balances(house) == before
    audit(house, tmp_path)


@pytest.mark.slow
def test_a_resettlement_of_guests_stakes_is_undone_after_one_is_identified(house, tmp_path):
    open_physical(house, opener="10000.00")
    loser, winner = guest(house), guest(house)
    house.bet(loser, "player", "100")
    house.bet(winner, "banker", "200")
    house.deal(cards=BANKER_WINS)
    stand(house, loser)
    before = balances(house)
    asked = corrected(house, c.RequestResettlement, coup=COUP, position=1, card="6h")
    assert balances(house)["chips:outstanding"] == "310.00"
    identify(house, winner, house.customer(None))
    morning(house)

    corrected(house, c.RequestUndo, correction=asked["correction"])

    assert balances(house) == before
    mispay(house, c.RecordMispay, loser, paid="0")
    audit(house, tmp_path)


@pytest.mark.slow
def test_a_table_that_tracks_no_bets_takes_guests_and_markers_but_no_mispay(house, tmp_path):
    open_untracked(house, "T1")
    visitor, customer = guest(house, "700"), credit.borrower(house, "5000.00")
    house.dealer.do(c.Sit(table="T1", customer=customer))
    for amount in ("1500.00", "300.00"):
        credit.issue(house, customer, amount, "T1")
    credit.agree(house, c.ReverseMarker, customer=customer, marker="M2")
    house.deal(cards=BANKER_WINS)
    with pytest.raises(Refusal):
        mispay(house, c.RecordMispay, visitor, paid="10")
    house.supervisor.do(c.CloseTable(table="T1"))
    at_cage(house, c.RedeemChips, visitor, "200")
    count(house, closer="19300.00", drop="2200.00")
    morning(house)
    credit.repay(house, customer, "M1", "500.00", "chips")

    audit(house, tmp_path)

    assert house.casino.day(DAY)["figures"]["revenue"] == "1500.00"
    left = balances(house)
    assert left[f"marker:{customer}"] == "-1000.00"
    assert not {"chips:outstanding", "drop:T1"} & left.keys()


def test_a_tables_feed_tells_turned_faces_and_keeps_a_guests_cash_from_others(house):
    guest_banks(house, "chemin_de_fer")

    events = house.as_customer("C2").table_events("T1")

    turned = [event["data"]["cards"] for event in events if event["name"] == "table.hand_turned"]
    assert sorted(turned) == [["6h", "Kh"], ["7s", "Ks"]]
    assert not any("cash" in event["name"] for event in events)


def ask_for_a_write_off(house):
    """Returns its approval, for the coup's own supervisor to try."""
    open_physical(house, opener="10000.00")
    house.bet(guest(house), "player", "100")
    house.deal(cards=BANKER_WINS)
    mispay(house, c.RecordMispay, "G1", paid="0")
    other = house.casino.sign_in(house.hire("supervisor"))
    morning(house)
    asked = other.do(c.WriteOffMispay(coup=COUP, customer="G1", **WHY))
    return c.Approve(correction=asked["correction"])


@pytest.mark.slow
def test_a_coups_own_supervisor_cannot_approve_its_mispay(house, tmp_path):
    approval = ask_for_a_write_off(house)
    with pytest.raises(Refusal, match="own_coup"):
        house.supervisor.do(approval)
    house.compliance.do(approval)
    audit(house, tmp_path)


def test_verify_finds_a_mispay_approved_by_the_coups_own_supervisor(house, monkeypatch):
    approval = ask_for_a_write_off(house)
    with monkeypatch.context() as dishonest:
        dishonest.setattr(UnitOfWork, "controls", Controls())
        house.supervisor.do(approval)

    (finding,) = house.casino.verify()["findings"]

    assert f"dealt or supervised {COUP}" in finding["message"]


def test_the_steps_for_a_dealing_error_are_offered_when_they_would_be_taken(house):
    def offered(session):
        names = {"shoe.overdraw", "shoe.take-back-overdraw", "coup.flag-result"}
        return names & {option["command"] for option in session.allowed("T1")}

    house.open_table(shoe="physical", burn=False, card_too_many="opens_next_coup")
    house.new_shoe()
    assert offered(house.supervisor) == {"shoe.overdraw"}
    house.dealer.do(c.CloseBets(coup=COUP))
    assert offered(house.dealer) == {"coup.flag-result"}
    for card in BANKER_WINS.split():
        house.dealer.do(c.SubmitCard(coup=COUP, card=card))
    house.dealer.do(c.RecordOverdraw(table="T1"))

    assert offered(house.dealer) == {"shoe.overdraw", "coup.flag-result"}
    assert offered(house.supervisor) - offered(house.dealer) == {"shoe.take-back-overdraw"}
