"""What each step of a coup changes on the table, for whoever draws it. It holds no stack."""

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
from ..queries.views import View
from .scene import Scene


class Showing:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._told: View = {}

    def after(self, event: Event) -> View:
        table = self._scene.table
        shows: View = {}
        if isinstance(event, CardDealt | CardShown):
            return {"card": {"position": event.position, "hand": event.hand, "card": event.card}}
        if isinstance(event, HandAssigned):
            return {"holder": {"hand": event.hand, "customer": event.customer}}
        if isinstance(event, CoupOpened | CustomerJoined | CustomerDeparted | CustomerLeft):
            shows |= self._if_new("seats", self._seats(event))
        if table.tenure:
            shows |= self._if_new("bank", self._scene.money.plain(table.tenure.balance))
        stakes = [self._stake(customer, spot) for customer, spot in _touched(event)]
        return shows | ({"stakes": stakes} if stakes else {})

    def _if_new(self, name: str, value: object) -> View:
        changed, self._told[name] = self._told.get(name) != value, value
        return {name: value} if changed else {}

    def _seats(self, event: Event) -> object:
        if isinstance(event, CustomerJoined) and event.seat is None:
            return self._told["seats"]
        table = self._scene.table
        taken = {seat: patron.customer for seat, patron in table.seated().items()}
        seats = sorted({*table.rules.seat_order, *taken})
        return [{"seat": seat, "customer": taken.get(seat)} for seat in seats]

    def _stake(self, customer: str, spot: Spot) -> View:
        patron = self._scene.table.patrons.get(customer)
        amount = self._scene.money.plain(patron.stakes.get(spot, 0) if patron else 0)
        return {"customer": customer, "spot": spot, "stake": amount}


def _touched(event: Event) -> list[tuple[str, Spot]]:
    if isinstance(event, CoupOpened):
        return [(place.customer, spot) for place in event.places for spot in place.stakes]
    if isinstance(event, BetPlaced | BancoStaked | StakeReturned | StakeLost):
        return [(event.customer, event.spot)]
    return []
