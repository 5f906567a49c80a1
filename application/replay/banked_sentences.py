"""Sentences for games that a customer banks: banco calls, reduced stakes and who gets the bank."""

from ...domain.cards import is_natural, total
from ...domain.games.banked import coup_events as play
from ...domain.games.banked import physical_events as physical
from ...domain.games.banked import tenure_events as tenure
from ...domain.games.banked.actions import banked_game
from ...domain.games.banked.rules import rules_of
from ...domain.games.banked.state import state_of
from ...domain.games.banque import events as banque
from ...domain.table.coup_events import CagnotteTaken, WinningsPaid
from ...domain.table.coups import spot_name
from ...domain.table.shoe_events import CardDealt
from ..plurals import counted
from .punto_sentences import share
from .scene import Scene, Telling, tells, words

_TERMS = {
    "fresh": "A fresh bank is offered seat by seat, counter-clockwise",
    "suite": "La suite: the same bank is offered to the other seats in order",
    "list": "The first bank is offered in order of arrival",
    "succession": "The same bank is offered to the seated in order of play",
    "refill": "The bank is below the minimum, and the banker may refill it",
}
_SKIPS = {
    "empty": "is empty",
    "cannot_afford": "cannot afford it",
    "declined": "declines",
    "absent": "is out of time, and the dealer declines for them",
    "left": "has left",
}
_CALLS = {"banco": "banco", "avec_la_table": "banco avec la table", "cheval": "banco à cheval"}
_STANDINGS = {
    "suivi": "Suivi: they lost as banco against this bank, which comes before any other call",
    "seated": "Seated callers come in order of play from the banker, after any suivi",
    "bystander": "Bystanders come after the seated, in order of arrival",
    "avec_la_table": "Avec la table comes after every call for the whole bank",
}
_VERDICTS = {
    "granted": "is granted",
    "shares": "shares the bank, as the first from the other side",
    "outranked": "gives way to a call with priority",
    "cannot_afford": "fails: their stack no longer holds the sum",
}
_CHOICES = {
    "offered": "The banker may cover them",
    "stack_too_small": "The banker's stack cannot cover them",
    "above_maximum": "Covering them would take the bank above the maximum",
}
_BIDS = {
    "won": "wins",
    "outbid": "is outbid",
    "not_in_stack": "is passed over: it is not in their stack",
    "outside_limits": "is passed over: it is outside the table's limits",
    "left": "is passed over: they have left",
}


def why_dealt(e: CardDealt, s: Scene) -> list[str]:
    return [f"{e.hand.title()} asked for a third card, which is face up"] if e.card else []


def why_decided(s: Scene) -> list[str]:
    coup = s.table.live_coup
    naturals = [hand for hand in coup.holders if is_natural(coup.showing(hand))]
    if "banker" in naturals and state_of(s.table).decisions:
        return ["The banker's natural was not shown in time, so the totals count as they lie"]
    if "banker" in naturals:
        return ["The banker's natural ends the coup with no draw"]
    return [f"{hand.title()}'s natural stands, and beats any drawn total" for hand in naturals]


def why_paid(e: WinningsPaid, s: Scene) -> str:
    rule = "Each half of a stake à cheval pays 1:1" if e.spot == "cheval" else "A win pays 1:1"
    return f"{rule}: {s.sum(e.stake)} × 1 = {s.sum(e.stake)}"


def _who(customer: str | None, seat: int | None) -> str:
    if customer is None:
        return "That place" if seat is None else f"Seat {seat}"
    return f"{customer} (a bystander)" if seat is None else f"{customer} (seat {seat})"


def order_of_play(s: Scene) -> list[str]:
    """Only for banque, whose order crosses the table and so cannot be guessed from the seats."""
    if s.rules.game != "banque":
        return []
    order, seated = s.rules.seat_order, s.table.seated()
    here = ", ".join(_who(seated[seat].customer, seat) for seat in order if seat in seated)
    return [
        f"The order of play is seats {', '.join(map(str, order))}, right and left in turn, and "
        "then bystanders as they arrived" + (f". Seated here: {here}" if here else "")
    ]


@tells(CagnotteTaken)
def _cagnotte(e: CagnotteTaken, s: Scene) -> Telling:
    rules, is_open = rules_of(s.table), bool(s.table.bank.open)
    percent, step = (
        banked_game(s.table).cagnotte_percent(rules, open_bank=is_open),
        rules.cagnotte_step,
    )
    return (
        f"The house takes {s.sum(e.amount)} from the bank as cagnotte.",
        f"{share(percent, e.win, s)}, rounded to the nearest {s.sum(step)}, halves up",
    )


