"""Paying a complete coup: losses are collected first, then wins are paid."""

from .. import ledger
from ..cards import total
from ..rules import Spot
from . import moves
from .coup_events import (
    CommissionCharged,
    CoupDecided,
    CoupSettled,
    PlayedCard,
    Result,
    StakeLost,
    Wager,
    WinningsPaid,
)
from .desk import Desk
from .game import Game, Outcome
from .state import Coup, Hand


def played_cards(coup: Coup) -> tuple[PlayedCard, ...]:
    return tuple(
        PlayedCard(position=dealt.position, hand=dealt.hand, card=dealt.card)
        for dealt in coup.cards
        if dealt.card
    )


def pay(desk: Desk, game: Game) -> dict[Hand, Result]:
    table = desk.table
    coup, bank_before = table.live_coup, table.bank.balance
    hands = {hand: coup.showing(hand) for hand in game.hands}
    totals = {hand: total(cards) for hand, cards in hands.items()}
    results = game.results(hands)
    desk.record(CoupDecided(coup=coup.id, totals=totals, results=results))

    wagers: list[Wager] = []
    parts: list[tuple[str, Spot, Outcome]] = []
    for patron in game.order_of_play(table):
        for spot, stake in patron.stakes.items():
            net = 0
            for outcome in game.outcomes(table, hands, spot, stake):
                net += outcome.gain - outcome.commission
                parts.append((patron.customer, spot, outcome))
            wagers.append(Wager(customer=patron.customer, spot=spot, stake=stake, net=net))
    for customer, spot, outcome in parts:
        if outcome.gain < 0:
            _collect(desk, customer, spot, outcome)
    for customer, spot, outcome in parts:
        if outcome.gain >= 0:
            _pay_out(desk, customer, spot, outcome)

    desk.record(
        CoupSettled(
            coup=coup.id,
            cards=played_cards(coup),
            wagers=tuple(wagers),
            bank_before=bank_before,
            totals=totals,
            results=results,
            levy=sum(outcome.commission for _, _, outcome in parts),
            bank_after=table.bank.balance,
        )
    )
    return results


def _collect(desk: Desk, customer: str, spot: Spot, outcome: Outcome) -> None:
    table = desk.table
    bank = ledger.bank(table.name, table.bank.number)
    move = desk.move(outcome.stake, ledger.wager(table.name, customer), bank)
    desk.record(StakeLost(**move, coup=table.live_coup.id, customer=customer, spot=spot))


def _pay_out(desk: Desk, customer: str, spot: Spot, outcome: Outcome) -> None:
    table = desk.table
    coup, stack = table.live_coup.id, ledger.stack(table.name, customer)
    moves.return_stake(desk, customer, spot, outcome.stake, "won" if outcome.gain else "push")
    if outcome.gain:
        move = desk.move(outcome.gain, ledger.bank(table.name, table.bank.number), stack)
        desk.record(
            WinningsPaid(**move, coup=coup, customer=customer, spot=spot, stake=outcome.stake)
        )
    if outcome.commission:
        move = desk.move(outcome.commission, stack, ledger.COMMISSION)
        desk.record(
            CommissionCharged(**move, coup=coup, customer=customer, spot=spot, win=outcome.gain)
        )
