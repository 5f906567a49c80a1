"""Good and spoilt coup packs, with the verdict that both checkers must give each of them."""

import json
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from croupier.application import commands as c
from croupier.application.proof import sealing
from croupier.application.proof.evidence.export import export
from croupier.application.proof.evidence.pack import in_base64
from croupier.infrastructure.crypto import merkle
from croupier.infrastructure.crypto.checkpoints import (
    Checkpoint,
    Signer,
    VerifierKey,
    origin_of,
    parse_note,
    signature_line,
)
from croupier.infrastructure.crypto.cosignatures import Cosigner
from support.coup_packs import correct, events_of, files_of, signed_again, zipped
from support.tamper import forge

FORMAT_1 = Path(__file__).parents[1] / "formats" / "1"
ANN, BEN = (Cosigner(f"{name}.example/witness", name.encode() * 32) for name in "ab")
#: Naturals, ties, pairs, a three-card 7 and 8, and Banker's 6 of two cards and of three.
DEALS = (
    "9h 8c Kd Ks",
    "4h 4c 4d 4s",
    "2h 3c 2d Ks Ah 4d",
    "2h 7c 3d Ks 3h",
    "Kh 6c 2d Ks 2h",
    "Kh 2c Qd Ks Th 4d",
    "6h 3c Kd 3s",
)
ALL_SIDE_BETS = (
    *("player_pair", "banker_pair", "dragon_7", "panda_8", "lucky_6"),
    *("dragon_bonus_player", "dragon_bonus_banker"),
)


@dataclass(frozen=True)
class Case:
    #: passes, fails, unknown, no_pack or bad_input.
    verdict: str
    pack: bytes
    key: str
    policy: str = ""
    #: Words of the browser's result.
    says: str = ""


def _root(hashes):
    if len(hashes) == 1:
        return hashes[0], [[]]
    half = 1 << (len(hashes) - 1).bit_length() - 1
    (left, to_left), (right, to_right) = _root(hashes[:half]), _root(hashes[half:])
    paths = [[*path, right] for path in to_left] + [[*path, left] for path in to_right]
    return sha256(b"\1" + left + right).digest(), paths


def sealed_again(house, pack, edit, epoch=1):
    """The pack of another history, in which ``edit`` has changed the events and their bodies."""
    files = files_of(pack)
    events = [event | {"body": json.loads(event["body"])} for event in events_of(files)]
    edit(events)
    record, hashes = house.context.store.records.record, []
    for event in events:
        event["body"] = json.dumps(event["body"], separators=(",", ":"))
        stored = (event["stream"], event["version"], event["name"], event["body"].encode())
        hashes.append(merkle.leaf_hash(record(*stored)))
    root, paths = _root(hashes)
    for leaf, (event, path) in enumerate(zip(events, paths, strict=True)):
        event.update(leaf=leaf, proof=in_base64(path))
    origin = origin_of(house.context.charter.venue_id, epoch)
    note = sealing.signer(house.context).sign(Checkpoint(origin, len(events), root))
    files["checkpoint.txt"] = note.encode()
    return signed_again(house, files, coup_of(files), events)


def coup_of(files):
    return files["manifest.txt"].decode().split("\n")[2].removeprefix("coup ")


def last(events, name):
    return [event for event in events if event["name"] == name][-1]


def changing(topic, **changes):
    return lambda events: last(events, topic)["body"]["data"].update(changes)


def changing_rules(**changes):
    return lambda events: last(events, "table.opened")["body"]["data"]["rules"].update(changes)


def _every_payout(house):
    rules = {
        "mini": {"commission_percent": "4.5", "commission_step": "0.25", "tie_pays": 9},
        "ez": {},
        "no_commission": {},
    }
    for table, (preset, own) in zip(("P1", "P2", "P3"), rules.items(), strict=True):
        own |= {"shoe": "physical", "burn": False, "side_bets": list(ALL_SIDE_BETS)}
        house.open_table(table, preset=preset, **own)
        house.new_shoe(table)
        customer = house.seat(table, stack="5000.00")
        for cards in DEALS:
            for spot in ("player", "banker", "tie", *ALL_SIDE_BETS):
                house.bet(customer, spot, "10.33", table)
            yield f"{preset}: {cards}", export(house.context, house.deal(table, cards))


