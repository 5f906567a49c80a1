"""What tests of casework share, with a made-up command for those of its log."""

from croupier.application import commands as c
from croupier.application.casework.command import CaseworkCommand
from croupier.domain.refusal import Refusal

PLACE = {"street": "1 Simulated Way", "city": "Reno", "state": "NV", "postcode": "89501"}
FILER = PLACE | {"legal_name": "Simulated casino", "casino_kind": "tribal", "phone": "7755550100"}
FILER |= {"employer_number": "00-1234567", "transmitter_code": "PBSA0000"}
FILER |= {"contact_office": "Compliance", "contact_name": "Simulated officer"}


class Jot(CaseworkCommand):
    """Keep a note under a matter, which is new unless one is named."""

    name = "test.jot"

    note: str = "A simulated note"
    matter: str | None = None
    people: tuple[str, ...] = ()
    is_open: bool = True

    def decide(self, work):
        matter = self.matter or work.next_id("M")
        note = work.keep("note", matter, self.note)
        work.concerns(matter, self.people, is_open=self.is_open)
        if self.note == "refuse":
            raise Refusal("refused", "as asked")
        return {"matter": matter, "note": note}


def officer_of(house):
    return house.casino.casework(house.tokens["compliance"])


def tamper(house, statement):
    """SQL in the casework schema, as a superuser and with its triggers off."""
    return house.sql(f"SET search_path = casework_{house.name}; {statement}")


def erasable_customer(house):
    """For a house with ``retention_years=0``."""
    customer = house.customer(deposit=None)
    house.cashier.do(c.CloseAccount(customer=customer))
    return customer
