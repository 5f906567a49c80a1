"""Whoever reads the database learns no card before the table does, and no token."""

import base64
import json
import re
import subprocess

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.writing import cache
from croupier.domain.cards import DECK
from croupier.domain.shuffle import dealing_order
from croupier.domain.table.state import Table
from croupier.infrastructure.crypto.keys import MissingKey
from croupier.infrastructure.local_cluster.binaries import find_binaries
from support.house import House

CARD = re.compile(rf"""(?<=["\t ,\[])(?:{"|".join(DECK)})(?=["\t ,\]\n])""")


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    """The full-size game with one deck, so that a face names its card. Four lie face down."""
    with (
        House(new_database(), tmp_path_factory.mktemp("home")) as house,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(cache, "SNAPSHOT_INTERVAL", 1)
        house.open_table(preset="full", decks=1)
        house.new_shoe()
        holder = house.seat(customer=house.customer(full_name="Simulated Quillon"))
        house.tokens["holder"] = house.cashier.do(c.IssueCustomerToken(customer=holder))["token"]
        house.bet(holder, "banker", "100.00")
        house.deal()
        house.bet(holder, "player", "100.00")
        house.last_answer = house.dealer.do(c.Deal(coup=house.coup()))
        house.held = house.casino.sign_in(house.tokens["holder"]).look("T1")
        house.cashier.do(c.Deposit(customer=holder, amount="1", tender="cash", reference="r"))
        house.context.follower.catch_up()
        yield house


@pytest.fixture(scope="module")
def dump(house):
    """pg_dump's output, followed by the bytes of every bytea value in it."""
    command = [find_binaries() / "pg_dump", "--dbname", house.database_url]
    text = subprocess.run(command, check=True, capture_output=True, timeout=60).stdout.decode()
    values = [bytes.fromhex(value) for value in re.findall(r"\\\\x([0-9a-f]+)", text)]
    return "\n".join([text, *(value.decode("latin-1") for value in values)])


@pytest.fixture(scope="module")
def table(house):
    return house.context.aggregates.load(Table, "T1")


@pytest.fixture(scope="module")
def seed(house, table):
    return house.context.seeds.open("T1", 1, table.shoe.sealed_seed)


def encodings(secret):
    yield from (secret.decode("latin-1"), secret.hex(), secret.hex().upper())
    yield from (str(int.from_bytes(secret)), base64.b32encode(secret).decode()[:40])
    yield from (str(list(secret))[1:-1], ",".join(map(str, secret)))
    for start in range(3):
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            yield encode(secret[start : start + 27]).decode()


def test_a_dump_in_mid_shoe_holds_no_seed_or_key_in_any_encoding(house, dump, table, seed):
    keys = [bytes.fromhex(path.read_text()) for path in house.context.keys.folder.iterdir()]
    assert table.shoe.commitment in dump
    assert [form for secret in (seed, *keys) for form in encodings(secret) if form in dump] == []


def test_a_dump_in_mid_shoe_holds_only_the_cards_that_were_shown(house, dump, table, seed):
    order = dealing_order(seed, 1, table.shoe.cut)
    face_down = [dealt.position for dealt in table.coup.face_down]
    hidden = set(order[face_down[0] - 1 :])
    first_coup = house.sql("SELECT cards FROM coups WHERE number = 1")[0][0]

    assert len(face_down) == 4 and set(house.held["hands"]["player"]) <= hidden
    assert house.context.aggregates.start(Table, "T1").coup.face_down
    assert {card["card"] for card in first_coup} <= set(CARD.findall(dump))
    assert not hidden & set(CARD.findall(dump))
    assert not CARD.findall(json.dumps([house.last_answer, house.casino.table("T1")]))


def test_a_dump_holds_no_token(house, dump):
    for token in house.tokens.values():
        secret = token.rpartition(".")[2]
        assert secret not in dump
        assert not any(form in dump for form in encodings(base64.urlsafe_b64decode(secret + "=")))


def test_a_name_is_stored_once_and_outside_the_log(house, dump):
    assert dump.count("Quillon") == 1
    assert house.sql("SELECT kind FROM texts WHERE content ~ 'Quillon'") == [("identity",)]


def test_only_the_holder_looks_at_face_down_cards(house):
    with pytest.raises(Refusal, match="not_the_holder"):
        house.dealer.look("T1")


@pytest.mark.parametrize("place", [("T2", 1), ("T1", 2)])
def test_a_sealed_seed_opens_only_for_its_own_table_and_shoe(house, table, place):
    with pytest.raises(MissingKey):
        house.context.seeds.open(*place, table.shoe.sealed_seed)