def _played(house):
    """A full-size table with a retired shoe, and a physical one with corrections and voids."""
    house.open_table(preset="full")
    house.new_shoe()
    customer, packs = house.seat(), {}
    for _ in range(2):
        house.bet(customer, "banker", "20.00")
        house.bet(customer, "player_pair", "5.00")
        coup = house.deal()
    packs["a live shoe"] = export(house.context, coup)
    house.dealer.do(c.Deal(coup=house.bet(customer, "banker", "20.00")["coup"]))
    house.supervisor.do(c.VoidCoup(coup="T1-1-3", reason="Spilt tea"))
    house.bet(customer, "tie", "5.00")
    house.agreed(house.supervisor.do(c.CloseTable(table="T1")))
    packs["a retired shoe"] = export(house.context, coup)
    packs["void with cards face down"] = export(house.context, "T1-1-3")
    packs["void as the table closes"] = export(house.context, "T1-1-4")

    house.open_table("T2", shoe="physical", burn=False)
    house.new_shoe("T2")
    house.bet(house.seat("T2"), "player", "50.00", "T2")
    coup = house.deal("T2", "9h 8c Kd Ks")
    packs["a physical shoe"] = export(house.context, coup)
    correct(house, c.RequestResettlement(coup=coup, position=1, card="7h", reason="Misread"))
    packs["settled again"] = export(house.context, coup)
    house.supervisor.do(c.RetireShoe(table="T2", reason="Marked cards"))
    correct(house, c.RequestUnwinding(shoe="T2-1", reason="Marked cards"))
    packs["unwound"] = export(house.context, coup)
    correct(house, c.RequestUndo(correction="T2-1.1", reason="Wrong shoe"))
    packs["an unwinding undone"] = export(house.context, coup)
    correct(house, c.RequestUndo(correction=f"{coup}.1", reason="Read rightly"))
    packs["every correction undone"] = export(house.context, coup)
    correct(house, c.RequestVoid(coup=coup, reason="Marked cards"))
    packs["corrected after an undo"] = export(house.context, coup)
    return packs


def _interrupted(house):
    """A coup with a suspension, a bet taken back, junk in the log, a misdeal and a departure."""
    house.open_table("T3", shoe="physical", burn=False)
    house.new_shoe("T3")
    customer = house.seat("T3")
    coup = house.bet(customer, "tie", "5.00", "T3")["coup"]
    house.supervisor.do(c.Suspend(table="T3", reason="Spilt tea"))
    house.supervisor.do(c.Resume(table="T3"))
    for spot in ("player", "banker", "banker"):
        house.bet(customer, spot, "10.00", "T3")
    house.dealer.do(c.TakeBack(coup=coup, customer=customer, spot="player"))
    junk = forge(house, "table.bet_placed", "table:T3", skip=2)
    house.agreed(house.administrator.do(c.QuarantineRow(event=junk, reason="Inserted by hand")))
    house.dealer.do(c.CloseBets(coup=coup))
    house.dealer.do(c.BurnCard(table="T3", card="4c", reason="Drawn in error"))
    house.dealer.do(c.Stand(table="T3", customer=customer))
    for card in ("2h", "9c", "Kd", "Ks"):
        house.dealer.do(c.SubmitCard(coup=coup, card=card))
    house.dealer.do(c.Settle(coup=coup))
    return export(house.context, coup)


def _scaled(events):
    """Amounts that a double cannot hold."""
    amounts = {"amount", "stake", "net", "stack", "change", "bank", "bank_before", "bank_after"}

    def scale(value):
        for name, member in value.items() if isinstance(value, dict) else enumerate(value):
            if name in amounts:
                value[name] = member * (10**12 + 1) * 11
            elif isinstance(member, dict | list):
                scale(member)

    scale(events)


def _one_unit_short(events):
    _scaled(events)
    last(events, "table.winnings_paid")["body"]["data"]["amount"] -= 1
    last(events, "bank.moved")["body"]["data"]["change"] += 1


def _underpaid(events):
    changing("table.winnings_paid", amount=4000)(events)
    changing("bank.moved", change=-4000)(events)


def _faces(*cards):
    def edit(events):
        dealt = [event["body"]["data"] for event in events if event["name"] == "table.card_dealt"]
        listed = last(events, "table.coup_settled")["body"]["data"]["cards"]
        for one, other, card in zip(dealt, listed, cards, strict=True):
            one["card"] = other["card"] = card

    return edit


def _another_card_before(events):
    before = next(e for e in events if e["name"] == "table.coup_settled")["body"]["data"]["cards"][
        0
    ]
    before["card"] = "As" if before["card"] != "As" else "Ah"


