"""Which action each stored event begins, in the games that a customer banks."""

from ...replay.actions import begins, redo_refusal
from ...table.session import TableSession
from . import actions as banked
from . import coup_events as stake
from . import physical_actions as physical
from . import tenure_events as tenure
from .physical_events import FaceDownDealReported, HandTurned


def _call(session: TableSession, e: stake.BancoCalled | stake.CallRefused) -> None:
    banked.call_banco(session, e.coup, e.customer, e.call, e.received)


def _skip(session: TableSession, event: tenure.OfferPassedOver) -> None:
    banked.decline_bank(session, event.customer or "", by_dealer=event.because == "absent")


def _cover(session: TableSession, event: stake.CoverDecided) -> None:
    if event.by_dealer:
        banked.play_for(session, event.coup, event.customer)
    else:
        banked.decide_cover(session, event.coup, event.customer, accept=event.accepted)


def _draw(session: TableSession, event: stake.DrawDecided) -> None:
    if event.by_dealer and session.table.live_shoe.physical:
        physical.decide_for(session, event.coup, event.hand, draw=event.draws)
    elif event.by_dealer:
        banked.play_for(session, event.coup, event.customer or "")
    else:
        banked.decide_draw(session, event.coup, event.customer or "", draw=event.draws)


ACTIONS = (
    begins(tenure.OffersBegun, lambda s, e: banked.offer_bank(s))
    | begins(tenure.OfferAccepted, lambda s, e: banked.take_bank(s, e.customer, e.amount))
    | begins(tenure.OfferPassedOver, _skip)
    | begins(tenure.BankPassed, lambda s, e: banked.pass_bank(s, e.customer))
    | begins(tenure.BankAddedTo, lambda s, e: banked.add_to_bank(s, e.customer or "", e.amount))
    | begins(stake.BancoCalled, _call)
    | begins(stake.CallRefused, lambda s, e: redo_refusal(s, e, _call))
    | begins(stake.CallWithdrawn, lambda s, e: banked.withdraw_call(s, e.coup, e.customer))
    | begins(stake.CoverDecided, _cover)
    | begins(stake.DrawDecided, _draw)
    | begins(FaceDownDealReported, lambda s, e: physical.deal_down(s, e.coup, e.cards))
    | begins(HandTurned, lambda s, e: physical.turn_hand(s, e.coup, e.hand, e.cards, e.entry))
)
