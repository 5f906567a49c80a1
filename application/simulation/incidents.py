"""The demo's incidents: a late bet, a misread card, some exclusions and a hold."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, timedelta

from ...domain.cards import RANKS, total
from ...domain.refusal import Refusal
from ...domain.table.game import compare
from ...domain.venue.staff import Role
from .. import commands as c
from ..commands.command import Answer
from ..queries.views import View
from ..session import Session

Do = Callable[[Session, c.Command], Answer]


def bet_too_late(do: Do, dealer: Session, supervisor: Session, coup: str, customer: str) -> None:
    """The bet is refused, and the customer's complaint is left open."""
    with suppress(Refusal):
        do(dealer, c.PlaceBet(coup=coup, customer=customer, spot="banker", amount="250.00"))
    note = "Simulated complaint: the customer says that their bet on Banker was in time."
    do(supervisor, c.OpenDispute(coup=coup, customer=customer, note=note))


def correct_a_card(do: Do, staff: Mapping[Role, Session], records: list[View]) -> None:
    """Settle one of a physical shoe's coups again. If none lends itself to that, void one."""
    staked = [record for record in records if record["wagers"]] or records
    misread = next(((one, card) for one in staked if (card := _changes_the_result(one))), None)
    record = misread[0] if misread else staked[0]
    coup, customer = record["coup"], next((w["customer"] for w in record["wagers"]), None)
    supervisor, note = staff["supervisor"], "Simulated complaint: the last card was misread."
    dispute = do(supervisor, c.OpenDispute(coup=coup, customer=customer, note=note))["dispute"]
    do(supervisor, c.ReferenceVideo(dispute=dispute, note=f"Simulated camera 5, {record['time']}"))
    reason = "Simulated: the video shows another card."
    request: c.Command = c.RequestVoid(coup=coup, dispute=dispute, reason=reason)
    if misread:
        position = record["cards"][-1]["position"]
        request = c.RequestResettlement(
            coup=coup, dispute=dispute, reason=reason, position=position, card=misread[1]
        )
    do(staff["compliance"], c.Approve(correction=do(supervisor, request)["correction"]))
    note = "Simulated: the coup has been put right."
    do(staff["compliance"], c.DecideDispute(dispute=dispute, outcome="upheld", note=note))


def _changes_the_result(record: View) -> str | None:
    """Another third card for Banker. Being last, it changes no draw."""
    banker = [dealt["card"] for dealt in record["cards"] if dealt["hand"] == "banker"]
    for card in (rank + "s" for rank in RANKS if len(banker) == 3):
        result = compare(record["totals"]["player"], total([*banker[:2], card]))
        if result not in ("tie", record["results"]["player"]):
            return card
    return None


def guard_accounts(do: Do, staff: Mapping[Role, Session], today: date, held: str) -> None:
    """Fill the exclusion register, open an account that resembles an entry, and hold another."""
    officer, born = staff["compliance"], date(1975, 3, 9)
    listed = (
        c.AddExclusion(
            full_name="Simulated Zoë Excluded-Person",
            aliases=("Simulated Other-Name",),
            birth_date=born,
            source="self",
            term_years=5,
            reason="Simulated: asked in person to be excluded.",
        ),
        c.AddExclusion(
            full_name="Simulated Barred Person",
            birth_date=date(1968, 11, 2),
            document="SIMULATED BARRED 1",
            source="regulator",
            reason="Simulated: a letter from the regulator.",
        ),
        c.AddExclusion(
            full_name="Simulated Former Troublemaker",
            birth_date=date(1982, 7, 21),
            start=today - timedelta(days=400),
            term_years=1,
            reason="Simulated: barred by the house for a year.",
        ),
    )
    for entry in listed:
        do(officer, entry)
    alike = c.OpenAccount(
        full_name="EXCLUDED PERSON, Simulated Zoe", birth_date=born, document="SIMULATED ALIKE 1"
    )
    do(staff["cashier"], alike)
    do(officer, c.PlaceHold(customer=held, reason="Simulated: the source of funds is unclear."))
