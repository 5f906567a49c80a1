"""Chemin de fer: one punters' hand against the banker's, and the bank passes when it loses."""

from collections.abc import Iterator, Sequence
from typing import cast

from ...cards import total
from ...refusal import Refusal
from ...table import moves
from ...table.floor_events import Acquisition
from ...table.game import Ended, Hands, Outcome
from ...table.precedence import CallKind
from ...table.rules import Rules, Spot
from ...table.session import TableSession
from ...table.state import Hand, Patron, Table
from ..banked import custom, offers, stakes
from ..banked.coup_events import BankExceeded, Choice, StakesRide
from ..banked.game import CustomerBanked, even_money
from ..banked.replay import ACTIONS
from ..banked.rules import BankedRules
from ..banked.state import Terms, state_of
from ..banked.tenure_events import BankGaraged, BankRaised
from ..punto_banco.draws import third_card
from .rules import PRESETS, CheminDeFerRules, rules_of


class CheminDeFer(CustomerBanked):
    name = "chemin_de_fer"
    rules = CheminDeFerRules
    presets = PRESETS
    hands = ("punter", "banker")
    spots = ("punter",)
    actions = ACTIONS
    withdrawal = "passed"
    takes_additions = True

    def order_of_play(self, table: Table) -> list[Patron]:
        seat = table.tenure.seat if table.tenure else None
        return table.in_order(table.seats_after(seat or 0))

    def seek_banker(self, session: TableSession) -> None:
        order = session.table.seats_after(session.table.game_state.after_seat)
        offers.begin(session, "fresh", order, self.nobody_takes)

    def offer_same_bank(self, session: TableSession, seat: int, amount: int) -> None:
        offers.begin(
            session, "suite", session.table.seats_after(seat)[:-1], self.nobody_takes, amount
        )

    def nobody_takes(self, session: TableSession, terms: Terms) -> None:
        if terms == "suite":
            self.seek_banker(session)

    def install(self, session: TableSession, patron: Patron, terms: Terms, amount: int) -> None:
        table, resumes = session.table, patron.seat or 0
        if terms == "suite" and rules_of(table).resumes_after == "first_passer":
            resumes = table.game_state.after_seat
        how: Acquisition = "suite" if terms == "suite" else "rotation"
        moves.begin_tenure(session, patron, amount, how, resumes_after=resumes)
        self._garage(session)

    def after_rules_change(self, session: TableSession) -> None:
        if not rules_of(session.table).suivi:
            self.set_suivi(session, {})
        if session.table.tenure:
            self._garage(session)

    def _garage(self, session: TableSession) -> None:
        most, bank = rules_of(session.table).maximum_bank, session.table.bank.balance
        if most is not None and bank > most:
            moves.move_bank(session, BankGaraged, bank - most)

    def check_call(self, table: Table, patron: Patron, call: CallKind) -> None:
        rules = rules_of(table)
        if call == "cheval" or (call == "avec_la_table" and not rules.avec_la_table):
            raise Refusal("call_not_offered", f"table {table.name} has no call {call}")
        if patron.seat is None and not rules.bystander_banco:
            raise Refusal("not_seated", f"only the seated call banco at {table.name}")

    def grant(self, table: Table, able: Sequence[stakes.Caller]) -> list[stakes.Grant]:
        return [stakes.Grant(able[0], "punter", stakes.needed_for(table, able[0].call))]

    def least_cover(self, table: Table) -> int:
        return stakes.seated_stakes(table) - table.bank.balance

    def face_excess(self, session: TableSession) -> None:
        table = session.table
        excess, bank, most = self.least_cover(table), table.bank, rules_of(table).maximum_bank
        if excess <= 0:
            return
        choice: Choice = "offered"
        if most is not None and bank.balance + excess > most:
            choice = "above_maximum"
        elif table.patrons[bank.banker].stack < excess:
            choice = "stack_too_small"
        coup, staked = table.live_coup.id, bank.balance + excess
        session.record(BankExceeded(coup=coup, stakes=staked, bank=bank.balance, choice=choice))

    def cover(self, session: TableSession) -> None:
        moves.move_bank(session, BankRaised, self.least_cover(session.table))

    def assign_hands(self, session: TableSession) -> None:
        if bancos := state_of(session.table).bancos:
            moves.assign_hand(session, "punter", bancos[0].customer, "banco")
        else:
            moves.assign_to_largest(session, "punter", self.order_of_play(session.table))

    def banker_choices(self, rules: BankedRules, look: custom.Look) -> custom.Choices:
        if rules.draws == "free":
            return custom.EITHER
        third = third_card(look("punter"))
        return custom.banker_choices(total(look("banker")[:2]), third)

    def absent_banker_faces(self, look: custom.Look, staked: Sequence[tuple[Spot, int]]) -> Hand:
        return "punter"

    def outcomes(self, rules: Rules, hands: Hands, spot: Spot, stake: int) -> Iterator[Outcome]:
        result = self.results(hands)["punter"]
        if result != "tie" or cast("CheminDeFerRules", rules).ties == "return":
            yield even_money(stake, result)

    def after_coup(self, session: TableSession, ended: Ended) -> None:
        table, result = session.table, ended.settled.results["punter"]
        if result == "win":
            moves.end_tenure(session, "lost")
            self.seek_banker(session)
        elif result == "lose":
            alone = [
                banco.customer for banco in state_of(table).last_bancos if banco.call == "banco"
            ]
            losses = {loser: state_of(table).suivi.get(loser, 0) + 1 for loser in alone}
            self.set_suivi(session, losses if rules_of(table).suivi else {})
            self._garage(session)
        elif table.layout:
            session.record(StakesRide(coup=ended.coup.id, bancos=state_of(table).last_bancos))
