"""FinCEN's batch file of currency transaction reports, schema 1.2. Order within it matters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ....domain.money import Currency
from ...replies.cash_reports import CashWorksheet
from .form import check_person

_NAMESPACE = "www.fincen.gov/base"
_SCHEMA = "https://www.fincen.gov/base/EFL_CTRXBatchSchema.xsd"
_TRANSMITTER, _ITS_CONTACT, _FILER, _OFFICE, _LOCATION, _PERSON = "35", "37", "30", "8", "34", "50"
_EIN, _TIN, _CONTROL_CODE = "2", "4", "28"
_IRS, _CASINO = "7", "1"
_CASINO_KINDS = {"state_licensed": "101", "tribal": "102", "card_club": "103"}
_TAX_NUMBERS = {"social_security": "1", "individual_taxpayer": "1", "employer": "2", "foreign": "9"}
_DOCUMENTS = {"driving_licence": "5", "state_id": "5", "passport": "6", "alien_registration": "7"}
_CATEGORIES = {
    ("in", "deposit"): "55",
    ("in", "debt_repayment"): "46",
    ("in", "marker_payment"): "46",
    ("in", "cash_drop"): "18",
    ("in", "chip_sale"): "18",
    ("out", "withdrawal"): "56",
    ("out", "marker"): "30",
    ("out", "chip_redemption"): "28",
}
_OTHER = {"in": "997", "out": "998"}
_ACCOUNT_SIDES = {"in": "8", "out": "9"}
_THROUGH_THE_ACCOUNT = ("deposit", "withdrawal", "marker", "marker_payment", "debt_repayment")

Details = Mapping[str, str]


def batch_xml(
    filer: Details, sheets: Sequence[CashWorksheet], today: date, money: Currency
) -> bytes:
    root = Element("fc2:EFilingBatchXML")
    SubElement(root, "fc2:FormTypeCode").text = "CTRX"
    total = sum(_activity(root, filer, sheet, today, money) for sheet in sheets)
    for number, element in enumerate(root.findall(".//*[@SeqNum]"), 1):
        element.set("SeqNum", str(number))
    root.attrib = {
        "xmlns:fc2": _NAMESPACE,
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:schemaLocation": f"{_NAMESPACE} {_SCHEMA}",
        "TotalAmount": str(total),
        "PartyCount": str(len(sheets)),
        "ActivityCount": str(len(sheets)),
    }
    indent(root)
    content: bytes = tostring(root, encoding="UTF-8", xml_declaration=True)
    return content + b"\n"


def _add(parent: Element, tag: str, **fields: str | None) -> Element:
    """A numbered element. A field that is None is left out, and an empty one is written."""
    element = SubElement(parent, f"fc2:{tag}", SeqNum="")
    for name, text in fields.items():
        if text is not None:
            SubElement(element, f"fc2:{name}").text = text
    return element


def _tick(condition: object) -> str | None:
    return "Y" if condition else None


def _activity(
    root: Element, filer: Details, sheet: CashWorksheet, today: date, money: Currency
) -> int:
    """Add one report, and return the sum of its amounts."""
    reported = {"in": sheet["reported_in"], "out": sheet["reported_out"]}
    sides = [side for side, amount in reported.items() if money.parse(amount, least=0)]
    cents, others = Counter[tuple[str, str]](), dict[str, str]()
    for one in sheet["categories"]:
        if (side := one["direction"]) in sides:
            code = _CATEGORIES.get((side, one["category"]), _OTHER[side])
            cents[side, code] += money.parse(one["amount"])
            if code == _OTHER[side]:
                others[code] = one["category"].replace("_", " ")
    # Each category is rounded up to a whole dollar, and a total is the sum of its categories.
    dollars = {key: -(-amount // 100) for key, amount in cents.items()}
    totals = {side: str(sum(n for (s, _), n in dollars.items() if s == side)) for side in sides}
    amounts = {
        "IndividualEntityCashInAmountText": totals.get("in"),
        "IndividualEntityCashOutAmountText": totals.get("out"),
    }
    activity = _add(
        root,
        "Activity",
        EFilingPriorDocumentNumber=sheet["amends"],
        FilingDateText=f"{today:%Y%m%d}",
    )
    _add(
        activity,
        "ActivityAssociation",
        CorrectsAmendsPriorReportIndicator="Y" if sheet["amends"] else "",
        FinCENDirectBackFileIndicator="",
        InitialReportIndicator="" if sheet["amends"] else "Y",
    )
    _casino(activity, filer, amounts)
    _person(activity, sheet, sides, amounts)
    cash = _add(
        activity,
        "CurrencyTransactionActivity",
        AggregateTransactionIndicator="",
        ArmoredCarServiceIndicator="",
        ATMIndicator="",
        MailDepositShipmentIndicator="",
        NightDepositIndicator="",
        SharedBranchingIndicator="",
        TotalCashInReceiveAmountText=totals.get("in", ""),
        TotalCashOutAmountText=totals.get("out", ""),
        TransactionDateText=sheet["gaming_day"].replace("-", ""),
    )
    for (_, code), amount in dollars.items():
        _add(
            cash,
            "CurrencyTransactionActivityDetail",
            CurrencyTransactionActivityDetailTypeCode=code,
            DetailTransactionAmountText=str(amount),
            OtherCurrencyTransactionActivityDetailText=others.get(code, ""),
            OtherForeignCurrencyCountryText="",
        )
    return sum(dollars.values())


def _named(activity: Element, code: str, name: str, **fields: str | None) -> Element:
    party = _add(activity, "Party", ActivityPartyTypeCode=code, **fields)
    _add(party, "PartyName", PartyNameTypeCode="L", RawPartyFullName=name)
    return party


def _address(party: Element, details: Details, lacks: Sequence[str] = ()) -> None:
    _add(
        party,
        "Address",
        CityUnknownIndicator=_tick("city" in lacks),
        CountryCodeUnknownIndicator=_tick("country" in lacks),
        RawCityText=details.get("city"),
        RawCountryCodeText=details.get("country"),
        RawStateCodeText=details.get("state"),
        RawStreetAddress1Text=details.get("street"),
        RawZIPCode=details.get("postcode"),
        StateCodeUnknownIndicator=_tick("state" in lacks),
        StreetAddressUnknownIndicator=_tick("street" in lacks),
        ZIPCodeUnknownIndicator=_tick("postcode" in lacks),
    )


def _number(party: Element, code: str, number: str, **issuer: str | None) -> None:
    _add(
        party,
        "PartyIdentification",
        **issuer,
        PartyIdentificationNumberText=number,
        PartyIdentificationTypeCode=code,
    )


def _casino(activity: Element, filer: Details, amounts: Mapping[str, str | None]) -> None:
    """The casino is the transmitter, the filer and the place of the transactions."""
    address = {**filer, "country": "US"}
    transmitter = _named(activity, _TRANSMITTER, filer["legal_name"])
    _address(transmitter, address)
    _add(transmitter, "PhoneNumber", PhoneNumberText=filer["phone"])
    _number(transmitter, _TIN, filer["employer_number"])
    _number(transmitter, _CONTROL_CODE, filer["transmitter_code"])
    _named(activity, _ITS_CONTACT, filer["contact_name"])
    for code in (_FILER, _LOCATION):
        fields = {**(amounts if code == _LOCATION else {}), "PrimaryRegulatorTypeCode": _IRS}
        party = _named(activity, code, filer["legal_name"], **fields)
        if "trade_name" in filer:
            _add(party, "PartyName", PartyNameTypeCode="DBA", RawPartyFullName=filer["trade_name"])
        _address(party, address)
        _number(party, _EIN, filer["employer_number"])
        _add(
            party,
            "OrganizationClassificationTypeSubtype",
            OrganizationSubtypeID=_CASINO_KINDS[filer["casino_kind"]],
            OrganizationTypeID=_CASINO,
        )
    office = _named(activity, _OFFICE, filer["contact_office"])
    _add(office, "PhoneNumber", PhoneNumberText=filer["phone"])


def _person(
    activity: Element, sheet: CashWorksheet, sides: Sequence[str], amounts: Mapping[str, str | None]
) -> None:
    person, lacks, _ = check_person(sheet["identity"])
    transfers = [one for one in sheet["transactions"] if one["direction"] in sides]
    party = _add(
        activity,
        "Party",
        ActivityPartyTypeCode=_PERSON,
        BirthDateUnknownIndicator=_tick("birth_date" in lacks),
        IndividualBirthDateText=person.get("birth_date", "").replace("-", "") or None,
        **amounts,
        MultipleTransactionsPersonsIndividualsIndicator=_tick(len(transfers) > len(sides)),
        UnknownGenderIndicator="Y",
    )
    _add(
        party,
        "PartyName",
        EntityLastNameUnknownIndicator=_tick("last_name" in lacks),
        FirstNameUnknownIndicator=_tick("first_name" in lacks),
        PartyNameTypeCode="L",
        RawEntityIndividualLastName=person.get("last_name"),
        RawIndividualFirstName=person.get("first_name"),
        RawIndividualMiddleName=person.get("middle_name"),
    )
    _address(party, person, lacks)
    if "tax_number" in lacks or "tax_number_kind" in lacks:
        _add(party, "PartyIdentification", TINUnknownIndicator="Y")
    else:
        _number(party, _TAX_NUMBERS[person["tax_number_kind"]], person["tax_number"])
    if "document" in person:
        _number(
            party,
            _DOCUMENTS[person["document_kind"]],
            person["document"],
            OtherIssuerCountryText=person.get("document_country"),
            OtherIssuerStateText=person.get("document_state"),
        )
    else:
        _add(party, "PartyIdentification", IdentificationPresentUnknownIndicator="Y")
    if "occupation" in person:
        _add(party, "PartyOccupationBusiness", OccupationBusinessText=person["occupation"])
    for side in sides:
        if any(t["direction"] == side and t["category"] in _THROUGH_THE_ACCOUNT for t in transfers):
            account = _add(party, "Account", AccountNumberText=sheet["customer"])
            code = _ACCOUNT_SIDES[side]
            _add(account, "PartyAccountAssociation", PartyAccountAssociationTypeCode=code)
