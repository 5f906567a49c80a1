"""What the demo has of a land casino: guests, a marker and a mispay."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from ...domain.ledger import is_guest
from ...domain.venue.staff import Role
from .. import commands as c
from ..queries.views import View
from ..session import Session
from .incidents import Do


@dataclass
class LandPlay:
    do: Do
    staff: Mapping[Role, Session]
    slips: Iterator[str]
    has_mispaid: bool = False

    def seat_guest(self, dealer: Session, table: str) -> str:
        seated = c.SeatGuest(table=table, description=f"Simulated guest at {table}")
        guest: str = self.do(dealer, seated)["guest"]
        self.do(dealer, c.DropCash(table=table, customer=guest, amount="1000.00"))
        return guest

    def redeem_chips(self, places: Iterable[View]) -> None:
        """Pay the guests who left these places. Each keeps what is less than 100."""
        for place in places:
            amount = Decimal(place["stack"]) // 100 * 100
            if is_guest(place["customer"]) and amount:
                redeemed = c.RedeemChips(
                    customer=place["customer"],
                    amount=str(amount),
                    tender="cash",
                    reference=next(self.slips),
                )
                self.do(self.staff["cashier"], redeemed)

    def lend(self, table: str, customer: str) -> None:
        """Set a credit line, and issue a marker at the table. It stays outstanding."""
        reason = "Simulated: a bank reference was checked."
        line = c.SetCreditLine(customer=customer, amount="10000.00", reason=reason)
        request = self.do(self.staff["cashier"], line)["correction"]
        self.do(self.staff["compliance"], c.Approve(correction=request))
        marker = c.IssueTableMarker(table=table, customer=customer, amount="2000.00")
        self.do(self.staff["supervisor"], marker)

    def mispay(self, record: View) -> None:
        """If the coup had a stake, leave its owner 5.00 short, and put that right."""
        if not record["wagers"]:
            return
        coup, person = record["coup"], record["wagers"][0]["customer"]
        owed = sum(Decimal(one["net"]) for one in record["wagers"] if one["customer"] == person)
        supervisor, reason = self.staff["supervisor"], "Simulated: a chip was miscounted."
        paid = str(owed - 5)
        self.do(supervisor, c.RecordMispay(coup=coup, customer=person, paid=paid, reason=reason))
        self.do(supervisor, c.PutMispayRight(coup=coup, customer=person))
        self.has_mispaid = True
