"""A coup's opening restates the table, so that the coup can be checked with no earlier play."""

from .catalogue import GAMES
from .coup_events import CoupOpened, Place
from .floor_events import RulesChanged
from .precedence import Precedence
from .shoe_events import ShoeLoaded, ShoeShuffled
from .state import Shoe, Table, Tenure


def restate(table: Table, software: str) -> CoupOpened:
    shoe, bank = table.live_shoe, table.bank
    return CoupOpened(
        coup=f"{table.name}-{shoe.number}-{shoe.coups + 1}",
        shoe=shoe.number,
        number=shoe.coups + 1,
        game=table.rules.game,
        preset=table.rules.preset,
        software=software,
        dealer=table.dealer,
        supervisor=table.supervisor,
        rules_version=table.rules_version,
        shoe_version=shoe.version,
        previous_end=table.last_coup_end,
        cut=shoe.cut,
        next_position=shoe.next_position,
        last_coup=shoe.last_coup,
        seen=shoe.seen,
        drawn_early=tuple(shoe.drawn_early),
        no_bets_coup=shoe.no_bets_coup,
        tenure=bank.number,
        banker=bank.banker,
        banker_seat=bank.seat,
        bank=bank.balance,
        open_bank=bank.open,
        places=tuple(
            Place(
                customer=p.customer,
                seat=p.seat,
                stack=p.stack,
                stakes=p.stakes,
                leaving=p.leaving,
                takes_chips=p.takes_chips,
            )
            for p in table.patrons.values()
        ),
        precedence=Precedence(**table.game_state.restated()),
    )


def resume(
    opened: CoupOpened, version: int, rules: RulesChanged, made: ShoeShuffled | ShoeLoaded
) -> Table:
    """The table just before ``opened``, which is the event at ``version``."""
    shoe = Shoe(
        number=made.shoe,
        version=opened.shoe_version,
        decks=made.decks,
        commitment=made.commitment if isinstance(made, ShoeShuffled) else None,
        cut=opened.cut,
        next_position=opened.next_position,
        coups=opened.number - 1,
        last_coup=opened.last_coup,
        seen=dict(opened.seen),
        drawn_early=list(opened.drawn_early),
        no_bets_coup=opened.no_bets_coup,
    )
    table = Table(
        name=opened.coup.partition("-")[0],
        version=version - 1,
        status="open",
        recorded_rules=rules.rules,
        rules_version=opened.rules_version,
        dealer=opened.dealer,
        supervisor=opened.supervisor,
        patrons={place.customer: place.patron() for place in opened.places},
        tenures=opened.tenure,
        tenure=Tenure(
            opened.tenure, opened.banker, opened.banker_seat, opened.bank, opened.open_bank
        ),
        shoes=shoe.number,
        shoe=shoe,
        game_state=GAMES[rules.rules.game].state(game=rules.rules.game),
        last_coup_end=opened.previous_end,
    )
    table.game_state.restore(opened.precedence)
    for place in opened.places:
        for spot, stake in place.stakes.items():
            table.layout[spot] = table.layout.get(spot, 0) + stake
    return table
