"""What a person may do at a table now: each real command is run up to its first event."""

from collections.abc import Iterator
from typing import Any, get_args

from ...domain.cards import Card
from ...domain.events import Aggregate, Event
from ...domain.games.banked.offers import least_to_stake
from ...domain.games.banked.rules import rules_of
from ...domain.games.banked.state import offers_at
from ...domain.games.banque.state import bids_at
from ...domain.refusal import BadInput, Refusal
from ...domain.table.precedence import CallKind
from ...domain.table.state import Table
from ...domain.table.turns import turn
from .. import commands as c
from ..commands import Command
from ..context import Context
from ..replies.tables import AllowedCommand, Choices
from ..writing.unit_of_work import UnitOfWork
from .tokens import CUSTOMER, Actor, Denied

#: A command's class, the arguments that are listed with it, and sample values for the rest.
_Candidate = tuple[type[Command], Choices, dict[str, Any]]

_NO_CHOICES: Choices = {}
_WHY = {"reason": "-"}


class _Passed(Exception):
    """The command got through its checks."""


class _Trial(UnitOfWork):
    sees_cards = False

    def record(self, aggregate: Aggregate, event: Event) -> None:
        raise _Passed

    def card_at(self, table: Table, position: int) -> Card:
        if not self.sees_cards:
            raise _Passed
        return super().card_at(table, position)


def allowed(
    context: Context, table: Table, actor: Actor, *, for_themselves: bool
) -> list[AllowedCommand]:
    """Options that depend on face-down cards are narrowed only ``for_themselves``."""

    loaded: dict[str, Aggregate] = {table.stream: table}

    def load(kind: type[Aggregate], name: str) -> Aggregate:
        if kind.stream_of(name) not in loaded:
            loaded[kind.stream_of(name)] = context.aggregates.load(kind, name)
        return loaded[kind.stream_of(name)]

    now = context.now()
    trial = _Trial(context, load, actor, "", now, context.calendar.day_of(now))
    trial.sees_cards = for_themselves and CUSTOMER in actor.roles
    known = {"table": table.name, "coup": table.coup_id}
    if CUSTOMER in actor.roles:
        known["customer"] = actor.name
    candidates = (
        _for_customer(context, table, actor.name)
        if "customer" in known
        else _for_staff(context, table)
    )
    options: list[AllowedCommand] = []
    for model, choices, samples in candidates:
        named = {field: value for field, value in known.items() if field in model.model_fields}
        try:
            command = model(**{**named, **choices, **samples})
            command.authorise(trial)
            command.decide(trial)
        except _Passed:
            options.append({"command": model.name, **choices})
        except (BadInput, Denied, Refusal):
            continue
    return options


def _for_customer(context: Context, table: Table, customer: str) -> Iterator[_Candidate]:
    plain, patron = context.money.plain, table.patrons.get(customer)
    unit = {"amount": plain(1)}
    yield c.Sit, {}, {}
    yield c.Sit, {"bystander": True}, {}
    yield from ((model, _NO_CHOICES, unit) for model in (c.BuyIn, c.CashOut, c.AddToBank))
    yield from ((model, _NO_CHOICES, {}) for model in (c.Stand, c.PassShoe, c.WithdrawCall))
    yield from ((model, _NO_CHOICES, {}) for model in (c.DeclineBank, c.PassBank))
    yield c.Cut, {}, {"cards": 1}
    for spot in table.rules.spots:
        least = table.rules.limits_on(spot).minimum - (patron.stakes.get(spot, 0) if patron else 0)
        yield c.PlaceBet, {"spot": spot}, {"amount": plain(max(1, least))}
        yield c.TakeBack, {"spot": spot}, {}
    for call in get_args(CallKind):
        yield c.CallBanco, {"call": call}, {}
    for choice in (True, False):
        yield c.Cover, {"accept": choice}, {}
        yield c.Decide, {"draw": choice}, {}
    if offers := offers_at(table):
        yield c.TakeBank, {}, {"amount": plain(least_to_stake(table, offers))}
    if (bids := bids_at(table)) is not None:
        least = rules_of(table).minimum_bank
        best = max([least, *(bid.amount for bid in bids)])
        yield c.Bid, {"open_bank": False}, {"amount": plain(least)}
        yield c.Bid, {"open_bank": True}, {"amount": plain(best)}


def _for_staff(context: Context, table: Table) -> Iterator[_Candidate]:
    simple = (c.Shuffle, c.ReportCutCard, c.CloseBets, c.Deal, c.ShowCards, c.Settle)
    yield from ((model, _NO_CHOICES, {}) for model in (*simple, c.OfferBank, c.CloseAuction))
    yield from ((model, _NO_CHOICES, {}) for model in (c.Resume, c.ChangeRules, c.CloseTable))
    yield from (
        (model, _NO_CHOICES, _WHY) for model in (c.BurnCard, c.VoidCoup, c.RetireShoe, c.Suspend)
    )
    yield c.Cut, {}, {"cards": 1}
    yield c.LoadShoe, {}, {"serial": "0", "shuffled_by": "hand"}
    yield c.SubmitCard, {}, {"card": "As"}
    yield c.DealDown, {}, {}
    yield c.RecordOverdraw, {}, {}
    yield c.TakeBackOverdraw, {}, _WHY
    # The sample must differ from the table's result, which is no_result while a card is due.
    is_due = turn(table).action != "settle"
    yield c.FlagShoeResult, {}, {"winner": "tie" if is_due else "no_result"}
    for hand in table.coup.holders if table.coup else ():
        yield c.TurnHand, {"hand": hand}, {"first": "As", "second": "As"}
        for draw in (True, False):
            yield c.DecideFor, {"hand": hand, "draw": draw}, {}
    for model in (c.Fill, c.Credit):
        yield model, {}, {"amount": context.money.plain(1), "reference": "0"}
    if awaited := turn(table).customer:
        yield c.SkipOffer, {"customer": awaited}, {}
        yield c.PlayForAbsent, {"customer": awaited}, {}
