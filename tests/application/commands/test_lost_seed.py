"""A shoe whose seed cannot be opened is abandoned, openly, and its stakes return."""

import secrets

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.domain.cards import total
from croupier.domain.shuffle import dealing_order
from croupier.domain.table.state import Table
from croupier.infrastructure.crypto.keys import MissingKey
from support.cli import croupier

COUP = "T1-1-1"
WAYS_OUT = {
    "retire": c.RetireShoe(table="T1", reason="Seed lost"),
    "void": c.VoidCoup(coup=COUP, reason="Seed lost"),
    "close": c.CloseTable(table="T1"),
}


def cut_without_a_natural(house):
    shoe = house.context.aggregates.load(Table, "T1").shoe
    order = dealing_order(house.context.seeds.open("T1", 1, shoe.sealed_seed), shoe.decks, 0)
    for cut in range(1, 200):
        pairs = [(order[at], order[at + gap]) for gap in (2, 3) for at in range(cut, cut + gap)]
        if all(total(pair) < 8 for pair in pairs):
            return cut
    raise AssertionError("every cut gives a natural")


def deal_face_down(house, game):
    """C1 and C2 each have 1,000.00 at the table, and one has a stake in a coup that is dealt."""
    rules = {"customer_holds_shoe": True} if game == "punto_banco" else {}
    house.open_table(game=game, **rules)
    first, second = house.seat(), house.seat()
    if game == "banque":
        house.dealer.do(c.OfferBank(table="T1"))
        house.dealer.do(c.Bid(table="T1", customer=first, amount="500"))
        house.dealer.do(c.CloseAuction(table="T1"))
    house.dealer.do(c.Shuffle(table="T1"))
    house.dealer.do(c.Cut(table="T1", cards=cut_without_a_natural(house)))
    if game == "chemin_de_fer":
        if house.dealer.do(c.OfferBank(table="T1"))["turn"]["customer"] == second:
            first, second = second, first
        house.dealer.do(c.TakeBank(table="T1", customer=first, amount="500"))
    spot = "player" if game == "punto_banco" else "punter"
    if game == "banque":
        seats = {one["customer"]: one["seat"] for one in house.casino.table("T1")["customers"]}
        spot = "right" if seats[second] <= 5 else "left"
    house.bet(second, spot, "50")
    assert "ended" not in house.dealer.do(c.Deal(coup=COUP))


def lose_key(house):
    path = house.context.keys.folder / "shoe-1.key"
    key = path.read_text()
    path.unlink()
    croupier(house.environment(), "keys", "rotate", "shoe", "--lost", "1")
    return path, key


def verified(casino):
    result = casino.verify()
    assert result["findings"] == []
    [note] = [note["message"] for note in result["notes"] if note["code"] == "seed_lost"]
    return note


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS_OUT)
@pytest.mark.parametrize("game", ["punto_banco", "chemin_de_fer", "banque"])
def test_with_cards_face_down_the_stakes_return_and_every_record_says_so(house, game, way):
    deal_face_down(house, game)
    lose_key(house)
    with house.reopen() as casino:
        assert [found["code"] for found in casino.verify()["findings"]] == ["wrong_seed"]
        supervisor = casino.sign_in(house.tokens["supervisor"])
        supervisor.do(WAYS_OUT[way])
        if way != "close":
            supervisor.do(WAYS_OUT["close"])

        assert [casino.account(name)["balance"] for name in ("C1", "C2")] == ["10000.00"] * 2
        assert "abandoned shoe T1-1" in verified(casino)
        story = casino.replay(COUP)
        assert (story["status"], story["shuffle"]) == ("void", "seed_lost")
        assert story["differences"] == []
        assert casino.shoe("T1-1")["shuffle"]["status"] == "seed_lost"
        checked = check_pack(casino.evidence(COUP), casino.public_key())
        assert checked["findings"] == []


def test_a_seed_sealed_under_a_wrong_key_does_not_stop_a_loss_being_recorded(house, monkeypatch):
    house.open_table()
    keys, key = house.context.keys, house.context.keys.key
    with monkeypatch.context() as patch:
        wrong = secrets.token_bytes(32)
        patch.setattr(keys, "key", lambda name, at: wrong if name == "shoe" else key(name, at))
        house.new_shoe()
    house.bet(house.seat(), "banker", "50")
    [(kept,)] = house.sql("SELECT max(event) FROM records")
    house.cashier.do(c.Deposit(customer="C1", amount="1", tender="cash", reference="lost"))
    house.casino.checkpoint()
    house.sql("TRUNCATE seal_leaves, seal_nodes, seal_checkpoints, snapshots")
    house.sql("DELETE FROM events WHERE notification_id > %s", (kept,))

    with house.reopen() as casino:
        answer = casino.sign_in(house.tokens["administrator"]).do(c.RecordLoss(reason="Restored"))
        assert (answer["coups_voided"], answer["shoes_retired"]) == ([COUP], ["T1-1"])
        assert casino.table("T1")["customers"][0]["stack"] == "1000.00"
        casino.sign_in(house.tokens["dealer"]).do(c.Shuffle(table="T1"))
        assert "cannot be proved" in verified(casino)


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS_OUT)
def test_a_key_that_is_only_hidden_or_wrong_abandons_nothing(house, way):
    deal_face_down(house, "chemin_de_fer")
    path = house.context.keys.folder / "shoe-1.key"
    for spoil in (path.unlink, lambda: path.write_text(secrets.token_hex(32))):
        spoil()
        with house.reopen() as casino, pytest.raises((MissingKey, Refusal), match="key_|in_play"):
            casino.sign_in(house.tokens["supervisor"]).do(WAYS_OUT[way])
    assert house.casino.shoe("T1-1")["shuffle"]["status"] == "live"


def test_a_key_that_is_here_cannot_be_declared_lost(house):
    with pytest.raises(Refusal, match="key_not_lost"):
        house.context.keys.declare_lost(1)


def test_nobody_can_miss_it_and_a_key_that_turns_up_is_reported(house):
    deal_face_down(house, "chemin_de_fer")
    path, key = lose_key(house)
    with house.reopen() as casino:
        casino.sign_in(house.tokens["supervisor"]).do(WAYS_OUT["retire"])
    assert "CANNOT BE PROVED" in croupier(house.environment(), "verify").out.splitlines()[0]
    assert "shuffle cannot be proved" in croupier(house.environment(), "replay", COUP).out
    with house.reopen(keyless=True) as outsider:
        assert "cannot be proved" in verified(outsider)
    path.write_text(key)
    assert "DOES open the seed" in verified(house.casino)