def _self_approved(events):
    asker = last(events, "corrections.requested")["body"]["actor"]
    last(events, "corrections.coup_corrected")["body"]["actor"] = asker


def _undone_out_of_order(events):
    for topic in ("corrections.requested", "corrections.approved", "corrections.coup_corrected"):
        changing(topic, undoes="T2-1-1.1")(events)


def _other_histories(house, packs):
    def case(verdict, name, edit, says=""):
        pack = sealed_again(house, packs[name], edit)
        return Case(verdict, pack, house.casino.public_key(), says=says)

    def fails(name, edit, says):
        return case("fails", name, edit, says)

    shoe, pit, again = "a retired shoe", "a physical shoe", "settled again"
    bet = "table.bet_placed"
    return {
        "huge amounts": case("passes", pit, _scaled, "+550,000,000,000,550.00"),
        "markup in a name": case(
            "passes", pit, changing("venue.created", name="<img src=x>"), "<img src=x>"
        ),
        "a huge payout one unit short": fails(pit, _one_unit_short, "550,000,000,000,549.99"),
        "a wrong payout": fails(pit, _underpaid, "has 40.00, where the rules give 50.00"),
        "paid to another": fails(
            pit, changing("table.winnings_paid", credit="stack:T2:C9"), "wrong accounts"
        ),
        "a missed draw": fails(pit, _faces("2h", "7c", "Kd", "Ks"), "Player another card"),
        "a wrong winner": fails(pit, _faces("8h", "9c", "Kd", "Ks"), "result is not"),
        "a wrong summary": fails(pit, changing("table.coup_settled", levy=1), "summary"),
        "other cards listed": fails(pit, changing("table.card_dealt", card="Qs"), "other cards"),
        "a wrong bank": fails(pit, changing("bank.moved", change=1), "bank’s record differs"),
        "another banker": fails(pit, changing("bank.opened", banker="C9"), "another banker"),
        "a skipped card": fails(shoe, changing("table.coup_opened", next_position=99), "99"),
        "another cut": fails(shoe, changing("table.shoe_cut", cards=21), "recorded cut"),
        "another seed": fails(shoe, changing("table.shoe_retired", seed="00" * 32), "committed"),
        "a card not of the shoe": fails(shoe, _another_card_before, "is recorded as A"),
        "a self-approved correction": fails(again, _self_approved, "approved by another"),
        "a wrong correction": fails(
            again, changing("corrections.coup_corrected", changes=[]), "does not come to"
        ),
        "a correction not paid": fails(
            again, changing("corrections.correction_posted", amount=1), "its transfers"
        ),
        "an undo out of order": fails("an unwinding undone", _undone_out_of_order, "the latest"),
        "an undo that nobody asked for": fails(
            "an unwinding undone", changing("corrections.requested", undoes=None), "the latest"
        ),
        "an unknown event": case(
            "unknown", pit, lambda e: last(e, bet).update(name="table.novel"), "table.novel"
        ),
        "a newer event": case(
            "unknown", pit, lambda e: last(e, bet)["body"].update(schema=99), "schema 99"
        ),
        "a newer edition": case("unknown", pit, changing_rules(edition=99), "edition 99"),
    }


