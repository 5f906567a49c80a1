"""A coup's record, from its events."""

from ...domain.corrections.events import CoupCorrected
from ...domain.games import game_of
from ...domain.money import Currency
from ...domain.table.coup_events import BetsClosed, CoupEnded, CoupSettled
from ..queries.views import View, cards_view, ending_view
from .dossier import Dossier, expect


def outward_wager(money: Currency, customer: str, spot: str, stake: int, net: int) -> View:
    return {
        "customer": customer,
        "spot": spot,
        "stake": money.plain(stake),
        "net": money.plain(net),
    }


def record_of(dossier: Dossier) -> View:
    opened, money = dossier.opened, dossier.charter.money
    closed, ended = dossier.first(BetsClosed), dossier.first(CoupEnded)
    moment, staff = closed or dossier.run[0], expect(closed, BetsClosed) if closed else opened
    record: View = {
        "coup": opened.coup,
        "table": opened.coup.partition("-")[0],
        "shoe": opened.shoe,
        "number": opened.number,
        "time": dossier.charter.calendar.local(moment.time).isoformat(),
        "gaming_day": moment.day.isoformat(),
        "game": opened.game,
        "preset": opened.preset,
        "status": "open",
        "banker": opened.banker,
        "cards": [],
        "totals": {},
        "results": {},
    }
    record |= _ending(expect(ended, CoupEnded), money) if ended else _so_far(dossier)
    if any(isinstance(recorded.event, CoupCorrected) for recorded in dossier.corrections):
        record["status"] = "corrected"
    return record | {
        "dealer": staff.dealer,
        "supervisor": staff.supervisor,
        "event": dossier.run[0].position,
    }


def _ending(event: CoupEnded, money: Currency) -> View:
    settled = event if isinstance(event, CoupSettled) else None
    return (
        ending_view(event)
        | _open_bank(event.open_bank)
        | {
            "wagers": [
                outward_wager(money, w.customer, w.spot, w.stake, w.net) for w in event.wagers
            ],
            "levy": money.plain(settled.levy if settled else 0),
            "bank_before": money.plain(event.bank_before),
            "bank_after": money.plain(settled.bank_after if settled else event.bank_before),
        }
    )


def _so_far(dossier: Dossier) -> View:
    table, money = dossier.table(), dossier.charter.money
    for recorded in dossier.run:
        table.fold(recorded)
    return _open_bank(table.bank.open) | {
        "cards": cards_view(table.live_coup.cards),
        "wagers": [
            outward_wager(money, patron.customer, spot, stake, 0)
            for patron in game_of(table).order_of_play(table)
            for spot, stake in patron.stakes.items()
        ],
        "levy": money.plain(0),
        "bank_before": money.plain(table.bank.balance),
        "bank_after": money.plain(table.bank.balance),
    }


def _open_bank(is_open: bool | None) -> View:
    return {} if is_open is None else {"open_bank": is_open}
