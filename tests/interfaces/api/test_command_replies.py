"""Real replies of every command, in all three games, are what the OpenAPI document says."""

from pathlib import Path

import pytest

from croupier.application.commands.catalogue import COMMANDS
from croupier.interfaces.api.commands import operation_id
from support.replies import Checker
from support.serving import serving
from support.tamper import forge

WHY = {"reason": "Simulated reason"}


def run_the_office(api, second):
    staff = api.do("staff.add", full_name="Simulated person")["staff"]
    for name in ("staff.grant", "staff.revoke"):
        api.do(name, staff=staff, role="auditor")
    for name in ("staff.issue-token", "staff.revoke-token"):
        api.do(name, staff=staff)
    who = {"customer": api.do("account.open", full_name="Simulated leaver")["customer"]}
    api.do("account.amend", **who, full_name="Simulated leaver", birth_date="1980-01-01")
    api.get("find_customers")
    api.do("account.bring-forward", **who, amount="10", reference="forward")
    paid = api.do("account.deposit", **who, amount="10", tender="cash", reference="in")
    api.do("account.withdraw", **who, amount="20", tender="cash", reference="out")
    for name in ("hold", "release", "exclude", "reinstate"):
        api.do(f"account.{name}", **who, **WHY)
    for name in ("issue-token", "revoke-token"):
        api.do(f"account.{name}", **who)
    asked = api.do("correction.reverse", transfer=paid["transfer"], **WHY)
    api.do("correction.approve", second, correction=asked["correction"])
    api.do("account.repay", **who, amount="5", tender="cash", reference="repaid")
    asked = api.do("correction.write-off", **who, **WHY)
    api.do("correction.approve", second, correction=asked["correction"])
    api.do("account.close", **who)
    return who


def open_table(api, table, **how):
    at, staff = {"table": table}, api.get("show_caller")["holder"]
    api.do("table.open", **at, **how)
    api.do("table.assign", **at, post="dealer", staff=staff)
    guests = []
    for _ in range(3):
        guest = api.do("account.open", full_name="Simulated guest")["customer"]
        api.do("account.deposit", customer=guest, amount="5000", tender="wire", reference=guest)
        api.do("table.sit", **at, customer=guest)
        api.do("table.buy-in", **at, customer=guest, amount="3000")
        guests.append(guest)
    return at, guests


def shuffle(api, at):
    api.do("shoe.shuffle", **at)
    return api.do("shoe.cut", **at, cards=20)["coup"]


def play_punto_banco(api):
    at, (one, two, three) = open_table(api, "FULL", preset="full", opener="100000")
    api.do("table.change-rules", **at, rules={"maximum": "900.00"})
    api.do("table.set-timers", **at, betting=3600, decision=3600)
    api.view("FULL")
    api.do("table.set-timers", **at, off=True)
    api.do("table.suspend", **at, **WHY)
    api.do("table.resume", **at)
    for name in ("bank.fill", "bank.credit"):
        api.do(name, **at, amount="100", reference=name)
    coup = shuffle(api, at)
    for guest in (one, two):
        api.do("coup.bet", coup=coup, customer=guest, spot="player", amount="50")
    api.do("coup.take-back", coup=coup, customer=one, spot="player")
    api.do("coup.pass-shoe", coup=coup, customer=api.view("FULL")["shoe"]["holder"] or one)
    own = api.served.client(api.do("account.issue-token", customer=two)["token"])
    api.get("show_table", client=own, **at)
    api.do("coup.deal", coup=coup)
    api.get("look_at_cards", client=own, **at)
    api.get("replay_coup", coup=coup)
    api.get("find_coups")
    while "ended" not in (answer := api.do("coup.show", coup=coup)):
        pass
    api.do("coup.bet", coup=answer["coup"], customer=one, spot="tie", amount="50")
    api.do("coup.void", coup=answer["coup"], **WHY)
    api.do("table.cash-out", **at, customer=three)
    api.do("table.stand", **at, customer=three)
    api.do("table.relieve", **at, post="dealer")
    api.do("table.close", **at)
    api.do("table.count", **at, day="2026-03-14", closer="1", drop="0")


def play_and_correct_a_physical_shoe(api, second):
    rules = {"shoe": "physical", "burn": False}
    at, (guest, *_) = open_table(api, "REAL", opener="100000", rules=rules)
    coup = api.do("shoe.load", **at, serial="pack", shuffled_by="hand")["coup"]
    api.do("shoe.burn", **at, **WHY)
    api.do("coup.bet", coup=coup, customer=guest, spot="player", amount="50")
    api.do("coup.close-bets", coup=coup)
    cards = [api.do("coup.card", coup=coup, card=card) for card in ("9s", "8s", "Ks", "Kh")]
    api.do("coup.settle", coup=coup)
    api.do("shoe.cut-card", **at)
    api.do("shoe.retire", **at, **WHY)
    case = {"dispute": api.do("dispute.open", coup=coup, note="Simulated note")["dispute"]}
    for name in ("dispute.note", "dispute.video"):
        api.do(name, **case, note="Simulated note")
    for name, fields in {
        "resettle": {"coup": coup, "position": cards[0]["position"], "card": "7s"},
        "void": {"coup": coup},
        "unwind": {"shoe": "REAL-1"},
        "adjust": {"customer": guest, "amount": "5"},
    }.items():
        asked = {"correction": api.do(f"correction.{name}", **fields, **case, **WHY)["correction"]}
        api.get("show_dispute", **case)
        api.do("correction.reject", second, **asked, **WHY)
    api.do("dispute.decide", **case, outcome="rejected", note="Simulated note")
    api.get("show_dispute", **case)