def _spoilt_files(house, pack):
    key, files = house.casino.public_key(), files_of(pack)
    coup, events, stranger = coup_of(files), events_of(files), Signer("f" * 32, bytes(32))

    def case(verdict, pack, says="", key=key):
        return Case(verdict, pack, key, says=says)

    def signed(events=None, signer=None, **changed):
        changed = {name.replace("_", "."): content for name, content in changed.items()}
        return signed_again(house, files | changed, coup, events, signer)

    cases = {}
    for name in ("coup.html", "events.jsonl", "checkpoint.txt", "manifest.txt"):
        changed = files[name].replace(b"1", b"2", 2).replace(b"evidence-v2", b"evidence-v1")
        cases[f"a changed {name}"] = case("fails", zipped(files | {name: changed}))
        verdict = "no_pack" if name == "manifest.txt" else "fails"
        rest = {other: content for other, content in files.items() if other != name}
        cases[f"no {name}"] = case(verdict, zipped(rest), name)
    for index, event in enumerate(events):
        # A pack cannot prove that the shoe's retirement is absent.
        verdict = "passes" if event["name"] == "table.shoe_retired" else "fails"
        rest = events[:index] + events[index + 1 :]
        cases[f"without line {index + 1}, {event['name']}"] = case(verdict, signed(rest))
    note = parse_note(files["checkpoint.txt"].decode())
    other_root = sealing.signer(house.context).sign(replace(note, root=bytes(32))).encode()
    folder = {f"My pack/{name}": content for name, content in files.items()}
    litter = {"My pack/": b"", "My pack/.DS_Store": b"x", "__MACOSX/My pack/._coup.html": b"x"}
    moved = [events[0] | {"leaf": events[0]["leaf"] + 2**40}, *events[1:]]
    return cases | {
        "zipped again": case("passes", zipped(litter | folder)),
        "events in another order": case("passes", signed(events[::-1])),
        "a key among others": case("passes", pack, key=f"\ufeff{stranger.key}\r\n {key}\r\n"),
        "an added file": case("fails", zipped(files | {"a/coup.html": b"x"}), "a/coup.html"),
        "another key": case("fails", pack, "not signed by this key", str(stranger.key)),
        "another venue's signature": case(
            "fails", signed(signer=stranger), "not signed by this key", f"{key}{stranger.key}"
        ),
        "another root": case("fails", signed(checkpoint_txt=other_root), "not in the log"),
        "another leaf": case("fails", signed(moved), "not in the log"),
        "an event twice": case("fails", signed([*events, events[-1]]), "is there twice"),
        "deep JSON": case("no_pack", signed(events_jsonl=b"[" * 100_000), "Line 1 of"),
        "not text": case("no_pack", signed(events_jsonl=b"\xff"), "Line 1 of"),
        "a garbled key": case("bad_input", pack, "not a key", key[:-9] + "\n"),
    }


def _witnessed(house, pack):
    key, venue_id = house.casino.public_key(), house.context.charter.venue_id

    def cosigned(pack, *lines):
        files = files_of(pack)
        body = files["checkpoint.txt"].decode().partition("\n\n")[0] + "\n"
        files["checkpoint.txt"] += "".join(line(body) for line in lines).encode()
        return signed_again(house, files, coup_of(files))

    def policy(needed):
        witnesses = f"witness a {ANN.key} https://a.example\nwitness b {BEN.key} # The auditor\n"
        return f"{witnesses}group both {needed} a b\nquorum both\n"

    def ann(body):
        return ANN.cosign(body, 60)

    def ben(body):
        return BEN.cosign(body, 120)

    secret = Ed25519PrivateKey.from_private_bytes(bytes(32))
    log = VerifierKey(origin_of(venue_id, 2), secret.public_key().public_bytes_raw())

    def as_origin(body):
        return signature_line(log.name, log.id + secret.sign(body.encode()))

    one, both = cosigned(pack, ann), cosigned(pack, ann, ben)
    false = cosigned(pack, lambda body: ann(f"x{body}"))
    later = cosigned(sealed_again(house, pack, list, epoch=2), as_origin, ann)
    return {
        "cosigned, with no policy": Case("passes", both, key, "", "Give witnesses’ keys"),
        "any witness": Case("passes", both, key, policy("any"), "1970-01-01 00:01:00 UTC"),
        "all witnesses": Case("passes", both, key, policy("all"), "1970-01-01 00:02:00 UTC"),
        "no quorum": Case("fails", one, key, policy(2), "Too few"),
        "a false cosignature": Case("fails", false, key, policy(1), "Too few"),
        "a new epoch": Case("fails", later, key, policy(1), "no log line"),
        "a new epoch, accepted": Case("passes", later, key, f"log {log}\n{policy(1)}", "a loss"),
        "a policy with no quorum": Case("bad_input", both, key, f"witness a {ANN.key}", "quorum"),
    }


def pack_cases(house):
    """By name. This plays in ``house``, which must be new."""
    packs = _played(house) | dict(_every_payout(house)) | {"interrupted": _interrupted(house)}
    key = house.casino.public_key()
    old = Case("passes", (FORMAT_1 / "pack.zip").read_bytes(), (FORMAT_1 / "venue.key").read_text())
    spoilt = zipped(files_of(old.pack) | {"events.jsonl": b""})
    return {
        **{name: Case("passes", pack, key) for name, pack in packs.items()},
        "format 1": replace(old, says="Banker wins, 7 to 6"),
        "format 1, spoilt": replace(old, verdict="fails", pack=spoilt, says="altered"),
        **_other_histories(house, packs),
        **_spoilt_files(house, packs["a retired shoe"]),
        **_witnessed(house, packs["a physical shoe"]),
    }