@tells(tenure.OffersBegun)
def _offers_begun(e: tenure.OffersBegun, s: Scene) -> Telling:
    text = _TERMS[e.terms] + (f", at {s.sum(e.amount)}." if e.amount else ".")
    return text if e.terms == "refill" else (text, f"Order: {', '.join(map(str, e.order))}")


@tells(tenure.BankOffered)
def _offered(e: tenure.BankOffered, s: Scene) -> Telling:
    return f"It is for {_who(e.customer, e.seat)} to answer."


@tells(tenure.OfferPassedOver)
def _passed_over(e: tenure.OfferPassedOver, s: Scene) -> Telling:
    return f"{_who(e.customer, e.seat)} {_SKIPS[e.because]}."


@tells(tenure.OfferAccepted)
def _accepted(e: tenure.OfferAccepted, s: Scene) -> Telling:
    return f"{_who(e.customer, e.seat)} accepts, with {s.sum(e.amount)}."


@tells(tenure.OffersLapsed)
def _lapsed(e: tenure.OffersLapsed, s: Scene) -> Telling:
    return "The bank is not refilled." if e.terms == "refill" else "Nobody takes it on those terms."


@tells(tenure.BankPassed)
def _passed(e: tenure.BankPassed, s: Scene) -> Telling:
    return f"{e.customer} withdraws with the bank."


@tells(tenure.BankAddedTo, tenure.BankRefilled)
def _added(e: tenure.BankAddedTo | tenure.BankRefilled, s: Scene) -> Telling:
    return f"{e.customer} puts {s.sum(e.amount)} more into the bank."


@tells(tenure.BankRaised)
def _raised(e: tenure.BankRaised, s: Scene) -> Telling:
    return f"{e.customer} raises the bank by {s.sum(e.amount)}, to match the seated stakes exactly."


@tells(tenure.BankToppedUp)
def _topped_up(e: tenure.BankToppedUp, s: Scene) -> Telling:
    text = f"{e.customer} tops the bank up by {s.sum(e.amount)}."
    return text, "An open bank accepts every stake, as far as the banker's stack goes"


@tells(tenure.BankGaraged)
def _garaged(e: tenure.BankGaraged, s: Scene) -> Telling:
    text = f"{s.sum(e.amount)} goes from the bank to {e.customer}'s stack."
    return text, "Garage: what exceeds the maximum bank returns to the banker"


@tells(play.BancoCalled)
def _called(e: play.BancoCalled, s: Scene) -> Telling:
    return f"{e.customer} calls {_CALLS[e.call]}.", s.timing(e.received, e.coup)


@tells(play.CallRefused)
def _call_refused(e: play.CallRefused, s: Scene) -> Telling:
    call = f"{e.customer}'s call of {_CALLS[e.call]}{'' if e.coup == s.coup else f' for {e.coup}'}"
    return f"{call} is refused: {words(e.code)}.", s.timing(e.received, e.coup)


@tells(play.CallWithdrawn)
def _withdrawn(e: play.CallWithdrawn, s: Scene) -> Telling:
    return f"{e.customer}'s call is withdrawn."


@tells(play.CallJudged)
def _judged(e: play.CallJudged, s: Scene) -> Telling:
    text = f"The {_CALLS[e.call]} of {_who(e.customer, e.seat)} {_VERDICTS[e.verdict]}."
    return text, _STANDINGS[e.standing], *(order_of_play(s) if e.standing == "seated" else ())


@tells(play.BancoStaked)
def _staked(e: play.BancoStaked, s: Scene) -> Telling:
    bank = s.sum(s.table.bank.balance)
    return (
        f"{e.customer} stakes {s.sum(e.amount)} on {spot_name(e.spot)}, against a bank of {bank}."
    )


@tells(play.BankExceeded)
def _exceeded(e: play.BankExceeded, s: Scene) -> Telling:
    text = f"The seated have staked {s.sum(e.stakes)} against a bank of {s.sum(e.bank)}."
    return text, _CHOICES[e.choice]


@tells(play.CoverDecided)
def _covered(e: play.CoverDecided, s: Scene) -> Telling:
    if e.by_dealer:
        return f"{e.customer} is absent, so the dealer leaves the bank as it is."
    return f"{e.customer} {'covers' if e.accepted else 'does not cover'} the excess."


