"""Tables, banks and accounts as callers see them. No view holds a card that is face down."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...domain.accounts.account import Account
from ...domain.games import game_of, presets
from ...domain.games.banked.state import calls_at, offers_at
from ...domain.games.banque.state import bids_at
from ...domain.table.bank import Bank
from ...domain.table.coup_events import CoupEnded, CoupSettled, PlayedCard
from ...domain.table.state import Dealt, Table
from ...domain.table.turns import turn
from ...domain.venue import controls
from ...domain.venue.controls import THE_CONTROLS, VenueControls
from ..context import Context
from ..replies.accounts import AccountView
from ..replies.coups import CardView, CoupEnding
from ..replies.tables import BankView, TableView, TurnView
from ..replies.venue import ControlsView, VenueView

#: Any reply, or part of one: a plain dict or one of the TypedDicts in application/replies.
View = Mapping[str, Any]


def venue_view(context: Context) -> VenueView:
    charter = context.charter
    return {
        "venue_id": charter.venue_id,
        "name": charter.name,
        "currency": charter.currency,
        "currency_digits": charter.currency_digits,
        "time_zone": charter.time_zone,
        "cutoff": charter.cutoff.isoformat(),
        "simulation": charter.simulation,
        "retention_years": charter.retention_years,
        **controls_view(context, context.aggregates.load(VenueControls, THE_CONTROLS).controls),
    }


def turn_view(table: Table) -> TurnView:
    now = turn(table)
    return {"action": now.action, "customer": now.customer, "hand": now.hand}


def cards_view(cards: Iterable[Dealt | PlayedCard]) -> list[CardView]:
    return [{"position": card.position, "hand": card.hand, "card": card.card} for card in cards]


def ending_view(event: CoupEnded) -> CoupEnding:
    view: CoupEnding = {"coup": event.coup, "status": "void", "cards": cards_view(event.cards)}
    if isinstance(event, CoupSettled):
        view |= {"status": "settled", "totals": dict(event.totals), "results": dict(event.results)}
    return view


def table_view(context: Context, table: Table) -> TableView:
    plain, shoe, bank, coup = context.money.plain, table.shoe, table.tenure, table.coup
    offers, carried, timers = offers_at(table), table.game_state.restated(), table.timers
    return {
        "table": table.name,
        "version": table.version,
        "time": context.local(table.time) if table.time else None,
        "status": table.status,
        "game": table.rules.game,
        "preset": table.rules.preset,
        "dealer": table.dealer,
        "supervisor": table.supervisor,
        "timers": {"betting": timers.betting, "decision": timers.decision} if timers else None,
        "turn": turn_view(table),
        "coup": table.coup_id,
        "phase": coup.phase if coup else None,
        "cards": cards_view(coup.cards if coup else ()),
        "holders": dict(coup.holders) if coup else {},
        "commitment": shoe.commitment if shoe else None,
        "shoe": None
        if shoe is None
        else {
            "number": shoe.number,
            "kind": "physical" if shoe.physical else "committed",
            "next_position": shoe.next_position,
            "remaining": shoe.remaining,
            "last_coup": shoe.last_coup,
            "holder": carried.get("shoe_holder"),
        },
        "bank": None
        if bank is None
        else {
            "tenure": bank.number,
            "banker": bank.banker,
            "seat": bank.seat,
            "balance": plain(bank.balance),
            "open_bank": bank.open,
        },
        "offer": None
        if offers is None
        else {
            "terms": offers.terms,
            "amount": None if offers.amount is None else plain(offers.amount),
        },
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


def bank_view(context: Context, bank: Bank) -> BankView:
    table, _, tenure = bank.name.partition(":")
    return {
        "table": table,
        "tenure": int(tenure),
        "version": bank.version,
        "time": context.local(bank.time) if bank.time else None,
        "banker": bank.banker,
        "seat": bank.seat,
        "acquired_by": bank.acquired_by,
        "ended_by": bank.ended_by,
        "balance": context.money.plain(bank.balance),
        "movements": {kind: context.money.plain(sum_) for kind, sum_ in bank.movements.items()},
    }


def account_view(context: Context, account: Account) -> AccountView:
    return {
        "customer": account.name,
        "version": account.version,
        "standing": account.standing,
        "balance": context.money.plain(account.balance),
        "debt": context.money.plain(account.debt),
        "on_hold": account.on_hold,
        "excluded": account.excluded,
        "likely_match": bool(account.matches),
        "tables": list(account.tables),
    }


def controls_view(context: Context, in_force: controls.Controls) -> ControlsView:
    return {
        "controls": controls.outward(in_force, context.money),
        "left_open": controls.left_open(in_force),
    }