def finish(api, at, coup):
    """The first decision is the customer's own, and the dealer makes the rest."""
    while (view := api.view(at["table"]))["coup"] == coup:
        who = {"coup": coup, "customer": view["turn"]["customer"]}
        if view["turn"]["action"] != "draw":
            api.do("coup.deal", coup=coup)
        elif "coup_decide" in api.seen:
            api.do("coup.play-for", **who)
        else:
            own = api.served.client(
                api.do("account.issue-token", customer=who["customer"])["token"]
            )
            allowed = api.get("show_table", client=own, **at)["allowed"]
            draw = next(one["draw"] for one in allowed if one["command"] == "coup.decide")
            api.do("coup.decide", own, **who, draw=draw)


def play_chemin_de_fer(api):
    at, guests = open_table(api, "CHEMIN", game="chemin_de_fer", preset="casino")
    shuffle(api, at)
    api.do("bank.offer", **at)
    for name in ("bank.decline", "bank.skip"):
        api.do(name, **at, customer=api.view("CHEMIN")["turn"]["customer"])
    banker = api.view("CHEMIN")["turn"]["customer"]
    api.do("bank.take", **at, customer=banker, amount="500")
    coup = api.do("bank.add", **at, customer=banker, amount="100")["coup"]
    punter = {"coup": coup, "customer": next(guest for guest in guests if guest != banker)}
    api.do("coup.banco", **punter)
    api.view("CHEMIN")
    api.do("coup.withdraw-call", **punter)
    api.do("bank.pass", **at, customer=banker)
    while (turn := api.view("CHEMIN")["turn"])["action"] == "take_bank":
        api.do("bank.decline", **at, customer=turn["customer"])
    api.do("bank.offer", **at)
    banker = api.view("CHEMIN")["turn"]["customer"]
    coup = api.do("bank.take", **at, customer=banker, amount="500")["coup"]
    api.do("coup.banco", coup=coup, customer=next(guest for guest in guests if guest != banker))
    finish(api, at, coup)


def play_banque(api):
    at, (banker, one, two) = open_table(api, "BANQUE", game="banque", preset="casino")
    if api.view("BANQUE")["turn"]["action"] == "shuffle":
        shuffle(api, at)
    if api.view("BANQUE")["turn"]["action"] == "offer_bank":
        api.do("bank.offer", **at)
    api.do("bank.bid", **at, customer=banker, amount="500")
    api.view("BANQUE")
    if api.do("bank.close-auction", **at)["turn"]["action"] == "shuffle":
        shuffle(api, at)
    coup = api.view("BANQUE")["coup"]
    for guest in (one, two):
        allowed = api.served.service.casino.allowed("BANQUE", guest)
        spot = next(option["spot"] for option in allowed if option["command"] == "coup.bet")
        api.do("coup.bet", coup=coup, customer=guest, spot=spot, amount="400")
    api.do("coup.close-bets", coup=coup)
    api.do("coup.cover", coup=coup, customer=banker, accept=False)
    finish(api, at, coup)


@pytest.mark.slow
def test_every_commands_reply_fits_the_document(house):
    token = house.hire("supervisor", "cashier", "compliance", "dealer", "administrator")
    with serving(house.reopen(seed=1), seal_seconds=3600) as served:
        api, second = Checker(served, token), served.client(house.tokens["compliance"])
        leaver = run_the_office(api, second)
        play_punto_banco(api)
        play_and_correct_a_physical_shoe(api, second)
        play_chemin_de_fer(api)
        play_banque(api)
        api.do("venue.quarantine", event=forge(house, "account.deposited", "account:C1"), **WHY)
        api.do("venue.set-controls", preset="standard")
        api.do("venue.set-controls", preset="none")
        house.clock.advance(days=366 * 11)
        api.do("account.erase", **leaver)
    assert sorted(api.faults) == []
    # The other files of this kind send the commands of their own subjects.
    others = Path(__file__).parent.glob("test_*_replies.py")
    elsewhere = "".join(path.read_text() for path in others if path != Path(__file__))
    own = [name for name in COMMANDS if f'"{name}"' not in elsewhere]
    assert {*map(operation_id, own), "look_at_cards"} - api.seen == {"venue_record_loss"}


@pytest.mark.slow
def test_the_reply_to_a_recorded_loss_fits_the_document(house):
    house.open_table()
    house.new_shoe()
    house.bet(house.seat(), "player", "10.00")
    kept = house.sql("SELECT max(notification_id) FROM events")[0][0]
    house.customer()
    house.casino.checkpoint()
    house.sql("TRUNCATE seal_leaves, seal_nodes, seal_checkpoints")
    house.sql("DELETE FROM events WHERE notification_id > %s", (kept,))
    with serving(house.reopen()) as served:
        api = Checker(served, house.tokens["administrator"])
        assert api.do("venue.record-loss", **WHY)["coups_voided"] == ["T1-1-1"]
    assert sorted(api.faults) == []
