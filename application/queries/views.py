"""Tables, banks and accounts as callers see them. No view holds a card that is face down."""

from collections.abc import Iterable
from typing import Any

from ...domain.accounts.account import Account
from ...domain.games import game_of, presets
from ...domain.games.banked.state import calls_at, offers_at
from ...domain.games.banque.state import bids_at
from ...domain.table.bank import Bank
from ...domain.table.coup_events import CoupEnded, CoupSettled, PlayedCard
from ...domain.table.state import Dealt, Table
from ...domain.table.turns import turn
from ..context import Context

View = dict[str, Any]


def turn_view(table: Table) -> View:
    now = turn(table)
    return {"action": now.action, "customer": now.customer, "hand": now.hand}


def cards_view(cards: Iterable[Dealt | PlayedCard]) -> list[View]:
    return [{"position": card.position, "hand": card.hand, "card": card.card} for card in cards]


def ending_view(event: CoupEnded) -> View:
    view: View = {"coup": event.coup, "status": "void", "cards": cards_view(event.cards)}
    if isinstance(event, CoupSettled):
        view |= {"status": "settled", "totals": dict(event.totals), "results": dict(event.results)}
    return view


def table_view(context: Context, table: Table) -> View:
    plain, shoe, bank, coup = context.money.plain, table.shoe, table.tenure, table.coup
    offers, carried = offers_at(table), table.game_state.restated()
    return {
        "table": table.name,
        "version": table.version,
        "time": table.time and context.local(table.time),
        "status": table.status,
        "game": table.rules.game,
        "preset": table.rules.preset,
        "dealer": table.dealer,
        "supervisor": table.supervisor,
        "timers": table.timers and table.timers.model_dump(),
        "turn": turn_view(table),
        "coup": table.coup_id,
        "phase": coup.phase if coup else None,
        "cards": cards_view(coup.cards if coup else ()),
        "holders": dict(coup.holders) if coup else {},
        "commitment": shoe.commitment if shoe else None,
        "shoe": shoe
        and {
            "number": shoe.number,
            "kind": "physical" if shoe.physical else "committed",
            "next_position": shoe.next_position,
            "remaining": shoe.remaining,
            "last_coup": shoe.last_coup,
            "holder": carried.get("shoe_holder"),
        },
        "bank": bank
        and {
            "tenure": bank.number,
            "banker": bank.banker,
            "seat": bank.seat,
            "balance": plain(bank.balance),
            "open_bank": bank.open,
        },
        "offer": offers
        and {"terms": offers.terms, "amount": offers.amount and plain(offers.amount)},
        "bids": [
            {"customer": bid.customer, "amount": plain(bid.amount), "open_bank": bid.open}
            for bid in bids_at(table) or ()
        ],
        "calls": dict(calls_at(table)),
        "riding": table.game_state.riding,
        "suivi": dict(carried.get("suivi", {})),
        "customers": [
            {
                "customer": patron.customer,
                "seat": patron.seat,
                "stack": plain(patron.stack),
                "stakes": {spot: plain(stake) for spot, stake in patron.stakes.items()},
                "leaving": patron.leaving is not None,
            }
            for patron in game_of(table).order_of_play(table)
        ],
        "rules": presets.outward(table.rules, context.money),
    }


def bank_view(context: Context, bank: Bank) -> View:
    table, _, tenure = bank.name.partition(":")
    return {
        "table": table,
        "tenure": int(tenure),
        "version": bank.version,
        "time": bank.time and context.local(bank.time),
        "banker": bank.banker,
        "seat": bank.seat,
        "acquired_by": bank.acquired_by,
        "ended_by": bank.ended_by,
        "balance": context.money.plain(bank.balance),
        "movements": {kind: context.money.plain(sum_) for kind, sum_ in bank.movements.items()},
    }


def account_view(context: Context, account: Account) -> View:
    return {
        "customer": account.name,
        "version": account.version,
        "standing": account.standing,
        "balance": context.money.plain(account.balance),
        "debt": context.money.plain(account.debt),
        "on_hold": account.on_hold,
        "tables": list(account.tables),
    }
