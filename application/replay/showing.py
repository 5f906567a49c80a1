"""What each step of a coup changes on the table, for drawing it. Stacks are left out."""

from ...domain.events import Event
from ...domain.games.banked.coup_events import BancoStaked
from ...domain.table.coup_events import (
    BetPlaced,
    CoupOpened,
    HandAssigned,
    StakeLost,
    StakeReturned,
)
from ...domain.table.floor_events import CustomerDeparted, CustomerJoined, CustomerLeft
from ...domain.table.rules import Spot
from ...domain.table.shoe_events import CardDealt, CardShown
from ..replies.replays import ShownSeat, ShownStake, StepChanges
from .scene import Scene


class Showing:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._last_seats: list[ShownSeat] = []
        self._last_bank: str | None = None

    def after(self, event: Event) -> StepChanges:
        table = self._scene.table
        shows: StepChanges = {}
        if isinstance(event, CardDealt | CardShown):
            return {"card": {"position": event.position, "hand": event.hand, "card": event.card}}
        if isinstance(event, HandAssigned):
            return {"holder": {"hand": event.hand, "customer": event.customer}}
        if isinstance(event, CoupOpened | CustomerJoined | CustomerDeparted | CustomerLeft):
            seats = self._seats(event)
            if seats != self._last_seats:
                shows["seats"] = self._last_seats = seats
        if table.tenure:
            bank = self._scene.money.plain(table.tenure.balance)
            if bank != self._last_bank:
                shows["bank"] = self._last_bank = bank
        if stakes := [self._stake(customer, spot) for customer, spot in _touched(event)]:
            shows["stakes"] = stakes
        return shows

    def _seats(self, event: Event) -> list[ShownSeat]:
        if isinstance(event, CustomerJoined) and event.seat is None:
            return self._last_seats
        table = self._scene.table
        taken = {seat: patron.customer for seat, patron in table.seated().items()}
        seats = sorted({*table.rules.seat_order, *taken})
        return [{"seat": seat, "customer": taken.get(seat)} for seat in seats]

    def _stake(self, customer: str, spot: Spot) -> ShownStake:
        patron = self._scene.table.patrons.get(customer)
        amount = self._scene.money.plain(patron.stakes.get(spot, 0) if patron else 0)
        return {"customer": customer, "spot": spot, "stake": amount}


def _touched(event: Event) -> list[tuple[str, Spot]]:
    if isinstance(event, CoupOpened):
        return [(place.customer, spot) for place in event.places for spot in place.stakes]
    if isinstance(event, BetPlaced | BancoStaked | StakeReturned | StakeLost):
        return [(event.customer, event.spot)]
    return []
