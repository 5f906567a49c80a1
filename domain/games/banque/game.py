"""Baccarat banque: two sides against one banker, who holds the bank for a shoe."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import cast

from ...cards import is_natural
from ...refusal import Refusal
from ...table import moves
from ...table.game import Ended, Hands, Outcome, Turn, events_in
from ...table.precedence import CallKind
from ...table.rules import Rules, Spot
from ...table.session import TableSession
from ...table.state import Hand, Patron, Table
from ..banked import custom, offers, stakes
from ..banked.coup_events import BankExceeded, Choice
from ..banked.game import CustomerBanked, even_money
from ..banked.rules import BankedRules
from ..banked.state import Terms
from ..banked.tenure_events import BankRefilled, BankToppedUp, OffersLapsed
from . import auction, sides
from . import events as banque_events
from .events import BankDeclaredOpen
from .replay import ACTIONS
from .rules import PRESETS, BanqueRules, rules_of
from .state import BanqueState, state_of


class Banque(CustomerBanked):
    name = "banque"
    rules = BanqueRules
    presets = PRESETS
    hands = ("right", "left", "banker")
    spots = ("right", "left", "cheval")
    hands_as_seen = ("left", "banker", "right")
    spots_as_seen = ("left", "cheval", "right")
    seats_as_seen = (*range(6, 11), *range(6))
    state = BanqueState
    events = CustomerBanked.events + events_in(banque_events)
    actions = ACTIONS
    withdrawal = "retired"
    takes_additions = False
    most_calls = 3

    def order_of_play(self, table: Table) -> list[Patron]:
        return table.in_order((*table.rules.seat_order, 0))

    def turn(self, table: Table) -> Turn | None:
        state = state_of(table)
        if state.auction is not None and not state.offers:
            return Turn("bid")
        return super().turn(table)

    def decks(self, table: Table) -> int:
        if table.tenure is None:
            raise Refusal("no_bank", "in banque the shoe is made once there is a banker")
        rules = rules_of(table)
        return (rules.open_bank_decks if table.tenure.open else None) or rules.decks

    def seek_banker(self, session: TableSession) -> None:
        table = session.table
        if rules_of(table).first_bank == "list" and not table.game_state.banked:
            offers.begin(session, "list", table.patrons, self.nobody_takes)
        else:
            auction.begin(session)

    def offer_same_bank(self, session: TableSession, seat: int, amount: int) -> None:
        offers.begin(
            session, "succession", session.table.rules.seat_order, self.nobody_takes, amount
        )

    def nobody_takes(self, session: TableSession, terms: Terms) -> None:
        if terms == "refill":
            moves.end_tenure(session, "lost")
        # An empty list keeps the first bank for the first to arrive.
        if terms != "list" or any(not patron.leaving for patron in session.table.patrons.values()):
            auction.begin(session)

    def install(self, session: TableSession, patron: Patron, terms: Terms, amount: int) -> None:
        if terms == "refill":
            moves.move_bank(session, BankRefilled, amount)
        elif terms == "list":
            auction.seat_banker(session, patron, amount, "first_name", open_bank=False)
        else:
            auction.seat_banker(session, patron, amount, "succession", open_bank=False)

    def check_bet(self, session: TableSession, patron: Patron, spot: Spot, amount: int) -> None:
        super().check_bet(session, patron, spot, amount)
        own = sides.side_of(patron.seat)
        if own and spot not in (own, "cheval"):
            raise Refusal("wrong_side", f"seat {patron.seat} stakes on the {own}, or à cheval")

    def check_call(self, table: Table, patron: Patron, call: CallKind) -> None:
        if call == "avec_la_table":
            raise Refusal("call_not_offered", f"table {table.name} has no call {call}")
        if table.bank.open:
            raise Refusal("bank_is_open", "there is no banco against an open bank")
        if patron.seat is None:
            raise Refusal("not_seated", f"only the seated call banco at {table.name}")

    def grant(self, table: Table, able: Sequence[stakes.Caller]) -> list[stakes.Grant]:
        first, bank = able[0], table.bank.balance
        if first.call == "cheval":
            return [stakes.Grant(first, "cheval", bank)]
        by_side: dict[sides.Side, stakes.Caller] = {}
        for caller in able if bank > 1 else able[:1]:
            by_side.setdefault(sides.side_of(caller.patron.seat) or "right", caller)
        shares = sides.halves(bank) if len(by_side) > 1 else dict.fromkeys(by_side, bank)
        return [stakes.Grant(caller, side, shares[side]) for side, caller in by_side.items()]

    def face_excess(self, session: TableSession) -> None:
        table = session.table
        bank, staked = table.bank, stakes.seated_stakes(table)
        if bank.open:
            self._top_up(session)
        elif staked > bank.balance:
            choice: Choice = "offered" if table.patrons[bank.banker].stack else "stack_too_small"
            coup = table.live_coup.id
            session.record(BankExceeded(coup=coup, stakes=staked, bank=bank.balance, choice=choice))

    def least_cover(self, table: Table) -> int:
        return 1

    def cover(self, session: TableSession) -> None:
        session.record(BankDeclaredOpen(coup=session.table.live_coup.id))
        self._top_up(session)

    def _top_up(self, session: TableSession) -> None:
        """An open bank accepts every stake, as far as the banker's stack goes."""
        table = session.table
        excess = sum(table.layout.values()) - table.bank.balance
        amount = min(excess, table.patrons[table.bank.banker].stack)
        if amount > 0:
            moves.move_bank(session, BankToppedUp, amount)

    def assign_hands(self, session: TableSession) -> None:
        for side in sides.SEATS:
            sides.assign_cards(session, side)

    def banker_choices(self, rules: BankedRules, look: custom.Look) -> custom.Choices:
        return custom.EITHER

    def absent_banker_faces(
        self, look: custom.Look, staked: Sequence[tuple[Spot, int]]
    ) -> Hand | None:
        live = [side for side in sides.SEATS if not is_natural(look(side))]
        sums = {side: sum(sides.parts(*stake).get(side, 0) for stake in staked) for side in live}
        return max((side for side in live if sums[side]), key=sums.__getitem__, default=None)

    def outcomes(self, rules: Rules, hands: Hands, spot: Spot, stake: int) -> Iterator[Outcome]:
        results = self.results(hands)
        for side, part in sides.parts(spot, stake).items():
            yield even_money(part, results[side])

    def cagnotte_percent(self, rules: BankedRules, *, open_bank: bool) -> Decimal:
        own = cast("BanqueRules", rules)
        return own.open_bank_cagnotte_percent if open_bank else own.cagnotte_percent

    def after_coup(self, session: TableSession, ended: Ended) -> None:
        table = session.table
        self.set_suivi(session, self._losers(table, ended))
        sides.move_cards_on(session, ended)
        if table.bank.balance >= rules_of(table).minimum_bank:
            return
        if self.shoe_is_spent(table) or table.status == "closing":
            moves.end_tenure(session, "lost")
        else:
            offers.begin(session, "refill", (0,), self.nobody_takes)

    def _losers(self, table: Table, ended: Ended) -> dict[str, int]:
        """A loss adds to a caller's run, and a tie leaves it as it was."""
        state = state_of(table)
        before, callers = state.suivi, {banco.customer for banco in state.last_bancos}
        runs = {
            wager.customer: before.get(wager.customer, 0) + (wager.net < 0)
            for wager in ended.settled.wagers
            if wager.customer in callers and wager.net <= 0
        }
        return {customer: run for customer, run in runs.items() if run}

    def after_shoe(self, session: TableSession) -> None:
        """A tenure lasts no longer than its shoe, and nobody succeeds to a shoe that is gone."""
        table = session.table
        offer = state_of(table).offers
        if offer:
            session.record(OffersLapsed(terms=offer.terms))
        if table.tenure:
            moves.end_tenure(session, "lost" if offer else "shoe_ended")
        auction.begin(session)
