"""A record's bets, read as a profile says."""

from functools import lru_cache
from typing import Any, NamedTuple, cast, get_args

from ....application.hand_logs.entries import PLACES, Wager
from ....application.hand_logs.wagers import plain_amount
from ....domain.cards import total
from ....domain.games.punto_banco.rules import PuntoSpot
from ...spreadsheets.amounts import Amounts
from ...spreadsheets.sheet import Number, quoted
from ..words import Vocabulary
from . import profile
from .conditions import condition
from .coups import Result
from .paths import Getter, Misfit, getter, opened, text, whole

_UNIT: int = 10**PLACES


class Bet(NamedTuple):
    id: str
    #: The vendor's code for the spot.
    code: str
    stake: int
    net: int
    #: None for a spot that the profile does not name.
    spot: PuntoSpot | None
    no_commission: bool

    def wager(self) -> Wager | None:
        return self.spot and Wager(self.spot, self.stake, self.net, self.no_commission)


class BetReader:
    def __init__(self, bets: profile.Bets, decimal_mark: str | None, words: Vocabulary) -> None:
        self._profile, self._own = bets, lru_cache(1_000)(words.own)
        self.id, self.customer = getter(bets.id), getter(bets.customer)
        self.currency, self._each = getter(bets.currency), getter(bets.each)
        self._spot, self._stake, self._paid = map(getter, (bets.spot, bets.stake, bets.paid))
        self._stakes, self._payments = getter(bets.stakes), getter(bets.payments)
        self._total_stake, self._total_paid = getter(bets.total_stake), getter(bets.total_paid)
        self._no_commission = condition(bets.no_commission)
        self._spots: dict[str, tuple[PuntoSpot | None, bool]] = {
            code.casefold(): (spot, without)
            for without, spots in ((False, bets.spots), (True, bets.spots_without_commission))
            for spot, codes in spots.items()
            for code in codes
        }
        self._read_amount = lru_cache(10_000, typed=True)(Amounts(decimal_mark or ".").read)

    def read(
        self, holder: dict[str, Any], scope: dict[str, Any], result: Result | None
    ) -> tuple[list[Bet], str]:
        """The bets in ``holder``, and how its totals differ from their sums, if they do.

        ``scope`` also has the fields of the record around it. Amounts never come from there.
        """
        without = bool(self._no_commission(scope))
        if self._profile.stakes:
            return self._by_spot(holder, without, result)
        if self._profile.each and self._each(holder) is None:
            raise Misfit(f"it has no list of bets in {self._profile.each}")
        bets = []
        for bet in objects(self._each, holder) if self._profile.each else [holder]:
            if not (code := whole(text(self._spot(bet)))):
                raise Misfit(f"a bet has no {self._profile.spot}")
            stake = self._amount(self._stake(bet), self._profile.stake)
            paid = self._amount(self._paid(bet), self._profile.paid)
            bets.append(self._bet(text(self.id(bet)), code, stake, paid, without))
        return [bet for bet in bets if bet.stake or bet.net], ""

    def moved_money(self, holder: dict[str, Any]) -> bool:
        """Whether a record that has no result still shows a win or a loss."""
        paid = self._paid(holder) if self._profile.paid else self._total_paid(holder)
        stake = self._stake(holder) if self._profile.paid else self._total_stake(holder)
        amount = self._read_amount(text(paid))
        refund = self._read_amount(text(stake)) if self._profile.paid_includes_stake else 0
        return bool(amount) and amount != refund

    def _by_spot(
        self, holder: dict[str, Any], without: bool, result: Result | None
    ) -> tuple[list[Bet], str]:
        paths, suffix = self._profile, self._profile.payment_suffix
        stakes = self._amounts(self._stakes(holder), paths.stakes)
        if paths.stakes == paths.payments:
            paid = {code: stakes.pop(code) for code in list(stakes) if code.endswith(suffix)}
        else:
            paid = self._amounts(self._payments(holder), paths.payments)
        if not stakes:
            raise Misfit(f"it has no stakes in {paths.stakes}")
        paid = {code.removesuffix(suffix): amount for code, amount in paid.items()}
        total_stake, total_paid = (
            None if value in (None, "") else self._amount(value, path)
            for value, path in (
                (self._total_stake(holder), paths.total_stake),
                (self._total_paid(holder), paths.total_paid),
            )
        )
        if paths.paid_includes_stake and result and total(result.player) == total(result.banker):
            # Stakes that come back on a tie may show only in the total.
            pushed = {
                code: stake
                for code, stake in stakes.items()
                if code not in paid and self._known(code)[0] in ("player", "banker")
            }
            if total_paid == sum(paid.values()) + sum(pushed.values()):
                paid |= pushed
        bets, name = [], text(self.id(holder))
        for code in stakes | paid:
            stake = stakes.get(code, 0)
            paid.setdefault(code, 0 if paths.paid_includes_stake else -stake)
            if stake or paid[code]:
                bets.append(self._bet(name, code, stake, paid[code], without))
        differences = [
            f"{path} is {plain_amount(said)}, but the spots add up to {plain_amount(added)}"
            for path, said, added in (
                (paths.total_stake, total_stake, sum(stakes.values())),
                (paths.total_paid, total_paid, sum(paid.values())),
            )
            if said is not None and said != added
        ]
        return bets, "; ".join(differences)

    def _known(self, code: str) -> tuple[PuntoSpot | None, bool]:
        if known := self._spots.get(code.casefold()):
            return known
        own = self._own(code)
        return cast(PuntoSpot, own) if own in get_args(PuntoSpot) else None, False

    def _bet(self, name: str, code: str, stake: int, paid: int, without: bool) -> Bet:
        if stake < 0:
            raise Misfit(f"the stake on {quoted(code)} is negative")
        spot, never_commission = self._known(code)
        net = paid - stake if self._profile.paid_includes_stake else paid
        return Bet(name, code, stake, net, spot, without or never_commission)

    def _amounts(self, value: Any, path: str | None) -> dict[str, int]:
        by_spot = opened(value) or {}
        if type(by_spot) is not dict:
            raise Misfit(f"{path} does not give an amount for each spot")
        return {
            code: self._amount(amount, f"{path}.{code[:50]}")
            for code, amount in by_spot.items()
            if amount not in (None, "")
        }

    def _amount(self, value: Any, path: str | None) -> int:
        if type(value) is int and abs(value) < 10**15:
            return value * _UNIT
        if not (said := text(value)):
            raise Misfit(f"a bet has no {path}")
        amount = self._read_amount(said if type(value) is str else Number(said))
        if amount is None:
            raise Misfit(f"{path} is {quoted(said)}, which is not an amount")
        return amount


def objects(get: Getter, holder: dict[str, Any]) -> list[dict[str, Any]]:
    """A list of objects. XML writes a list of one as the object alone."""
    value = opened(get(holder)) or []
    items: list[Any] = [opened(item) for item in value] if type(value) is list else [value]
    if any(type(item) is not dict for item in items):
        raise Misfit("it has a single value where a list of bets or customers belongs")
    return items