@tells(play.DrawDecided)
def _drew(e: play.DrawDecided, s: Scene) -> Telling:
    verb, hand = "draws" if e.draws else "stands", e.hand.title()
    held = s.shown.get(e.hand, [])[:2]
    on = f"The hand, shown later, is {' '.join(held)}: {total(held)}. " if len(held) == 2 else ""
    if e.by_dealer:
        who = f"{e.customer} is absent" if e.customer else "Nobody holds the hand"
        way = "by the punto banco table" if e.hand == "banker" else "by custom: a draw on 0–5"
        return f"{who}, and the dealer {verb} for {hand}.", f"{on}The dealer plays {way}"
    bound = rules_of(s.table).draws == "by_rule"
    rule = f"{'The rule' if bound else 'Custom'} is to draw on 0–4, choose on 5 and stand on 6–7"
    if e.hand == "banker":
        rule = "The banker draws as they please"
        if bound and s.rules.game == "chemin_de_fer":
            rule = (
                "The banker follows the punto banco table, free only on 3 against 9 and 5 against 4"
            )
    return f"{e.customer} {verb} for {hand}.", on + rule


@tells(play.CustomBreached)
def _breached(e: play.CustomBreached, s: Scene) -> Telling:
    text = f"Faux tirage: {e.customer} {'drew' if e.drew else 'stood'} on {e.total}."
    return text, "A breach of custom is recorded, and carries no penalty"


@tells(physical.FaceDownDealReported)
def _dealt_down(e: physical.FaceDownDealReported, s: Scene) -> Telling:
    return f"The dealer deals {counted(e.cards, 'card')} face down, with no face known."


@tells(physical.HandTurned)
def _turned(e: physical.HandTurned, s: Scene) -> Telling:
    flag = ("The decks cannot hold another copy of one of these cards",) if e.impossible else ()
    return f"{e.hand.title()}'s cards are turned: {' '.join(e.cards)} ({e.entry}).", *flag


@tells(physical.RuleBreached)
def _rule_breached(e: physical.RuleBreached, s: Scene) -> Telling:
    hand = e.hand.title() + (f" ({e.customer})" if e.customer else "")
    did = f"{'drew' if e.drew else 'stood'} on {e.total}"
    text = {
        "against_rule": f"{hand} {did}, which the rules forbid.",
        "dealer_against_custom": f"The dealer {did} for {hand}, against custom.",
        "natural_not_shown": f"{hand} had a natural {e.total}, and did not show it at once.",
    }[e.fault]
    ruling = "is void" if e.ruling == "void" else "stands as the cards lie"
    return f"Forbidden play: {text}", f"By the house rule the coup {ruling}"


@tells(play.StakesRide)
def _ride(e: play.StakesRide, s: Scene) -> Telling:
    return "The stakes ride to the next coup, exactly as they are."


@tells(play.SuiviChanged)
def _suivi(e: play.SuiviChanged, s: Scene) -> Telling:
    runs = ", ".join(f"{customer} ({calls} running)" for customer, calls in e.losers.items())
    return f"Lost as banco against this bank: {runs}." if runs else "Nobody has suivi now."


@tells(banque.AuctionOpened, banque.AuctionClosed)
def _auction(e: banque.AuctionOpened | banque.AuctionClosed, s: Scene) -> Telling:
    if isinstance(e, banque.AuctionOpened):
        return "The bank is put up for auction."
    return "The auction closes.", "An open bank comes first, then the larger bid, then the earlier"


def _bid(e: banque.BidMade | banque.BidJudged, s: Scene) -> str:
    return f"an open bank from {s.sum(e.amount)}" if e.open_bank else s.sum(e.amount)


@tells(banque.BidMade)
def _bid_made(e: banque.BidMade, s: Scene) -> Telling:
    return f"{e.customer} bids {_bid(e, s)}."


@tells(banque.BidJudged)
def _bid_judged(e: banque.BidJudged, s: Scene) -> Telling:
    return f"{e.customer}'s bid of {_bid(e, s)} {_BIDS[e.verdict]}."


@tells(banque.SeatsSwapped)
def _swapped(e: banque.SeatsSwapped, s: Scene) -> Telling:
    place = "stands by" if e.seat is None else f"takes seat {e.seat}"
    last = f", and {e.last_banker} {place}" if e.last_banker else ""
    return f"{e.banker} takes the banker's seat{last}."


@tells(banque.BankDeclaredOpen)
def _declared_open(e: banque.BankDeclaredOpen, s: Scene) -> Telling:
    return "The bank is open from now to the end of the tenure."


@tells(banque.CardsMovedOn)
def _moved_on(e: banque.CardsMovedOn, s: Scene) -> Telling:
    why = {"no_stake": "the seats before it have no stake", "side_lost": "the side lost"}
    return f"{e.hand.title()}'s cards move on to seat {e.seat}: {why[e.because]}."
