"""Evidence packs: what they hold, and that each kind of forgery fails its check."""

import json
import re
from base64 import b64decode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from croupier.application import BadInput, NotFound, Refusal
from croupier.application import commands as c
from croupier.application.proof import sealing
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.evidence.export import export
from croupier.application.simulation.demo import play_demo
from croupier.domain import shuffle
from croupier.domain.games.presets import PRESETS
from croupier.infrastructure.crypto.checkpoints import Checkpoint, Signer, parse_note
from croupier.infrastructure.settings import Settings
from support.coup_packs import correct, events_of, files_of, signed_again, zipped
from support.house import House
from support.tamper import rewrite


def page_of(data):
    """The page's words, without its markup."""
    page = files_of(data)["coup.html"].decode()
    return " ".join(re.sub(r"<[^>]*>", " ", page.partition("<body>")[2]).split())


def check(house, data, kept=None):
    return check_pack(data, house.casino.public_key(), kept)


@pytest.fixture(scope="module")
def venue(new_database, tmp_path_factory):
    """T1 has a retired shoe of three coups, with a fill before the second and a late bet on it."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        house.open_table()
        house.new_shoe()
        house.seat(customer=house.customer(full_name="Simulated Zebedee"))
        house.early = house.casino.checkpoint()
        for _ in range(3):
            house.bet("C1", "banker", "20.00")
            house.bet("C1", "player", "50.00")
            house.bet("C1", "tie", "5.00")
            house.deal()
            house.supervisor.do(c.Fill(table="T1", amount="500.00", reference=house.slip()))
        with pytest.raises(Refusal, match="betting_closed"):
            house.dealer.do(c.PlaceBet(coup="T1-1-2", customer="C1", spot="tie", amount="7.00"))
        house.supervisor.do(c.RetireShoe(table="T1", reason="A private reason"))
        house.pack = export(house.context, "t1-1-2")
        yield house


@pytest.fixture
def pit(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.seat()
    return house


def test_a_pack_proves_its_coup_and_says_that_the_venue_is_a_simulation(venue):
    result = check(venue, venue.pack)

    assert (result["ok"], result["findings"]) == (True, [])
    assert (result["coup"], result["venue"], result["simulation"]) == ("T1-1-2", "test", True)
    assert result["record"].items() <= venue.casino.replay("T1-1-2").items()
    assert "is a simulation" in result["notes"][0]
    assert "seed matches its commitment" in result["notes"][1]


def test_a_pack_holds_the_stored_bytes_of_its_own_coup_and_no_other_play(venue):
    events = events_of(files_of(venue.pack))

    stored = dict(venue.sql("SELECT notification_id, state FROM events"))
    assert all(event["body"].encode() == stored[event["event"]] for event in events)
    others = [e["name"] for e in events if re.search("T1-1-[13]", e["body"])]
    assert others == ["table.coup_settled"]


def test_the_documented_format_is_enough_to_check_the_signatures_and_proofs(venue):
    files = files_of(venue.pack)
    key = Ed25519PublicKey.from_public_bytes(
        b64decode(venue.casino.public_key().split("+", 2)[2])[1:]
    )

    def signed_lines(name):
        text, signature = files[name].split(b"\n\n")
        key.verify(b64decode(signature.split()[-1])[4:], text + b"\n")
        return text.decode().split("\n")

    label, venue_line, coup_line, *listed = signed_lines("manifest.txt")
    assert (label, coup_line) == ("croupier-evidence-v1", "coup T1-1-2")
    names = sorted(files.keys() - {"manifest.txt"})
    assert listed == [f"{sha256(files[n]).hexdigest()} {len(files[n])} {n}" for n in names]
    _, size, root = signed_lines("checkpoint.txt")
    for line in events_of(files):
        own = (line["stream"], str(line["version"]), line["name"], line["body"])
        fields = [text.encode() for text in ("croupier-event-v1", venue_line.split()[1], *own)]
        node = sha256(b"\0" + b"".join(len(f).to_bytes(4) + f for f in fields)).digest()
        index, last = line["leaf"], int(size) - 1
        for step in map(b64decode, line["proof"]):
            while index == last and index % 2 == 0:
                index, last = index // 2, last // 2
            node = sha256(b"\1" + (step + node if index % 2 else node + step)).digest()
            index, last = index // 2, last // 2
        assert node == b64decode(root)


def test_the_page_stands_alone_and_names_nobody(venue):
    files, page = files_of(venue.pack), page_of(venue.pack)

    assert not re.search(rb"<script|<link|<img|src=|href=|url\(|@import", files["coup.html"])
    assert not re.search(rb"Zebedee|Simulated|private reason", b"".join(files.values()))
    assert "C1&#39;s bet of 7.00 on Tie is refused: betting closed." in page
    assert "This venue is a simulation" in page
    for event in venue.events("table:T1"):
        for value in filter(None, map(vars(event.event).get, ("commitment", "seed"))):
            assert value in page


@pytest.mark.slow
def test_every_coup_of_every_game_and_preset_passes(new_database, home):
    settings = Settings(home=home, database_url=new_database())
    with play_demo(settings, 27, 3, lambda done, total: None) as casino:
        coups, key = list(casino.coups()), casino.public_key()
        for coup in coups:
            data = export(casino.context, coup["coup"])
            assert check_pack(data, key)["findings"] == [], coup["coup"]
            assert files_of(data)["coup.html"].count(b'class="card ') >= len(coup["cards"])
    every = {(game, preset) for game, presets in PRESETS.items() for preset in presets}
    assert {(coup["game"], coup["preset"]) for coup in coups} == every


def test_a_live_shoe_gives_away_no_secret_and_an_open_coup_is_refused(house):
    house.open_table(preset="full")
    house.new_shoe()
    house.bet(house.seat(), "banker", "10.00")
    played = house.deal()
    house.dealer.do(c.Deal(coup=house.coup()))

    with pytest.raises(Refusal, match="coup_open: T1-1-2 is still in play"):
        export(house.context, "T1-1-2")
    with pytest.raises(NotFound, match="unknown_coup"):
        export(house.context, "T1-1-3")
    data = export(house.context, played)
    result = check(house, data)
    assert result["ok"]
    assert "the shuffle proof must wait" in result["notes"][1]
    assert "the shuffle proof must wait" in page_of(data)

    house.supervisor.do(c.CloseTable(table="T1"))
    seed = next(filter(None, (vars(e.event).get("seed") for e in house.events("table:T1"))))
    assert seed.encode() not in b"".join(files_of(data).values())
    bodies = [json.loads(event["body"])["data"] for event in events_of(files_of(data))]
    dealt = [card["position"] for card in result["record"]["cards"]]
    faces = {body["position"]: body["card"] for body in bodies if body.get("card")}
    order = shuffle.dealing_order(bytes.fromhex(seed), 8, 20)
    assert faces == {position: order[position - 1] for position in (1, *dealt)}


def test_positions_run_on_through_misdeals_and_void_coups_in_a_physical_shoe(pit):
    pit.dealer.do(c.CloseBets(coup="T1-1-1"))
    for card in ("9h", "2c", "Kd", "3s"):
        pit.dealer.do(c.SubmitCard(coup="T1-1-1", card=card))
    pit.dealer.do(c.BurnCard(table="T1", card="4c", reason="Drawn in error"))
    pit.dealer.do(c.Settle(coup="T1-1-1"))
    for _ in range(2):
        pit.supervisor.do(c.VoidCoup(coup=pit.bet("C1", "tie", "5")["coup"], reason="Spilt tea"))
    pit.deal(cards="8h 2d Kc 3d")

    packs = [export(pit.context, f"T1-1-{number}") for number in range(1, 5)]
    assert [check(pit, data)["findings"] for data in packs] == [[]] * 4
    assert "The shoe is physical" in check(pit, packs[3])["notes"][1]
    assert "Void: nobody gains or loses" in page_of(packs[1])
    assert "Spilt tea" not in page_of(packs[1])


def test_a_correction_is_shown_beside_the_original(pit):
    pit.bet("C1", "player", "50.00")
    coup = pit.deal(cards="9h 8c Kd Ks")
    correct(pit, c.RequestResettlement(coup=coup, position=1, card="7h", reason="Misread"))
    pit.supervisor.do(c.RetireShoe(table="T1", reason="Marked cards"))
    correct(pit, c.RequestUnwinding(shoe="T1-1", reason="Marked cards"))

    data = export(pit.context, coup)
    result, page = check(pit, data), page_of(data)
    assert (result["findings"], result["record"]["status"]) == ([], "corrected")
    assert [one["void"] for one in result["corrections"]] == [False, True]
    assert "position 1 is corrected from the 9 of hearts to the 7 of hearts." in page
    assert "the one that stands is that of correction T1-1.1." in page
    assert "As played Player wins, 9 to 8" in page
    assert "As corrected by T1-1-1.1 Banker wins, 8 to 7" in page
    assert "As corrected by T1-1.1 Void" in page
    assert not re.search("Misread|Marked", page)

    files = files_of(data)
    events = [e for e in events_of(files) if e["name"] != "corrections.approved"]
    assert "is missing" in check(pit, signed_again(pit, files, coup, events))["findings"][0]


def test_a_pack_that_holds_part_of_a_correction_must_hold_all_of_it(pit):
    pit.bet("C1", "player", "50.00")
    coup = pit.deal(cards="9h 8c Kd Ks")
    correct(pit, c.RequestResettlement(coup=coup, position=1, card="7h", reason="Misread"))
    pit.supervisor.do(c.RetireShoe(table="T1", reason="Marked cards"))
    correct(pit, c.RequestUnwinding(shoe="T1-1", reason="Marked cards"))
    files = files_of(export(pit.context, coup))
    events = events_of(files)
    own = [e for e in events if e["stream"] == "corrections:T1-1-1"]
    request, approval = of_shoe = [e for e in events if e["stream"] == "corrections:T1-1"]
    play = [e for e in events if e not in own + of_shoe]

    def keeping(corrections):
        return check(pit, signed_again(pit, files, coup, play + corrections))

    passing = [
        (length, shoe)
        for length in range(len(own) + 1)
        for shoe in ([], [request], [approval], of_shoe)
        if keeping(own[:length] + shoe)["ok"]
    ]
    # Each is a state that the log once had: played, asked for, settled again and unwound.
    settled_again = sum(e["event"] < request["event"] for e in own)
    assert passing == [(0, []), (1, []), (settled_again, []), (len(own), of_shoe)]
    assert not any(keeping([e for e in own + of_shoe if e is not one])["ok"] for one in own)
    assert keeping(own[:2])["findings"] == [
        "the pack holds part of correction T1-1-1.1, but not what it did to T1-1-1"
    ]
    assert "Correction T1-1-1.1 was asked for" in " ".join(keeping(own[:1])["notes"])


def test_rejected_and_waiting_corrections_and_an_unwinding_that_skips_the_coup_pass(pit):
    coups = []
    for _ in range(2):
        pit.bet("C1", "player", "50.00")
        coups.append(pit.deal(cards="9h 8c Kd Ks"))
    pit.supervisor.do(c.RequestVoid(coup=coups[0], reason="Misdeal"))
    pit.compliance.do(c.Reject(correction="T1-1-1.1", reason="It was not"))
    correct(pit, c.RequestVoid(coup=coups[0], reason="It was"))
    pit.supervisor.do(c.RequestVoid(coup=coups[1], reason="Misdeal"))
    pit.supervisor.do(c.RetireShoe(table="T1", reason="Marked cards"))
    correct(pit, c.RequestUnwinding(shoe="T1-1", reason="Marked cards"))

    results = [check(pit, export(pit.context, coup)) for coup in coups]
    assert [result["findings"] for result in results] == [[], []]
    assert ["was asked for" in " ".join(result["notes"]) for result in results] == [False, True]


@pytest.mark.parametrize(
    ("topic", "finding"),
    [
        ("corrections.requested", "was not asked for by one person and approved by another"),
        ("corrections.approved", "was not asked for by one person and approved by another"),
        ("corrections.correction_posted", "holds part of correction T1-1-1.9"),
    ],
)
def test_a_sealed_correction_or_transfer_that_nobody_asked_for_or_approved_fails(
    pit, topic, finding
):
    pit.bet("C1", "player", "50.00")
    coup = pit.deal(cards="9h 8c Kd Ks")
    correct(pit, c.RequestVoid(coup=coup, reason="Misdeal"))
    rewrite(pit, topic, correction="T1-1-1.9")

    assert finding in " ".join(check(pit, export(pit.context, coup))["findings"])


@pytest.mark.parametrize("name", ["coup.html", "events.jsonl", "checkpoint.txt"])
def test_a_changed_or_removed_file_fails(venue, name):
    files = files_of(venue.pack)
    for content in (files[name].swapcase(), files[name] + b" "):
        [finding] = check(venue, zipped(files | {name: content}))["findings"]
        assert finding == f"{name} is not the file that the manifest names: it was altered"
    del files[name]
    assert check(venue, zipped(files))["findings"] == [f"{name} is missing"]


def test_an_added_file_or_a_changed_manifest_fails(venue):
    files = files_of(venue.pack)
    added = check(venue, zipped(files | {"more/coup.html": b"Banker won"}))
    assert added["findings"] == ["more/coup.html is not in the manifest"]
    files["manifest.txt"] = files["manifest.txt"].replace(b"T1-1-2", b"T1-1-3")
    assert "does not match its signature" in check(venue, zipped(files))["findings"][0]


def test_another_key_proves_nothing_and_no_venue_signs_for_another(venue):
    stranger = Signer("f" * 32, bytes(32))
    result = check_pack(venue.pack, str(stranger.key))
    assert (result["ok"], result["coup"], result["record"]) == (False, None, None)
    assert "not signed by this key" in result["findings"][0]

    forged = signed_again(venue, files_of(venue.pack), "T1-1-2", signer=stranger)
    both = f"{venue.casino.public_key()}{stranger.key}\n"
    assert "not signed by this key" in check_pack(forged, both)["findings"][0]
    files = files_of(venue.pack)
    theirs = Checkpoint(f"croupier/{'f' * 32}/1", 1, bytes(32))
    files["checkpoint.txt"] = stranger.sign(theirs).encode()
    result = check_pack(signed_again(venue, files, "T1-1-2"), both)
    assert result["findings"] == ["the pack's checkpoint is of another venue"]


def test_the_real_key_cannot_hide_any_event_that_the_coup_rests_on(venue):
    files = files_of(venue.pack)
    events = events_of(files)

    def passes(without):
        rest = [event for event in events if event is not without]
        return check(venue, signed_again(venue, files, "T1-1-2", rest))["ok"]

    # These two lie outside the run, and the docs say that a pack cannot prove them absent.
    assert [e["name"] for e in events if passes(e)] == ["table.bet_refused", "table.shoe_retired"]


def test_the_real_key_cannot_change_repeat_or_misname_sealed_events(venue):
    files = files_of(venue.pack)
    events = events_of(files)

    def finding(coup, events):
        return check(venue, signed_again(venue, files, coup, events))["findings"][0]

    assert "is there twice" in finding("T1-1-2", [*events, events[-1]])
    assert "one opening of T1-1-3" in finding("T1-1-3", events)
    bet = next(event for event in events if event["name"] == "table.bet_placed")
    bet["body"] = bet["body"].replace('"amount":2000', '"amount":1000')
    assert "is not in the log that the checkpoint seals" in finding("T1-1-2", events)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("topic", "nth", "changes", "finding"),
    [
        ("table.stake_lost", -1, {"amount": 4000}, "its amount is 40.00, where the rules give"),
        ("bank.moved", -1, {"change": 1}, "bank:T1:1 do not match the table's transfers"),
        ("bank.opened", 0, {"banker": "C9"}, "bank:T1:1 is C9's"),
        ("table.coup_settled", 0, {"bank_after": 1}, "the transfers since leave 0.01"),
        ("table.coup_opened", 1, {"next_position": 99}, "the shoe is at position 99"),
        ("table.shoe_cut", 0, {"cards": 21}, "is not the shoe's recorded cut"),
        ("table.shoe_retired", 0, {"seed": "00" * 32}, "is not the one committed to"),
    ],
)
def test_a_well_tagged_and_sealed_wrong_event_fails(house, topic, nth, changes, finding):
    house.open_table()
    house.new_shoe()
    house.seat()
    for _ in range(2):
        house.bet("C1", "player_pair", "50.00")
        coup = house.deal()
    house.supervisor.do(c.RetireShoe(table="T1", reason="Worn"))
    rewrite(house, topic, nth=nth, **changes)

    data = export(house.context, coup)
    assert finding in " ".join(check(house, data)["findings"])
    assert "This coup does not pass its checks" in page_of(data)


def test_a_well_tagged_wrong_payout_fails(pit):
    pit.bet("C1", "player", "50.00")
    coup = pit.deal(cards="9h 2c Kd 3s")
    rewrite(pit, "table.winnings_paid", amount=4000)
    rewrite(pit, "bank.moved", nth=-1, change=-4000)

    findings = check(pit, export(pit.context, coup))["findings"]
    assert findings[0].endswith("its amount is 40.00, where the rules give 50.00")


def test_a_kept_checkpoint_must_be_one_that_the_pack_extends(venue):
    own = files_of(venue.pack)["checkpoint.txt"].decode()
    assert check(venue, venue.pack, own)["notes"][-1].endswith("covers the whole coup.")
    assert check(venue, venue.pack, venue.early)["notes"][-1].endswith("the shoe's making.")

    early, sign = parse_note(venue.early), sealing.signer(venue.context).sign
    for origin, size, finding in (
        (early.origin, early.size, "does not begin with the one that your checkpoint seals"),
        (early.origin, parse_note(own).size, "does not begin with"),
        (early.origin, early.size + 1, "has no proof that links it"),
        (early.origin, 10**6, "later than the pack's"),
        (early.origin[:-1] + "2", early.size, "recorded a loss"),
    ):
        result = check(venue, venue.pack, sign(Checkpoint(origin, size, bytes(32))))
        assert finding in result["findings"][0]


def test_a_pack_that_was_unzipped_and_zipped_again_still_passes(venue):
    files = {f"My pack/{name}": content for name, content in files_of(venue.pack).items()}
    litter = {"My pack/": b"", "My pack/.DS_Store": b"x", "__MACOSX/My pack/._coup.html": b"x"}
    assert check(venue, zipped(litter | dict(sorted(files.items()))))["ok"]


@pytest.mark.parametrize(
    "line",
    [
        b"[" * 100_000,
        b'{"leaf":' + b"9" * 100_000 + b"}",
        b'{"leaf":1e999}',
        b"\xff",
        b"\n" * 10**6,
    ],
    ids=["deep", "long number", "infinite", "not text", "empty lines"],
)
def test_hostile_json_is_refused_even_when_it_is_signed(venue, line):
    data = signed_again(venue, files_of(venue.pack) | {"events.jsonl": line}, "T1-1-2")
    with pytest.raises(BadInput, match="not_a_pack: .*line 1 of events.jsonl cannot be read"):
        check(venue, data)
