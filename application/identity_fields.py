"""The parts of an identity that a currency transaction report asks for. All are optional."""

import re
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, Field

from ..infrastructure.postgres.texts import searchable
from .fields import Line

TaxNumberKind = Literal["social_security", "individual_taxpayer", "employer", "foreign"]
DocumentKind = Literal["driving_licence", "state_id", "passport", "alien_registration"]

ADDRESS_PARTS = ("street", "city", "state", "postcode", "country")
_KIND_OF_DOCUMENT = re.compile(r"passport|licen[cs]e|\bcard\b", re.IGNORECASE)


class ReportFields(BaseModel):
    first_name: Line | None = None
    middle_name: Line | None = None
    last_name: Line | None = None
    street: Line | None = None
    city: Line | None = None
    state: Line | None = Field(default=None, description="Its code, such as NV.")
    postcode: Line | None = None
    country: Line | None = Field(default=None, description="Its two letters, such as US.")
    tax_number: Line | None = None
    tax_number_kind: TaxNumberKind | None = None
    document_kind: DocumentKind | None = Field(
        default=None, description="With it, the ID document is given as its number alone."
    )
    document_country: Line | None = Field(default=None, description="Who issued it, such as US.")
    document_state: Line | None = Field(default=None, description="Who issued it, such as NV.")
    occupation: Line | None = None

    def require_agreement(self, full_name: str, document: str | None) -> None:
        """Screening reads only ``full_name`` and ``document``, so the parts must match them."""
        for name, part in (("first_name", self.first_name), ("last_name", self.last_name)):
            words = re.findall(r"\w+", part or "")
            if any(searchable(word) not in searchable(full_name) for word in words):
                raise ValueError(f"{name} is not part of full_name")
        if self.document_kind and _KIND_OF_DOCUMENT.search(document or ""):
            raise ValueError("with document_kind, give document as its number alone")


def address_of(identity: Mapping[str, str | None]) -> str | None:
    """The address on one line, whether it was given so or in parts."""
    parts = filter(None, map(identity.get, ADDRESS_PARTS))
    return identity.get("address") or (", ".join(parts) if identity.get("street") else None)
