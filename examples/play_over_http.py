"""Plays one coup of each game through the API, with two simulated customers.

    python examples/play_over_http.py http://127.0.0.1:8000 TOKENS.json

The file gives a token for "supervisor", "cashier" and "dealer", as the demo's does.
"""

import json
import sys
import uuid
from pathlib import Path
from urllib.request import Request, urlopen

URL, TOKENS = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())


def get(token, path, body=None, **headers):
    headers |= {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with urlopen(Request(f"{URL}/v1/{path}", body, headers)) as answer:
        return json.load(answer)


def do(token, command, **fields):
    # After a time-out or a 503, a real client sends the same key again.
    key = {"Idempotency-Key": str(uuid.uuid4())}
    return get(token, f"commands/{command}", json.dumps(fields).encode(), **key)


supervisor, cashier, dealer = (TOKENS[role] for role in ("supervisor", "cashier", "dealer"))
if not get(dealer, "venue")["simulation"]:
    sys.exit("This example moves money, so it plays only in a simulation venue.")

guests = {}
for name in ("Simulated guest 1", "Simulated guest 2"):
    guest = do(cashier, "account.open", full_name=name)["customer"]
    do(cashier, "account.deposit", customer=guest, amount="5000", tender="wire", reference="SIM")
    guests[guest] = do(cashier, "account.issue-token", customer=guest)["token"]


def first_allowed(guest, table, command):
    options = get(guests[guest], f"tables/{table}")["allowed"]
    return next(option for option in options if option["command"] == command)


def take_turn(view):
    """Do what the table is waiting for, and give the answer."""
    table, coup, action = view["table"], view["coup"], view["turn"]["action"]
    who = view["turn"]["customer"] or next(iter(guests))
    if action == "shuffle":
        return do(dealer, "shoe.shuffle", table=table)
    if action == "cut":
        return do(dealer, "shoe.cut", table=table, cards=30)
    if action == "offer_bank":
        return do(dealer, "bank.offer", table=table)
    if action == "take_bank":
        return do(guests[who], "bank.take", table=table, customer=who, amount="500")
    if action == "bid":
        do(guests[who], "bank.bid", table=table, customer=who, amount="500")
        return do(dealer, "bank.close-auction", table=table)
    if action == "bet":
        punter = next(guest for guest in guests if guest != view["bank"]["banker"])
        spot = first_allowed(punter, table, "coup.bet")["spot"]
        do(guests[punter], "coup.bet", coup=coup, customer=punter, spot=spot, amount="50")
    if action == "draw":
        draw = first_allowed(who, table, "coup.decide")["draw"]
        return do(guests[who], "coup.decide", coup=coup, customer=who, draw=draw)
    return do(dealer, "coup.deal", coup=coup)


for table, game, opening in (
    ("PUNTO", "punto_banco", {"opener": "100000"}),
    ("CHEMIN", "chemin_de_fer", {}),
    ("BANQUE", "banque", {}),
):
    do(supervisor, "table.open", table=table, game=game, **opening)
    do(supervisor, "table.assign", table=table, post="dealer", staff=get(dealer, "me")["holder"])
    for guest, token in guests.items():
        do(token, "table.sit", table=table, customer=guest)
        do(token, "table.buy-in", table=table, customer=guest, amount="1000")
    answer = {}
    while "ended" not in answer:
        answer = take_turn(get(dealer, f"tables/{table}"))
    story = get(supervisor, f"coups/{answer['ended']['coup']}")
    print(story["coup"], story["game"], story["status"], story["totals"], story["wagers"])
    do(supervisor, "table.close", table=table)
