"""Ending a coup: losses are collected first, then wins are paid. A void returns every stake."""

from .. import ledger
from ..cards import total
from . import moves
from .coup_events import (
    CagnotteTaken,
    CommissionCharged,
    CoupDecided,
    CoupSettled,
    CoupVoided,
    PlayedCard,
    StakeLost,
    VoidCause,
    VoidDeclared,
    Wager,
    WinningsPaid,
)
from .game import Ended, Game, Outcome
from .rules import Spot
from .session import TableSession
from .state import Coup


def played_cards(coup: Coup) -> tuple[PlayedCard, ...]:
    return tuple(
        PlayedCard(position=dealt.position, hand=dealt.hand, card=dealt.card)
        for dealt in coup.cards
        if dealt.card
    )


def pay(session: TableSession, game: Game) -> Ended:
    table = session.table
    coup, bank_before = table.live_coup, table.bank.balance
    hands = coup.faces(game.hands)
    totals = {hand: total(cards) for hand, cards in hands.items()}
    results = game.results(hands)
    session.record(CoupDecided(coup=coup.id, totals=totals, results=results))

    wagers: list[Wager] = []
    parts: list[tuple[str, Spot, Outcome]] = []
    for patron in game.order_of_play(table):
        for spot, stake in patron.stakes.items():
            net = 0
            for outcome in game.outcomes(table.rules, hands, spot, stake):
                net += outcome.gain - outcome.commission
                parts.append((patron.customer, spot, outcome))
            wagers.append(Wager(customer=patron.customer, spot=spot, stake=stake, net=net))
    for customer, spot, outcome in parts:
        if outcome.gain < 0:
            _collect(session, customer, spot, outcome)
    for customer, spot, outcome in parts:
        if outcome.gain >= 0:
            _pay_out(session, customer, spot, outcome)

    levy = sum(outcome.commission for _, _, outcome in parts)
    levy += _take_cagnotte(session, game, table.bank.balance - bank_before)

    settled = CoupSettled(
        coup=coup.id,
        cards=played_cards(coup),
        wagers=tuple(wagers),
        bank_before=bank_before,
        open_bank=table.bank.open,
        totals=totals,
        results=results,
        levy=levy,
        bank_after=table.bank.balance,
    )
    session.record(settled)
    return Ended(settled, coup)


def void(session: TableSession, game: Game, cause: VoidCause, reason: str | None = None) -> None:
    table = session.table
    coup = table.live_coup
    wagers = tuple(
        Wager(customer=patron.customer, spot=spot, stake=stake, net=0)
        for patron in game.order_of_play(table)
        for spot, stake in patron.stakes.items()
    )
    session.record(VoidDeclared(coup=coup.id, cause=cause, reason=reason))
    # A physical card that nobody turned stays unknown.
    if not session.seed_is_lost() and not table.live_shoe.physical:
        for hand in game.hands:
            moves.show(session, hand)
    moves.return_all_stakes(session, "void")
    session.record(
        CoupVoided(
            coup=coup.id,
            cards=played_cards(coup),
            wagers=wagers,
            bank_before=table.bank.balance,
            open_bank=table.bank.open,
        )
    )


def _take_cagnotte(session: TableSession, game: Game, win: int) -> int:
    table = session.table
    amount = game.cagnotte(table, win) if win > 0 else 0
    if amount:
        move = session.move(amount, ledger.bank(table.name, table.bank.number), ledger.CAGNOTTE)
        session.record(
            CagnotteTaken(**move, coup=table.live_coup.id, customer=table.bank.banker, win=win)
        )
    return amount


def _collect(session: TableSession, customer: str, spot: Spot, outcome: Outcome) -> None:
    table = session.table
    bank = ledger.bank(table.name, table.bank.number)
    move = session.move(outcome.stake, ledger.wager(table.name, customer), bank)
    session.record(StakeLost(**move, coup=table.live_coup.id, customer=customer, spot=spot))


def _pay_out(session: TableSession, customer: str, spot: Spot, outcome: Outcome) -> None:
    table = session.table
    coup, stack = table.live_coup.id, ledger.stack(table.name, customer)
    moves.return_stake(session, customer, spot, outcome.stake, "won" if outcome.gain else "push")
    if outcome.gain:
        move = session.move(outcome.gain, ledger.bank(table.name, table.bank.number), stack)
        session.record(
            WinningsPaid(**move, coup=coup, customer=customer, spot=spot, stake=outcome.stake)
        )
    if outcome.commission:
        move = session.move(outcome.commission, stack, ledger.COMMISSION)
        session.record(
            CommissionCharged(**move, coup=coup, customer=customer, spot=spot, win=outcome.gain)
        )
