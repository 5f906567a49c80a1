"""A coup's record, from its events."""

from typing import NotRequired, TypedDict

from ...domain.corrections.events import Settlement
from ...domain.corrections.history import corrections_from
from ...domain.games import game_of
from ...domain.money import Currency
from ...domain.table.coup_events import BetsClosed, CoupEnded, CoupSettled
from ..queries.views import cards_view, ending_view
from ..replies.coups import CardView, CoupRecord, CoupStanding, WagerView
from .dossier import Dossier, expect


class _Play(TypedDict):
    """The fields of a record that depend on how far the coup has got."""

    status: str
    cards: list[CardView]
    totals: dict[str, int]
    results: dict[str, str]
    wagers: list[WagerView]
    levy: str
    bank_before: str
    bank_after: str
    open_bank: NotRequired[bool]


def outward_wager(money: Currency, customer: str, spot: str, stake: int, net: int) -> WagerView:
    return {
        "customer": customer,
        "spot": spot,
        "stake": money.plain(stake),
        "net": money.plain(net),
    }


def standing_view(money: Currency, now: Settlement) -> CoupStanding:
    return {
        "void": now.void,
        "cards": cards_view(now.cards),
        "totals": {str(hand): total for hand, total in now.totals.items()},
        "results": {str(hand): result for hand, result in now.results.items()},
        "wagers": [outward_wager(money, w.customer, w.spot, w.stake, w.net) for w in now.wagers],
        "levy": money.plain(now.levy),
    }


def record_of(dossier: Dossier) -> CoupRecord:
    opened, money = dossier.opened, dossier.charter.money
    closed, ended = dossier.first(BetsClosed), dossier.first(CoupEnded)
    moment, staff = closed or dossier.run[0], expect(closed, BetsClosed) if closed else opened
    play = _ending(expect(ended, CoupEnded), money) if ended else _so_far(dossier)
    record: CoupRecord = {
        "coup": opened.coup,
        "table": opened.coup.partition("-")[0],
        "shoe": opened.shoe,
        "number": opened.number,
        "time": dossier.charter.calendar.local(moment.time).isoformat(),
        "gaming_day": moment.day.isoformat(),
        "game": opened.game,
        "preset": opened.preset,
        "banker": opened.banker,
        **play,  # type: ignore[typeddict-item]  # It never holds `now`.
        "dealer": staff.dealer,
        "supervisor": staff.supervisor,
        "event": dossier.run[0].position,
    }
    if now := corrections_from(opened.coup, dossier.corrections).standing:
        record["status"], record["now"] = "corrected", standing_view(money, now)
    return record


def _ending(event: CoupEnded, money: Currency) -> _Play:
    settled = event if isinstance(event, CoupSettled) else None
    ending = ending_view(event)
    play: _Play = {
        "status": ending["status"],
        "cards": ending["cards"],
        "totals": ending.get("totals", {}),
        "results": ending.get("results", {}),
        "wagers": [outward_wager(money, w.customer, w.spot, w.stake, w.net) for w in event.wagers],
        "levy": money.plain(settled.levy if settled else 0),
        "bank_before": money.plain(event.bank_before),
        "bank_after": money.plain(settled.bank_after if settled else event.bank_before),
    }
    return _with_open_bank(play, event.open_bank)


def _so_far(dossier: Dossier) -> _Play:
    table, money = dossier.table(), dossier.charter.money
    for recorded in dossier.run:
        table.fold(recorded)
    play: _Play = {
        "status": "open",
        "cards": cards_view(table.live_coup.cards),
        "totals": {},
        "results": {},
        "wagers": [
            outward_wager(money, patron.customer, spot, stake, 0)
            for patron in game_of(table).order_of_play(table)
            for spot, stake in patron.stakes.items()
        ],
        "levy": money.plain(0),
        "bank_before": money.plain(table.bank.balance),
        "bank_after": money.plain(table.bank.balance),
    }
    return _with_open_bank(play, table.bank.open)


def _with_open_bank(play: _Play, is_open: bool | None) -> _Play:
    return play if is_open is None else play | {"open_bank": is_open}
