"""Which action each stored event begins, in banque."""

from ...replay.actions import begins
from ..banked import actions as banked
from ..banked.replay import ACTIONS as BANKED_ACTIONS
from . import actions as banque
from . import events as auction

ACTIONS = (
    BANKED_ACTIONS
    | begins(auction.AuctionOpened, lambda s, e: banked.offer_bank(s))
    | begins(
        auction.BidMade, lambda s, e: banque.bid(s, e.customer, e.amount, open_bank=e.open_bank)
    )
    | begins(auction.AuctionClosed, lambda s, e: banque.close_auction(s))
)
